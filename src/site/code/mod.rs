//! Source and assembly, as HTML.

mod assembly;
mod diff;
mod highlight;
mod source;
mod times;

pub(super) use assembly::Assembly;
pub(super) use diff::{diff, diff_of};
pub(crate) use highlight::highlight;
pub(super) use source::{Excerpt, Lines, source_url};
pub(super) use times::Times;

/// What one listing may add to a page. The rest is counted, not shown.
const LISTING_BYTES: usize = 600_000;
