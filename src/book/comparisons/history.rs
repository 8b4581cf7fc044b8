//! A series through time.

use super::pair::RunPair;
use crate::advice::advise;
use crate::book::relations::Series;
use crate::book::results::BookResults;
use crate::compare::{Baseline, Comparison, FLOOR_S, Side};
use crate::profile::Subject;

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
