//! The arithmetic of an instruction, as far as addresses need it.

use super::meaning::{Form, Formula, Meaning};
use super::operand::{Operand, RAX, Written};
use crate::binary::instruction::{Effect, Source, Target};
use crate::binary::register::Register;

/// Compilers add a constant by `or` where they know those bits to be clear, as in an unrolled loop's index.
const LARGEST_OFFSET_BY_OR: i64 = 1023;

pub(crate) fn effects(meaning: &Meaning, written: &Written) -> [Option<Effect>; 3] {
    let move_stack = |bytes| Effect::add(Target::Register(Register::STACK), Source::Register(Register::STACK), bytes);
    let copy =
        |to: usize, from: usize| Some(Effect::copy(written.operand(to).target()?, written.operand(from).source()?));
    match (meaning.form, meaning.formula) {
        (Form::Push, _) => [Some(move_stack(-8)), None, None],
        (Form::Pop, _) => [Some(move_stack(8)), None, None],
        (Form::Exchange, Formula::Copy) => [copy(0, 1), copy(1, 0), None],
        (Form::Extend { .. }, Formula::Copy) => {
            [Some(Effect::copy(Target::Register(RAX), Source::Register(RAX))), None, None]
        }
        (_, Formula::None) => [None; 3],
        // Under a mask, some lanes keep what they held.
        _ if written.mask.is_some() && !written.zeroing && written.operand(0) != Operand::Memory => [None; 3],
        (_, formula) => [effect(formula, written), None, None],
    }
}

fn effect(formula: Formula, written: &Written) -> Option<Effect> {
    let count = written.operands.len();
    let to = written.operand(0).target()?;
    let left = written.operand(count.saturating_sub(2)).source()?;
    let right = written.operand(count - 1).source()?;
    // A shift names no count if it is 1.
    let bits = match right {
        _ if count == 1 => Some(1),
        Source::Constant(bits @ 0..63) => Some(bits as u8),
        _ => None,
    };
    Some(match (formula, to, left, right) {
        (Formula::Copy, _, _, Source::Constant(_)) if count > 2 => Effect::copy(to, left),
        (Formula::Copy, ..) => Effect::copy(to, right),
        (Formula::Address, ..) => {
            let source = |register: Option<Register>| register.map_or(Source::ZERO, Source::Register);
            let access = written.memory;
            let (left, right) = (source(access.index), Source::Constant(access.scale.into()));
            Effect::Set { to, left, right, plus: source(access.base), offset: access.offset }
        }
        (Formula::Add, ..) | (Formula::Or, _, _, Source::Constant(0..=LARGEST_OFFSET_BY_OR)) => {
            Effect::add_scaled(to, left, right, 1)
        }
        (Formula::Subtract, ..) => Effect::add_scaled(to, left, right, -1),
        (Formula::Step(step), ..) => Effect::add(to, right, step.into()),
        (Formula::Negate, ..) => Effect::add_scaled(to, Source::ZERO, right, -1),
        (Formula::Complement, ..) => Effect::add_scaled(to, Source::Constant(-1), right, -1),
        (Formula::Multiply, ..) if count > 1 => Effect::multiply(to, left, right),
        (Formula::ShiftLeft, ..) => Effect::multiply(to, left, Source::Constant(1 << bits?)),
        (Formula::ShiftRight, Target::Register(to), Source::Register(from), _) => {
            Effect::ShiftRight { to, from, bits: bits? }
        }
        (Formula::Compare, ..) => Effect::Compare(left, right),
        (Formula::Test, ..) if left == right => Effect::Compare(left, Source::ZERO),
        _ => return None,
    })
}
