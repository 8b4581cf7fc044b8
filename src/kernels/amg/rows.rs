//! Two ways for threads to build a matrix whose row lengths are not known in advance.
//!
//! Both take a `scratch` function, which makes the work arrays of one thread.

use std::ops::Range;

use rayon::prelude::*;

use super::csr::Csr;
use super::parts;

/// What a matrix may hold: numbers, or nothing at all in a graph.
pub(crate) trait Value: Copy + Default + Send + Sync {}
impl Value for f64 {}
impl Value for () {}

/// Upstream's way: count each row, sum the counts, then go over the rows again to fill them.
pub(crate) struct Counted<V> {
    offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<V>,
}

impl<V: Value> Counted<V> {
    pub(crate) fn new<S>(
        height: usize,
        scratch: impl Fn() -> S + Sync,
        count: impl Fn(&mut S, usize) -> usize + Sync,
    ) -> Self {
        let mut offsets = vec![0; height + 1];
        parts::evenly(&mut offsets[1..], |rows, counts| {
            let mut scratch = scratch();
            for (row, slot) in rows.zip(counts) {
                *slot = index(count(&mut scratch, row));
            }
        });
        let mut total = 0;
        for offset in &mut offsets {
            total += *offset as usize;
            *offset = index(total);
        }
        Self { offsets, columns: vec![0; total], values: vec![V::default(); total] }
    }

    /// One pass over the rows, which hands `fill` the columns and the values of each.
    pub(crate) fn fill<S>(
        mut self,
        scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, usize, &mut [u32], &mut [V]) + Sync,
    ) -> Self {
        let offsets = &self.offsets;
        let entries = |rows: &Range<usize>| (offsets[rows.end] - offsets[rows.start]) as usize;
        let shares = parts::equal_rows(offsets.len() - 1);
        let columns = parts::cut(&mut self.columns, shares.iter().map(entries));
        let values = parts::cut(&mut self.values, shares.iter().map(entries));
        parts::region(shares.iter().cloned().zip(columns.zip(values)), |(rows, (columns, values))| {
            let mut scratch = scratch();
            let mut start = 0;
            for row in rows {
                let end = start + entries(&(row..row + 1));
                fill(&mut scratch, row, &mut columns[start..end], &mut values[start..end]);
                start = end;
            }
        });
        self
    }

    pub(crate) fn finish(self, width: usize) -> Csr<V> {
        Csr::new(width, self.offsets, self.columns, self.values)
    }
}

/// One pass: each thread appends its rows to arrays of its own, and those are then joined.
pub(crate) fn append<V: Value, S>(
    (height, width): (usize, usize),
    scratch: impl Fn() -> S + Sync,
    write: impl Fn(&mut S, usize, &mut Appender<V>) + Sync,
) -> Csr<V> {
    let mut offsets = vec![0; height + 1];
    let shares = parts::equal_rows(height);
    let append_share = |(rows, ends): (Range<usize>, &mut [u32])| {
        let (mut scratch, mut out) = (scratch(), Appender::default());
        for (row, end) in rows.zip(ends) {
            write(&mut scratch, row, &mut out);
            *end = index(out.length);
        }
        out.columns.truncate(out.length);
        out.values.truncate(out.length);
        (out.columns, out.values)
    };
    let appended = parts::region(parts::pieces(&shares, &mut offsets[1..]), append_share);
    let (columns, values): (Vec<_>, Vec<_>) = appended.into_iter().unzip();

    let starts = columns.iter().scan(0, |total, columns| Some(std::mem::replace(total, *total + columns.len())));
    parts::region(parts::pieces(&shares, &mut offsets[1..]).zip(starts), |((_, ends), start)| {
        ends.iter_mut().for_each(|end| *end = index(start + *end as usize));
    });
    Csr::new(width, offsets, join(columns), join(values))
}

/// The rows that one thread has written. The arrays are kept longer than those rows.
#[derive(Default)]
pub(crate) struct Appender<V> {
    columns: Vec<u32>,
    values: Vec<V>,
    length: usize,
}

impl<V: Value> Appender<V> {
    /// Gives `write` room for `most` entries, and keeps as many as it says that it wrote.
    #[inline(always)]
    pub(crate) fn push(&mut self, most: usize, write: impl FnOnce(&mut [u32], &mut [V]) -> usize) {
        const SPARE: usize = 2048;
        let room = self.length..self.length + most;
        if self.columns.len() < room.end {
            self.columns.resize(room.end + SPARE, 0);
            self.values.resize(room.end + SPARE, V::default());
        }
        self.length += write(&mut self.columns[room.clone()], &mut self.values[room]);
    }
}

/// The first piece grows where it is, and all threads copy the others after it.
pub(crate) fn join<T: Copy + Send + Sync>(mut pieces: Vec<Vec<T>>) -> Vec<T> {
    let mut whole = pieces.remove(0);
    whole.reserve_exact(pieces.iter().map(Vec::len).sum());
    for piece in pieces {
        whole.par_extend(piece.par_iter().copied().with_min_len(1 << 14));
    }
    whole
}

/// Copies the items marked `true` to the front of `out` and counts them. It stores every item and
/// then moves on or not, so no branch depends on the marks; `out` needs room for all the items.
#[inline(always)]
pub(crate) fn compact<T>(out: &mut [T], items: impl Iterator<Item = (T, bool)>) -> usize {
    let mut kept = 0;
    for (item, keep) in items {
        out[kept] = item;
        kept += usize::from(keep);
    }
    kept
}

#[inline(always)]
fn index(position: usize) -> u32 {
    u32::try_from(position).expect("a matrix holds fewer than 2^32 entries")
}
