//! Mechanical fixes as changes to the user's own lines, which a page shows and `try` applies.

mod hunk;

pub(crate) use self::hunk::{DiffLine, Edit};
use super::{Advice, Finding};
use crate::profile::Report;

impl Advice {
    /// The edits that carry a finding out, the best first. They are alternatives, and there may be none.
    ///
    /// `sources` gives a file's whole text by its name in the report. Without it, the report's excerpts are read.
    pub(crate) fn edits(&self, _: &Report, _: &Finding, _: &dyn Fn(&str) -> Option<String>) -> Vec<Edit> {
        Vec::new()
    }
}
