//! One of the program's own functions, as far as placing its samples needs it.

use std::collections::HashSet;

use crate::binary::Cpu;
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
    /// Its position in [`Elf::functions`].
    pub index: usize,
    cpu: &'static Cpu,
    /// In order of address.
    placed: Vec<Placed>,
    /// Where jumps and branches lead.
    targets: HashSet<u64>,
}

/// What is kept of an instruction. A large program has millions on its stacks.
pub(crate) struct Placed {
    pub address: u64,
    length: u8,
    /// It may go on to the next instruction.
    leads_on: bool,
    code: Option<u32>,
    callee: Option<u64>,
}

impl Placed {
    /// The innermost loop around it.
    pub(crate) fn code(&self) -> Option<usize> {
        self.code.map(|code| code as usize)
    }
}

impl Analysed {
    pub(crate) fn new(index: usize, ReadFunction { function, loops, instructions, cpu, .. }: ReadFunction) -> Self {
        let target = |instruction: &Instruction| match instruction.flow {
            Flow::Jump(target) | Flow::Branch(target, _) => Some(target),
            _ => None,
        };
        let targets = instructions.iter().filter_map(target).collect();
        let place = |it: &Instruction| {
            let leads_on = matches!(it.flow, Flow::Next | Flow::Branch(..) | Flow::Call(_));
            Placed { address: it.address, length: it.length, leads_on, code: None, callee: it.callee() }
        };
        let mut placed: Vec<_> = instructions.iter().map(place).collect();
        for (code, (facts, _)) in (0..).zip(&loops) {
            for &(start, end) in &facts.ranges {
                let [first, past] = [start, end].map(|edge| placed.partition_point(|it| it.address < edge));
                placed[first..past].iter_mut().for_each(|it| it.code = Some(code));
            }
        }
        Self { function, loops, index, cpu, placed, targets }
    }

    /// The instruction that holds `address`.
    pub(crate) fn at(&self, address: u64) -> Option<&Placed> {
        let after = self.placed.partition_point(|it| it.address <= address);
        self.placed[..after].last().filter(|it| address - it.address < it.length.into())
    }

    /// A timer's interrupt waits for the slow instruction, and then reports the next. Where a jump leads to that one,
    /// the instruction before it is not known.
    pub(crate) fn without_skid(&self, address: u64) -> u64 {
        let before = self.at(address.wrapping_sub(1)).filter(|_| !self.targets.contains(&address));
        before.filter(|before| before.leads_on).map_or(address, |before| before.address)
    }

    /// The name under which the call at `address` enters another file.
    pub(crate) fn imported_callee<'a>(&self, address: u64, elf: &'a Elf) -> Option<&'a str> {
        let target = self.at(address)?.callee?;
        elf.callee(target)?.function.is_none().then(|| Image::callee(elf, target))?
    }

    /// In order of address, decoded anew.
    pub(crate) fn instructions(&self, elf: &Elf) -> Vec<Instruction> {
        let mut instructions = elf.lower(&elf.functions()[self.index], self.cpu);
        instructions.sort_by_cached_key(|instruction| instruction.address);
        instructions
    }

    /// The instructions of each loop, without those of its inner loops.
    pub(crate) fn bodies(&self, elf: &Elf) -> Vec<Vec<Instruction>> {
        let mut bodies = vec![Vec::new(); self.loops.len()];
        for (instruction, placed) in self.instructions(elf).into_iter().zip(&self.placed) {
            if let Some(code) = placed.code() {
                bodies[code].push(instruction);
            }
        }
        bodies
    }
}
