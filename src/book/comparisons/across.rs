//! Each function and loop in all the runs of a comparison.

use std::collections::BTreeMap;

use crate::compare::scaling::laggards;
use crate::compare::{Change, Comparison, Side};
use crate::profile::Subject;
use crate::profile::matching::Tracks;

const MOST_LAGGARDS: usize = 15;

/// One function or loop in all the runs.
pub(crate) struct Across<'a> {
    pub side: Side<'a>,
    pub subject: Subject,
    pub seconds: Vec<Option<f64>>,
    pub is_waiting: bool,
}

/// What a row goes by: its place in the first run or else in the first report that has it.
fn identity(tracks: &Tracks, comparison: &Comparison<'_>, change: &Change) -> (Option<usize>, Subject) {
    if let Some(&old) = change.pair.old.first() {
        return (comparison.old.position, old);
    }
    let (position, new) = (comparison.new.position, change.pair.new[0]);
    let track = position.map_or(&[][..], |position| tracks.of(position, new));
    let elsewhere = track.iter().find(|sighting| Some(sighting.report) != comparison.old.position);
    elsewhere.map_or((position, new), |sighting| (Some(sighting.report), sighting.members[0]))
}

/// The functions and the loops, each the hottest first.
pub(super) fn hottest<'a>(tracks: &Tracks, comparisons: &[Comparison<'a>]) -> [Vec<Across<'a>>; 2] {
    let mut all: Vec<Across<'a>> = by_identity(tracks, comparisons).into_values().collect();
    let longest = |row: &Across<'_>| row.seconds.iter().flatten().copied().fold(0.0, f64::max);
    all.retain(|row| longest(row) > 0.0);
    all.sort_by_cached_key(|row| std::cmp::Reverse(longest(row).to_bits()));
    <[_; 2]>::from(all.into_iter().partition(|row| row.subject.as_loop().is_none()))
}

/// The code that falls short of the `ideal` speed-up in the last run, with the seconds that it loses, the most first.
pub(super) fn lagging<'a>(tracks: &Tracks, comparisons: &[Comparison<'a>], ideal: f64) -> Vec<(Across<'a>, f64)> {
    let Some(last) = comparisons.last() else { return Vec::new() };
    let mut rows = by_identity(tracks, comparisons);
    let lagging = laggards(last, ideal).into_iter().take(MOST_LAGGARDS).filter_map(|(change, lost_s)| {
        // Its link leads to the largest run, where the time is lost.
        let (side, subject) = last.locate(change);
        Some((Across { side, subject, ..rows.remove(&identity(tracks, last, change))? }, lost_s))
    });
    lagging.collect()
}

fn by_identity<'a>(tracks: &Tracks, comparisons: &[Comparison<'a>]) -> BTreeMap<(Option<usize>, Subject), Across<'a>> {
    let mut all = BTreeMap::new();
    for (at, comparison) in comparisons.iter().enumerate() {
        for change in comparison.functions.iter().flat_map(|function| function.changes()) {
            let row = all.entry(identity(tracks, comparison, change)).or_insert_with(|| {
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
