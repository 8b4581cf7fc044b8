//! Pairs loops by their source lines, one file at a time.
//!
//! An edit moves all the loops below it by the same number of lines. So loops of equal length vote for shifts, and
//! the pairs that a shift explains become anchors. What is left is paired by its overlap under the anchors' shifts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::Certainty;
use super::pairing::{Link, Pairing};
use super::unit::Unit;

/// A loop is tried against so many on each side of where it is expected, which keeps the work linear.
const REACH: usize = 4;

/// Which functions two loops may lie in. Each step tries the closer kin first.
#[derive(Clone, Copy, PartialEq)]
enum Kin {
    /// The same function, or regions of the same function.
    Same,
    /// The names do not rule it out, as between two compilers' names for a region.
    Possible,
    /// The function was renamed or inlined.
    Any,
}

#[derive(Clone, Copy)]
struct Span<'a> {
    position: usize,
    first: i64,
    last: i64,
    unit: &'a Unit<'a>,
}

/// Two loops of equal length, with the support for their shift.
struct Candidate<'a> {
    old: Span<'a>,
    new: Span<'a>,
    shift: i64,
    in_function: usize,
    in_file: usize,
}

pub(super) fn align(old: &[Unit<'_>], new: &[Unit<'_>]) -> Vec<Link> {
    let mut pairing = Pairing::new(old.len(), new.len());
    let new_files = by_file(new);
    for (name, old_spans) in by_file(old) {
        let Some(new_spans) = new_files.get(name) else { continue };
        let mut file = File { old: &old_spans, new: new_spans, pairing: &mut pairing, anchors: BTreeMap::new() };
        file.join_unchanged();
        file.join_shifted(Kin::Same);
        file.join_shifted(Kin::Possible);
        file.join_overlapping(Kin::Same);
        file.join_overlapping(Kin::Possible);
        file.join_strays();
        file.join_overlapping(Kin::Any);
    }
    pairing.links
}

/// In the order of their lines.
fn by_file<'a>(units: &'a [Unit<'a>]) -> BTreeMap<&'a str, Vec<Span<'a>>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, unit) in units.iter().enumerate() {
        if let Some(place) = unit.place {
            let span = Span { position, first: place.first.into(), last: place.last.into(), unit };
            files.entry(place.file_name()).or_default().push(span);
        }
    }
    files.values_mut().for_each(|spans| spans.sort_by_key(|span| (span.first, span.last)));
    files
}

struct File<'a, 'p> {
    old: &'p [Span<'a>],
    new: &'p [Span<'a>],
    pairing: &'p mut Pairing,
    /// The shift at each old line where a paired loop starts.
    anchors: BTreeMap<i64, i64>,
}

