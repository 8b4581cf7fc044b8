//! The fixes of a work item are those that its sentences propose.

use proptest::prelude::*;

use super::properties::report;
use crate::advice::fixtures::*;
use crate::advice::flags::Action;
use crate::advice::{Advice, FixKind, PlannedFix, advise};
use crate::profile::Report;
use crate::profile::toolchain::{Compiler, Toolchain};
use crate::text::Text;

/// The fixes of the first item, each with its flags and directives.
fn fixes(mut fixture: Fixture, compiler: Option<&str>) -> Vec<String> {
    (fixture.report.stated.compiler, fixture.report.stated.cpu) = (compiler.map(String::from), Some("skx".into()));
    let line = |PlannedFix { fix, .. }: &PlannedFix| {
        let code = fix.directives.iter().map(String::as_str).chain(fix.flags.iter().map(String::as_str));
        [fix.kind.id()].into_iter().chain(code).collect::<Vec<_>>().join("; ")
    };
    fixture.advice().plan.items[0].fixes.iter().map(line).collect()
}

#[test]
fn fixes_come_in_the_order_of_their_sentences_and_in_the_spelling_of_the_compiler() {
    let fixture = || on(1).with(scalar().contiguous().work(2.0, 16.0, 0.0));
    assert_eq!(fixes(fixture(), None), ["vectorize", "no-alias", "simd-reduction"]);
    assert_eq!(
        fixes(fixture(), Some("icx")),
        [
            "vectorize; #pragma omp simd; -qopenmp-simd",
            "no-alias; #pragma ivdep",
            "simd-reduction; #pragma omp simd reduction(+:sum); -qopenmp-simd"
        ]
    );
}

#[test]
fn a_change_that_takes_two_directives_is_one_fix() {
    let collapsed =
        lasting(40.0).vector(60.0, 50.0, 2.0).strides(0.0, 0.0, 0.0, 4.0).level(crate::profile::Level::Single);
    assert_eq!(
        fixes(on(1).with(collapsed), Some("gcc")),
        ["nest-loops; #pragma omp parallel for; #pragma omp simd; -fopenmp-simd", "simplify-index"]
    );
}

#[test]
fn an_alternative_comes_last() {
    let strided = lasting(40.0).vector(100.0, 50.0, 2.0).strides(1.0, 1.0, 0.0, 0.0);
    assert_eq!(
        fixes(on(1).with(strided), Some("gcc")),
        ["interchange", "struct-of-arrays", "flags; -O3; -march=skylake-avx512; -mprefer-vector-width=512"]
    );
}

#[test]
fn each_rule_of_an_item_gives_its_own_seconds_to_its_fixes() {
    let narrow = lasting(20.0).vector(100.0, 50.0, 2.0).lines(30, 39);
    let advice = on(1).with(scalar().contiguous()).with(narrow).advice();
    let gains = advice.plan.items[0].fixes.iter().map(|it| (it.fix.kind, it.gain.text().to_string()));
    let expected =
        [(FixKind::Vectorize, "6.2 to 25.9 s"), (FixKind::NoAlias, "6.2 to 25.9 s"), (FixKind::Flags, "1.8 to 10.0 s")];
    assert_eq!(gains.collect::<Vec<_>>(), expected.map(|(kind, gain)| (kind, gain.to_owned())));
}

/// The directives and the single flags that a text sets as code.
fn code_in(text: &Text) -> Vec<String> {
    let markdown = text.markdown(&|_| None);
    let spans = markdown.split('`').skip(1).step_by(2).filter(|span| span.starts_with(['-', '#', '!']));
    spans.flat_map(|span| span.split(if span.starts_with('-') { ' ' } else { '\n' })).map(String::from).collect()
}

/// What a sentence may name beside a fix: flags that only print more, and a second way to the same end.
fn is_an_aside(code: &str, toolchain: Toolchain) -> bool {
    let diagnostics = Action::ALL.into_iter().filter(|action| action.fix().is_none());
    let mut diagnostics = diagnostics.filter_map(|action| toolchain.spell(action)).flat_map(|it| code_in(&it));
    diagnostics.any(|flag| flag == code) || ["-ffast-math", "-fp-model=fast", "-O3"].contains(&code)
}

fn advice_for(report: &mut Report, compiler: &str) -> Advice {
    report.stated.compiler = Some(compiler.into());
    advise(report, &Default::default()).remove(0)
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(200))]

    #[test]
    fn fixes_and_sentences_name_the_same_flags_and_directives(
        mut report in report(),
        compiler in prop::sample::select(vec!["gcc", "clang", "icx"]),
    ) {
        let advice = advice_for(&mut report, compiler);
        let toolchain = Toolchain { compiler: Compiler::named(compiler).ok(), ..Toolchain::default() };
        for item in &advice.plan.items {
            prop_assert_eq!(item.fixes.first().map(|first| first.finding.rule), Some(item.lead.rule));
            let mut as_data = Vec::new();
            for PlannedFix { fix, finding, .. } in &item.fixes {
                let words = advice.explain(&report, finding);
                let said = [code_in(&words.action), code_in(&words.next)].concat();
                for code in fix.flags.iter().cloned().chain(fix.directives.iter().cloned()) {
                    prop_assert!(said.contains(&code), "no sentence of {} has {}", finding.rule.id, code);
                    as_data.push(code);
                }
            }
            for code in [code_in(&item.action), code_in(&advice.explain(&report, &item.lead).next)].concat() {
                prop_assert!(as_data.contains(&code) || is_an_aside(&code, toolchain), "no fix has {}", code);
            }
        }
    }
}
