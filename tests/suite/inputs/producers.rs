//! MAQAO's words mean something in its own reports alone, and old snapshots are among those.

use serde_json::{Value, json};

use super::{fixture, sandbox};
use crate::sandbox::loops_table;

/// What snapshots gained with their producer.
const TYPED_FIELDS: [&str; 7] =
    ["producer", "sampling_period_s", "flags_verdict", "repetitions_range_s", "target", "in_kernel", "role"];

fn untype(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(untype),
        Value::Object(fields) => {
            let is_report = fields.contains_key("runs");
            fields.retain(|name, _| !TYPED_FIELDS.contains(&name.as_str()) && (name != "kind" || is_report));
            fields.values_mut().for_each(untype);
        }
        _ => {}
    }
}

/// An old snapshot that uses each of MAQAO's words.
fn worded() -> Value {
    let function = |name, module| json!({ "key": name, "name": name, "module": module, "coverage": 20, "threads": 1 });
    let range = ["min", "max"].map(|end| format!("Total Time, {end} of repetitions (s)"));
    let run = json!({
        "wall_s": 10,
        "flags": "app:  -march=(target) is missing. ",
        "machine": { "cpu": "Xeon Gold 6140", "microarchitecture": "SKYLAKE" },
        "global_metrics": [[range[0], "9.5"], [range[1], "11"]],
        "categories": [{ "name": "Binary", "percent": 60 }, { "name": "MPI", "percent": 40 }],
        "functions": [function("step", "app"), function("free@plt", "app"), function("unknown_function", "SYSTEM CALL")],
        "loops": [{ "key": "app:1", "module": "app", "function": "step", "coverage": 20, "version": "peel/tail" }],
    });
    json!({ "format": 1, "reports": [{ "name": "app", "kind": "stability", "maqao_version": "2.15", "runs": [run] }] })
}

/// The typed facts of [`worded`], once it is read.
fn facts(snapshot: &Value) -> Value {
    let export = sandbox().write("a.json", snapshot.to_string()).export("a.json");
    let (report, run) = (&export["reports"][0], &export["reports"][0]["runs"][0]);
    let each = |list: &str, field| Value::from_iter(run[list].as_array().unwrap().iter().map(|it| it[field].clone()));
    json!([
        [report["producer"], report["maqao_version"], run["sampling_period_s"]],
        [run["flags_verdict"], run["machine"]["target"], run["repetitions_range_s"]],
        [each("categories", "kind"), each("functions", "kind"), each("functions", "in_kernel"), each("loops", "role")],
    ])
}

#[test]
fn the_words_of_a_snapshot_without_a_producer_are_maqaos() {
    let expected = json!([
        [{ "name": "MAQAO", "version": "2.15" }, "2.15", 0.005],
        [{ "optimized": true, "targeted": false }, "skylake-avx512", [9.5, 11.0]],
        [["program", "mpi"], [null, "stub", "unresolved"], [null, null, true], ["peel-or-remainder"]],
    ]);
    assert_eq!(facts(&worded()), expected);
    assert_eq!(facts(&sandbox().write("a.json", worded().to_string()).export("a.json")), expected);
}

#[test]
fn the_words_of_another_producer_are_only_shown() {
    let mut snapshot = worded();
    snapshot["reports"][0]["producer"] = json!({ "name": "Probe", "version": "1" });
    let expected = json!([
        [{ "name": "Probe", "version": "1" }, null, null],
        [null, null, null],
        [["other", "other"], [null, null, null], [null, null, null], [null]],
    ]);
    assert_eq!(facts(&snapshot), expected);

    let sandbox = sandbox();
    sandbox.write("a.json", snapshot.to_string()).succeeds(&["build", "a.json", "--no-kernels", "-d", "site"]);
    let page = sandbox.read("site/app/index.html");
    assert!(page.contains("Probe's global metrics") && page.contains("<dt>Probe</dt>"), "{page}");
}

#[test]
fn an_old_snapshot_gains_what_a_new_one_stores() {
    for name in ["experiment", "old-experiment", "multi-run", "comparison", "stability", "text-report.txt", "cqa.csv"] {
        let sandbox = sandbox();
        let new = sandbox.export(fixture(name).to_str().unwrap());
        let mut old = new.clone();
        untype(&mut old);
        assert_ne!(old, new);
        assert!(sandbox.write("old.json", old.to_string()).export("old.json") == new, "{name}");
    }
}

#[test]
fn the_gate_allows_for_each_runs_own_sampling_period() {
    let sandbox = sandbox();
    let status = |period_s: f64| {
        for (path, hot_s) in [("old.json", 20.0), ("new.json", 24.0)] {
            let rows =
                [(1, hot_s), (2, 100.0 - hot_s)].map(|(id, s)| format!("{id}\tapp - a.c:{id}0\tf{id}\t{s}\t{s}\t0"));
            let mut export = sandbox.write("run.tsv", loops_table(rows)).export("run.tsv");
            export["reports"][0]["runs"][0]["sampling_period_s"] = period_s.into();
            sandbox.write(path, export.to_string());
        }
        sandbox.run(&["diff", "old.json", "new.json", "--fail-above", "5"]).status
    };
    assert_eq!([0.005, 0.5].map(status), [Some(1), Some(0)]);
}
