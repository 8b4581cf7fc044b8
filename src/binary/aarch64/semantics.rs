//! What a statement means: where control goes, and which registers it reads and writes.

use super::operations::Behaviour;
use super::syntax::{Modifier, Operand, Operands, Statement, registers};
use super::{effects, memory};
use crate::binary::instruction::{Condition, Data, Effect, Flow, Instruction, Operation, Source, Target};
use crate::binary::register::{Register, Registers};

/// `earlier` holds the instructions before it. The address and the length are left to the caller.
pub(crate) fn lower(statement: &Statement, earlier: &[Instruction]) -> Instruction {
    control(statement)
        .or_else(|| undecoded(statement))
        .or_else(|| memory::lower(statement))
        .unwrap_or_else(|| computation(statement, earlier))
}

fn control(statement: &Statement) -> Option<Instruction> {
    let branch = |condition| statement.label.map_or(Flow::Stop, |target| Flow::Branch(target, condition));
    let flow = match statement.mnemonic {
        "b" | "b.al" => statement.label.map_or(Flow::Stop, Flow::Jump),
        "b.eq" | "b.none" | "cbz" => branch(Condition::Equal),
        "b.ne" | "b.any" | "cbnz" => branch(Condition::NotEqual),
        "tbz" | "tbnz" => branch(Condition::Other),
        "br" | "braa" | "brab" | "braaz" | "brabz" => Flow::IndirectJump,
        "bl" | "blr" | "blraa" | "blrab" | "blraaz" | "blrabz" | "svc" => Flow::Call(statement.label),
        "ret" | "retaa" | "retab" | "eret" | "brk" | "hlt" | "udf" => Flow::Stop,
        other if other.starts_with("b.") => branch(Condition::Other),
        _ => return None,
    };
    let mut instruction = Instruction {
        flow,
        operation: Operation::Control,
        reads: registers(&statement.operands),
        ..Instruction::default()
    };
    match (flow, statement.operands.first()) {
        (Flow::Call(_), _) => instruction.writes = changed_by_calls(),
        (Flow::Branch(..), None) => instruction.reads.insert(Register::FLAGS),
        (Flow::Branch(_, Condition::Equal | Condition::NotEqual), Some(tested)) => {
            instruction.effects[0] = tested.value.map(|tested| Effect::Compare(tested, Source::ZERO));
        }
        _ => {}
    }
    Some(instruction)
}

fn changed_by_calls() -> Registers {
    let general = (0..=18).chain([30]).map(Register::general);
    let vectors = (0..=7).chain(16..=31).map(Register::vector);
    general.chain(vectors).collect::<Registers>().with(Register::FLAGS) | Registers::MASKS
}

/// A word from an extension that the decoder lacks. Its group says whether it may branch, and where its result goes.
fn undecoded(statement: &Statement) -> Option<Instruction> {
    let word = statement.operands.first().filter(|_| statement.mnemonic == ".inst")?.constant()?;
    let numbered = match word >> 25 & 0b1111 {
        0b0000 | 0b0001 | 0b0011 | 0b1010 | 0b1011 => {
            return Some(Instruction { flow: Flow::Stop, ..Instruction::default() });
        }
        0b0010 | 0b0110 | 0b0111 | 0b1110 | 0b1111 => Register::vector,
        _ => Register::general,
    };
    let (written, read) = (numbered(word as u8), numbered((word >> 5) as u8));
    let writes = Registers::from(written) - Register::STACK.into();
    Some(Instruction { reads: writes.with(read), writes, ..Instruction::default() })
}

