//! The column of a listing that says how much of the run's samples each line or instruction has.

use std::fmt::Write;

use crate::profile::{Detail, Row};
use crate::text::number;

/// Less would be shown as zero.
const LEAST_PERCENT: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Times<'a> {
    detail: &'a Detail,
    sampled_s: f64,
}

impl<'a> Times<'a> {
    /// Those of the whole function, since a loop's source shows its inner loops too.
    pub(crate) fn of(row: &Row<'a>) -> Option<Self> {
        let detail = row.run.timing(row.report.function_of(row.subject))?.detail.as_deref()?;
        Some(Self { detail, sampled_s: row.run.sampled_s? })
    }

    /// With the libraries that it calls.
    pub(crate) fn of_line(self, file: &str, number: u32) -> String {
        let (lines, name) = (&self.detail.lines, file.rsplit('/').next().unwrap_or(file));
        let found = lines.binary_search_by_key(&(name, number), |line| (&line.file, line.line));
        self.cell(found.map_or(0.0, |at| lines[at].seconds + lines[at].called_s))
    }

    pub(crate) fn of_instruction(self, address: u64) -> String {
        let instructions = &self.detail.instructions;
        self.cell(instructions.binary_search_by_key(&address, |&(at, _)| at).map_or(0.0, |at| instructions[at].1))
    }

    fn cell(self, seconds: f64) -> String {
        let (percent, mut html) = (100.0 * seconds / self.sampled_s, String::from("<b>"));
        if percent >= LEAST_PERCENT {
            write!(html, "{} %", number::fixed(percent, 1)).expect("a string takes any text");
        }
        html + "</b>"
    }
}
