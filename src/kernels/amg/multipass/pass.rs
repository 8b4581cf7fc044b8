//! The rows of P that one pass adds.

use super::ISOLATED;
use crate::kernels::amg::csr::{Csr, Graph};
use crate::kernels::amg::marker::Marker;
use crate::kernels::amg::rows::{self, Appender, Counted};

/// What a pass reads.
pub(crate) struct Pass<'a> {
    pub a: &'a Csr,
    pub s: &'a Graph,
    /// The pass of each point, and its row in the matrix of that pass.
    pub passes: &'a [u8],
    pub places: &'a [u32],
    pub previous: u8,
    pub previous_rows: &'a Csr,
}

/// Counts the columns, lists them, and then computes the weights. For that last sweep, every
/// thread fills an array as long as the grid, in which it marks the donors of the current row.
pub(crate) fn three_sweeps(pass: &Pass, members: &[u32]) -> Csr {
    let width = pass.previous_rows.width();
    let inherited = |row: usize| pass.donors(members[row]).flat_map(|k| pass.inherited(k, 1.0));
    let count = |marker: &mut Marker, row| {
        inherited(row).for_each(|(column, _)| _ = marker.touch(column));
        marker.end_row()
    };
    let list = |marker: &mut Marker, row, columns: &mut [u32], _: &mut [f64]| {
        inherited(row).for_each(|(column, _)| marker.list(column, columns));
        marker.end_row();
    };
    let weigh = |(marker, donor_to): &mut (Marker, Vec<u32>), row: usize, columns: &mut [u32], weights: &mut [f64]| {
        let point = members[row];
        columns.iter().for_each(|&column| _ = marker.touch(column as usize));
        pass.donors(point).for_each(|k| donor_to[k] = point);
        let mut others = 0.0;
        for (k, value) in pass.a.entries(point as usize).skip(1) {
            if donor_to[k] == point {
                pass.inherited(k, value).for_each(|term| marker.add(term, columns, weights));
            } else if pass.passes[k] != ISOLATED {
                others += value;
            }
        }
        marker.end_row();
        pass.normalize(point, others, weights);
    };
    Counted::new(members.len(), || Marker::new(width), count)
        .fill(|| Marker::new(width), list)
        .fill(|| (Marker::new(width), vec![u32::MAX; pass.a.height()]), weigh)
        .finish(width)
}

/// Sorts out the couplings of a row first, then adds up the rows of its donors.
pub(crate) fn one_sweep(pass: &Pass, members: &[u32]) -> Csr {
    let width = pass.previous_rows.width();
    let write_row = |(marker, donors): &mut (Marker, Vec<(usize, f64)>), row: usize, out: &mut Appender<f64>| {
        // The members skip rows at random, which the hardware cannot foresee.
        if let Some(&later) = members.get(row + 8) {
            pass.a.prefetch_row(later as usize);
        }
        let point = members[row];
        donors.resize(pass.a.columns(point as usize).len().max(donors.len()), (0, 0.0));
        let (found, others) = pass.sort_couplings(point as usize, donors);
        out.push(width, |columns, weights| {
            for &(k, value) in &donors[..found] {
                pass.inherited(k, value).for_each(|term| marker.add(term, columns, weights));
            }
            let length = marker.end_row();
            pass.normalize(point, others, &mut weights[..length]);
            length
        });
    };
    rows::append((members.len(), width), || (Marker::new(width), Vec::new()), write_row)
}

impl Pass<'_> {
    #[inline(always)]
    pub(crate) fn donors(&self, point: u32) -> impl Iterator<Item = usize> {
        let strong = self.s.columns(point as usize).iter().map(|&k| k as usize);
        strong.filter(|&k| self.passes[k] == self.previous)
    }

    /// Lists the donors with their couplings and sums the other couplings, without a branch on
    /// which is which. It returns the number of donors and that sum.
    #[inline(never)]
    fn sort_couplings(&self, point: usize, donors: &mut [(usize, f64)]) -> (usize, f64) {
        let (couplings, strong) = (self.a.entries(point).skip(1), self.s.columns(point));
        let all_strong = strong.len() == couplings.len();
        let mut strong = strong.iter().peekable();
        let mut others = 0.0;
        let marked = couplings.map(|(k, value)| {
            let is_strong = all_strong || strong.next_if(|&&next| next as usize == k).is_some();
            let is_donor = is_strong & (self.passes[k] == self.previous);
            others += value * f64::from(!is_donor & (self.passes[k] != ISOLATED));
            ((k, value), is_donor)
        });
        (rows::compact(donors, marked), others)
    }

    /// A donor's row of P, times its coupling.
    #[inline(always)]
    fn inherited(&self, donor: usize, coupling: f64) -> impl Iterator<Item = (usize, f64)> {
        let row = self.previous_rows.entries(self.places[donor] as usize);
        row.map(move |(column, weight)| (column, coupling * weight))
    }

    /// Scales a row so that the donors also stand in for the `others`, the remaining couplings.
    #[inline(always)]
    fn normalize(&self, point: u32, others: f64, weights: &mut [f64]) {
        let sum: f64 = weights.iter().sum();
        let divisor = sum * self.a.values(point as usize)[0];
        let scale = if divisor == 0.0 { 0.0 } else { -(sum + others) / divisor };
        weights.iter_mut().for_each(|weight| *weight *= scale);
    }
}
