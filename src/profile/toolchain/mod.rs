//! Which compiler and CPU a report comes from.
//!
//! [`Toolchains`] does the detection, once for a run.

mod compiler;
mod cpu;
mod detect;
mod enabled;
mod flags;
mod macros;
#[cfg(test)]
mod tests;

pub use compiler::Compiler;
pub use cpu::{Architecture, CPUS, Cpu};
pub use detect::Toolchains;
pub use enabled::Enabled;
pub use flags::Flags;
pub use macros::without_macro_values;

use super::Language;

/// What built a piece of code and what runs it. The default knows nothing, and so words advice for every compiler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Toolchain {
    pub compiler: Option<Compiler>,
    pub language: Option<Language>,
    pub architecture: Option<Architecture>,
    pub cpu: Option<&'static Cpu>,
    pub enabled: Enabled,
}

/// Lower-case letters and digits alone, so that `ZEN_V4`, `Zen v4` and `zen-v4` are one name.
fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