fn computation(statement: &Statement, earlier: &[Instruction]) -> Instruction {
    let Behaviour { operation, accumulates, reads_flags, sets_flags } = Behaviour::of(statement.mnemonic);
    let Some((first, rest)) = statement.operands.split_first().filter(|_| operation != Operation::Nothing) else {
        return Instruction { operation, ..Instruction::default() };
    };
    let only_sets_flags =
        operation == Operation::Compare && sets_flags && (statement.mnemonic == "ptest" || !first.is_predicate());
    let (result, operands) = if only_sets_flags { (None, &statement.operands[..]) } else { (Some(first), rest) };
    let inputs: Operands = operands.iter().chain(&statement.address).filter(|it| !it.is_predicate()).copied().collect();

    // NEON's `orr` and `bic` with a constant name their register once.
    let in_place = first.is_vector() && matches!(statement.mnemonic, "orr" | "bic") && operands.len() == 1;
    let keeps_lanes = first.lane.is_some() || operands.iter().any(|operand| operand.text.ends_with("/m"));
    let mut reads = registers(
        operands.iter().chain(&statement.address).chain(result.filter(|_| accumulates || in_place || keeps_lanes)),
    );
    let mut writes = registers(result);
    if reads_flags {
        reads.insert(Register::FLAGS);
    }
    if sets_flags {
        writes.insert(Register::FLAGS);
    }

    let effect = effects::of(statement, result, &inputs, earlier);
    let operation = refine(statement.mnemonic, operation, first, &inputs);
    let target = |operand: Option<&Operand>| operand?.register().map(Target::Register);
    let adds_last = !accumulates || matches!(statement.mnemonic, "mad" | "msb" | "fmad" | "fmsb" | "fnmad" | "fnmsb");
    let addend = target(if adds_last { inputs.last().filter(|_| accumulates || inputs.len() > 2) } else { result });
    let divisor = target(if statement.mnemonic.ends_with("divr") { inputs.first() } else { inputs.last() });
    Instruction {
        operation,
        data: data(statement.mnemonic, operation, first, &inputs),
        reads,
        writes,
        effects: [effect, None, None],
        addend: addend.filter(|_| operation == Operation::MultiplyAdd),
        divisor: divisor.filter(|_| operation == Operation::Divide),
        extends_sign: statement.mnemonic.starts_with("sxt")
            || statement.mnemonic.starts_with("sbf")
            || inputs.iter().any(|it| it.modifier == Modifier::ExtendSign),
        ..Instruction::default()
    }
}

/// Settles the mnemonics that stand for several kinds of work.
fn refine(mnemonic: &str, operation: Operation, first: &Operand, inputs: &[Operand]) -> Operation {
    match (operation, inputs) {
        (Operation::Move, [input]) if first.lane.or(input.lane).is_some() => Operation::Shuffle,
        (Operation::Move, [input]) if first.lanes > 1 && input.lanes == 1 => Operation::Shuffle,
        (Operation::Shuffle, [input]) if input.element == 0 => Operation::Move,
        // MAQAO prints instructions as they are encoded: a copy as `orr`, and a product as a sum with zero.
        (Operation::Logic, [left, right]) if mnemonic == "orr" && effects::is_copy(left, right) => Operation::Move,
        (Operation::MultiplyAdd, [_, _, addend]) if addend.constant() == Some(0) && addend.element > 0 => {
            Operation::Multiply
        }
        _ => operation,
    }
}

fn data(mnemonic: &str, operation: Operation, first: &Operand, inputs: &[Operand]) -> Data {
    let widest = inputs.iter().filter(|input| input.element > 0).max_by_key(|input| input.bytes());
    let shape = match (operation, widest) {
        (Operation::Convert | Operation::ChangePrecision, Some(source)) => {
            return Data {
                float: mnemonic.starts_with('f'),
                element: source.element,
                lanes: source.lanes.min(first.lanes),
            };
        }
        // These are written with bytes, whatever the elements that they move.
        (Operation::Shuffle, _) if matches!(mnemonic, "ext" | "tbl") && first.element == 1 => {
            Operand { element: 8, lanes: first.lanes.div_ceil(8), ..*first }
        }
        // A broadcast, an insert or an extract moves one element.
        (Operation::Shuffle, Some(source)) if source.lanes == 1 && first.lanes > 1 => Operand { lanes: 1, ..*first },
        // A comparison into a predicate, or a sum across the lanes.
        (_, Some(source))
            if source.is_vector() && (first.is_predicate() || first.lanes == 1 && operation != Operation::Shuffle) =>
        {
            *source
        }
        // Arithmetic that widens its last operand is described by that, as a conversion is.
        _ => match inputs.last().filter(|last| last.is_vector() && last.element < first.element) {
            Some(last) => Operand { element: last.element, ..*first },
            None => *first,
        },
    };
    Data { float: mnemonic.starts_with('f'), element: shape.element, lanes: shape.lanes }
}
