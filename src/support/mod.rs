//! What every layer needs: the error type, and reading the files that people save.

pub mod error;
pub mod files;
#[cfg(test)]
pub mod testing;
