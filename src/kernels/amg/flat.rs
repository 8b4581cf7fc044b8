//! A product for matrices with very short rows, such as the interpolation.
//!
//! With one to four entries a row, in no pattern, CSR mispredicts the end of most rows. Given the
//! row of each entry, a block becomes one flat loop that has no such branch.

use std::ops::Range;

use super::csr::{Csr, accumulate};
use super::parts;
use super::spmv::{Form, Operator};

/// So many that a byte names a row.
const BLOCK_ROWS: usize = 1 << u8::BITS;

/// A CSR matrix, with each entry's row within its block.
pub(crate) struct Flat<'a> {
    a: &'a Csr,
    rows: Vec<u8>,
}

impl<'a> Flat<'a> {
    pub(crate) fn new(a: &'a Csr) -> Self {
        let mut rows = vec![0; a.nonzeros()];
        let shares = parts::equal_entries(a);
        let pieces = parts::cut(&mut rows, shares.iter().map(|share| a.span(share.clone()).len()));
        parts::region(shares.iter().zip(pieces), |(share, piece)| {
            // Counts the rows that start at each entry and sums the counts, modulo the block's length.
            let first_entry = a.span(share.clone()).start;
            for row in share.clone().skip(1) {
                if let Some(starts) = piece.get_mut(a.span(row..row).start - first_entry) {
                    *starts = u8::wrapping_add(*starts, 1);
                }
            }
            let mut row = share.start as u8;
            for entry in piece {
                row = row.wrapping_add(*entry);
                *entry = row;
            }
        });
        Self { a, rows }
    }

    fn add_terms<const SUBTRACT: bool>(&self, rows: Range<usize>, x: &[f64], sums: &mut [f64]) {
        let (_, columns, values) = self.a.arrays();
        let span = self.a.span(rows);
        for ((&row, &column), &value) in self.rows[span.clone()].iter().zip(&columns[span.clone()]).zip(&values[span]) {
            let sum = &mut sums[usize::from(row)];
            *sum = accumulate::<SUBTRACT, _>(*sum, value, x[column as usize]);
        }
    }
}

impl Operator for Flat<'_> {
    fn block_rows(&self) -> usize {
        BLOCK_ROWS
    }

    fn multiply_block(&self, rows: Range<usize>, form: Form, x: &[f64], y: &mut [f64]) {
        match form {
            Form::Product => y.fill(0.0),
            Form::Residual(b) | Form::Sum(b) => y.copy_from_slice(&b[rows.clone()]),
        }
        match form {
            Form::Residual(_) => self.add_terms::<true>(rows, x, y),
            Form::Product | Form::Sum(_) => self.add_terms::<false>(rows, x, y),
        }
    }
}
