//! y += a x on a row-major m x m grid.

use crate::kernels::simd::{Level, dispatch};

/// The inner loop walks down a column, so it uses one value of each cache line that it loads.
pub(crate) fn by_columns(level: Level, m: usize, a: f64, x: &[f64], y: &mut [f64]) {
    dispatch!(level, _ => {
        for j in 0..m {
            for (y_row, x_row) in y.chunks_exact_mut(m).zip(x.chunks_exact(m)) {
                y_row[j] += a * x_row[j];
            }
        }
    });
}

/// The loops change places, and the inner one walks along a row.
pub(crate) fn by_rows(level: Level, m: usize, a: f64, x: &[f64], y: &mut [f64]) {
    dispatch!(level, _ => {
        for (y_row, x_row) in y.chunks_exact_mut(m).zip(x.chunks_exact(m)) {
            for j in 0..m {
                y_row[j] += a * x_row[j];
            }
        }
    });
}
