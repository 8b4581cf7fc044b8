//! The reports of MAQAO ONE View and of its code analyser, CQA, in every form that they are saved in.
//!
//! Each of [`FORMATS`] reads a single file, and [`experiment`] a folder. All go through [`table`] into a [`builder`],
//! which works out the totals that the report does not state.

pub(super) mod builder;
mod cqa_csv;
mod cqa_figures;
mod cqa_prose;
mod cqa_text;
mod experiment;
mod format;
pub(super) mod html;
mod instruction_class;
pub(super) mod listing;
pub(super) mod lua;
mod number;
pub(super) mod old_snapshot;
mod page;
mod pasted;
mod table;
mod text_report;
mod words;
mod workbook;

use std::path::Path;

use self::builder::Builder;
use self::experiment::Layout;
use self::format::Format;
use self::table::split::Syntax;
use self::table::{Table, TextRow};
use super::draft::Draft;
use super::reader::Reader;
use super::start::Start;
use crate::support::error::{Error, Result};
use crate::support::files;

/// Asked in this order.
const FORMATS: [Format; 6] =
    [workbook::FORMAT, page::FORMAT, text_report::FORMAT, cqa_text::FORMAT, cqa_csv::FORMAT, pasted::FORMAT];

const DATA_ENDINGS: [&str; 6] = [".html", ".csv", ".lua", ".json", ".txt", ".asm"];
/// CQA's remarks again, with markup.
const UNUSED_ENDINGS: [&str; 2] = ["_html.lua", "_html.json"];

pub(crate) struct Maqao;

impl Reader for Maqao {
    fn description(&self) -> &'static str {
        "a MAQAO experiment directory or HTML folder; a loops, functions or comparison table with a \
         `Coverage (%)` column (HTML, Markdown, TSV, CSV, xlsx); a text report; the output of `maqao cqa`"
    }

    fn claims_file(&self, start: &Start) -> bool {
        format_of(start).is_some()
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>> {
        let Some(format) = format_of(&Start::of(path)?) else { return Ok(Vec::new()) };
        Ok((format.read)(&files::read_bytes(path)?)?.into_iter().map(Builder::finish).collect())
    }

    fn claims_folder(&self, folder: &Path) -> bool {
        !Layout::detect(folder).is_empty() || Layout::is_unfinished(folder)
    }

    fn read_folder(&self, folder: &Path) -> Result<Vec<Draft>> {
        Layout::detect(folder).iter().map(|layout| experiment::read(layout).map(Builder::finish)).collect()
    }

    fn may_open(&self, name: &Path) -> bool {
        let is_unused = files::ends_in(name, &UNUSED_ENDINGS)
            || name.parent().is_some_and(|parent| parent.ends_with("static_data/groups"));
        (files::ends_in(name, &DATA_ENDINGS) && !is_unused) || Layout::is_binary(name)
    }

    fn needs_naming(&self, file: &Path) -> bool {
        experiment::is_thread_file(file)
    }

    fn marks(&self) -> &'static [&'static str] {
        &["maqao", "oneview", "_one_html", "lprof", "static_data/", "loops_index", "fcts_and_loops"]
    }

    fn explain(&self, path: &Path) -> Option<Error> {
        let is_page = |file: &Path| Start::of(file).is_ok_and(|start| html::is_page(&start.text));
        if Layout::is_unfinished(path) {
            let error = Error::new("the experiment is unfinished: it has no RESULTS and no profile of a whole run");
            return Some(error.help("run ONE View again, or copy the whole directory"));
        }
        (is_page(path) || is_page(&path.join("index.html"))).then(|| {
            Error::new("found a page of a ONE View report, but not the pages with its tables").help(
                "give the whole folder that the page came from, `RESULTS/<program>_one_html`, or the experiment directory",
            )
        })
    }
}

fn format_of(start: &Start) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.claims)(start))
}

/// The rows of each table in a text, its header first, each with its line counted from 1.
pub(crate) fn table_rows(text: &str) -> Vec<Vec<(usize, Vec<String>)>> {
    let rows = Syntax::of(text).and_then(|syntax| syntax.rows(text).ok()).unwrap_or_default();
    let spell =
        |row: &TextRow| (row.line.unwrap_or(0), (0..row.cells.len()).map(|at| row.cell(at).to_owned()).collect());
    let tables = Table::find_all(rows).unwrap_or_default();
    tables.iter().map(|table| table.titles.iter().chain(&table.rows).map(spell).collect()).collect()
}
