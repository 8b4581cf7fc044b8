//! The transpose, by a stable counting sort on the columns.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::csr::Csr;
use super::histogram::Histogram;
use super::parts;

/// Every thread has a bucket for every column, and the prefix sum runs over all of them.
pub(crate) fn as_profiled(a: &Csr) -> Csr {
    sort_by_column(a, Histogram::wide)
}

/// A thread has buckets only for the band of columns that its rows touch.
pub(crate) fn banded(a: &Csr) -> Csr {
    sort_by_column(a, Histogram::narrow)
}

fn sort_by_column(a: &Csr, count: fn(&Csr, Range<usize>) -> Histogram) -> Csr {
    let mut buckets = Histogram::per_thread(a, count);
    let offsets = counts_to_places(&mut buckets, a.width());

    // No two threads write to the same place. Relaxed atomic stores are plain stores that say so in safe code.
    let columns: Vec<_> = (0..a.nonzeros()).into_par_iter().map(|_| AtomicU32::new(0)).collect();
    let values: Vec<_> = (0..a.nonzeros()).into_par_iter().map(|_| AtomicU64::new(0)).collect();
    parts::region(buckets, |Histogram { rows, first_column, counts: mut places }| {
        for row in rows {
            for (column, value) in a.entries(row) {
                let place = &mut places[column - first_column];
                columns[*place as usize].store(row as u32, Relaxed);
                values[*place as usize].store(value.to_bits(), Relaxed);
                *place += 1;
            }
        }
    });
    let columns = columns.into_iter().map(AtomicU32::into_inner).collect();
    let values = values.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect();
    Csr::new(a.height(), offsets, columns, values)
}

/// Replaces each count by the place of its first entry, and returns where each column starts.
fn counts_to_places(buckets: &mut [Histogram], width: usize) -> Vec<u32> {
    let mut offsets = vec![0; width + 1];
    for histogram in &*buckets {
        histogram.within(0..width).for_each(|(column, count)| offsets[column + 1] += count);
    }
    for column in 0..width {
        offsets[column + 1] += offsets[column];
    }
    let mut next = offsets.clone();
    for histogram in buckets {
        for (count, next) in histogram.counts.iter_mut().zip(&mut next[histogram.first_column..]) {
            (*count, *next) = (*next, *next + *count);
        }
    }
    offsets
}
