//! y = x / d, for one d that is known only at run time.

use crate::kernels::simd::{Level, dispatch};

/// Vectorized, but the divider takes several cycles for each vector.
pub(crate) fn divide(level: Level, d: f64, x: &[f64], y: &mut [f64]) {
    dispatch!(level, _ => {
        for (y, x) in y.iter_mut().zip(x) {
            *y = x / d;
        }
    });
}

/// Divides once. The second rounding is why a compiler may not do this by itself.
pub(crate) fn multiply(level: Level, d: f64, x: &[f64], y: &mut [f64]) {
    let reciprocal = 1.0 / d;
    dispatch!(level, _ => {
        for (y, x) in y.iter_mut().zip(x) {
            *y = x * reciprocal;
        }
    });
}
