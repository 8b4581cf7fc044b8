//! What every layer needs: the error type, the median, and reading the files that people save.

pub(crate) mod error;
pub mod files;
mod median;
pub(crate) mod packed;
#[cfg(test)]
pub(crate) mod testing;

pub use self::median::median;
