//! How far a loop steps through each array, and the traffic that this makes.

use super::ReadLoop;
use crate::advice::pace::Cost;
use crate::profile::facts::{self, Step, Stream, StreamKind};

pub(crate) const LINE_BYTES: f64 = facts::LINE_BYTES as f64;
/// Prefetchers follow no longer step.
const PREFETCHED_UP_TO: f64 = 2048.0;

/// A stream with its steps in bytes, from the code or else from the samples.
pub(crate) struct Walk<'a> {
    pub stream: &'a Stream,
    /// From one iteration of the source loop to the next. It is infinite where it is known only to be a whole row.
    pub step: Option<f64>,
    /// The same for each loop around this one, the nearest first.
    pub outer_steps: Vec<Option<f64>>,
}

impl Walk<'_> {
    pub(crate) fn used_bytes(&self) -> f64 {
        self.stream.used_bytes() as f64
    }

    /// The bytes of the cache lines that a step of this length brings in.
    pub(super) fn fetched_bytes(&self, step: f64) -> f64 {
        step.min(LINE_BYTES + f64::from(self.stream.fields.iter().copied().max().unwrap_or(0)))
    }
}

/// The bytes and the jumps of an iteration, if each stream took the step that is given for it.
pub(crate) fn traffic(walks: &[Walk], step_of: impl Fn(&Walk) -> Option<f64>) -> Cost {
    let mut cost = Cost::default();
    for walk in walks {
        let unknown = if walk.stream.kind == StreamKind::Indirect { LINE_BYTES } else { walk.used_bytes() };
        let step = step_of(walk).unwrap_or(unknown);
        // A line that is written is first read, and later written back.
        cost.bytes += walk.fetched_bytes(step) * if walk.stream.stores { 2.0 } else { 1.0 };
        cost.jumps += f64::from(step > PREFETCHED_UP_TO);
    }
    cost
}

impl<'a> ReadLoop<'a> {
    pub(crate) fn walks(self) -> Vec<Walk<'a>> {
        let length = |bytes: i64| bytes.unsigned_abs() as f64;
        let walk = |stream: &'a Stream| {
            let seen = self.observed().and_then(|it| it.streams.iter().find(|it| it.instruction == stream.instruction));
            let outer = |(level, step): (usize, &Step)| match *step {
                Step::Bytes(bytes) => Some(bytes),
                _ => *seen?.outer_steps.get(level)?,
            };
            let known: Vec<_> = stream.outer_steps.iter().enumerate().map(|it| outer(it).map(length)).collect();
            let step = stream.stride.map(length).or_else(|| Some(length(seen?.step?) / self.unroll()));
            // If one loop of a nest moves by a constant, a loop that moves by a variable crosses the rows.
            let has_constant = known.iter().chain([&step]).any(|&step| step > Some(0.0));
            let or_row = |step: Option<f64>, code: &Step| {
                step.or((has_constant && matches!(code, Step::RunTime(_))).then_some(f64::INFINITY))
            };
            let outer_steps = known.iter().zip(&stream.outer_steps).map(|(&step, code)| or_row(step, code)).collect();
            Walk { stream, step: or_row(step, &stream.step), outer_steps }
        };
        self.plainest_streams().iter().map(walk).collect()
    }

    /// Vector code may compute addresses in ways that hide a stride, which the loop's scalar version shows.
    fn plainest_streams(self) -> &'a [Stream] {
        let is_plain = |streams: &[Stream]| streams.iter().all(|it| it.kind != StreamKind::Irregular);
        let report = self.input.context.report;
        let siblings = self.input.loop_id().into_iter().flat_map(|id| report.versions(id)).map(|&id| &report[id]);
        let siblings = siblings.filter(|it| it.parent == self.code.parent).filter_map(|it| it.facts.as_deref());
        let mut all = [self.facts].into_iter().chain(siblings).map(|facts| facts.streams.as_slice());
        all.find(|streams| is_plain(streams)).unwrap_or(&self.facts.streams)
    }
}
