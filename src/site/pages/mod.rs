//! One module for each kind of page, and a template of the same name.

mod files;
mod functions;
pub(super) mod glossary;
pub(super) mod home;
mod listing;
mod loops;
pub(super) mod not_found;
mod report;
pub(super) mod rules;
mod subject;

use rayon::prelude::*;
use serde::Serialize;

use super::{Frame, Heading, Link, Site};
use crate::book::address;
use crate::profile::{Row, Subject};
use crate::support::error::Result;

/// So many rows keep a page under 2 MB with every column filled.
const ROWS_PER_PAGE: usize = 1000;

/// Writes the pages of one run, given the positions of its report and of itself.
type Writer = fn(&Site<'_>, usize, usize) -> Result<()>;

/// Writes the pages of every run of every report.
pub(super) fn write_reports(site: &Site<'_>) -> Result<()> {
    let writers: &[Writer] =
        &[subject::write_loops, subject::write_functions, loops::write, functions::write, files::write, report::write];
    let reports = site.results.book.reports.par_iter().enumerate();
    let runs =
        reports.flat_map(|(position, report)| (0..report.runs.len()).into_par_iter().map(move |run| (position, run)));
    runs.try_for_each(|(position, run)| writers.par_iter().try_for_each(|write| write(site, position, run)))
}

/// The frame for a run's `loops`, `functions` or `files`.
fn listing_frame<'a>(site: &'a Site<'a>, kind: &str, position: usize, run: usize) -> Result<Frame<'a>> {
    site.run_frame(&site.results.addresses[position].listing(kind, 0), position, run)
}

/// One of a row of links to pages of a kind.
#[derive(Serialize)]
struct Tab {
    link: Link,
    current: bool,
}

/// Links to `count` pages; none if there is only one.
fn tabs(count: usize, current: usize, link: impl Fn(usize) -> Link) -> Vec<Tab> {
    (0..count).filter(|_| count > 1).map(|index| Tab { link: link(index), current: index == current }).collect()
}

/// Links to the same page for each run.
fn run_tabs(frame: &Frame<'_>, address: impl Fn(usize) -> String) -> Vec<Tab> {
    let runs = &frame.report().runs;
    tabs(runs.len(), frame.run, |run| frame.link(&runs[run].name, &address(run)))
}

/// Links to the parts of a page that is too long for one file.
fn part_tabs(frame: &Frame<'_>, first: &str, count: usize, current: usize) -> Vec<Tab> {
    tabs(count, current, |part| frame.link((part + 1).to_string(), &address::continued(first, part)))
}

/// The heading of a page that lies below a run's plan.
fn below_report(frame: &Frame<'_>, title: impl Into<String>) -> Heading {
    Heading { crumbs: vec![frame.link_to_plan()], ..Heading::new(title) }
}

/// The rows of those subjects that the frame's run shows.
fn listed<'a>(frame: &Frame<'a>, subjects: impl Iterator<Item = Subject>) -> Vec<Row<'a>> {
    subjects.filter(|&subject| frame.shows(subject)).map(|subject| frame.row(subject)).collect()
}
