//! `advise`, `explain` and the findings in the export.

use std::fs;
use std::process::Command;

use loopbook::advice::{FixKind, Group, RULES};
use loopbook::profile::Language;
use serde_json::Value;

use crate::sandbox::{Sandbox, project_file, sandbox};

fn with_table(name: &str) -> Sandbox {
    let sandbox = sandbox();
    sandbox.copy(&format!("content/{name}.txt"), "content/run.txt");
    sandbox
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts
        .iter()
        .fold(0, |from, part| from + text[from..].find(part).unwrap_or_else(|| panic!("no `{part}` in: {text}")));
}

fn range_of(run: &Value, rule: &str) -> [f64; 2] {
    let finding = run["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == rule).unwrap();
    [0, 1].map(|end| (finding["saved_range_s"][end].as_f64().unwrap() * 10.0).round() / 10.0)
}

#[test]
fn the_example_tables_get_their_expected_gains() {
    for (table, rule, range) in [
        ("amg-gcc-loops", "serial-code", [3.1, 6.2]),
        ("amg-aocc-loops", "few-threads", [2.5, 5.0]),
        ("amg-aocc-loops", "sparse-gather", [1.8, 11.0]),
        ("amg-arm-tree", "serial-code", [3.5, 6.9]),
        ("cloverleaf-icx-loops", "hidden-regular-access", [9.0, 57.4]),
    ] {
        assert_eq!(range_of(&with_table(table).export("content")["reports"][0]["runs"][0], rule), range, "{table}");
    }
}

#[test]
fn the_terminal_gets_the_plan_in_order_and_no_colour_in_a_pipe() {
    let plan = with_table("amg-gcc-loops").succeeds(&["advise", "content"]);
    let first = "1. Parallelize the serial code in hypre_BoomerAMGBuildMultipass";
    assert_in_order(
        &plan,
        &["37.9 s on 64 threads", "Notices", first, "-fopt-info-vec-missed", "Not worth doing", "loop 947"],
    );
    assert!(!plan.contains('\x1b'));
}

#[test]
fn a_comparison_names_the_gap_and_the_first_target_of_each_run() {
    let sandbox = with_table("amg-three-cpus");
    let target = "first target is hypre_CSRMatrixMatvecOutOfPlace";
    assert_in_order(&sandbox.succeeds(&["advise", "content"]), &[target, "21.5 s longer", "+14.3 s"]);
    let all = sandbox.succeeds(&["advise", "content", "--all-runs"]);
    assert_in_order(&all, &["The run g3e", target, "The run skl", target, "The run zen4", target]);
}

#[test]
fn markdown_has_links_only_when_they_can_be_absolute() {
    let sandbox = with_table("amg-aocc-loops");
    let plain = sandbox.succeeds(&["advise", "content", "--format", "markdown"]);
    assert!(plain.contains("| Id | Work |") && !plain.contains("]("), "{plain}");

    sandbox.write("book.toml", "[output.html]\nsite-url = \"https://example.org/perf/\"\n");
    let linked = sandbox.succeeds(&["advise", "--format", "markdown"]);
    sandbox.succeeds(&["build", "--no-kernels"]);
    let pages: Vec<&str> = linked.split("](<").skip(1).map(|link| link.split('>').next().unwrap()).collect();
    assert!(pages.len() > 10);
    for page in pages {
        assert!(sandbox.path("book").join(page.strip_prefix("https://example.org/perf/").unwrap()).is_file(), "{page}");
    }
}

#[test]
fn a_rule_can_be_switched_off_and_a_wrong_id_names_the_nearest() {
    let sandbox = with_table("amg-aocc-loops");
    sandbox.write("book.toml", "[advice]\ndisable = [\"sparse-gather\"]\n");
    let export = sandbox.export(".");
    let findings = export["reports"][0]["runs"][0]["findings"].as_array().unwrap();
    assert!(
        findings.iter().all(|finding| !finding["loops"].as_array().unwrap().contains(&"libparcsr_ls.so:220".into()))
    );
    sandbox.write("book.toml", "[advice]\ndisable = [\"sparse_gater\"]\n");
    sandbox.refuses(&["advise"], &["book.toml:2", "unknown rule `sparse_gater`", "`sparse-gather`"]);
}

#[test]
fn the_csv_has_a_row_for_each_loop_and_no_formula() {
    let sandbox = sandbox();
    let table = fs::read_to_string(project_file("content/amg-gcc-loops.txt")).unwrap();
    sandbox.write("run.txt", table.replace("hypre_BoomerAMGBuildMultipass", "=SUM(A1,\"x\")"));
    let csv = sandbox.succeeds(&["export", "run.txt", "--format", "csv"]);
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 103);
    let serial = rows.iter().find(|row| row["id"] == "930").unwrap();
    let cells = ["function", "verdict", "saved_high_s", "stride_1"].map(|column| serial[column].as_str());
    assert_eq!(cells, ["'=SUM(A1,\"x\")", "serial-code", "1.2305", ""]);
}

