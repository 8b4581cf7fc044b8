//! Finds a book's reports and applies its `[[report]]` entries to them.

use std::collections::HashMap;
use std::slice;

use super::config::{self, ReportEntry};
use super::{Book, source_root};
use crate::profile::Stated;
use crate::read;
use crate::read::remarks;
use crate::support::error::{Error, Result};

impl Book {
    pub(super) fn read_reports(&mut self) -> Result<()> {
        // A book may take all its reports from elsewhere.
        if self.src.exists() || (self.config.reports.is_empty() && self.config.series.is_empty()) {
            let found = read::find(&self.src, self.read_options())?;
            (self.reports, self.others) = (found.reports, found.others);
            self.warnings.extend(found.warnings);
        }
        for entry in self.config.reports.clone() {
            self.apply(&entry).map_err(|error| match error.file {
                Some(_) => error,
                None => self.blame(error, entry.path.span()),
            })?;
        }
        self.warnings.extend(remarks::join(&mut self.reports, &self.others, false)?);
        self.refuse_shared_names()
    }

    fn read_options(&self) -> read::Options {
        read::Options { commands: self.config.build.show_commands }
    }

    fn apply(&mut self, entry: &ReportEntry) -> Result<()> {
        let positions = self.locate(entry)?;
        if positions.len() > 1 && (entry.name.is_some() || entry.title.is_some()) {
            let cause = format!("this path holds {} reports, which cannot share a name or a title", positions.len());
            return Err(Error::new(cause).help("give each its own [[report]]"));
        }
        let mut remark_files = Vec::new();
        for pattern in &entry.remarks {
            let files = self.glob(pattern)?;
            if files.is_empty() {
                return Err(Error::new(format!("no file matches `{pattern}`")).help("patterns start at book.toml"));
            }
            remark_files.extend(files);
        }
        for position in positions {
            let report = &mut self.reports[position];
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
                self.warnings.extend(source_root::attach(report, &self.root.join(folder))?);
            }
            self.warnings.extend(remarks::join(slice::from_mut(report), &remark_files, true)?);
        }
        Ok(())
    }

    /// The positions of the reports at an entry's path, which are read now if they lie outside `src`.
    fn locate(&mut self, entry: &ReportEntry) -> Result<Vec<usize>> {
        let path = self.root.join(entry.path.get_ref());
        let wanted = path.canonicalize().map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
        // The origin of a report in an archive leads through the archive, so only a part of it exists.
        let is_wanted = |position: &usize| {
            let origin = self.reports[*position].origin.ancestors().find_map(|part| part.canonicalize().ok());
            origin.is_some_and(|origin| origin.starts_with(&wanted) || wanted.starts_with(&origin))
        };
        let known: Vec<usize> = (0..self.reports.len()).filter(is_wanted).collect();
        if !known.is_empty() {
            return Ok(known);
        }
        let first = self.reports.len();
        let found = read::find(&path, self.read_options())?;
        self.reports.extend(found.reports);
        self.warnings.extend(found.warnings);
        if self.reports.len() == first {
            return Err(read::nothing_found(&path));
        }
        Ok((first..self.reports.len()).collect())
    }

    fn refuse_shared_names(&self) -> Result<()> {
        let mut origins = HashMap::new();
        for report in &self.reports {
            if let Some(other) = origins.insert(&report.name, &report.origin) {
                let cause =
                    format!("{} and {} are both named `{}`", other.display(), report.origin.display(), report.name);
                let error = Error::new(cause).help("give one of them another `name` in its [[report]]");
                return Err(error.in_file(self.root.join(config::FILE_NAME)));
            }
        }
        Ok(())
    }
}
