//! The distance-two graph of aggressive coarsening. It joins each coarse point to the other coarse
//! points within two strong couplings, and numbers them as the coarse grid does.

use super::csr::Graph;
use super::marker::Marker;
use super::rows::{self, Appender, Counted};
use super::splitting::Splitting;

/// Visits every neighbour of every neighbour and asks whether it is coarse, in each of two passes.
pub(crate) fn as_profiled(s: &Graph, splitting: &Splitting) -> Graph {
    count_then_fill(s, splitting, |point| {
        let coarse = s.columns(point).iter().filter(|&&k| splitting.is_coarse(k));
        coarse.map(|&k| splitting.numbers[k as usize])
    })
}

/// Drops the fine columns of S first. The inner loop then has no test, and a tenth of the trips.
pub(crate) fn filtered(s: &Graph, splitting: &Splitting) -> Graph {
    let coarse = coarse_columns(s, splitting);
    count_then_fill(s, splitting, |point| coarse.columns(point).iter().copied())
}

/// Also appends the rows without counting them first.
pub(crate) fn one_pass(s: &Graph, splitting: &Splitting) -> Graph {
    let coarse = coarse_columns(s, splitting);
    let size = splitting.coarse.len();
    let write_row = |marker: &mut Marker, row, out: &mut Appender<()>| {
        out.push(size, |columns, _| {
            reach(s, splitting, row, |point| coarse.columns(point).iter().copied(), |k| marker.list(k, columns));
            marker.end_row()
        });
    };
    rows::append((size, size), || Marker::new(size), write_row)
}

fn count_then_fill<I>(s: &Graph, splitting: &Splitting, coarse_neighbours: impl Fn(usize) -> I + Sync) -> Graph
where
    I: Iterator<Item = u32>,
{
    let size = splitting.coarse.len();
    let count = |marker: &mut Marker, row| {
        reach(s, splitting, row, &coarse_neighbours, |k| _ = marker.touch(k));
        marker.end_row()
    };
    let fill = |marker: &mut Marker, row, columns: &mut [u32], _: &mut [()]| {
        reach(s, splitting, row, &coarse_neighbours, |k| marker.list(k, columns));
        marker.end_row();
    };
    Counted::new(size, || Marker::new(size), count).fill(|| Marker::new(size), fill).finish(size)
}

/// Visits the columns of a row, most of them several times.
#[inline(always)]
fn reach<I: Iterator<Item = u32>>(
    s: &Graph,
    splitting: &Splitting,
    row: usize,
    coarse_neighbours: impl Fn(usize) -> I,
    mut visit: impl FnMut(usize),
) {
    let point = splitting.coarse[row];
    for &via in [point].iter().chain(s.columns(point as usize)) {
        coarse_neighbours(via as usize).map(|k| k as usize).filter(|&k| k != row).for_each(&mut visit);
    }
}

/// S without its fine columns.
fn coarse_columns(s: &Graph, splitting: &Splitting) -> Graph {
    let write_row = |(): &mut (), point, out: &mut Appender<()>| {
        let neighbours = s.columns(point);
        out.push(neighbours.len(), |columns, _| {
            let kept = rows::compact(columns, neighbours.iter().map(|&k| (k, splitting.is_coarse(k))));
            columns[..kept].iter_mut().for_each(|k| *k = splitting.numbers[*k as usize]);
            kept
        });
    };
    rows::append((s.height(), splitting.coarse.len()), || (), write_row)
}
