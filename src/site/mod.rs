//! Renders a study as a static site. Pages gather and word what the study holds; templates only lay it out.

pub mod archive;
pub mod brief;
pub mod chapters;
pub mod chart;
pub mod code;
pub mod compare;
mod contents;
mod frame;
pub mod kernels;
mod markdown;
mod navigation;
pub mod output;
mod pages;
mod parts;
mod review;
pub mod scaffold;
mod search;
pub mod serve;
mod table;
pub mod theme;

use std::path::Path;

use rayon::prelude::*;

use self::frame::{Frame, Heading, Link};
use self::navigation::Navigation;
use self::output::{Output, Protected};
use self::theme::Theme;
use crate::book::Book;
use crate::book::measurements::Measurements;
use crate::book::results::BookResults;
use crate::support::error::Result;

/// Takes each finished file, with its address.
pub type Sink<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<()> + Sync);

struct Site<'a> {
    results: &'a BookResults<'a>,
    measurements: &'a Measurements,
    theme: Theme,
    navigation: Navigation,
    sink: Sink<'a>,
}

impl<'a> Site<'a> {
    fn new(results: &'a BookResults<'a>, measurements: &'a Measurements, sink: Sink<'a>) -> Result<Self> {
        let (theme, navigation) = (Theme::load(results.book)?, contents::navigation(results, measurements));
        Ok(Self { results, measurements, theme, navigation, sink })
    }
}

/// Opens the folder that a book's site goes to, if it is safe to write to.
pub fn open_output(book: &Book, folder: &Path) -> Result<Output> {
    let mut protected = Protected::default();
    protected.outside.extend([book.root.clone(), book.src.clone()]);
    protected.outside.extend(book.reports.iter().map(|report| report.origin.clone()));
    if book.is_configured() {
        protected.apart.push(theme::folder(book));
        // With `src = "."` there is nowhere else, and the search for reports passes over built sites.
        if book.src.canonicalize().ok() != book.root.join(".").canonicalize().ok() {
            protected.apart.push(book.src.clone());
        }
    }
    Output::open(folder, &protected)
}

/// Renders every file of the site, in parallel, and hands each to `sink`.
pub fn render(results: &BookResults<'_>, measurements: &Measurements, sink: Sink<'_>) -> Result<()> {
    let site = Site::new(results, measurements, sink)?;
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
        search::write,
        theme::write_assets,
    ];
    // Collected first, so that a book with several faults always reports the same one.
    writers.par_iter().map(|write| write(&site)).collect::<Vec<_>>().into_iter().collect()
}
