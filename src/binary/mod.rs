//! Reads machine code: finds the loops of a function, and says what each does and costs. Nothing is ever run.
//!
//! A front end lowers bytes or text to [`instruction`]s. `flow` finds their blocks and loops, `values` what the
//! registers hold, and `cost` the cycles. `loops` puts these together as [`facts`](crate::profile::facts).

pub(crate) mod aarch64;
mod cost;
pub mod elf;
mod flow;
mod front_end;
pub(crate) mod image;
pub(crate) mod instruction;
#[cfg(test)]
mod known_strides;
mod listing;
mod loops;
pub(crate) mod register;
mod repeats;
mod values;
pub(crate) mod x86;

pub use cost::Cpu;
pub(crate) use front_end::{analyse_text, repeated_accesses};
pub use loops::analyse;

#[cfg(test)]
mod tests;
