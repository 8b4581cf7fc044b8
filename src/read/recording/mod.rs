//! What `loopbook record` stores, and how it becomes a report.
//!
//! A recording is a folder with one file, or with one for each rank. Each file stands alone.

mod code;
mod detail;
mod format;
mod merge;
mod notes;
mod run;
#[cfg(test)]
mod tests;
mod totals;
mod workers;

use std::path::{Path, PathBuf};

use format::MAGIC;
pub use format::Rank;
pub use format::Recording;
pub(crate) use format::{CodeAddress, RecordedRun, RecordedThread, Sampler};
use merge::Merger;
pub(crate) use notes::{note, warnings};
use rayon::prelude::*;

use super::draft::Draft;
use super::reader::Reader;
use super::start::Start;
use crate::profile::Report;
use crate::support::error::{InFile, Result};
use crate::support::files;

const ENDING: &str = ".loopbook";
/// So many files are unpacked side by side.
const BATCH: usize = 16;

pub(crate) fn file_name(rank: Option<Rank>) -> String {
    rank.map_or(format!("run{ENDING}"), |Rank { index, count }| format!("rank-{index}-of-{count}{ENDING}"))
}

/// The rank that a file is named after.
pub(crate) fn rank_of(file: &Path) -> Option<Rank> {
    let (index, count) = file.file_name()?.to_str()?.strip_prefix("rank-")?.strip_suffix(ENDING)?.split_once("-of-")?;
    Some(Rank { index: index.parse().ok()?, count: count.parse().ok()? })
}

/// The files of the recording in `folder`, in order of rank.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = files::list(folder).into_iter().flatten();
    let mut files: Vec<PathBuf> =
        paths.filter(|path| rank_of(path).is_some() || path.ends_with(file_name(None))).collect();
    files.sort_by_cached_key(|file| (rank_of(file).map(|rank| rank.index), file.clone()));
    files
}

pub(crate) struct Recordings;

impl Reader for Recordings {
    fn description(&self) -> &'static str {
        "a recording made by `loopbook record`"
    }

    fn claims_file(&self, start: &Start) -> bool {
        start.bytes.starts_with(MAGIC.as_bytes())
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>> {
        Ok(vec![draft(read(&[path.to_owned()])?, "recording")])
    }

    fn may_open(&self, name: &Path) -> bool {
        name.to_string_lossy().ends_with(ENDING)
    }

    /// The files of ranks belong together wherever they lie. A single file leaves the rest of its folder to others.
    fn claims_folder(&self, folder: &Path) -> bool {
        let paths: Vec<_> = files::list(folder).into_iter().flatten().filter(|it| !files::is_hidden(it)).collect();
        paths == [folder.join(file_name(None))] || paths.iter().any(|path| rank_of(path).is_some())
    }

    fn read_folder(&self, folder: &Path) -> Result<Vec<Draft>> {
        Ok(vec![draft(read(&files_in(folder))?, "recording")])
    }
}

/// What its runs' remarks say is worth a warning each time that it is read, but for how it was sampled.
pub(crate) fn draft(report: Report, format: &str) -> Draft {
    let warnings = notes::warnings(&report).into_iter().filter(|(title, _)| *title != notes::TRACED);
    let warnings = warnings.map(|(_, warning)| warning).collect();
    Draft { warnings, ..Report { format: format.into(), ..report }.into() }
}

fn read(files: &[PathBuf]) -> Result<Report> {
    let mut merger = Merger::default();
    for batch in files.chunks(BATCH) {
        let read: Vec<_> = batch.par_iter().map(|file| Recording::from_bytes(&files::read_bytes(file)?)).collect();
        for (file, recording) in batch.iter().zip(read) {
            recording.and_then(|recording| merger.add(recording)).in_file(file)?;
        }
    }
    Ok(merger.finish())
}

impl Recording {
    pub(crate) fn into_report(self) -> Report {
        let mut merger = Merger::default();
        merger.add(self).expect("the first file has no other to disagree with");
        merger.finish()
    }
}
