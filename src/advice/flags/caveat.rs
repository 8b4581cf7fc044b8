//! What each request to a compiler risks.

use super::Action;
use crate::profile::Language;
use crate::profile::toolchain::{Compiler, Toolchain};
use crate::text;
use crate::text::Text;

impl Toolchain {
    /// What the action risks, in whole sentences. `None` if it risks nothing, or has no spelling here.
    pub(crate) fn caveat(&self, action: Action) -> Option<Text> {
        self.spell(action)?;
        let sentence = match action {
            Action::Target if self.cpu.is_some() => "The binary may not start on an older processor.",
            Action::Target => return Some(self.caveat_of_native()),
            Action::NoAlias => {
                "The compiler does not check a promise of no overlap: if the arrays do overlap, results are wrong."
            }
            Action::Simd => {
                "The compiler does not check a SIMD directive: if an iteration needs an earlier one, results are wrong."
            }
            Action::Reorder => "Summing in another order changes the rounding.",
            Action::Wide if self.cpu.is_some_and(|cpu| cpu.vector_bits < 512 || cpu.name.starts_with("znver")) => {
                return None;
            }
            Action::Wide => "On Intel processors, 512-bit code can lower the clock.",
            Action::VectorMath => "Vector math functions round differently from the scalar ones.",
            Action::Inline => "Linking takes longer, and needs the same flag.",
            Action::DeclareSimd => "The function must have no side effect that depends on the order of its calls.",
            Action::Reciprocal => "Multiplying by a reciprocal changes the rounding.",
            Action::NoMathErrno => "Math functions then stop setting `errno`.",
            Action::MaskTail => "Masks are cheap only with AVX-512 or SVE.",
            Action::StreamingStores => {
                "Streaming stores bypass the cache, which slows code that reads the data soon, and other threads see them only after a fence."
            }
            Action::Parallel => "Iterations that write to the same place then race.",
            Action::DynamicSchedule => "Threads then lose the data that they first touched, and pay for each chunk.",
            Action::DebugInfo if self.is_intel() => "With `-g`, Intel's default level is `-O0`: name the level too.",
            Action::Why | Action::WhyInFull | Action::UnitStride | Action::Unroll | Action::DebugInfo => return None,
        };
        Some(Text::Template(sentence, Vec::new()))
    }

    fn is_intel(&self) -> bool {
        self.compiler.map(Compiler::kin) == Some(Compiler::Intel)
    }

    fn caveat_of_native(&self) -> Text {
        let may_be_arm = self.architecture.is_none() && self.language != Some(Language::Rust);
        text!(
            "This targets the machine that compiles: build on a compute node, or name its processor in the flag.{}{}",
            may_be_arm.then(|| text!(" On Arm, write `-mcpu=native`.")),
            self.is_intel().then(|| text!(" On AMD processors, write `-march=core-avx2`.")),
        )
    }
}
