//! How far two times may lie apart by chance.

use std::ops::Add;

use serde::Serialize;

use super::Side;
use super::level::Level;
use crate::profile::{Spread, Subject};
use crate::support::median;

/// No smaller difference counts, unless the user says so.
pub(crate) const FLOOR_S: f64 = 0.1;

const STANDARD_ERRORS: f64 = 3.0;
/// The next run may lie somewhat further out than any so far.
const MARGIN: f64 = 1.5;
/// One end of a range is an outlier beyond this share of the median and this many times the other end's distance.
const OUTLIER_SHARE: f64 = 0.1;
const OUTLIER_FACTOR: f64 = 4.0;

/// Seconds before and after. A side that does not list the row has `None`, which is not 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Figures {
    pub old_s: Option<f64>,
    pub new_s: Option<f64>,
    /// A difference up to this may be chance.
    pub noise_s: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Slower,
    Faster,
    /// Within noise.
    Unchanged,
    New,
    Gone,
}

impl Figures {
    /// Of a row that is new or gone: all the seconds that it brings or takes away.
    pub(crate) fn delta_s(&self) -> f64 {
        self.new_s.unwrap_or(0.0) - self.old_s.unwrap_or(0.0)
    }

    pub(crate) fn ratio(&self) -> Option<f64> {
        Some(self.new_s? / self.old_s.filter(|&old_s| old_s > 0.0)?)
    }

    pub(crate) fn is_significant(&self) -> bool {
        self.delta_s().abs() > self.noise_s
    }

    pub(crate) fn status(&self) -> Status {
        match (self.old_s, self.new_s) {
            (None, Some(_)) => Status::New,
            (Some(_), None) => Status::Gone,
            _ if !self.is_significant() => Status::Unchanged,
            _ if self.delta_s() > 0.0 => Status::Slower,
            _ => Status::Faster,
        }
    }
}

/// One side's time for a row, with what is known of its error.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub seconds: f64,
    /// From counting samples.
    variance: f64,
    /// From repeating the run.
    reach_s: f64,
    /// From the decimals that the report left out.
    rounding_s: f64,
}

impl Reading {
    pub(crate) fn of_rows(side: &Side<'_>, copies: &[Subject]) -> Option<Self> {
        let seconds = side.seconds(copies)?;
        let rows = || copies.iter().map(|&copy| side.row(copy));
        // The count of samples is binomial, and the time is a mean over the threads that ran the row.
        let variance = rows().map(|row| row.elapsed_s().unwrap_or(0.0) / f64::from(row.threads().unwrap_or(1).max(1)));
        let elsewhere = side.run.wall_s.map_or(1.0, |wall_s| (1.0 - seconds / wall_s).clamp(0.0, 1.0));
        let reach = |spread: &Spread| reach_of_range_s(spread.min_s, spread.median_s, spread.max_s);
        let reach_s = rows().filter_map(|row| row.timing()?.spread.as_deref()).map(reach).sum();
        let variance = side.run.sampling_period_s.map_or(0.0, |period_s| variance.sum::<f64>() * period_s * elsewhere);
        Some(Self { seconds, variance, reach_s, rounding_s: 0.0 })
    }

    pub(crate) fn of_clock(seconds: f64, reach_s: f64, rounding_s: f64) -> Self {
        Self { seconds, variance: 0.0, reach_s, rounding_s }
    }

    /// The median of the latest level of several runs, with their spread; and the positions of that level's runs.
    pub(crate) fn of_runs(readings: &[Self]) -> Option<(Self, Vec<usize>)> {
        let level = Level::latest(&readings.iter().map(|reading| reading.seconds).collect::<Vec<_>>())?;
        let typical = |figure: fn(&Self) -> f64| median(level.runs.iter().map(|&at| figure(&readings[at])));
        let variance = typical(|reading| reading.variance)? / level.runs.len() as f64;
        let reach_s = level.reach_s.max(typical(|reading| reading.reach_s)?);
        let rounding_s = typical(|reading| reading.rounding_s)?;
        Some((Self { seconds: level.median_s, variance, reach_s, rounding_s }, level.runs))
    }

    pub(crate) fn compare(old: Option<Self>, new: Option<Self>, floor_s: f64) -> Figures {
        let both = || old.iter().chain(&new);
        let sampling_s = STANDARD_ERRORS * both().map(|reading| reading.variance).sum::<f64>().sqrt();
        let rounding_s = both().map(|reading| reading.rounding_s).sum();
        let noise_s = both().map(|reading| reading.reach_s).fold(sampling_s.max(rounding_s).max(floor_s), f64::max);
        Figures { old_s: old.map(|it| it.seconds), new_s: new.map(|it| it.seconds), noise_s }
    }
}

impl Add for Reading {
    type Output = Self;

    /// Sampling errors are independent, while a slow machine slows all rows at once.
    fn add(self, other: Self) -> Self {
        let (seconds, variance) = (self.seconds + other.seconds, self.variance + other.variance);
        Self {
            seconds,
            variance,
            reach_s: self.reach_s + other.reach_s,
            rounding_s: self.rounding_s + other.rounding_s,
        }
    }
}

/// How far from their median the repetitions of a stability report go. An end that lies far out alone is an outlier.
pub(super) fn reach_of_range_s(least_s: f64, median_s: f64, most_s: f64) -> f64 {
    let (below_s, above_s) = (median_s - least_s, most_s - median_s);
    let (near_s, far_s) = (below_s.min(above_s).max(0.0), below_s.max(above_s));
    let is_outlier = far_s > OUTLIER_SHARE * median_s && far_s > OUTLIER_FACTOR * near_s;
    MARGIN * if is_outlier { 2.0 * near_s } else { far_s }
}
