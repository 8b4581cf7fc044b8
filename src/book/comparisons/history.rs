//! A series through time.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::pair::RunPair;
use crate::advice::advise;
use crate::book::relations::Series;
use crate::book::results::BookResults;
use crate::compare::{Baseline, Comparison, FLOOR_S, LEAST_POINTS, Side, jumps};
use crate::profile::{LoopId, Subject};

const MOST_FOLLOWED: usize = 15;
const MOST_SHIFTS: usize = 20;
/// A run that starts a new level is compared with at most so many before it.
const MOST_BEFORE: usize = 5;
/// A smaller part of the latest run's time is no step.
const LEAST_SHARE: f64 = 0.01;

/// The first run of each report of a series.
pub(crate) struct History<'a> {
    series: &'a Series,
    /// The oldest first.
    pub runs: Vec<Side<'a>>,
    pub latest: Side<'a>,
    /// The latest run against those before it.
    pub last_step: Option<RunPair<'a>>,
}

impl<'a> History<'a> {
    /// `None` for a series of timing files alone.
    pub(super) fn new(results: &'a BookResults<'a>, series: &'a Series) -> Option<Self> {
        let (book, position) = (results.book, series.latest?);
        let latest = Side::new(&book.reports, position, 0);
        let mut runs: Vec<Side<'a>> =
            series.past.iter().map(|report| Side { report, run: &report.runs[0], position: None }).collect();
        let olds = Baseline::new(&runs, &latest, false).runs;
        let last_step = (!olds.is_empty()).then(|| {
            let comparison = Comparison::new(&olds, latest, FLOOR_S, |_| ());
            let old = advise(comparison.old.report, &book.project.config.advice);
            RunPair::new(comparison, &old[0], &results.advice[position][0])
        });
        runs.push(latest);
        Some(Self { series, runs, latest, last_step })
    }

    /// The latest run's hottest loops. A loop without lines cannot be followed from build to build, so its function is.
    pub(crate) fn hottest(&self) -> Vec<Subject> {
        let (side, report) = (&self.latest, self.latest.report);
        let followed =
            |id: LoopId| if report[id].place.is_some() { Subject::Loop(id) } else { report[id].function.into() };
        let subjects: BTreeSet<Subject> = match side.lists_loops() {
            true => report.source_loops.iter().map(|it| followed(it.versions[0])).collect(),
            false => report.function_ids().map(Subject::from).collect(),
        };
        let mut subjects: Vec<Subject> = subjects.into_iter().collect();
        // The bits of a time order as the time does.
        subjects.sort_by_cached_key(|&subject| Reverse(side.seconds(&[subject]).map(f64::to_bits)));
        subjects.truncate(MOST_FOLLOWED);
        subjects
    }

    /// The latest runs at which wall time or hot code takes a step, each against the runs since the step before.
    pub(crate) fn shifts(&self) -> Vec<(usize, Comparison<'a>)> {
        let least_s = FLOOR_S.max(LEAST_SHARE * self.latest.run.wall_s.unwrap_or(0.0));
        let walls: Vec<Option<f64>> = self.runs.iter().map(|side| side.run.wall_s).collect();
        let mut starts = BTreeSet::from([0]);
        starts.extend(jumps(&walls, least_s));
        for subject in self.hottest() {
            starts.extend(jumps(&self.seconds(subject), least_s));
            starts.extend(self.recompilations(subject, least_s));
        }
        let starts: Vec<usize> = starts.into_iter().collect();
        let shift = |pair: &[usize]| {
            let (at, before) = (pair[1], &self.runs[pair[0].max(pair[1].saturating_sub(MOST_BEFORE))..pair[1]]);
            (at, Comparison::new(before, self.runs[at], FLOOR_S, |_| ()))
        };
        starts[starts.len().saturating_sub(MOST_SHIFTS + 1)..].par_windows(2).map(shift).collect()
    }

    /// Where a loop's time changes together with its vectorization. That is no chance, even if it lasts for one run.
    fn recompilations(&self, subject: Subject, least_s: f64) -> impl Iterator<Item = usize> {
        self.series.tracks.of(self.runs.len() - 1, subject).windows(2).filter_map(move |pair| {
            let [before, after] = [&pair[0], &pair[1]].map(|it| {
                let side = &self.runs[it.report];
                side.row(it.members[0]).analysis()?.vectorization_ratio.zip(side.seconds(&it.members))
            });
            let (before, after) = before.zip(after)?;
            ((after.0 - before.0).abs() >= LEAST_POINTS && (after.1 - before.1).abs() > least_s)
                .then_some(pair[1].report)
        })
    }

    /// What the code of the run at this position is in the latest run, which alone has pages.
    pub(crate) fn in_latest(&self, run: usize, subject: Subject) -> Option<Subject> {
        let last = self.runs.len() - 1;
        let sighting = self.series.tracks.of(run, subject).last().filter(|it| it.report == last);
        if run == last { Some(subject) } else { Some(sighting?.members[0]) }
    }

    /// The seconds of one of the latest run's loops or functions in each run.
    pub(crate) fn seconds(&self, subject: Subject) -> Vec<Option<f64>> {
        let mut all = vec![None; self.runs.len()];
        all[self.runs.len() - 1] = self.latest.seconds(&[subject]);
        for sighting in self.series.tracks.of(self.runs.len() - 1, subject) {
            all[sighting.report] = self.runs[sighting.report].seconds(&sighting.members);
        }
        all
    }
}
