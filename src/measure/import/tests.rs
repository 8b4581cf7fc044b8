use super::*;

fn summary(text: &str) -> Vec<(String, f64, Option<f64>)> {
    let variants = results(text).unwrap().variants;
    variants.into_iter().map(|variant| (variant.name, variant.median_s, variant.high_s)).collect()
}

fn ours(variant: &str) -> String {
    format!(
        r#"{{"format": 1, "machine": {{}}, "kernels": [{{"name": "k", "size": 9, "threads": 1, "variants": [{variant}]}}]}}"#
    )
}

#[test]
fn reads_the_least_of_our_own_format_and_what_it_writes_of_it() {
    let text = ours(r#"{"name": "a", "median_s": 2, "low_s": 1, "high_s": 3}"#);
    assert_eq!(summary(&text), [("a".into(), 2.0, Some(3.0))]);
    let read = timings(&text).unwrap();
    assert_eq!(timings(&serde_json::to_string(&read).unwrap()), Ok(read));
}

#[test]
fn reads_repetitions_and_aggregates_of_google_benchmark() {
    let text = r#"{"context": {"date": "2026-05-11T15:40:44+02:00", "host_name": "node7", "num_cpus": 8},
      "benchmarks": [
        {"name": "Old", "run_name": "Old", "real_time": 4.0e+03, "time_unit": "ms"},
        {"name": "Old", "run_name": "Old", "real_time": 6.0e+03, "time_unit": "ms"},
        {"name": "Old_median", "run_name": "Old", "aggregate_name": "median", "real_time": 9, "time_unit": "s"},
        {"name": "Old_cv", "run_name": "Old", "aggregate_name": "cv", "real_time": 0.2, "time_unit": "ms", "misses": NaN},
        {"name": "Old_BigO", "run_name": "Old", "aggregate_name": "BigO", "big_o": "N", "time_unit": "ns"},
        {"name": "Gpu", "skipped": true, "skip_message": "none here", "real_time": 0, "time_unit": "ns"},
        {"name": "New_mean", "run_name": "New", "aggregate_name": "mean", "real_time": 7, "time_unit": "us"},
        {"name": "New_median", "run_name": "New", "aggregate_name": "median", "real_time": 5e5, "time_unit": "us"}]}"#;
    assert_eq!(summary(text), [("Old".into(), 5.0, Some(6.0)), ("New".into(), 0.5, None)]);
    let machine = results(text).unwrap().machine;
    assert_eq!(machine, Testbed { cores: Some(8), date: Some("2026-05-11".into()), ..Testbed::default() });
}

#[test]
fn reads_hyperfine() {
    let text = r#"{"results": [{"command": "./a", "median": 2, "times": [1, 2, 4], "exit_codes": [0, 0, 0]},
                               {"command": "./b", "median": 0.5}]}"#;
    assert_eq!(summary(text), [("./a".into(), 2.0, Some(4.0)), ("./b".into(), 0.5, None)]);
}

#[test]
fn says_what_is_wrong_with_a_file() {
    for (text, cause) in [
        ("", "line 1: cannot read these timings: EOF"),
        ("{\n\"results\": [\n{\"command\": 3}]}", "line 3: cannot read these timings: invalid type"),
        ("{}", "has no `kernels`"),
        (&"[".repeat(100_000), "cannot read"),
        (r#"{"format": 2, "kernels": 0}"#, "format 2"),
        (r#"{"results": []}"#, "empty"),
        (r#"{"results": [{"command": "x", "median": -1}]}"#, "not possible"),
        (r#"{"results": [{"command": "x", "median": 1, "exit_codes": [0, null]}]}"#, "`x` failed"),
        (r#"{"benchmarks": [{"name": "x", "error_message": "no input"}]}"#, "`x` failed: no input"),
        (r#"{"benchmarks": [{"name": "x", "real_time": NaN, "time_unit": "s"}]}"#, "`x` has no `real_time`"),
        (&ours(""), "empty"),
        (&ours(r#"{"name": "a", "median_s": 0}"#), "not possible"),
        (&ours(r#"{"name": "a", "median_s": 5, "low_s": 1, "high_s": 3}"#), "not possible"),
    ] {
        let error = results(text).unwrap_err().to_string();
        assert!(error.contains(cause), "no `{cause}` in: {error}");
    }
}
