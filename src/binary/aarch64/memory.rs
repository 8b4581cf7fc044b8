//! Loads, stores and atomic updates.

use super::syntax::{Modifier, Operand, Operands, Statement, registers, size_of_letter};
use crate::binary::instruction::{Access, Data, Effect, Instruction, Operation, Source, Target};

const UPDATES: [&str; 8] = ["add", "clr", "eor", "set", "smax", "smin", "umax", "umin"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Load,
    Store,
    /// Its first operand is told whether it succeeded.
    ExclusiveStore,
    /// `ldadd` or `swp`: it stores by its first operand, and loads into its second.
    Update,
    CompareAndSwap,
}

impl Kind {
    fn of(mnemonic: &str) -> Option<Self> {
        Some(match mnemonic.split_at_checked(2)? {
            ("ld" | "st", rest) if UPDATES.iter().any(|update| rest.starts_with(update)) => Self::Update,
            ("st", rest) if rest.contains('x') => Self::ExclusiveStore,
            ("st", _) => Self::Store,
            ("ld", _) => Self::Load,
            _ if mnemonic.starts_with("swp") => Self::Update,
            _ if mnemonic.starts_with("cas") => Self::CompareAndSwap,
            _ => return None,
        })
    }
}

pub(crate) fn lower(statement: &Statement) -> Option<Instruction> {
    let (mnemonic, kind) = (statement.mnemonic, Kind::of(statement.mnemonic)?);
    // `ldr p0` moves a predicate, where other instructions are governed by one.
    let is_moved =
        |operand: &&Operand| operand.element > 0 && (!operand.is_predicate() || statement.operands.len() == 1);
    let named: Operands = statement.operands.iter().filter(is_moved).copied().collect();
    let (head, tail) = named.split_at_checked(1)?;
    let (moved, written): (&[_], &[_]) = match kind {
        Kind::Load => (&named, &named),
        Kind::Store => (&named, &[]),
        Kind::ExclusiveStore => (tail, head),
        Kind::Update => (head, tail),
        Kind::CompareAndSwap => (&named[..named.len() / 2], &named[..named.len() / 2]),
    };
    let data = data(statement, moved.first()?);
    let access = Access {
        bytes: data.bytes() as u16 * moved.len() as u16,
        element: data.element,
        loads: !matches!(kind, Kind::Store | Kind::ExclusiveStore),
        stores: kind != Kind::Load,
        ..address(statement, data.bytes().into())?
    };
    let overwritten = if kind == Kind::CompareAndSwap || head[0].lane.is_some() { &[] } else { written };
    let kept = registers(moved).iter().filter(|_| access.stores).collect();
    // SVE widens elements as it loads them, and narrows them as it stores them.
    let converts = head[0].text.starts_with('z') && data.element < head[0].element;
    let mut instruction = Instruction {
        operation: if converts { Operation::Convert } else { Operation::Move },
        data,
        reads: (registers(&statement.operands) - registers(overwritten)) | kept,
        writes: registers(written),
        memory: Some(access),
        extends_sign: kind == Kind::Load && ["sb", "sh", "sw"].iter().any(|size| mnemonic.ends_with(size)),
        atomic: !matches!(kind, Kind::Load | Kind::Store) || mnemonic.contains('x'),
        ..Instruction::default()
    };
    if !instruction.atomic && head[0].lane.is_none_or(|lane| lane == 0) {
        // `ld2` deals out neighbouring elements, where `ldp` fills one register after the other.
        let interleaves = mnemonic[2..].starts_with(['2', '3', '4']);
        let distance = if interleaves { data.element } else { data.bytes() as u8 };
        for ((effect, operand), offset) in instruction.effects.iter_mut().zip(moved).zip([0, distance]) {
            *effect = match kind {
                Kind::Load => operand.register().map(|to| Effect::copy(Target::Register(to), Source::Memory(offset))),
                _ => operand.value.map(|from| Effect::copy(Target::Memory(offset), from)),
            };
        }
    }
    if let Some((base, step)) = access.base.zip(step_of_base(statement, access)) {
        instruction.writes.insert(base);
        instruction.effects[2] = Some(match step {
            Source::Constant(bytes) => Effect::add(Target::Register(base), Source::Register(base), bytes),
            _ => Effect::add_scaled(Target::Register(base), Source::Register(base), step, 1),
        });
    }
    Some(instruction)
}

fn step_of_base(statement: &Statement, access: Access) -> Option<Source> {
    if statement.moves_base_before { Some(Source::Constant(access.offset)) } else { statement.moves_base_after?.value }
}

/// What one register takes from memory or gives to it.
fn data(statement: &Statement, register: &Operand) -> Data {
    let mnemonic = statement.mnemonic;
    let is_scalable = register.text.starts_with('z');
    let letter = mnemonic.chars().last().filter(|&letter| is_scalable || "bhw".contains(letter));
    let element = letter.and_then(size_of_letter).unwrap_or(register.element);
    let (element, lanes) = match mnemonic.get(3..).filter(|_| mnemonic[2..].starts_with(char::is_numeric)) {
        Some(repeat) if repeat.starts_with("rq") => (element, 16 / element),
        Some(repeat) if repeat.starts_with('r') => (element, 1),
        _ if register.is_predicate() => (statement.vector_bytes / 8, 1),
        // A `q` register does not say what it holds, and most often holds doubles.
        _ if element == 16 => (8, 2),
        _ => (element, register.lanes),
    };
    Data { float: false, element, lanes }
}

fn address(statement: &Statement, register_bytes: i64) -> Option<Access> {
    let Some((first, rest)) = statement.address.split_first() else {
        return Some(Access { offset: statement.label? as i64, scale: 1, ..Access::default() });
    };
    let mut access = Access { scale: 1, ..Access::default() };
    for operand in [first].into_iter().chain(rest.first()) {
        match operand.register() {
            Some(base) if access.base.is_none() && !base.is_vector() => access.base = Some(base),
            Some(index) => (access.index, access.scale) = (Some(index), 1 << operand.shift.min(7)),
            None if operand.modifier == Modifier::Vectors => {
                access.offset = operand.constant()?.wrapping_mul(register_bytes)
            }
            None => access.offset = operand.constant()?,
        }
    }
    Some(access)
}
