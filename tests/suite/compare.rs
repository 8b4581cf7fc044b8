//! Comparisons, snapshots, series and the gate.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, sandbox};

const TABLES: [&str; 5] = ["amg-gcc-loops", "amg-aocc-loops", "amg-arm-tree", "amg-three-cpus", "cloverleaf-icx-loops"];

fn with_tables(names: &[&str]) -> Sandbox {
    let sandbox = sandbox();
    for name in names {
        sandbox.copy(&format!("content/{name}.txt"), &format!("content/{name}.txt"));
    }
    sandbox
}

/// A loops table of a run on one thread, all of it in these loops: id, lines, function and seconds.
fn table(loops: &[(u32, &str, &str, f64)]) -> String {
    let wall_s: f64 = loops.iter().map(|row| row.3).sum();
    let rows = loops.iter().map(|(id, lines, function, s)| {
        format!("{id}\texec - {lines}\t{function}\tSingle\t{:.4}\t{s}\t{s}\t1\t0\t25\t4\n", 100.0 * s / wall_s)
    });
    "Loop id\tSource Location\tSource Function\tLevel\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t\
     Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tVectorization Ratio (%)\tVector Length Use (%)\t\
     Speedup If Fully Vectorized\n"
        .to_owned()
        + &rows.collect::<String>()
}

/// The same two loops in any build: `shift` moves their ids and lines.
fn program(shift: u32, sweep_s: f64) -> String {
    let lines = |first: u32, last: u32| format!("grid.c:{}-{}", first + shift, last + shift);
    table(&[(1 + shift, &lines(10, 14), "sweep", sweep_s), (2 + shift, &lines(30, 39), "norm", 10.0)])
}

/// A page's words, without its markup.
fn words(sandbox: &Sandbox, page: &str) -> String {
    let html = sandbox.read(&format!("book/{page}")).replace("</td>", " ");
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, words)| words)).collect()
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

