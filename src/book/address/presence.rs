//! Which loops and functions each run of a report shows, and which of them have a page there.

use crate::profile::{Report, Subject};

/// The later runs of a report share this many pages of loops, and as many of functions, so that the site of many
/// large runs can still be published.
const LATER_PAGES: usize = 10_000;
/// Enough for every row that takes 0.5 % of its run.
const FEWEST_PAGES_PER_RUN: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    Not,
    InTables,
    OnPage,
}

/// A run shows what it measured, with the outer loops and the functions around that. What no run measured goes with
/// the first.
#[derive(Debug, Clone)]
pub(super) struct Presence {
    functions: usize,
    /// For each run, how it shows each function and then each loop.
    shown: Vec<Vec<Shown>>,
    /// For each function and then each loop, the first run that measured it.
    homes: Vec<usize>,
}

impl Presence {
    pub(crate) fn new(report: &Report) -> Self {
        let subjects = || report.function_ids().map(Subject::from).chain(report.loop_ids().map(Subject::from));
        let homes = subjects().map(|subject| report.first_row(subject).run_position()).collect();
        let mut presence = Self { functions: report.functions.len(), shown: Vec::new(), homes };
        for (position, run) in report.runs.iter().enumerate() {
            let mut shown = vec![Shown::Not; presence.homes.len()];
            for subject in subjects().filter(|&it| run.timing(it).is_some() || presence.home(it) == position) {
                let mut next = Some(subject);
                while let Some(subject) = next.filter(|&it| shown[presence.slot(it)] == Shown::Not) {
                    shown[presence.slot(subject)] = Shown::OnPage;
                    next = subject.as_loop().and_then(|id| report[id].parent).map(Subject::from);
                }
                shown[presence.slot(report.function_of(subject).into())] = Shown::OnPage;
            }
            presence.shown.push(shown);
        }
        for run in 1..report.runs.len() {
            presence.keep_hottest(report, run, report.function_ids().map(Subject::from));
            presence.keep_hottest(report, run, report.loop_ids().map(Subject::from));
        }
        presence
    }

    /// Takes the page from those subjects that a later run has no room for. None loses its first page.
    fn keep_hottest(&mut self, report: &Report, run: usize, subjects: impl Iterator<Item = Subject>) {
        let room = (LATER_PAGES / (report.runs.len() - 1)).max(FEWEST_PAGES_PER_RUN);
        let repeated = subjects.filter(|&it| self.shown(run, it) == Shown::OnPage && self.home(it) != run);
        let heat = |subject| report.row(&report.runs[run], subject).elapsed_s().unwrap_or(0.0);
        let mut ranked: Vec<(f64, usize)> = repeated.map(|subject| (heat(subject), self.slot(subject))).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.iter().skip(room).for_each(|&(_, slot)| self.shown[run][slot] = Shown::InTables);
    }

    fn slot(&self, subject: Subject) -> usize {
        match subject {
            Subject::Function(id) => id.0,
            Subject::Loop(id) => self.functions + id.0,
        }
    }

    pub(crate) fn home(&self, subject: Subject) -> usize {
        self.homes[self.slot(subject)]
    }

    pub(crate) fn shown(&self, run: usize, subject: Subject) -> Shown {
        self.shown[run][self.slot(subject)]
    }
}
