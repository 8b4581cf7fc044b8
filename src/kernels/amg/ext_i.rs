//! Extended+i interpolation (De Sterck, Falgout, Nolting and Yang), truncated to 8 weights a row.
//!
//! A fine point interpolates from its *sources*: its strong coarse neighbours, and those of its
//! strong fine neighbours. Its coupling to each strong fine neighbour is spread over the sources
//! and the point itself, in proportion to that neighbour's own couplings.

use super::csr::{Csr, Graph};
use super::marker::Marker;
use super::rows::{self, Appender, Counted};
use super::splitting::{Point, Splitting};

const MAX_WEIGHTS: usize = 8;

/// Counts the sources, computes the whole of P, and then truncates it into a new matrix.
pub(crate) fn as_profiled(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    let (height, width) = (a.height(), splitting.coarse.len());
    let scratch = || Scratch::new(a, s, splitting);
    let count = |scratch: &mut Scratch, row| {
        scratch.find_sources(row, |_, _| ());
        scratch.sources.end_row()
    };
    let fill = |scratch: &mut Scratch, row, columns: &mut [u32], weights: &mut [f64]| {
        scratch.write_row(row, columns, weights);
    };
    let whole = Counted::new(height, scratch, count).fill(scratch, fill).finish(width);

    let truncate_row = |entries: &mut Vec<_>, row, columns: &mut [u32], weights: &mut [f64]| {
        entries.splice(.., whole.entries(row));
        truncate(entries, columns, weights);
    };
    let counted = Counted::new(height, || (), |(), row| whole.columns(row).len().min(MAX_WEIGHTS));
    counted.fill(Vec::new, truncate_row).finish(width)
}

/// Finds the sources once, and truncates each row while it is still in the cache.
pub(crate) fn one_pass(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    let width = splitting.coarse.len();
    let write_row = |(scratch, entries): &mut (Scratch, Vec<_>), row, out: &mut Appender<f64>| {
        out.push(width, |columns, weights| {
            let length = scratch.write_row(row, columns, weights);
            entries.splice(.., (0..length).map(|slot| (columns[slot] as usize, weights[slot])));
            truncate(entries, columns, weights)
        });
    };
    rows::append((a.height(), width), || (Scratch::new(a, s, splitting), Vec::new()), write_row)
}

/// The inputs, with the work arrays of one thread.
struct Scratch<'a> {
    a: &'a Csr,
    s: &'a Graph,
    splitting: &'a Splitting,
    sources: Marker,
    /// The last row to have each point as a strong fine neighbour.
    strong_fine_of: Vec<u32>,
}

impl<'a> Scratch<'a> {
    fn new(a: &'a Csr, s: &'a Graph, splitting: &'a Splitting) -> Self {
        Self { a, s, splitting, sources: Marker::new(a.height()), strong_fine_of: vec![u32::MAX; a.height()] }
    }

    /// Marks the sources of a row, and tells `found` the slot and the coarse number of each.
    #[inline(always)]
    fn find_sources(&mut self, row: usize, mut found: impl FnMut(usize, u32)) {
        let Splitting { points, numbers, .. } = self.splitting;
        let mut source = |point: usize| {
            if let Some(slot) = self.sources.touch(point) {
                found(slot, numbers[point]);
            }
        };
        if points[row] == Point::Coarse {
            return source(row);
        }
        for k in self.s.columns(row).iter().map(|&k| k as usize) {
            match points[k] {
                Point::Coarse => source(k),
                Point::Fine => {
                    self.strong_fine_of[k] = row as u32;
                    let beyond = self.s.columns(k).iter().filter(|&&l| self.splitting.is_coarse(l));
                    beyond.for_each(|&l| source(l as usize));
                }
                Point::Isolated => {}
            }
        }
    }

    /// Writes the untruncated row, and returns its length.
    fn write_row(&mut self, row: usize, columns: &mut [u32], weights: &mut [f64]) -> usize {
        self.find_sources(row, |slot, number| (columns[slot], weights[slot]) = (number, 0.0));
        match self.splitting.points[row] {
            Point::Coarse => weights[0] = 1.0,
            Point::Fine => self.weigh(row, &mut weights[..self.sources.row_length()]),
            Point::Isolated => {}
        }
        self.sources.end_row()
    }

    fn weigh(&self, row: usize, weights: &mut [f64]) {
        let mut diagonal = self.a.values(row)[0];
        for (k, coupling) in self.a.entries(row).skip(1) {
            if let Some(slot) = self.sources.slot(k) {
                weights[slot] += coupling;
            } else if self.strong_fine_of[k] == row as u32 {
                self.spread(row, (k, coupling), weights, &mut diagonal);
            } else if self.splitting.points[k] != Point::Isolated {
                diagonal += coupling;
            }
        }
        if diagonal != 0.0 {
            weights.iter_mut().for_each(|weight| *weight /= -diagonal);
        }
    }

    /// Spreads the coupling to a strong fine neighbour `k`, by its entries that oppose its diagonal.
    #[inline(always)]
    fn spread(&self, row: usize, (k, coupling): (usize, f64), weights: &mut [f64], diagonal: &mut f64) {
        let sign = self.a.values(k)[0].signum();
        let takes_share =
            |&(l, value): &(usize, f64)| (self.sources.slot(l).is_some() || l == row) && sign * value < 0.0;
        let shares = || self.a.entries(k).skip(1).filter(takes_share);
        let total: f64 = shares().map(|(_, value)| value).sum();
        if total == 0.0 {
            *diagonal += coupling;
            return;
        }
        let scale = coupling / total;
        for (l, value) in shares() {
            match self.sources.slot(l) {
                Some(slot) => weights[slot] += scale * value,
                None => *diagonal += scale * value,
            }
        }
    }
}

/// Writes the largest entries, scaled back to the sum of them all, and returns how many they are.
fn truncate(entries: &mut Vec<(usize, f64)>, columns: &mut [u32], weights: &mut [f64]) -> usize {
    let sum = |entries: &[(usize, f64)]| entries.iter().map(|(_, weight)| weight).sum::<f64>();
    let mut scale = 1.0;
    if entries.len() > MAX_WEIGHTS {
        let whole = sum(entries);
        entries.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        entries.truncate(MAX_WEIGHTS);
        if sum(entries) != 0.0 {
            scale = whole / sum(entries);
        }
    }
    for (slot, &(column, weight)) in entries.iter().enumerate() {
        (columns[slot], weights[slot]) = (column as u32, weight * scale);
    }
    entries.len()
}
