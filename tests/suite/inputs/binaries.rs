//! Machine code as input. The binaries are built with `cc`, which Rust itself needs on Linux, and never run.

use std::process::Command;

use serde_json::Value;

use super::*;

const PROGRAM: &str = "double grid[500][500], sums[500];
void add_columns(int n) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            sums[j] += grid[i][j];
}
int main(int count, char **words) { add_columns(count); return sums[0]; }
";

/// With the program at `app`, built in a home folder.
fn built() -> Sandbox {
    let sandbox = sandbox();
    build(&sandbox, PROGRAM, "app");
    sandbox
}

fn build(sandbox: &Sandbox, source: &str, binary: &str) {
    sandbox.write("home/ada/heat/heat.c", source);
    let mut compiler = Command::new("cc");
    compiler.args(["-O1", "-fno-inline", "-g", "-Wl,--build-id", "-fprofile-dir=/home/ada/secret", "heat.c", "-o"]);
    assert!(compiler.arg(sandbox.path(binary)).current_dir(sandbox.path("home/ada/heat")).status().unwrap().success());
}

/// The assembly of the inner loop, as an experiment holds it.
fn inner_listing(report: &Report) -> String {
    let inner = report.loops.iter().find(|code| code.parent.is_some()).unwrap();
    inner.listing.assembly.iter().map(|it| format!("{:#x};:0;{};\n", it.address, it.text)).collect()
}

fn loop_at<'a>(run: &'a Value, level: &str) -> &'a Value {
    run["loops"].as_array().unwrap().iter().find(|code| code["level"] == level).unwrap()
}

#[test]
fn a_binary_is_a_report_without_seconds() {
    let export = built().export("app");
    let (report, run) = (&export["reports"][0], &export["reports"][0]["runs"][0]);
    assert_eq!((&report["kind"], &run["wall_s"]), (&"static".into(), &Value::Null));
    assert_eq!(run["build_ids"]["app"].as_str().unwrap().len(), 40);
    let (inner, outer) = (loop_at(run, "innermost"), loop_at(run, "outermost"));
    assert_eq!(
        (&inner["function"], &inner["file"], &inner["parent"]),
        (&"add_columns".into(), &"heat.c".into(), &outer["key"])
    );
    let lines = [&outer["first_line"], &outer["last_line"], &inner["first_line"], &inner["last_line"]];
    assert_eq!(lines, [3, 5, 4, 5]);
    assert!(inner["address"].is_u64() && inner["analysis"]["flop"] == 1.0);
}

#[test]
fn a_loop_does_not_start_on_the_line_that_opens_its_function() {
    let program = "double a[900][900], b[900][900];
void blur(int n) {
    for (int j = 1; j < n - 1; j++)
        for (int i = 1; i < n - 1; i++)
            b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
}
";
    let sandbox = sandbox();
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-g", "-shared", "-fPIC", "blur.c", "-o", "blur.so"]);
    assert!(compiler.current_dir(sandbox.write("blur.c", program).path("")).status().unwrap().success());
    let export = sandbox.export("blur.so");
    let first_line = |level| loop_at(&export["reports"][0]["runs"][0], level)["first_line"].clone();
    assert_eq!(["outermost", "innermost"].map(first_line), [3, 4]);
}

#[test]
fn every_command_takes_a_binary_and_none_tells_where_it_was_built() {
    let sandbox = built();
    let mut shown =
        [["advise", "app"], ["check", "app"], ["export", "app"]].map(|command| sandbox.succeeds(&command)).concat();
    sandbox.succeeds(&["build", "app", "--no-kernels", "-d", "site"]);
    shown.extend(sandbox.files("site").values().map(|bytes| String::from_utf8_lossy(bytes)));
    assert!(shown.contains("heat.c:4") && shown.contains("grid[i][j]"));
    assert!(!shown.contains("/ada") && !shown.contains(sandbox.path("home").to_str().unwrap()));
}

#[test]
fn a_rust_program_shows_its_own_loops_at_its_own_lines() {
    let sandbox = sandbox();
    let program = "#[inline(never)]\nfn norm(a: &[f64]) -> f64 {\n    a.iter().map(|x| x * x).sum()\n}\n\
        fn main() { println!(\"{}\", norm(&vec![1.0; std::env::args().count()])) }";
    let mut compiler = Command::new("rustc");
    compiler
        .args(["-O", "-g"])
        .arg(sandbox.write("norm.rs", program).path("norm.rs"))
        .arg("-o")
        .arg(sandbox.path("app"));
    assert!(compiler.status().unwrap().success());
    let report = report_at(&sandbox.path("app"));
    let norm = report.functions.iter().find(|function| function.name == "norm::norm").unwrap();
    assert!(norm.loops.iter().all(|&id| report[id].place.as_ref().unwrap().to_string() == "norm.rs:3"));
    assert!(report.functions.iter().all(|function| !function.name.starts_with("std::backtrace")));
}

