//! One of the program's own functions, as far as placing its samples needs it.

use std::collections::HashSet;

use crate::binary::elf::Elf;
use crate::binary::image::Image;
use crate::binary::instruction::{Flow, Instruction};
use crate::profile::facts::LoopFacts;
use crate::profile::{Function, Loop};
use crate::read::machine_code::ReadFunction;

pub(crate) struct Analysed {
    pub function: Function,
    /// A parent comes before its children, and is a position in this list.
    pub loops: Vec<(LoopFacts, Loop)>,
    /// In order of address, each with the innermost loop around it.
    instructions: Vec<(Instruction, Option<usize>)>,
    /// Where jumps and branches lead.
    targets: HashSet<u64>,
}

impl Analysed {
    pub(crate) fn new(ReadFunction { function, loops, instructions, .. }: ReadFunction) -> Self {
        let target = |instruction: &Instruction| match instruction.flow {
            Flow::Jump(target) | Flow::Branch(target, _) => Some(target),
            _ => None,
        };
        let targets = instructions.iter().filter_map(target).collect();
        let mut instructions: Vec<_> = instructions.into_iter().map(|instruction| (instruction, None)).collect();
        for (index, (facts, _)) in loops.iter().enumerate() {
            for &(start, end) in &facts.ranges {
                let [first, past] = [start, end].map(|edge| instructions.partition_point(|(it, _)| it.address < edge));
                instructions[first..past].iter_mut().for_each(|(_, code)| *code = Some(index));
            }
        }
        Self { function, loops, instructions, targets }
    }

    /// The instruction that holds `address`, and its loop.
    pub(crate) fn at(&self, address: u64) -> Option<&(Instruction, Option<usize>)> {
        let after = self.instructions.partition_point(|(instruction, _)| instruction.address <= address);
        self.instructions[..after].last().filter(|(instruction, _)| address < instruction.end())
    }

    /// A timer's interrupt waits for the slow instruction, and then reports the next. Where a jump leads to that one,
    /// the instruction before it is not known.
    pub(crate) fn without_skid(&self, address: u64) -> u64 {
        let before = self.at(address.wrapping_sub(1)).filter(|_| !self.targets.contains(&address));
        let leads_here = |flow| matches!(flow, Flow::Next | Flow::Branch(..) | Flow::Call(_));
        before.filter(|(before, _)| leads_here(before.flow)).map_or(address, |(before, _)| before.address)
    }

    /// The name under which the call at `address` enters another file.
    pub(crate) fn imported_callee<'a>(&self, address: u64, elf: &'a Elf) -> Option<&'a str> {
        let target = self.at(address)?.0.callee()?;
        elf.callee(target)?.function.is_none().then(|| Image::callee(elf, target))?
    }

    /// A loop's instructions, without those of its inner loops.
    pub(crate) fn body(&self, code: usize) -> Vec<Instruction> {
        self.instructions.iter().filter(|(_, own)| *own == Some(code)).map(|&(instruction, _)| instruction).collect()
    }
}
