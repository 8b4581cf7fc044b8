//! What the times of two variants that took turns say, and whether more turns are needed.

use super::results::TrialVerdict;
use crate::measure::LEAST_SAMPLES;
use crate::measure::stats::{Change, Median};

/// A smaller gain is not worth a change.
pub(super) const LEAST_GAIN: f64 = 1.03;
/// From so many pairs on, the interval holds the true median 95 times in 100.
const ENOUGH_PAIRS: usize = 6;
/// So many allow for one run that was disturbed.
const PAIRS_WITH_AN_OUTLIER: usize = 9;
/// Noise seldom makes one run of a program this much longer than the next.
const BEYOND_NOISE: f64 = 1.5;

/// A speedup from so many pairs of runs.
#[derive(Debug, Clone, Copy)]
pub(super) struct PairedSpeedup {
    pub ratio: Median,
    pub pairs: usize,
}

impl PairedSpeedup {
    pub(super) fn of(before: &[f64], after: &[f64]) -> Option<Self> {
        Some(Self { ratio: Median::of_ratios(before, after)?, pairs: before.len().min(after.len()) })
    }

    /// The fewer the pairs, the further from 1 each must lie.
    pub(super) fn verdict(self) -> TrialVerdict {
        let margin = match self.pairs {
            ..=1 => BEYOND_NOISE,
            2 => 1.2,
            3..ENOUGH_PAIRS => 1.08,
            _ => 1.0,
        };
        match Change::of(Median { low: self.ratio.low / margin, high: self.ratio.high * margin, ..self.ratio }) {
            Change::Faster(_) => TrialVerdict::Faster,
            Change::Slower(_) => TrialVerdict::Slower,
            Change::None => TrialVerdict::NoDifference,
        }
    }

    pub(super) fn pays(self, price: f64) -> bool {
        self.verdict() == TrialVerdict::Faster && self.ratio.median >= LEAST_GAIN.max(price)
    }

    /// The best of several trials may owe a modest gain over a few pairs to luck.
    pub(super) fn may_be_luck(self) -> bool {
        self.pairs < ENOUGH_PAIRS && self.ratio.low < BEYOND_NOISE
    }

    /// The verdict on a change that has paid before, and so needs no margin.
    pub(super) fn second_verdict(self) -> TrialVerdict {
        Self { pairs: ENOUGH_PAIRS, ..self }.verdict()
    }

    /// Whether another turn would hardly change what is done. While turns are cheap, they go on regardless.
    pub(super) fn is_settled(self, are_turns_cheap: bool) -> bool {
        let Median { median, high, .. } = self.ratio;
        match self.verdict() {
            _ if self.pairs >= LEAST_SAMPLES => true,
            _ if are_turns_cheap => false,
            TrialVerdict::Slower => true,
            TrialVerdict::Faster => self.pairs >= 3,
            _ => match self.pairs {
                ..=1 => false,
                2 => high < LEAST_GAIN.powi(2) && median < LEAST_GAIN,
                3..ENOUGH_PAIRS => median < LEAST_GAIN,
                ENOUGH_PAIRS..PAIRS_WITH_AN_OUTLIER => median < LEAST_GAIN.powi(2),
                _ => true,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turns taken and the verdict, for runs that take these times in a circle against 1 s.
    fn outcome(times: &[f64], are_turns_cheap: bool) -> (usize, TrialVerdict) {
        let times: Vec<f64> = times.iter().copied().cycle().take(20).collect();
        let mut after_each = (1..).filter_map(|pairs| PairedSpeedup::of(&[1.0; 20], &times[..pairs]));
        after_each.find(|it| it.is_settled(are_turns_cheap)).map(|it| (it.pairs, it.verdict())).unwrap()
    }

    #[test]
    fn clear_cases_take_few_turns_and_close_ones_many() {
        assert_eq!(outcome(&[2.0], false), (1, TrialVerdict::Slower));
        assert_eq!(outcome(&[0.99, 1.01], false), (2, TrialVerdict::NoDifference));
        assert_eq!(outcome(&[0.5], false), (3, TrialVerdict::Faster));
        assert_eq!(outcome(&[0.95], false), (6, TrialVerdict::Faster));
        assert_eq!(outcome(&[0.9, 0.9, 1.1], false), (9, TrialVerdict::NoDifference));
        assert_eq!(outcome(&[0.5], true), (11, TrialVerdict::Faster));
    }
}
