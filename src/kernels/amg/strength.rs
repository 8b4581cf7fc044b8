//! The graph S of strong couplings: k is in row i if a[i][k] is large and opposes the diagonal.
//!
//! Each row of S keeps the order of its row in A, and never holds the diagonal.

use std::hint::select_unpredictable;

use super::csr::{Csr, Graph};
use super::parts;
use super::rows::{self, Counted};

/// A coupling is strong above this share of the strongest in its row.
const THRESHOLD: f64 = 0.25;
/// A row whose sum exceeds this share of its diagonal is easy to relax, and has no strong coupling.
const MAX_ROW_SUM: f64 = 0.9;

/// In place of the column of a weak entry.
const WEAK: u32 = u32::MAX;

/// Strikes the weak entries out of a copy of the column array, then compacts what is left.
pub(crate) fn as_profiled(a: &Csr) -> Graph {
    let strike = |is_strong: bool, mark: &mut u32, count: &mut u32| {
        if is_strong {
            *count += 1;
        } else {
            *mark = WEAK;
        }
    };
    mark_then_compact(a, strike, |marks, columns| {
        let strong = marks.iter().filter(|&&mark| mark != WEAK);
        columns.iter_mut().zip(strong).for_each(|(column, &mark)| *column = mark);
    })
}

/// The same two passes, with selects in place of their branches.
pub(crate) fn branch_free(a: &Csr) -> Graph {
    let strike = |is_strong: bool, mark: &mut u32, count: &mut u32| {
        *count += u32::from(is_strong);
        *mark = select_unpredictable(is_strong, *mark, WEAK);
    };
    mark_then_compact(a, strike, |marks, columns| {
        // Ends with the last strong entry, since a weak one after it would have no place to be stored.
        let end = marks.iter().rposition(|&mark| mark != WEAK).map_or(0, |last| last + 1);
        rows::compact(columns, marks[..end].iter().map(|&mark| (mark, mark != WEAK)));
    })
}

fn mark_then_compact(
    a: &Csr,
    strike: impl Fn(bool, &mut u32, &mut u32) + Sync,
    compact: impl Fn(&[u32], &mut [u32]) + Sync,
) -> Graph {
    let mut marks = vec![0; a.nonzeros()];
    let mut counts = vec![0u32; a.height()];
    let shares = parts::equal_rows(a.height());
    let mark_shares = parts::cut(&mut marks, shares.iter().map(|rows| a.span(rows.clone()).len()));
    parts::region(parts::pieces(&shares, &mut counts).zip(mark_shares), |((rows, counts), mut marks)| {
        for (row, count) in rows.zip(counts) {
            let (values, is_strong) = (a.values(row), strength_test(a.values(row)));
            let marks = marks.split_off_mut(..values.len()).expect("there is a mark for each entry");
            marks.copy_from_slice(a.columns(row));
            marks[0] = WEAK;
            for (mark, &value) in marks.iter_mut().zip(values).skip(1) {
                strike(is_strong(value), mark, count);
            }
        }
    });

    let compact_row = |(): &mut (), row: usize, columns: &mut [u32], _: &mut [()]| {
        compact(&marks[a.span(row..row + 1)], columns);
    };
    Counted::new(a.height(), || (), |(), row| counts[row] as usize).fill(|| (), compact_row).finish(a.width())
}

/// Appends the strong columns as it finds them, with no copy to write and read back.
pub(crate) fn one_pass(a: &Csr) -> Graph {
    let write_row = |(): &mut (), row: usize, out: &mut rows::Appender<()>| {
        let (columns, values) = (a.columns(row), a.values(row));
        let is_strong = strength_test(values);
        let entries = columns[1..].iter().zip(&values[1..]).map(|(&column, &value)| (column, is_strong(value)));
        out.push(columns.len(), |strong, _| rows::compact(strong, entries));
    };
    rows::append((a.height(), a.width()), || (), write_row)
}

/// The test for the off-diagonal values of a row. Multiplying by `sign` mirrors a negative diagonal.
#[inline(always)]
fn strength_test(row: &[f64]) -> impl Fn(f64) -> bool + use<> {
    let diagonal = row[0];
    let sign = if diagonal < 0.0 { -1.0 } else { 1.0 };
    let (mut strongest, mut sum) = (0.0, diagonal);
    for &value in &row[1..] {
        strongest = if sign * value < strongest { sign * value } else { strongest };
        sum += value;
    }
    let limit = if sum.abs() > MAX_ROW_SUM * diagonal.abs() { f64::NEG_INFINITY } else { THRESHOLD * strongest };
    move |value| sign * value < limit
}
