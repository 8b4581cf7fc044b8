//! One made-up profile, written in each format that loopbook reads.

mod code;
mod cqa;
pub(crate) mod experiment;
mod packed;
mod pages;
pub(crate) mod tables;

use std::path::Path;

use loopbook::text::number;

use crate::profile::{Function, Shape, generate};
use crate::wide::Input;

/// Writes a report at this path.
type Writer = fn(&Path, &[Function]);

const SMALL: usize = 100;
const LARGE: usize = 10_000;
/// An experiment directory has five files for each loop, and the largest known ones hold about 10,000 files.
const LARGE_FOLDER: usize = 2000;

/// Its name, its file's name, the loops of a large one, and its writer.
const FORMATS: [(&str, &str, usize, Writer); 17] = [
    ("TSV", "loops.tsv", LARGE, tables::tsv),
    ("CSV, decimal commas", "loops.csv", LARGE, tables::csv),
    ("Markdown", "loops.md", LARGE, tables::markdown),
    ("Pasted tree", "tree.tsv", LARGE, tables::tree),
    ("Pasted comparison", "comparison.tsv", LARGE, tables::comparison),
    ("xlsx", "loops.xlsx", LARGE, packed::workbook),
    ("Text report", "report.txt", LARGE, cqa::text_report),
    ("CQA text", "cqa.txt", LARGE, cqa::text),
    ("CQA CSV", "cqa.csv", LARGE, cqa::csv),
    ("Snapshot", "snapshot.json", LARGE, packed::snapshot),
    ("Saved page", "loops_index.html", LARGE, pages::loops_index),
    ("Stability pages", "stability", LARGE, pages::stability),
    ("Comparison pages", "comparison", LARGE, pages::comparison),
    ("HTML folder", "pages", LARGE_FOLDER, pages::folder),
    ("Experiment directory", "experiment", LARGE_FOLDER, experiment::directory),
    ("Experiment zip", "experiment.zip", LARGE_FOLDER, packed::zip),
    ("Experiment tar.gz", "experiment.tar.gz", LARGE_FOLDER, packed::tar),
];

pub(crate) fn inputs() -> impl Iterator<Item = Input> {
    FORMATS.into_iter().flat_map(|(name, file, large, write)| {
        [SMALL, large].map(|loops| Input {
            name: format!("{name}, {} loops", number::grouped(loops)),
            // A pasted comparison lists functions alone.
            least_pages: if file == "comparison.tsv" { generate(Shape::usual(loops)).len() } else { loops },
            is_timed: !name.starts_with("CQA"),
            write_reports: Box::new(move |content| {
                write(&content.join(file), &generate(Shape::usual(loops)));
                content.join(file)
            }),
        })
    })
}
