//! The length of whole runs, by a clock that all of them have.

use std::collections::HashMap;

use super::Side;
use super::noise::{Reading, reach_of_range_s};
use crate::profile::{Share, WallSource};

/// Reports give seconds and percentages to two decimals.
const ROUNDING: f64 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clock {
    /// Both reports state the elapsed time.
    Elapsed,
    /// A table shows only how long its busiest thread ran, which is a lower bound of the elapsed time.
    Active,
}

impl Clock {
    pub(super) fn shared_by(old: &Side<'_>, new: &Side<'_>) -> Self {
        if old.states_wall() && new.states_wall() { Self::Elapsed } else { Self::Active }
    }

    pub(super) fn read(self, side: &Side<'_>) -> Option<Reading> {
        let run = side.run;
        let wall_s = run.wall_s?;
        let seconds = match self {
            Self::Elapsed => side.states_wall().then_some(wall_s)?,
            Self::Active => run.profiled_s.unwrap_or(wall_s),
        };
        let rounding_s = if run.wall_source == WallSource::Approximate { rounding(side) * seconds } else { 0.0 };
        let repeating_s = run.wall_range_s().map_or(0.0, |[least_s, most_s]| reach_of_range_s(least_s, wall_s, most_s));
        Some(Reading::of_clock(seconds, repeating_s, rounding_s))
    }
}

/// The relative error of a time that is the sum of the rows' times over the sum of their coverages.
fn rounding(side: &Side<'_>) -> f64 {
    let report = side.report;
    let shares: Vec<Share> = match side.lists_functions() {
        true => report.function_ids().map(|id| side.row(id).share()).collect(),
        false => report.loop_ids().map(|id| side.row(id).share()).collect(),
    };
    let rows = || shares.iter().filter_map(|share| share.wall_s.zip(share.coverage)).filter(|row| row.0 > 0.0);
    (rounding_of_sum(rows().map(|row| row.0)) + rounding_of_sum(rows().map(|row| row.1))).min(1.0)
}

/// Equal figures may all have been rounded the same way, while the errors of different ones partly cancel.
fn rounding_of_sum(figures: impl Iterator<Item = f64>) -> f64 {
    let (mut sum, mut counts) = (0.0, HashMap::<u64, f64>::new());
    for figure in figures {
        sum += figure;
        *counts.entry(figure.to_bits()).or_default() += 1.0;
    }
    // Three standard deviations of evenly spread errors, unless even the worst case is less.
    let likely = (3.0 * counts.values().map(|count| count * count).sum::<f64>()).sqrt();
    ROUNDING * likely.min(counts.values().sum()) / sum
}
