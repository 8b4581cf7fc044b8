//! A plain move does not say what it moves: `movups` serves for doubles too. The arithmetic next to it does.

use super::Body;
use crate::binary::instruction::{Data, Effect, Instruction, Operation, Source};
use crate::binary::register::Registers;

const FURTHEST: usize = 48;

/// What the access at this place in the body is worked on as, before it is stored or after it is loaded.
pub(crate) fn worked_on_as(body: &Body, place: usize) -> Option<Data> {
    let it = &body.code[body.own[place]];
    if !only_moves(it) {
        return Some(it.data);
    }
    let instruction = |&position: &usize| &body.code[position];
    let mut followed = if it.stores() { it.reads } else { it.writes } & Registers::VECTOR;
    if it.stores() {
        for before in body.own[..place].iter().rev().take(FURTHEST).map(instruction) {
            if before.writes.overlaps(followed) {
                if !only_moves(before) {
                    return result(before);
                }
                followed = (followed - before.writes) | (before.reads & Registers::VECTOR);
            }
        }
    } else {
        for after in body.own[place + 1..].iter().take(FURTHEST).map(instruction) {
            if after.address_registers().overlaps(followed) {
                let element = after.memory?.index_element;
                return (element > 0).then_some(Data { float: false, element, ..after.data });
            }
            match after.reads.overlaps(followed) {
                true if !only_moves(after) || is_extract(after) || (!it.data.float && is_narrow_shuffle(after)) => {
                    return Some(after.data);
                }
                true => followed |= after.writes & Registers::VECTOR,
                false => followed = followed - after.writes,
            }
        }
    }
    None
}

fn only_moves(it: &Instruction) -> bool {
    let is_bitwise = it.operation == Operation::Logic
        && !it.effects().any(|it| matches!(it, Effect::Set { right: Source::Constant(2..), .. }));

    let widens = it.operation == Operation::Shuffle && it.data.is_packed() && it.effects[0].is_some();
    is_bitwise || (matches!(it.operation, Operation::Move | Operation::Shuffle | Operation::Select) && !widens)
}

/// A conversion's `data` is its source.
fn result(it: &Instruction) -> Option<Data> {
    match it.operation {
        Operation::ChangePrecision => Some(Data { element: if it.data.element == 4 { 8 } else { 4 }, ..it.data }),
        Operation::Convert | Operation::Shuffle | Operation::Control => None,
        _ => Some(it.data),
    }
}

fn is_extract(it: &Instruction) -> bool {
    it.memory.is_none() && it.writes.overlaps(Registers::GENERAL)
}

/// SSE2 widens integers by unpacking them.
fn is_narrow_shuffle(it: &Instruction) -> bool {
    it.operation == Operation::Shuffle && it.data.element < 4
}
