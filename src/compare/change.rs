//! How one function or loop differs between two runs.

use super::Figures;
use crate::profile::matching::Pair;

/// One function or source loop on both sides.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub pair: Pair,
    pub figures: Figures,
}

#[derive(Debug, Clone)]
pub(crate) struct FunctionChange {
    pub own: Change,
    /// The loops that it holds now and those that are gone from it, the largest change first.
    pub loops: Vec<Change>,
    /// The change in its time outside loops.
    pub rest_s: f64,
}

impl FunctionChange {
    /// Its change, without the time that loops brought along or took with them when they changed function.
    pub(crate) fn net_s(&self) -> f64 {
        self.rest_s + self.loops.iter().map(|change| change.figures.delta_s()).sum::<f64>()
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.own.figures.old_s.or(self.own.figures.new_s).is_some()
    }

    /// Itself, then its loops.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        [&self.own].into_iter().chain(&self.loops)
    }

    pub(super) fn size_s(&self) -> f64 {
        self.changes().map(|change| change.figures.delta_s().abs()).fold(0.0, f64::max)
    }
}
