use proptest::prelude::*;

use super::*;
use crate::profile::matching::tests::{Made, made, rebuilt_programs, report};
use crate::profile::{Function, Report, Share, Spread, Timing};

const GATE: Gate = Gate { percent: 5.0 };

/// What fails the gate when the last report is compared with the others.
fn failures(reports: &[Report]) -> Vec<String> {
    let mut olds = Side::all(reports);
    let new = olds.pop().unwrap();
    let comparison = Comparison::new(&Baseline::new(&olds, &new, false).runs, new, FLOOR_S, |_| ());
    let culprits = GATE.culprits(&comparison).into_iter().map(|change| comparison.mention(change).to_string());
    GATE.fails_whole(&comparison).then(|| "wall".to_owned()).into_iter().chain(culprits).collect()
}

fn with(loops: &[Made]) -> Report {
    report(&[&[made("solve", "z.c", 1, 9, 100.0)], loops].concat())
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(300))]

    #[test]
    fn a_planted_slowdown_is_blamed_on_its_loop_alone((old, mut new) in rebuilt_programs(), at: prop::sample::Index) {
        prop_assert!(failures(&[report(&old), report(&new)]).is_empty());
        let total_s: f64 = old.iter().map(|made| made.seconds).sum();
        let slowed = &mut new[at.index(old.len())];
        slowed.seconds += 3.0 + 0.02 * total_s;
        let place = slowed.place.as_ref().unwrap().to_string();
        let mut blamed = failures(&[report(&old), report(&new)]);
        blamed.retain(|name| name != "wall");
        prop_assert_eq!(blamed, [place]);
    }

    #[test]
    fn the_steps_add_up_to_the_gap((old, mut new) in rebuilt_programs(), factor in 0.2..3.0) {
        new.iter_mut().step_by(2).for_each(|made| made.seconds *= factor);
        new.truncate(new.len().max(2) - 1);
        let reports = [report(&old), report(&new)];
        let comparison = Comparison::new(&[Side::new(&reports, 0, 0)], Side::new(&reports, 1, 0), FLOOR_S, |_| ());
        let sum_s: f64 = comparison.steps().iter().map(|step| step.seconds).sum();
        prop_assert!((sum_s - comparison.wall.delta_s()).abs() < 0.005 * new.len() as f64);
    }
}

#[test]
fn sampling_error_in_a_small_loop_does_not_fail() {
    let run = |seconds| report(&[made("f", "a.c", 1, 5, 6.8), made("g", "a.c", 20, 22, seconds)]);
    assert!(failures(&[run(0.15), run(0.27)]).is_empty());
    assert_eq!(failures(&[run(0.15), run(0.45)]), ["a.c:20-22"]);
}

#[test]
fn a_new_hot_loop_counts_through_its_function() {
    let kept = made("f", "a.c", 10, 14, 10.0);
    let more = [kept.clone(), made("f", "a.c", 30, 50, 3.0)];
    assert_eq!(failures(&[with(&[kept]), with(&more)]), ["f"]);
}

#[test]
fn a_new_function_fails_unless_it_replaces_one() {
    let (first, second) = (made("f", "a.c", 10, 14, 4.0), made("g", "b.c", 30, 50, 4.0));
    assert_eq!(failures(&[with(&[]), with(std::slice::from_ref(&second))]), ["g"]);
    assert!(failures(&[with(&[first]), with(&[second])]).is_empty());
}

#[test]
fn fusing_or_inlining_is_no_slowdown() {
    let apart = with(&[made("f", "a.c", 10, 14, 5.0), made("f", "a.c", 20, 24, 5.0)]);
    assert!(failures(&[apart, with(&[made("f", "a.c", 10, 15, 8.0)])]).is_empty());
    let called = |callee| with(&[made("f", "a.c", 10, 14, 5.0), made(callee, "a.c", 40, 48, 5.0)]);
    assert!(failures(&[called("g"), called("f")]).is_empty());
}

#[test]
fn a_function_without_loops_that_is_inlined_into_a_loop_excuses_only_its_own_time() {
    let run = |loop_s: f64, callee_s: Option<f64>| {
        let mut report = with(&[made("f", "a.c", 10, 14, loop_s)]);
        report.functions.push(Function { name: "g".into(), ..Function::default() });
        report.functions.iter_mut().for_each(|function| function.listed = true);
        let timing = |s| Timing { inclusive: Share { wall_s: Some(s), ..Share::default() }, ..Timing::default() };
        report.runs[0].functions = [Some(100.0), Some(loop_s), callee_s].map(|s| s.map(timing)).into();
        report.runs[0].wall_s = Some(100.0 + loop_s + callee_s.unwrap_or(0.0));
        report
    };
    assert!(failures(&[run(5.0, Some(3.0)), run(8.0, None)]).is_empty());
    assert_eq!(failures(&[run(5.0, Some(3.0)), run(10.0, None)]), ["a.c:10-14"]);
}

#[test]
fn several_old_runs_set_the_bar_and_one_bad_night_does_not() {
    let run = |seconds| report(&[made("f", "a.c", 1, 5, seconds)]);
    let then = |olds: &[f64], new| failures(&olds.iter().copied().chain([new]).map(run).collect::<Vec<_>>());
    assert_eq!(then(&[10.0], 10.9), ["wall", "a.c:1-5"]);
    assert!(then(&[10.8, 9.4, 10.0], 10.9).is_empty());
    assert_eq!(then(&[10.0, 10.1, 9.9, 10.0, 30.0, 10.1, 9.9, 10.0, 10.1, 9.9, 10.0], 12.0).len(), 2);
}