#[test]
fn explain_lists_the_rules_and_describes_one() {
    let sandbox = sandbox();
    let list = sandbox.succeeds(&["explain"]);
    assert!(RULES.iter().all(|rule| list.contains(rule.id)));
    let page = sandbox.succeeds(&["explain", "scalar-loop"]);
    assert_in_order(
        &page,
        &["When it fires", "-fopt-info-vec-missed", "-qopt-report", "rounding", "```c", "```fortran"],
    );
    sandbox.refuses(&["explain", "scaler-loop"], &["the nearest is `scalar-loop`"]);
}

#[test]
fn the_manual_lists_the_fixes_and_rules_as_they_are() {
    const HEADING: &str = "\n## The kinds of fix\n";
    let kinds: String = FixKind::ALL.iter().map(|kind| format!("| `{}` | {} |\n", kind.id(), kind.change())).collect();
    let table = |group: Group| {
        let rows = RULES
            .iter()
            .filter(|rule| rule.group == group)
            .map(|rule| format!("| `{}` | {} |\n", rule.id, rule.summary));
        format!("\n### {}\n\n| Rule | Finding |\n|---|---|\n{}", group.title(), rows.collect::<String>())
    };
    let path = project_file("docs/advice.md");
    let manual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let current = format!(
        "{}{HEADING}\n| Fix | Change |\n|---|---|\n{kinds}\n## The rules\n{}",
        manual.split(HEADING).next().unwrap(),
        Group::ALL.map(table).concat()
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert!(manual == current, "docs/advice.md is stale: run `UPDATE_DOCS=1 cargo test the_manual_lists`");
}

#[test]
#[ignore = "needs gcc, g++, gfortran, clang and clang++"]
fn compilers_accept_every_example() {
    let sandbox = sandbox();
    for (rule, example) in RULES.iter().flat_map(|rule| rule.examples.iter().map(move |example| (rule.id, example))) {
        let compilers: &[(&str, &str)] = match example.language {
            Language::C => &[("gcc", "a.c"), ("clang", "a.c"), ("g++", "a.cpp"), ("clang++", "a.cpp")],
            Language::Cpp => &[("g++", "a.cpp"), ("clang++", "a.cpp")],
            Language::Fortran => &[("gfortran", "a.f90")],
            Language::Rust => panic!("{rule}: no compiler is set up for Rust examples"),
        };
        for ((compiler, file), source) in compilers.iter().flat_map(|it| [(it, example.before), (it, example.after)]) {
            sandbox.write(file, format!("{source}\n"));
            let mut command = Command::new(compiler);
            command.args(["-c", "-O2", "-fopenmp", "-Wall", "-Werror", file]).current_dir(sandbox.path(""));
            if example.language == Language::Fortran {
                // One example converts on purpose, and gfortran warns of its own counter in a collapsed nest.
                command.args(["-fimplicit-none", "-Wno-conversion", "-Wno-maybe-uninitialized"]);
            }
            let output = command.output().unwrap_or_else(|error| panic!("{compiler}: {error}"));
            assert!(output.status.success(), "{rule}, {compiler}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}
