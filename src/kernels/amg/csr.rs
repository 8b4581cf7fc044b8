//! Compressed sparse rows with 32-bit indices, as hypre stores them.

use std::ops::{Add, Mul, Range, Sub};

use rayon::prelude::*;

use super::prefetch::prefetch_lines;

/// A sparse matrix. The solver's square matrices keep the diagonal first in each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Csr<V = f64> {
    width: usize,
    offsets: Vec<u32>,
    /// All below `width`: [`Products`] reads its vector unchecked on the strength of this.
    columns: Vec<u32>,
    values: Vec<V>,
}

/// A matrix without values.
pub(crate) type Graph = Csr<()>;

impl<V> Csr<V> {
    /// Row `i` holds the entries `offsets[i]..offsets[i + 1]`.
    ///
    /// # Panics
    /// If the arrays do not describe a matrix of this width.
    pub(crate) fn new(width: usize, offsets: Vec<u32>, columns: Vec<u32>, values: Vec<V>) -> Self {
        assert!(offsets.first() == Some(&0) && offsets.is_sorted(), "row offsets must rise from 0");
        let entries = offsets[offsets.len() - 1] as usize;
        assert!(columns.len() == entries && values.len() == entries, "each entry needs a column and a value");
        let limit = u32::try_from(width).expect("the width must fit 32 bits");
        let inside = |chunk: &[u32]| chunk.iter().fold(true, |inside, &column| inside & (column < limit));
        assert!(columns.par_chunks(1 << 16).all(inside), "a column lies outside the matrix");
        Self { width, offsets, columns, values }
    }

    pub fn height(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of stored entries.
    pub(crate) fn nonzeros(&self) -> usize {
        self.columns.len()
    }

    /// The size of the three arrays.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.offsets[..]) + size_of_val(&self.columns[..]) + size_of_val(&self.values[..])
    }

    /// The row offsets, the columns and the values.
    pub fn arrays(&self) -> (&[u32], &[u32], &[V]) {
        (&self.offsets, &self.columns, &self.values)
    }

    /// Where the entries of some consecutive rows are stored.
    #[inline(always)]
    pub(crate) fn span(&self, rows: Range<usize>) -> Range<usize> {
        self.offsets[rows.start] as usize..self.offsets[rows.end] as usize
    }

    #[inline(always)]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row..row + 1)]
    }

    /// The columns of some consecutive rows, one row after another.
    #[inline(always)]
    pub(crate) fn columns_of(&self, rows: Range<usize>) -> &[u32] {
        &self.columns[self.span(rows)]
    }

    #[inline(always)]
    pub(crate) fn values(&self, row: usize) -> &[V] {
        &self.values[self.span(row..row + 1)]
    }

    /// The columns and values of a row, in stored order.
    #[inline(always)]
    pub(crate) fn entries(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, V)>
    where
        V: Copy,
    {
        self.columns(row).iter().zip(self.values(row)).map(|(&column, &value)| (column as usize, value))
    }
}

impl Csr {
    /// Asks for the first 32 entries or so of a row that will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch_row(&self, row: usize) {
        let start = self.offsets[row] as usize;
        prefetch_lines::<2, _>(&self.columns, start);
        prefetch_lines::<4, _>(&self.values, start);
    }

    pub(crate) fn identity(size: usize) -> Self {
        Self::new(size, (0..=size as u32).collect(), (0..size as u32).collect(), vec![1.0; size])
    }

    /// Pairs the matrix with a vector as long as the matrix is wide.
    #[inline(always)]
    pub(crate) fn times<'a>(&'a self, x: &'a [f64]) -> Products<'a> {
        assert_eq!(x.len(), self.width, "the vector must be as long as the matrix is wide");
        Products { matrix: self, x }
    }
}

/// The terms `a[i][k] * x[k]` of a matrix and a vector that fit each other.
#[derive(Clone, Copy)]
pub(crate) struct Products<'a> {
    matrix: &'a Csr,
    x: &'a [f64],
}

impl Products<'_> {
    /// Adds the terms of a row to `start`, or subtracts them, with one accumulator in stored order.
    #[inline(always)]
    pub(crate) fn row_sum<const SUBTRACT: bool>(self, row: usize, start: f64) -> f64 {
        self.sum_of::<SUBTRACT>(self.matrix.entries(row), start)
    }

    /// The same, with a loop of its own for the usual length of a row, which the compiler then knows.
    #[inline(always)]
    pub(crate) fn unrolled_row_sum<const SUBTRACT: bool>(self, row: usize, start: f64) -> f64 {
        const USUAL: usize = 27;
        match (self.matrix.columns(row).as_array::<USUAL>(), self.matrix.values(row).as_array::<USUAL>()) {
            (Some(columns), Some(values)) => {
                self.sum_of::<SUBTRACT>((0..USUAL).map(|k| (columns[k] as usize, values[k])), start)
            }
            _ => self.row_sum::<SUBTRACT>(row, start),
        }
    }

    /// Private, because `entries` must be the matrix's own.
    #[inline(always)]
    fn sum_of<const SUBTRACT: bool>(self, entries: impl Iterator<Item = (usize, f64)>, start: f64) -> f64 {
        let mut sum = start;
        for (column, value) in entries {
            // SAFETY: `Csr::new` found every column below the width, no method changes either,
            // and `Csr::times` found `x` to be that long.
            let x = unsafe { *self.x.get_unchecked(column) };
            sum = accumulate::<SUBTRACT, _>(sum, value, x);
        }
        sum
    }
}

/// A number or a SIMD vector of numbers, so that one formula serves both.
pub(crate) trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Lanes for T {}

/// One term of a row's sum, for a single row or for a SIMD vector of rows.
#[inline(always)]
pub(crate) fn accumulate<const SUBTRACT: bool, T: Lanes>(sum: T, a: T, x: T) -> T {
    if SUBTRACT { sum - a * x } else { sum + a * x }
}
