//! An instruction as it is written, before anything is known of what it does.

use smallvec::SmallVec;

use crate::binary::instruction::{Access, Source, Target};
use crate::binary::register::Register;

pub(crate) const RAX: Register = general(0);
pub(crate) const RCX: Register = general(1);
pub(crate) const RDX: Register = general(2);
pub(crate) const RSI: Register = general(6);
pub(crate) const RDI: Register = general(7);

/// By the number that encodes it.
pub(crate) const fn general(number: u8) -> Register {
    match number {
        4 => Register::STACK,
        5 => Register::FRAME,
        _ => Register::general(number),
    }
}

#[derive(Debug, Default)]
pub(crate) struct Written {
    pub address: u64,
    pub length: u8,
    /// The destination first.
    pub operands: SmallVec<[Operand; 5]>,
    /// Where its operand in memory is. `bytes` is 0 if the text does not say.
    pub memory: Access,
    /// It repeats one element from memory in every lane.
    pub broadcast: bool,
    pub mask: Option<Register>,
    /// The lanes that its mask leaves out become zero, rather than stay.
    pub zeroing: bool,
    pub locked: bool,
    /// It has the encoding of SSE, whose first operand is also a source.
    pub is_legacy: bool,
    /// The size of a gather's register of indices.
    pub index_bytes: u8,
}

impl Written {
    pub(crate) fn operand(&self, position: usize) -> Operand {
        self.operands.get(position).copied().unwrap_or(Operand::Unknown)
    }

    /// The last operand that is not a constant.
    pub(crate) fn last_source(&self) -> Operand {
        self.operands.iter().rev().copied().find(|operand| operand.target().is_some()).unwrap_or(Operand::Unknown)
    }

    pub(crate) fn is_vector(&self) -> bool {
        self.operands.iter().any(|operand| operand.register().is_some_and(|register| !register.is_general()))
    }

    /// The size of its widest vector register.
    pub(crate) fn vector_bytes(&self) -> u8 {
        let bytes = |operand: &Operand| match *operand {
            Operand::Register(register, bytes) if register.is_vector() => bytes,
            _ => 0,
        };
        self.operands.iter().map(bytes).max().unwrap_or(0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// With the bytes of the part that is named.
    Register(Register, u8),
    Memory,
    /// An immediate, or the target of a branch.
    Constant(i64),
    /// Such as a register of the x87 unit.
    Unknown,
}

impl Operand {
    pub(crate) fn register(self) -> Option<Register> {
        match self {
            Self::Register(register, _) => Some(register),
            _ => None,
        }
    }

    pub(crate) fn target(self) -> Option<Target> {
        match self {
            Self::Register(register, _) => Some(Target::Register(register)),
            Self::Memory => Some(Target::Memory(0)),
            _ => None,
        }
    }

    pub(crate) fn source(self) -> Option<Source> {
        match self {
            Self::Register(register, _) => Some(Source::Register(register)),
            Self::Memory => Some(Source::Memory(0)),
            Self::Constant(value) => Some(Source::Constant(value)),
            Self::Unknown => None,
        }
    }
}
