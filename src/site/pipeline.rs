//! From a book to its site: work out the results, time the kernels, render the pages and write them.

use std::path::Path;

use super::archive::Archive;
use super::output::{Output, Protected};
use super::{Content, Sink, chapters, render, theme};
use crate::book::comparisons::Comparisons;
use crate::book::measurements::Measurements;
use crate::book::results::BookResults;
use crate::book::{Book, Project};
use crate::measure::Event;
use crate::measure::timings::Timings;
use crate::profile::Report;
use crate::support::error::{Error, Result};

/// Takes each warning as it arises.
pub(crate) type Warn<'a> = &'a mut dyn FnMut(&str);

const NOWHERE: Sink<'static> = &|_, _| Ok(());

/// Builds a site any number of times, and times its kernels once.
pub(crate) struct SiteBuilder {
    times_kernels: bool,
    progress: Box<dyn FnMut(Event)>,
    timings: Option<Timings>,
}

impl SiteBuilder {
    /// `progress` follows the timing of the kernels.
    pub(crate) fn new(times_kernels: bool, progress: impl FnMut(Event) + 'static) -> Self {
        Self { times_kernels, progress: Box::new(progress), timings: None }
    }

    /// Writes the site to `folder`, and to an archive too. Returns the addresses of its files.
    pub(crate) fn write(
        &mut self,
        book: &Book,
        folder: &Path,
        archive: Option<Archive>,
        warn: Warn<'_>,
    ) -> Result<Vec<String>> {
        let results = self.results(book);
        let content = gather(&results, warn)?;
        let output = open_output(&book.project, &book.reports, folder)?;
        self.time_and_render(content, &|address, contents| {
            archive.as_ref().map(|archive| archive.add(address, contents)).transpose()?;
            output.write(address, contents)
        })?;
        let files = output.commit()?;
        archive.map(Archive::save).transpose()?;
        Ok(files)
    }

    /// Hands each file of the site to `sink`.
    pub(crate) fn render(&mut self, book: &Book, sink: Sink<'_>, warn: Warn<'_>) -> Result<()> {
        self.time_and_render(gather(&self.results(book), warn)?, sink)
    }

    /// With the timings of an earlier build, unless the book no longer wants any.
    fn results<'a>(&self, book: &'a Book) -> BookResults<'a> {
        BookResults::with_timings(book, self.timings.as_ref().filter(|_| book.project.config.kernels.run))
    }

    fn time_and_render(&mut self, mut content: Content<'_>, sink: Sink<'_>) -> Result<()> {
        let book = content.results.book;
        let settings = &book.project.config.kernels;
        if !settings.run || !self.times_kernels {
            return render(&content, sink);
        }
        if self.timings.is_none() && !content.measurements.cited.is_empty() {
            // A broken link or template must not cost a whole run of the kernels.
            render(&content, NOWHERE)?;
            self.timings = content.measurements.time(settings, &mut self.progress)?;
            if self.timings.is_some() {
                // The timings inform the estimates, so the advice is made again. Its warnings have been given.
                return self.render(book, sink, &mut |_| ());
            }
        }
        content.measurements.local.clone_from(&self.timings);
        render(&content, sink)
    }
}

/// Returns every broken link and reference. Without one, renders the site as a trial, and writes nothing.
pub(crate) fn check(book: &Book, warn: Warn<'_>) -> Result<Vec<Error>> {
    let results = BookResults::new(book);
    let content = gather(&results, warn)?;
    let faults = chapters::faults(&content)?;
    if faults.is_empty() {
        render(&content, NOWHERE)?;
    }
    Ok(faults)
}

/// Opens the folder that a site goes to, if writing there can harm none of its inputs.
pub(crate) fn open_output(project: &Project, reports: &[Report], folder: &Path) -> Result<Output> {
    let mut protected = Protected::default();
    protected.outside.extend([project.root.clone(), project.src.clone()]);
    protected.outside.extend(reports.iter().map(|report| report.origin.clone()));
    if project.is_configured() {
        protected.apart.push(project.templates());
        // With `src = "."` there is nowhere else, and the search for reports passes over built sites.
        if project.src.canonicalize().ok() != project.root.join(".").canonicalize().ok() {
            protected.apart.push(project.src.clone());
        }
    }
    Output::open(folder, &protected)
}

/// Works out all that pages show, save this machine's timings.
fn gather<'a>(results: &'a BookResults<'a>, warn: Warn<'_>) -> Result<Content<'a>> {
    let book = results.book;
    results.review.warnings.iter().for_each(|warning| warn(&warning.to_string()));
    let (measurements, comparisons) = rayon::join(
        || Measurements::gather(&book.project, &book.reports, &results.advice, &book.chapters),
        || Comparisons::new(results),
    );
    let measurements = measurements?;
    measurements.warnings.iter().chain(&theme::unused(&book.project)?).for_each(|warning| warn(warning));
    Ok(Content { results, measurements, comparisons })
}
