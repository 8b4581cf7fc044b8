//! Each function and loop in all the runs of a comparison.

use std::collections::BTreeMap;

use crate::compare::{Change, Comparison, Side};
use crate::profile::Subject;
use crate::site::Frame;

/// One function or loop in all the runs.
pub(super) struct Across<'a> {
    pub side: Side<'a>,
    pub subject: Subject,
    pub seconds: Vec<Option<f64>>,
    pub is_waiting: bool,
}

/// What a row of the table goes by: its place in the first run or else in the first report that has it.
pub(super) fn identity(frame: &Frame<'_>, comparison: &Comparison<'_>, change: &Change) -> (Option<usize>, Subject) {
    if let Some(&old) = change.pair.old.first() {
        return (comparison.old.position, old);
    }
    let (position, new) = (comparison.new.position, change.pair.new[0]);
    let track = position.map_or(&[][..], |position| frame.site.results.book.relations.tracks.of(position, new));
    let elsewhere = track.iter().find(|sighting| Some(sighting.report) != comparison.old.position);
    elsewhere.map_or((position, new), |sighting| (Some(sighting.report), sighting.members[0]))
}

/// The functions and the loops, each the hottest first.
pub(super) fn across<'a>(frame: &Frame<'_>, comparisons: &[Comparison<'a>]) -> [Vec<Across<'a>>; 2] {
    let mut all: Vec<Across<'a>> = by_identity(frame, comparisons).into_values().collect();
    let longest = |row: &Across<'_>| row.seconds.iter().flatten().copied().fold(0.0, f64::max);
    all.retain(|row| longest(row) > 0.0);
    all.sort_by_cached_key(|row| std::cmp::Reverse(longest(row).to_bits()));
    <[_; 2]>::from(all.into_iter().partition(|row| row.subject.as_loop().is_none()))
}

pub(super) fn by_identity<'a>(
    frame: &Frame<'_>,
    comparisons: &[Comparison<'a>],
) -> BTreeMap<(Option<usize>, Subject), Across<'a>> {
    let mut all = BTreeMap::new();
    for (at, comparison) in comparisons.iter().enumerate() {
        for change in comparison.functions.iter().flat_map(|function| function.changes()) {
            let row = all.entry(identity(frame, comparison, change)).or_insert_with(|| {
                let (side, subject) = comparison.locate(change);
                Across {
                    side,
                    subject,
                    seconds: vec![None; comparisons.len() + 1],
                    is_waiting: comparison.is_waiting(change),
                }
            });
            row.seconds[0] = row.seconds[0].or(change.figures.old_s);
            row.seconds[at + 1] = change.figures.new_s;
        }
    }
    all
}
