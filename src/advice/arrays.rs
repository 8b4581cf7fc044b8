//! How a loop walks each of its arrays, by the names that the source gives them.

use std::collections::BTreeSet;

use super::Advice;
use super::context::RunContext;
use super::input::RuleInput;
use super::machine::{ReadLoop, Walk};
use crate::profile::facts::{Step, StreamKind};
use crate::profile::{LoopId, Report};

/// The streams that move alike.
#[derive(Debug, PartialEq)]
pub(crate) struct ArrayWalk {
    /// Empty unless the source leaves no doubt.
    pub names: Vec<String>,
    pub streams: usize,
    pub lines: BTreeSet<u32>,
    pub manner: WalkManner,
}

#[derive(Debug, PartialEq)]
pub(crate) struct WalkManner {
    pub loads: bool,
    pub stores: bool,
    /// In bytes.
    pub element: u32,
    /// The offsets of the elements that one iteration uses, if there are several.
    pub fields: Vec<u32>,
    pub step: ArrayStep,
    /// In the loop around this one, where it is known.
    pub outer_bytes: Option<u64>,
}

/// From one iteration of the source loop to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArrayStep {
    Bytes(u64),
    /// To the next row, whose length only a run can tell.
    Row,
    /// The same each time, but only a run can tell it.
    RunTime,
    Indirect,
    Computed,
}

impl Advice {
    /// Those that move, in the order of the code. Empty where loopbook has not read the loop.
    pub(crate) fn arrays(&self, report: &Report, id: LoopId) -> Vec<ArrayWalk> {
        let input = RuleInput::new(RunContext::new(report, &self.facts), id.into());
        let Some(it) = ReadLoop::of(&input) else { return Vec::new() };
        let mut arrays: Vec<ArrayWalk> = Vec::new();
        for walk in it.walks().iter().filter(|it| it.stream.kind != StreamKind::Invariant && it.step != Some(0.0)) {
            let (manner, lines) = (manner(walk), it.lines([walk.stream.instruction]));
            match arrays.iter_mut().find(|array| array.manner == manner) {
                Some(array) => {
                    array.streams += 1;
                    array.lines.extend(lines);
                }
                None => arrays.push(ArrayWalk { names: Vec::new(), streams: 1, lines, manner }),
            }
        }
        arrays
    }
}

fn manner(walk: &Walk) -> WalkManner {
    let (stream, bytes) = (walk.stream, |step: f64| step.is_finite().then_some(step.round() as u64));
    WalkManner {
        loads: stream.loads,
        stores: stream.stores,
        element: stream.element,
        fields: stream.fields.clone(),
        step: match (walk.step, stream.step) {
            (Some(step), _) => bytes(step).map_or(ArrayStep::Row, ArrayStep::Bytes),
            (None, Step::RunTime(_)) => ArrayStep::RunTime,
            (None, Step::Indirect) => ArrayStep::Indirect,
            (None, _) => ArrayStep::Computed,
        },
        outer_bytes: walk.outer_steps.first().copied().flatten().and_then(bytes),
    }
}
