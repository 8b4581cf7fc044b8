//! The sidebar: the site's main pages, in reading order.

use rayon::prelude::*;
use serde::Serialize;

use crate::book::address;
use crate::profile::{Function, Loop, Report, Subject};

/// A longer group shows only the entries around the current one, since the sidebar is on every page.
const LONGEST_GROUP: usize = 24;

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Entry {
    pub label: String,
    /// Empty for a heading, or for a chapter that is not written yet.
    pub address: String,
    pub depth: usize,
    /// The position of the report that the page belongs to. Its lower entries show only from within it.
    #[serde(skip)]
    pub report: Option<usize>,
}

impl Entry {
    pub(crate) fn new(label: impl Into<String>, address: impl Into<String>) -> Self {
        Self { label: label.into(), address: address.into(), ..Self::default() }
    }

    fn shows_from(&self, report: Option<usize>) -> bool {
        self.depth == 0 || self.report.is_none() || self.report == report
    }

    /// As seen from a run of `report`, whose entries lead to the pages of that run.
    fn seen_from(&self, report: Option<usize>, run: usize) -> Self {
        let run = if self.report == report { run } else { 0 };
        Self { address: address::numbered(&self.address, run), ..self.clone() }
    }
}

/// What search knows of a page that is not about a function or a loop: its title, its kind, its address,
/// and more words to find it by.
pub(super) type Document = (String, &'static str, String, String);

/// The report's title and, if it has several runs, this one's name.
pub(super) fn plan_title(report: &Report, run: usize) -> String {
    match report.runs.len() {
        1 => report.title.clone(),
        _ => format!("{}: {}", report.title, report.runs[run].name),
    }
}

pub(super) struct Navigation {
    groups: Vec<(&'static str, Vec<Entry>)>,
    /// For each report.
    pub titles: Vec<Titles>,
}

/// The titles of a report's functions and loops. Each labels many links, so it is worded once.
pub(super) struct Titles {
    functions: Vec<String>,
    loops: Vec<String>,
}

impl Titles {
    fn new(report: &Report) -> Self {
        let functions = report.functions.par_iter().map(Function::title).collect();
        Self { functions, loops: report.loops.par_iter().map(Loop::title).collect() }
    }

    pub(crate) fn of(&self, subject: Subject) -> &str {
        match subject {
            Subject::Function(id) => &self.functions[id.0],
            Subject::Loop(id) => &self.loops[id.0],
        }
    }
}

#[derive(Serialize)]
pub(super) struct Sidebar {
    current: String,
    /// The positions of the page's report and run, if that is not the first. Search stays within it.
    later_run: Option<[usize; 2]>,
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    title: &'static str,
    entries: Vec<Entry>,
    /// How many entries are left out. The home page lists them.
    more: usize,
}

impl Navigation {
    /// `groups` are the sidebar's headings, each with its entries.
    pub(crate) fn new(groups: Vec<(&'static str, Vec<Entry>)>, reports: &[Report]) -> Self {
        Self { groups, titles: reports.iter().map(Titles::new).collect() }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.groups.iter().flat_map(|(_, entries)| entries).filter(|entry| !entry.address.is_empty())
    }

    pub(crate) fn report_of(&self, address: &str) -> Option<usize> {
        self.entries().find(|entry| entry.address == address)?.report
    }

    /// The entries before and after the one at `address`.
    pub(crate) fn neighbours(&self, address: &str, run: usize) -> [Option<Entry>; 2] {
        let report = self.report_of(address);
        let entries = || self.entries().filter(|entry| entry.shows_from(report));
        let is_other = |entry: &&Entry| entry.address != address;
        [entries().take_while(is_other).last(), entries().skip_while(is_other).nth(1)]
            .map(|entry| Some(entry?.seen_from(report, run)))
    }

    pub(crate) fn sidebar(&self, current: &str, run: usize) -> Sidebar {
        let report = self.report_of(current);
        let groups = self.groups.iter().filter(|(_, entries)| !entries.is_empty()).map(|(title, entries)| {
            let shown: Vec<&Entry> = entries.iter().filter(|entry| entry.shows_from(report)).collect();
            // Chapters have no other list, so they always show in full.
            let room = if title.is_empty() { shown.len() } else { shown.len().min(LONGEST_GROUP) };
            let here = shown.iter().position(|entry| entry.address == current).unwrap_or(0);
            let first = here.saturating_sub(room / 2).min(shown.len() - room);
            let entries = shown[first..first + room].iter().map(|entry| entry.seen_from(report, run)).collect();
            Group { title, more: shown.len() - room, entries }
        });
        let later_run = report.filter(|_| run > 0).map(|report| [report, run]);
        Sidebar { current: address::numbered(current, run), later_run, groups: groups.collect() }
    }
}
