//! Source, assembly and diffs, as HTML.

mod assembly;
mod diff;
mod excerpt;
mod highlight;
mod source;
mod times;

pub(super) use assembly::{Assembly, InstructionMarks};
pub(super) use diff::{diff, diff_of};
pub(super) use excerpt::{Excerpt, HEAD_WITHIN, LineNote, Margins, ShownLine, ShownSource};
pub(crate) use highlight::highlight;
pub(super) use source::{Lines, source_url};
pub(super) use times::{LEAST_PERCENT, Times};

/// What one listing may add to a page. The rest is counted, not shown.
const LISTING_BYTES: usize = 600_000;
/// The classes `t0` and so on, which pair a line with its instructions.
const TINTS: u32 = 5;
