//! The chains of dependencies that run from one iteration into the next, through registers and through memory.

use rustc_hash::FxHashMap;

use super::cpu::Cpu;
use super::units::is_within_one_file;
use crate::binary::instruction::{Flow, Instruction, Operation};
use crate::binary::register::Register;
use crate::binary::values::Value;

const LOAD_LATENCY: f64 = 5.0;
/// Iterations are run on a processor without limits. How much later the second half ends tells the chain's length.
const ITERATIONS: i64 = 4;

/// An address in the first iteration, and the bytes that each adds.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub address: Value,
    pub step: i64,
}

/// Cycles for each iteration, by the kind of register that the chain ends in.
#[derive(Default)]
pub(crate) struct Chains {
    pub integer: f64,
    pub vector: f64,
    pub all: f64,
}

pub(crate) fn longest(path: &[&Instruction], places: &[Option<Place>], cpu: &Cpu) -> Chains {
    // The function that a loop calls takes time too, and hides them.
    if path.iter().any(|it| matches!(it.flow, Flow::Call(_))) {
        return Chains::default();
    }
    let mut ready = [0.0_f64; Register::COUNT];
    let mut stored = FxHashMap::<Value, f64>::default();
    // When each instruction ended halfway, and then how much later it did at the end.
    let mut ends = vec![0.0; path.len()];
    for iteration in 1..=ITERATIONS {
        for ((it, place), end) in path.iter().zip(places).zip(&mut ends) {
            let address = place.map(|place| place.address.plus(place.step.wrapping_mul(iteration)));
            let mut start = it.reads.iter().map(|register| ready[register.index()]).fold(0.0, f64::max);
            let mut located = 0.0;
            if it.loads() {
                located = it.address_registers().iter().map(|register| ready[register.index()]).fold(0.0, f64::max);
                let forwarded = address.and_then(|address| stored.get(&address)).copied();
                start = start.max(located + LOAD_LATENCY).max(forwarded.unwrap_or(0.0));
            }
            let done = start + latency(it, cpu);
            for register in it.writes.iter() {
                // A load that moves its own base does not hold that base up.
                let is_base = it.address_registers().contains(register) && it.effects[1].is_some();
                ready[register.index()] = if is_base { located.max(ready[register.index()]) + 1.0 } else { done };
            }
            if let Some(address) = address.filter(|_| it.stores()) {
                stored.insert(address, done + cpu.forwarding[usize::from(it.is_vector())]);
            }
            if iteration % (ITERATIONS / 2) == 0 {
                *end = done - *end;
            }
        }
    }
    let longest = |is_vector| {
        let delays = path.iter().zip(&ends).filter(|(it, _)| it.is_vector() == is_vector).map(|(_, delay)| *delay);
        delays.fold(0.0, f64::max) / (ITERATIONS / 2) as f64
    };
    let (integer, vector) = (longest(false), longest(true));
    Chains { integer, vector, all: integer.max(vector) }
}

fn latency(it: &Instruction, cpu: &Cpu) -> f64 {
    use Operation::*;
    let is_double = usize::from(it.data.element > 4);
    match it.operation {
        _ if it.atomic => cpu.atomic_cycles,
        Nothing | Stack | Control => 0.0,
        Move if it.memory.is_some() || is_within_one_file(it) => 0.0,
        Move => 3.0,
        Divide if !it.data.float => cpu.integer_divide[is_double] + 8.0,
        Multiply | MultiplyAdd if !it.data.float => 3.0,
        Add | MinMax | Compare if it.data.float => cpu.add_latency,
        Multiply => cpu.multiply_latency,
        MultiplyAdd => cpu.multiply_add_latency,
        Divide => cpu.divide_latency[is_double],
        SquareRoot => cpu.square_root_latency[is_double],
        Estimate | Convert | ChangePrecision => cpu.multiply_latency + 1.0,
        _ if it.is_vector() => cpu.vector_latency,
        _ => 1.0,
    }
}
