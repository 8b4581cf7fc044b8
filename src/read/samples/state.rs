//! A thread's registers and the top of its stack. They stay in memory, and never reach a recording.

use crate::binary::elf::Architecture;
use crate::binary::register::Register;

#[derive(Debug, Clone, Copy)]
pub(crate) struct State<'a> {
    pub architecture: Architecture,
    pub instruction: u64,
    /// By [`Register::index`].
    pub registers: [u64; 32],
    /// From the stack pointer up.
    pub stack: &'a [u8],
}

/// x86-64's registers in the order of the kernel's `perf_regs.h`, each with its number there and here.
const X86_REGISTERS: [(u64, usize); 16] = [
    (0, 0),
    (1, 3),
    (2, 1),
    (3, 2),
    (4, 6),
    (5, 7),
    (6, 29),
    (7, 31),
    (16, 8),
    (17, 9),
    (18, 10),
    (19, 11),
    (20, 12),
    (21, 13),
    (22, 14),
    (23, 15),
];

impl<'a> State<'a> {
    /// `read` gives a register by its number in `perf_regs.h`. All general registers are needed.
    pub(crate) fn new(architecture: Architecture, read: impl Fn(u64) -> Option<u64>, stack: &'a [u8]) -> Option<Self> {
        let mut registers = [0; 32];
        let mut copy = |(number, index): (u64, usize)| read(number).map(|value| registers[index] = value);
        let instruction = match architecture {
            Architecture::X86_64 => X86_REGISTERS.into_iter().try_for_each(copy).and(read(8)),
            Architecture::Aarch64 => (0..32).try_for_each(|index| copy((index as u64, index))).and(read(32)),
        }?;
        Some(Self { architecture, instruction, registers, stack })
    }

    pub(crate) fn get(&self, register: Register) -> u64 {
        self.registers[register.index()]
    }

    /// The `N` bytes at `address`, if they lie in the copy of the stack.
    pub(crate) fn read<const N: usize>(&self, address: u64) -> Option<[u8; N]> {
        let at = usize::try_from(address.checked_sub(self.get(Register::STACK))?).ok()?;
        self.stack.get(at..)?.first_chunk().copied()
    }
}
