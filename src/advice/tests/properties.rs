//! Seeded random reports.

use proptest::option::weighted;
use proptest::prelude::*;

use crate::advice::fixtures::*;
use crate::advice::{Advice, Gain};
use crate::profile::{Analysis, Level, Report, Subject};

const MODULES: [&str; 7] = ["app", "app", "app", "libm.so.6", "libmpi.so", "libgomp.so.1", "libc.so.6"];

fn figure(most: f64) -> impl Strategy<Value = Option<f64>> {
    weighted(0.7, prop_oneof![1 => Just(0.0), 6 => 0.0..most, 2 => (0..4_u8).prop_map(f64::from)])
}

prop_compose! {
    fn spec()(
        longest_s in prop_oneof![4 => 0.0..1.0, 8 => 0.0..30.0, 1 => 0.0..1e6, 1 => Just(0.0)],
        threads in weighted(0.3, 0..9_u32),
        balance in figure(3.0),
        level in prop::sample::select(vec![Level::Single, Level::Innermost, Level::Innermost, Level::Outermost]),
        line in 1..30_u32,
        strides in weighted(0.7, [0..4_u8, 0..2_u8, 0..2_u8, 0..4_u8]),
        [vectorization_ratio, vector_length_use, bytes_loaded, bytes_stored] in [100.0; 4].map(figure),
        [fully_vectorized_speedup, no_scalar_integer_speedup, flop] in [figure(16.0), figure(4.0), figure(64.0)],
        [cycles, divider_cycles, recurrence_cycles, calls] in [figure(40.0), figure(9.0), figure(9.0), figure(1.1)],
    ) -> Spec {
        let mut spec = lasting(longest_s).level(level).lines(line, line + line % 7);
        spec.code.analysis = Analysis {
            vectorization_ratio, vector_length_use, fully_vectorized_speedup, no_scalar_integer_speedup,
            flop, bytes_loaded, bytes_stored, cycles, divider_cycles, recurrence_cycles, calls,
            ..Analysis::default()
        };
        if let Some([unit, fixed, unknown, indirect]) = strides.map(|counts| counts.map(f64::from)) {
            spec = spec.strides(unit, fixed, unknown, indirect);
        }
        threads.into_iter().fold(balance.into_iter().fold(spec, Spec::balance), Spec::threads)
    }
}

prop_compose! {
    pub(crate) fn report()(
        threads in prop::sample::select(vec![1, 2, 8, 64]),
        cores in weighted(0.5, 1..65_u32),
        profiled_s in prop_oneof![3 => Just(100.0), 1 => 0.0..120.0],
        flags in weighted(0.3, prop::sample::select(vec!["gcc -O0 -g", "gcc -O3 -march=x86-64"])),
        functions in prop::collection::vec(
            (prop::sample::select(&MODULES[..]), weighted(0.6, spec()), prop::collection::vec(spec(), 0..4)),
            1..6,
        ),
    ) -> Report {
        let mut fixture = on(threads);
        (fixture.run().profiled_s, fixture.run().flags) = (Some(profiled_s), flags.map(String::from));
        fixture.run().machine.cores = cores;
        for (index, (module, row, loops)) in functions.into_iter().enumerate() {
            let name = format!("f{index}");
            fixture = match row { Some(row) => fixture.function(&name, module, row), None => fixture.unlisted(&name) };
            fixture = loops.into_iter().fold(fixture, Fixture::with);
        }
        fixture.report.link();
        fixture.report
    }
}

fn advice(report: &Report) -> Advice {
    crate::advice::advise(report, &Default::default()).remove(0)
}

