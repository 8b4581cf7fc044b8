//! One row read through its header: typed cells, and the timings and analysis that they make up.

use super::columns::{Field, Scope};
use super::{Header, Table, TextRow, analysis, categories};
use crate::profile::{Analysis, Share, Spread, Timing};
use crate::read::maqao::number;
use crate::support::error::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub row: &'a TextRow<'a>,
    header: &'a Header,
    decimal_mark: char,
}

impl Table<'_> {
    /// Hands each row to `read`, and puts its line into what fails.
    pub(crate) fn each_record<'a>(&'a self, mut read: impl FnMut(Record<'a>) -> Result<()>) -> Result<()> {
        // A coverage never reaches a thousand, so a comma in one is a decimal mark.
        let coverages: Vec<usize> = (self.header.columns())
            .filter_map(|column| matches!(column.field, Field::Coverage(_)).then_some(column.position))
            .collect();
        let has_comma = self.rows.iter().any(|row| coverages.iter().any(|&position| row.cell(position).contains(',')));
        let decimal_mark = if has_comma { ',' } else { '.' };
        let least = coverages.iter().min().map_or(0, |position| position + 1);
        self.rows.iter().try_for_each(|row| {
            check_width(row, least, self.header.width)
                .and_then(|()| read(Record { row, header: &self.header, decimal_mark }))
                .map_err(|error| row.blame(error))
        })
    }
}

fn check_width(row: &TextRow, least: usize, width: usize) -> Result<()> {
    if (width..row.cells.len()).any(|position| !row.cell(position).is_empty()) {
        let cause = format!("the row has {} cells, but the header has {width}", row.cells.len());
        return Err(Error::new(cause).help("put quotes around a name or a number that holds the separator"));
    }
    if row.cells.len() < least {
        let cause = format!("the row is cut off after {} of {width} cells", row.cells.len());
        return Err(Error::new(cause).help("copy or save the table again"));
    }
    Ok(())
}

impl<'a> Record<'a> {
    /// A row as MAQAO wrote it.
    pub(crate) fn new(header: &'a Header, row: &'a TextRow<'a>) -> Self {
        Self { row, header, decimal_mark: '.' }
    }

    pub(crate) fn text(&self, field: Field) -> Option<&'a str> {
        self.cell(field, 0).filter(|text| !number::is_missing(text))
    }

    fn cell(&self, field: Field, run: usize) -> Option<&'a str> {
        Some(self.row.cell(self.header.column(field, run)?.position))
    }

    pub(crate) fn number(&self, field: Field, run: usize) -> Result<Option<f64>> {
        let (Some(column), Some(range)) = (self.header.column(field, run), field.range()) else { return Ok(None) };
        number::parse_in(self.row.cell(column.position), range, self.decimal_mark).map_err(|error| {
            Error::new(format!("under `{}`, {}", column.title, error.cause))
                .help("mend the cell or write NA, and check that the row's cells are not shifted")
        })
    }

    /// The exclusive and the inclusive value of a figure.
    fn scoped(&self, field: fn(Scope) -> Field, run: usize, is_function: bool) -> Result<(Option<f64>, Option<f64>)> {
        let exclusive = self.number(field(Scope::Exclusive), run)?;
        let inclusive = self.number(field(Scope::Inclusive), run)?;
        let median = match field(Scope::Unstated) {
            Field::Coverage(_) => self.number(Field::MedianCoverage, run)?,
            Field::WallTime(_) => self.number(Field::MedianWallTime, run)?,
            Field::MaxTime(_) => self.number(Field::MedianMaxTime, run)?,
            _ => None,
        };
        let unstated = median.or(self.number(field(Scope::Unstated), run)?);
        if is_function || self.header.column(field(Scope::Exclusive), run).is_some() {
            Ok((exclusive, inclusive.or(unstated)))
        } else {
            Ok((unstated, inclusive))
        }
    }

    /// `None` where one of several runs does not list the row. `category_names` names a bare list of shares.
    pub(crate) fn timing(&self, run: usize, is_function: bool, category_names: &[String]) -> Result<Option<Timing>> {
        let coverage = self.scoped(Field::Coverage, run, is_function)?;
        let wall = self.scoped(Field::WallTime, run, is_function)?;
        let max = self.scoped(Field::MaxTime, run, is_function)?;
        let threads = self.number(Field::Threads, run)?.map(|threads| threads as u32);
        // An absent row has empty cells or, for a function in a tree, zeros.
        let is_unmeasured =
            [wall.0, wall.1, max.0, max.1].iter().all(Option::is_none) || (is_function && threads == Some(0));
        if self.header.runs.len() > 1 && is_unmeasured && coverage.0.or(coverage.1).unwrap_or(0.0) == 0.0 {
            return Ok(None);
        }
        let own = |(exclusive, inclusive)| if is_function { inclusive } else { exclusive };
        Ok(Some(Timing {
            exclusive: Share { coverage: coverage.0, wall_s: wall.0, max_s: max.0 },
            inclusive: Share { coverage: coverage.1, wall_s: wall.1, max_s: max.1 },
            threads,
            load_balance_speedup: self.number(Field::Balance, run)?,
            gflops: self.number(Field::Gflops, run)?,
            coverage_deviation: own(self.scoped(Field::CoverageDeviation, run, is_function)?),
            time_deviation_s: own(self.scoped(Field::TimeDeviation, run, is_function)?),
            efficiency: self.number(Field::Efficiency, run)?,
            categories: self
                .cell(Field::Categories, run)
                .map_or_else(Vec::new, |text| categories::in_cell(text, category_names)),
            spread: self.spread()?,
            detail: None,
            per_thread_s: Vec::new(),
        }))
    }

    fn spread(&self) -> Result<Option<Box<Spread>>> {
        let Some(median_s) = self.number(Field::MedianMaxTime, 0)? else { return Ok(None) };
        let or_median = |field| Ok::<_, Error>(self.number(field, 0)?.unwrap_or(median_s));
        let (min_s, mean_s) = (or_median(Field::LeastMaxTime)?, or_median(Field::MeanMaxTime)?);
        Ok(Some(Box::new(Spread { min_s, median_s, mean_s, max_s: or_median(Field::GreatestMaxTime)? })))
    }

    pub(crate) fn analysis(&self) -> Result<Analysis> {
        analysis::build(|field| self.number(field, 0), |field| self.text(field))
    }
}
