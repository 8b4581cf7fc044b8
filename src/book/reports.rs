//! Finds a book's reports and applies its `[[report]]` entries to them.

use std::collections::HashMap;
use std::slice;

use super::config::{self, ReportEntry};
use super::{Project, pattern, source_root};
use crate::profile::{Report, Stated};
use crate::read::{self, Found, remarks};
use crate::support::error::{Error, InFile, Result};

pub(super) fn find(project: &Project) -> Result<Found> {
    let config = &project.config;
    // A book may take all its reports from elsewhere.
    let reads_src = project.src.exists() || (config.reports.is_empty() && config.series.is_empty());
    let mut found = if reads_src { read::find(&project.src, read_options(project))? } else { Found::default() };
    for entry in &config.reports {
        apply(project, &mut found, entry).map_err(|error| match error.file {
            Some(_) => error,
            None => project.blame(error, entry.path.span()),
        })?;
    }
    found.warnings.extend(remarks::join(&mut found.reports, &found.others, false)?);
    refuse_shared_names(&found.reports).in_file(project.root.join(config::FILE_NAME))?;
    Ok(found)
}

fn read_options(project: &Project) -> read::Options {
    read::Options { commands: project.config.build.show_commands }
}

fn apply(project: &Project, found: &mut Found, entry: &ReportEntry) -> Result<()> {
    let positions = locate(project, found, entry)?;
    if positions.len() > 1 && (entry.name.is_some() || entry.title.is_some()) {
        let cause = format!("this path holds {} reports, which cannot share a name or a title", positions.len());
        return Err(Error::new(cause).help("give each its own [[report]]"));
    }
    let mut remark_files = Vec::new();
    for pattern in &entry.remarks {
        let files = pattern::expand(&project.root, pattern)?;
        if files.is_empty() {
            return Err(Error::new(format!("no file matches `{pattern}`")).help("patterns start at book.toml"));
        }
        remark_files.extend(files);
    }
    for position in positions {
        let report = &mut found.reports[position];
        if let Some(name) = &entry.name {
            (report.name, report.title) = (name.clone(), name.clone());
        }
        if let Some(title) = &entry.title {
            report.title.clone_from(title);
        }
        report.stated = Stated {
            compiler: entry.compiler.clone(),
            cpu: entry.cpu.clone(),
            language: entry.language,
            source_url: entry.source_url.clone(),
            ..Stated::default()
        };
        if let Some(folder) = &entry.source_root {
            found.warnings.extend(source_root::attach(report, &project.root.join(folder))?);
        }
        found.warnings.extend(remarks::join(slice::from_mut(report), &remark_files, true)?);
    }
    Ok(())
}

/// The positions of the reports at an entry's path, which are read now if they lie outside `src`.
fn locate(project: &Project, found: &mut Found, entry: &ReportEntry) -> Result<Vec<usize>> {
    let path = project.root.join(entry.path.get_ref());
    let wanted = path.canonicalize().map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
    // The origin of a report in an archive leads through the archive, so only a part of it exists.
    let is_wanted = |position: &usize| {
        let origin = found.reports[*position].origin.ancestors().find_map(|part| part.canonicalize().ok());
        origin.is_some_and(|origin| origin.starts_with(&wanted) || wanted.starts_with(&origin))
    };
    let known: Vec<usize> = (0..found.reports.len()).filter(is_wanted).collect();
    if !known.is_empty() {
        return Ok(known);
    }
    let first = found.reports.len();
    let more = read::find(&path, read_options(project))?;
    found.reports.extend(more.reports);
    found.warnings.extend(more.warnings);
    found.trials.extend(more.trials);
    if found.reports.len() == first {
        return Err(read::nothing_found(&path));
    }
    Ok((first..found.reports.len()).collect())
}

fn refuse_shared_names(reports: &[Report]) -> Result<()> {
    let mut origins = HashMap::new();
    for report in reports {
        if let Some(other) = origins.insert(&report.name, &report.origin) {
            let cause = format!("{} and {} are both named `{}`", other.display(), report.origin.display(), report.name);
            return Err(Error::new(cause).help("give one of them another `name` in its [[report]]"));
        }
    }
    Ok(())
}
