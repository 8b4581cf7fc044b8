//! Experiment directories and HTML folders.

use loopbook::profile::Kind;

use super::*;

const PAGES: &str = "experiment/RESULTS/heat_one_html";

#[test]
fn an_experiment_takes_each_figure_from_its_best_source() {
    let report = report_at(&fixture("experiment"));
    let (run, (code, timing)) = (&report.runs[0], loop_in(&report, 12));
    assert_eq!((report.functions.len(), report.loops.len()), (1, 3));
    assert_eq!((run.wall_s, run.profiled_s, run.sampled_s), (Some(21.004), Some(20.001), Some(38.0)));
    assert_eq!(
        (run.machine.architecture.as_deref(), report.producer.version.as_deref()),
        (Some("aarch64"), Some("2025.1.0"))
    );
    assert_eq!((run.categories[0].name.as_str(), run.categories[0].percent), ("Binary", 75.0));
    assert!(run.global_metrics.contains(&("Fully Vectorised: Nb Loops to get 80%".into(), "1".into())));
    assert_eq!((timing.exclusive.coverage, timing.per_thread_s.as_slice()), (Some(60.504), &[12.1, 9.9][..]));
    assert_near(timing.load_balance_speedup, 1.1);
    assert_eq!((code.analysis.strides.unwrap().indirect, code.analysis.fully_vectorized_speedup), (0.5, Some(4.0)));
    assert_eq!(code.listing.remarks[0].text, "One found (src/grid.cpp:41)");
    assert_eq!((parent_of(&report, 12), parent_of(&report, 13)), (Some(11), None));
}

#[test]
fn the_html_folder_alone_gives_a_whole_report() {
    let report = report_at(&fixture(PAGES));
    let code = loop_in(&report, 12).0;
    assert_eq!((report.runs[0].wall_s, report.runs[0].process_categories.len()), (Some(21.0), 1));
    assert_eq!((code.analysis.cycles, code.analysis.flop), (Some(5.0), Some(5.0)));
    let [remark, _optimizer] = &code.listing.remarks[..] else { panic!("{:?}", code.listing.remarks) };
    assert_eq!((remark.text.as_str(), remark.workaround.as_deref()), ("Not vectorized.", Some(" - Try -O3")));
    let callers: Vec<_> = code.listing.call_chains[0].callers.iter().map(|caller| &caller.name).collect();
    assert_eq!(callers, ["step", "main"]);
    assert_eq!(loop_in(&report, 11).0.regions[1].file, "include/cell.h");

    let whole = report_at(&fixture("experiment"));
    assert_eq!(code.listing.source, loop_in(&whole, 12).0.listing.source);
    assert_eq!(code.listing.assembly, loop_in(&whole, 12).0.listing.assembly);
    assert_eq!(code.place.as_ref().unwrap().file, code.listing.source[0].file);
}

#[test]
fn an_experiment_without_pages_still_nests_its_loops() {
    let sandbox = sandbox();
    copy_folder("experiment", &sandbox, "xp");
    fs::remove_dir_all(sandbox.path("xp/RESULTS")).unwrap();
    let report = report_at(&sandbox.path("xp"));
    assert_eq!((parent_of(&report, 12), loop_in(&report, 11).1.exclusive.coverage), (Some(11), Some(0.0)));
}

#[test]
fn any_one_file_may_be_missing() {
    let sandbox = sandbox();
    copy_folder("experiment", &sandbox, "xp");
    for (path, bytes) in files_of("experiment") {
        fs::remove_file(sandbox.path(&format!("xp/{path}"))).unwrap();
        assert_near(loop_in(&report_at(&sandbox.path("xp")), 12).1.exclusive.coverage, 60.5);
        sandbox.write(&format!("xp/{path}"), bytes);
    }
}

#[test]
fn old_experiments_call_the_program_binary() {
    let report = report_at(&fixture("old-experiment"));
    let code = loop_in(&report, 6).0;
    assert_eq!((report.loops.len(), code.key.as_str(), report.runs[0].wall_s), (1, "heat:6", Some(10.5)));
    assert_eq!((code.analysis.vectorization_ratio, code.analysis.no_scalar_integer_speedup), (Some(15.0), Some(1.5)));
    assert_eq!(code.listing.remarks[0].text, "Use \"FMA\".");
}

#[test]
fn a_link_that_holds_no_id_does_not_double_a_function() {
    let sandbox = sandbox();
    copy_folder("experiment", &sandbox, "xp");
    let tree = "xp/RESULTS/heat_one_html/fcts_and_loops.html";
    sandbox.write(tree, sandbox.read(tree).replace("heat_5", "heat_1"));
    assert_eq!(report_at(&sandbox.path("xp")).functions.len(), 1);
}

