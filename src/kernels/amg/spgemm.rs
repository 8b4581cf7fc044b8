//! The coarse matrix RAP, where R is the transpose of P, by row-by-row (Gustavson) products.
//!
//! Columns stay in the order of first touch, after the diagonal.

use super::csr::Csr;
use super::marker::Marker;
use super::rows::{self, Appender, Counted};

/// R(AP). Each product counts its rows in a symbolic pass, then computes them in a numeric one.
pub(crate) fn as_profiled(r: &Csr, a: &Csr, p: &Csr) -> Csr {
    count_then_multiply(r, &count_then_multiply(a, p))
}

/// R(AP) without the symbolic passes, which chase the same indices as the numeric ones.
pub(crate) fn one_pass(r: &Csr, a: &Csr, p: &Csr) -> Csr {
    append_product(r, &append_product(a, p))
}

/// (RA)P, one coarse row at a time, so that no intermediate matrix is stored. The inner loop of
/// most terms then runs along a row of A, not along one of P with its one to four entries.
/// The sums are associated differently, so the last bits differ.
pub(crate) fn fused(r: &Csr, a: &Csr, p: &Csr) -> Csr {
    let write_row = |(ra, rap): &mut (DenseRow, DenseRow), row, out: &mut Appender<f64>| {
        ra.add_rows(r, row, a);
        rap.add_multiple(0.0, [(row, 0.0)].into_iter());
        for (k, value) in ra.drain() {
            rap.add_multiple(value, p.entries(k));
        }
        out.push(rap.length, |columns, values| {
            let length = rap.length;
            for (slot, (column, value)) in rap.drain().enumerate() {
                (columns[slot], values[slot]) = (column as u32, value);
            }
            length
        });
    };
    rows::append((r.height(), p.width()), || (DenseRow::new(a.width()), DenseRow::new(p.width())), write_row)
}

fn count_then_multiply(a: &Csr, b: &Csr) -> Csr {
    let count = |marker: &mut Marker, row| {
        row_terms(a, b, row, |(column, _)| _ = marker.touch(column));
        marker.end_row()
    };
    let multiply = |marker: &mut Marker, row, columns: &mut [u32], values: &mut [f64]| {
        row_terms(a, b, row, |term| marker.add(term, columns, values));
        marker.end_row();
    };
    let marker = || Marker::new(b.width());
    Counted::new(a.height(), marker, count).fill(marker, multiply).finish(b.width())
}

fn append_product(a: &Csr, b: &Csr) -> Csr {
    let multiply = |marker: &mut Marker, row, out: &mut Appender<f64>| {
        out.push(b.width(), |columns, values| {
            row_terms(a, b, row, |term| marker.add(term, columns, values));
            marker.end_row()
        });
    };
    rows::append((a.height(), b.width()), || Marker::new(b.width()), multiply)
}

/// Visits the terms of one row of AB. In a square product, a zero reserves the diagonal's place.
#[inline(always)]
fn row_terms(a: &Csr, b: &Csr, row: usize, mut visit: impl FnMut((usize, f64))) {
    if a.height() == b.width() {
        visit((row, 0.0));
    }
    for (k, left) in a.entries(row) {
        for (column, right) in b.entries(k) {
            visit((column, left * right));
        }
    }
}

/// A sparse row summed in a dense array, which takes no branch to tell a new column from an old one.
struct DenseRow {
    sums: Vec<f64>,
    seen: Vec<bool>,
    /// The first `length` are the columns seen. One more is always written, and may be kept.
    columns: Vec<u32>,
    length: usize,
}

impl DenseRow {
    fn new(width: usize) -> Self {
        Self { sums: vec![0.0; width], seen: vec![false; width], columns: vec![0; width + 1], length: 0 }
    }

    /// Adds a row of RA. It leaps about in A, so the rows to come are prefetched.
    #[inline(never)]
    fn add_rows(&mut self, r: &Csr, row: usize, a: &Csr) {
        let mut upcoming = r.columns_of(row..r.height()).iter().skip(8);
        for (i, weight) in r.entries(row) {
            if let Some(&later) = upcoming.next() {
                a.prefetch_row(later as usize);
            }
            self.add_multiple(weight, a.entries(i));
        }
    }

    #[inline(always)]
    fn add_multiple(&mut self, factor: f64, entries: impl Iterator<Item = (usize, f64)>) {
        let (seen, sums) = (&mut self.seen[..self.sums.len()], &mut self.sums[..]);
        let marked = entries.map(|(column, value)| {
            sums[column] += factor * value;
            (column as u32, !std::mem::replace(&mut seen[column], true))
        });
        self.length += rows::compact(&mut self.columns[self.length..], marked);
    }

    /// Takes the entries out, leaving zeros for the next row.
    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.columns[..std::mem::take(&mut self.length)].iter().map(|&column| {
            self.seen[column as usize] = false;
            (column as usize, std::mem::take(&mut self.sums[column as usize]))
        })
    }
}
