//! Follows each function and loop through many reports.
//!
//! A report is matched with a few earlier ones that share its names, not with all, so the work grows with the
//! number of reports and not with its square.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::{Certainty, Matching, Outline, is_own};
use crate::profile::{Report, Subject};

const MOST_PARTNERS: usize = 3;

/// One function or loop of the source in one report.
#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub report: usize,
    /// Its binary copies, the hottest first.
    pub members: Vec<Subject>,
    /// Of the match with an earlier sighting; `None` for the first.
    pub certainty: Option<Certainty>,
}

#[derive(Debug, Default)]
pub(crate) struct Tracks {
    tracks: Vec<Vec<Sighting>>,
    /// For each report, the track of each subject that another report has too.
    of_subject: Vec<HashMap<Subject, usize>>,
}

impl Tracks {
    /// `amend` sees each matching with the positions of its reports. The pairs in `also` are always matched.
    pub(crate) fn new(
        reports: &[&Report],
        also: &[[usize; 2]],
        amend: impl Fn([usize; 2], &mut Matching) + Sync,
    ) -> Self {
        let mut tracks = Self { tracks: Vec::new(), of_subject: vec![HashMap::new(); reports.len()] };
        if reports.len() < 2 {
            return tracks;
        }
        let outlines: Vec<Outline<'_>> = reports.par_iter().map(|report| Outline::new(report)).collect();
        let mut couples: Vec<[usize; 2]> = also.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        couples.extend(likely_couples(&outlines));
        couples.sort_by_key(|&[_, later]| later);
        let mut seen = HashSet::new();
        couples.retain(|&couple| couple[0] != couple[1] && seen.insert(couple));

        let matched = couples.par_iter().filter_map(|&[earlier, later]| {
            let mut matching = Matching::new(&outlines[earlier], &outlines[later]);
            amend([earlier, later], &mut matching);
            let is_wanted = matching.is_related || also.contains(&[earlier, later]) || also.contains(&[later, earlier]);
            is_wanted.then_some(([earlier, later], matching))
        });
        for (couple, matching) in matched.collect::<Vec<_>>() {
            for pair in matching.functions.into_iter().chain(matching.loops).filter(|pair| pair.certainty.is_some()) {
                let earlier = Sighting { report: couple[0], members: pair.old, certainty: None };
                tracks.join(earlier, Sighting { report: couple[1], members: pair.new, certainty: pair.certainty });
            }
        }
        tracks
    }

    /// The same code in each report that has it, this one included, in their order. Empty if no other has it.
    pub(crate) fn of(&self, report: usize, subject: Subject) -> &[Sighting] {
        self.track_of(report, subject).map_or(&[], |track| &self.tracks[track])
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &[Sighting]> {
        self.tracks.iter().map(Vec::as_slice)
    }

    fn track_of(&self, report: usize, subject: Subject) -> Option<usize> {
        self.of_subject.get(report)?.get(&subject).copied()
    }

    fn join(&mut self, earlier: Sighting, later: Sighting) {
        let [of_earlier, of_later] = [&earlier, &later].map(|it| self.track_of(it.report, it.members[0]));
        match (of_earlier, of_later) {
            (None, None) => {
                self.tracks.push(Vec::new());
                [earlier, later].into_iter().for_each(|sighting| self.add(self.tracks.len() - 1, sighting));
            }
            (Some(track), None) => self.add(track, later),
            (None, Some(track)) => self.add(track, Sighting { certainty: later.certainty, ..earlier }),
            (Some(_), Some(_)) => {}
        }
    }

    /// A track holds one sighting in each report.
    fn add(&mut self, track: usize, sighting: Sighting) {
        if let Err(at) = self.tracks[track].binary_search_by_key(&sighting.report, |other| other.report) {
            self.of_subject[sighting.report].extend(sighting.members.iter().map(|&member| (member, track)));
            self.tracks[track].insert(at, sighting);
        }
    }
}

/// Each report with the earlier ones that were the last to hold its files and function names, the nearest first.
fn likely_couples(outlines: &[Outline<'_>]) -> Vec<[usize; 2]> {
    let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut couples = Vec::new();
    for (later, outline) in outlines.iter().enumerate() {
        let own = outline.functions.iter().chain(&outline.loops).filter(|unit| is_own(unit));
        let words: HashSet<&str> = own.flat_map(|unit| [unit.name.family, unit.file().unwrap_or("")]).collect();
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for word in words.into_iter().filter(|word| !word.is_empty()) {
            let holders = holders.entry(word).or_default();
            holders.iter().rev().take(MOST_PARTNERS).for_each(|&earlier| *shared.entry(earlier).or_default() += 1);
            holders.push(later);
        }
        let mut partners: Vec<usize> = shared.keys().copied().collect();
        partners.sort_by_key(|earlier| Reverse((shared[earlier], *earlier)));
        partners.truncate(MOST_PARTNERS);
        partners.sort_by_key(|&earlier| Reverse(earlier));
        couples.extend(partners.into_iter().map(|earlier| [earlier, later]));
    }
    couples
}
