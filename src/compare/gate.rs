//! Decides which slowdowns fail a build, and when the runs allow no verdict.

use std::collections::HashSet;

use super::{Change, Comparison, Figures, FunctionChange, Status};
use crate::profile::Subject;
use crate::text;
use crate::text::{Text, seconds};

/// A smaller part of the run is not judged.
const LEAST_SHARE: f64 = 0.01;
/// Up to this part of a run may drop out of its rows, since reports list only the hottest.
const MOST_UNLISTED_SHARE: f64 = 0.05;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Gate {
    pub percent: f64,
}

/// What fails the gate.
pub(super) struct Blame {
    pub whole: bool,
    /// Each by its hottest copy in the new run.
    pub rows: HashSet<Subject>,
}

impl Blame {
    pub(crate) fn falls_on(&self, change: &Change) -> bool {
        change.pair.new.first().is_some_and(|row| self.rows.contains(row))
    }
}

impl Gate {
    /// Judges the wall time or, where that is unknown, the sum of the rows.
    pub(crate) fn fails_whole(self, comparison: &Comparison<'_>) -> bool {
        self.excess_s(&comparison.whole, comparison.whole.delta_s()) > 0.0
    }

    /// The loops and functions to blame. A function is blamed only for what its blamed loops do not explain.
    pub(crate) fn culprits<'c>(self, comparison: &'c Comparison<'_>) -> Vec<&'c Change> {
        let unmatched = comparison.functions.iter().filter(|it| is_unmatched(&it.own));
        let added_s: f64 = unmatched.map(FunctionChange::net_s).sum();
        // The time in new functions that was neither in functions now gone nor split off from others.
        let unaccounted_s = added_s.min(comparison.wall.delta_s());
        let mut inlined = Inlined::new(comparison, -added_s);
        let mut culprits = Vec::new();
        for function in &comparison.functions {
            // A loop that took over the work of one that is gone has not got slower.
            let absorbed_s = seconds_gone(function.loops.iter());
            let mut unexplained_s = function.net_s();
            for change in function.loops.iter().filter(|it| is_hot(comparison, it)) {
                let excess_s = self.excess_s(&change.figures, change.figures.delta_s() - absorbed_s);
                if excess_s > 0.0 {
                    unexplained_s -= change.figures.delta_s();
                    culprits.extend((!inlined.explains_loop(excess_s)).then_some(change));
                }
            }
            let own = &function.own.figures;
            let fails = is_hot(comparison, &function.own)
                && match own.status() {
                    Status::New => {
                        unexplained_s.min(unaccounted_s) > own.noise_s.max(self.percent / 100.0 * own.delta_s())
                    }
                    _ => !inlined.explains(self.excess_s(own, unexplained_s)),
                };
            culprits.extend(fails.then_some(&function.own));
        }
        culprits
    }

    /// By how much a slowdown is more than allowed.
    fn excess_s(self, figures: &Figures, slower_s: f64) -> f64 {
        let allowed_s = figures.old_s.zip(figures.new_s).map(|(old_s, _)| self.percent / 100.0 * old_s);
        allowed_s.map_or(0.0, |allowed_s| (slower_s - allowed_s.max(figures.noise_s)).max(0.0))
    }
}

/// The time of functions that are gone and that no new one replaces. Their callers may hold it now, but only once.
struct Inlined {
    all_s: f64,
    /// A callee's loops stay loops, so only this part can show up in a loop of its caller.
    outside_loops_s: f64,
}

impl Inlined {
    fn new(comparison: &Comparison<'_>, all_s: f64) -> Self {
        let gone = || comparison.working().filter(|it| it.own.figures.status() == Status::Gone);
        let outside_loops_s = if comparison.has_loops { gone().map(|it| -it.rest_s).sum() } else { 0.0 };
        Self { all_s: all_s.min(gone().map(|it| -it.net_s()).sum()).max(0.0), outside_loops_s }
    }

    fn explains(&mut self, excess_s: f64) -> bool {
        let fits = excess_s <= self.all_s;
        self.all_s -= if fits { excess_s } else { 0.0 };
        fits
    }

    fn explains_loop(&mut self, excess_s: f64) -> bool {
        let fits = excess_s <= self.outside_loops_s && self.explains(excess_s);
        self.outside_loops_s -= if fits { excess_s } else { 0.0 };
        fits
    }
}

/// Why it would prove nothing if the gate found no slowdown.
pub(super) fn blind_spot(comparison: &Comparison<'_>) -> Option<Text> {
    if comparison.whole.ratio().is_none() {
        return Some(text!("The runs have no seconds to compare."));
    }
    let missing_s = missing_s(comparison)?;
    Some(text!(
        "Rows that held {} are missing from the new run, which is no shorter for it. Its report may be cut off.",
        seconds(missing_s)
    ))
}

/// The time of rows that are gone, if it went neither to other rows nor out of the run.
fn missing_s(comparison: &Comparison<'_>) -> Option<f64> {
    let (functions, wall) = (&comparison.functions, comparison.wall);
    let (old_s, new_s) = wall.old_s.zip(wall.new_s)?;
    let gone_s = |function: &FunctionChange| match function.own.figures.status() {
        Status::Gone => -function.net_s(),
        _ => seconds_gone(function.loops.iter()),
    };
    let listed_s = |side: fn(&Figures) -> Option<f64>| functions.iter().filter_map(|it| side(&it.own.figures)).sum();
    let [was_listed_s, is_listed_s]: [f64; 2] = [listed_s(|it| it.old_s), listed_s(|it| it.new_s)];
    let missing_s = (was_listed_s - is_listed_s * old_s / new_s).min(functions.iter().map(gone_s).sum());
    let least_s = MOST_UNLISTED_SHARE * old_s;
    let is_shorter = old_s - new_s > wall.noise_s.max(least_s);
    (missing_s > least_s && !is_shorter).then_some(missing_s)
}

fn is_hot(comparison: &Comparison<'_>, change: &Change) -> bool {
    let holds =
        |part_s: Option<f64>, wall_s: Option<f64>| part_s.is_some_and(|s| s >= LEAST_SHARE * wall_s.unwrap_or(0.0));
    holds(change.figures.old_s, comparison.whole.old_s) || holds(change.figures.new_s, comparison.whole.new_s)
}

fn is_unmatched(change: &Change) -> bool {
    matches!(change.figures.status(), Status::New | Status::Gone)
}

fn seconds_gone<'c>(changes: impl Iterator<Item = &'c Change>) -> f64 {
    changes.filter(|change| change.figures.status() == Status::Gone).map(|change| -change.figures.delta_s()).sum()
}
