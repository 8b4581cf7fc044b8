//! Picks the front end for an architecture.

use super::cost::Cpu;
use super::elf::{Architecture, Elf, Function};
use super::instruction::{Instruction, Operation};
use super::listing::analyse_listing;
use super::{aarch64, repeats, x86};
use crate::profile::facts::LoopFacts;

impl Elf {
    /// The instructions of all the parts of a function, its entry first.
    pub fn lower(&self, function: &Function, cpu: &Cpu) -> Vec<Instruction> {
        let lower = |(address, code)| match self.architecture() {
            Architecture::X86_64 => x86::lower(code, address),
            Architecture::Aarch64 => aarch64::lower(code, address, cpu.vector_bytes),
        };
        let join = |mut all: Vec<_>, part| {
            all.extend(part);
            all
        };
        self.code(function).map(lower).reduce(join).unwrap_or_default()
    }

    /// The address and the text of the same instructions.
    pub fn listing(&self, function: &Function) -> Vec<(u64, String)> {
        let listing = |(address, code)| match self.architecture() {
            Architecture::X86_64 => x86::listing(code, address),
            Architecture::Aarch64 => aarch64::listing(code, address),
        };
        self.code(function).flat_map(listing).collect()
    }
}

/// The loops in the assembly text of a report. `None` for other architectures.
pub(crate) fn analyse_text(lines: &[(u64, &str)], processor: Option<&str>) -> Option<Vec<LoopFacts>> {
    lower_text(lines, processor).map(|(code, cpu)| analyse_listing(lines, &code, cpu))
}

/// How many accesses in such text are repeated only because pointers might overlap.
pub(crate) fn repeated_accesses(lines: &[(u64, &str)]) -> Option<usize> {
    lower_text(lines, None).map(|(code, _)| repeats::count(&code))
}

fn lower_text(lines: &[(u64, &str)], processor: Option<&str>) -> Option<(Vec<Instruction>, &'static Cpu)> {
    // AT&T's syntax marks every register.
    let is_x86 = lines.iter().any(|(_, text)| text.contains('%'));
    let cpu = Cpu::nearest(if is_x86 { Architecture::X86_64 } else { Architecture::Aarch64 }, processor);
    let code =
        if is_x86 { x86::lower_text(lines)? } else { aarch64::lower_text(lines.iter().copied(), cpu.vector_bytes) };
    let unknown = code.iter().filter(|instruction| instruction.operation == Operation::Other).count();
    (2 * unknown < code.len()).then_some((code, cpu))
}
