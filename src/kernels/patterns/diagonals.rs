//! y = Ax for a matrix on a few diagonals. x has a halo, so that every row has an entry on each of them.

use crate::kernels::amg::csr::Csr;
use crate::kernels::simd::{Level, dispatch};

/// The rows that are stored, and multiplied, together.
pub(crate) const GROUP: usize = 8;

/// Row i has its entries in the columns i + `offsets`.
pub(crate) fn banded(offsets: &[u32], values: Vec<f64>) -> Csr {
    let (rows, halo) = ((values.len() / offsets.len()) as u32, offsets.iter().max().copied().unwrap_or(0));
    let columns = (0..rows).flat_map(|row| offsets.iter().map(move |offset| row + offset)).collect();
    let starts = (0..=rows).map(|row| row * offsets.len() as u32).collect();
    Csr::new((rows + halo) as usize, starts, columns, values)
}

/// A value and a column for each entry: 12 bytes.
pub(crate) fn by_entries(a: &Csr, x: &[f64], y: &mut [f64]) {
    let products = a.times(x);
    y.iter_mut().enumerate().for_each(|(row, y)| *y = products.row_sum::<false>(row, 0.0));
}

/// The values of each group of rows, one diagonal after another.
pub(crate) fn grouped(a: &Csr) -> Vec<[f64; GROUP]> {
    let group = |first: usize| {
        (0..a.values(first).len()).map(move |diagonal| std::array::from_fn(|row| a.values(first + row)[diagonal]))
    };
    (0..a.height()).step_by(GROUP).flat_map(group).collect()
}

/// A value alone for each entry: 8 bytes. The rows of a group read neighbouring elements of x.
pub(crate) fn by_diagonals(level: Level, offsets: &[u32], a: &[[f64; GROUP]], x: &[f64], y: &mut [f64]) {
    dispatch!(level, _ => {
        for (group, (y, a)) in y.as_chunks_mut::<GROUP>().0.iter_mut().zip(a.chunks_exact(offsets.len())).enumerate() {
            let mut sums = [0.0; GROUP];
            for (a, &offset) in a.iter().zip(offsets) {
                let x = &x[GROUP * group + offset as usize..][..GROUP];
                for row in 0..GROUP {
                    sums[row] += a[row] * x[row];
                }
            }
            *y = sums;
        }
    });
}
