//! Reports that are a single file.

use loopbook::profile::{Kind, Level, WallSource};

use super::*;

#[test]
fn a_loops_table_gives_totals_and_functions() {
    let report = report_at(&fixture("loops.tsv"));
    let run = &report.runs[0];
    assert_eq!((report.title.as_str(), report.program.as_deref(), run.name.as_str()), ("loops", Some("heat"), "run_0"));
    assert_eq!((run.threads, run.wall_source), (Some(4), WallSource::Recovered));
    assert_near(run.wall_s, 20.0);
    assert_near(run.sampled_s, 80.0);
    assert_eq!(loop_in(&report, 11).0.analysis.strides, None);
    assert_eq!(loop_in(&report, 3).0.key, "libmask.so:3");
    let smooth = &report.functions[0];
    assert_eq!((smooth.listed, smooth.place.as_ref().unwrap().to_string()), (false, "grid.cpp:38-46".into()));
    assert_eq!(run.functions[0].as_ref().unwrap().inclusive.coverage, Some(70.0));
}

#[test]
fn a_pasted_tree_is_nested_only_where_that_is_certain() {
    let report = report_at(&fixture("tree.tsv"));
    let parents = [10, 11, 12, 13, 14, 15].map(|id| parent_of(&report, id));
    assert_eq!(parents, [None, Some(10), Some(11), Some(11), None, None]);
    assert_eq!([14, 15].map(|id| loop_in(&report, id).0.level), [Some(Level::Innermost), Some(Level::Single)]);
    let with_gaps = report_of(text_of("tree.tsv").replace("heat+", "heat [...]+"));
    assert_eq!([12, 13].map(|id| parent_of(&with_gaps, id)), [Some(11), None]);
    assert_eq!(loop_in(&report, 15).1.exclusive.coverage, Some(0.0));
    assert_eq!(report.functions[0].flags.as_deref(), Some("GNU C17 12.2.0 -O2 -I…/include"));
    let wait = report.runs[0].functions[1].as_ref().unwrap();
    assert_eq!(wait.categories.iter().map(|category| &category.name).collect::<Vec<_>>(), ["OpenMP", "System"]);
}

#[test]
fn a_compared_function_stays_one_when_its_module_changes() {
    let report = report_at(&fixture("comparison.md"));
    assert_eq!((report.kind, report.functions.len()), (Kind::Comparison, 2));
    assert_near(report.runs[1].wall_s, 10.0);
    assert_eq!(report.runs[1].modules.iter().collect::<Vec<_>>(), ["libgrid.so"]);
    let zeros = report_of(text_of("comparison.md").replace("20 | NA | 4 | NA | 4 | NA", "20 | 0 | 4 | 0 | 4 | 0"));
    assert_eq!(zeros.runs[1].functions[1], None);
    assert!(report.runs[1].functions[0].is_some() && report.runs[1].functions[1].is_none());
}

#[test]
fn outlined_regions_of_one_name_in_two_files_are_two_functions() {
    let text = text_of("loops.tsv").replace("smooth(Grid&, int)", ".omp_outlined..3");
    assert_eq!(report_of(&text).functions.len(), 2);
    assert_eq!(report_of(text.replace("grid.cpp:38", "halo.cpp:38")).functions.len(), 3);
}

#[test]
fn the_example_tables_hold_what_they_should() {
    for (name, loops, wall_s) in [
        ("amg-gcc-loops", 103, 37.9),
        ("amg-aocc-loops", 98, 74.7),
        ("amg-arm-tree", 463, 37.8),
        ("amg-three-cpus", 0, 15.4),
        ("cloverleaf-icx-loops", 56, 92.7),
    ] {
        let report = report_at(&project_file(&format!("content/{name}.txt")));
        assert_eq!(report.loops.len(), loops, "{name}");
        assert_near(report.runs[0].wall_s, wall_s);
    }
}

#[test]
fn single_files_of_a_report_are_reports() {
    for file in [
        "RESULTS/heat_one_html/loops_index.html",
        "RESULTS/heat_one_html/fcts_and_loops.html",
        "shared/lprof_npsu_run_0/lprof_loops.csv",
    ] {
        let report = report_at(&fixture("experiment").join(file));
        let (code, timing) = loop_in(&report, 12);
        assert_eq!(report[code.function].name, "smooth(Grid<double>&, int)");
        assert_near(timing.exclusive.coverage, 60.5);
    }
}

#[test]
fn the_text_report_gives_totals_rows_and_remarks() {
    let report = report_at(&fixture("text-report.txt"));
    let (run, code) = (&report.runs[0], loop_in(&report, 10).0);
    assert_eq!((run.wall_s, run.categories[0].percent), (Some(2.5), 90.0));
    assert!(run.global_metrics.contains(&("If Fully Vectorized: Potential Speedup".into(), "3.1".into())));
    assert_eq!((report[code.function].name.as_str(), code.analysis.vector_length_use), ("smooth", Some(25.0)));
    assert_eq!(code.listing.remarks[0].workaround.as_deref(), Some(" - Try another compiler"));
}

#[test]
fn cqa_alone_gives_an_analysis_and_no_seconds() {
    for file in ["cqa.txt", "cqa.csv"] {
        let report = report_at(&fixture(file));
        let code = loop_in(&report, 12).0;
        assert_eq!((report.kind, report.runs[0].wall_s), (Kind::Static, None));
        assert!(!format!("{:?}", code.listing.remarks).contains("XMM0"), "a remark holds instructions");
        assert_eq!((code.analysis.cycles, code.analysis.fully_vectorized_speedup), (Some(8.0), Some(4.0)));
        assert_eq!(
            (code.analysis.vectorization_ratio, code.place.as_ref().unwrap().file.as_str()),
            (Some(0.0), "grid.c")
        );
    }
}
