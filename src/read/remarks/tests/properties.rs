//! Seeded properties. `PROPTEST_CASES` sets the number of cases.

use std::fs;

use proptest::prelude::*;

use super::{fixture, loops_c, report, success};
use crate::profile::Level;
use crate::read::remarks::{Candidate, attach, formats};

const SMALL_JSON: &str = r#"[{"format": "1", "generator": {"pkgversion": ""}}, [{"id": "0x1", "name": "vect"}],
[{"kind": "scope", "pass": "0x1", "children": [{"kind": "failure", "location": {"file": "loops.c", "line": 11},
"message": ["statement clobbers memory: ", {"stmt": "f (\"/a/b.c\");"}]}]}, {"kind": "failure", "pass": "0x1",
"location": {"file": "loops.c", "line": 10}, "message": ["couldn't vectorize loop\n"]}]]"#;

/// The start of each format, with some bytes replaced, some spans repeated elsewhere, and perhaps cut short.
fn damaged_input() -> impl Strategy<Value = Vec<u8>> {
    let files = ["gcc.txt", "clang.txt", "clang-22-colour.txt", "loops.opt.yaml", "icx.optrpt"];
    let mut samples = files.map(|name| fs::read(fixture(name)).unwrap()).to_vec();
    samples.push(SMALL_JSON.into());
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"/\\:()'\"\n\x1b 0499,".to_vec())];
    let edits = prop::collection::vec((0..2000_usize, byte, 0..2000_usize, 0..40_usize), 0..8);
    (prop::sample::select(samples), edits, 0..2500_usize).prop_map(|(mut bytes, edits, length)| {
        bytes.truncate(2000);
        for (at, byte, from, count) in edits {
            let span: Vec<u8> = bytes.iter().skip(from % bytes.len()).take(count).copied().chain([byte]).collect();
            let at = at % bytes.len();
            bytes.splice(at..=at, span);
        }
        bytes.truncate(length);
        bytes
    })
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(256))]

    #[test]
    fn damaged_input_never_panics_or_strays(bytes in damaged_input()) {
        let mut report = loops_c();
        let Ok(notes) = formats::read(bytes.as_slice(), &|_| true) else { return Ok(()) };
        let candidate = Candidate::new(&report);
        attach(&mut report, &candidate, &notes.finish(None));
        for code in &report.loops {
            let place = code.place.as_ref().unwrap();
            for remark in &code.compiler_remarks {
                prop_assert!((place.first - 2..=place.last).contains(&remark.line));
                prop_assert!(!remark.message.contains(char::is_control) && !remark.message.contains(" /home/me/"));
            }
        }
    }

    #[test]
    fn remarks_stay_by_their_loops_whatever_the_ranges(
        ranges in prop::collection::vec((0..30_u32, 0..10_u32, any::<bool>()), 1..8),
        headers in prop::collection::vec(0..40_u32, 0..8),
    ) {
        let mut report = report(&ranges.iter().map(|&(first, span, _)| ("k.c", first, first + span)).collect::<Vec<_>>());
        report.loops.iter_mut().zip(&ranges).for_each(|(code, range)| code.level = range.2.then_some(Level::Outermost));
        let log: String = headers.iter().map(|line| success(&format!("k.c:{line}"))).collect();
        let notes = formats::read(log.as_bytes(), &|_| true).unwrap().finish(None);
        let candidate = Candidate::new(&report);
        attach(&mut report, &candidate, &notes);
        for (code, &(first, _, is_outer)) in report.loops.iter().zip(&ranges) {
            prop_assert!(code.compiler_remarks.len() <= 1);
            for remark in &code.compiler_remarks {
                prop_assert!(headers.contains(&remark.line) && remark.line + 2 >= first);
                prop_assert!(!is_outer || remark.line <= first);
            }
        }
    }
}
