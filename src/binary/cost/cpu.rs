//! What the model knows of a processor, and which one stands for a processor that it does not know.

use super::table::*;
use crate::binary::elf::Architecture;
use crate::binary::instruction::{Data, Operation};

/// Counts of units are operations in each cycle. Pairs are for 32 and 64 bits, unless they say otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cpu {
    pub name: &'static str,
    /// Its widest register.
    pub vector_bytes: u8,
    /// What a vector unit, a load, a store and the divider take in one pass.
    pub(super) unit_bytes: u8,
    pub(super) load_bytes: u8,
    pub(super) store_bytes: u8,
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

/// Parts of names, in lower case and without separators, as MAQAO and compilers spell them. The first match counts.
const NAMES: [(&Cpu, &[&str]); 14] = [
    (&ZEN_5, &["zenv5", "zen5", "znver5", "zenv6", "znver6"]),
    (&ZEN_4, &["zenv4", "zen4", "znver4"]),
    (&ZEN_3, &["zenv3", "zen3", "znver3"]),
    (&ZEN_2, &["zen", "znver"]),
    (&SAPPHIRE_RAPIDS, &["rapids"]),
    (&ALDER_LAKE, &["alderlake", "raptorlake", "meteorlake", "arrowlake", "lunarlake"]),
    (&ICE_LAKE_SERVER, &["icelakesp", "icelakeserver"]),
    (&TIGER_LAKE, &["icelake", "tigerlake", "rocketlake"]),
    (&SKYLAKE_SERVER, &["skylakeavx512", "skylakesp", "skylakex", "cascadelake", "cooperlake"]),
    (&SKYLAKE, &["lake"]),
    (&HASWELL, &["haswell", "broadwell", "bridge"]),
    (&KNIGHTS_LANDING, &["knights", "xeonphi"]),
    (&NEOVERSE_V1, &["neoversev1", "graviton3"]),
    (&NEOVERSE_N1, &["neoversen", "graviton2", "altra", "cortex"]),
];

impl Cpu {
    /// `description` is whatever is known: the name of a microarchitecture, that of a model, or both.
    pub fn nearest(architecture: Architecture, description: Option<&str>) -> &'static Self {
        let description = description.unwrap_or("").to_ascii_lowercase();
        let letters: String = description.chars().filter(char::is_ascii_alphanumeric).collect();
        // "Ryzen" names no generation.
        let letters = letters.replace("ryzen", "amd");
        let is_arm = architecture == Architecture::Aarch64;
        let named = NAMES.iter().find(|(cpu, names)| {
            cpu.name.starts_with("Neoverse") == is_arm && names.iter().any(|name| letters.contains(name))
        });
        match named {
            Some((cpu, _)) if **cpu == SKYLAKE && letters.contains("xeon") && !letters.contains("cpue") => {
                &SKYLAKE_SERVER
            }
            Some((cpu, _)) => cpu,
            None if is_arm => &NEOVERSE_V2,
            None if letters.contains("amd") => &ZEN_4,
            None if letters.contains("intel") && !letters.contains("xeon") => &SKYLAKE,
            None => &ICE_LAKE_SERVER,
        }
    }

    pub(super) fn divider_cycles(&self, operation: Operation, data: Data) -> f64 {
        let cycles = if operation == Operation::Divide { self.divide } else { self.square_root };
        cycles[usize::from(data.element > 4)] * f64::from(data.bytes().div_ceil(self.divider_bytes.into()))
    }
}
