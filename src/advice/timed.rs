//! What timings of the bundled kernels add to the gain model.

use std::collections::HashMap;

use super::FixKind;
use crate::profile::Subject;
use crate::text;
use crate::text::{Text, number};

/// For one report.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Timed {
    /// For each run, if its processor has been timed.
    pub rooflines: Vec<Option<Roofline>>,
    /// For each loop, the changes that were made to it in its port.
    pub ports: HashMap<Subject, Vec<TimedPort>>,
}

/// The ceilings of one thread, while all the threads of a run are busy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Roofline {
    pub triad_gb_s: f32,
    pub peak_gflop_s: f32,
}

/// What one change gave on the port of a loop.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TimedPort {
    /// The ids of the kinds of fix that the change amounts to.
    pub fixes: &'static [&'static str],
    /// The least and the most, over the machines and sizes that were timed.
    pub speedups: (f64, f64),
}

impl TimedPort {
    /// The one that makes the earliest of these changes.
    pub(super) fn making(ports: &[Self], kinds: &[FixKind]) -> Option<Self> {
        kinds.iter().find_map(|kind| ports.iter().copied().find(|port| port.fixes.contains(&kind.id())))
    }
}

impl Roofline {
    /// The triad counts 24 bytes for each element, and moves 32: the line that it writes is read first.
    pub(super) fn bytes_per_ns(self) -> f64 {
        f64::from(self.triad_gb_s) * 32.0 / 24.0
    }

    pub(super) fn text(self) -> Text {
        text!(
            "The ceilings are those that `loopbook bench` measured on this processor: {} GB/s from memory and {} \
             GFLOP/s for each thread.",
            number::rough(self.triad_gb_s.into()),
            number::rough(self.peak_gflop_s.into())
        )
    }
}
