//! Times the matching of loops between builds: in `diff`, and in a series.

use std::path::Path;

use crate::formats::tables;
use crate::measure::{BUILD, Cost, LOOPBOOK, clear, cost, fresh, median, write};
use crate::profile::{Function, Shape, generate};

pub(crate) fn time(folder: &Path) {
    let usual = Shape::usual(50_000);
    for (label, shape) in [("50,000 loops", usual), ("the same in one function", Shape { most_nests: 50_000, ..usual })]
    {
        tables::tsv(&folder.join("old.tsv"), &rebuilt(shape, 0));
        tables::tsv(&folder.join("new.tsv"), &rebuilt(shape, 1));
        print(&format!("diff of {label}"), || cost(folder, &[LOOPBOOK, "diff", "old.tsv", "new.tsv"]));
    }
    clear(folder);
    write(&folder.join("book.toml"), "[[series]]\nname = \"nightly\"\npath = \"history/*.tsv\"\n");
    write(&folder.join("content/notes.md"), "# Notes\n");
    for night in 0..365 {
        tables::tsv(&folder.join(format!("history/{night}.tsv")), &rebuilt(Shape::usual(500), night));
    }
    print("build of a series of 365 tables of 500 loops", || fresh(folder, &BUILD));
}

/// Each build has new ids, another order of functions, and lines that have moved.
fn rebuilt(shape: Shape, build: usize) -> Vec<Function> {
    let mut functions = generate(shape);
    for code in functions.iter_mut().flat_map(|function| &mut function.loops) {
        (code.id, code.first, code.last) = (code.id + 7 * build, code.first + 3 * build, code.last + 3 * build);
    }
    let shift = 31 * build % functions.len();
    functions.rotate_left(shift);
    functions
}

fn print(label: &str, run: impl Fn() -> Cost) {
    let Cost { seconds, mebibytes } = median(&[run(), run(), run()]);
    println!("{label:<48}{seconds:>6.2} s {mebibytes:>6.0} MiB");
}
