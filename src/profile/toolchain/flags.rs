//! What a recorded command line says about a build.

use super::{Compiler, Cpu};
use crate::profile::{FlagsVerdict, Run};

/// Targets that every processor of their architecture meets, or nearly.
const BASELINES: [&str; 6] = ["x86-64", "x86-64-v2", "armv8-a", "generic", "sse2", "nocona"];

/// Each answer is `None` where the record does not tell: it holds no options, or it was cut short.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags<'a> {
    /// Built at `-O2` or above, be it by the compiler's default.
    pub optimized: Option<bool>,
    /// The last `-O` option, as written.
    pub level: Option<&'a str>,
    /// Built for a processor or an instruction set beyond the architecture's baseline.
    pub targeted: Option<bool>,
    /// The last option that sets the target, as written: `-march=x86-64`.
    pub target: Option<&'a str>,
}

impl<'a> Flags<'a> {
    /// What a run records of the whole program's options, or its producer's verdict on them.
    pub(crate) fn of_run(run: &'a Run) -> Self {
        match run.flags_verdict {
            Some(FlagsVerdict { optimized, targeted }) => Self { optimized, targeted, ..Self::default() },
            None => run.flags.as_deref().map(Self::parse).unwrap_or_default(),
        }
    }

    /// Reads a compiler's command line.
    pub(crate) fn parse(record: &'a str) -> Self {
        let words: Vec<&str> = record.split_whitespace().map(|word| word.trim_matches(['\'', '"'])).collect();
        if !words.iter().any(|word| word.len() > 1 && word.starts_with('-')) {
            return Self::default();
        }
        let is_whole = !record.trim_end().ends_with("...");
        let level = words.iter().copied().rfind(|word| word.starts_with("-O") || *word == "-fast");
        let compiler = Compiler::of_flags(record);
        let is_intel = compiler.map(Compiler::kin) == Some(Compiler::Intel);
        let optimizes_by_default = is_intel || compiler == Some(Compiler::Aocc);
        let optimized = match level {
            // Intel reads it as `-O2`, GCC and Clang as `-O1`.
            Some("-O") => Some(is_intel),
            Some(level) => Some(!matches!(level, "-O0" | "-O1" | "-Og" | "-Os" | "-Oz")),
            // Intel's default drops to `-O0` under `-g`, unless another option asks for optimization.
            None if is_intel && words.iter().any(|word| matches!(*word, "-g" | "-g1" | "-g2" | "-g3")) => None,
            None => is_whole.then_some(optimizes_by_default),
        };
        let target = words.iter().copied().rfind(|word| target_of(word).is_some());
        let has_cpu = target.and_then(target_of).is_some_and(|name| !is_baseline(name));
        let has_extension = words.iter().any(|word| word.starts_with("-mavx") || *word == "-fast")
            || words.windows(2).any(|pair| pair[0] == "-x" && is_intel_target(pair[1]));
        let targeted = if has_cpu || has_extension { Some(true) } else { is_whole.then_some(false) };
        Self { optimized, level, targeted, target }
    }

    /// Whether the record says anything about the options.
    pub(crate) fn are_recorded(&self) -> bool {
        *self != Self::default()
    }

    /// Whether the build is known to allow the widest vectors of the processor that runs it.
    pub(crate) fn suit(&self, cpu: Option<&Cpu>) -> bool {
        let target = self.target.and_then(target_of).unwrap_or_default();
        let is_native = ["native", "host"].iter().any(|name| target.eq_ignore_ascii_case(name));
        is_native || self.cpu().zip(cpu).is_some_and(|(built_for, cpu)| built_for.vector_bits >= cpu.vector_bits)
    }

    pub(super) fn cpu(&self) -> Option<&'static Cpu> {
        Cpu::find(target_of(self.target?)?.split('+').next()?)
    }
}

fn target_of(option: &str) -> Option<&str> {
    let after = |prefixes: [&str; 2]| prefixes.iter().find_map(|prefix| option.strip_prefix(prefix));
    after(["-march=", "-mcpu="]).or_else(|| after(["-x", "-ax"]).filter(|name| is_intel_target(name)))
}

fn is_baseline(target: &str) -> bool {
    BASELINES.iter().any(|baseline| target.eq_ignore_ascii_case(baseline))
}

/// `-x` also names the language of the source.
fn is_intel_target(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["host", "avx", "sse", "lake", "rapids", "well", "bridge"].iter().any(|part| name.contains(part))
}
