//! Finds where an indirect jump can go, from the few instructions that compilers put before it for a `switch`.

use crate::binary::image::Image;
use crate::binary::instruction::{Condition, Effect, Flow, Instruction, Operation, Source, Target};
use crate::binary::register::Register;

/// How many instructions before its use a value is looked for.
const NEAR: usize = 24;
/// The same for the table's address, which may have been taken out of a loop.
const FAR: usize = 4096;
const MOST_ENTRIES: usize = 4096;

/// `constant + factor * entry`, where an entry is loaded from a table.
#[derive(Clone, Copy, Default)]
struct Sum {
    constant: i64,
    factor: i64,
    table: Option<Table>,
    signed: bool,
}

#[derive(Clone, Copy)]
struct Table {
    address: u64,
    entry_bytes: usize,
}

/// The entries of the table. They may run past its end, so the caller stops at the first that is no instruction.
pub(crate) fn targets(code: &[Instruction], jump: usize, image: &impl Image) -> impl Iterator<Item = u64> {
    let source = code[jump].reads.iter().next().map_or(Source::Memory(0), Source::Register);
    let sum = Search { code, steps_left: 200 }.value(source, jump).unwrap_or_default();
    (0..entries(code, jump).unwrap_or(MOST_ENTRIES)).map_while(move |position| {
        let Table { address, entry_bytes } = sum.table?;
        let address = address.wrapping_add((position * entry_bytes) as u64);
        let entry = if entry_bytes == 8 {
            image.pointer(address)? as i64
        } else {
            let bytes = image.constants(address)?.get(..entry_bytes)?;
            let mut entry = [if sum.signed && bytes.last()? & 0x80 != 0 { 0xff } else { 0 }; 8];
            entry.get_mut(..entry_bytes)?.copy_from_slice(bytes);
            i64::from_le_bytes(entry)
        };
        Some(sum.constant.wrapping_add(entry.wrapping_mul(sum.factor)) as u64)
    })
}

/// From the test that sends larger values to the default case.
fn entries(code: &[Instruction], jump: usize) -> Option<usize> {
    let mut before = code[jump.saturating_sub(NEAR)..jump].iter().rev().skip_while(|it| it.flow == Flow::Next);
    before.next().filter(|it| matches!(it.flow, Flow::Branch(_, Condition::Other)))?;
    match before.find(|it| it.writes.contains(Register::FLAGS))?.effects().last()? {
        Effect::Compare(_, Source::Constant(largest)) => Some(usize::try_from(largest).ok()?.min(MOST_ENTRIES) + 1),
        _ => None,
    }
}

/// Follows values backwards in the order of addresses.
struct Search<'a> {
    code: &'a [Instruction],
    steps_left: u32,
}

impl Search<'_> {
    /// What the instruction at `user` finds in `source`.
    fn value(&mut self, source: Source, user: usize) -> Option<Sum> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        match source {
            Source::Constant(constant) => Some(Sum { constant, ..Sum::default() }),
            Source::Memory(_) => self.entry(user),
            Source::Register(register) => {
                let mut writers =
                    (user.saturating_sub(FAR)..user).rev().filter(|&it| self.code[it].writes.contains(register));
                let writer = writers.next()?;
                self.written(register, writer)
            }
        }
    }

    fn written(&mut self, register: Register, writer: usize) -> Option<Sum> {
        let it = &self.code[writer];
        let sets = |effect: &Effect| matches!(effect, Effect::Set { to, .. } if *to == Target::Register(register));
        let Effect::Set { left, right: Source::Constant(factor), plus, offset, .. } = it.effects().find(sets)? else {
            return None;
        };
        let (scaled, plus) = (self.or_hoisted(left, writer)?, self.or_hoisted(plus, writer)?);
        Some(Sum {
            constant: scaled.constant.wrapping_mul(factor).wrapping_add(plus.constant).wrapping_add(offset),
            factor: scaled.factor.wrapping_mul(factor).wrapping_add(plus.factor),
            table: scaled.table.or(plus.table),
            signed: scaled.signed || plus.signed || it.extends_sign,
        })
    }

    /// The nearest writer may lie on another path, so an earlier one that yields an address will also do.
    fn or_hoisted(&mut self, source: Source, user: usize) -> Option<Sum> {
        self.value(source, user).or_else(|| {
            let Source::Register(register) = source else { return None };
            let takes_address = |it: &Instruction| it.writes.contains(register) && it.operation == Operation::Address;
            let writer = (user.saturating_sub(FAR)..user).rev().find(|&it| takes_address(&self.code[it]))?;
            self.written(register, writer).filter(|sum| sum.table.is_none())
        })
    }

    fn entry(&mut self, load: usize) -> Option<Sum> {
        let access = self.code[load].memory?;
        let index = Source::Register(access.index?);
        let base = access.base.map_or(Source::ZERO, Source::Register);
        let is_address = |sum: &Sum| sum.table.is_none();
        let start = (self.value(base, load).filter(is_address))
            .or_else(|| self.value(index, load).filter(|sum| is_address(sum) && access.scale == 1))
            .or_else(|| self.or_hoisted(base, load).filter(is_address))?;
        let address = start.constant.wrapping_add(access.offset) as u64;
        Some(Sum { factor: 1, table: Some(Table { address, entry_bytes: access.bytes.into() }), ..Sum::default() })
    }
}
