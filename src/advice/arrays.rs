//! How a loop walks each of its arrays, by the names that the source gives them.

use std::collections::BTreeSet;

use super::Advice;
use super::context::RunContext;
use super::input::RuleInput;
use super::machine::{NamedElement, ReadLoop, Subscript, Walk};
use crate::profile::facts::{Step, StreamKind};
use crate::profile::{LoopId, Report};

/// The streams that move alike.
#[derive(Debug, PartialEq)]
pub(crate) struct ArrayWalk {
    /// Empty where the source does not tell. With more names than streams, it tells only that they are among these.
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
    /// That size is a guess.
    pub is_only_moved: bool,
    /// The offsets of the elements that one iteration uses, if there are several.
    pub fields: Vec<u32>,
    pub step: ArrayStep,
    /// In the loop around this one, where it is known and this one skips bytes.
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
        let elements = if arrays.is_empty() { Vec::new() } else { it.elements() };
        let names: Vec<_> = arrays.iter().map(|array| array.names_among(&arrays, &elements)).collect();
        arrays.into_iter().zip(names).map(|(array, names)| ArrayWalk { names, ..array }).collect()
    }
}

impl ArrayWalk {
    /// A stencil makes several streams of one array, but more names than streams would hold one that is not meant.
    fn names_among(&self, all: &[Self], elements: &[NamedElement]) -> Vec<String> {
        let is_stored = |one: &NamedElement| {
            elements.iter().any(|it| it.is_assigned && (&it.array, it.form) == (&one.array, one.form))
        };
        let fitting = elements.iter().filter(|it| self.manner.fits(it.form) && is_stored(it) == self.manner.stores);
        let fitting: Vec<&NamedElement> = fitting.collect();
        let is_rival = |other: &&Self| {
            other.manner.stores == self.manner.stores && fitting.iter().any(|it| other.manner.fits(it.form))
        };
        // Compilers credit a load to any line that uses it, so lines decide only where nothing else does.
        let names = |by_line: bool| {
            let meant = fitting.iter().filter(|it| !by_line || self.lines.contains(&it.line));
            let names = BTreeSet::from_iter(meant.map(|it| it.array.clone()));
            let rivals = all.iter().filter(is_rival).filter(|it| !by_line || !it.lines.is_disjoint(&self.lines));
            let rivals: Vec<_> = rivals.collect();
            let is_sure = rivals.len() == 1 || (by_line && (names.len() == 1 || names.len() > self.streams));
            (is_sure && (1..=rivals.iter().map(|it| it.streams).sum()).contains(&names.len())).then_some(names)
        };
        Vec::from_iter(names(false).or_else(|| names(true)).unwrap_or_default())
    }
}

impl WalkManner {
    fn fits(&self, form: Subscript) -> bool {
        match self.step {
            ArrayStep::Bytes(bytes) if bytes <= self.element.into() => form == Subscript::Next,
            ArrayStep::Bytes(_) => matches!(form, Subscript::AcrossRows | Subscript::OfStruct),
            ArrayStep::Row | ArrayStep::RunTime => form == Subscript::AcrossRows,
            ArrayStep::Indirect => form == Subscript::Indirect,
            ArrayStep::Computed => false,
        }
    }
}

fn manner(walk: &Walk) -> WalkManner {
    let (stream, bytes) = (walk.stream, |step: f64| step.is_finite().then_some(step.round() as u64));
    let is_dense = walk.step.is_some_and(|step| step <= walk.used_bytes());
    WalkManner {
        loads: stream.loads,
        stores: stream.stores,
        element: stream.element,
        is_only_moved: stream.is_only_moved,
        fields: stream.fields.clone(),
        step: match (walk.step, stream.step) {
            (Some(step), _) => bytes(step).map_or(ArrayStep::Row, ArrayStep::Bytes),
            (None, Step::RunTime(_)) => ArrayStep::RunTime,
            (None, Step::Indirect) => ArrayStep::Indirect,
            (None, _) => ArrayStep::Computed,
        },
        outer_bytes: walk.outer_steps.first().copied().flatten().filter(|_| !is_dense).and_then(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;

    fn names<const N: usize>(streams: [Stream; N], source: &str) -> Vec<String> {
        let mut fixture = on(1).with(read(streams).source(source));
        let arrays = fixture.advice().arrays(&fixture.report, LoopId(0));
        arrays.iter().map(|array| array.names.join(" ")).collect()
    }

    #[test]
    fn streams_are_named_only_as_far_as_the_source_tells() {
        let two = || [stream(11_264, 8), stream(8, 0)];
        assert_eq!(names(two(), "s += top[i * ld + x] * rate[i];"), ["top", "rate"]);
        assert_eq!(names(two(), "s += top[i * ld + x] * rate[i] * mass[i];"), ["top", ""]);
        let stencil = [stream(8, 0), stream(8, 0), Stream { stores: true, loads: false, ..stream(8, 0) }];
        assert_eq!(names(stencil, "b[i] = a[i - 9] + a[i + 9];"), ["a", "b"]);
        let of_two_sizes = [stream(8, 0), Stream { element: 4, ..stream(4, 0) }];
        assert_eq!(names(of_two_sizes, "s += a[i] * n[i];"), ["a n", "a n"]);
    }
}
