//! The sparse matrix-vector product, in its three forms: Ax, b - Ax and b + Ax.
//!
//! Every format sums a row with one accumulator in stored order, so all give the same bits.

use std::ops::Range;

use super::csr::Csr;
use super::parts;

/// What a row's sum starts from, and the sign of its terms.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// Ax
    Product,
    /// b - Ax
    Residual(&'a [f64]),
    /// b + Ax
    Sum(&'a [f64]),
}

/// A matrix format that multiplies one block of rows at a time.
pub trait Operator: Sync {
    /// The number of rows in every block but the last.
    fn block_rows(&self) -> usize;

    /// Computes the `rows` of one block into `y`, which is as long as the block.
    fn multiply_block(&self, rows: Range<usize>, form: Form, x: &[f64], y: &mut [f64]);
}

/// CSR, with an equal number of entries for each thread.
pub fn as_profiled(a: &Csr, form: Form, x: &[f64], y: &mut [f64]) {
    parts::region(parts::pieces(&parts::equal_entries(a), y), |(rows, y)| csr_rows(a, rows, form, x, y));
}

/// Ax in CSR, where rows of the usual length have a loop of their own.
pub(crate) fn unrolled(a: &Csr, x: &[f64], y: &mut [f64]) {
    let products = a.times(x);
    parts::region(parts::pieces(&parts::equal_entries(a), y), |(rows, y)| {
        rows.zip(y).for_each(|(row, y)| *y = products.unrolled_row_sum::<false>(row, 0.0));
    });
}

/// Any format, with its blocks shared out as threads fall idle.
pub fn by_blocks(a: &dyn Operator, form: Form, x: &[f64], y: &mut [f64]) {
    parts::blocks(y, a.block_rows(), &|rows, y| a.multiply_block(rows, form, x, y));
}

/// One loop nest for each form, as upstream has.
fn csr_rows(a: &Csr, rows: Range<usize>, form: Form, x: &[f64], y: &mut [f64]) {
    let products = a.times(x);
    let rows = rows.zip(y);
    match form {
        Form::Product => rows.for_each(|(row, y)| *y = products.row_sum::<false>(row, 0.0)),
        Form::Residual(b) => rows.for_each(|(row, y)| *y = products.row_sum::<true>(row, b[row])),
        Form::Sum(b) => rows.for_each(|(row, y)| *y = products.row_sum::<false>(row, b[row])),
    }
}

impl Operator for Csr {
    /// Few, because coarse levels have few rows and long ones.
    fn block_rows(&self) -> usize {
        128
    }

    fn multiply_block(&self, rows: Range<usize>, form: Form, x: &[f64], y: &mut [f64]) {
        csr_rows(self, rows, form, x, y);
    }
}
