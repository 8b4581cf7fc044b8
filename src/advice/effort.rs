//! How much work a change is, and the order of a plan that follows from it.

use std::cmp::Ordering;

use super::{FixKind, Gain};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Effort {
    /// The change is written, checked and timed.
    Ready,
    Rebuild,
    FewLines,
    #[default]
    Rewrite,
    /// It reaches all the code that uses some data.
    Redesign,
}

impl Effort {
    pub(super) fn of(kind: FixKind) -> Self {
        use FixKind::*;
        match kind {
            Flags | NoErrno => Self::Rebuild,
            Interchange | SimdReduction | NoAlias | Reciprocal | SinglePrecision | Schedule => Self::FewLines,
            StructOfArrays | SmallerData | Locality | Partition | OverlapMessages => Self::Redesign,
            _ => Self::Rewrite,
        }
    }

    /// It ranks with a rewrite that saves this many times as much.
    pub(super) const fn weight(self) -> f64 {
        match self {
            Self::Ready | Self::Rebuild => 2.0,
            Self::FewLines => 1.25,
            Self::Rewrite => 1.0,
            Self::Redesign => 0.8,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready to apply",
            Self::Rebuild => "a rebuild",
            Self::FewLines => "a few lines",
            Self::Rewrite => "a local rewrite",
            Self::Redesign => "a wider change",
        }
    }
}

/// Where work stands in a plan.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Priority {
    pub uses_more_cores: bool,
    pub gain: Gain,
    pub effort: Effort,
}

impl Priority {
    /// By gain for the effort, and more cores after all that does less work.
    pub(crate) fn rank(self, other: Self) -> Ordering {
        let weighted = |it: Self| it.gain.scaled(it.effort.weight());
        self.uses_more_cores.cmp(&other.uses_more_cores).then(weighted(self).rank(weighted(other)))
    }
}
