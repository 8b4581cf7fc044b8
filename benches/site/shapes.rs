//! Books of unusual shapes.

use std::path::{Path, PathBuf};

use crate::formats::{experiment, tables};
use crate::measure::write;
use crate::profile::{Function, Loop, Shape, generate, loops_of, loops_table};
use crate::wide::Input;

type Writer = fn(&Path, Shape) -> PathBuf;

pub(crate) fn inputs() -> impl Iterator<Item = Input> {
    let shapes: [(&str, Shape, Writer); 7] = [
        ("One function with 5,000 loops", Shape { most_nests: 5000, ..Shape::usual(5000) }, table),
        ("30 runs of 1,000 loops", Shape { runs: 30, ..Shape::usual(1000) }, table),
        ("1,000-character names, 10,000 loops", Shape { name_length: 1000, ..Shape::usual(10_000) }, table),
        ("200 reports of 50 loops", Shape::usual(50), many_reports),
        ("100 MB of remarks, 10,000 loops", Shape::usual(10_000), remarks),
        ("Source and assembly for 5,000 loops", Shape::usual(5000), listings),
        ("1,024 threads' profiles of 500 loops", Shape::usual(500), threads),
    ];
    shapes.into_iter().map(|(name, shape, writer)| Input {
        name: name.into(),
        least_pages: shape.loops,
        is_timed: true,
        write_reports: Box::new(move |content| writer(content, shape)),
    })
}

pub(crate) fn write_book(book: &Path, shape: Shape) {
    write(&book.join("book.toml"), "");
    table(&book.join("content"), shape);
}

fn table(content: &Path, shape: Shape) -> PathBuf {
    let path = content.join("profile.tsv");
    write(&path, tables::tabbed(&loops_table(&generate(shape), shape.runs)));
    path
}

fn many_reports(content: &Path, shape: Shape) -> PathBuf {
    // Twenty profiles each of ten programs, so that most loops are found in other reports.
    for report in 1..200 {
        let functions = generate(Shape { seed: report % 10, ..shape });
        tables::tsv(&content.join(format!("{report}.tsv")), &functions);
    }
    table(content, shape)
}

fn remarks(content: &Path, shape: Shape) -> PathBuf {
    let remark = |(_, function, code): (usize, &Function, &Loop)| {
        let reason = "loop not vectorized: cannot identify array bounds [-Rpass-analysis=loop-vectorize]";
        format!("src/{}:{}:5: remark: {reason}\n    for (int i = 0; i < n; i++)\n    ^\n", function.file, code.first)
    };
    let log: String = loops_of(&generate(shape)).map(remark).collect();
    write(&content.join("build.log"), log.repeat(100_000_000 / log.len()));
    table(content, shape)
}

fn listings(content: &Path, shape: Shape) -> PathBuf {
    let (root, functions) = (content.join("experiment"), generate(shape));
    experiment::profile(&root, &functions, 0);
    experiment::listings(&root, &functions);
    root
}

fn threads(content: &Path, shape: Shape) -> PathBuf {
    let root = content.join("experiment");
    experiment::profile(&root, &generate(shape), 1024);
    root
}
