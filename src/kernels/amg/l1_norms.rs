//! The divisors of l1-Jacobi: d[i] is the sum of |a[i][k]|, with the sign of the diagonal.

use fearless_simd::{f64x8, prelude::*};

use super::csr::Csr;
use super::parts;
use crate::kernels::simd::{Level, dispatch};

/// One accumulator a row, so each addition waits for the one before.
pub fn as_profiled(a: &Csr, norms: &mut [f64]) {
    parts::evenly(norms, |rows, norms| {
        for (row, norm) in rows.zip(norms) {
            let values = a.values(row);
            *norm = signed(values, magnitude(0.0, values));
        }
    });
}

/// Eight partial sums a row. This reorders the additions, in the same way on every CPU.
pub(crate) fn vectorized(level: Level, a: &Csr, norms: &mut [f64]) {
    parts::evenly(norms, |rows, norms| {
        dispatch!(level, simd => for (row, norm) in rows.zip(norms) {
            let values = a.values(row);
            *norm = signed(values, vector_magnitude(simd, values));
        });
    });
}

#[inline(always)]
fn vector_magnitude<S: Simd>(simd: S, values: &[f64]) -> f64 {
    let (vectors, rest) = values.as_chunks::<8>();
    let mut sums = f64x8::splat(simd, 0.0);
    for vector in vectors {
        sums += f64x8::from_slice(simd, vector).abs();
    }
    magnitude(sums.reduce_sum(), rest)
}

#[inline(always)]
fn magnitude(start: f64, values: &[f64]) -> f64 {
    values.iter().fold(start, |sum, value| sum + value.abs())
}

/// A row without a diagonal gets 0, which tells the relaxation to leave it alone.
#[inline(always)]
fn signed(values: &[f64], norm: f64) -> f64 {
    match values.first() {
        Some(&diagonal) if diagonal != 0.0 => norm.copysign(diagonal),
        _ => 0.0,
    }
}
