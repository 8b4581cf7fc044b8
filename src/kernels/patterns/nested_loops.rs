//! A five-point stencil. The input has m + 2 rows of m + 2 values, and the output m of m.

use crate::kernels::simd::{Level, dispatch};

#[inline(always)]
fn laplacian(centre: f64, [west, east, south, north]: [f64; 4]) -> f64 {
    west + east + south + north - 4.0 * centre
}

/// One loop over all points, as `collapse(2)` makes it. A division recovers the two indices, and
/// the compiler can no longer see that neighbouring points are neighbours in memory.
pub(crate) fn collapsed(level: Level, m: usize, input: &[f64], output: &mut [f64]) {
    let stride = m + 2;
    dispatch!(level, _ => {
        for (k, result) in output.iter_mut().enumerate() {
            let (i, j) = (k % m, k / m);
            // From the point below to the point above: the reads need no bounds checks of their own.
            let around = &input[j * stride + i + 1..][..=2 * stride];
            let neighbours = [around[stride - 1], around[stride + 1], around[0], around[2 * stride]];
            *result = laplacian(around[stride], neighbours);
        }
    });
}

/// Rows outside, and unit-stride slices inside, which the compiler vectorizes.
pub(crate) fn nested(level: Level, m: usize, input: &[f64], output: &mut [f64]) {
    let stride = m + 2;
    dispatch!(level, _ => {
        for (j, results) in output.chunks_exact_mut(m).enumerate() {
            let row = |di: usize, dj: usize| &input[(j + dj) * stride + di..][..m];
            let (centre, west, east, south, north) = (row(1, 1), row(0, 1), row(2, 1), row(1, 0), row(1, 2));
            for i in 0..m {
                results[i] = laplacian(centre[i], [west[i], east[i], south[i], north[i]]);
            }
        }
    });
}
