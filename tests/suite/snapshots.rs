//! Exports, plans and pages as they are today, so that none changes unseen. `INSTA_UPDATE=always` accepts a change.

use std::fs;

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, project_file, sandbox};

/// Each kind of page, with the start of the address of one.
const PAGES: [(&str, &str); 22] = [
    ("home", "index.html"),
    ("chapter", "chapters/findings"),
    ("report", "experiment/index.html"),
    ("loops", "experiment/loops/index.html"),
    ("loop", "experiment/loops/grid-cpp-40-aeee70c3.html"),
    ("outer-loop", "experiment/loops/grid-cpp-38"),
    ("functions", "experiment/functions/index.html"),
    ("function", "experiment/functions/smooth"),
    ("files", "experiment/files/index.html"),
    ("file", "experiment/files/grid"),
    ("comparison", "compare/comparison"),
    ("scaling", "compare/multi-run"),
    ("stability", "compare/stability"),
    ("series", "series/nightly"),
    ("review", "review"),
    ("rules", "rules/index.html"),
    ("rule", "rules/scalar-loop"),
    ("kernels", "kernels/index.html"),
    ("pattern", "kernels/sorted_gather"),
    ("kernel", "kernels/spmv"),
    ("glossary", "glossary"),
    ("not-found", "404"),
];

fn book_with_every_kind_of_page() -> Sandbox {
    let book = sandbox();
    for report in ["experiment", "multi-run", "comparison", "stability"] {
        book.copy_folder(&format!("tests/fixtures/inputs/{report}"), &format!("content/{report}"));
    }
    let table = project_file("tests/fixtures/inputs/loops.tsv");
    for date in ["2027-01-01", "2027-01-02"] {
        let snapshot = book.succeeds(&["export", table.to_str().unwrap(), "--date", date]);
        book.write(&format!("history/{date}.json"), snapshot);
    }
    book.copy("tests/fixtures/stored/format-1/notes.toml", "notes.toml")
        .copy("tests/fixtures/stored/format-1/timings/node.json", "node.json")
        .write("content/findings.md", "# Findings\n\n{{#use experiment}}\n\nThe loop lasts {{#elapsed of loop 12}}.\n")
        .write("book.toml", "kernels.timings = ['node.json']\nseries = [{ name = 'nightly', path = 'history/*' }]");
    book
}

/// With a line for each block, so that a change shows as a small difference.
fn main_part(html: &str) -> String {
    let main = &html[html.find("<main").unwrap()..html.find("</main>").unwrap()];
    let blocks = ["<p", "<li", "<tr", "<dt", "<h", "<text", "<rect", "<details"];
    let broken = blocks.iter().fold(main.to_owned(), |text, start| text.replace(start, &format!("\n{start}")));
    broken.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_export_and_the_plan_of_each_input_stay_the_same() {
    for entry in fs::read_dir(project_file("tests/fixtures/inputs")).unwrap().flatten() {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        let output = |command: &[&str]| sandbox().succeeds(&[command, &[path.to_str().unwrap()]].concat());
        assert_snapshot!(format!("export-{name}"), output(&["export"]));
        assert_snapshot!(format!("plan-{name}"), output(&["advise", "--all-runs"]));
    }
}

#[test]
fn the_plans_of_the_example_book_stay_the_same() {
    let plans = sandbox().succeeds(&["advise", project_file(".").to_str().unwrap(), "--format", "markdown"]);
    assert_snapshot!("plan-example-book", plans);
}

#[test]
fn each_kind_of_page_stays_the_same() {
    let book = book_with_every_kind_of_page();
    book.succeeds(&["build", "--no-kernels"]);
    let site = book.files("book");
    for (kind, start) in PAGES {
        let (_, html) = site.iter().find(|(address, _)| address.starts_with(start)).expect(start);
        let main = main_part(str::from_utf8(html).unwrap());
        // A kernel's page quotes its source, which changes with the kernel and not with the site.
        assert_snapshot!(
            format!("page-{kind}"),
            main.split("<pre").next().filter(|_| start.starts_with("kernels/")).unwrap_or(&main)
        );
    }
}
