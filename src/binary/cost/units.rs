//! How long instructions keep each part of the processor busy.

use super::cpu::Cpu;
use crate::binary::instruction::{Data, Flow, Instruction, Operation};
use crate::binary::register::{Register, Registers};
use crate::profile::facts::Bottleneck;

/// The work for each kind of unit, in operations. That of the divider and of atomics is in cycles.
#[derive(Clone, Copy)]
pub(crate) struct Units<'a> {
    cpu: &'a Cpu,
    work: Work,
}

#[derive(Clone, Copy, Default)]
struct Work {
    issued: f64,
    calls: f64,
    integer: f64,
    integer_multiplies: f64,
    vector: f64,
    adds: f64,
    multiplies: f64,
    shuffles: f64,
    loads: f64,
    stores: f64,
    vector_loads: f64,
    vector_stores: f64,
    divider: f64,
    atomics: f64,
    has_512_bits: bool,
}

impl<'a> Units<'a> {
    pub(crate) fn new(cpu: &'a Cpu) -> Self {
        Self { cpu, work: Work::default() }
    }

    pub(crate) fn divider(&self) -> f64 {
        self.work.divider
    }

    /// Counts `it` as working on `data`, `times` times.
    pub(crate) fn add(&mut self, it: &Instruction, data: Data, times: f64) {
        self.add_work(it, data, times);
        self.add_access(it, data, times);
    }

    pub(crate) fn add_access(&mut self, it: &Instruction, data: Data, times: f64) {
        let (cpu, work) = (self.cpu, &mut self.work);
        let Some(access) = it.memory else {
            work.stores += if it.operation == Operation::Stack { times } else { 0.0 };
            return;
        };
        let bytes = f64::from(access.bytes) * f64::from(data.lanes) / f64::from(it.data.lanes.max(1));
        let pieces = |width: f64| if access.is_gather() { data.lanes.into() } else { (bytes / width).max(1.0) };
        let (loads, stores) =
            (f64::from(access.loads) * pieces(cpu.load_bytes), f64::from(access.stores) * pieces(cpu.store_bytes));
        work.loads += times * loads;
        work.stores += times * stores;
        if it.is_vector() {
            work.vector_loads += times * loads;
            work.vector_stores += times * stores;
        }
        if access.is_gather() {
            work.issued += times * f64::from(data.lanes) * cpu.gather_operations;
        }
        work.issued += if access.loads && access.stores { times } else { 0.0 };
    }

    pub(crate) fn add_work(&mut self, it: &Instruction, data: Data, times: f64) {
        use Operation::*;
        let (cpu, work) = (self.cpu, &mut self.work);
        // A comparison and its branch go through the processor as one.
        if cpu.fuses_branches && matches!(it.flow, Flow::Branch(..)) && it.reads.contains(Register::FLAGS) {
            return;
        }
        work.issued += times;
        if let Flow::Call(_) = it.flow {
            // It also stores the address to return to.
            work.issued += times;
            work.stores += times;
            work.calls += times;
        }
        work.atomics += times * if it.atomic { cpu.atomic_cycles } else { 0.0 };
        let is_free = it.operation == Move && (it.memory.is_some() || is_within_one_file(it));
        if is_free || matches!(it.operation, Nothing | Stack) {
            return;
        }
        if !it.is_vector() {
            work.integer += times;
            work.integer_multiplies += if matches!(it.operation, Multiply | MultiplyAdd) { times } else { 0.0 };
            work.divider +=
                if it.operation == Divide { times * cpu.integer_divide[usize::from(data.element > 4)] } else { 0.0 };
            return;
        }
        let passes = times * f64::from(data.bytes().div_ceil(cpu.unit_bytes.into()));
        work.vector += passes;
        work.has_512_bits |= data.bytes() == 64;
        match it.operation {
            Add | MinMax | Compare if data.float => work.adds += passes,
            Multiply | MultiplyAdd => work.multiplies += passes,
            Estimate => work.multiplies += passes * cpu.estimate_operations,
            Divide | SquareRoot => work.divider += times * cpu.divider_cycles(it.operation, data),
            Shuffle => work.shuffles += times,
            Convert | ChangePrecision => {
                work.adds += passes;
                // Elements that change their size or their register file also move.
                if cpu.converts_in_two && (it.operation == ChangePrecision || !data.is_packed()) {
                    work.shuffles += times;
                    work.vector += times;
                    work.issued += if it.loads() { 0.0 } else { times };
                }
            }
            _ => {}
        }
    }

    /// The cycles of the busiest part, or of `chain` if that is longer.
    pub(crate) fn limit(&self, chain: f64) -> (f64, Bottleneck) {
        let (cpu, work) = (self.cpu, &self.work);
        let vector_units = if work.has_512_bits { cpu.vector_units_at_512_bits } else { cpu.vector_units };
        let float = (work.adds / cpu.adders).max(work.multiplies / cpu.multipliers);
        let float = float.max((work.adds + work.multiplies) / cpu.float_units);
        let limits = [
            // The front end follows one jump in a cycle.
            ((work.issued / cpu.width).max(work.calls), Bottleneck::FrontEnd),
            (
                (work.integer / cpu.integer_units).max(work.integer_multiplies / cpu.integer_multipliers),
                Bottleneck::IntegerUnits,
            ),
            (work.shuffles / cpu.shufflers, Bottleneck::Shuffles),
            ((work.loads / cpu.loads[0]).max(work.vector_loads / cpu.loads[1]), Bottleneck::Loads),
            ((work.stores / cpu.stores[0]).max(work.vector_stores / cpu.stores[1]), Bottleneck::Stores),
            (float.max(work.vector / vector_units), Bottleneck::VectorUnits),
            (work.divider, Bottleneck::Divider),
            (work.atomics, Bottleneck::Atomics),
        ];
        let busiest = limits.into_iter().max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
        if chain > busiest.0.max(1.0) { (chain, Bottleneck::Chain) } else { busiest }
    }
}

/// Such a copy only renames a register.
pub(crate) fn is_within_one_file(it: &Instruction) -> bool {
    let registers = it.reads | it.writes;
    !(registers.overlaps(Registers::GENERAL) && registers.overlaps(Registers::VECTOR))
}
