//! The vector updates of a conjugate-gradient step: x += α p, r −= α s, and r·r.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::vector_reduction::{Accumulators, ROUND, many_accumulators};
use crate::kernels::simd::{Level, dispatch};

#[inline(always)]
fn axpy<S: Simd>(simd: S, alpha: f64, x: &[f64], y: &mut [f64]) {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<8>(), y.as_chunks_mut::<8>());
    for (y, x) in y.iter_mut().zip(x) {
        (f64x8::from_slice(simd, y) + f64x8::from_slice(simd, x) * alpha).store_slice(y);
    }
    for (y, x) in y_rest.iter_mut().zip(x_rest) {
        *y += alpha * x;
    }
}

/// Three vectorized passes. The last reads r again, after the second has streamed it out.
pub(crate) fn three_passes(level: Level, alpha: f64, [p, s]: [&[f64]; 2], [x, r]: [&mut [f64]; 2]) -> f64 {
    dispatch!(level, simd => {
        axpy(simd, alpha, p, x);
        axpy(simd, -alpha, s, r);
    });
    many_accumulators(level, r, r)
}

/// One pass, which adds the squares in the same order while r is still in registers.
pub(crate) fn one_pass(level: Level, alpha: f64, [p, s]: [&[f64]; 2], [x, r]: [&mut [f64]; 2]) -> f64 {
    let ((p, p_rest), (s, s_rest)) = (p.as_chunks::<ROUND>(), s.as_chunks::<ROUND>());
    let ((x, x_rest), (r, r_rest)) = (x.as_chunks_mut::<ROUND>(), r.as_chunks_mut::<ROUND>());
    let rounds = dispatch!(level, simd => {
        let mut squares = Accumulators::new(simd);
        for (((p, s), x), r) in p.iter().zip(s).zip(x).zip(r) {
            axpy(simd, alpha, p, x);
            axpy(simd, -alpha, s, r);
            squares.add_products(r, r);
        }
        squares.total()
    });
    rounds + three_passes(level, alpha, [p_rest, s_rest], [x_rest, r_rest])
}
