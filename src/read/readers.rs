//! The list of readers. A new profiler takes a module beside this file, and an entry here.

use super::machine_code::Binaries;
use super::maqao::Maqao;
use super::perf::Perf;
use super::reader::Reader;
use super::recording::Recordings;
use super::snapshot::Snapshots;
use super::start::Start;

/// Asked in this order.
pub(crate) const READERS: &[&dyn Reader] = &[&Binaries, &Perf, &Snapshots, &Maqao, &Recordings];

pub(crate) fn reader_of(start: &Start) -> Option<&'static dyn Reader> {
    READERS.iter().copied().find(|reader| reader.claims_file(start))
}

/// The same for a file that merely lies in a folder or an archive.
pub(crate) fn reader_in_folders(start: &Start) -> Option<&'static dyn Reader> {
    reader_of(start).filter(|reader| reader.is_found_in_folders())
}
