//! The 27-point Laplacian on a cube: 26 on the diagonal, and -1 for each neighbour in the grid.

use std::ops::Range;

use super::csr::Csr;
use super::rows::Counted;

/// The largest grid whose entries a 32-bit signed index can count, as hypre's must.
pub const MAX_EDGE: usize = 430;

/// The driver writes lists of columns and values. hypre's IJ interface copies them entry by entry,
/// testing each, then searches every row for its diagonal.
pub(crate) fn as_profiled(edge: usize) -> Csr {
    let lists = in_place(edge);
    let height = lists.height();

    let copy_row = |(): &mut (), row: usize, columns: &mut [u32], values: &mut [f64]| {
        for (stored, (column, value)) in lists.entries(row).enumerate() {
            assert!(column < height, "the column belongs to another rank");
            assert!(stored < columns.len(), "the row is full");
            columns[stored] = column as u32;
            values[stored] = value;
        }
    };
    let diagonal_first = |(): &mut (), row: usize, columns: &mut [u32], values: &mut [f64]| {
        for entry in 0..columns.len() {
            if columns[entry] as usize == row {
                columns.swap(0, entry);
                values.swap(0, entry);
            }
        }
    };
    let counted = Counted::new(height, || (), |(), row| lists.columns(row).len());
    counted.fill(|| (), copy_row).fill(|| (), diagonal_first).finish(height)
}

/// Writes each row once, where it will stay.
pub fn in_place(edge: usize) -> Csr {
    let height = edge.pow(3);
    let count = |(): &mut (), row| neighbourhood(edge, row).iter().map(Range::len).product();
    let counted = Counted::new(height, || (), count);
    counted.fill(|| (), |(), row, columns, values| write_row(edge, row, columns, values)).finish(height)
}

/// The diagonal, then the neighbours in ascending order.
fn write_row(edge: usize, row: usize, columns: &mut [u32], values: &mut [f64]) {
    values.fill(-1.0);
    (columns[0], values[0]) = (row as u32, 26.0);

    let [xs, ys, zs] = neighbourhood(edge, row);
    let mut stored = 1;
    for z in zs {
        for y in ys.clone() {
            for column in xs.clone().map(|x| x + edge * (y + edge * z)).filter(|&column| column != row) {
                columns[stored] = column as u32;
                stored += 1;
            }
        }
    }
}

/// The coordinates along each axis that lie within one step of a point.
fn neighbourhood(edge: usize, point: usize) -> [Range<usize>; 3] {
    [point % edge, point / edge % edge, point / (edge * edge)].map(|at| at.saturating_sub(1)..edge.min(at + 2))
}
