//! Reads the user's C, C++ and Fortran: which loops it has, what they name, and what one iteration needs of another.
//!
//! `c` and `fortran` turn tree-sitter's trees into [`Construct`]s, and all else works on those.

mod c;
mod clauses;
mod construct;
mod dependence;
mod directive;
mod fortran;
mod locate;
mod name_index;
mod parsed;
mod polynomial;
mod queries;
mod reference;
mod reordering;
mod trees;
mod types;
mod update;
mod use_finder;
mod uses;
mod work_arrays;

pub(super) use self::clauses::Clauses;
pub(super) use self::construct::{ByteRange, Construct, Dialect, SyntaxKind, words};
pub(super) use self::directive::Directive;
pub(super) use self::parsed::ParsedSource;
pub(super) use self::reference::is_math;
pub(super) use self::types::NumberType;
pub(super) use self::update::Accumulation;
pub(super) use self::uses::{ArrayUse, Uses};