#[test]
fn a_binary_that_lies_in_a_folder_is_no_report() {
    let sandbox = built();
    sandbox
        .write("reports/app", fs::read(sandbox.path("app")).unwrap())
        .write("reports/loops.tsv", text_of("loops.tsv"));
    assert_eq!(report_at(&sandbox.path("reports")).name, "loops");
}

#[test]
fn an_archive_gives_an_experiment_its_binary_and_passes_over_others() {
    let sandbox = built();
    let (binary, listing) = (fs::read(sandbox.path("app")).unwrap(), inner_listing(&report_at(&sandbox.path("app"))));
    copy_folder("experiment", &sandbox, "all/xp");
    sandbox.write("all/app", &binary).write("all/xp/binaries/heat", &binary);
    sandbox.write("all/xp/static_data/asm/heat_12.csv", listing);
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all("all", sandbox.path("all")).unwrap();
    let report = report_at(&sandbox.write("all.tar", archive.into_inner().unwrap()).path("all.tar"));
    assert!(report.runs[0].build_ids.contains_key("heat"));
}

#[test]
fn a_binary_that_is_cut_short_is_refused() {
    let sandbox = built();
    sandbox.write("cut", &fs::read(sandbox.path("app")).unwrap()[..5000]);
    sandbox.refuses(&["export", "cut"], &["cut: the ELF file is cut short or damaged"]);
}

#[test]
fn an_experiment_is_read_from_its_binary_or_else_from_its_assembly() {
    let sandbox = built();
    let bare = report_at(&sandbox.path("app"));
    copy_folder("experiment", &sandbox, "xp");
    sandbox.write("xp/static_data/asm/heat_12.csv", inner_listing(&bare));
    let outer_steps = |report: &Report| {
        let streams = &loop_in(report, 12).0.facts.as_ref().unwrap().streams;
        streams.iter().find(|stream| stream.stride == Some(4000)).unwrap().outer_steps.len()
    };
    assert_eq!(outer_steps(&report_at(&sandbox.path("xp"))), 0);

    let binary = fs::read(sandbox.path("app")).unwrap();
    let with_binary = report_at(&sandbox.write("xp/binaries/heat", &binary).path("xp"));
    assert_eq!(
        (outer_steps(&with_binary), &with_binary.runs[0].build_ids["heat"]),
        (1, &bare.runs[0].build_ids["app"])
    );

    let found = read::find(&sandbox.write("xp/binaries/heat", &binary[..5000]).path("xp"), Options::default()).unwrap();
    assert!(matches!(&found.warnings[..], [only] if only.contains("binaries/heat: the ELF file is cut short")));
    assert_eq!(outer_steps(&found.reports[0]), 0);
}

#[test]
fn a_loop_without_assembly_is_found_in_the_binary_by_its_start() {
    let sandbox = built();
    let bare = report_at(&sandbox.path("app"));
    let inner = bare.loops.iter().find(|code| code.parent.is_some()).unwrap().facts.as_ref().unwrap();
    copy_folder("experiment", &sandbox, "xp");
    fs::remove_dir_all(sandbox.path("xp/static_data/asm")).unwrap();
    fs::remove_dir_all(sandbox.path("xp/RESULTS/heat_one_html/loops")).unwrap();
    let read_from = |source: &str, start: u64| {
        build(sandbox.write("xp/binaries/heat", ""), source, "xp/binaries/heat");
        sandbox.write("xp/static_data/cqa/heat_12_cqa.csv", format!("path ID;cycles L1;addr;\nAVG;6;{start:x};\n"));
        loop_in(&report_at(&sandbox.path("xp")), 12).0.facts.as_ref().map(|facts| facts.address)
    };
    let on_the_same_lines = format!("#line 38 \"grid.cpp\"\n{PROGRAM}");
    assert_eq!(read_from(&on_the_same_lines, inner.address), Some(inner.address));
    assert_eq!(read_from(&on_the_same_lines, inner.address + 1), None);
    assert_eq!(read_from(PROGRAM, inner.address), None);
}

#[test]
fn two_binaries_differ_in_their_code_and_no_gate_judges_them() {
    let sandbox = built();
    build(&sandbox, &PROGRAM.replace("sums[j] += grid[i][j]", "sums[i] += grid[j][i]"), "swapped");
    let said = sandbox.succeeds(&["diff", "app", "swapped"]);
    assert!(said.contains("heat.c:4") && said.contains("fixed 1 → 0"), "{said}");
    let same: Value = serde_json::from_str(&sandbox.succeeds(&["diff", "app", "app", "--format", "json"])).unwrap();
    assert_eq!(same["comparisons"][0]["code"], serde_json::json!([]));
    sandbox.refuses(&["diff", "app", "swapped", "--fail-above", "5"], &["no seconds"]);
}
