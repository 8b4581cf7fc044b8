//! A symmetric matrix as its diagonals on and above the main one, in single or double precision.
//!
//! Entry (i, i - d) is entry (i - d, i), so a product reads each stored value twice: from memory for its own row, and
//! from the cache for the row `d` further on. Vectors and sums are always in double precision.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use rayon::prelude::*;

use super::csr::{Csr, accumulate};
use super::parts;
use super::prefetch::{prefetch, prefetch_lines};
use super::spmv::{Form, Operator};
use crate::kernels::simd::{Level, dispatch};

/// The rows that are summed side by side, in registers.
const GROUP: usize = 32;
const BLOCK_ROWS: usize = 1024;
/// A block repeats the first rows of the next, so that a group may start at any of its own.
const STORED_ROWS: usize = BLOCK_ROWS + GROUP;
/// With more diagonals, or with more zeros on them than entries, the format would not pay.
const MOST_DIAGONALS: usize = 64;

pub(crate) struct Symmetric<V> {
    level: Level,
    height: usize,
    /// `column - row` of each diagonal, from 0 up.
    offsets: Vec<usize>,
    /// In each, one diagonal after another, with zeros where the matrix has no entry.
    blocks: Vec<Vec<[V; STORED_ROWS]>>,
}

impl Symmetric<f64> {
    /// The entries below the main diagonal are not read. `None` for a matrix that does not keep to a few diagonals.
    pub(crate) fn new(level: Level, a: &Csr) -> Option<Self> {
        let (height, offsets) = (a.height(), offsets(a));
        if offsets.len() > MOST_DIAGONALS || offsets.len() * height > a.nonzeros() + height {
            return None;
        }
        let mut positions = vec![0_u8; offsets.last()? + 1];
        offsets.iter().zip(0..).for_each(|(&offset, position)| positions[offset] = position);
        let block = |first: usize| {
            let mut diagonals = vec![[0.0; STORED_ROWS]; offsets.len()];
            for row in first..height.min(first + STORED_ROWS) {
                for (column, value) in a.entries(row).filter(|&(column, _)| column >= row) {
                    diagonals[usize::from(positions[column - row])][row - first] += value;
                }
            }
            diagonals
        };
        let blocks = (0..height).into_par_iter().step_by(BLOCK_ROWS).map(block).collect();
        Some(Self { level, height, offsets, blocks })
    }

    pub(crate) fn rounded(&self) -> Symmetric<f32> {
        let round = |diagonal: &[f64; STORED_ROWS]| from_fn(|row| diagonal[row] as f32);
        let blocks = self.blocks.par_iter().map(|block| block.iter().map(round).collect()).collect();
        Symmetric { level: self.level, height: self.height, offsets: self.offsets.clone(), blocks }
    }
}

/// The diagonals on and above the main one that hold an entry.
fn offsets(a: &Csr) -> Vec<usize> {
    let height = a.height();
    let marks = parts::region(parts::equal_rows(height), |rows| {
        // Offsets below the main diagonal are marked too, which saves a branch.
        let mut is_used = vec![false; 2 * height];
        rows.for_each(|row| a.columns(row).iter().for_each(|&column| is_used[height + column as usize - row] = true));
        is_used
    });
    (0..height).filter(|offset| marks.iter().any(|is_used| is_used[height + offset])).collect()
}

impl<V: Copy + Into<f64> + Sync> Symmetric<V> {
    /// The bytes that one product reads from memory.
    pub(crate) fn bytes(&self) -> usize {
        self.blocks.iter().map(|block| size_of_val(&block[..])).sum()
    }

