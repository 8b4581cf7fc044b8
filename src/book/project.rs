//! Where a book lies, and what its book.toml says.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::config::{self, Config};
use super::parse_typed;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

/// The folder beside book.toml that holds a book's own templates and assets.
pub(crate) const TEMPLATES: &str = "templates";

#[derive(Debug, Default)]
pub(crate) struct Project {
    /// The folder of book.toml, from which its paths start. Empty for reports given without a book.
    pub root: PathBuf,
    /// Where chapters and reports are found.
    pub src: PathBuf,
    pub config: Config,
    /// The text of book.toml; `None` for reports given without a book.
    config_text: Option<String>,
}

impl Project {
    /// Reads the book.toml at `path` or in it. Without one, `path` is where the reports are.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let root = if path.ends_with(config::FILE_NAME) { path.parent().unwrap_or(path) } else { path };
        let file = root.join(config::FILE_NAME);
        if !file.is_file() {
            return Ok(Self { src: path.to_owned(), ..Self::default() });
        }
        let text = files::read_text(&file)?;
        let config: Config = parse_typed(&text).in_file(&file)?;
        Ok(Self { root: root.to_owned(), src: root.join(&config.book.src), config, config_text: Some(text) })
    }

    pub(crate) fn is_configured(&self) -> bool {
        self.config_text.is_some()
    }

    pub(crate) fn build_dir(&self) -> PathBuf {
        self.root.join(&self.config.build.build_dir)
    }

    pub(crate) fn templates(&self) -> PathBuf {
        self.root.join(TEMPLATES)
    }

    /// Points an error at the part of book.toml that a `Spanned` value came from.
    pub(crate) fn blame(&self, error: Error, span: Range<usize>) -> Error {
        let text = self.config_text.as_deref().unwrap_or_default();
        error.in_file(self.root.join(config::FILE_NAME)).at_offset(text, span.start)
    }

    /// Keeps a symbolic link from publishing a file from elsewhere.
    pub(crate) fn refuse_outside(&self, file: &Path) -> Result<()> {
        let real = file.canonicalize()?;
        let holds_it = |folder: &PathBuf| folder.join(".").canonicalize().is_ok_and(|folder| real.starts_with(folder));
        if holds_it(&self.root) || holds_it(&self.src) {
            return Ok(());
        }
        Err(Error::new(format!("{} leads out of the book", file.display())).help("copy the file into the book"))
    }
}
