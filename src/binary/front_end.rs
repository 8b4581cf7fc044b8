//! Picks the front end for an architecture.

use super::cost::Cpu;
use super::elf::{Architecture, Elf, Function};
use super::instruction::Instruction;
use super::{aarch64, x86};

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
