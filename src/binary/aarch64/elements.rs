//! Finds what loads, stores and copies of vector registers move. `ldr q0` does not say, but the arithmetic on `v0` does.

use crate::binary::instruction::{Data, Instruction, Operation};
use crate::binary::register::{Register, Registers};

/// The kind of element that each register was last seen with.
type Known = [Option<Data>; Register::COUNT];

pub fn infer(instructions: &mut [Instruction]) {
    let mut settled: Vec<bool> = instructions.iter().map(states_its_elements).collect();
    // Backwards, from the uses of a value to its load; then forwards, from its making to its store.
    let mut known = [None; Register::COUNT];
    for (instruction, settled) in instructions.iter_mut().zip(&mut settled).rev() {
        let data = settle(instruction, settled, &known, instruction.writes);
        note(&mut known, instruction.writes, None);
        if data.is_some() {
            note(&mut known, instruction.reads, data);
        }
    }
    let mut known = [None; Register::COUNT];
    for (instruction, settled) in instructions.iter_mut().zip(&mut settled) {
        let data = settle(instruction, settled, &known, instruction.reads);
        note(&mut known, instruction.writes, data.map(|source| result_of(instruction.operation, source)));
    }
    // What is only copied may be anything, and is most often doubles.
    for (instruction, _) in instructions.iter_mut().zip(settled).filter(|(_, settled)| !settled) {
        retype(instruction, Data { float: true, element: 8, lanes: 1 });
    }
}

fn states_its_elements(instruction: &Instruction) -> bool {
    let only_moves_bits = match instruction.operation {
        Operation::Move | Operation::Shuffle | Operation::Select => true,
        Operation::Logic => instruction.data.element == 1,
        _ => false,
    };
    !only_moves_bits || !(instruction.reads | instruction.writes).overlaps(Registers::VECTOR)
}

/// The data of an instruction, taken from its `registers` if it does not state any.
fn settle(instruction: &mut Instruction, settled: &mut bool, known: &Known, registers: Registers) -> Option<Data> {
    if !*settled {
        retype(instruction, registers.iter().find_map(|register| known[register.index()])?);
        *settled = true;
    }
    Some(instruction.data).filter(|data| data.element > 0)
}

fn note(known: &mut Known, registers: Registers, data: Option<Data>) {
    (registers & Registers::VECTOR).iter().for_each(|register| known[register.index()] = data);
}

/// The data of a conversion is its source.
fn result_of(operation: Operation, source: Data) -> Data {
    match operation {
        Operation::ChangePrecision => Data { element: if source.element == 4 { 8 } else { 4 }, ..source },
        Operation::Convert => Data { float: true, ..source },
        _ => source,
    }
}

fn retype(instruction: &mut Instruction, like: Data) {
    let Data { element, lanes, .. } = instruction.data;
    instruction.data.float = like.float;
    // Lanes of bytes stand for any lanes, and `d0` may hold two floats. SVE's loads and stores state their sizes.
    let is_vague = (element == 1 && lanes > 1 || lanes == 1 && like.lanes > 1 && like.bytes() == u32::from(element))
        && !instruction.reads.overlaps(Registers::MASKS);
    if is_vague && u32::from(like.element) <= instruction.data.bytes() {
        instruction.data = Data { lanes: (instruction.data.bytes() / u32::from(like.element)) as u8, ..like };
        instruction.memory.iter_mut().for_each(|access| access.element = like.element);
    }
}
