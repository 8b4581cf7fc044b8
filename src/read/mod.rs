//! From files to the model.
//!
//! [`walk`] finds the candidates, and the [`reader`] that claims one makes a [`draft`] of each report in it.
//! Finishing a draft removes its private data. [`remarks`] reads what compilers say of loops.

mod archive;
mod draft;
pub(crate) mod limits;
pub(crate) mod machine_code;
mod maqao;
mod names;
mod perf;
#[cfg(test)]
mod properties;
mod reader;
mod readers;
pub(crate) mod recording;
pub(crate) mod remarks;
pub(crate) mod samples;
mod snapshot;
mod start;
mod trials;
mod unzip;
mod walk;
mod zipped;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use self::draft::Options;
use self::draft::{Draft, passed_over};
pub(crate) use self::maqao::table_rows;
use self::readers::{READERS, reader_in_folders, reader_of};
use self::start::Start;
pub(crate) use self::trials::{TRIALS_FILE, TrialsFile};
use self::walk::Candidate;
use crate::profile::Report;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

#[derive(Debug, Default)]
pub struct Found {
    /// Linked, with distinct names, in the order of their paths.
    pub reports: Vec<Report>,
    /// The files that belong to no report, and the Markdown reports that also hold prose. None lies in an archive.
    pub others: Vec<PathBuf>,
    pub(crate) trials: Vec<TrialsFile>,
    /// Each names a damaged file that no figure depends on.
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Gathered {
    drafts: Vec<Draft>,
    others: Vec<PathBuf>,
    trials: Vec<TrialsFile>,
    warnings: Vec<Error>,
}

/// Reads every report at or below `path`. Hidden entries and built sites are passed over.
pub fn find(path: &Path, options: Options) -> Result<Found> {
    let Gathered { mut drafts, others, trials, warnings } = gather(path, 0)?;
    names::qualify(&mut Vec::from_iter(drafts.iter_mut().map(|draft| &mut draft.report)), path);
    let mut reports: Vec<Report> = drafts.into_par_iter().map(|draft| draft.finish(options)).collect();
    names::make_distinct(reports.iter_mut().map(|report| &mut report.name));
    for report in reports.iter_mut().filter(|report| report.title.is_empty()) {
        report.title.clone_from(&report.name);
    }
    Ok(Found { reports, others, trials, warnings: warnings.iter().map(Error::to_string).collect() })
}

/// True of a file that starts like a report, and of one that is gone or cannot be read.
pub(crate) fn may_be_report(file: &Path) -> bool {
    Start::of(file).ok().is_none_or(|start| reader_in_folders(&start).is_some())
}

/// The error for a path that holds no report.
pub(crate) fn nothing_found(path: &Path) -> Error {
    let error = READERS.iter().find_map(|reader| reader.explain(path)).unwrap_or_else(|| {
        let known: Vec<&str> = READERS.iter().rev().map(|reader| reader.description()).collect();
        Error::new("found no report").help(format!("looked for {}; or a .zip or .tar.gz of these", known.join("; ")))
    });
    error.in_file(path)
}

/// What lies below `path`, which lies in `archives` archives.
fn gather(path: &Path, archives: usize) -> Result<Gathered> {
    let reader = |file: &Path, start| if file == path { reader_of(&start) } else { reader_in_folders(&start) };
    let read = |candidate: &Candidate| match candidate {
        Candidate::File(file) if archive::is_archive(file) => read_archive(file, archives + 1, file == path),
        Candidate::File(file) => match Start::of(file)? {
            start if trials::is_trials(file, &start) => {
                let found = TrialsFile { path: file.clone(), bytes: files::read_bytes(file)? };
                Ok(Gathered { trials: vec![found], ..Gathered::default() })
            }
            start => match reader(file, start) {
                Some(reader) => Ok(named_after(file, reader.read_file(file).in_file(file)?)),
                None => Ok(Gathered::default()),
            },
        },
        Candidate::Folder(folder, reader) => match reader.read_folder(folder)? {
            drafts if !drafts.is_empty() => Ok(named_after(folder, drafts)),
            _ if folder == path => Err(nothing_found(folder)),
            _ => Ok(Gathered { warnings: vec![nothing_found(folder)], ..Gathered::default() }),
        },
    };
    let candidates = walk::candidates(path)?;
    let read: Vec<_> = candidates.par_iter().map(read).collect();
    let mut all = Gathered::default();
    for (candidate, found) in candidates.into_iter().zip(read) {
        let found = found?;
        if let Candidate::File(path) = candidate
            && found.trials.is_empty()
            && found.drafts.iter().all(|draft| draft.has_prose)
        {
            all.others.push(path);
        }
        all.drafts.extend(found.drafts);
        all.trials.extend(found.trials);
        all.warnings.extend(found.warnings);
    }
    Ok(all)
}

fn named_after(path: &Path, mut drafts: Vec<Draft>) -> Gathered {
    let mut warnings = Vec::new();
    for draft in &mut drafts {
        warnings.extend(draft.warnings.drain(..).map(|warning| warning.in_file(path)));
        path.clone_into(&mut draft.report.origin);
        if draft.report.name.is_empty() {
            draft.report.name = names::of_path(path);
        }
    }
    Gathered { drafts, warnings, ..Gathered::default() }
}

/// An archive that `is_asked_for` was named by the user, and did not merely lie in a folder.
fn read_archive(path: &Path, archives: usize, is_asked_for: bool) -> Result<Gathered> {
    limits::check_archive_nesting(archives).in_file(path)?;
    match gather_in_archive(path, archives).in_file(path) {
        Err(error) if !is_asked_for && unzip::is_damage(&error) && !archive::shows_report(path) => {
            let warning = if unzip::is_unsupported(&error) { error } else { passed_over(error) };
            Ok(Gathered { warnings: vec![warning], ..Gathered::default() })
        }
        found => found,
    }
}

fn gather_in_archive(path: &Path, archives: usize) -> Result<Gathered> {
    let open = archive::open(path)?;
    let in_archive = |inner: &Path| match inner.strip_prefix(&open.folder) {
        Ok(inner) if inner.as_os_str().is_empty() => path.to_owned(),
        inside => path.join(inside.unwrap_or(inner)),
    };
    let relocate = |error: Error| Error { file: error.file.as_deref().map(in_archive), ..error };
    let Gathered { mut drafts, mut trials, warnings, .. } = gather(&open.folder, archives).map_err(relocate)?;
    trials.iter_mut().for_each(|file| file.path = in_archive(&file.path));
    let is_alone = drafts.len() == 1;
    for draft in &mut drafts {
        (draft.report.origin, draft.has_prose) = (in_archive(&draft.report.origin), false);
        if is_alone || draft.report.origin == path {
            draft.report.name = names::of_path(path);
        }
    }
    Ok(Gathered { drafts, trials, warnings: warnings.into_iter().map(relocate).collect(), others: Vec::new() })
}
