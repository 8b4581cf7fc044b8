//! A function or a loop in one run, with the figures that follow from its columns.

use super::{Analysis, Report, Run, Share, Subject, Timing};

/// Below this time on its slowest thread, a row may miss threads by chance.
const WELL_SAMPLED_S: f64 = 0.1;

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub report: &'a Report,
    pub run: &'a Run,
    pub subject: Subject,
}

impl<'a> Row<'a> {
    pub fn timing(&self) -> Option<&'a Timing> {
        self.run.timing(self.subject)
    }

    /// The position of its run in the report.
    pub(crate) fn run_position(&self) -> usize {
        self.report.runs.iter().position(|run| std::ptr::eq(run, self.run)).unwrap_or_default()
    }

    pub(crate) fn analysis(&self) -> Option<&'a Analysis> {
        match self.subject {
            Subject::Function(_) => None,
            Subject::Loop(id) => Some(&self.report[id].analysis),
        }
    }

    /// The figures that add up among rows of one kind: a loop without its inner loops, a function with its loops.
    pub(crate) fn share(&self) -> Share {
        self.timing().map_or_else(Share::default, |timing| match self.subject {
            Subject::Function(_) => timing.inclusive,
            Subject::Loop(_) => timing.exclusive,
        })
    }

    /// A loop with its inner loops; nothing where the report's figure is below the exclusive one, and so false.
    pub(crate) fn inclusive(&self) -> Share {
        let Some(Timing { inclusive, exclusive, .. }) = self.timing() else { return Share::default() };
        let is_false = inclusive.coverage.zip(exclusive.coverage).is_some_and(|(with, without)| with < without - 0.01);
        if is_false { Share::default() } else { *inclusive }
    }

    /// The report lists it with no sample at all, which is not the same as giving no figures.
    pub(crate) fn is_unsampled(&self) -> bool {
        self.coverage() == Some(0.0) && self.elapsed_s().is_none_or(|seconds| seconds == 0.0)
    }

    pub fn coverage(&self) -> Option<f64> {
        self.share().coverage
    }

    /// The threads that ran it; all the run's where the report does not say.
    pub(crate) fn threads(&self) -> Option<u32> {
        self.timing()?.threads.or(self.run.threads)
    }

    /// The slowest thread against the mean, which is never below 1, whatever rounding has made of the report's figure.
    pub(crate) fn balance(&self) -> Option<f64> {
        self.timing()?.load_balance_speedup.map(|balance| balance.max(1.0))
    }

    /// Seconds on the slowest thread.
    pub(crate) fn longest_s(&self) -> Option<f64> {
        let share = self.share();
        share.max_s.or_else(|| Some(share.wall_s? * self.balance().unwrap_or(1.0)))
    }

    /// It runs long on a small part of the run's threads.
    pub(crate) fn is_under_threaded(&self) -> bool {
        let (Some(all), Some(own)) = (self.run.threads, self.timing().and_then(|timing| timing.threads)) else {
            return false;
        };
        all > 1 && (own == 1 || own <= all / 4) && own > 0 && self.longest_s().is_some_and(|s| s >= WELL_SAMPLED_S)
    }

    /// The seconds of the run that it lasts: the mean over the threads that ran it, or all of the slowest
    /// thread's time when the others stand idle.
    pub fn elapsed_s(&self) -> Option<f64> {
        if let Subject::Function(id) = self.subject
            && !self.report[id].listed
        {
            let loops = self.timing().map(|_| self.report[id].loops.iter())?;
            return loops.filter_map(|&id| self.report.row(self.run, id).elapsed_s()).reduce(|sum, s| sum + s);
        }
        if self.is_under_threaded() {
            return self.longest_s();
        }
        let share = self.share();
        let Some(longest) = share.max_s else {
            return share.wall_s.or_else(|| Some(share.coverage? / 100.0 * self.run.profiled_s?));
        };
        let from_coverage = || Some(share.coverage? / 100.0 * self.run.sampled_s? / f64::from(self.threads()?.max(1)));
        Some(match self.balance() {
            Some(balance) => longest / balance,
            None => from_coverage().map_or(longest, |mean| mean.min(longest)),
        })
    }
}
