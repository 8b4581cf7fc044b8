//! Registers, numbered alike on every architecture. Parts of a register, such as `eax` or `s0`, are the register.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Register(u8);

impl Register {
    pub(crate) const COUNT: usize = 81;
    /// `rbp` or `x29`, which may or may not point at the frame.
    pub(crate) const FRAME: Self = Self(29);
    pub(crate) const STACK: Self = Self(31);
    pub(crate) const FLAGS: Self = Self(80);

    /// `x0` to `x30`, or x86-64's registers by the number that encodes them, save for `rsp` and `rbp`.
    pub(crate) const fn general(number: u8) -> Self {
        Self(number % 32)
    }

    pub(crate) const fn vector(number: u8) -> Self {
        Self(32 + number % 32)
    }

    /// A mask of AVX-512, or a predicate of SVE.
    pub(crate) const fn mask(number: u8) -> Self {
        Self(64 + number % 16)
    }

    pub(crate) fn is_general(self) -> bool {
        Registers::GENERAL.contains(self)
    }

    pub(crate) fn is_vector(self) -> bool {
        Registers::VECTOR.contains(self)
    }

    /// Below [`Self::COUNT`].
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Registers(u128);

impl Registers {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const GENERAL: Self = Self(0xffff_ffff);
    pub(crate) const VECTOR: Self = Self(0xffff_ffff << 32);
    pub(crate) const MASKS: Self = Self(0xffff << 64);

    pub(crate) const fn with(self, register: Register) -> Self {
        Self(self.0 | 1 << register.0)
    }

    pub(crate) fn insert(&mut self, register: Register) {
        *self = self.with(register);
    }

    pub(crate) fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 == 1
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| Register(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl From<Register> for Registers {
    fn from(register: Register) -> Self {
        Self::NONE.with(register)
    }
}

impl FromIterator<Register> for Registers {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        registers.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Registers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Registers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Registers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
