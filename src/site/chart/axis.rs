//! The one way to make an axis. plotters hangs or panics on a range that is empty, reversed or not finite.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use crate::text::number;

/// Sizes outside these bounds are no measurements.
const SMALLEST: f64 = 1e-12;
const LARGEST: f64 = 1e15;
pub(super) const MOST_TICKS: usize = 7;

#[derive(Debug, Clone, Copy)]
pub(super) struct Axis {
    low: f64,
    high: f64,
    log: bool,
    /// Every value is a whole number, so every tick must be.
    whole: bool,
}

impl Axis {
    /// Spans the values, and zero unless it is logarithmic. `None` when no value can be drawn.
    pub(crate) fn spanning(values: impl IntoIterator<Item = f64>, log: bool) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().filter(|&value| Self::can_show(value, log)).collect();
        let (low, high) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
        let (low, high) = if log { (low / 1.25, high * 1.25) } else { (low.min(0.0), high.max(0.0)) };
        let high = if high - low < SMALLEST { low + 1.0 } else { high };
        Some(Self { low, high, log, whole: values.iter().all(|value| value.fract() == 0.0) })
    }

    /// Spans the values with a margin, which is wide enough not to make much of a small wobble.
    pub(crate) fn around(values: impl IntoIterator<Item = f64> + Clone) -> Option<Self> {
        let axis = Self::spanning(values.clone(), false)?;
        let least = values.into_iter().filter(|&value| Self::can_show(value, false)).reduce(f64::min)?;
        let margin = 0.05 * (axis.high - axis.low);
        Some(Self { low: (least - margin).max(axis.low), high: axis.high + margin, whole: false, ..axis })
    }

    /// For things that are numbered from 1.
    pub(crate) fn counting(count: usize) -> Self {
        Self { low: 0.5, high: count.max(1) as f64 + 0.5, log: false, whole: true }
    }

    pub(crate) fn can_show(value: f64, log: bool) -> bool {
        value.abs() <= LARGEST && (!log || value >= SMALLEST)
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let (low, high) = (self.position(self.low), self.position(self.high));
        ((self.position(value) - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Few enough for their labels to fit on a phone.
    pub(crate) fn ticks(&self) -> Vec<f64> {
        self.key_points(MOST_TICKS)
    }

    fn position(&self, value: f64) -> f64 {
        if self.log { value.max(SMALLEST).ln() } else { value }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let most = hint.max_num_points();
        if !self.log {
            let mut ticks = RangedCoordf64::from(self.range()).key_points(most);
            ticks.retain(|tick| !self.whole || (tick - tick.round()).abs() < 1e-9);
            return ticks;
        }
        let base: f64 = if self.high / self.low <= 600.0 { 2.0 } else { 10.0 };
        let powers = self.low.log(base).ceil() as i32..self.high.log(base).floor() as i32 + 1;
        let step = powers.len().div_ceil(most.max(1)).max(1);
        powers.step_by(step).map(|power| base.powi(power)).take(most).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

pub(super) fn tick(value: &f64) -> String {
    match value.abs() {
        size if (SMALLEST..1.0).contains(&size) => {
            format!("{:.1e}", value).parse::<f64>().unwrap_or(0.0).to_string().replace('-', "−")
        }
        _ => number::plain((value * 100.0).round() / 100.0),
    }
}
