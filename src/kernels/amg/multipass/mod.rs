//! Multipass interpolation (Stüben), for grids so coarse that most points have no coarse neighbour.
//!
//! The coarse points are pass 0. A point joins the first pass after one of its strong neighbours,
//! and its row of P is a weighted sum of the rows of its strong neighbours in that pass, its *donors*.

mod pass;

use super::csr::{Csr, Graph};
use super::parts;
use super::rows::{self, Counted};
use super::splitting::{Point, Splitting};
use pass::{Pass, one_sweep, three_sweeps};

const LAST_PASS: u8 = 9;
/// In place of a pass number: a point that no pass has reached, and one that none will.
const WAITING: u8 = u8::MAX - 1;
const ISOLATED: u8 = u8::MAX;

/// Finds the members of each pass on one thread, then sweeps over them three times.
pub(crate) fn as_profiled(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    interpolate(a, s, splitting, serial_search, three_sweeps)
}

/// Finds the members on all threads.
pub(crate) fn parallel(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    interpolate(a, s, splitting, parallel_search, three_sweeps)
}

/// Also computes each row in a single sweep, with no array as long as the grid for each thread.
pub(crate) fn tuned(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    interpolate(a, s, splitting, parallel_search, one_sweep)
}

/// Parts the waiting points into those that join a pass and those that go on waiting.
type Search = fn(&Pass, &[u32]) -> (Vec<u32>, Vec<u32>);

fn interpolate(a: &Csr, s: &Graph, splitting: &Splitting, search: Search, weigh: fn(&Pass, &[u32]) -> Csr) -> Csr {
    let first_pass = |point: &Point| match point {
        Point::Coarse => 0,
        Point::Fine => WAITING,
        Point::Isolated => ISOLATED,
    };
    let mut passes: Vec<u8> = splitting.points.iter().map(first_pass).collect();
    let mut places = splitting.numbers.clone();
    let mut waiting: Vec<u32> = (0..a.height() as u32).filter(|&point| passes[point as usize] == WAITING).collect();
    let mut rows_by_pass = vec![Csr::identity(splitting.coarse.len())];

    for previous in 0..LAST_PASS {
        if waiting.is_empty() {
            break;
        }
        let previous_rows = &rows_by_pass[previous as usize];
        let pass = Pass { a, s, passes: &passes, places: &places, previous, previous_rows };
        let members;
        (members, waiting) = search(&pass, &waiting);
        rows_by_pass.push(weigh(&pass, &members));
        for (place, &point) in members.iter().enumerate() {
            (passes[point as usize], places[point as usize]) = (previous + 1, place as u32);
        }
    }
    in_grid_order(&rows_by_pass, &passes, &places)
}

fn serial_search(pass: &Pass, waiting: &[u32]) -> (Vec<u32>, Vec<u32>) {
    waiting.iter().partition(|&&point| pass.donors(point).next().is_some())
}

fn parallel_search(pass: &Pass, waiting: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let found = parts::region(parts::equal_rows(waiting.len()), |share| serial_search(pass, &waiting[share]));
    let (members, waiting): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    (rows::join(members), rows::join(waiting))
}

/// Merges the rows of all passes. A point in no pass gets an empty row.
fn in_grid_order(rows_by_pass: &[Csr], passes: &[u8], places: &[u32]) -> Csr {
    let source = |point: usize| Some((rows_by_pass.get(passes[point] as usize)?, places[point] as usize));
    let count = |(): &mut (), point| source(point).map_or(0, |(rows, row)| rows.columns(row).len());
    let copy = |(): &mut (), point, columns: &mut [u32], weights: &mut [f64]| {
        if let Some((rows, row)) = source(point) {
            columns.copy_from_slice(rows.columns(row));
            weights.copy_from_slice(rows.values(row));
        }
    };
    Counted::new(passes.len(), || (), count).fill(|| (), copy).finish(rows_by_pass[0].width())
}
