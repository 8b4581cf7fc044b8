//! Finds in a binary the loops for which a report has no assembly.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::function::ReadFunction;
use crate::binary::elf::Elf;
use crate::profile::{FunctionId, Instruction, Loop, LoopId, Name, Report};

/// The address that a report gives as a loop's start.
pub(crate) type LoopStarts = HashMap<LoopId, u64>;

/// Finds a binary's functions by their names, which it reads when first asked.
pub(super) struct FunctionNames<'a> {
    elf: &'a Elf,
    /// `None` for a name that several have.
    positions: OnceLock<HashMap<Name<'a>, Option<usize>>>,
}

impl<'a> FunctionNames<'a> {
    pub(super) fn new(elf: &'a Elf) -> Self {
        Self { elf, positions: OnceLock::new() }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let positions = self.positions.get_or_init(|| {
            let mut positions = HashMap::new();
            for (position, function) in self.elf.functions().iter().enumerate() {
                positions.entry(Name::of(function.name())).and_modify(|it| *it = None).or_insert(Some(position));
            }
            positions
        });
        *positions.get(&Name::of(name))?
    }
}

/// The assembly of those `loops` of one function that can be told from its others.
pub(super) fn listings(
    report: &Report,
    (function, loops): (FunctionId, &[LoopId]),
    starts: &LoopStarts,
    names: &FunctionNames,
) -> Vec<(LoopId, Vec<Instruction>)> {
    let (function, elf) = (&report[function], names.elf);
    let by_address = || {
        let listed = function.loops.iter().map(|&id| &report[id].listing).chain([&function.listing]);
        let addresses = listed.filter_map(|listing| Some(listing.assembly.first()?.address));
        loops.iter().filter_map(|id| starts.get(id).copied()).chain(addresses).find_map(|it| elf.function_at(it))
    };
    let Some(index) = by_address().or_else(|| names.position(&function.name)) else { return Vec::new() };
    let mut read = ReadFunction::without_assembly(elf, index, "", None);
    read.add_assembly(elf, index);
    let listing = |&id: &LoopId| {
        let candidates =
            read.loops.iter().map(|(_, code)| code).filter(|code| is_same(&report[id], starts.get(&id), code));
        Some((id, only(candidates)?.listing.assembly.clone()))
    };
    loops.iter().filter_map(listing).collect()
}

/// Without a start, lines must do, and then the versions of one source loop cannot be told apart.
fn is_same(reported: &Loop, start: Option<&u64>, ours: &Loop) -> bool {
    let places = reported.place.as_ref().zip(ours.place.as_ref());
    let share_lines = places.map(|(a, b)| a.file_name() == b.file_name() && a.first <= b.last && b.first <= a.last);
    let is_there = match start {
        Some(&start) => share_lines != Some(false) && ours.listing.assembly.iter().any(|it| it.address == start),
        None => share_lines == Some(true),
    };
    is_there && reported.has_inner_loops() == ours.has_inner_loops()
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
