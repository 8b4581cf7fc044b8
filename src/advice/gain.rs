//! Seconds saved, as a range, and how sure a diagnosis is.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::Add;

use crate::text::{self, Text};

/// Seconds of wall time that a change may save.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Gain {
    pub low_s: f64,
    pub high_s: f64,
    /// All of it was measured on the user's program.
    pub is_tried: bool,
}

impl Gain {
    /// Whatever the report's figures were, the range is in order and not negative.
    pub(super) fn new(low_s: f64, high_s: f64) -> Self {
        let high_s = if high_s > 0.0 { high_s } else { 0.0 };
        Self { low_s: if low_s > 0.0 { low_s.min(high_s) } else { 0.0 }, high_s, is_tried: false }
    }

    pub(super) fn tried(saved_s: f64) -> Self {
        Self { is_tried: true, ..Self::new(saved_s, saved_s) }
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self::new(self.low_s * factor, self.high_s * factor)
    }

    pub(super) fn at_most(self, limit_s: f64) -> Self {
        if self.is_tried { self } else { Self::new(self.low_s, self.high_s.min(limit_s)) }
    }

    pub(crate) fn is_nothing(self) -> bool {
        self.high_s == 0.0
    }

    /// What rankings go by.
    pub(crate) fn middle_s(self) -> f64 {
        self.low_s.midpoint(self.high_s)
    }

    /// The order of a ranking: the larger gain comes first.
    pub(crate) fn rank(self, other: Self) -> Ordering {
        other.middle_s().total_cmp(&self.middle_s())
    }

    /// The classes of a table's cell that shows it.
    pub(crate) fn class(self) -> &'static str {
        if self.is_tried { "measured tried" } else { "estimated" }
    }

    /// `3.1 to 6.2 s`.
    pub(crate) fn text(self) -> Text {
        match self.is_tried {
            true => text::tried(text::number::seconds(self.high_s)),
            false => text::estimate(self.low_s, self.high_s),
        }
    }

    /// `8.2 to 16.3 %` of a run.
    pub(crate) fn share_of(self, wall_s: f64) -> Text {
        if self.is_tried {
            return text::tried(text::number::percent((100.0 * self.high_s / wall_s).round()));
        }
        // A range whose seconds read "up to" does so in percent too.
        let low_s = if self.low_s < text::number::LEAST_SHOWN { 0.0 } else { self.low_s };
        let range = text::number::range(100.0 * low_s / wall_s, 100.0 * self.high_s / wall_s, "%");
        Text::Figure(text::Basis::Estimated, range)
    }
}

impl Add for Gain {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let is_tried =
            (self.is_tried || other.is_tried) && [self, other].iter().all(|it| it.is_tried || it.is_nothing());
        Self { low_s: self.low_s + other.low_s, high_s: self.high_s + other.high_s, is_tried }
    }
}

impl Sum for Gain {
    fn sum<I: Iterator<Item = Self>>(gains: I) -> Self {
        gains.fold(Self::default(), Add::add)
    }
}

/// How sure the diagnosis is. It says nothing of the gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    /// Inferred from missing or indirect evidence.
    Low,
    /// Read from the machine code.
    Medium,
    /// Measured.
    High,
}

impl Confidence {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    pub(super) fn lowered(self) -> Self {
        if self == Self::High { Self::Medium } else { Self::Low }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_and_percent_agree_on_whether_a_range_starts_at_nothing() {
        let words = |gain: Gain| format!("{}, {}", gain.text(), gain.share_of(1.0));
        assert_eq!(words(Gain::new(0.001, 0.4)), "up to 0.40 s, up to 40.0 %");
        assert_eq!(words(Gain::new(0.1, 0.4)), "0.10 to 0.40 s, 10.0 to 40.0 %");
    }
}
