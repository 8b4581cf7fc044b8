//! How much is read, well above what real reports hold. docs/inputs.md states the same figures.

use std::ops::RangeInclusive;

use crate::support::error::{Error, Result};

pub(crate) const MAX_ROWS: usize = 1_000_000;
pub(crate) const MAX_RUNS: usize = 1_000;
pub(crate) const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: usize = 200_000;
const MAX_ARCHIVE_NESTING: usize = 3;
const MAX_HTML_NESTING: usize = 500;
/// Of loops in loops, and of tables in a Lua file.
pub(crate) const MAX_NESTING: usize = 100;
/// The smallest figure other than 0, and the largest. Dividing by smaller ones would overflow.
pub(crate) const FIGURES: RangeInclusive<f64> = 1e-12..=1e12;

pub(crate) fn check_rows(rows: usize) -> Result<()> {
    check(rows, MAX_ROWS, "rows in one table")
}

pub(crate) fn check_runs(runs: usize) -> Result<()> {
    check(runs, MAX_RUNS, "runs in one report")
}

pub(crate) fn check_nesting(depth: usize) -> Result<()> {
    check(depth, MAX_NESTING, "levels of nesting")
}

pub(crate) fn check_html_nesting(depth: usize) -> Result<()> {
    check(depth, MAX_HTML_NESTING, "nested HTML elements")
}

pub(crate) fn check_archive_nesting(depth: usize) -> Result<()> {
    check(depth, MAX_ARCHIVE_NESTING, "archives inside one another")
}

pub(crate) fn check_unpacked(entries: usize, bytes: u64) -> Result<()> {
    let over = Error::new(format!("over the limit of {} GiB unpacked", MAX_UNPACKED_BYTES >> 30));
    let size = if bytes > MAX_UNPACKED_BYTES { Err(over) } else { Ok(()) };
    size.and(check(entries, MAX_ENTRIES, "files in one archive")).map_err(|error| error.help("unpack it yourself"))
}

fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit { Err(Error::new(format!("over the limit of {limit} {what}"))) } else { Ok(()) }
}
