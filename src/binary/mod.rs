//! Reads machine code: finds the loops of a function, and says what each does and costs. Nothing is ever run.

pub mod aarch64;
pub mod elf;
pub mod facts;
pub mod image;
pub mod instruction;
pub mod register;
