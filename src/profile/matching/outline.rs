//! A report as the matcher sees it: functions and loops of the source, each with its binary copies.

use std::collections::HashMap;
use std::hash::Hash;

use super::unit::Unit;
use super::{Certainty, lines};
use crate::profile::{FunctionId, LoopId, Name, Place, Report, Run, Subject};

/// Build it once for many questions.
pub(crate) struct Outline<'a> {
    pub report: &'a Report,
    pub(super) functions: Vec<Unit<'a>>,
    pub(super) loops: Vec<Unit<'a>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        Self::of(report, |_| true)
    }

    /// Only what `run` measured.
    pub(crate) fn of_run(report: &'a Report, run: &Run) -> Self {
        Self::of(report, |subject| run.timing(subject).is_some())
    }

    fn of(report: &'a Report, is_wanted: impl Fn(Subject) -> bool) -> Self {
        let mut functions = Units::default();
        let mut unit_of = vec![None; report.functions.len()];
        for id in report.function_ids() {
            let function = &report[id];
            if !is_wanted(id.into()) && !function.loops.iter().any(|&id| is_wanted(id.into())) {
                continue;
            }
            let (name, module, place) = (Name::of(&function.name), function.module.as_deref(), function.place.as_ref());
            let apart = (name.is_cut || name.family.is_empty()).then_some(id);
            let (in_kernel, function) = (function.in_kernel, functions.all.len());
            let unit = Unit { members: Vec::new(), name, module, in_kernel, place, is_outer: false, function };
            unit_of[id.0] = Some(functions.add((name, module, unit.file(), apart), unit, id.into()));
        }
        let mut loops = Units::default();
        for id in report.loop_ids().filter(|&id| is_wanted(id.into())) {
            let code = &report[id];
            let Some(function) = unit_of[code.function.0] else { continue };
            let (place, is_outer) = (code.place.as_ref(), code.has_inner_loops());
            let start = place.map(|place| (&place.file, place.first, is_outer)).ok_or(id);
            loops.add(
                (function, start),
                Unit { members: Vec::new(), place, is_outer, ..functions.all[function] },
                id.into(),
            );
        }
        Self { report, functions: functions.finish(report), loops: loops.finish(report) }
    }

    /// Every binary copy of a loop or a function, which a comparison adds up; the hottest first.
    pub(crate) fn copies(&self, subject: Subject) -> &[Subject] {
        let units = if subject.as_loop().is_some() { &self.loops } else { &self.functions };
        units.iter().find(|unit| unit.members.contains(&subject)).map_or(&[], |unit| &unit.members)
    }

    /// The loop that lay at `place` in `function` when an earlier profile was taken; of its versions, the hottest.
    pub(crate) fn find_loop(&self, function: &str, place: &Place) -> Option<(LoopId, Certainty)> {
        let wanted = Unit::wanted(Name::of(function), Some(place));
        // Nothing says whether it held other loops, so that must not count against a candidate of other lines.
        let candidates = self.loops.iter().filter(|unit| unit.file() == wanted.file());
        let is_twin = |unit: &Unit<'_>| {
            unit.place.is_some_and(|own| own.last - own.first == place.last.saturating_sub(place.first))
        };
        let candidates: Vec<Unit<'_>> =
            candidates.map(|unit| Unit { is_outer: unit.is_outer && is_twin(unit), ..unit.clone() }).collect();
        let &(_, found, certainty) = lines::align(&[wanted], &candidates).first()?;
        Some((candidates[found].members[0].as_loop()?, certainty))
    }

    /// The function that an earlier profile called `name`. Its lines, if known, tell parallel regions apart.
    pub(crate) fn find_function(&self, name: &str, place: Option<&Place>) -> Option<(FunctionId, Certainty)> {
        let name = Name::of(name);
        let wanted = [Unit::wanted(name, place)];
        let by_lines = || lines::align(&wanted, &self.functions).pop();
        let by_name = || super::functions::pair(&wanted, &self.functions, &[]).pop();
        let (_, found, certainty) = if name.is_telling() { by_name() } else { by_lines().or_else(by_name) }?;
        Some((self.report.function_of(self.functions[found].members[0]), certainty))
    }
}

/// Gathers binary copies under a key that they share.
struct Units<'a, Key> {
    all: Vec<Unit<'a>>,
    positions: HashMap<Key, usize>,
}

impl<Key> Default for Units<'_, Key> {
    fn default() -> Self {
        Self { all: Vec::new(), positions: HashMap::new() }
    }
}

impl<'a, Key: Hash + Eq> Units<'a, Key> {
    fn add(&mut self, key: Key, unit: Unit<'a>, member: Subject) -> usize {
        let position = *self.positions.entry(key).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(unit);
        }
        self.all[position].members.push(member);
        position
    }

    fn finish(mut self, report: &'a Report) -> Vec<Unit<'a>> {
        let heat = |&subject: &Subject| report.first_row(subject).coverage().unwrap_or(0.0);
        let reach = |&subject: &Subject| report.place(subject).map(|place| place.last);
        for unit in self.all.iter_mut().filter(|unit| unit.members.len() > 1) {
            unit.members.sort_by(|a, b| heat(b).total_cmp(&heat(a)).then(reach(b).cmp(&reach(a))));
            unit.place = report.place(unit.members[0]);
        }
        self.all
    }
}
