//! Joins the meaning of a mnemonic with its operands.

use super::effects::effects;
use super::meaning::{Form, Formula, Meaning, Shape};
use super::operand::{Operand, RAX, RCX, RDI, RDX, RSI, Written, general};
use crate::binary::instruction::{Access, Data, Effect, Flow, Instruction, Operation, Source, Target};
use crate::binary::register::{Register, Registers};

const STRING_REGISTERS: Registers = Registers::NONE.with(RAX).with(RCX).with(RSI).with(RDI);
const CALLER_SAVED: Registers = STRING_REGISTERS
    .with(RDX)
    .with(general(8))
    .with(general(9))
    .with(general(10))
    .with(general(11))
    .with(Register::FLAGS);

pub(crate) fn instruction(meaning: &Meaning, written: &Written) -> Instruction {
    let data = data(meaning, written);
    let mut it = Instruction {
        address: written.address,
        length: written.length,
        flow: flow(meaning.form, written.operand(0)),
        operation: meaning.operation,
        data,
        extends_sign: meaning.extends_sign,
        atomic: written.locked,
        ..Instruction::default()
    };
    // Assemblers pad with `xchg ax, ax`.
    if meaning.form == Form::Hint || (meaning.form == Form::Exchange && written.operand(0) == written.operand(1)) {
        return Instruction { operation: Operation::Nothing, ..it };
    }
    it.effects = effects(meaning, written);
    if meaning.formula == Formula::Address {
        it.reads = [written.memory.base, written.memory.index].into_iter().flatten().collect();
        it.writes = written.operand(0).register().into_iter().collect();
        return it;
    }
    explicit_operands(&mut it, meaning, written);
    implicit_operands(&mut it, meaning, written);
    it
}

fn flow(form: Form, operand: Operand) -> Flow {
    let target = if let Operand::Constant(target) = operand { Some(target as u64) } else { None };
    match form {
        Form::Jump => target.map_or(Flow::IndirectJump, Flow::Jump),
        Form::Branch(condition) => target.map_or(Flow::Next, |target| Flow::Branch(target, condition)),
        Form::Call => Flow::Call(target),
        Form::Stop => Flow::Stop,
        _ => Flow::Next,
    }
}

fn data(meaning: &Meaning, written: &Written) -> Data {
    let in_memory = if written.broadcast { 0 } else { written.memory.bytes.min(64) as u8 };
    let size = |operand| match operand {
        Operand::Register(register, bytes) if register.is_general() => Some(bytes),
        Operand::Memory if in_memory > 0 => Some(in_memory),
        _ => None,
    };
    let element = match meaning.element {
        0 => size(written.operand(0)).or_else(|| size(written.last_source())).unwrap_or(8),
        element => element,
    };
    let lanes = match meaning.shape {
        Shape::Scalar => 1,
        Shape::Halves if written.vector_bytes() <= 16 => 1,
        Shape::Packed | Shape::Halves => written.vector_bytes() / element,
        Shape::Part(bytes) => bytes / element,
        Shape::Resized(_) if written.last_source() == Operand::Memory && in_memory > 0 => in_memory / element,
        Shape::Resized(other) => written.vector_bytes() / element.max(other),
        Shape::Gather(index) => (written.vector_bytes() / element).min(written.index_bytes / index),
    };
    Data { float: meaning.float, element, lanes: lanes.max(1) }
}

