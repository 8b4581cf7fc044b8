//! CloverLeaf: the compressible Euler equations on a 2-D staggered grid.
//!
//! Each kernel has a file with its formulas, written once for a [`real::Real`]: one `f64` or a
//! vector of them. The variants differ in the [`loops`] that carry a formula over the grid.
//! [`step`] calls the kernels one after the other, and [`fused`] runs the same step row by row.
//!
//! Sums are evaluated in upstream's order and without fused multiply-add, so the fields have the
//! same bits in every variant, with every instruction set, on any number of threads.

pub mod accelerate;
pub mod advec_cell;
pub mod advec_mom;
pub mod calc_dt;
pub mod chunk;
pub mod deck;
pub mod field;
pub mod field_summary;
pub mod flux_calc;
pub mod fused;
pub mod ideal_gas;
pub mod loops;
pub mod mesh;
pub mod pdv;
pub mod real;
pub mod reset_field;
pub mod revert;
pub mod step;
#[cfg(test)]
mod tests;
pub mod update_halo;
pub mod upwind;
pub mod viscosity;
mod window;

/// Keeps divisors away from zero.
const SMALL: f64 = 1e-16;
