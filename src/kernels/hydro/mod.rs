//! CloverLeaf: the compressible Euler equations on a 2-D staggered grid.
//!
//! Each kernel has a file with its formulas, written once for a [`real::Real`]: one `f64` or a
//! vector of them. The variants differ in the [`loops`] that carry a formula over the grid.
//! [`step`] calls the kernels one after the other, and [`fused`] runs the same step row by row.
//!
//! Sums are evaluated in upstream's order and without fused multiply-add, so the fields have the
//! same bits in every variant, with every instruction set, on any number of threads.

pub(crate) mod accelerate;
pub(crate) mod advec_cell;
pub(crate) mod advec_mom;
pub(crate) mod calc_dt;
pub(crate) mod chunk;
pub(crate) mod deck;
pub(crate) mod field;
pub(crate) mod field_summary;
pub(crate) mod flux_calc;
pub(crate) mod fused;
pub(crate) mod ideal_gas;
pub(crate) mod loops;
pub(crate) mod mesh;
pub(crate) mod pdv;
pub(crate) mod real;
pub(crate) mod reset_field;
pub(crate) mod revert;
pub(crate) mod step;
#[cfg(test)]
mod tests;
pub(crate) mod update_halo;
pub(crate) mod upwind;
pub(crate) mod viscosity;
mod window;

/// Keeps divisors away from zero.
const SMALL: f64 = 1e-16;
