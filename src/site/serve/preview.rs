//! A site that is built again whenever one of its inputs changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::inputs;
use super::site::BuiltSite;
use super::watch::Watcher;
use crate::book::{Book, public};
use crate::site::pipeline::{SiteBuilder, Warn};
use crate::support::error::Result;

pub(crate) struct Preview {
    path: PathBuf,
    is_public: bool,
    builder: SiteBuilder,
    watcher: Watcher,
    /// Kept for as long as its reports stay the same: reading them is most of a build's time.
    book: Option<Book>,
}

impl Preview {
    /// Of the book or the reports at `path`, which are watched from now on.
    pub(crate) fn new(path: &Path, is_public: bool, builder: SiteBuilder) -> Self {
        Self { path: path.to_owned(), is_public, builder, watcher: Watcher::new(path), book: None }
    }

    /// Returns the site, with the book that it shows.
    pub(crate) fn build(&mut self, warn: Warn<'_>) -> Result<(BuiltSite, &Book)> {
        let book = match &mut self.book {
            Some(book) => book.read_prose().map(|()| book)?,
            none => none.insert(Book::open(&self.path)?),
        };
        if self.is_public {
            public::redact(book);
        }
        book.project.config.output.html.site_url = Some("/".into());
        book.warnings.iter().for_each(|warning| warn(warning));
        self.watcher.follow(inputs::quoted_sources(book));
        let site = BuiltSite::new()?;
        self.builder.render(book, &|address, contents| site.add(address, contents), warn)?;
        Ok((site, book))
    }

    /// Returns once there is a reason to build again, or with the first error of `pause`.
    pub(crate) fn wait(&mut self, pause: impl Fn(Duration) -> Result<()>) -> Result<()> {
        let changed = self.watcher.wait(pause)?;
        self.book.take_if(|book| changed.iter().any(|file| inputs::may_affect_reports(book, file)));
        Ok(())
    }
}
