//! What the model knows of a processor.

use crate::binary::instruction::{Data, Operation};

/// Counts of units are operations in each cycle. Pairs are for 32 and 64 bits, unless they say otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cpu {
    pub(crate) name: &'static str,
    /// It stands for a processor whose generation is not known.
    pub(crate) is_guess: bool,
    /// Its widest register.
    pub(crate) vector_bytes: u8,
    /// What a vector unit, a load, a store and the divider take in one pass.
    pub(super) unit_bytes: u8,
    pub(super) load_bytes: f64,
    pub(super) store_bytes: f64,
    pub(super) divider_bytes: u8,
    pub(super) width: f64,
    pub(super) fuses_branches: bool,
    pub(super) converts_in_two: bool,
    pub(super) integer_units: f64,
    pub(super) integer_multipliers: f64,
    pub(super) vector_units: f64,
    pub(super) vector_units_at_512_bits: f64,
    /// Adders and multipliers together, since they may be the same units.
    pub(super) float_units: f64,
    pub(super) adders: f64,
    pub(super) multipliers: f64,
    pub(super) shufflers: f64,
    /// Of any kind, and of vector registers.
    pub(super) loads: [f64; 2],
    pub(super) stores: [f64; 2],
    /// For each lane.
    pub(super) gather_operations: f64,
    pub(super) estimate_operations: f64,
    /// The cycles for which they keep the divider busy.
    pub(super) divide: [f64; 2],
    pub(super) square_root: [f64; 2],
    pub(super) integer_divide: [f64; 2],
    pub(super) atomic_cycles: f64,
    pub(super) add_latency: f64,
    pub(super) multiply_latency: f64,
    pub(super) multiply_add_latency: f64,
    pub(super) vector_latency: f64,
    pub(super) divide_latency: [f64; 2],
    pub(super) square_root_latency: [f64; 2],
    /// From a store to a load of the same address: of an integer, and of a vector register.
    pub(super) forwarding: [f64; 2],
}

impl Cpu {
    pub(super) fn divider_cycles(&self, operation: Operation, data: Data) -> f64 {
        let cycles = if operation == Operation::Divide { self.divide } else { self.square_root };
        cycles[usize::from(data.element > 4)] * f64::from(data.bytes().div_ceil(self.divider_bytes.into()))
    }
}
