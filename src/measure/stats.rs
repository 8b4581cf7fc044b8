//! Medians with their intervals, doubts about them, and what a ratio of times says.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::words;
use crate::support::median;

/// A median, within an interval that holds the true one at least 95 times in 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Median {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Median {
    /// Uses order statistics, which assume no distribution. Under six samples, the interval is their range.
    pub(crate) fn of(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let outside = samples_outside(sorted.len());
        let (low, high) = (sorted[outside], sorted[last - outside]);
        Some(Self { median: median(sorted)?, low, high })
    }

    /// The interval of a median of seconds: `4.21 to 4.40 ms`.
    pub(crate) fn time_interval(self) -> String {
        let (unit, scale) = words::time_unit(self.median);
        format!("{} to {} {unit}", words::figure(self.low * scale), words::figure(self.high * scale))
    }

    /// The speed-up from samples that were taken in pairs.
    pub(crate) fn of_ratios(before: &[f64], after: &[f64]) -> Option<Self> {
        Self::of(&before.iter().zip(after).map(|(before, after)| before / after).collect::<Vec<_>>())
    }

    /// The speed-up from times that were not taken in pairs: the widest that both intervals allow.
    pub(crate) fn over(self, after: Self) -> Self {
        Self { median: self.median / after.median, low: self.low / after.high, high: self.high / after.low }
    }
}

/// Why a timing is not to be quoted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Doubt {
    Busy,
    Unsteady,
}

impl Doubt {
    pub(crate) fn of(was_busy: bool, times: impl IntoIterator<Item = Median>) -> Option<Self> {
        let is_unsteady = times.into_iter().any(|time| time.high > 2.0 * time.low);
        was_busy.then_some(Self::Busy).or(is_unsteady.then_some(Self::Unsteady))
    }

    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Self::Busy => "Unreliable: other programs kept the machine busy.",
            Self::Unsteady => "Unreliable: the samples lie far apart.",
        }
    }
}

/// How many samples each end of the interval leaves out: the binomial tail stays within 2.5 %.
fn samples_outside(count: usize) -> usize {
    let mut log_term = -(count as f64) * 2f64.ln();
    let mut tail = 0.0;
    for rank in 0..count {
        tail += log_term.exp();
        if tail > 0.025 {
            return rank.saturating_sub(1);
        }
        log_term += ((count - rank) as f64 / (rank + 1) as f64).ln();
    }
    0
}

/// How a variant's time compares with the baseline's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Faster(f64),
    Slower(f64),
    None,
}

impl Change {
    /// Where the code happens to lie in memory moves a time by as much as this.
    const NOISE: f64 = 1.02;

    pub(crate) fn of(speedup: Median) -> Self {
        if speedup.low > 1.0 && speedup.median >= Self::NOISE {
            Self::Faster(speedup.median)
        } else if speedup.high < 1.0 && speedup.median.recip() >= Self::NOISE {
            Self::Slower(speedup.median.recip())
        } else {
            Self::None
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Faster(factor) => write!(f, "{}× faster", words::figure(factor)),
            Self::Slower(factor) => write!(f, "{}× slower", words::figure(factor)),
            Self::None => f.write_str("no measurable difference"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranks(count: u32) -> Option<(f64, f64, f64)> {
        let samples: Vec<f64> = (1..=count).rev().map(f64::from).collect();
        Median::of(&samples).map(|estimate| (estimate.low, estimate.median, estimate.high))
    }

    #[test]
    fn intervals_have_the_ranks_of_the_sign_test() {
        assert_eq!(ranks(0), None);
        assert_eq!(ranks(1), Some((1.0, 1.0, 1.0)));
        assert_eq!(ranks(4), Some((1.0, 2.5, 4.0)));
        assert_eq!(ranks(11), Some((2.0, 6.0, 10.0)));
        assert_eq!(ranks(21), Some((6.0, 11.0, 16.0)));
        assert_eq!(ranks(10_000), Some((4902.0, 5000.5, 5099.0)));
    }

    #[test]
    fn pairs_cancel_a_drift_that_both_variants_share() {
        let after: Vec<f64> = (1..=11).map(f64::from).collect();
        let before: Vec<f64> = after.iter().map(|time| time * 1.5).collect();
        assert_eq!(Change::of(Median::of_ratios(&before, &after).unwrap()), Change::Faster(1.5));
        let unpaired = Median::of(&before).unwrap().over(Median::of(&after).unwrap());
        assert_eq!(Change::of(unpaired), Change::None);
    }

    #[test]
    fn slowdowns_and_ties_are_named() {
        let words = |low, median, high| Change::of(Median { median, low, high }).to_string();
        assert_eq!(words(0.4, 0.5, 0.6), "2.00× slower");
        assert_eq!(words(0.99, 1.3, 1.4), "no measurable difference");
        assert_eq!(words(1.001, 1.005, 1.01), "no measurable difference");
        assert_eq!(words(1.2, 1.25, 1.3), "1.25× faster");
    }
}
