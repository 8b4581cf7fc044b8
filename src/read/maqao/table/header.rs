//! Works out from a header what kind of table follows, which runs it holds and where each column lies.

use super::TextRow;
use super::columns::{Field, recognize, recognize_plain};
use crate::read::limits;
use crate::read::maqao::number::Range;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Shape {
    /// Functions, each perhaps followed by its loops.
    Functions,
    Loops,
    Comparison,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Column {
    pub field: Field,
    pub position: usize,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Header {
    pub shape: Shape,
    /// Never empty; a name is empty where the table gives none.
    pub runs: Vec<String>,
    pub width: usize,
    /// The columns that hold for all runs.
    shared: Vec<Column>,
    per_run: Vec<Vec<Column>>,
}

impl Header {
    /// `None` if `row` is no header. A comparison names its runs in the `next` row.
    pub(crate) fn parse(row: &TextRow, next: Option<&TextRow>) -> Result<Option<Self>> {
        if !row.cells.iter().any(|cell| may_start_header(cell)) {
            return Ok(None);
        }
        let mut named: Vec<(Column, String)> = named_columns(row).collect();
        // Only a unit tells `Coverage gcc (%)` from a column of the user's, such as `Coverage goal`.
        let is_coverage = |column: &Column| matches!(column.field, Field::Coverage(_));
        named.retain(|(column, run)| !is_coverage(column) || run.is_empty() || column.title.ends_with("(%)"));
        let has = |field| named.iter().any(|(column, _)| column.field == field);
        let is_timed = named.iter().any(|(column, _)| column.field.range() == Some(Range::Seconds));
        let shape = match (has(Field::LoopId), has(Field::Name) && has(Field::Module) && is_timed) {
            (true, _) if has(Field::Location) || has(Field::SourceFile) || has(Field::Module) => Shape::Loops,
            (false, true) => Shape::Functions,
            _ => return Ok(None),
        };
        let mut runs: Vec<String> = Vec::new();
        for (_, run) in named.iter().filter(|(column, _)| is_coverage(column)) {
            if !runs.contains(run) {
                runs.push(run.clone());
                limits::check_runs(runs.len())?;
            }
        }
        if runs.is_empty() && has(Field::Level) && is_timed {
            return Err(Error::new("the table has no `Coverage (%)` column").help("show all columns before copying"));
        } else if runs.is_empty() {
            return Ok(None);
        }
        let mut header = Self { shape, runs, width: row.cells.len(), shared: Vec::new(), per_run: Vec::new() };
        if let Some(names) = next.filter(|_| shape == Shape::Functions).and_then(|next| compared_runs(row, next)) {
            limits::check_runs(names.len())?;
            let leads = |title| matches!(recognize(title), Some((Field::Name | Field::Module, _)));
            if !row.filled().take(LEADING_COLUMNS).all(leads) {
                return Err(Error::new("a comparison must start with `Name` and `Module`").help(KEEP_COLUMNS));
            }
            named = header.spread_over(names, row, named);
        }
        header.per_run = vec![Vec::new(); header.runs.len()];
        for (column, run) in named {
            header.add(column, &run)?;
        }
        Ok(Some(header))
    }

    /// The header of a table whose kind is known, and which holds one run or none.
    pub(crate) fn plain(row: &TextRow) -> Self {
        let columns = (0..row.cells.len()).filter_map(|position| {
            recognize_plain(row.cell(position)).map(|field| Column {
                field,
                position,
                title: row.cell(position).into(),
            })
        });
        let (per_run, shared) = columns.partition(|column| column.field.is_per_run());
        Self { shape: Shape::Loops, runs: vec![String::new()], width: row.cells.len(), shared, per_run: vec![per_run] }
    }

    /// Repeats each metric of a comparison once for each run.
    fn spread_over(&mut self, runs: Vec<String>, row: &TextRow, named: Vec<(Column, String)>) -> Vec<(Column, String)> {
        (self.shape, self.runs) = (Shape::Comparison, runs);
        let titled: Vec<usize> = (0..row.cells.len()).filter(|&position| !row.cell(position).is_empty()).collect();
        let start = |rank: usize| titled[0] + LEADING_COLUMNS + (rank - LEADING_COLUMNS) * self.runs.len();
        self.width = start(titled.len());
        let mut columns = Vec::new();
        for (column, _) in named {
            match titled.partition_point(|&position| position < column.position) {
                ..LEADING_COLUMNS => columns.push((column, String::new())),
                rank if column.field.is_per_run() => columns.extend(
                    (self.runs.iter().enumerate())
                        .map(|(index, run)| (Column { position: start(rank) + index, ..column.clone() }, run.clone())),
                ),
                _ => {}
            }
        }
        columns
    }

    fn add(&mut self, column: Column, run: &str) -> Result<()> {
        let only_run = (run.is_empty() && self.runs.len() == 1).then_some(0);
        let list = match self.runs.iter().position(|name| name == run).or(only_run) {
            _ if !column.field.is_per_run() => &mut self.shared,
            Some(index) => &mut self.per_run[index],
            None => return Ok(()),
        };
        match list.iter_mut().find(|other| other.field == column.field) {
            None => list.push(column),
            Some(other) if other.title.eq_ignore_ascii_case(&column.title) => {
                let cause = format!("two columns are named `{}`", column.title);
                return Err(Error::new(cause).help("delete or rename one of them"));
            }
            // `Loop id` is MAQAO's, and `ID` beside it the user's.
            Some(other) if other.title.len() < column.title.len() => *other = column,
            Some(_) => {}
        }
        Ok(())
    }

    pub(crate) fn column(&self, field: Field, run: usize) -> Option<&Column> {
        let list = if field.is_per_run() { self.per_run.get(run)? } else { &self.shared };
        list.iter().find(|column| column.field == field)
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = &Column> {
        self.shared.iter().chain(self.per_run.iter().flatten())
    }

    /// The number of cells up to the last that holds a number.
    pub(crate) fn figures_end(&self) -> usize {
        let figures = self.columns().filter(|column| column.field.range().is_some());
        figures.map(|column| column.position + 1).max().unwrap_or(0)
    }
}

fn named_columns(row: &TextRow) -> impl Iterator<Item = (Column, String)> {
    (0..row.cells.len()).filter_map(|position| {
        let title = row.cell(position);
        recognize(title).map(|(field, run)| (Column { field, position, title: title.to_owned() }, run))
    })
}

pub(crate) const KEEP_COLUMNS: &str = "leave a comparison's columns as MAQAO shows them";
/// A comparison's name and module, which are not repeated for each run.
const LEADING_COLUMNS: usize = 2;

/// A quick test, since every row of a table might be a repeated header.
fn may_start_header(cell: &str) -> bool {
    let start = cell.trim_start().as_bytes();
    let starts_with = |word: &str| start.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word.as_bytes()));
    ["loop id", "cov", "exclusive", "inclusive", "time", "exc_time", "inc_time"].into_iter().any(starts_with)
}

/// The names in a comparison's second header row, which repeats them under each metric. Equal names are numbered.
fn compared_runs(first: &TextRow, second: &TextRow) -> Option<Vec<String>> {
    let metrics = first.filled().count().checked_sub(LEADING_COLUMNS).filter(|&metrics| metrics > 0)?;
    let names: Vec<&str> = second.filled().collect();
    let runs = names.get(..names.len() / metrics).filter(|runs| runs.len() > 1)?;
    let numbered = runs.iter().enumerate().take(limits::MAX_RUNS + 1).map(|(index, name)| {
        if runs[..index].contains(name) { format!("{name} ({})", index + 1) } else { (*name).to_owned() }
    });
    names.chunks(runs.len()).all(|chunk| chunk == runs).then(|| numbered.collect())
}
