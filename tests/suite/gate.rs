//! The gate fails real slowdowns, passes unchanged programs, and says so when it cannot tell.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, sandbox};

/// A loops table of a run of `wall_s`. Each row gives a function, the first line of its loop, and seconds.
fn table(wall_s: f64, rows: impl IntoIterator<Item = (impl AsRef<str>, usize, f64)>) -> String {
    let rows = rows.into_iter().map(|(function, line, s)| {
        let (function, percent) = (function.as_ref(), 100.0 * s / wall_s);
        format!("{line}\tapp - a.c:{line}-{}\t{function}\t{percent:.2}\t{s:.2}\t1\n", line + 3)
    });
    "Loop id\tSource Location\tSource Function\tCoverage (%)\tTime w.r.t. Wall Time (s)\tNb Threads\n".to_owned()
        + &rows.collect::<String>()
}

/// With one function for each time.
fn spread(wall_s: f64, times: &[f64]) -> String {
    table(wall_s, times.iter().zip(1..).map(|(&s, n)| (format!("f{n}"), 10 * n, s)))
}

/// Only the hottest loop varies.
fn night(wall_s: f64) -> String {
    spread(wall_s, &[wall_s - 3.0, 2.0, 1.0])
}

impl Sandbox {
    fn snapshot(&self, path: &str, table: String, date: &str) -> &Self {
        self.write(path, self.write("run.txt", table).succeeds(&["export", "run.txt", "--date", date]))
    }

    fn history(&self, nights: impl IntoIterator<Item = String>) -> &Self {
        for (table, day) in nights.into_iter().zip(1..) {
            self.snapshot(&format!("old/{day}.json"), table, &format!("2027-01-{day:02}"));
        }
        self
    }

