//! Diagonal runs: a sparse format that SIMD can multiply without gathers.
//!
//! A *run* is a stretch of consecutive rows whose entries lie on the same diagonals, that is, at
//! the same offsets `column - row`. Eight such rows need eight consecutive elements of x for each
//! diagonal, which is a plain vector load, and the column indices shrink to one list for the run.
//! Runs are found in the CSR arrays, with no knowledge of a grid. A row that belongs to no run is
//! multiplied by itself, so any matrix gives the right result.

mod convert;
mod multiply;

use std::ops::Range;

use crate::kernels::simd::Level;

/// The rows in one SIMD vector, and so in the shortest run.
const LANES: usize = 8;

/// Runs end with their block, so that threads convert and multiply blocks independently.
const BLOCK_ROWS: usize = 1024;

/// How the values of a run are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coefficients {
    /// Every value of every row: 8 bytes an entry, against 12 in CSR.
    PerRow,
    /// Once for the whole run wherever its rows have equal values, as with constant coefficients.
    Shared,
}

/// A matrix stored as diagonal runs.
pub struct Runs {
    level: Level,
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    runs: Vec<Run>,
    /// `column - row`, modulo 2^32. Neighbouring runs share a list when they can.
    diagonals: Vec<u32>,
    values: Vec<f64>,
}

/// A run of [`LANES`] rows or more, or else a single row.
struct Run {
    rows: usize,
    diagonals: Range<usize>,
    /// Where its values start in the block.
    values: usize,
    /// Whether each row has its own values. They are then stored by groups of rows, one diagonal
    /// after another; the first group has `rows % LANES` rows and the others [`LANES`].
    interleaved: bool,
}

impl Runs {
    /// The bytes that one product reads from the matrix.
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |block: &Block| {
            size_of_val(&block.runs[..]) + size_of_val(&block.diagonals[..]) + size_of_val(&block.values[..])
        };
        self.blocks.iter().map(bytes).sum()
    }
}
