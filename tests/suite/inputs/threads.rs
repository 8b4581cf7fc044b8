//! How many threads a run had.

use loopbook::profile::Run;

use super::*;

/// An HTML folder. Each row gives a function's name, module, coverage, slowest thread's seconds and threads.
fn pages([wall_s, profiled_s]: [f64; 2], [processes, observed]: [u32; 2], rows: &[&str]) -> Sandbox {
    let index = format!(
        "<html><table id=\"_tab_global_metrics\"><tr><td>Total Time (s)<td>{wall_s}\
         <tr><td>Profiled Time (s)<td>{profiled_s}</table><table id=\"_OV_exp_summary\">\
         <tr><td>Number of processes observed<td>{processes}<tr><td>Number of threads observed<td>{observed}\
         </table></html>"
    );
    let rows: String = rows.iter().map(|row| format!("<tr><td>{}", row.replace('|', "<td>"))).collect();
    let header = "<tr><th>Name<th>Module<th>Coverage (%)<th>Max Time Over Threads (s)<th>Nb Threads";
    let sandbox = sandbox();
    sandbox.write("xp/index.html", index);
    sandbox.write("xp/fcts_and_loops.html", format!("<html><table>{header}{rows}</table></html>"));
    sandbox
}

/// The run of `xp`, which its snapshot must give back.
#[track_caller]
fn run_in(sandbox: &Sandbox) -> Run {
    let run = report_at(&sandbox.path("xp")).runs.remove(0);
    sandbox.write("snapshot.json", sandbox.succeeds(&["export", "xp", "--format", "json"]));
    let stored = report_at(&sandbox.path("snapshot.json")).runs.remove(0);
    assert_eq!((stored.threads, stored.started_threads), (run.threads, run.started_threads));
    run
}

fn rules_of(sandbox: &Sandbox, path: &str) -> String {
    sandbox.export(path)["reports"][0]["runs"][0]["findings"].to_string()
}

#[test]
fn rows_that_are_added_up_across_modules_add_no_threads() {
    for name in [".plt.sec@start", "malloc@plt", "Unknown function"] {
        let [first, second] = ["app", "libm.so"].map(|module| format!("{name}|{module}|1|0.4|2"));
        // MPI has two idle threads of its own.
        let sandbox = pages([40.0, 40.0], [1, 3], &["solve|app|98|39.2|1", &first, &second]);
        assert_eq!(run_in(&sandbox).threads, Some(1), "{name}");
        assert!(!rules_of(&sandbox, "xp").contains("serial-code"));
    }
}

#[test]
fn generated_code_may_be_all_that_runs_in_parallel() {
    let sandbox = pages([10.0, 10.0], [1, 8], &["unknown_function|anon|98|9|8", "main|app|2|1|1"]);
    assert_eq!(run_in(&sandbox).threads, Some(8));
}

#[test]
fn no_row_has_more_threads_than_the_report_observed() {
    let run = run_in(&pages([10.0, 10.0], [1, 2], &["solve|app|98|9.8|2", "malloc|libc.so.6|2|0.1|32"]));
    assert_eq!((run.threads, run.functions[1].as_ref().unwrap().threads), (Some(2), Some(2)));
}

#[test]
fn threads_that_follow_one_another_count_as_one() {
    for (started, turn_s, at_a_time) in [(10, 9.9, 1), (80, 9.0, 8), (7993, 0.09, 8)] {
        let sandbox = pages([100.0, turn_s], [1, started + 1], &[&format!("step|app|100|{turn_s}|{started}")]);
        let run = run_in(&sandbox);
        assert_eq!((run.threads, run.started_threads), (Some(at_a_time), Some(started)));
        let step_s = run.functions[0].as_ref().unwrap().inclusive.max_s;
        assert_near(step_s, turn_s * f64::from(started) / f64::from(at_a_time));
        let rules = rules_of(&sandbox, "xp");
        assert!(rules.contains("threads-in-turn") && !rules.contains("unsampled-time"), "{rules}");
    }
}