    /// The snapshot of a table, with some fields of its run replaced.
    fn edited(&self, path: &str, table: String, fields: Value) -> &Self {
        let mut export = self.write("run.txt", table).export("run.txt");
        export["reports"][0]["runs"][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.write(path, export.to_string())
    }

    /// Gates `new` against `old`, and returns all that was printed on one line.
    #[track_caller]
    fn gate(&self, status: i32) -> String {
        let ran = self.run(&["diff", "old", "new", "--fail-above", "5"]);
        let words = (ran.stdout + &ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!((ran.status, words.contains("Passed")), (Some(status), status == 0), "{words}");
        words
    }
}

#[test]
fn a_run_is_judged_against_the_latest_level() {
    let folder = sandbox();
    folder.history([43.1, 42.9, 43.0, 43.2, 38.0, 38.1, 37.9, 38.0, 90.0].map(night));
    assert!(folder.write("new", night(42.0)).gate(1).contains("38.0 s for the median of 4 runs"));
    folder.write("new", night(38.3)).gate(0);
}

#[test]
fn a_run_is_not_judged_against_its_own_snapshot() {
    let folder = sandbox();
    folder.history([night(10.0)]).write("new", night(10.0)).gate(0);
    folder.history([10.0, 30.1, 30.0].map(night));
    assert!(folder.write("new", night(30.0)).gate(1).contains("is left out"));
    folder.history([10.0, 30.0, 30.1, 29.9, 30.2].map(night)).write("new", folder.read("old/2.json"));
    assert!(folder.gate(1).contains("only those before it"));
}

#[test]
fn snapshots_of_one_date_follow_the_numbers_in_their_names_and_say_so() {
    let folder = sandbox();
    for (name, wall_s) in [("run", 40.0), ("run-2", 30.0), ("run-10", 20.0)] {
        folder.snapshot(&format!("old/{name}.json"), night(wall_s), "2027-01-02");
    }
    assert!(folder.write("new", night(25.0)).gate(1).contains("the same date, as run-2.json and run-10.json do"));
    folder.write("book.toml", "[[series]]\nname = 'nightly'\npath = 'old/*.json'");
    let ran = folder.run(&["diff", "--series"]);
    assert!(ran.stdout.contains("Wall time is 20.0 s") && ran.stderr.contains("the same date"), "{}", ran.stderr);
}

#[test]
fn a_flat_profile_is_judged_as_a_whole() {
    let folder = sandbox();
    for (rows, each_s) in [(100, 0.9), (300, 0.3)] {
        let flat = |factor: f64| spread(100.0 * factor, &vec![each_s * factor; rows]);
        folder.write("old", flat(1.0)).write("new", flat(1.2)).gate(1);
        folder.write("new", flat(1.02)).gate(0);
    }
    let without_wall = |table: String| table.replace("Time w.r.t. Wall Time", "Max Time Over Threads");
    folder.write("old", without_wall(spread(100.0, &[0.9; 100])));
    folder.write("new", without_wall(spread(120.0, &[1.08; 100])));
    assert!(folder.gate(1).contains("the sum of the rows (+20 %)"));
}

#[test]
fn rows_of_a_few_samples_give_too_rough_a_wall_time_to_fail() {
    sandbox().write("old", spread(3.0, &[0.014; 3])).write("new", spread(3.1, &[0.016; 3])).gate(0);
}

#[test]
fn a_table_that_is_cut_off_gets_no_verdict_unless_it_fails() {
    let (folder, times) = (sandbox(), [[30.0].as_slice(), &[1.0; 60]].concat());
    folder.write("old", spread(100.0, &times));
    for kept in [1, 30, 50] {
        assert!(folder.write("new", spread(100.0, &times[..kept])).gate(2).contains("may be cut off"));
    }
    folder.refuses(&["diff", "old", "new", "--fail-above", "5", "--allow-unlike"], &["cut off"]);
    folder.write("new", spread(100.0, &times[..59])).gate(0);
    folder.write("new", spread(40.0, &[30.0])).gate(0);
    folder.write("new", spread(110.0, &[40.0])).gate(1);
}

#[test]
fn timings_that_are_all_unreliable_get_no_verdict() {
    let file = |median_s: f64, unreliable: Option<&str>| {
        let variants = json!([{ "name": "tuned", "median_s": median_s }]);
        let kernel =
            json!({ "name": "spmv", "size": 64, "threads": 1, "unreliable": unreliable, "variants": variants });
        json!({ "format": 1, "kernels": [kernel] }).to_string()
    };
    let folder = sandbox();
    assert!(folder.write("old", file(1.0, None)).write("new", file(3.0, Some("busy"))).gate(2).contains("unreliable"));
    folder.write("old", file(1.0, Some("busy"))).write("new", file(1.0, None)).gate(2);
}

#[test]
fn runs_with_other_arguments_are_unlike() {
    let (folder, experiment) = (sandbox(), "tests/fixtures/inputs/experiment");
    let source = crate::sandbox::project_file(experiment);
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let path = loopbook::support::files::relative(entry.path(), &source);
        folder.copy(&format!("{experiment}/{path}"), &format!("new/{path}"));
    }
    let snapshot = folder.succeeds(&["export", "new"]);
    assert!(snapshot.contains("arguments_hash") && !snapshot.contains("hunter2"));
    folder.write("old", &snapshot).gate(0);
    let index = "new/RESULTS/heat_one_html/index.html";
    assert!(folder.write(index, folder.read(index).replace("hunter2", "2")).gate(2).contains("different arguments"));
    folder.write("old", snapshot.replace("arguments_hash", "unknown")).gate(0);
}

#[test]
fn a_function_that_is_inlined_stays_in_its_program() {
    let folder = sandbox();
    folder.write("old", table(10.0, [("kernel", 10, 10.0)]));
    folder.write("new", table(10.1, [("main", 10, 10.1)])).gate(0);
    folder.write("new", table(10.1, [("main", 57, 10.1)])).gate(0);
    folder.write("new", table(13.0, [("main", 10, 13.0)])).gate(1);
    folder.write("old", table(12.0, [("kernel", 10, 10.0), ("main", 90, 2.0)]));
    folder.write("new", table(12.0, [("main", 57, 10.0), ("main", 90, 2.0)])).gate(0);
}

#[test]
fn a_lower_bound_of_wall_time_is_compared_with_its_like() {
    let folder = sandbox();
    let mostly_asleep = || json!({ "wall_s": 50, "wall_source": "stated", "profiled_s": 10 });
    assert!(
        folder.write("old", night(10.0)).edited("new", night(10.0), mostly_asleep()).gate(0).contains("lower bound")
    );
    folder.edited("old", night(10.0), mostly_asleep()).write("new", spread(14.0, &[7.0, 2.0, 1.0]));
    assert!(folder.gate(1).contains("wall time (+40 %)"));
}

#[test]
fn a_row_that_is_gone_had_the_median_of_the_history() {
    let folder = sandbox();
    folder.history([9.8, 10.0, 9.9, 10.1, 10.2, 25.0].map(|s| spread(20.0 + s, &[20.0, s])));
    let json = folder.write("new", spread(20.0, &[20.0])).succeeds(&["diff", "old", "new", "--format", "json"]);
    let comparison = &serde_json::from_str::<Value>(&json).unwrap()["comparisons"][0];
    let gone = [&comparison["functions"][0], &comparison["loops"][0]];
    assert!(gone.iter().all(|row| row["status"] == "gone" && row["old_s"] == 10.0), "{json}");
    assert_eq!(comparison["wall"]["old_s"], 30.0);
}
