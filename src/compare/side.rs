//! One run, as a side of a comparison.

use crate::profile::matching::Outline;
use crate::profile::{Kind, Report, Row, Run, Subject, WallSource};
use crate::text::{Target, Text, code};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Side<'a> {
    pub report: &'a Report,
    pub run: &'a Run,
    /// The report's position in its book; `None` if it has no pages.
    pub position: Option<usize>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(reports: &'a [Report], position: usize, run: usize) -> Self {
        Self { report: &reports[position], run: &reports[position].runs[run], position: Some(position) }
    }

    /// Every run that has seconds to compare.
    pub(crate) fn all(reports: &'a [Report]) -> Vec<Self> {
        let timed = reports.iter().enumerate().filter(|(_, report)| report.kind != Kind::Static);
        timed.flat_map(|(at, report)| (0..report.runs.len()).map(move |run| Self::new(reports, at, run))).collect()
    }

    pub(crate) fn outline(&self) -> Outline<'a> {
        Outline::of_run(self.report, self.run)
    }

    pub(crate) fn row(&self, subject: impl Into<Subject>) -> Row<'a> {
        self.report.row(self.run, subject)
    }

    pub(crate) fn run_position(&self) -> usize {
        self.report.runs.iter().position(|run| std::ptr::eq(run, self.run)).unwrap_or_default()
    }

    /// The seconds of a function's or a loop's binary copies together.
    pub(crate) fn seconds(&self, copies: &[Subject]) -> Option<f64> {
        copies.iter().filter_map(|&copy| self.row(copy).elapsed_s()).reduce(|sum, seconds| sum + seconds)
    }

    pub(crate) fn states_wall(&self) -> bool {
        self.run.wall_source == WallSource::Stated
    }

    pub(crate) fn lists_functions(&self) -> bool {
        self.report.function_ids().any(|id| self.report[id].listed && self.run.timing(id).is_some())
    }

    pub(crate) fn lists_loops(&self) -> bool {
        self.run.loops.iter().any(Option::is_some)
    }

    /// What tells it from `other`: its run's name within one report, and else its report's label or title.
    pub(crate) fn label(&self, other: &Side<'_>) -> String {
        let report = self.report;
        let stamp = |report: &'_ Report| report.label.clone().or_else(|| report.short_commit().map(str::to_owned));
        let name = match stamp(report).or_else(|| report.date.clone()) {
            Some(stamp) if report.title == other.report.title => stamp,
            _ => report.title.clone(),
        };
        match report.runs.len() {
            _ if std::ptr::eq(report, other.report) => self.run.name.clone(),
            1 => name,
            _ => format!("{name}, {}", self.run.name),
        }
    }

    /// A loop by its file and lines, which outlast its id; a function by its title.
    pub(crate) fn name(&self, subject: Subject) -> String {
        match (subject, self.report.place(subject)) {
            (Subject::Loop(_), Some(place)) => place.to_string(),
            (Subject::Loop(id), None) => format!("loop {}", self.report[id].id),
            (Subject::Function(id), _) => self.report[id].title(),
        }
    }

    pub(crate) fn mention(&self, subject: Subject) -> Text {
        let name = code(self.name(subject));
        let target = self.position.map(|report| Target::Elsewhere { report, run: self.run_position(), subject });
        target.into_iter().fold(name, Text::linked)
    }
}
