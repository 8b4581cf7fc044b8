//! The processors that a flag can name.

use super::folded;
use crate::profile::Machine;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Architecture {
    X86,
    Arm,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    /// As GCC and Clang spell it.
    pub name: &'static str,
    pub architecture: Architecture,
    /// The width of its widest vector register.
    pub vector_bits: u32,
    /// The releases from which every later one knows the name; `None` if GCC 8 or Clang 8 does.
    pub gcc_since: Option<&'static str>,
    pub clang_since: Option<&'static str>,
    /// One that both generations of Intel's compilers take. `-x` code checks the vendor when it starts, so AMD's processors get `-march`.
    pub intel_flag: Option<&'static str>,
    /// The other names that book.toml may give it.
    aliases: &'static [&'static str],
}

pub(crate) static CPUS: &[Cpu] = &[
    x86("sandybridge", 256, "-xSANDYBRIDGE", &[]),
    x86("ivybridge", 256, "-xIVYBRIDGE", &[]),
    x86("haswell", 256, "-xHASWELL", &["haswell-e"]),
    x86("broadwell", 256, "-xBROADWELL", &[]),
    x86("skylake", 256, "-xSKYLAKE", &["kaby-lake", "coffee-lake", "comet-lake"]),
    x86("skylake-avx512", 512, "-xSKYLAKE-AVX512", &["skylake-sp", "skylake-server", "skx"]),
    x86("cascadelake", 512, "-xCASCADELAKE", &[]).since(Some("9"), None),
    x86("icelake-client", 512, "-xICELAKE-CLIENT", &[]),
    x86("icelake-server", 512, "-xICELAKE-SERVER", &["icelake-sp"]),
    x86("tigerlake", 512, "-xTIGERLAKE", &[]).since(Some("10"), Some("10")),
    x86("rocketlake", 512, "-xROCKETLAKE", &[]).since(Some("11"), Some("13")),
    x86("alderlake", 256, "-xALDERLAKE", &["raptor-lake", "meteor-lake"]).since(Some("11"), Some("12")),
    x86("sapphirerapids", 512, "-xSAPPHIRERAPIDS", &["emerald-rapids"]).since(Some("11"), Some("12")),
    x86("graniterapids", 512, "-xSAPPHIRERAPIDS", &[]).since(Some("13"), Some("16")),
    x86("znver1", 256, "-march=core-avx2", &["zen", "zen1", "zen-v1", "zen-plus", "naples"]),
    x86("znver2", 256, "-march=core-avx2", &["zen2", "zen-v2", "rome"]).since(Some("9"), Some("9")),
    x86("znver3", 256, "-march=core-avx2", &["zen3", "zen-v3", "milan"]).since(Some("10.3"), Some("12")),
    x86("znver4", 512, "-march=skylake-avx512", &["zen4", "zen-v4", "genoa"]).since(Some("12.3"), Some("16")),
    x86("znver5", 512, "-march=skylake-avx512", &["zen5", "zen-v5", "turin"]).since(Some("13.4"), Some("19")),
    arm("neoverse-n1", 128, &["arm-neoverse-n1", "graviton2", "altra"]).since(Some("9"), Some("10")),
    arm("neoverse-n2", 128, &["arm-neoverse-n2"]).since(Some("10.3"), Some("12")),
    arm("neoverse-v1", 256, &["arm-neoverse-v1", "graviton3", "graviton3e"]).since(Some("10.3"), Some("12")),
    arm("neoverse-v2", 128, &["arm-neoverse-v2", "graviton4", "grace"]).since(Some("12.3"), Some("16")),
    arm("a64fx", 512, &[]).since(Some("10.3"), Some("11")),
    arm("thunderx2t99", 128, &["thunderx2"]),
];

const fn x86(name: &'static str, bits: u32, intel_flag: &'static str, aliases: &'static [&'static str]) -> Cpu {
    Cpu { architecture: Architecture::X86, intel_flag: Some(intel_flag), ..arm(name, bits, aliases) }
}

const fn arm(name: &'static str, vector_bits: u32, aliases: &'static [&'static str]) -> Cpu {
    let architecture = Architecture::Arm;
    Cpu { name, architecture, vector_bits, gcc_since: None, clang_since: None, intel_flag: None, aliases }
}

impl Cpu {
    const fn since(self, gcc_since: Option<&'static str>, clang_since: Option<&'static str>) -> Self {
        Self { gcc_since, clang_since, ..self }
    }

    /// The processor of a name in book.toml: a compiler's (`znver4`), a report's (`ZEN_V4`) or the maker's (`Genoa`).
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        Self::find(name).ok_or_else(|| {
            Error::new(format!("unknown CPU `{name}`; without `cpu`, flags say `native`"))
                .suggest(&name.to_lowercase(), CPUS.iter().flat_map(Self::names))
        })
    }

    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        let name = folded(name);
        CPUS.iter().find(|cpu| cpu.names().any(|known| folded(known) == name))
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.aliases.iter().copied().chain([self.name])
    }
}

impl Architecture {
    pub(super) fn of_machine(machine: &Machine) -> Option<Self> {
        match folded(machine.architecture.as_deref()?).as_str() {
            "x8664" | "amd64" => Some(Self::X86),
            "aarch64" | "arm64" => Some(Self::Arm),
            _ => None,
        }
    }
}
