//! The front end for x86-64. Bytes and text both become a mnemonic's [`meaning`] with its operands, and share the rest.

mod bytes;
mod effects;
mod meaning;
mod operand;
mod semantics;
mod text;
mod vector;

pub(crate) use bytes::{listing, lower};
pub(crate) use text::lower_text;
