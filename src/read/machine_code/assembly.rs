//! The assembly text of a binary's function and of its loops.

use crate::binary::elf::Elf;
use crate::binary::image::Image;
use crate::binary::instruction::{Instruction, Operation};
use crate::profile::facts::LoopFacts;
use crate::profile::{self, Function, InstructionClass, Loop};

/// `instructions` are those of the function at `index` of [`Elf::functions`], in order of address. A loop's listing
/// leaves out the loops inside it.
pub(crate) fn add_assembly<'a>(
    elf: &Elf,
    index: usize,
    instructions: &[Instruction],
    function: &mut Function,
    loops: impl Iterator<Item = &'a mut Loop>,
) {
    let mut texts = elf.listing(&elf.functions()[index]);
    texts.sort_by_key(|(address, _)| *address);
    let listed = |(instruction, (address, text)): (&Instruction, (u64, String))| {
        let line = elf.line(address);
        let callee = instruction.callee().and_then(|target| Image::callee(elf, target));
        profile::Instruction {
            address,
            text: callee.map(|callee| format!("{text} <{callee}>")).unwrap_or(text),
            file: line.map(|line| line.file.to_owned()),
            line: line.map(|line| line.line),
            class: class_of(instruction),
        }
    };
    let assembly: Vec<_> = instructions.iter().zip(texts).map(listed).collect();
    let addresses: Vec<u64> = assembly.iter().map(|instruction| instruction.address).collect();
    for code in loops {
        let positions = code.facts.iter().flat_map(|facts| own(&addresses, facts));
        code.listing.assembly = positions.map(|position| assembly[position].clone()).collect();
    }
    function.listing.assembly = assembly;
}

/// The positions of a loop's own instructions among the sorted `addresses` of its function's.
pub(super) fn own(addresses: &[u64], facts: &LoopFacts) -> impl Iterator<Item = usize> {
    let position = |edge: u64| addresses.partition_point(|&address| address < edge);
    facts.ranges.iter().flat_map(move |&(start, end)| position(start)..position(end))
}

fn class_of(instruction: &Instruction) -> Option<InstructionClass> {
    Some(match instruction.operation {
        Operation::Divide | Operation::SquareRoot => InstructionClass::Divide,
        _ if instruction.memory.is_some_and(|access| access.is_gather()) => InstructionClass::Gather,
        _ if !instruction.is_vector() => return None,
        _ if instruction.data.is_packed() => InstructionClass::Vector,
        _ => InstructionClass::Scalar,
    })
}
