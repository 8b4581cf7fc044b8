//! A book: its reports, chapters and notes as they are read, and the [`results`] that are worked out from them.

pub mod address;
pub(crate) mod chapters;
pub(crate) mod comparisons;
pub(crate) mod config;
pub(crate) mod export;
mod line_starts;
pub(crate) mod measurements;
pub mod notes;
pub(crate) mod pattern;
mod project;
pub(crate) mod public;
pub(crate) mod relations;
mod reports;
pub(crate) mod results;
pub(crate) mod selection;
pub(crate) mod site_url;
mod source_root;
pub(crate) mod trials;
mod typed;

use std::path::{Path, PathBuf};

use self::chapters::Chapters;
pub use self::config::Config;
use self::line_starts::LineStarts;
use self::notes::Notes;
pub(crate) use self::project::{Project, TEMPLATES};
use self::relations::Relations;
use self::trials::BookTrials;
use self::typed::parse_typed;
use crate::profile::Report;
use crate::read::{self, Found};
use crate::support::error::Result;

#[derive(Debug, Default)]
pub struct Book {
    pub(crate) project: Project,
    pub reports: Vec<Report>,
    /// The files in `src` that are not reports: chapters, images, compiler remarks.
    pub(crate) others: Vec<PathBuf>,
    pub(crate) chapters: Chapters,
    pub(crate) notes: Notes,
    pub(crate) relations: Relations,
    pub(crate) trials: BookTrials,
    /// It has been through [`public::redact`].
    pub(crate) is_public: bool,
    pub(crate) warnings: Vec<String>,
}

impl Book {
    /// Opens a folder with a book.toml or, with no configuration, any report, folder of reports or archive.
    pub fn open(path: &Path) -> Result<Self> {
        let project = Project::open(path)?;
        let mut found = reports::find(&project)?;
        let relations = Relations::new(&project, &mut found)?;
        let Found { reports, others, trials, mut warnings } = found;
        if reports.is_empty() && (!project.is_configured() || others.is_empty()) {
            let mut error = read::nothing_found(&project.src);
            error.cause.extend(warnings.iter().map(|warning| format!("\n  {warning}")));
            return Err(error);
        }
        let mut trials = trials::attach(&trials, &reports, &mut warnings)?;
        if !project.config.build.show_commands {
            trials.values_mut().for_each(|trials| trials.hide_commands());
        }
        let mut book = Self { project, reports, others, relations, trials, warnings, ..Self::default() };
        book.read_prose()?;
        book.warnings.extend(book.stray_notes());
        Ok(book)
    }

    /// Reads the chapters and the review notes, for the first time or again.
    pub(crate) fn read_prose(&mut self) -> Result<()> {
        // Markdown that merely lies beside a report was not written for the site.
        if self.project.is_configured() {
            self.chapters = Chapters::find(&self.project, &self.others, &self.reports)?;
            self.notes = Notes::read(&self.project.root)?;
        }
        Ok(())
    }

    fn stray_notes(&self) -> Option<String> {
        let stray = self.others.iter().find(|file| file.ends_with(notes::FILE_NAME))?;
        let is_missed = self.project.is_configured() && !self.notes.file.exists();
        is_missed.then(|| format!("{} is not read there; move it beside book.toml", stray.display()))
    }
}