fn subjects(report: &Report) -> impl Iterator<Item = Subject> {
    report.function_ids().map(Subject::from).chain(report.loop_ids().map(Subject::from))
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(300))]

    #[test]
    fn gains_are_finite_in_order_and_within_the_run(report in report()) {
        let advice = advice(&report);
        let of_findings = advice.results.findings.iter().filter_map(|finding| finding.gain);
        let of_rules = advice.by_rule.iter().filter_map(|entry| entry.gain);
        let of_plan = advice.plan.items.iter().map(|item| item.gain).chain(advice.plan.total());
        for Gain { low_s, high_s, .. } in of_findings.chain(of_rules).chain(of_plan) {
            prop_assert!(0.0 <= low_s && low_s <= high_s && high_s <= 95.0 + 1e-6, "{} to {}", low_s, high_s);
        }
    }

    #[test]
    fn the_plan_and_the_breakdown_add_up(report in report()) {
        let advice = advice(&report);
        let alone: Gain = advice.results.findings.iter().filter_map(|finding| finding.gain).sum();
        prop_assert!(advice.plan.total().unwrap().high_s <= alone.high_s + 1e-6);
        let in_code = advice.plan.items.iter().filter(|it| !it.uses_more_cores());
        prop_assert!(in_code.map(|it| it.gain.middle_s() * it.effort.weight()).is_sorted_by(|a, b| a + 1e-9 >= *b));
        prop_assert!(advice.plan.items.iter().rev().skip(1).all(|item| !item.uses_more_cores()));
        for item in advice.plan.items.iter().filter(|item| !item.uses_more_cores()) {
            let members: Gain = item.members.all.iter().map(|member| member.gain).sum();
            prop_assert!((members.high_s - item.gain.high_s).abs() < 1e-6);
        }
        prop_assert!((advice.breakdown.iter().map(|slice| slice.seconds).sum::<f64>() - 100.0).abs() < 1e-6);
    }

    #[test]
    fn everything_can_be_put_into_whole_words(report in report()) {
        let advice = advice(&report);
        let mut texts = advice.summary.to_vec();
        texts.extend(advice.notices.iter().map(|notice| notice.observation.clone()));
        for subject in subjects(&report) {
            let overview = advice.overview(&report, subject);
            texts.extend([overview.headline, overview.standing]);
            for finding in advice.findings(subject) {
                let explanation = advice.explain(&report, finding);
                texts.extend([explanation.observation, explanation.action, explanation.confidence]);
            }
        }
        for text in texts.iter().map(ToString::to_string) {
            let has_hole = ["  ", " .", " ,", "NaN", "inf ", "– "].iter().any(|hole| text.contains(hole));
            prop_assert!(!text.is_empty() && !has_hole, "{}", text);
        }
    }

    #[test]
    fn a_missing_value_never_acts_as_zero(mut report in report(), column in 0..3) {
        let barred: &[&str] = match column {
            0 => &["scalar-loop", "scalar-cause-unknown", "scalar-fill", "call-in-loop", "partly-vectorized"],
            1 => &["scalar-loop", "scalar-fill", "streaming", "struct-gather", "sparse-gather"],
            _ => &["data-movement", "narrow-vectors", "division-bound", "dependency-bound"],
        };
        for analysis in report.loops.iter_mut().map(|code| &mut code.analysis) {
            match column {
                0 => analysis.vectorization_ratio = None,
                1 => analysis.strides = None,
                _ => (analysis.flop, analysis.vector_length_use, analysis.cycles) = (None, None, None),
            }
        }
        prop_assert!(advice(&report).by_rule.iter().all(|entry| !barred.contains(&entry.rule.id)));
    }

    #[test]
    fn names_files_and_ids_change_no_finding(report in report()) {
        let mut renamed = report.clone();
        renamed.functions.iter_mut().zip((0..100).rev()).for_each(|(function, n)| function.name = format!("step_{n}"));
        for code in &mut renamed.loops {
            (code.id, code.key) = (5000 - code.id, format!("other:{}", code.key));
            code.place.iter_mut().for_each(|place| place.file = "mesh/other.f90".into());
        }
        renamed.link();
        let outcome = |report: &Report| {
            let advice = advice(report);
            let findings = advice.results.findings.iter();
            let findings: Vec<_> = findings.map(|it| (it.rule.id, it.subject, it.gain, it.confidence)).collect();
            let items: Vec<_> = advice.plan.items.iter().map(|item| (item.lead.subject, item.gain)).collect();
            (findings, items, advice.notices.iter().map(|notice| notice.rule.id).collect::<Vec<_>>())
        };
        prop_assert_eq!(outcome(&report), outcome(&renamed));
    }
}
