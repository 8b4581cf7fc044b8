//! A dot product.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::kernels::simd::{Level, dispatch};

/// The values that one round adds, each to an accumulator of its own.
pub(super) const ROUND: usize = 32;

/// Each addition waits for the one before, and the compiler may not change their order.
pub(crate) fn one_accumulator(level: Level, x: &[f64], y: &[f64]) -> f64 {
    dispatch!(level, _ => {
        let mut sum = 0.0;
        for (x, y) in x.iter().zip(y) {
            sum += x * y;
        }
        sum
    })
}

/// 32 sums run side by side, and are added up in a fixed order.
pub(crate) fn many_accumulators(level: Level, x: &[f64], y: &[f64]) -> f64 {
    let ((x_rounds, x_rest), (y_rounds, y_rest)) = (x.as_chunks::<ROUND>(), y.as_chunks::<ROUND>());
    let rounds = dispatch!(level, simd => {
        let mut sums = Accumulators::new(simd);
        for (x, y) in x_rounds.iter().zip(y_rounds) {
            sums.add_products(x, y);
        }
        sums.total()
    });
    rounds + one_accumulator(level, x_rest, y_rest)
}

/// Four vectors of eight on every CPU, so that the result does not depend on the instruction set.
pub(super) struct Accumulators<S: Simd>(S, [f64x8<S>; 4]);

impl<S: Simd> Accumulators<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self(simd, [f64x8::splat(simd, 0.0); 4])
    }

    #[inline(always)]
    pub(crate) fn add_products(&mut self, x: &[f64; ROUND], y: &[f64; ROUND]) {
        let Self(simd, sums) = self;
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum += f64x8::from_slice(*simd, &x[8 * k..][..8]) * f64x8::from_slice(*simd, &y[8 * k..][..8]);
        }
    }

    #[inline(always)]
    pub(crate) fn total(self) -> f64 {
        let [a, b, c, d] = self.1;
        let lanes = ((a + b) + (c + d)).to_array();
        ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]))
    }
}