fn explicit_operands(it: &mut Instruction, meaning: &Meaning, written: &Written) {
    let count = written.operands.len();
    // AVX2 gives a gather its mask as the last operand.
    let is_gather = matches!(meaning.shape, Shape::Gather(_));
    let last_source = written.operands.iter().rposition(|operand| operand.target().is_some());
    let keeps_lanes = written.mask.is_some() && !written.zeroing && !is_gather;
    let first_is_vector = written.operand(0).register().is_some_and(Register::is_vector);
    for (position, &operand) in written.operands.iter().enumerate() {
        let (reads, writes) = match (meaning.form, position) {
            (Form::Exchange, _) => (true, true),
            (Form::Test | Form::Push | Form::Jump | Form::Call, _) => (true, false),
            (Form::Wide, _) if count == 1 => (true, false),
            (Form::String | Form::Stop, _) => (false, false),
            (Form::Unary | Form::Pop, 0) => (keeps_lanes && first_is_vector, true),
            (Form::Unary, _) => (is_gather || Some(position) == last_source, false),
            (Form::Update | Form::MultiplyAdd(_), 0) => (true, true),
            (_, 0) if operand == Operand::Memory && written.is_vector() => (false, true),
            (_, 0) => (count <= 2 || (keeps_lanes && first_is_vector) || is_shuffle_in_place(it, written), true),
            _ => (true, false),
        };
        match operand {
            Operand::Register(register, _) => {
                it.reads |= if reads { register.into() } else { Registers::NONE };
                it.writes |= if writes { register.into() } else { Registers::NONE };
            }
            Operand::Memory if reads || writes => it.memory = Some(access(it.data, meaning, written, reads, writes)),
            _ => {}
        }
    }
    let (left, right) = (written.operand(count.saturating_sub(2)), written.operand(count.saturating_sub(1)));
    if meaning.cancels && count > 1 && left == right && written.mask.is_none() {
        it.reads = Registers::NONE;
        let zero = written.operand(0).target().filter(|_| it.operation != Operation::Compare);
        it.effects = [zero.map(|to| Effect::copy(to, Source::ZERO)), None, None];
    }
}

/// SSE's `shufps xmm0, xmm1, 1` has a constant for its third operand, and reads its first.
fn is_shuffle_in_place(it: &Instruction, written: &Written) -> bool {
    let two_and_a_constant = written.operands.len() == 3 && matches!(written.operand(2), Operand::Constant(_));
    two_and_a_constant && written.is_legacy && written.is_vector() && it.operation != Operation::Convert
}

fn access(data: Data, meaning: &Meaning, written: &Written, loads: bool, stores: bool) -> Access {
    let (element, lanes) = match meaning.shape {
        _ if written.broadcast => (data.element, 1),
        Shape::Resized(element) if stores => (element, data.lanes),
        _ => (data.element, data.lanes),
    };
    let bytes = match written.memory.bytes {
        bytes if bytes > 0 && !matches!(meaning.shape, Shape::Gather(_)) => bytes,
        _ => u16::from(element) * u16::from(lanes),
    };
    let index_element = if let Shape::Gather(bytes) = meaning.shape { bytes } else { 0 };
    Access { bytes, index_element, element: u16::from(element).min(bytes) as u8, loads, stores, ..written.memory }
}

fn implicit_operands(it: &mut Instruction, meaning: &Meaning, written: &Written) {
    let (none, stack) = (Registers::NONE, Registers::from(Register::STACK));
    let pair = none.with(RAX).with(RDX);
    let (reads, writes) = match meaning.form {
        Form::Wide if meaning.operation == Operation::Divide => (pair, pair),
        Form::Wide if written.operands.len() == 1 => (RAX.into(), pair),
        Form::Extend { into_rdx } => (RAX.into(), if into_rdx { RDX } else { RAX }.into()),
        Form::String => (STRING_REGISTERS, STRING_REGISTERS - RAX.into()),
        Form::Push | Form::Pop => (stack, stack),
        Form::Call => (none, CALLER_SAVED | Registers::VECTOR | Registers::MASKS),
        _ => (none, none),
    };
    let flags = |used| if used { Register::FLAGS.into() } else { none };
    it.reads |= reads | flags(meaning.reads_flags) | written.mask.into_iter().collect();
    it.writes |= writes | flags(meaning.writes_flags);
    it.atomic |= meaning.form == Form::Exchange && meaning.formula == Formula::Copy && it.memory.is_some();
    if let Form::MultiplyAdd(position) = meaning.form {
        it.addend = written.operand(position.into()).target();
    }
    if meaning.operation == Operation::Divide {
        it.divisor = written.last_source().target().filter(|_| written.is_vector() || !meaning.float);
    }
    // A broadcast from a register moves data between lanes.
    let is_broadcast = meaning.operation == Operation::Move && it.data.lanes == 1 && written.vector_bytes() > 16;
    if is_broadcast && written.last_source().target() != Some(Target::Memory(0)) {
        it.operation = Operation::Shuffle;
    }
}
