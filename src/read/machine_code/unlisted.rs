//! Finds in a binary the loops for which a report has no assembly.

use std::collections::HashMap;

use super::function::read_function;
use crate::binary::elf::Elf;
use crate::profile::{FunctionId, Instruction, Loop, LoopId, Name, Report};

/// The address that a report gives as a loop's start.
pub(crate) type LoopStarts = HashMap<LoopId, u64>;

/// The assembly of those `loops` of one function that can be told from its others.
pub(super) fn listings(
    report: &Report,
    (function, loops): (FunctionId, &[LoopId]),
    starts: &LoopStarts,
    elf: &Elf,
) -> Vec<(LoopId, Vec<Instruction>)> {
    let function = &report[function];
    let by_address = || {
        let listed = function.loops.iter().map(|&id| &report[id].listing).chain([&function.listing]);
        let addresses = listed.filter_map(|listing| Some(listing.assembly.first()?.address));
        loops.iter().filter_map(|id| starts.get(id).copied()).chain(addresses).find_map(|it| elf.function_at(it))
    };
    let by_name = || {
        let name = Name::of(&function.name);
        only((0..elf.functions().len()).filter(|&index| Name::of(elf.functions()[index].name()) == name))
    };
    let Some(index) = by_address().or_else(by_name) else { return Vec::new() };
    let ours = read_function(elf, index, "", None).loops;
    let listing = |&id: &LoopId| {
        let candidates = ours.iter().map(|(_, code)| code).filter(|code| is_same(&report[id], starts.get(&id), code));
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
