//! A sparse matrix-vector product whose last rows are much longer than its first.

use rayon::prelude::*;

use crate::kernels::random::Random;

/// A square matrix in compressed rows.
pub(crate) struct Matrix {
    /// Row i has the entries `offsets[i]..offsets[i + 1]`.
    pub offsets: Vec<usize>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl Matrix {
    /// Row i of n has 1 + ⌊64 (i/n)³⌋ entries, up to the diagonal.
    pub(crate) fn skewed(n: usize, random: &mut Random) -> Self {
        let (mut offsets, mut columns) = (vec![0], Vec::with_capacity(17 * n));
        for i in 0..n {
            let length = 1 + (64.0 * (i as f64 / n as f64).powi(3)) as usize;
            columns.extend((i + 1).saturating_sub(length) as u32..i as u32 + 1);
            offsets.push(columns.len());
        }
        Self { values: random.vector(columns.len(), -1.0, 1.0), offsets, columns }
    }
}

/// Each thread gets the same number of rows, so the last one has most of the work.
pub(crate) fn equal_rows(matrix: &Matrix, threads: usize) -> Vec<usize> {
    let rows = matrix.offsets.len() - 1;
    (1..=threads).map(|thread| rows * thread / threads).collect()
}

/// Each thread gets the same number of entries: a binary search finds the row where its share ends.
pub(crate) fn equal_entries(matrix: &Matrix, threads: usize) -> Vec<usize> {
    let end = |thread| matrix.offsets.partition_point(|&offset| offset < matrix.values.len() * thread / threads);
    (1..threads).map(end).chain([matrix.offsets.len() - 1]).collect()
}

/// y = A x. `partition` gives the row at which each thread stops.
pub(crate) fn product(partition: fn(&Matrix, usize) -> Vec<usize>, matrix: &Matrix, x: &[f64], mut y: &mut [f64]) {
    let (mut shares, mut first) = (Vec::new(), 0);
    for end in partition(matrix, rayon::current_num_threads()) {
        shares.push((&matrix.offsets[first..], y.split_off_mut(..end - first).expect("y has a value for each row")));
        first = end;
    }
    shares.into_par_iter().for_each(|(offsets, y)| {
        for (y, row) in y.iter_mut().zip(offsets.windows(2)) {
            let entries = matrix.values[row[0]..row[1]].iter().zip(&matrix.columns[row[0]..row[1]]);
            *y = entries.map(|(value, &column)| value * x[column as usize]).sum();
        }
    });
}
