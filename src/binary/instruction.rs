//! The one form of instruction that every front end lowers to. It is plain data, and owns no memory.

use super::register::{Register, Registers};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Instruction {
    pub(crate) address: u64,
    /// In bytes.
    pub(crate) length: u8,
    pub(crate) flow: Flow,
    pub(crate) operation: Operation,
    pub(crate) data: Data,
    /// The registers whose values it uses, flags and masks included, but not those that only form its address.
    /// An idiom such as `xor eax, eax` reads nothing.
    pub(crate) reads: Registers,
    /// For a call, every register that the callee may change.
    pub(crate) writes: Registers,
    pub(crate) memory: Option<Access>,
    /// What it computes, where that can matter to an address. All effects read the registers as they were before the
    /// instruction. A written register that no effect names gets some function of `reads` and of what was loaded.
    pub(crate) effects: [Option<Effect>; 3],
    /// The operand that a multiply-add adds.
    pub(crate) addend: Option<Target>,
    pub(crate) divisor: Option<Target>,
    /// It extends the sign of a narrower integer, as the entries of a jump table may need.
    pub(crate) extends_sign: bool,
    /// Locked, exclusive or otherwise atomic.
    pub(crate) atomic: bool,
}

impl Instruction {
    pub(crate) fn end(&self) -> u64 {
        self.address.wrapping_add(self.length.into())
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = Effect> {
        self.effects.into_iter().flatten()
    }

    pub(crate) fn loads(&self) -> bool {
        self.memory.is_some_and(|access| access.loads)
    }

    pub(crate) fn stores(&self) -> bool {
        self.memory.is_some_and(|access| access.stores)
    }

    /// What a call names: a function, or the slot of the GOT that it goes through.
    pub(crate) fn callee(&self) -> Option<u64> {
        let Flow::Call(target) = self.flow else { return None };
        target.or(self.memory.filter(Access::is_absolute).map(|slot| slot.offset as u64))
    }

    /// Whether it works on floating point or on a vector register.
    pub(crate) fn is_vector(&self) -> bool {
        self.operation != Operation::Control
            && (self.data.float || (self.reads | self.writes).overlaps(Registers::VECTOR))
    }

    pub(crate) fn address_registers(&self) -> Registers {
        self.memory.iter().flat_map(|access| [access.base, access.index]).flatten().collect()
    }
}

/// Where control goes next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Flow {
    #[default]
    Next,
    Jump(u64),
    /// To the address or to the next instruction. It tests what it `reads`: the flags, or else its own
    /// [`Effect::Compare`], as `cbz` does.
    Branch(u64, Condition),
    /// To the address in the register that it `reads`, or to the one that it loads.
    IndirectJump,
    /// `None` through a register or memory. A call through a slot of the GOT has that slot as its `memory`.
    Call(Option<u64>),
    /// A return or a trap.
    Stop,
}

/// When a branch is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Equal,
    NotEqual,
    Other,
}

/// The kind of work, as finely as counts and costs need it. [`Data`] says on what.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    /// Padding, hints and prefetches.
    Nothing,
    /// A copy, a load, a store, a gather, a scatter, or a broadcast from memory.
    Move,
    /// `lea`, `adr` and `adrp`.
    Address,
    /// A push or a pop.
    Stack,
    /// Or a subtraction.
    Add,
    Multiply,
    MultiplyAdd,
    Divide,
    SquareRoot,
    /// An approximate reciprocal, or reciprocal square root.
    Estimate,
    MinMax,
    Compare,
    /// Bitwise work, shifts, and changes of sign.
    Logic,
    /// A conditional move or a blend.
    Select,
    /// Moves data between lanes: permutes, inserts, extracts, and broadcasts from a register.
    Shuffle,
    /// Between integers and floating point, or rounding.
    Convert,
    /// From float to double, or back.
    ChangePrecision,
    /// Jumps, branches, calls and returns.
    Control,
    #[default]
    Other,
}

/// What an instruction works on. A conversion gives its source, and an insert or extract the part that moves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Data {
    pub float: bool,
    /// The bytes of one element.
    pub element: u8,
    /// 1 for a scalar. Scalable vectors count at the length that the front end is given.
    pub lanes: u8,
}

impl Data {
    pub(crate) fn bytes(self) -> u32 {
        u32::from(self.element) * u32::from(self.lanes)
    }

    pub(crate) fn is_packed(self) -> bool {
        self.lanes > 1
    }
}

/// An explicit operand in memory, at `base + index * scale + offset`. Pushes, pops and prefetches have none.
///
/// An address relative to the program counter is given as an absolute `offset`. An access that also moves its base
/// gives the address in terms of the old base, and the move as an [`Effect`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub base: Option<Register>,
    /// A vector register in a gather or a scatter.
    pub index: Option<Register>,
    /// The bytes of each index in a gather or a scatter, or 0 if that is not known.
    pub index_element: u8,
    pub scale: u8,
    pub offset: i64,
    /// All that it moves: both registers of a pair, every lane of a gather.
    pub bytes: u16,
    /// The bytes of one element in memory.
    pub element: u8,
    pub loads: bool,
    pub stores: bool,
}

impl Access {
    pub(crate) fn is_absolute(&self) -> bool {
        self.base.is_none() && self.index.is_none()
    }

    pub(crate) fn is_gather(&self) -> bool {
        self.index.is_some_and(Register::is_vector)
    }
}

/// Arithmetic on whole numbers that never overflow, so that widening one is a copy.
/// For a vector register it describes the first lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// `to = left * right + plus + offset`. Copies, sums, differences, shifts to the left and `lea` are all of this form.
    Set { to: Target, left: Source, right: Source, plus: Source, offset: i64 },
    /// `to = from >> bits`.
    ShiftRight { to: Register, from: Register, bits: u8 },
    /// Sets the flags by `left - right`, or is the test of a branch that needs no flags.
    Compare(Source, Source),
}

impl Effect {
    pub(crate) fn copy(to: Target, from: Source) -> Self {
        Self::add(to, from, 0)
    }

    pub(crate) fn add(to: Target, from: Source, offset: i64) -> Self {
        Self::Set { to, left: Source::ZERO, right: Source::ZERO, plus: from, offset }
    }

    /// `to = plus + scaled * factor`.
    pub(crate) fn add_scaled(to: Target, plus: Source, scaled: Source, factor: i64) -> Self {
        Self::Set { to, left: scaled, right: Source::Constant(factor), plus, offset: 0 }
    }

    pub(crate) fn multiply(to: Target, left: Source, right: Source) -> Self {
        Self::Set { to, left, right, plus: Source::ZERO, offset: 0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Register(Register),
    /// This many bytes into the instruction's access: 0, but for the second of a pair.
    Memory(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Constant(i64),
    Register(Register),
    /// As in [`Target::Memory`].
    Memory(u8),
}

impl Source {
    pub(crate) const ZERO: Self = Self::Constant(0);
}
