//! The column of a listing that says how much of the run's samples each line or instruction has.

use std::fmt::Write;

use crate::profile::{Detail, Row};
use crate::text::number;

/// Less would be shown as zero.
pub(crate) const LEAST_PERCENT: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Times<'a> {
    detail: &'a Detail,
    sampled_s: f64,
}

impl<'a> Times<'a> {
    /// Those of the whole function, since a loop's source shows its nest too.
    pub(crate) fn of(row: &Row<'a>) -> Option<Self> {
        let detail = row.run.timing(row.report.function_of(row.subject))?.detail.as_deref()?;
        Some(Self { detail, sampled_s: row.run.sampled_s.filter(|&seconds| seconds > 0.0)? })
    }

    /// Percent, with the libraries that it calls.
    pub(super) fn of_line(self, file: &str, number: u32) -> f64 {
        let (lines, name) = (&self.detail.lines, file.rsplit('/').next().unwrap_or(file));
        let found = lines.binary_search_by_key(&(name, number), |line| (&line.file, line.line));
        found.map_or(0.0, |at| 100.0 * (lines[at].seconds + lines[at].called_s) / self.sampled_s)
    }

    /// Percent.
    pub(super) fn of_instruction(self, address: u64) -> f64 {
        let instructions = &self.detail.instructions;
        let found = instructions.binary_search_by_key(&address, |&(at, _)| at);
        found.map_or(0.0, |at| 100.0 * instructions[at].1 / self.sampled_s)
    }
}

/// Appends a percentage over a bar, which the listing's `hottest` fills. A listing without time has no column.
pub(super) fn cell(html: &mut String, percent: f64, hottest: f64) {
    if percent >= LEAST_PERCENT {
        let (share, figure) = (100.0 * percent / hottest, number::fixed(percent, 1));
        write!(html, "<b class=\"bar\" style=\"--share:{share:.0}%\">{figure} %</b>").expect("a string takes any text");
    } else if hottest >= LEAST_PERCENT {
        html.push_str("<b></b>");
    }
}
