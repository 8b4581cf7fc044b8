//! Which loops and functions each run of a report shows, and which of them have a page there.

use crate::profile::{Kind, Report, Subject};

/// The later runs of a report share this many pages of loops, and as many of functions, so that the site of many
/// large runs can still be published.
const LATER_PAGES: usize = 10_000;
/// Enough for every row that takes 0.5 % of its run.
const FEWEST_PAGES_PER_RUN: usize = 200;
/// With pages for more loops, the site of a binary would be too large to publish.
const MOST_UNTIMED_LOOPS: usize = 50_000;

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
        let is_binary = report.kind == Kind::Static && report.loops.iter().all(|code| code.facts.is_some());
        if is_binary && report.loops.len() > MOST_UNTIMED_LOOPS {
            presence.keep_computing(report);
        }
        presence
    }

    /// Takes the pages from each function, and from its loops, unless one of those computes in floating point.
    fn keep_computing(&mut self, report: &Report) {
        for id in report.function_ids() {
            let loops = report[id].loops.iter();
            if !loops.clone().any(|&code| report[code].analysis.flop > Some(0.0)) {
                for slot in Vec::from_iter(loops.map(|&code| self.slot(code.into())).chain([self.slot(id.into())])) {
                    let on_page = self.shown.iter_mut().map(|run| &mut run[slot]).filter(|it| **it == Shown::OnPage);
                    on_page.for_each(|shown| *shown = Shown::InTables);
                }
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{Function, FunctionId, Loop, LoopId, Run};

    #[test]
    fn a_large_binary_has_pages_only_for_functions_that_compute() {
        let shown = |kind, count: usize, is_read: bool| {
            let function =
                |ids: std::ops::Range<usize>| Function { loops: ids.map(LoopId).collect(), ..Function::default() };
            let code = |id| Loop {
                function: FunctionId(usize::from(id > 1)),
                facts: is_read.then(Box::default),
                ..Loop::default()
            };
            let (functions, loops) = (vec![function(0..2), function(2..count)], (0..count).map(code).collect());
            let mut report = Report { kind, functions, loops, runs: vec![Run::default()], ..Report::default() };
            report.loops[0].analysis.flop = Some(2.0);
            let presence = Presence::new(&report);
            [LoopId(1).into(), LoopId(2).into(), FunctionId(1).into()].map(|subject| presence.shown(0, subject))
        };
        assert_eq!(
            shown(Kind::Static, MOST_UNTIMED_LOOPS + 1, true),
            [Shown::OnPage, Shown::InTables, Shown::InTables]
        );
        assert_eq!(shown(Kind::Static, MOST_UNTIMED_LOOPS, true), [Shown::OnPage; 3]);
        assert_eq!(shown(Kind::Static, MOST_UNTIMED_LOOPS + 1, false), [Shown::OnPage; 3]);
        assert_eq!(shown(Kind::default(), MOST_UNTIMED_LOOPS + 1, true), [Shown::OnPage; 3]);
    }
}
