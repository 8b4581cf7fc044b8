//! One sweep of l1-scaled Jacobi, hypre's relaxation type 18: u += (f - Au) / d.

use std::ops::Range;

use super::csr::Csr;
use super::spmv::{Form, Operator};
use super::{blas1, parts};
use crate::kernels::simd::{Level, dispatch};

/// What stays the same from sweep to sweep.
#[derive(Clone, Copy)]
pub struct System<'a> {
    /// The right-hand side.
    pub f: &'a [f64],
    /// The l1 norms of the rows.
    pub d: &'a [f64],
}

/// Copies u, then updates it from the copy, one CSR row at a time.
pub fn as_profiled(a: &Csr, system: System, u: &mut [f64], old: &mut [f64]) {
    blas1::copy(u, old);
    let products = a.times(old);
    by_rows(system, u, |row, f, u| (u, products.row_sum::<true>(row, f)));
}

/// The same, where rows of the usual length have a loop of their own.
pub(crate) fn unrolled(a: &Csr, system: System, u: &mut [f64], old: &mut [f64]) {
    blas1::copy(u, old);
    let products = a.times(old);
    by_rows(system, u, |row, f, u| (u, products.unrolled_row_sum::<true>(row, f)));
}

/// CSR without the copy: u and the spare vector trade places first.
pub(crate) fn without_copy(a: &Csr, system: System, u: &mut Vec<f64>, old: &mut Vec<f64>) {
    std::mem::swap(u, old);
    let (products, old) = (a.times(old), &old[..]);
    by_rows(system, u, |row, f, _| (old[row], products.row_sum::<true>(row, f)));
}

/// `old_and_residual` is given a row, with its elements of f and u.
fn by_rows(System { f, d }: System, u: &mut [f64], old_and_residual: impl Fn(usize, f64, f64) -> (f64, f64) + Sync) {
    parts::evenly(u, |rows, u| {
        let inputs = f[rows.clone()].iter().zip(&d[rows.clone()]);
        for ((row, u), (&f, &d)) in rows.zip(u).zip(inputs) {
            let (old, residual) = old_and_residual(row, f, *u);
            *u = relaxed(old, residual, d);
        }
    });
}

/// The same two passes, with the matrix in another format.
pub fn reformatted(level: Level, a: &dyn Operator, system: System, u: &mut [f64], old: &mut [f64]) {
    blas1::copy(u, old);
    sweep(level, a, system, old, u);
}

/// Needs no copy: the new values go to the spare vector, and the two vectors trade places.
pub fn swapping(level: Level, a: &dyn Operator, system: System, u: &mut Vec<f64>, spare: &mut Vec<f64>) {
    sweep(level, a, system, u, spare);
    std::mem::swap(u, spare);
}

/// A sweep from u = 0, whose residual is f itself and takes no product.
pub(crate) fn from_zero(level: Level, System { f, d }: System, u: &mut [f64]) {
    parts::blocks(u, blas1::BLOCK, &|rows, u| {
        let inputs = f[rows.clone()].iter().zip(&d[rows]);
        dispatch!(level, _ => for (u, (&f, &d)) in u.iter_mut().zip(inputs) {
            *u = relaxed(0.0, f, d);
        });
    });
}

fn sweep(level: Level, a: &dyn Operator, system: System, old: &[f64], new: &mut [f64]) {
    parts::blocks(new, a.block_rows(), &|rows, new| sweep_block(level, a, system, rows, old, new));
}

/// Leaves the residual of a block in `new`, then relaxes it there while it is in the L1 cache.
pub(crate) fn sweep_block(
    level: Level,
    a: &dyn Operator,
    system: System,
    rows: Range<usize>,
    old: &[f64],
    new: &mut [f64],
) {
    a.multiply_block(rows.clone(), Form::Residual(system.f), old, new);
    let inputs = old[rows.clone()].iter().zip(&system.d[rows]);
    dispatch!(level, _ => for (new, (&old, &d)) in new.iter_mut().zip(inputs) {
        *new = relaxed(old, *new, d);
    });
}

/// The new value of one unknown. A row without a diagonal has d = 0 and keeps its value.
#[inline(always)]
fn relaxed(u: f64, residual: f64, d: f64) -> f64 {
    if d == 0.0 { u } else { u + residual / d }
}
