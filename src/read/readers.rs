//! The list of readers. A new profiler takes a module beside this file, and an entry here.

use super::maqao::Maqao;
use super::reader::Reader;
use super::snapshot::Snapshots;
use super::start::Start;

/// Asked in this order.
pub const READERS: &[&dyn Reader] = &[&Snapshots, &Maqao];

pub fn reader_of(start: &Start) -> Option<&'static dyn Reader> {
    READERS.iter().copied().find(|reader| reader.claims_file(start))
}
