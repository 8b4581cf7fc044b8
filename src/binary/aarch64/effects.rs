//! The arithmetic of an instruction, as far as an address or a loop's counter can depend on it.

use super::syntax::{Modifier, Operand, Statement, number, size_of_letter};
use crate::binary::instruction::{Effect, Flow, Instruction, Source, Target};
use crate::binary::register::Register;

/// How far before a `movk` its constant may have been started.
const CONSTANT_REACH: usize = 32;

/// `inputs` are the operands after the result, without predicates.
pub(crate) fn of(
    statement: &Statement,
    result: Option<&Operand>,
    inputs: &[Operand],
    earlier: &[Instruction],
) -> Option<Effect> {
    let mnemonic = statement.mnemonic;
    let Some(result) = result.filter(|result| result.register().is_some() && !result.is_predicate()) else {
        return comparison(mnemonic, inputs);
    };
    let register = result.register()?;
    // Only the first lane is followed, and a predicate may keep its old value.
    let selects = matches!(mnemonic, "mov" | "fmov") && statement.operands.iter().any(Operand::is_predicate);
    if selects || inputs.iter().chain([result]).any(|operand| operand.lane.is_some_and(|lane| lane > 0)) {
        return None;
    }
    let to = Target::Register(register);
    let set = |constant: i64| {
        // A 32-bit constant is printed without its sign.
        Effect::copy(to, Source::Constant(if result.element == 4 { (constant as i32).into() } else { constant }))
    };
    let product = |left: &Operand, right: &Operand, plus| {
        Some(Effect::Set { to, left: plain(left)?, right: plain(right)?, plus, offset: 0 })
    };
    let shifted =
        |from: &Operand, bits: i64| Some(Effect::add_scaled(to, Source::ZERO, plain(from)?, 1 << (bits & 63)));
    let shifted_right = |from: &Operand, bits: i64| {
        Some(Effect::ShiftRight { to: register, from: from.register()?, bits: bits as u8 % 64 })
    };
    let (width, vector) = (8 * i64::from(result.element), i64::from(statement.vector_bytes));
    match (mnemonic, inputs) {
        ("adr" | "adrp", []) => Some(Effect::copy(to, Source::Constant(statement.label? as i64))),
        ("movn" | "mvni", [constant]) => Some(set(!constant.constant()?)),
        ("movk", [field]) => Some(set(constant_in(register, earlier)? & !(0xffff << field.shift) | field.constant()?)),
        ("mov" | "movz" | "movi" | "dup" | "dupm", [constant]) if constant.constant().is_some() => {
            Some(set(plain(constant).and(constant.constant())?))
        }
        (
            "mov" | "fmov" | "movprfx" | "dup" | "ins" | "umov" | "smov" | "sxtb" | "sxth" | "sxtw" | "uxtb" | "uxth"
            | "uxtw",
            [from],
        )
        | ("sxtl" | "uxtl" | "xtn" | "sunpklo" | "uunpklo", [from])
        | ("index", [from, _]) => Some(Effect::copy(to, plain(from)?)),
        ("orr", [left, right]) if is_copy(left, right) => match right.constant() {
            Some(constant) => Some(set(constant)),
            None => Some(Effect::copy(to, plain(right)?)),
        },
        // Compilers add with `orr` where they know the low bits to be clear.
        ("orr", [from, bits]) => {
            Some(Effect::add(to, plain(from)?, bits.constant().filter(|bits| (0..256).contains(bits))?))
        }
        ("and", [from, mask]) if mask.constant() == Some(0xffff_ffff) => Some(Effect::copy(to, plain(from)?)),
        ("add" | "adds" | "adr" | "saddw" | "uaddw" | "saddl" | "uaddl", [left, right]) => {
            sum(to, plain(left)?, right, 1)
        }
        ("sub" | "subs" | "ssubw" | "usubw" | "ssubl" | "usubl", [left, right]) => sum(to, plain(left)?, right, -1),
        ("subr", [right, left]) => sum(to, plain(left)?, right, -1),
        ("neg" | "negs", [from]) => sum(to, Source::ZERO, from, -1),
        ("mvn" | "not", [from]) => sum(to, Source::Constant(-1), from, -1),
        ("orn", [zero, from]) if zero.constant() == Some(0) => sum(to, Source::Constant(-1), from, -1),
        ("mul" | "smull" | "umull", [left, right]) => product(left, right, Source::ZERO),
        ("madd" | "smaddl" | "umaddl", [left, right, plus]) => product(left, right, plain(plus)?),
        ("mla" | "smlal" | "umlal", [left, right]) => product(left, right, result.value?),
        ("mad", [right, plus]) => product(result, right, plain(plus)?),
        // MAQAO leaves the size of an element in the amount of a vector's shift.
        ("lsl" | "shl", [from, bits]) => shifted(from, bits.constant()? % width),
        ("sshll" | "ushll", [from, bits]) => shifted(from, bits.constant()?.checked_rem(8 * i64::from(from.element))?),
        ("sbfiz" | "ubfiz", [from, bits, kept]) if kept.constant()? >= 16 => shifted(from, bits.constant()?),
        ("lsr" | "asr", [from, bits]) => shifted_right(from, bits.constant()?),
        ("sbfx" | "ubfx", [from, bits, kept]) if kept.constant()? >= 16 => match bits.constant()? {
            0 => shifted(from, 0),
            bits => shifted_right(from, bits),
        },
        ("sbfm" | "ubfm", [from, rotation, top]) => match (rotation.constant()? & 63, top.constant()?) {
            (0, 7 | 15..) => shifted(from, 0),
            (rotation, top @ 15..) if top < rotation => shifted(from, width - rotation),
            (rotation, top @ 15..) if top - rotation >= 15 => shifted_right(from, rotation),
            _ => None,
        },
        ("addvl", [from, count]) => Some(Effect::add(to, plain(from)?, count.constant()?.wrapping_mul(vector))),
        ("addpl", [from, count]) => Some(Effect::add(to, plain(from)?, count.constant()?.wrapping_mul(vector / 8))),
        ("rdvl", [count]) => Some(set(count.constant()?.wrapping_mul(vector))),
        _ => {
            let (verb, count) = counted_elements(mnemonic, inputs, vector)?;
            match verb.trim_start_matches(['s', 'u', 'q']) {
                "cnt" => Some(set(count)),
                "inc" => Some(Effect::add(to, result.value?, count)),
                "dec" => Some(Effect::add(to, result.value?, count.wrapping_neg())),
                _ => None,
            }
        }
    }
}

