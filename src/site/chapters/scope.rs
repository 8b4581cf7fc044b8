//! Finds the run and the thing that a reference is about.

use std::sync::OnceLock;

use crate::advice::{Rule, WorkItem};
use crate::book::address;
use crate::book::chapters::Reference;
use crate::book::selection::{self, Lookups};
use crate::measure::catalog;
use crate::profile::matching::Outline;
use crate::profile::metric::{self, Metric};
use crate::profile::{Report, Row, Subject, without_copy_marks};
use crate::site::{Frame, compare};
use crate::support::error::{Error, Result};
use crate::text::{self, Text};

/// What a reference can link to.
pub(super) const KINDS: [&str; 8] = ["loop", "function", "item", "report", "comparison", "rule", "column", "kernel"];

/// What finds code in each report, built when a reference first needs it.
pub(super) struct Indexes<'a> {
    lookups: Lookups<'a>,
    outlines: Vec<(&'a Report, OnceLock<Outline<'a>>)>,
}

impl<'a> Indexes<'a> {
    pub(crate) fn new(reports: &'a [Report]) -> Self {
        Self { lookups: Lookups::new(reports), outlines: reports.iter().map(|it| (it, OnceLock::new())).collect() }
    }

    fn outline(&self, position: usize) -> &Outline<'a> {
        let (report, outline) = &self.outlines[position];
        outline.get_or_init(|| Outline::new(report))
    }
}

/// One run of one report.
pub(super) struct Scope<'r, 'a> {
    /// About that run.
    pub frame: Frame<'r>,
    indexes: &'r Indexes<'a>,
}

impl<'r, 'a> Scope<'r, 'a> {
    /// `name` is `REPORT` or `REPORT/RUN`. Without one, it is the first run of the latest report.
    pub(crate) fn new(frame: &Frame<'r>, indexes: &'r Indexes<'a>, name: Option<&str>) -> Result<Self> {
        let reports = &frame.site.results.book.reports;
        let latest_of = |name: &str| selection::select(reports, name).map(|positions| positions[positions.len() - 1]);
        let (report, run) = match name {
            None => (selection::latest(reports)?, None),
            Some(name) => match (latest_of(name), name.split_once('/')) {
                (Err(_), Some((report, run))) => (latest_of(report)?, Some(run)),
                (report, _) => (report?, None),
            },
        };
        let position = run.map_or(Ok(0), |run| find_run(&reports[report], run))?;
        Ok(Self { frame: frame.about_run(report, position), indexes })
    }

    /// The rows of `subjects` that this run measured.
    pub(crate) fn rows(&self, subjects: impl IntoIterator<Item = impl Into<Subject>>) -> Vec<Row<'r>> {
        subjects.into_iter().map(|subject| self.frame.row(subject)).filter(|row| row.timing().is_some()).collect()
    }

    /// The run's page, as a link from this one.
    pub(crate) fn page(&self) -> String {
        self.frame.link_to_plan().href
    }

    /// `kind` is `loop` or `function`. Of its binary copies, this is the one that a link leads to.
    pub(crate) fn subject(&self, kind: &str, name: &str) -> Result<Subject> {
        Ok(self.copies(kind, name)?[0])
    }

    /// The binary copies of a loop or a function in this run, unless `name` is that of one copy. Never empty.
    pub(crate) fn copies(&self, kind: &str, name: &str) -> Result<Vec<Subject>> {
        let (frame, name) = (&self.frame, name.trim());
        let (report, lookup) = (frame.report(), self.indexes.lookups.of(frame.position));
        let (found, is_one_copy) = if kind == "loop" {
            let id = lookup.find_loop(name)?;
            (id.into(), name == report[id].key || name == report[id].id.to_string())
        } else {
            let id = lookup.find_function(name)?;
            (id.into(), name == report[id].name && without_copy_marks(name) != name)
        };
        let all = if is_one_copy { &[] } else { self.indexes.outline(frame.position).copies(found) };
        let mut copies: Vec<Subject> = all.iter().copied().filter(|&copy| frame.shows(copy)).collect();
        copies.sort_by_key(|&copy| copy != found);
        Ok(if copies.is_empty() { vec![found] } else { copies })
    }

    pub(crate) fn item(&self, id: &str) -> Result<&'r WorkItem> {
        let items = || self.frame.advice().plan.all_items();
        items().find(|item| item.id == id).ok_or_else(|| {
            Error::new(format!("the plan of report `{}` has no item `{id}`", self.frame.report().name))
                .suggest(id, items().map(|item| item.id.as_str()))
        })
    }

    pub(crate) fn lacks(&self, what: impl std::fmt::Display) -> Error {
        Error::new(format!("report `{}` has no {what}", self.frame.report().name))
    }
}

/// By its name or, in a comparison, by the part before the `/`.
fn find_run(report: &Report, name: &str) -> Result<usize> {
    let names = || report.runs.iter().map(|run| run.name.as_str());
    let folder = format!("{name}/");
    let by_folder: Vec<usize> =
        (0..report.runs.len()).filter(|&at| report.runs[at].name.starts_with(&folder)).collect();
    let found = names().position(|known| known == name).or(by_folder.first().copied().filter(|_| by_folder.len() == 1));
    found.ok_or_else(|| Error::new(format!("report `{}` has no run `{name}`", report.name)).suggest(name, names()))
}

/// The words and the address of a link. `scope` is asked only for what belongs to a report.
pub(super) fn link<'r, 'a: 'r>(
    frame: &Frame<'_>,
    reference: &Reference,
    scope: impl FnOnce() -> Result<Scope<'r, 'a>>,
) -> Result<(Text, String)> {
    let name = reference.argument.as_str();
    match reference.word.as_str() {
        kind @ ("loop" | "function") => {
            let scope = scope()?;
            let (subject, frame) = (scope.subject(kind, name)?, &scope.frame);
            Ok((text::mention(frame.report(), subject), frame.link_to(subject).href))
        }
        "item" => {
            let scope = scope()?;
            Ok((scope.item(name)?.title.clone(), format!("{}#{name}", scope.page())))
        }
        "report" => scope().map(|scope| (scope.frame.report().title.clone().into(), scope.page())),
        "comparison" => {
            let scope = scope()?;
            let link = compare::links(&scope.frame).into_iter().next().ok_or_else(|| scope.lacks("comparison"))?;
            Ok((link.label.into(), link.href))
        }
        "rule" => Rule::named(name).map(|rule| (text::code(rule.id), frame.href(&address::rule(rule.id)))),
        "column" => {
            let metric = column(name)?;
            Ok((metric.label.into(), frame.href(&address::glossary_entry(metric.id))))
        }
        "kernel" => catalog::named(name).map(|it| (text::code(it.name), frame.href(&address::kernel(it.name)))),
        word => Err(Error::new(format!("`{word}` has no page to link to")).suggest(word, KINDS)),
    }
}

pub(super) fn column(id: &str) -> Result<&'static Metric> {
    let missing =
        || Error::new(format!("there is no column `{id}`")).suggest(id, metric::all().map(|metric| metric.id));
    metric::all().find(|metric| metric.id == id).ok_or_else(missing)
}
