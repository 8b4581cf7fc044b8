//! Reads the seconds of each function and loop from all the runs of a comparison.

use std::collections::HashMap;

use rayon::prelude::*;

use super::noise::Reading;
use super::{Change, Figures, Side};
use crate::profile::matching::{Matching, Outline, Pair};
use crate::profile::{Kind, Subject};

/// What other old runs measured for each row of one run, in their order.
type Histories = HashMap<Subject, Vec<Reading>>;

pub(super) struct Meter<'a> {
    old: Side<'a>,
    new: Side<'a>,
    sums_loops: bool,
    floor_s: f64,
    /// By the new run's rows: the runs before `old`, and those after it.
    of_kept: [Histories; 2],
    /// The same by the rows of `old`, for those that the new run does not list.
    of_gone: [Histories; 2],
}

impl<'a> Meter<'a> {
    /// `matching` is that of `olds[at]` with `new`, whose `outlines` these are.
    pub(crate) fn new(
        (olds, at): (&[Side<'a>], usize),
        new: Side<'a>,
        (outlines, matching): (&[Outline<'_>; 2], &Matching),
        sums_loops: bool,
        floor_s: f64,
    ) -> Self {
        let histories = |outline| [&olds[..at], &olds[at + 1..]].map(|sides| histories(sides, outline, sums_loops));
        let any_is_gone = matching.pairs().any(|pair| pair.new.is_empty());
        let of_gone = if any_is_gone { histories(&outlines[0]) } else { Default::default() };
        Self { old: olds[at], new, sums_loops, floor_s, of_kept: histories(&outlines[1]), of_gone }
    }

    pub(crate) fn measure(&self, pairs: Vec<Pair>) -> Vec<Change> {
        let measure = |pair: Pair| {
            let (old, new) = self.readings(&pair);
            Change { figures: Reading::compare(old, new, self.floor_s), pair }
        };
        pairs.into_par_iter().map(measure).collect()
    }

    /// The pairs that both sides timed, added up.
    pub(crate) fn total(&self, pairs: &[Pair]) -> Figures {
        let both = pairs.iter().map(|pair| self.readings(pair)).filter_map(|(old, new)| old.zip(new));
        let (old, new) = both.reduce(|sum, more| (sum.0 + more.0, sum.1 + more.1)).unzip();
        Reading::compare(old, new, self.floor_s)
    }

    fn readings(&self, pair: &Pair) -> (Option<Reading>, Option<Reading>) {
        let (histories, row) = match pair.new.first() {
            Some(row) => (&self.of_kept, row),
            None => (&self.of_gone, &pair.old[0]),
        };
        let [before, after] = histories.each_ref().map(|runs| runs.get(row).into_iter().flatten().copied());
        let olds: Vec<Reading> = before.chain(read(&self.old, &pair.old, self.sums_loops)).chain(after).collect();
        (Reading::of_runs(&olds).map(|(reading, _)| reading), read(&self.new, &pair.new, self.sums_loops))
    }
}

fn histories(sides: &[Side<'_>], outline: &Outline<'_>, sums_loops: bool) -> Histories {
    let of_run = |side: &Side<'_>| -> Vec<(Subject, Reading)> {
        let reading = |pair: &Pair| Some((*pair.new.first()?, read(side, &pair.old, sums_loops)?));
        Matching::new(&side.outline(), outline).pairs().filter_map(reading).collect()
    };
    let mut histories = Histories::new();
    for (row, reading) in sides.par_iter().map(of_run).collect::<Vec<_>>().into_iter().flatten() {
        histories.entry(row).or_default().push(reading);
    }
    histories
}

fn read(side: &Side<'_>, copies: &[Subject], sums_loops: bool) -> Option<Reading> {
    let report = side.report;
    let rows = copies.iter().flat_map(|&copy| match copy {
        Subject::Function(id) if sums_loops => report[id].loops.iter().map(|&id| id.into()).collect(),
        // A comparison report does not say which of its functions holds a loop.
        Subject::Function(id) if report.kind == Kind::Comparison && !report[id].listed => Vec::new(),
        _ => vec![copy],
    });
    Reading::of_rows(side, &rows.collect::<Vec<_>>())
}
