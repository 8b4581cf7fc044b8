//! What every layer needs: the error type, the median, and reading the files that people save.

pub mod error;
pub mod files;
mod median;
#[cfg(test)]
pub mod testing;

pub use self::median::median;
