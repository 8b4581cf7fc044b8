//! Time by the kind of code that it is spent in.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Category {
    /// The report's own label, for pages and exports.
    pub name: String,
    pub percent: f64,
    #[serde(default)]
    pub kind: CategoryKind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CategoryKind {
    Program,
    OpenMp,
    Mpi,
    /// Other runtimes for threads, such as POSIX threads and TBB.
    Threads,
    /// Elementary functions, and tuned kernels such as those of BLAS.
    Math,
    Allocator,
    /// Copying, filling and searching strings and blocks of memory.
    Strings,
    Io,
    /// The kernel, the loader and the rest of the C library.
    System,
    #[default]
    #[serde(other)]
    Other,
}