impl<'a> File<'a, '_> {
    /// Where both sides list the same functions with loops of the same lengths in the same order, no vote is needed.
    fn join_unchanged(&mut self) {
        let shape = |span: &Span<'a>| (span.unit.name, span.last - span.first, span.unit.is_outer);
        let has_twins = self.old.windows(2).any(|two| two[0].first == two[1].first && shape(&two[0]) == shape(&two[1]));
        if self.old.len() < 2 || has_twins || !self.old.iter().map(shape).eq(self.new.iter().map(shape)) {
            return;
        }
        // A lone loop that moved between two that moved alike is more likely another loop.
        let shifts: Vec<i64> = self.old.iter().zip(self.new).map(|(old, new)| new.first - old.first).collect();
        if shifts.windows(3).any(|three| three[0] == three[2] && three[0] != three[1]) {
            return;
        }
        for (old, new) in self.old.iter().zip(self.new) {
            self.pairing.join((old.position, new.position, moved_by(new.first - old.first)));
        }
    }

    /// Pairs loops of equal length whose shift other loops bear out.
    fn join_shifted(&mut self, kin: Kin) {
        let candidates = self.candidates(kin);
        let most_votes = candidates.iter().map(|candidate| candidate.in_file).max().unwrap_or(0);
        self.join_in_order(&candidates, |file, candidate| {
            let &Candidate { old, new, shift, .. } = candidate;
            let is_named = old.unit.name == new.unit.name || (kin == Kin::Same && !old.unit.name.family.is_empty());
            let needed = if is_named { 2 } else { 3 };
            let is_borne_out = match file.shifts_around(old.first) {
                _ if candidate.in_function >= needed => true,
                [Some(above), Some(below)] if above == below => shift == above,
                around => shift == 0 || around.contains(&Some(shift)) || candidate.in_file >= most_votes.max(needed),
            };
            (is_borne_out && file.keeps_order(old, new)).then_some(moved_by(shift))
        });
    }

    /// Pairs loops of equal length in one function, though no other loop moved with them.
    fn join_strays(&mut self) {
        let settled = self.old.iter().filter(|old| self.pairing.old_taken[old.position]);
        let settled: HashSet<usize> = settled.map(|old| old.unit.function).collect();
        self.join_in_order(&self.candidates(Kin::Same), |file, &Candidate { old, new, in_function, .. }| {
            let is_pinned = matches!(file.shifts_around(old.first), [Some(above), Some(below)] if above == below);
            let fits = !is_pinned && file.keeps_order(old, new);
            // A whole function can move past its neighbours.
            let is_loose = !settled.contains(&old.unit.function) && !old.unit.name.family.is_empty();
            let certainty = if in_function > 1 { Certainty::Moved } else { Certainty::Probable };
            (old.unit.name == new.unit.name && (fits || is_loose)).then_some(certainty)
        });
    }

    fn join_in_order(&mut self, all: &[Candidate<'a>], judge: impl Fn(&Self, &Candidate<'a>) -> Option<Certainty>) {
        for equals in all.chunk_by(|a, b| a.rank() == b.rank()) {
            let free = equals.iter().filter(|it| self.pairing.is_free(it.old.position, it.new.position));
            let accepted: Vec<_> = free.filter_map(|it| Some((it, judge(self, it)?))).collect();
            self.anchors.extend(accepted.iter().map(|(it, _)| (it.old.first, it.shift)));
            let links = accepted.iter().map(|&(it, certainty)| (it.old.position, it.new.position, certainty));
            self.pairing.join_unrivalled(links.collect());
        }
    }

    /// The best first.
    fn candidates(&self, kin: Kin) -> Vec<Candidate<'a>> {
        let mut all = Vec::new();
        for (olds, news) in self.free_groups(kin, |span| span.last - span.first) {
            for (rank, &old) in olds.iter().enumerate() {
                // The loop is near its old line or, if the whole group moved, near its old rank.
                let by_line = near(news.partition_point(|new| new.first < old.first), news.len());
                let by_rank = near(rank * news.len() / olds.len(), news.len()).filter(|at| !by_line.contains(at));
                let news = by_line.clone().chain(by_rank).map(|at| news[at]).filter(|new| kin.allows(&old, new));
                all.extend(news.map(|new| Candidate {
                    old,
                    new,
                    shift: new.first - old.first,
                    in_function: 0,
                    in_file: 0,
                }));
            }
        }
        let votes: HashSet<_> = all.iter().map(|it| (it.old.unit.function, it.old.first, it.shift)).collect();
        let (mut in_function, mut in_file) = (HashMap::new(), HashMap::new());
        for (function, _, shift) in votes {
            *in_function.entry((function, shift)).or_insert(0) += 1;
            *in_file.entry(shift).or_insert(0) += 1;
        }
        for it in &mut all {
            (it.in_function, it.in_file) = (in_function[&(it.old.unit.function, it.shift)], in_file[&it.shift]);
        }
        all.sort_by_cached_key(Candidate::rank);
        all
    }

    /// Pairs loops whose ranges nearly agree: compilers differ on a loop's first line, and edits change its last.
    fn join_overlapping(&mut self, kin: Kin) {
        let mut all = Vec::new();
        for (olds, news) in self.free_groups(kin, |_| 0) {
            for old in olds {
                let shifts = match self.shifts_around(old.first) {
                    [None, None] => vec![0],
                    around => around.into_iter().flatten().collect(),
                };
                for shift in shifts {
                    let moved = Span { first: old.first + shift, last: old.last + shift, ..old };
                    let nearby = &news[near(news.partition_point(|new| new.first < moved.first), news.len())];
                    for new in nearby.iter().filter(|new| kin.allows(&old, new)) {
                        let percent = overlap(&moved, new).filter(|&percent| kin != Kin::Any || percent == 100);
                        all.extend(percent.map(|it| (Reverse((it, likeness(&old, new))), old.position, new.position)));
                    }
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        let certainty = if kin == Kin::Any { Certainty::Probable } else { Certainty::Overlapping };
        for equals in all.chunk_by(|a, b| a.0 == b.0) {
            self.pairing.join_unrivalled(equals.iter().map(|&(_, old, new)| (old, new, certainty)).collect());
        }
    }

    /// The free loops, old and new, that are of the same kin and agree in `shape`.
    fn free_groups(&self, kin: Kin, shape: fn(&Span<'_>) -> i64) -> Vec<(Vec<Span<'a>>, Vec<Span<'a>>)> {
        let key = |span: &Span<'a>| {
            let name = span.unit.name;
            (shape(span), (kin == Kin::Same).then_some((name.family, name.is_region())))
        };
        let mut groups: HashMap<_, (Vec<_>, Vec<_>)> = HashMap::new();
        for old in self.old.iter().filter(|old| !self.pairing.old_taken[old.position]) {
            groups.entry(key(old)).or_default().0.push(*old);
        }
        for new in self.new.iter().filter(|new| !self.pairing.new_taken[new.position]) {
            groups.entry(key(new)).and_modify(|(_, news)| news.push(*new));
        }
        groups.into_values().collect()
    }

    fn anchors_around(&self, line: i64) -> [Option<(&i64, &i64)>; 2] {
        [self.anchors.range(..=line).next_back(), self.anchors.range(line..).next()]
    }

    fn shifts_around(&self, line: i64) -> [Option<i64>; 2] {
        self.anchors_around(line).map(|anchor| anchor.map(|(_, &shift)| shift))
    }

    fn keeps_order(&self, old: Span<'_>, new: Span<'_>) -> bool {
        let [above, below] = self.anchors_around(old.first).map(|anchor| anchor.map(|(line, shift)| line + shift));
        above.is_none_or(|line| line <= new.first) && below.is_none_or(|line| new.first <= line)
    }
}

impl Kin {
    fn allows(self, old: &Span<'_>, new: &Span<'_>) -> bool {
        self != Self::Possible || old.unit.name.may_be(&new.unit.name)
    }
}

impl Candidate<'_> {
    fn rank(&self) -> impl Ord + use<> {
        (
            Reverse((self.in_function, self.in_file)),
            self.shift.abs(),
            self.shift,
            Reverse(likeness(&self.old, &self.new)),
        )
    }
}

/// Decides between loops on the same lines.
fn likeness(old: &Span<'_>, new: &Span<'_>) -> [bool; 4] {
    let (old, new) = (old.unit, new.unit);
    let same_path = old.place.map(|place| &place.file) == new.place.map(|place| &place.file);
    [old.is_outer == new.is_outer, old.name == new.name, same_path, old.module == new.module]
}

fn moved_by(shift: i64) -> Certainty {
    if shift == 0 { Certainty::Same } else { Certainty::Moved }
}

fn near(middle: usize, count: usize) -> std::ops::Range<usize> {
    middle.saturating_sub(REACH)..(middle + REACH).min(count)
}

/// The percentage of their lines that two ranges share, if it is enough to take them for one loop.
fn overlap(old: &Span<'_>, new: &Span<'_>) -> Option<i64> {
    let shared = old.last.min(new.last) - old.first.max(new.first) + 1;
    let percent = 100 * shared.max(0) / (old.last.max(new.last) - old.first.min(new.first) + 1).max(1);
    let gaps = [old.first - new.first, old.last - new.last].map(i64::abs);
    let needed = match gaps {
        _ if old.unit.is_outer != new.unit.is_outer => 80,
        [0 | 1, 0 | 1] => 0,
        [0, _] | [_, 0] => 25,
        _ => 50,
    };
    (percent >= needed).then_some(percent)
}
