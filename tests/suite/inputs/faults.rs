//! Bad input is refused with its file, line and cause.

use super::*;

#[track_caller]
fn refused(contents: impl AsRef<[u8]>, parts: &[&str]) {
    sandbox().write("bad.txt", contents).refuses(&["export", "bad.txt", "--format", "json"], parts);
}

#[test]
fn an_implausible_cell_is_named() {
    let text = text_of("loops.tsv");
    for value in ["1e308", "inf", "-4", "fast"] {
        refused(text.replace("60.5", value), &["bad.txt:4", "Coverage run_0 (%)", value]);
    }
    assert_eq!(loop_in(&report_of(text.replace("60.5", "-nan")), 12).1.exclusive.coverage, None);
}

#[test]
fn no_row_is_dropped_or_shifted() {
    let text = text_of("loops.tsv");
    refused(text.replace("\tOutermost", ""), &["bad.txt:5", "not a loop level"]);
    refused(text.replace("\tOutermost", "\tx\tOutermost"), &["bad.txt:5", "17 cells"]);
    refused(text.replace("\n11\t", "\n12\t"), &["bad.txt:5", "twice", "line 4"]);
    refused(text.replace('\t', ";").replace("operator", "\"operator"), &["bad.txt:6", "quote"]);
    refused(text.replace("Coverage", "Share"), &["bad.txt:3", "no `Coverage (%)` column"]);
    refused(
        text_of("comparison.md").replace("Name | Module | Coverage (%)", "Coverage (%) | Name | Module"),
        &["bad.txt:1", "`Name` and `Module`"],
    );
    refused(text.clone() + &text.replace("run_0", "run_1"), &["bad.txt:11", "second table"]);
}

#[test]
fn a_table_cut_anywhere_before_its_last_cell_is_refused() {
    let tabs = text_of("loops.tsv").replace("\n\n▶Filters\n", "");
    for (text, last_mark) in [(text_of("loops.md"), '|'), (tabs.replace('\t', ";"), ';'), (tabs, '\t')] {
        let sandbox = sandbox();
        for end in text.trim_end().rfind('\n').unwrap() + 2..=text.rfind(last_mark).unwrap() {
            let result = read::find(&sandbox.write("cut", &text[..end]).path("cut"), Options::default());
            assert!(result.is_err_and(|error| error.line.is_some()), "{}", &text[..end]);
        }
    }
}

#[test]
fn a_cut_file_that_figures_depend_on_is_named() {
    for file in [
        "index.html",
        "fcts_and_loops.html",
        "loops_index.html",
        "lprof_loops.csv",
        "heat_12_cqa.csv",
        "expert_run.csv",
    ] {
        let sandbox = sandbox();
        copy_folder("experiment", &sandbox, "xp");
        let (path, bytes) =
            files_of("experiment").into_iter().find(|(path, _)| path.ends_with(&format!("/{file}"))).unwrap();
        sandbox.write(&format!("xp/{path}"), &bytes[..bytes.len() - 12]);
        sandbox.refuses(&["export", "xp", "--format", "json"], &[file, "cut off"]);
    }
    refused(text_of("text-report.txt").split("heat   | grid").next().unwrap(), &["cut off"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let tree = text_of("tree.tsv");
    let nest: String = (100..300).map(|id| format!("►Loop {id} - a.c:1-9 - heat+\t\t0\t0\t0\t0\n")).collect();
    refused(tree.clone() + &nest, &["limit of 100 levels"]);
    refused(tree + &"\n".repeat(1_000_000), &["limit of 1000000 rows"]);
    let runs: String = (0..2000).map(|run| format!("\tCoverage r{run} (%)")).collect();
    refused(format!("Loop id\tModule{runs}\n"), &["limit of 1000 runs"]);
    refused(format!("<html><title>OV - x</title>{}</html>", "<div>".repeat(100_000)), &["limit of 500 nested"]);
}

#[test]
fn a_cut_file_that_no_figure_depends_on_is_named_in_a_warning() {
    let figures = |report: &Report| report.loops.iter().map(|code| code.analysis.clone()).collect::<Vec<_>>();
    for file in ["summary.html", "heat_12_text.json", "heat_12.html", "heat_5.html"] {
        let mut files = files_of("experiment");
        let (_, bytes) = files.iter_mut().find(|(path, _)| path.ends_with(file)).unwrap();
        bytes.truncate(bytes.len() - 12);
        let sandbox = sandbox();
        let found = read::find(&sandbox.write("xp.zip", saved::zipped(&files)).path(""), Options::default()).unwrap();
        assert!(matches!(&found.warnings[..], [only] if only.contains("xp.zip") && only.contains(file)), "{file}");
        assert_eq!(figures(&found.reports[0]), figures(&report_at(&fixture("experiment"))));
        let ran = sandbox.command(&["export", "xp.zip"]).output().unwrap();
        assert!(ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains(file), "{ran:?}");
    }
}

#[test]
fn a_series_names_a_damaged_file_once_wherever_it_lies() {
    for folder in ["history", "content"] {
        let mut files = files_of("experiment");
        files.iter_mut().find(|(path, _)| path.ends_with("summary.html")).unwrap().1.truncate(100);
        let book = sandbox();
        book.write("book.toml", format!("series = [{{ name = 'nightly', path = '{folder}/*.zip' }}]"))
            .write(&format!("{folder}/xp.zip"), saved::zipped(&files));
        let ran = book.command(&["check"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&ran.stderr).matches("summary.html").count(), 1, "{ran:?}");
    }
}