/// Whether an `orr` of these is a `mov`.
pub(crate) fn is_copy(left: &Operand, right: &Operand) -> bool {
    plain(right).is_some() && (left.value == Some(Source::ZERO) || left.value == right.value)
}

fn comparison(mnemonic: &str, inputs: &[Operand]) -> Option<Effect> {
    let [left, right] = inputs else { return None };
    let right = match mnemonic {
        "cmn" | "adds" => Source::Constant(right.constant()?.wrapping_neg()),
        "cmp" | "subs" | "whilelo" | "whilels" | "whilelt" | "whilele" | "whilege" | "whilegt" | "whilehi"
        | "whilehs" => plain(right)?,
        _ => return None,
    };
    Some(Effect::Compare(plain(left)?, right))
}

/// The value of an operand that is a constant, or a register that is not shifted.
fn plain(operand: &Operand) -> Option<Source> {
    let unshifted = operand.value.filter(|_| operand.shift == 0);
    operand.constant().map(Source::Constant).or(unshifted).filter(|_| operand.modifier != Modifier::Other)
}

/// `to = left + sign * right`.
fn sum(to: Target, left: Source, right: &Operand, sign: i64) -> Option<Effect> {
    match (right.modifier, right.constant()) {
        (Modifier::Other, _) => None,
        (_, Some(constant)) => Some(Effect::add(to, left, constant.wrapping_mul(sign))),
        (_, None) => Some(Effect::add_scaled(to, left, right.value?, sign << right.shift)),
    }
}

/// The constant that the straight code before has put in a register.
fn constant_in(register: Register, earlier: &[Instruction]) -> Option<i64> {
    let mut recent =
        earlier.iter().rev().take(CONSTANT_REACH).take_while(|it| matches!(it.flow, Flow::Next | Flow::Branch(..)));
    match recent.find(|instruction| instruction.writes.contains(register))?.effects[0]? {
        Effect::Set { left: Source::ZERO, plus: Source::Constant(constant), offset: 0, .. } => Some(constant),
        _ => None,
    }
}

/// `inc` and its amount for `incd x0, all, mul #2`.
fn counted_elements<'a>(mnemonic: &'a str, inputs: &[Operand], vector_bytes: i64) -> Option<(&'a str, i64)> {
    let verb = mnemonic.strip_suffix(['b', 'h', 'w', 'd'])?;
    let lanes = vector_bytes / i64::from(size_of_letter(mnemonic.chars().last()?)?);
    let factor = inputs.last().filter(|last| last.text.starts_with("mul ")).map_or(Some(1), Operand::constant)?;
    let count = match inputs.iter().find(|input| input.value.is_none()).map_or("all", |pattern| pattern.text) {
        "all" | "pow2" => lanes,
        pattern => number(pattern.strip_prefix("vl")?).filter(|&wanted| wanted <= lanes)?,
    };
    Some((verb, count.wrapping_mul(factor)))
}
