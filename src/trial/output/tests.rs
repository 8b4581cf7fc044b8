use super::*;
use crate::trial::workshop::Ending;

fn run(output: &str, seconds: f64) -> Execution {
    Execution { ending: Ending::Succeeded, seconds, streams: [output.into(), String::new()] }
}

/// From runs of the baseline that last two seconds.
fn expected(runs: &[&str], tolerance: f64) -> ExpectedOutput {
    let mut expected = ExpectedOutput::new(&run(runs[0], 2.0), tolerance);
    runs[1..].iter().for_each(|output| expected.learn(&run(output, 2.0)));
    expected
}

/// Of a variant that lasts one second.
fn verdict(baseline: &[&str], variant: &str) -> Result<OutputCheck, String> {
    expected(baseline, 0.0).compare(&run(variant, 1.0))
}

#[test]
fn numbers_are_equal_only_within_the_tolerance_and_words_only_exactly() {
    let compare = |tolerance, variant| expected(&["sum 1.0000\nok"], tolerance).compare(&run(variant, 1.0));
    assert_eq!(compare(0.0, "sum   1.0000\r\nok\n"), Ok(OutputCheck::Identical));
    assert_eq!(compare(1e-3, "sum 1.0001\nok"), Ok(OutputCheck::WithinTolerance));
    let fault = "In its output, line 1 differs:\n- sum 1.0000\n+ sum 1.0001\nOnly numbers differ, by a relative 1.0e-4 at most.";
    assert_eq!(compare(0.0, "sum 1.0001\nok").unwrap_err(), fault);
    for variant in ["sum nan\nok", "sum 1.0000\nbad", "sum 1.0000", "sum 1.0000\nok\nok", ""] {
        assert!(compare(0.5, variant).is_err(), "{variant}");
    }
}

#[test]
fn a_line_that_differs_between_runs_is_left_out_but_for_its_results() {
    let baseline = ["Mon\nsum 3.141592 in 2.01 s (5 GF)", "Tue\nsum 3.141592 in 2.03 s (5 GF)"];
    assert_eq!(expected(&baseline, 0.0).lines_left_out(), ["Mon", "sum 3.141592 in 2.01 s (5 GF)"]);
    assert_eq!(verdict(&baseline, "Wed\nsum 3.141592 in 1.00 s (10 GF)"), Ok(OutputCheck::Identical));
    assert!(verdict(&baseline, "Wed\nsum 3.141593 in 1.00 s (10 GF)").is_err());
}

#[test]
fn a_sum_in_no_fixed_order_is_still_compared() {
    let baseline = ["1.000000000001", "1.000000000002"];
    assert!(verdict(&baseline, "1.000000000950").is_ok());
    assert!(verdict(&baseline, "0.998000000000").is_err());
}

#[test]
fn nothing_to_compare_is_not_the_same_output() {
    assert_eq!(verdict(&["", ""], ""), Ok(OutputCheck::Unchecked));
    assert_eq!(verdict(&["2.013\n\n", "2.017\n\n"], "1.001\n\n"), Ok(OutputCheck::Unchecked));
    assert!(verdict(&["", ""], "NaN found").is_err());
}

#[test]
fn a_timer_that_printed_the_same_twice_is_told_from_a_result() {
    let passes = |before: &str, after: &str| verdict(&[&format!("ok\n{before}")], &format!("ok\n{after}")).is_ok();
    assert!(passes("time: 2.0", "time: 1.0") && passes("done in 1990 ms", "done in 950 ms"));
    assert!(passes("setup took 0.01", "setup took 0.00") && passes("4.1 GFLOP/s", "8.3 GFLOP/s"));
    assert!(!passes("energy: 2.0", "energy: 1.0") && !passes("time step 0.01 s", "time step 0.02 s"));
    assert!(!passes("wall shear 350000", "wall shear 340000") && !passes("time 2.0, sum 17", "time 1.0, sum 18"));
}

#[test]
fn lines_may_come_in_any_number_or_order_only_if_the_baseline_does_so() {
    assert!(verdict(&["tick\ntick\nsum 1", "tick\nsum 1"], "tick\ntick\ntick\nsum 1").is_ok());
    assert!(verdict(&["tick\ntick\nsum 1", "tick\nsum 1"], "sum 1").is_ok());
    assert!(verdict(&["tick\ntick\nsum 1", "tick\nsum 1"], "tick\ntick\nsum 2").is_err());
    assert!(verdict(&["a\nb\nc", "b\na\nc"], "c\nb\na").is_ok());
    assert!(verdict(&["a\nb\nc", "b\na\nc"], "c\nb\nd").is_err());
    assert!(verdict(&["a\nb\nc", "a\nb\nc"], "c\nb\na").is_err());
}
