//! From files to the model.
//!
//! [`walk`] finds candidates. [`formats`] reads single files and [`experiment`] MAQAO's folders, both through
//! [`table`], into a [`draft`]. Finishing a draft recovers its totals and hands it to [`privacy`].

mod archive;
mod draft;
mod experiment;
mod formats;
mod html;
mod limits;
mod listing;
mod lua;
mod names;
mod number;
mod privacy;
#[cfg(test)]
mod properties;
mod table;
mod walk;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::error::{Error, InFile, Result};
use crate::model::Report;
use draft::Draft;
pub use privacy::without_homes;
use table::split::Syntax;
use table::{Row, Table};
use walk::Candidate;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Keep each run's command line, which is private by default.
    pub commands: bool,
}

#[derive(Debug, Default)]
pub struct Found {
    /// Linked, with distinct names, in the order of their paths.
    pub reports: Vec<Report>,
    /// The files that belong to no report, and the Markdown reports that also hold prose. None lies in an archive.
    pub others: Vec<PathBuf>,
    /// Each names a damaged file that no figure depends on.
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Gathered {
    drafts: Vec<Draft>,
    others: Vec<PathBuf>,
    warnings: Vec<Error>,
}

/// Reads every report at or below `path`. Hidden entries and built sites are passed over.
pub fn find(path: &Path, options: Options) -> Result<Found> {
    let Gathered { mut drafts, others, warnings } = gather(path, 0)?;
    names::qualify(&mut drafts, path);
    let mut reports: Vec<Report> = drafts.into_par_iter().map(|draft| draft.finish(options)).collect();
    names::make_distinct(reports.iter_mut().map(|report| &mut report.name));
    for report in reports.iter_mut().filter(|report| report.title.is_empty()) {
        report.title.clone_from(&report.name);
    }
    // A warning that is not about damage brings its own help.
    let warnings = warnings.into_iter().map(|error| match &error.help {
        Some(help) if !help.contains("again") => error,
        _ => error.help("what is damaged was passed over; copy the file again if you need it"),
    });
    Ok(Found { reports, others, warnings: warnings.map(|warning| warning.to_string()).collect() })
}

/// True of a file that starts like a report, and of one that is gone or cannot be read.
pub fn may_be_report(file: &Path) -> bool {
    formats::Start::of(file).ok().is_none_or(|start| start.format().is_some())
}

/// The error for a path that holds no report.
pub fn nothing_found(path: &Path) -> Error {
    let is_page = |file: &Path| formats::Start::of(file).is_ok_and(|start| html::is_page(&start.text));
    if is_page(path) || is_page(&path.join("index.html")) {
        return Error::new("found a page of a ONE View report, but not the pages with its tables").in_file(path).help(
            "give the whole folder that the page came from, `RESULTS/<program>_one_html`, or the experiment directory",
        );
    }
    Error::new("found no report").in_file(path).help(
        "looked for a MAQAO experiment directory or HTML folder; a loops, functions or comparison table with a \
         `Coverage (%)` column (HTML, Markdown, TSV, CSV, xlsx); a text report; the output of `maqao cqa`; \
         or a .zip or .tar.gz of these",
    )
}

/// What lies below `path`, which lies in `archives` archives.
fn gather(path: &Path, archives: usize) -> Result<Gathered> {
    let read = |candidate: &Candidate| match candidate {
        Candidate::File(file) if archive::is_archive(file) => read_archive(file, archives + 1, file == path),
        Candidate::File(file) => Ok(named_after(file, formats::read(file)?)),
        Candidate::Folder(folder, layouts) => {
            Ok(named_after(folder, layouts.iter().map(experiment::read).collect::<Result<_>>()?))
        }
        Candidate::Unfinished(folder) => {
            let error = Error::new("the experiment is unfinished: it has no RESULTS and no profile of a whole run");
            let error = error.in_file(folder).help("run ONE View again, or copy the whole directory");
            if folder == path { Err(error) } else { Ok(Gathered { warnings: vec![error], ..Gathered::default() }) }
        }
    };
    let candidates = walk::candidates(path)?;
    let read: Vec<_> = candidates.par_iter().map(read).collect();
    let mut all = Gathered::default();
    for (candidate, found) in candidates.into_iter().zip(read) {
        let found = found?;
        if let Candidate::File(path) = candidate
            && found.drafts.iter().all(|draft| draft.has_prose)
        {
            all.others.push(path);
        }
        all.drafts.extend(found.drafts);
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
    Gathered { drafts, warnings, others: Vec::new() }
}

/// An archive that `is_asked_for` was named by the user, and did not merely lie in a folder.
fn read_archive(path: &Path, archives: usize, is_asked_for: bool) -> Result<Gathered> {
    limits::check_archive_nesting(archives).in_file(path)?;
    let folder = match archive::unpack(path) {
        Err(error) if !is_asked_for && archive::is_damage(&error) && !archive::shows_report(path) => {
            return Ok(Gathered { warnings: vec![error], ..Gathered::default() });
        }
        unpacked => unpacked?,
    };
    let in_archive = |inner: &Path| match inner.strip_prefix(folder.path()) {
        Ok(inner) if inner.as_os_str().is_empty() => path.to_owned(),
        inside => path.join(inside.unwrap_or(inner)),
    };
    let relocate = |error: Error| Error { file: error.file.as_deref().map(in_archive), ..error };
    let Gathered { mut drafts, warnings, .. } = gather(folder.path(), archives).map_err(relocate)?;
    let is_alone = drafts.len() == 1;
    for draft in &mut drafts {
        (draft.report.origin, draft.has_prose) = (in_archive(&draft.report.origin), false);
        if is_alone || draft.report.origin == path {
            draft.report.name = names::of_path(path);
        }
    }
    Ok(Gathered { drafts, warnings: warnings.into_iter().map(relocate).collect(), others: Vec::new() })
}

/// The rows of each MAQAO table in a text, its header first, each with its line counted from 1.
pub fn table_rows(text: &str) -> Vec<Vec<(usize, Vec<String>)>> {
    let rows = Syntax::of(text).and_then(|syntax| syntax.rows(text).ok()).unwrap_or_default();
    let spell = |row: &Row| (row.line.unwrap_or(0), (0..row.cells.len()).map(|at| row.cell(at).to_owned()).collect());
    let tables = Table::find_all(rows).unwrap_or_default();
    tables.iter().map(|table| table.titles.iter().chain(&table.rows).map(spell).collect()).collect()
}
