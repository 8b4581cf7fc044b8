//! The addresses of a report's runs, listings, loops, functions and files.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use xxhash_rust::xxh3::xxh3_128;

use super::page_names::page_name;
use super::presence::{Presence, Shown};
use super::{hashed, numbered, segment};
use crate::profile::{Report, Subject};

/// The pages of one report.
#[derive(Debug, Clone)]
pub(crate) struct Addresses {
    pub folder: String,
    functions: Vec<String>,
    loops: Vec<String>,
    files: BTreeMap<String, FilePages>,
    presence: Presence,
}

#[derive(Debug, Clone)]
struct FilePages {
    first: String,
    /// The runs that show one of its loops.
    runs: BTreeSet<usize>,
}

impl Addresses {
    pub(crate) fn new(report: &Report) -> Self {
        Self::with_names(report, &HashMap::new())
    }

    /// The same, but for the pages whose names a series has fixed.
    pub(crate) fn with_names(report: &Report, names: &HashMap<Subject, String>) -> Self {
        let folder = segment(&report.name);
        // By hash: a freed string between every two that stay would slow the allocator for the rest of the build.
        let mut taken: HashMap<u128, usize> = HashMap::with_capacity(report.functions.len() + report.loops.len());
        // Binary versions of one source loop share an identity and are numbered, the hottest first.
        let mut page = |kind: &str, name: String| {
            let first = format!("{folder}/{kind}/{name}.html");
            numbered(&first, *taken.entry(xxh3_128(first.as_bytes())).and_modify(|earlier| *earlier += 1).or_default())
        };
        let name = |subject: Subject| names.get(&subject).cloned().unwrap_or_else(|| page_name(report, subject));
        let functions = report.function_ids().map(|id| page("functions", name(id.into()))).collect();
        let mut loops = vec![String::new(); report.loops.len()];
        let (mut files, presence) = (BTreeMap::new(), Presence::new(report));
        for &id in report.source_loops.iter().flat_map(|source_loop| &source_loop.versions) {
            let code = &report[id];
            loops[id.0] = page("loops", name(id.into()));
            let Some(place) = &code.place else { continue };
            let runs = (0..report.runs.len()).filter(|&run| presence.shown(run, id.into()) != Shown::Not);
            match files.get_mut(&place.file) {
                Some(FilePages { runs: known, .. }) => known.extend(runs),
                None => {
                    let first = page("files", hashed(place.file_name(), &place.file));
                    files.insert(place.file.clone(), FilePages { first, runs: runs.collect() });
                }
            }
        }
        Self { folder, functions, loops, files, presence }
    }

    /// Its page in the first run that measured it.
    pub(crate) fn of(&self, subject: impl Into<Subject>) -> &str {
        match subject.into() {
            Subject::Function(id) => &self.functions[id.0],
            Subject::Loop(id) => &self.loops[id.0],
        }
    }

    /// Whether the tables of the run at this position list it.
    pub(crate) fn is_in_run(&self, run: usize, subject: impl Into<Subject>) -> bool {
        self.presence.shown(run, subject.into()) != Shown::Not
    }

    pub(crate) fn has_page(&self, run: usize, subject: impl Into<Subject>) -> bool {
        self.presence.shown(run, subject.into()) == Shown::OnPage
    }

    /// Its page in the run at this position, or else the run's listing with its row, or else its first page.
    pub(crate) fn in_run(&self, run: usize, subject: impl Into<Subject>) -> Cow<'_, str> {
        let subject = subject.into();
        match self.presence.shown(run, subject) {
            Shown::OnPage if self.presence.home(subject) != run => of_later_run(self.of(subject), run).into(),
            Shown::InTables => {
                self.listing(if subject.as_loop().is_some() { "loops" } else { "functions" }, run).into()
            }
            _ => self.of(subject).into(),
        }
    }

    /// The plan of the run at this position. The first run's is the report's front page.
    pub(crate) fn run(&self, run: usize) -> String {
        numbered(&format!("{}/index.html", self.folder), run)
    }

    /// The first page of a run's list of `loops`, `functions` or `files`.
    pub(crate) fn listing(&self, kind: &str, run: usize) -> String {
        numbered(&format!("{}/{kind}/index.html", self.folder), run)
    }

    /// A patch of one of a run's trials.
    pub(crate) fn patch(&self, run: usize, name: &str) -> String {
        format!("{}/trials{}/{name}", self.folder, if run > 0 { format!("-{}", run + 1) } else { String::new() })
    }

    /// The source files that hold a loop, in order, each with its page in the first run that has one.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(file, pages)| (file.as_str(), pages.first.as_str()))
    }

    /// The page of a source file in the run at this position, if it holds a loop of that run.
    pub(crate) fn file(&self, run: usize, file: &str) -> Option<Cow<'_, str>> {
        let FilePages { first, runs } = self.files.get(file).filter(|pages| pages.runs.contains(&run))?;
        Some(if runs.first() == Some(&run) { first.into() } else { of_later_run(first, run).into() })
    }
}

/// The page of a loop, a function or a file in a run other than its first: `relax-1a2b3c4d.run-16.html`.
fn of_later_run(first: &str, run: usize) -> String {
    format!("{}.run-{}.html", first.trim_end_matches(".html"), run + 1)
}