#[test]
fn serial_code_between_the_turns_keeps_its_time() {
    let run = run_in(&pages([100.0, 40.0], [1, 41], &["step|app|85.5|5.9|40", "read|app|14.5|40|1"]));
    assert_eq!((run.threads, run.functions[1].as_ref().unwrap().inclusive.max_s), (Some(4), Some(40.0)));
}

#[test]
fn threads_that_are_blocked_do_not_run_in_turn() {
    for (why, profiled_s, counts, row) in [
        ("OpenMP", 12.0, [1, 9], "step._omp_fn.0|app|100|12|8"),
        ("processes", 12.0, [8, 9], "step|app|100|12|8"),
        ("the main thread works too", 12.0, [1, 8], "step|app|100|12|8"),
        ("too little work", 5.0, [1, 9], "step|app|100|5|8"),
        ("two turns", 48.0, [1, 9], "step|app|100|48|8"),
    ] {
        let sandbox = pages([100.0, profiled_s], counts, &[row]);
        assert_eq!(run_in(&sandbox).threads, Some(8), "{why}");
        assert!(rules_of(&sandbox, "xp").contains("unsampled-time"), "{why}");
    }
}

#[test]
fn the_configured_threads_come_from_the_page_or_from_the_runs_file() {
    let sandbox = sandbox();
    copy_folder("multi-run", &sandbox, "xp/RESULTS/heat_one_html");
    let observed = "<tr><td>Number of threads observed<td>1<td>1<tr><td>Model Name";
    let index = text_of("multi-run/index.html").replace("<tr><td>Model Name", observed);
    sandbox.write("xp/RESULTS/heat_one_html/index.html", index).write(
        "xp/shared/run_1/config.lua",
        "number_processes = 2\nenvironment_variables = {{name = \"OMP_NUM_THREADS\", value = \"4\"},}",
    );
    let says_so = |path| sandbox.succeeds(&["advise", path]).contains("Fewer threads than configured");
    assert_eq!(report_at(&sandbox.path("xp")).runs[1].configured_threads, Some(8));
    assert!(says_so("xp") && !says_so("xp/RESULTS/heat_one_html"));

    sandbox.write(
        "xp/RESULTS/heat_one_html/config.html",
        "<html><table id=\"config_table\"><tr><th><th>1T<th>2T<tr><th>number_processes<td>1<td>2\
         <tr><th>environment_variables<td>{ },<td>{ { name = OMP_NUM_THREADS ; value = 4 ; },<br>},</table></html>",
    );
    let runs = report_at(&sandbox.path("xp/RESULTS/heat_one_html")).runs;
    assert_eq!([runs[0].configured_threads, runs[1].configured_threads], [Some(1), Some(8)]);
    sandbox.write("snapshot.json", sandbox.succeeds(&["export", "xp/RESULTS/heat_one_html", "--format", "json"]));
    assert!(says_so("snapshot.json"));
}

#[test]
fn the_cores_of_a_machine_are_those_of_all_its_sockets() {
    for (facts, cores) in
        [("Cores<td>38<tr><td>Number of sockets<td>2", Some(76)), ("Cores<td>4", Some(4)), ("Cores<td>many", None)]
    {
        let sandbox = pages([10.0, 10.0], [1, 1], &["solve|app|100|10|1"]);
        let index = sandbox
            .read("xp/index.html")
            .replace("threads observed", &format!("{facts}<tr><td>Number of threads observed"));
        sandbox.write("xp/index.html", index);
        sandbox.write("snapshot.json", sandbox.succeeds(&["export", "xp", "--format", "json"]));
        for path in ["xp", "snapshot.json"] {
            assert_eq!(sandbox.export(path)["reports"][0]["runs"][0]["machine"]["cores"].as_u64(), cores, "{path}");
        }
    }
}
