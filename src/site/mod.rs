//! Renders a book's results as a static site. Pages gather and word them; templates only lay them out.
//!
//! [`pipeline`] leads from a book to its finished site.

pub(crate) mod archive;
pub(crate) mod brief;
pub(crate) mod chapters;
pub(crate) mod chart;
pub(crate) mod code;
pub(crate) mod compare;
mod contents;
mod file_parts;
mod frame;
pub(crate) mod kernels;
mod markdown;
mod navigation;
pub(crate) mod output;
mod pages;
mod parts;
pub(crate) mod pipeline;
mod review;
pub(crate) mod scaffold;
mod search;
pub(crate) mod serve;
mod table;
pub mod theme;

use rayon::prelude::*;

use self::file_parts::FileParts;
use self::frame::{Frame, Heading, Link};
use self::navigation::Navigation;
use self::theme::Theme;
use crate::book::comparisons::Comparisons;
use crate::book::measurements::Measurements;
use crate::book::results::BookResults;
use crate::support::error::Result;

/// Takes each finished file, with its address.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<()> + Sync);

/// All that pages show.
struct Content<'a> {
    results: &'a BookResults<'a>,
    measurements: Measurements,
    comparisons: Comparisons<'a>,
}

struct Site<'a> {
    results: &'a BookResults<'a>,
    measurements: &'a Measurements,
    comparisons: &'a Comparisons<'a>,
    theme: Theme,
    navigation: Navigation,
    /// For each report.
    file_parts: Vec<FileParts<'a>>,
    sink: Sink<'a>,
}

impl<'a> Site<'a> {
    fn new(Content { results, measurements, comparisons }: &'a Content<'a>, sink: Sink<'a>) -> Result<Self> {
        let (theme, navigation) = (Theme::load(&results.book.project)?, contents::navigation(results, measurements));
        let file_parts = results.book.reports.par_iter().map(FileParts::new).collect();
        Ok(Self { results, measurements, comparisons, theme, navigation, file_parts, sink })
    }
}

/// Renders every file of the site, in parallel, and hands each to `sink`.
fn render(content: &Content<'_>, sink: Sink<'_>) -> Result<()> {
    let site = Site::new(content, sink)?;
    let writers: &[fn(&Site<'_>) -> Result<()>] = &[
        pages::write_reports,
        pages::home::write,
        pages::rules::write,
        pages::glossary::write,
        pages::not_found::write,
        chapters::write,
        compare::write,
        kernels::write,
        review::write,
        parts::trials::write_patches,
        search::write,
        theme::write_assets,
    ];
    // Collected first, so that a book with several faults always reports the same one.
    writers.par_iter().map(|write| write(&site)).collect::<Vec<_>>().into_iter().collect()
}
