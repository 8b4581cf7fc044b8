//! Scales each row of a grid that is reached through a descriptor.

use std::cell::Cell;

use crate::kernels::simd::{Level, dispatch};

/// As with `-fno-strict-aliasing` in C, a [`Cell`] allows that a store to a cell changes the descriptor.
pub(crate) struct Grid<'a> {
    pub nx: Cell<i32>,
    pub cells: Cell<&'a [Cell<f64>]>,
}

/// Each iteration loads the width and the base, multiplies, and widens a 32-bit index.
pub(crate) fn indexed(level: Level, grid: &Grid, j: i32, a: f64) {
    dispatch!(level, _ => {
        let mut i = 0;
        while i < grid.nx.get() {
            let cell = &grid.cells.get()[(j * grid.nx.get() + i) as usize];
            cell.set(a * cell.get());
            i += 1;
        }
    });
}

/// The start of the row is worked out once, and the index is as wide as a pointer. The compiler then vectorizes.
pub(crate) fn by_row(level: Level, grid: &Grid, j: i32, a: f64) {
    let nx = grid.nx.get() as usize;
    let row = &grid.cells.get()[j as usize * nx..][..nx];
    dispatch!(level, _ => row.iter().for_each(|cell| cell.set(a * cell.get())));
}