#[test]
fn a_run_lists_only_the_loops_that_it_ran() {
    let report = report_at(&fixture("multi-run"));
    let [first, second] = &report.runs[..] else { panic!("{} runs", report.runs.len()) };
    assert_eq!((report.kind, second.name.as_str(), second.wall_s), (Kind::MultiRun, "2T", Some(11.0)));
    assert_eq!(second.machine.cpu.as_deref(), Some("Example CPU 9000"));
    assert!(first.loops[1].is_none() && second.loops[1].is_some());
    assert_eq!(second.loops[0].as_ref().unwrap().efficiency, Some(1.02));
}

#[test]
fn each_loop_of_a_comparison_belongs_to_one_run() {
    let report = report_at(&fixture("comparison"));
    assert_eq!(report.runs.iter().map(|run| &run.name).collect::<Vec<_>>(), ["gcc", "icx"]);
    assert_eq!(report.loops.iter().map(|code| &code.key).collect::<Vec<_>>(), ["r0/heat:12", "r1/heat:12", "r1/:13"]);
    assert_eq!(report.runs[1].loops.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true, true]);
    assert!(report[report.loops[0].function].listed);
    assert_eq!(report.loops[1].analysis.vectorization_ratio, Some(100.0));
}

#[test]
fn a_stability_report_holds_medians_and_their_spread() {
    let report = report_at(&fixture("stability"));
    let timing = loop_in(&report, 2).1;
    assert_eq!((report.kind, report.runs.len(), report.runs[0].wall_s), (Kind::Stability, 1, Some(7.0)));
    assert_eq!(report.runs[0].repetitions_s, [6.9, 7.0, 7.4]);
    assert_eq!((timing.exclusive.coverage, timing.spread.as_ref().unwrap().max_s), (Some(97.0), 7.1));
}

#[test]
fn nothing_private_is_left_in_the_model() {
    let sandbox = sandbox();
    copy_folder("experiment", &sandbox, "ada_on_node-17");
    let others = [PAGES, "comparison", "tree.tsv", "text-report.txt", "cqa.txt", "cqa.csv"].map(fixture);
    for path in others.into_iter().chain([sandbox.path("ada_on_node-17")]) {
        let everything = format!("{:?}", Report { origin: PathBuf::new(), ..report_at(&path) });
        for secret in ["ada", "node-17", "/home", "hunter2"] {
            assert!(!everything.contains(secret), "{secret} in {everything}");
        }
    }
    let found = read::find(&fixture(PAGES), Options { commands: true }).unwrap();
    assert_eq!(found.reports[0].runs[0].command.as_deref(), Some("<executable> --key hunter2"));
}

#[test]
fn the_optimizers_issues_are_one_remark_on_their_loop() {
    let report = report_at(&fixture(PAGES));
    let remark = loop_in(&report, 12).0.listing.remarks.last().unwrap();
    assert_eq!((remark.title.as_str(), remark.text.as_str()), ("Optimizer", " - [SA] Indirect accesses"));
    assert!(report.runs[0].remarks.iter().any(|check| check.text == "They take 80% of it."));
}

#[test]
fn a_function_has_the_assembly_of_its_page() {
    let report = report_at(&fixture(PAGES));
    let first = &report[loop_in(&report, 12).0.function].listing.assembly[0];
    assert_eq!((first.text.as_str(), first.file.as_deref(), first.line), ("PUSH %RBP", Some("grid.cpp"), Some(38)));
}

#[test]
fn a_run_that_was_never_profiled_is_no_run() {
    let sandbox = sandbox();
    copy_folder("experiment", &sandbox, "xp");
    sandbox.write("xp/shared/run_1/content.lua", "").write("xp/static_data/local_vars.txt", "architecture = \"arm64\"");
    for _ in ["with pages", "without"] {
        let report = report_at(&sandbox.path("xp"));
        assert_eq!((report.kind, report.runs.len()), (Kind::Profile, 1));
        sandbox.succeeds(&["diff", "xp", "xp", "--fail-above", "5"]);
        fs::remove_dir_all(sandbox.path("xp/RESULTS")).ok();
    }
}

#[test]
fn the_files_of_single_threads_are_no_reports() {
    let sandbox = sandbox();
    copy_folder("experiment/shared/lprof_npsu_run_0", &sandbox, "all/xp/shared/lprof_npsu_run_0");
    for table in ["functions", "loops"] {
        fs::remove_file(sandbox.path(&format!("all/xp/shared/lprof_npsu_run_0/lprof_{table}.csv"))).unwrap();
    }
    sandbox.refuses(&["export", "all/xp"], &["unfinished", "run ONE View again"]);
    sandbox.refuses(&["export", "all/xp/shared"], &["found no report"]);

    let found = read::find(&sandbox.write("all/hot.md", text_of("loops.md")).path("all"), Options::default()).unwrap();
    assert_eq!((found.reports.len(), found.warnings.len()), (1, 1));
    assert!(found.warnings[0].contains("unfinished"));
}

