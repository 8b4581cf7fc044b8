use proptest::prelude::*;

use super::super::select::EDITED;
use super::*;
use crate::advice::FixKind::{CheaperMath, Interchange, Parallelize};

const NEST: &str = "for (j = 0; j < m; j++)\n\tfor (i = 0; i < n; i++) // HOT\n\t\ta[i][j] = pow(b[i][j], 2);";

#[test]
fn an_edit_keeps_line_ends_tabs_and_the_byte_order_mark() {
    let clean = in_c(NEST);
    let edited = edits("f.c", &clean, Parallelize)[0].apply(&clean).unwrap();
    let forms: [fn(&str) -> String; 3] =
        [|it| it.replace('\n', "\r\n"), |it| format!("\u{feff}{it}"), |it| it.trim_end().into()];
    for saved in forms {
        assert_eq!(edits("f.c", &saved(&clean), Parallelize)[0].apply(&saved(&clean)), Some(saved(&edited)));
    }
}

#[test]
fn an_edit_needs_its_old_lines_and_those_around_it() {
    let (text, edit) = (in_c(NEST), edits("f.c", &in_c(NEST), Parallelize).remove(0));
    assert_eq!(
        [format!("\n{text}"), text.replace("j < m", "j < 9"), String::new()].map(|it| edit.apply(&it)),
        [None, None, None]
    );
}

#[test]
fn edits_combine_unless_they_change_the_same_loops() {
    let text = in_c(NEST);
    let [swap, threads, power] =
        [Interchange, Parallelize, CheaperMath].map(|kind| edits("f.c", &text, kind).remove(0));
    assert_eq!(Edit::apply_all(&[&swap, &threads], &text), None);
    let both = Edit::apply_all(&[&power, &threads], &text).unwrap();
    assert!(both.contains("#pragma omp parallel for private(i)\nfor (j") && !both.contains("pow"), "{both}");
    let diff = Vec::from_iter(threads.diff().iter().map(|line| line.to_string()));
    assert_eq!(diff[1..4], [" double s, t;", "+#pragma omp parallel for private(i)", " for (j = 0; j < m; j++)"]);
}

#[test]
fn a_loop_that_an_excerpt_cuts_short_is_not_edited() {
    let source = ParsedSource::new("f.c", 7, "for (i = 0; i < n; i++) {\nx[i] = 0;".lines()).unwrap();
    assert!(!source.root.all().any(|it| it.is_loop()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_program_gets_edits_that_apply_or_none(program in 0..programs::ALL.len(), from in 0..1500_usize, length in 0..60_usize, noise in "[(){};&!é\t\n#*=]{0,3}") {
        let (file, text) = programs::ALL[program];
        let from = from % text.len();
        let text = format!("{}{noise}{}", &text[..from], &text[text.len().min(from + length)..]);
        let source = ParsedSource::new(file, 1, text.lines()).unwrap();
        for (it, kind) in source.root.all().filter(|it| it.is_loop()).take(8).flat_map(|it| EDITED.map(|kind| (it, kind))) {
            for edit in rewrites(&source, it, kind, Toolchain::default(), None, Some("f")).into_iter().filter_map(|it| it.finish(file)) {
                prop_assert!(edit.apply(&text).is_some());
            }
        }
    }
}
