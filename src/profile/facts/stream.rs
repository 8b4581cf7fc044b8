//! How a loop walks through memory, and where the values that only a run can tell are kept.

use serde::{Deserialize, Serialize};

use super::is_default;

/// Of a cache line.
pub(crate) const LINE_BYTES: u64 = 64;

/// The accesses of one loop to one array. Slots of the stack and the compiler's constants are not streams.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    pub kind: StreamKind,
    /// Its first access.
    pub instruction: u64,
    /// How that instruction forms the address. `None` for a gather.
    pub operand: Option<Operand>,
    pub loads: bool,
    pub stores: bool,
    /// The bytes of one element.
    pub element: u32,
    /// Bytes from one iteration of the source loop to the next, if the code shows them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stride: Option<i64>,
    /// Where it uses several elements of each stride, as of a struct: their offsets from the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<u32>,
    /// From one iteration of the machine code to the next.
    pub step: Step,
    /// The same for each loop around this one, the nearest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outer_steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gather: Option<Gather>,
    /// Whole vectors of it are moved and nothing works on them, so the size of an element is a guess.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_only_moved: bool,
}

impl Stream {
    /// The bytes that one iteration of the source loop uses.
    pub(crate) fn used_bytes(&self) -> u64 {
        u64::from(self.element) * self.fields.len().max(1) as u64
    }

    /// Whether it uses every byte that it passes, as it also does in a struct whose fields it all needs.
    pub(crate) fn is_dense(&self) -> bool {
        self.stride.is_some_and(|stride| stride != 0 && stride.unsigned_abs() <= self.used_bytes())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StreamKind {
    /// The address stays the same.
    Invariant,
    /// To the next element, or to the one before.
    Contiguous,
    /// By a larger constant.
    Strided,
    /// By an amount that is fixed during the loop, and known only at run time.
    RunTime,
    /// The address depends on what the loop loads.
    Indirect,
    /// The address is computed in some other way, such as by a division.
    Irregular,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Bytes(i64),
    /// With where to read it while the innermost of these loops runs, if it is kept anywhere.
    RunTime(Option<Held>),
    Indirect,
    Irregular,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gather {
    /// A gather or scatter instruction.
    Hardware,
    /// Elements are moved one by one between memory and a vector.
    Emulated,
}

/// `base + index * scale + offset`. Registers are numbered as in [`Location::Register`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operand {
    pub base: Option<u8>,
    pub index: Option<u8>,
    pub scale: u8,
    pub offset: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Location {
    /// 31 is the stack pointer and 29 is `rbp` or `x29`. The others have the number that encodes them.
    Register(u8),
    /// At an offset from the stack pointer or the frame pointer, as these are at the loop's header.
    Stack { base: u8, offset: i64, bytes: u8 },
}

/// `factor * location + offset`, at every instruction of the loop. A register may hold it in its low 32 bits only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    pub location: Location,
    pub factor: i64,
    pub offset: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quantity {
    Constant(i64),
    Held(Held),
}

/// The index or pointer whose test ends the loop. A quantity is `None` where it is kept nowhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    /// The branch.
    pub instruction: u64,
    pub location: Location,
    pub start: Option<Quantity>,
    pub step: Option<Quantity>,
    /// What it would be at the header after the last iteration, give or take one step.
    pub bound: Option<Quantity>,
    /// Iterations of the machine code, give or take one, if the code shows them.
    pub trips: Option<u64>,
}