#[test]
fn a_page_without_tables_asks_for_its_folder() {
    let sandbox = sandbox();
    sandbox.write("saved/index.html", text_of(&format!("{PAGES}/index.html")));
    sandbox.write("loop.html", text_of(&format!("{PAGES}/loops/heat_12.html")));
    for path in ["saved/index.html", "saved", "loop.html"] {
        sandbox.refuses(&["export", path], &["a page of a ONE View report", "whole folder"]);
    }
}

/// The loop of the HTML folder, after one replacement in its page.
fn loop_with(old: &str, new: &str) -> Loop {
    let (sandbox, page) = (sandbox(), "xp/loops/heat_12.html");
    copy_folder(PAGES, &sandbox, "xp");
    sandbox.write(page, sandbox.read(page).replace(old, &format!("{new}{old}")));
    loop_in(&report_at(&sandbox.path("xp")), 12).0.clone()
}

#[test]
fn the_dividers_cycles_follow_those_of_the_ports_wherever_their_label_stands() {
    for labels in [["P0", "P1", "DIV/SQRT"], ["DIV/SQRT", "P0", "P1"]] {
        let rows = labels.iter().zip([1, 2, 9]).map(|(label, cycles)| format!("<tr><td>{label} cycles<td>{cycles}"));
        assert_eq!(loop_with("<tr><td>Bottlenecks", &rows.collect::<String>()).analysis.divider_cycles, Some(9.0));
    }
}

#[test]
fn a_page_tells_of_calls_and_paths_in_its_remarks() {
    let remark = "<div class=\"_fixed_box\"><h3 class=\"_header\">CALL instructions</h3><div class=\"_content\">Found.\
        <div class=\"_fixed_box\"><h3 class=\"_header\">Details</h3><div class=\"_content\">Inline them.\
        <ul><li>exp@plt: 3 occurrences<li>limit: 1 occurrences</ul></div></div></div></div>";
    let first_remark = "<div class=\"_fixed_box\"><h3 class=\"_header\">Vectorization";
    assert_eq!(loop_with(first_remark, remark).analysis.calls, Some(2.0));
    assert_eq!(loop_with(first_remark, "This loop has 12 execution paths.").analysis.paths, Some(12.0));
}

/// A comparison without a report for each run. Its loops lie on lines 40 to 44 and take 60.5 % of the first run.
fn bare_comparison(sources: &[(&str, u32)]) -> Sandbox {
    let source = |(lines, coverage): &(&str, u32)| {
        format!(
            "<table id=\"fct_cmp_table\"><tr><td colspan=\"3\">Run gcc\
             <tr><td><td colspan=\"2\"><ul><li>/home/ada/heat/src/grid.cpp: {lines}</ul>\
             <tr><th>ASM Fct ID<th>Coverage (%)<th>Other<tr><td>2<td>{coverage}<td>1</table>"
        )
    };
    let functions = format!(
        "<html><title>OV - Compare Functions</title>{}<table>\
         <tr><th>Name<th>Module<th>Coverage (%)<th>Inclusive Time w.r.t. Wall Time(s)<tr><th>gcc<th>icx<th>gcc<th>icx\
         <tr><td>smooth<td>heat<td>70<td>100<td>7<td>5<tr><td>inlined<td>heat<td>30<td>NA<td>3<td>NA</table></html>",
        sources.iter().map(source).collect::<String>()
    );
    let sandbox = sandbox();
    sandbox.write("xp/functions.html", functions).write("xp/index.html", "<html></html>");
    sandbox.write("xp/loops.html", text_of("comparison/loops.html"));
    sandbox
}

#[test]
fn a_compared_loop_goes_to_the_function_that_spans_it_and_has_its_time() {
    let report = report_at(&bare_comparison(&[("39-45", 30), ("30-60", 70)]).path("xp"));
    assert_eq!(report[report.loops[0].function].name, "smooth");
}

#[test]
fn a_compared_loop_counts_once_even_if_its_function_is_unknown() {
    let sandbox = bare_comparison(&[]);
    sandbox.write("snapshot.json", sandbox.succeeds(&["export", "xp", "--format", "json"]));
    for report in ["xp", "snapshot.json"].map(|path| report_at(&sandbox.path(path))) {
        for run in &report.runs {
            assert_near(Some(report.function_ids().filter_map(|id| report.row(run, id).coverage()).sum()), 100.0);
        }
        let unknown = report.loops[0].function;
        assert_eq!((report.loops.len(), report.row(&report.runs[0], unknown).elapsed_s()), (3, None));
    }
    let words = sandbox.succeeds(&["advise", "xp"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("61 % in loops and 40 % in the program's other code"), "{words}");
    assert!(words.contains("led by smooth (9.5 %)."), "{words}");
}
