//! How many entries each column has within one thread's rows.

use std::ops::Range;

use super::csr::Csr;
use super::parts;

/// The counts of a stretch of columns, outside of which the `rows` have no entry.
pub(crate) struct Histogram {
    pub rows: Range<usize>,
    pub first_column: usize,
    pub counts: Vec<u32>,
}

impl Histogram {
    /// One histogram for each thread's share of the entries, in the order of the rows.
    pub(crate) fn per_thread<V: Sync>(a: &Csr<V>, count: fn(&Csr<V>, Range<usize>) -> Self) -> Vec<Self> {
        parts::region(parts::equal_entries(a), |rows| count(a, rows))
    }

    /// A counter for every column of the matrix.
    pub(crate) fn wide<V>(a: &Csr<V>, rows: Range<usize>) -> Self {
        Self::over(0..a.width(), a, rows)
    }

    /// Counters from the first column that the rows touch to the last. In a banded matrix, all
    /// threads together then hold little more than one counter a column.
    pub(crate) fn narrow<V>(a: &Csr<V>, rows: Range<usize>) -> Self {
        if rows.len() == a.height() {
            return Self::wide(a, rows);
        }
        let widen = |(first, end): (u32, u32), &column: &u32| (first.min(column), end.max(column + 1));
        let (first, end) = a.columns_of(rows.clone()).iter().fold((u32::MAX, 0), widen);
        Self::over(first.min(end) as usize..end as usize, a, rows)
    }

    fn over<V>(columns: Range<usize>, a: &Csr<V>, rows: Range<usize>) -> Self {
        let mut counts = vec![0; columns.len()];
        for &column in a.columns_of(rows.clone()) {
            counts[column as usize - columns.start] += 1;
        }
        Self { rows, first_column: columns.start, counts }
    }

    /// Those of `columns` that have a counter, each with its count.
    pub(crate) fn within(&self, columns: Range<usize>) -> impl Iterator<Item = (usize, u32)> {
        let end = columns.end.min(self.first_column + self.counts.len());
        (columns.start.max(self.first_column)..end).map(|column| (column, self.counts[column - self.first_column]))
    }
}