#[test]
fn a_stability_report_sets_the_bar_by_its_spread() {
    let run = |seconds| report(&[made("f", "a.c", 1, 5, seconds)]);
    let mut stable = run(6.7);
    stable.runs[0].repetitions_s = vec![6.6, 6.7, 7.2];
    let spread = Spread { min_s: 6.6, median_s: 6.7, mean_s: 6.8, max_s: 7.2 };
    stable.runs[0].loops[0].as_mut().unwrap().spread = Some(Box::new(spread));
    assert!(failures(&[stable.clone(), run(7.2)]).is_empty());
    assert_eq!(failures(&[stable.clone(), run(8.04)]), ["wall", "a.c:1-5"]);
    stable.runs[0].repetitions_s.push(20.0);
    assert_eq!(failures(&[stable, run(8.04)]), ["wall", "a.c:1-5"]);
}

#[test]
fn a_function_is_credited_with_the_loops_that_moved_to_its_region() {
    let on_eight = |function, seconds, threads| {
        let mut report = with(&[made(function, "a.c", 10, 14, seconds), made("f", "a.c", 20, 29, 1.0)]);
        let run = &mut report.runs[0];
        run.threads = Some(8);
        run.loops
            .iter_mut()
            .flatten()
            .zip([8, threads, 8])
            .for_each(|(timing, threads)| timing.threads = Some(threads));
        report
    };
    let reports = [on_eight("f", 40.0, 1), on_eight("f._omp_fn.0", 6.0, 8)];
    let advice = crate::advice::advise(&reports[0], &Default::default());
    let comparison = Comparison::new(&[Side::new(&reports, 0, 0)], Side::new(&reports, 1, 0), FLOOR_S, |_| ());
    assert_eq!(outcomes(&comparison, &advice[0])[0].gained_s, Some(34.0));
}

#[test]
fn an_old_run_on_as_many_threads_is_preferred() {
    let on = |threads, seconds| {
        let mut report = report(&[made("f", "a.c", 1, 5, seconds)]);
        report.runs[0].threads = Some(threads);
        report
    };
    assert!(failures(&[on(1, 10.0), on(2, 5.0), on(1, 10.0)]).is_empty());
}

fn account(reports: &[Report; 2]) -> String {
    let comparison = Comparison::new(&[Side::new(reports, 0, 0)], Side::new(reports, 1, 0), FLOOR_S, |_| ());
    let sentences = comparison.account().into_iter().chain(comparison.notices());
    crate::text::Text::join(sentences, " ").to_string()
}

#[test]
fn a_function_that_took_in_a_loop_is_not_credited_alone() {
    let old = with(&[made("main", "a.c", 10, 14, 1.0), made("sweep", "a.c", 40, 48, 10.0)]);
    let new = with(&[made("main", "a.c", 10, 14, 1.0), made("main", "a.c", 40, 48, 5.0)]);
    assert_eq!(
        account(&[old, new]),
        "sweep together with main accounts for 5.00 s (6.00 s against 11.0 s), chiefly in the loop at a.c:40-48."
    );
}

#[test]
fn a_function_that_is_slower_as_a_parallel_region_is_not_credited() {
    let old = with(&[made("pack", "a.c", 10, 14, 8.0), made("sweep", "b.c", 40, 48, 10.0)]);
    let new = with(&[made("pack._omp_fn.0", "a.c", 70, 90, 9.0), made("sweep", "b.c", 40, 48, 4.0)]);
    let said = account(&[old, new]);
    assert!(said.starts_with("sweep accounts for 6.00 s"), "{said}");
    assert!(said.ends_with("Against the trend: pack with its parallel region (+1.00 s)."), "{said}");
}

#[test]
fn waiting_that_cancels_a_gain_is_named() {
    let run = |work_s, waiting_s| {
        with(&[made("f", "a.c", 10, 14, work_s), made("gomp_barrier_wait", "w.c", 1, 2, waiting_s)])
    };
    let waiting = "more goes to waiting for other threads, chiefly in gomp_barrier_wait.";
    assert!(account(&[run(10.0, 1.0), run(5.0, 6.0)]).ends_with(&format!("gain 5.00 s, but 5.00 s {waiting}")));
    assert!(account(&[run(10.0, 1.0), run(5.0, 3.0)]).ends_with(&format!("gain 5.00 s, but 2.00 s {waiting}")));
    assert!(!account(&[run(10.0, 1.0), run(5.0, 1.0)]).contains("waiting"));
}

#[test]
fn a_change_of_compiler_or_of_its_version_is_named() {
    let said = |records: [&str; 2]| {
        account(&records.map(|record| {
            let mut report = with(&[]);
            report.runs[0].flags = Some(record.into());
            report
        }))
    };
    assert!(
        said(["a: GNU 9.3.0 -O2", "a: Intel 2021.4.0 -O2"])
            .ends_with("compiler Intel Classic 2021.4.0 against GCC 9.3.0.")
    );
    let icx = "clang based Intel(R) oneAPI DPC++/C++ Compiler 2025.1.0 (2025.1.0.2)  --intel -O2";
    assert!(said(["a: Intel 2021.4.0 -O2", icx]).ends_with("compiler Intel 2025.1.0 against Intel Classic 2021.4.0."));
    assert!(said(["clang version 14.0.6 -O2", icx]).ends_with("compiler Intel 2025.1.0 against Clang 14.0.6."));
    assert!(said(["GNU C17 12.2.0 -O2", "GNU C17 13.1.0 -O2"]).ends_with("compiler GCC 13.1.0 against GCC 12.2.0."));
    assert!(!said(["GNU C17 12.2.0 -O2", "GNU C17 -O2"]).contains("differ"));
}
