//! Which compiler and CPU a report comes from.
//!
//! [`Toolchains`] does the detection, once for a run.

mod build;
mod compiler;
mod cpu;
mod detect;
mod enabled;
mod flags;
mod macros;
#[cfg(test)]
mod tests;

pub(crate) use build::{Build, by_weight, steering_options};
pub(crate) use compiler::Compiler;
#[cfg(test)]
pub(crate) use cpu::CPUS;
pub(crate) use cpu::{Architecture, Cpu};
pub(crate) use detect::Toolchains;
pub(crate) use enabled::Enabled;
pub(crate) use flags::Flags;
pub(crate) use macros::without_macro_values;

use super::Language;

/// What built a piece of code and what runs it. The default knows nothing, and so words advice for every compiler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Toolchain {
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