    /// `y` holds the sums so far of the block that starts at row `first`, and `start` is what they came from.
    #[inline(always)]
    fn multiply<S: Simd, const SUBTRACT: bool>(&self, simd: S, first: usize, start: &[f64], x: &[f64], y: &mut [f64]) {
        let reach = self.offsets[self.offsets.len() - 1];
        // The hardware would not follow so many diagonals, so the next block is asked for from end to end.
        let next = self.blocks.get(first / BLOCK_ROWS + 1).map_or(&[][..], |block| block.as_flattened());
        let mut fetched = 0;
        for (row, y) in (first..).step_by(GROUP).zip(y.chunks_mut(GROUP)) {
            prefetch_lines::<{ GROUP / 8 }, _>(x, row + reach + BLOCK_ROWS);
            prefetch_lines::<{ GROUP / 8 }, _>(start, row + BLOCK_ROWS);
            prefetch_lines::<{ GROUP / 8 }, _>(y, BLOCK_ROWS);
            if row < reach || row + reach + GROUP > self.height {
                self.near_an_end::<SUBTRACT>(row, x, y);
                continue;
            }
            let mut sums: [f64x8<S>; GROUP / 8] = from_fn(|vector| f64x8::from_slice(simd, &y[8 * vector..][..8]));
            for (diagonal, &offset) in self.offsets.iter().enumerate() {
                (0..GROUP * size_of::<V>() / 64).for_each(|line| prefetch(next, fetched + line * 64 / size_of::<V>()));
                fetched += GROUP;
                add_vectors::<_, SUBTRACT, V>(simd, &mut sums, self.values(diagonal, row), &x[row + offset..][..GROUP]);
                if offset > 0 {
                    add_vectors::<_, SUBTRACT, V>(
                        simd,
                        &mut sums,
                        self.values(diagonal, row - offset),
                        &x[row - offset..][..GROUP],
                    );
                }
            }
            sums.iter().zip(y.chunks_exact_mut(8)).for_each(|(sum, y)| sum.store_slice(y));
        }
    }

    /// The same sums in the same order, less the terms that lie outside the matrix.
    #[inline(always)]
    fn near_an_end<const SUBTRACT: bool>(&self, row: usize, x: &[f64], y: &mut [f64]) {
        for (diagonal, &offset) in self.offsets.iter().enumerate() {
            add::<SUBTRACT, V>(y, self.values(diagonal, row), x.get(row + offset..).unwrap_or_default());
            if let Some(y) = y.get_mut(offset.saturating_sub(row)..).filter(|_| offset > 0) {
                let mirrored = row.saturating_sub(offset);
                add::<SUBTRACT, V>(y, self.values(diagonal, mirrored), &x[mirrored..]);
            }
        }
    }

    /// Those of a group of rows on one diagonal.
    #[inline(always)]
    fn values(&self, diagonal: usize, row: usize) -> &[V] {
        &self.blocks[row / BLOCK_ROWS][diagonal][row % BLOCK_ROWS..][..GROUP]
    }
}

#[inline(always)]
fn add_vectors<S: Simd, const SUBTRACT: bool, V: Copy + Into<f64>>(
    simd: S,
    sums: &mut [f64x8<S>],
    values: &[V],
    x: &[f64],
) {
    for (vector, sum) in sums.iter_mut().enumerate() {
        let mut widened = [0.0; 8];
        for (lane, value) in widened.iter_mut().enumerate() {
            *value = values[8 * vector + lane].into();
        }
        let x = f64x8::from_slice(simd, &x[8 * vector..][..8]);
        *sum = accumulate::<SUBTRACT, _>(*sum, f64x8::from_slice(simd, &widened), x);
    }
}

#[inline(always)]
fn add<const SUBTRACT: bool, V: Copy + Into<f64>>(sums: &mut [f64], values: &[V], x: &[f64]) {
    for ((sum, &value), &x) in sums.iter_mut().zip(values).zip(x) {
        *sum = accumulate::<SUBTRACT, _>(*sum, value.into(), x);
    }
}

impl<V: Copy + Into<f64> + Sync> Operator for Symmetric<V> {
    fn block_rows(&self) -> usize {
        BLOCK_ROWS
    }

    fn multiply_block(&self, rows: Range<usize>, form: Form, x: &[f64], y: &mut [f64]) {
        let start = match form {
            Form::Product => &[],
            Form::Residual(b) | Form::Sum(b) => b,
        };
        match start.get(rows.clone()) {
            Some(start) => y.copy_from_slice(start),
            None => y.fill(0.0),
        }
        if let Form::Residual(_) = form {
            dispatch!(self.level, simd => self.multiply::<_, true>(simd, rows.start, start, x, y));
        } else {
            dispatch!(self.level, simd => self.multiply::<_, false>(simd, rows.start, start, x, y));
        }
    }
}
