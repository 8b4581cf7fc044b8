//! Conjugate gradients preconditioned by algebraic multigrid, after LLNL's AMG and hypre.
//!
//! Each kernel has a file, and in it a function `as_profiled` that keeps upstream's data layout,
//! loops and partition, followed by the faster ways to compute the same thing. One rank is ported,
//! so the loops over off-rank entries are left out.
//!
//! Kernels run on the current rayon pool and never fuse a multiplication with an addition.

pub mod assemble;
pub(crate) mod blas1;
pub mod csr;
pub(crate) mod ext_i;
pub(crate) mod flat;
mod histogram;
pub mod l1_jacobi;
pub mod l1_norms;
mod marker;
pub(crate) mod multipass;
pub(crate) mod numbering;
mod parts;
pub(crate) mod pmis;
mod prefetch;
mod rows;
pub mod runs;
pub mod setup;
pub mod solve;
pub(crate) mod spgemm;
pub(crate) mod splitting;
pub mod spmv;
pub(crate) mod spmv_t;
pub(crate) mod strength;
pub(crate) mod strength2;
pub(crate) mod symmetric;
pub(crate) mod transpose;

#[cfg(test)]
mod tests;
