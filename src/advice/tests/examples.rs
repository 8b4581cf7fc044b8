//! The advice, its example and the timing beside it are of the same change.

use proptest::prelude::*;

use super::properties::report;
use crate::advice::context::RunContext;
use crate::advice::{FixKind, RULES, Rule, advise, explain};
use crate::measure::catalog::{self, Kind, Role};

#[test]
fn each_variant_with_one_change_names_its_fixes() {
    for variant in catalog::all().flat_map(|kernel| kernel.variants) {
        assert_eq!(variant.fixes.is_empty(), variant.role != Role::Advised, "{}", variant.name);
        variant.fixes.iter().for_each(|id| assert!(FixKind::ALL.iter().any(|kind| kind.id() == *id), "{id}"));
    }
}

#[test]
fn a_variant_changes_only_lines_that_its_kernel_ports() {
    for kernel in catalog::all() {
        for (file, lines) in kernel.variants.iter().flat_map(|variant| variant.lines) {
            let mut ported = kernel.origins().iter().filter(|it| it.file == *file).flat_map(|origin| origin.lines);
            assert!(ported.any(|it| it.contains(lines.start()) && it.contains(lines.end())), "{file}: {lines:?}");
        }
    }
}

#[test]
fn a_pattern_times_the_change_that_its_rules_show() {
    let mut compared = Vec::new();
    for kernel in catalog::all() {
        let (Kind::Pattern { rules, .. }, timed) = (&kernel.kind, kernel.variants[1].fixes) else { continue };
        for (id, shown) in rules.iter().filter_map(|id| Some((*id, Rule::named(id).unwrap().examples.first()?))) {
            assert!(timed.contains(&shown.fix.id()), "{} does not time the example of {id}", kernel.name);
            compared.push(id);
        }
    }
    let untimed = RULES.iter().filter(|rule| !rule.examples.is_empty() && !compared.contains(&rule.id));
    assert_eq!(Vec::from_iter(untimed.map(|rule| rule.id)).join(" "), WITHOUT_PATTERN);
}

/// The rules whose example has no timing beside it.
const WITHOUT_PATTERN: &str = "idle-cores atomic-updates mpi-time waiting-threads allocator-time page-faults math-library \
    overlapping-arguments locked-update false-sharing small-callee repeated-divisor needless-doubles \
    unpredictable-branch costly-outer-loop heavy-remainder call-in-loop partly-vectorized";

proptest! {
    #![proptest_config(crate::support::testing::seeded(200))]

    #[test]
    fn a_finding_shows_an_example_of_what_it_advises(report in report()) {
        let advice = advise(&report, &Default::default()).remove(0);
        for finding in &advice.results.findings {
            let words = advice.explain(&report, finding);
            prop_assert!(words.example.is_none_or(|it| words.fixes.contains(&it.fix)), "{}", finding.rule.id);
            // A rule on the whole run may advise another rule's change, and then shows none.
            let wording = explain::word(RunContext::new(&report, &advice.facts), &advice.results, finding, false);
            let has_examples = !wording.examples.unwrap_or(finding.rule.examples).is_empty();
            if has_examples && finding.rule.row_logic().is_some() {
                prop_assert!(words.example.is_some(), "no example of {} shows {:?}", finding.rule.id, words.fixes);
            }
        }
    }
}
