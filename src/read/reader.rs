//! What loopbook needs to know of a profiler.

use std::path::Path;

use super::draft::Draft;
use super::start::Start;
use crate::support::error::{Error, Result};

/// Reads one profiler's files and folders. A report that it leaves without a name gets that of its path.
pub(crate) trait Reader: Sync {
    /// What it reads, to follow "looked for".
    fn description(&self) -> &'static str;

    /// Whether a file that starts like this is meant to be one of its reports.
    fn claims_file(&self, start: &Start) -> bool;

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>>;

    /// Nothing below a claimed folder is offered to any reader.
    fn claims_folder(&self, _folder: &Path) -> bool {
        false
    }

    /// If it finds no report, [`Reader::explain`] says why.
    fn read_folder(&self, _folder: &Path) -> Result<Vec<Draft>> {
        Ok(Vec::new())
    }

    /// Whether it may open a file of this name in one of its folders. Other files stay in their archive, unless
    /// they are reports by themselves.
    fn may_open(&self, _name: &Path) -> bool {
        false
    }

    /// If not, a file that it claims is an ordinary file unless the user names it.
    fn is_found_in_folders(&self) -> bool {
        true
    }

    /// Whether a file counts as a report only when the user names it, and not when it lies in a folder.
    fn needs_naming(&self, _file: &Path) -> bool {
        false
    }

    /// Words in lower case that tell of its reports, in the name of a damaged archive or of its entries.
    fn marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Why a path that comes from its profiler holds no report.
    fn explain(&self, _path: &Path) -> Option<Error> {
        None
    }
}
