//! Which processor of the table stands for the one that a report names.

use super::cpu::Cpu;
use super::table::*;
use crate::binary::elf::Architecture;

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
            None if is_arm => &Cpu { is_guess: true, ..NEOVERSE_V2 },
            None if letters.contains("amd") => &Cpu { is_guess: true, ..ZEN_4 },
            None if letters.contains("intel") && !letters.contains("xeon") => &Cpu { is_guess: true, ..SKYLAKE },
            None => &Cpu { is_guess: true, ..ICE_LAKE_SERVER },
        }
    }
}
