//! MAQAO's tables, wherever they come from: rows of text under a header that names their columns.

pub(crate) mod analysis;
pub(crate) mod categories;
pub(crate) mod cells;
mod columns;
mod comparison;
mod header;
mod nesting;
mod paths;
mod profile;
mod record;
pub(crate) mod split;

use std::borrow::Cow;

pub(crate) use columns::Field;
pub(crate) use comparison::without_link_suffix;
pub(crate) use header::{Header, Shape};
pub(crate) use paths::over_paths;
pub(crate) use record::Record;

use super::builder::Builder;
use crate::profile::{Kind, Place};
use crate::read::limits;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub(crate) struct TextRow<'a> {
    /// Counted from 1.
    pub line: Option<usize>,
    pub cells: Vec<Cow<'a, str>>,
    /// In a tree that keeps its nesting: 0 for a function, 1 for its outermost loops...
    pub depth: Option<usize>,
    /// The `<module>_<id>` that a page's row links to.
    pub link: Option<String>,
    /// The ranges of lines that a page lists in a tooltip.
    pub regions: Vec<Place>,
}

impl<'a> TextRow<'a> {
    pub(crate) fn new(line: Option<usize>, cells: impl IntoIterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        Self { line, cells: cells.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(crate) fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| cell.trim())
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        match self.line {
            Some(line) => error.at_line(line),
            None => error,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Table<'a> {
    pub header: Header,
    /// The one or two rows that the header was read from.
    pub titles: Vec<TextRow<'a>>,
    pub rows: Vec<TextRow<'a>>,
}

impl<'a> Table<'a> {
    /// Finds the tables among `rows`, leaving out titles, blank rows, repeated headers and the page's text.
    pub(crate) fn find_all(rows: Vec<TextRow<'a>>) -> Result<Vec<Self>> {
        limits::check_rows(rows.len())?;
        let mut tables: Vec<Self> = Vec::new();
        let mut rows = rows.into_iter().filter(|row| row.filled().next().is_some()).peekable();
        while let Some(row) = rows.next() {
            if let Some(header) = Header::parse(&row, rows.peek()).map_err(|error| row.blame(error))? {
                let run_names = rows.next_if(|_| header.shape == Shape::Comparison);
                match tables.iter().find(|table| table.header.shape == header.shape) {
                    None => tables.push(Self {
                        header,
                        titles: [row].into_iter().chain(run_names).collect(),
                        rows: Vec::new(),
                    }),
                    Some(_) if tables.last().is_some_and(|last| last.header == header) => {}
                    Some(_) => {
                        let error = Error::new("a second table starts here, with other columns or another run");
                        return Err(row.blame(error.help("save each table in a file of its own")));
                    }
                }
            } else if let Some(table) = tables.last_mut().filter(|_| !is_page_text(&row)) {
                table.rows.push(row);
            }
        }
        Ok(tables)
    }

    /// Adds what `builder` does not know yet. The table's first run is the builder's run `first_run`.
    pub(crate) fn read_into(&self, builder: &mut Builder, first_run: usize) -> Result<()> {
        for (index, name) in self.header.runs.iter().enumerate() {
            let run = builder.run(first_run + index);
            if run.name.is_empty() {
                run.name.clone_from(name);
            }
        }
        if self.header.column(Field::MedianCoverage, 0).is_some() {
            builder.report.kind = Kind::Stability;
        }
        match self.header.shape {
            Shape::Comparison => comparison::read(self, builder),
            Shape::Loops | Shape::Functions => profile::read(self, builder, first_run),
        }
    }

    /// Refuses a last row that stops before all others do. A pasted row may lack its empty cells at the end, but
    /// with `are_even`, rows that all reach the header's end show that none was dropped.
    pub(crate) fn check_last_row(&self, are_even: bool) -> Result<()> {
        let Some((last, others)) = self.rows.split_last() else { return Ok(()) };
        let expected = if are_even { self.header.width } else { self.header.figures_end() };
        let shortest = others.iter().map(|row| row.cells.len()).fold(expected, usize::min);
        if last.cells.len() < shortest { Err(last.blame(cut_off())) } else { Ok(()) }
    }
}

/// Reads the tables of one file as one report: functions first, since loops name theirs less precisely.
pub(crate) fn read_all(mut tables: Vec<Table>, builder: &mut Builder) -> Result<()> {
    tables.sort_by_key(|table| table.header.shape);
    tables.iter().try_for_each(|table| table.read_into(builder, 0))
}

pub(crate) fn cut_off() -> Error {
    Error::new("the file is cut off in the middle of a row").help("copy or save the table again, to its end")
}

/// A row with a single cell, unless that starts a table's row.
fn is_page_text(row: &TextRow) -> bool {
    let mut filled = row.filled();
    let (Some(text), None) = (filled.next(), filled.next()) else { return false };
    !text.starts_with(['►', '○']) && !text.bytes().all(|byte| byte.is_ascii_digit())
}