fn loop_page(sandbox: &Sandbox, report: &str, id: u32) -> String {
    let export = sandbox.export(".");
    let report = export["reports"].as_array().unwrap().iter().find(|it| it["name"] == report).unwrap();
    let found = report["runs"][0]["loops"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    found["page"].as_str().unwrap().to_owned()
}

#[test]
fn the_three_amg_builds_line_up() {
    let sandbox = with_tables(&TABLES[..3]);
    let partners = |new: &str| {
        let diff = sandbox.succeeds(&["diff", "content/amg-gcc-loops.txt", new, "--format", "json"]);
        let diff: Value = serde_json::from_str(&diff).unwrap();
        let loops = diff["comparisons"][0]["loops"].as_array().unwrap();
        loops.iter().find(|it| it["old_keys"] == json!(["exec:2584"])).unwrap()["new_keys"].clone()
    };
    assert_eq!(partners("content/amg-aocc-loops.txt"), json!(["libparcsr_ls.so:220"]));
    assert_eq!(partners("content/amg-arm-tree.txt"), json!(["exec:1277", "exec:1278"]));
}

#[test]
fn a_loop_page_shows_other_reports_and_borrows_their_strides() {
    let sandbox = with_tables(&TABLES[..2]);
    sandbox.succeeds(&["build", "--no-kernels"]);
    let page = words(&sandbox, &loop_page(&sandbox, "amg-gcc-loops", 2584));
    assert_says(&page, &["In other reports", "Loop 220 at ams.c:3672-3675", "amg-aocc-loops, loop 220", "parse"]);
    let rules =
        |path| sandbox.export(path)["reports"].as_array().unwrap().last().unwrap()["runs"][0]["findings"].to_string();
    assert!(rules(".").contains("sparse-gather") && !rules("content/amg-gcc-loops.txt").contains("sparse-gather"));
}

#[test]
fn the_three_cpus_are_compared_in_seconds() {
    let sandbox = with_tables(&["amg-three-cpus"]);
    sandbox.succeeds(&["build", "--no-kernels"]);
    assert_says(
        &words(&sandbox, "compare/amg-three-cpus.html"),
        &[
            "21.5 s longer",
            "hypre_CSRMatrixMatvecOutOfPlace, region 6 accounts for 14.3 s (21.4 s against 7.17 s)",
            "2.99× as long, where the rest takes 1.88×",
            "memory bandwidth",
            "the first target in each",
            "hypre_BoomerAMGCreateS, region 1 (+0.48 s)",
            "changes by only +0.40 s",
            "libseq_mv.so",
        ],
    );
}

#[test]
fn a_snapshot_reads_back_as_the_report_that_it_was_made_from() {
    let sandbox = with_tables(&TABLES);
    for path in TABLES.map(|name| format!("content/{name}.txt")).iter().map(String::as_str).chain(["content"]) {
        let copy = "snapshot.json";
        let snapshot = sandbox.succeeds(&["export", path, "--date", "2027-01-02", "--commit", "abc", "--label", "one"]);
        sandbox.write(copy, &snapshot);
        assert!(sandbox.succeeds(&["export", copy]) == snapshot, "{path}");
        assert!(!snapshot.contains(sandbox.path("").to_str().unwrap()));
    }
}

#[test]
fn a_damaged_snapshot_is_refused_with_its_cause() {
    let sandbox = sandbox();
    let snapshot = sandbox.write("a.txt", program(0, 20.0)).succeeds(&["export", "a.txt"]);
    for (damaged, cause) in [
        (snapshot[..snapshot.len() / 2].to_owned(), "EOF"),
        (snapshot.replace("\"format\":1", "\"format\":2"), "format 2"),
        (snapshot.replace("\"max_time_s\":20.0", "\"max_time_s\":-1"), "exec:1"),
        (snapshot.replace("\"parent\":null", "\"parent\":\"exec:1\""), "nesting"),
        (snapshot.replace("exec:2", "exec:1"), "twice"),
        (snapshot.replace("\"function\":\"norm\"", "\"function\":\"other\""), "`other` is not listed"),
    ] {
        sandbox.write("a.json", damaged).refuses(&["advise", "a.json"], &["a.json", cause]);
    }
    sandbox.refuses(&["export", "a.txt", "--date", "01/02/2027"], &["year first"]);
}

#[test]
fn the_gate_prints_its_summary_and_names_the_loop() {
    let sandbox = sandbox();
    sandbox
        .write("old.txt", program(0, 20.0))
        .write("same.txt", program(50, 20.3))
        .write("slow.txt", program(50, 24.0));
    assert_says(&sandbox.succeeds(&["diff", "old.txt", "same.txt", "--fail-above", "5%"]), &["Passed"]);
    assert!(!sandbox.succeeds(&["diff", "old.txt", "slow.txt"]).contains("Failed"));
    sandbox.succeeds(&["diff", "old.txt", "slow.txt", "--fail-above", "5", "--floor", "5"]);
    let ran = sandbox.run(&["diff", "old.txt", "slow.txt", "--fail-above", "5", "--format", "markdown"]);
    assert_eq!(ran.status, Some(1));
    assert_says(
        &ran.stdout,
        &["**Failed", "| **Fails:** `grid.c:60-64` in `sweep` | 20.0 s | 24.0 s | +4.00 s | +20 % |"],
    );
    assert!(!ran.stdout.contains("norm"), "{}", ran.stdout);
}

#[test]
fn the_gate_refuses_unlike_runs_unless_told_otherwise() {
    let sandbox = with_tables(&TABLES[..2]);
    let diff =
        ["diff", "content/amg-gcc-loops.txt", "content/amg-aocc-loops.txt", "--fail-above", "5", "--allow-unlike"];
    assert_says(&sandbox.succeeds(&diff[..3]), &["threads: 192 against 64"]);
    sandbox.refuses(&diff[..5], &["192 against 64", "--allow-unlike"]);
    assert_eq!(sandbox.run(&diff).status, Some(1));
}

#[test]
fn timing_files_are_judged_by_their_intervals() {
    let sandbox = sandbox();
    for (name, [low_s, median_s, high_s]) in
        [("old", [0.9, 1.0, 1.1]), ("wide", [1.0, 1.3, 1.6]), ("slow", [1.2, 1.3, 1.4])]
    {
        let variants = json!([{ "name": "tuned", "median_s": median_s, "low_s": low_s, "high_s": high_s }]);
        let kernels = json!([{ "name": "spmv", "size": 64, "threads": 1, "variants": variants }]);
        sandbox.write(name, json!({ "format": 1, "kernels": kernels }).to_string());
    }
    sandbox.succeeds(&["diff", "old", "wide", "--fail-above", "5"]);
    let ran = sandbox.run(&["diff", "old", "slow", "--fail-above", "5"]);
    assert_eq!(ran.status, Some(1));
    assert_says(&ran.stdout, &["spmv, tuned (+30 %)"]);
    sandbox.write("a.txt", program(0, 1.0)).refuses(&["diff", "old", "a.txt"], &["a.txt", "timing file"]);

    sandbox
        .write("book.toml", "[[series]]\nname = 'kernels'\npath = '*l*[dw]'")
        .write("content/a.txt", program(0, 1.0));
    sandbox.succeeds(&["build", "--no-kernels"]);
    assert_says(&words(&sandbox, &loopbook::book::address::series("kernels")), &["Kernel timings", "spmv"]);
}

#[test]
fn a_series_keeps_its_addresses_and_gates_its_latest_run() {
    let sandbox = sandbox();
    sandbox.write("book.toml", "[[series]]\nname = 'nightly'\npath = 'history/*.json'");
    let mut pages = Vec::new();
    // The file names run against the dates.
    for (night, sweep_s) in [(1, 20.0), (2, 21.5), (3, 19.5), (4, 21.4), (5, 26.0)] {
        sandbox.write("run.txt", program(7 * night, sweep_s));
        let snapshot = sandbox.succeeds(&["export", "run.txt", "--date", &format!("2027-01-0{night}")]);
        sandbox.write(&format!("history/{}.json", 9 - night), snapshot);
        pages.push(loop_page(&sandbox, "nightly", 1 + 7 * night));
        let status = sandbox.run(&["diff", "--series", "--fail-above", "4"]).status;
        assert_eq!(status, Some([2, 5].contains(&night).into()), "night {night}");
    }
    pages.dedup();
    assert_eq!(pages.len(), 1);
    sandbox.succeeds(&["build", "--no-kernels"]);
    assert_says(
        &words(&sandbox, "series/nightly.html"),
        &["Over 5 runs", "30.0 s (2027-01-01) to 36.0 s", "median of 4 runs"],
    );
    assert_says(&words(&sandbox, &pages[0]), &["grid.c:45-49", "Over time"]);
    assert_says(&sandbox.succeeds(&["diff", "history", "run.txt"]), &["median of 4 runs", "is left out"]);
}

/// The words of the page of a series in which `sweep` loses its vectorization for three nights, after one slow night.
fn trends(edit: impl Fn(String) -> String) -> String {
    let sandbox = sandbox();
    sandbox.write("book.toml", "[[series]]\nname = 'nightly'\npath = 'history/*.json'");
    for (night, sweep_s) in (1..).zip([20.0, 20.0, 24.0, 20.0, 30.0, 30.0, 30.0, 20.0]) {
        let vectorized = if sweep_s < 30.0 { "\t100\t25" } else { "\t0\t25" };
        sandbox.write("run.txt", edit(program(night, sweep_s).replacen("\t0\t25", vectorized, 1)));
        let stamps = ["export", "run.txt", "--date", &format!("2027-01-0{night}"), "--commit", &format!("<c{night}>")];
        sandbox.write(&format!("history/{night}.json"), sandbox.succeeds(&stamps));
    }
    sandbox.succeeds(&["build", "--no-kernels"]);
    words(&sandbox, "series/nightly.html")
}

#[test]
fn a_series_names_each_step_and_no_slow_night() {
    let page = trends(|table| table);
    let loss = "On 2027-01-05, at commit &lt;c5&gt;, wall time goes from 30.0 s to 40.0 s (+33 %): \
                the loop at grid.c:15-19 in sweep goes from 20.0 s to 30.0 s (vectorized 100 → 0 %).";
    assert_says(&page, &[loss, "On 2027-01-08", "(vectorized 0 → 100 %)"]);
    assert_eq!(page.matches("at commit").count(), 2, "{page}");
}

#[test]
fn a_series_follows_functions_where_loops_have_no_lines() {
    let without_lines = |table: String| {
        let cells = table.split('\t').map(|cell| if cell.starts_with("exec - ") { "exec" } else { cell });
        cells.collect::<Vec<_>>().join("\t")
    };
    let loss = ": sweep goes from 20.0 s to 30.0 s (in its hottest loop, vectorized 100 → 0 %).";
    assert_says(&trends(without_lines), &[loss, "The hottest functions"]);
}

#[test]
fn a_function_has_one_time_on_its_page_and_a_card_offers_no_gain_without_a_plan() {
    let sandbox = with_tables(&["amg-three-cpus"]);
    sandbox.write("book.toml", "").succeeds(&["build", "--no-kernels"]);
    let page = words(&sandbox, "amg-three-cpus/index.html");
    assert!(page.contains("with 7.17 s") && !page.contains("7.16"), "{page}");
    let home = words(&sandbox, "index.html");
    assert!(home.contains("The first target") || home.contains("The runs range"), "{home}");
    assert!(!home.contains("To gain"), "{home}");
}

/// The snapshot of a table's only report.
fn snapshot(sandbox: &Sandbox, table: String) -> Value {
    sandbox.write("run.txt", table).export("run.txt")["reports"][0].take()
}

fn write_snapshot(sandbox: &Sandbox, path: &str, report: &Value) {
    sandbox.write(path, json!({ "format": 1, "reports": [report] }).to_string());
}

#[test]
fn a_scaling_study_names_the_loop_that_stops_scaling() {
    let sandbox = sandbox();
    let runs = [1, 2, 4].map(|threads| {
        let mut run = snapshot(&sandbox, program(0, 40.0 / f64::from(threads)))["runs"][0].take();
        (run["loops"][0]["threads"], run["name"]) = (json!(threads), json!(format!("t{threads}")));
        run["threads"] = json!(threads);
        run
    });
    write_snapshot(&sandbox, "study.json", &json!({ "name": "study", "kind": "multi-run", "runs": runs }));
    sandbox.succeeds(&["build", "study.json", "--no-kernels"]);
    let parts = ["a speed-up of 2.5× and an efficiency of 6", "loses most in grid.c:30-39 (7.50 s).", "never faster"];
    assert_says(&words(&sandbox, "compare/study.html"), &parts);
}

#[test]
fn a_stability_report_shows_its_spread_and_sets_the_bar() {
    let sandbox = sandbox();
    let mut report = snapshot(&sandbox, program(0, 20.0));
    (report["kind"], report["runs"][0]["repetitions_s"]) = (json!("stability"), json!([29.5, 30.0, 31.5]));
    report["runs"][0]["loops"][0]["spread"] = json!({ "min_s": 19.5, "median_s": 20, "mean_s": 20.3, "max_s": 21.5 });
    write_snapshot(&sandbox, "old.json", &report);
    sandbox.succeeds(&["build", "old.json", "--no-kernels"]);
    assert_says(&words(&sandbox, "compare/run.html"), &["from 29.5 s to 31.5 s", "19.50 20.00 21.50 2.00 10"]);
    for (sweep_s, status) in [(21.5, 0), (24.0, 1)] {
        let ran =
            sandbox.write("new.txt", program(3, sweep_s)).run(&["diff", "old.json", "new.txt", "--fail-above", "1"]);
        assert_eq!(ran.status, Some(status), "{}", ran.stdout);
    }
}

#[test]
fn a_fix_is_credited_to_its_function_or_to_what_book_toml_names() {
    let sandbox = sandbox();
    let rest = (9, "z.c:1-9", "norm", 5.0);
    sandbox.write("content/before.txt", table(&[(1, "a.c:10-14", "step", 10.0), (2, "a.c:20-24", "step", 10.0), rest]));
    sandbox.write("content/fused.txt", table(&[(1, "a.c:10-16", "step", 13.0), rest]));
    sandbox.write("content/rewritten.txt", table(&[(1, "b.c:50-90", "tiled", 12.0), rest]));
    let page = |after: &str, more: &str| {
        sandbox.write("book.toml", format!("[[compare]]\nname = 'fix'\nreports = ['before', '{after}']\n{more}"));
        sandbox.succeeds(&["build", "--no-kernels"]);
        words(&sandbox, "compare/fix.html")
    };
    assert_says(&page("fused", ""), &["7.00 s more than estimated, for the whole function"]);
    sandbox.write("content/shifted.txt", table(&[(1, "a.c:10-14", "step", 4.0), (2, "a.c:20-24", "step", 16.0), rest]));
    assert_says(&page("shifted", ""), &["no change beyond noise, for the whole function"]);
    assert_says(&page("rewritten", ""), &["its code is gone"]);
    let same = "[[same]]\nreports = ['before', 'rewritten']\nfunctions = ['step', 'tiled']";
    assert_says(&page("rewritten", same), &["8.00 s more than estimated", "match: declared"]);
}

#[test]
fn faults_in_the_entries_name_their_line() {
    let sandbox = sandbox();
    sandbox.write("content/old.txt", program(0, 2.0)).write("content/new.txt", program(0, 1.0));
    for (entries, parts) in [
        ("[[compare]]\nreports = ['old',\n'nwe']", ["book.toml:3", "the nearest is `new`"]),
        ("[[compare]]\nreports = ['old']", ["book.toml:2", "two reports or more"]),
        ("[[same]]\nreports = ['old', 'new']\nloops = ['1']", ["book.toml:2", "as many `loops`"]),
        ("[[same]]\nreports = ['old', 'new']\nloops = ['1', 'grid.c:11']", ["book.toml:3", "`grid.c:10`"]),
        ("[[series]]\nname = 'old'\npath = 'content/new.txt'", ["book.toml:2", "already named"]),
    ] {
        sandbox.write("book.toml", entries).refuses(&["check"], &parts);
    }
}
