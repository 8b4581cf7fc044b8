//! A book: its configuration, its reports and the other files that lie with them.

pub mod address;
pub mod chapters;
pub mod config;
pub mod export;
mod line_starts;
pub mod measurements;
pub mod notes;
mod pattern;
mod public;
pub mod relations;
mod reports;
pub mod results;
mod selection;
pub mod site_url;
mod source_root;
mod typed;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use config::Config;
pub(crate) use line_starts::LineStarts;
pub use selection::Lookups;
pub(crate) use typed::parse_typed;

use crate::profile::Report;
use crate::read;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;
pub use notes::Note;

/// The folder beside book.toml that holds a book's own templates and assets.
pub const TEMPLATES: &str = "templates";

#[derive(Debug, Default)]
pub struct Book {
    /// The folder of book.toml, from which its paths start. Empty for reports given without a book.
    pub root: PathBuf,
    /// Where chapters and reports are found.
    pub src: PathBuf,
    pub config: Config,
    /// The text of book.toml; `None` for reports given without a book.
    config_text: Option<String>,
    pub reports: Vec<Report>,
    /// The files in `src` that are not reports: chapters, images, compiler remarks.
    pub others: Vec<PathBuf>,
    pub chapters: chapters::Chapters,
    pub notes: Vec<Note>,
    /// The notes as they are written, with their comments.
    pub notes_text: String,
    /// See [`Book::make_public`].
    pub is_public: bool,
    pub relations: relations::Relations,
    pub warnings: Vec<String>,
}

impl Book {
    /// Opens a folder with a book.toml or, with no configuration, any report, folder of reports or archive.
    pub fn open(path: &Path) -> Result<Self> {
        let mut book = Self::configure(path)?;
        book.read_reports()?;
        book.relate()?;
        if book.reports.is_empty() && (!book.is_configured() || book.others.is_empty()) {
            let mut error = read::nothing_found(&book.src);
            error.cause.extend(book.warnings.iter().map(|warning| format!("\n  {warning}")));
            return Err(error);
        }
        book.read_prose()?;
        book.warnings.extend(book.stray_notes());
        Ok(book)
    }

    /// Reads book.toml alone.
    pub fn configure(path: &Path) -> Result<Self> {
        let root = if path.ends_with(config::FILE_NAME) { path.parent().unwrap_or(path) } else { path };
        let file = root.join(config::FILE_NAME);
        if !file.is_file() {
            return Ok(Self { src: path.to_owned(), ..Self::default() });
        }
        let text = files::read_text(&file)?;
        let config: Config = parse_typed(&text).in_file(&file)?;
        let src = root.join(&config.book.src);
        Ok(Self { root: root.to_owned(), src, config, config_text: Some(text), ..Self::default() })
    }

    /// Reads the chapters and the review notes, for the first time or again.
    pub fn read_prose(&mut self) -> Result<()> {
        // Markdown that merely lies beside a report was not written for the site.
        if self.is_configured() {
            self.chapters = chapters::Chapters::find(self)?;
            (self.notes, self.notes_text) = notes::read(&self.root)?;
        }
        Ok(())
    }

    fn stray_notes(&self) -> Option<String> {
        let stray = self.others.iter().find(|file| file.ends_with(notes::FILE_NAME))?;
        let is_missed = self.is_configured() && !self.root.join(notes::FILE_NAME).exists();
        is_missed.then(|| format!("{} is not read there; move it beside book.toml", stray.display()))
    }

    /// False for a file that has just changed, if [`Book::read_prose`] is enough to bring the book up to date.
    pub fn reports_may_depend_on(&self, file: &Path) -> bool {
        let is_known_prose = if file.starts_with(&self.src) {
            chapters::is_markdown(file) && self.others.iter().any(|other| other == file)
        } else {
            file.starts_with(self.root.join(TEMPLATES))
                || (file == self.root.join(notes::FILE_NAME) && !self.notes.is_empty())
        };
        let patterns = self.config.reports.iter().flat_map(|entry| &entry.remarks);
        let remarks = patterns.flat_map(|pattern| self.glob(pattern).unwrap_or_default());
        let mut inputs = self.reports.iter().map(|report| report.origin.clone()).chain(remarks);
        !is_known_prose || read::may_be_report(file) || inputs.any(|input| input.file_name() == file.file_name())
    }

    pub fn is_configured(&self) -> bool {
        self.config_text.is_some()
    }

    pub fn build_dir(&self) -> PathBuf {
        self.root.join(&self.config.build.build_dir)
    }

    /// Points an error at the part of book.toml that a `Spanned` value came from.
    pub fn blame(&self, error: Error, span: Range<usize>) -> Error {
        let text = self.config_text.as_deref().unwrap_or_default();
        error.in_file(self.root.join(config::FILE_NAME)).at_offset(text, span.start)
    }

    /// The files that a pattern of book.toml names, in order.
    pub fn glob(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        pattern::expand(&self.root, pattern)
    }

    /// Whether a file is book.toml or the review notes, which lie in `src` when that is the book's own folder.
    pub fn is_own_file(&self, file: &Path) -> bool {
        [config::FILE_NAME, notes::FILE_NAME].iter().any(|name| file.ends_with(name))
    }

    /// Keeps a symbolic link from publishing a file from elsewhere.
    pub fn refuse_outside(&self, file: &Path) -> Result<()> {
        let real = file.canonicalize()?;
        let holds_it = |folder: &PathBuf| folder.join(".").canonicalize().is_ok_and(|folder| real.starts_with(folder));
        if holds_it(&self.root) || holds_it(&self.src) {
            return Ok(());
        }
        Err(Error::new(format!("{} leads out of the book", file.display())).help("copy the file into the book"))
    }

    pub fn has_private_notes(&self) -> bool {
        !self.notes_text.trim().is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_known_prose_leaves_the_reports_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let table = "Loop id\tSource Location\tCoverage (%)\n1\tapp - a.c:1-2\t50\n";
        let write = |file: &str, text: &str| {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), text).unwrap();
        };
        let prose = [
            ("content/words.md", "Words"),
            ("templates/base.html", ""),
            ("notes.toml", "[[note]]\nrule = 'serial-code'\nstatus = 'done'"),
        ];
        let inputs = [
            ("book.toml", "report = [{ path = 'content/run.tsv', remarks = ['content/log.md'] }]"),
            ("content/run.tsv", table),
            ("content/log.md", ""),
            ("content/build.log", ""),
        ];
        prose.iter().chain(&inputs).for_each(|(file, text)| write(file, text));
        let book = Book::open(folder.path()).unwrap();
        let matters = |file: &str| book.reports_may_depend_on(&folder.path().join(file));
        assert!(prose.iter().all(|(file, _)| !matters(file)));
        assert!(inputs.iter().all(|(file, _)| matters(file)));

        write("content/new.md", "Words");
        write("content/words.md", table);
        fs::remove_file(folder.path().join("notes.toml")).unwrap();
        assert!(["content/new.md", "content/words.md", "notes.toml"].into_iter().all(matters));
    }
}
