//! The places in memory that loops use as variables: slots of the stack, and globals that a loop changes.

use std::ops::Range;

use crate::binary::flow::{Graph, Nest};
use crate::binary::instruction::{Effect, Instruction, Operation, Source, Target};
use crate::binary::register::Register;
use crate::profile::facts::Location;

/// Each block has a copy of every slot, so a very large function follows fewer of them.
const MOST_COPIES: usize = 4_000_000;
const WIDEST_SLOT: i64 = 64;

/// An offset from the frame pointer, from the stack pointer as it was at the entry, or from nothing.
type Place = (Option<Register>, i64);

pub(crate) struct Slots {
    /// With their sizes, in order.
    followed: Vec<(Place, u16)>,
    /// How far the stack pointer has moved before each instruction.
    depths: Vec<i64>,
    frame: Frame,
}

#[derive(PartialEq)]
enum Frame {
    /// The function sets the frame pointer.
    Known,
    /// The code is a part of a function and never writes that register, so offsets below it are taken for slots.
    Likely,
    None,
}

impl Slots {
    pub(crate) fn new(code: &[Instruction], graph: &Graph, nest: &Nest) -> Self {
        let mut slots = Self { followed: Vec::new(), depths: depths(code, graph), frame: frame(code) };
        let in_loops =
            nest.loops.iter().flat_map(|it| &it.blocks).flat_map(|&it| graph.blocks[it].instructions.clone());
        let mut followed: Vec<_> = in_loops
            .filter_map(|position| {
                let (place, access) = (slots.place(code, position)?, code[position].memory?);
                let is_variable = if place.0.is_some() { access.loads } else { access.stores };
                // Each register of a pair has a slot of its own.
                let second = code[position].effects().find_map(second_of_pair);
                let bytes = second.map_or(access.bytes, u16::from);
                let second = second.map(|offset| ((place.0, place.1.wrapping_add(offset.into())), bytes));
                is_variable.then_some([Some((place, bytes)), second])
            })
            .flatten()
            .flatten()
            .collect();
        followed.sort_unstable();
        followed.dedup_by_key(|(place, _)| *place);
        followed.truncate(MOST_COPIES / graph.blocks.len());
        slots.followed = followed;
        slots
    }

    /// How many registers and slots there are.
    pub(crate) fn locations(&self) -> usize {
        Register::COUNT + self.followed.len()
    }

    pub(crate) fn is_on_stack(&self, code: &[Instruction], position: usize) -> bool {
        self.place(code, position).is_some_and(|(base, _)| base.is_some())
    }

    /// The slot that starts `offset` bytes into an instruction's access.
    pub(crate) fn at(&self, code: &[Instruction], position: usize, offset: u8) -> Option<usize> {
        let (base, start) = self.place(code, position)?;
        let slot = self.followed.binary_search_by_key(&(base, start.wrapping_add(offset.into())), |it| it.0).ok()?;
        Some(Register::COUNT + slot)
    }

    /// The slots that an instruction writes, wholly or in part.
    pub(crate) fn written(&self, code: &[Instruction], position: usize) -> impl Iterator<Item = usize> {
        let access = code[position].memory.filter(|access| access.stores);
        let (mut near, mut start): (Range<usize>, _) = Default::default();
        if let Some((access, (base, offset))) = access.and_then(|access| Some((access, self.place(code, position)?))) {
            let before = |distance| self.followed.partition_point(|it| it.0 < (base, offset.saturating_add(distance)));
            (near, start) = (before(-WIDEST_SLOT)..before(access.bytes.into()), offset);
        }
        let overlaps =
            move |&slot: &usize| self.followed[slot].0.1.saturating_add(self.followed[slot].1.into()) > start;
        near.filter(overlaps).map(|slot| Register::COUNT + slot)
    }

    /// Where a sampler finds a general register or a slot of the stack when it is at this instruction.
    pub(crate) fn describe(&self, location: usize, position: usize) -> Option<Location> {
        let Some(slot) = location.checked_sub(Register::COUNT) else {
            return (location <= Register::STACK.index()).then_some(Location::Register(location as u8));
        };
        let ((base, offset), bytes) = self.followed[slot];
        let depth = if base? == Register::STACK { self.depths[position] } else { 0 };
        Some(Location::Stack {
            base: base?.index() as u8,
            offset: offset.wrapping_sub(depth),
            bytes: bytes.min(8) as u8,
        })
    }

    fn place(&self, code: &[Instruction], position: usize) -> Option<Place> {
        let access = code[position].memory.filter(|access| access.index.is_none())?;
        let is_in_frame = self.frame == Frame::Known || (self.frame == Frame::Likely && access.offset < 0);
        match access.base {
            Some(Register::STACK) => Some((access.base, access.offset.wrapping_add(self.depths[position]))),
            Some(Register::FRAME) if is_in_frame => Some((access.base, access.offset)),
            Some(_) => None,
            None => Some((None, access.offset)),
        }
    }
}

fn second_of_pair(effect: Effect) -> Option<u8> {
    if let Effect::Set { plus: Source::Memory(offset @ 1..), .. } = effect { Some(offset) } else { None }
}

/// The constant by which an instruction sets `register` from the stack pointer.
fn from_stack_pointer(it: &Instruction, register: Register) -> Option<i64> {
    it.effects().find_map(|effect| match effect {
        Effect::Set { to, left: Source::Constant(left), right: Source::Constant(right), plus, offset }
            if to == Target::Register(register) && plus == Source::Register(Register::STACK) =>
        {
            Some(left.wrapping_mul(right).wrapping_add(offset))
        }
        _ => None,
    })
}

fn frame(code: &[Instruction]) -> Frame {
    let mut writers = code.iter().filter(|it| it.writes.contains(Register::FRAME));
    let restores =
        |it: &Instruction| it.operation == Operation::Stack || it.effects().any(|it| second_of_pair(it).is_some());
    match writers.next() {
        None => Frame::Likely,
        Some(first) if from_stack_pointer(first, Register::FRAME).is_some() && writers.all(restores) => Frame::Known,
        Some(_) => Frame::None,
    }
}

fn depths(code: &[Instruction], graph: &Graph) -> Vec<i64> {
    let mut depths = vec![0; code.len()];
    for (number, block) in graph.blocks.iter().enumerate() {
        let mut depth: i64 = depths[block.instructions.start];
        for position in block.instructions.clone() {
            depths[position] = depth;
            if code[position].writes.contains(Register::STACK) {
                depth = depth.wrapping_add(from_stack_pointer(&code[position], Register::STACK).unwrap_or(0));
            }
        }
        for next in block.successors().filter(|&next| next > number) {
            depths[graph.blocks[next].instructions.start] = depth;
        }
    }
    depths
}
