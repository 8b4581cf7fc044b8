//! The product with a transpose, which restricts a residual to the coarse grid.

use super::csr::Csr;
use super::parts;
use super::spmv::{self, Form};

/// Each thread scatters its rows into a zeroed copy of y, and the copies are then added up.
pub(crate) fn as_profiled(p: &Csr, x: &[f64], y: &mut [f64]) {
    let scatter = |rows: std::ops::Range<usize>| {
        let mut copy = vec![0.0; y.len()];
        for (row, &x) in rows.clone().zip(&x[rows]) {
            for (column, value) in p.entries(row) {
                copy[column] += value * x;
            }
        }
        copy
    };
    let copies = parts::region(parts::equal_rows(p.height()), scatter);
    parts::evenly(y, |columns, y| {
        for (column, y) in columns.zip(y) {
            *y = copies.iter().map(|copy| copy[column]).sum();
        }
    });
}

/// With the transpose stored, this is an ordinary product: it gathers, and needs no copies.
pub(crate) fn stored(transpose: &Csr, x: &[f64], y: &mut [f64]) {
    spmv::by_blocks(transpose, Form::Product, x, y);
}
