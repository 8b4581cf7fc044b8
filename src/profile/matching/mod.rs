//! Finds the same function or source loop in another profile, though ids, lines, modules and suffixes change.

mod functions;
mod leftovers;
mod lines;
mod outline;
mod pairing;
#[cfg(test)]
pub(crate) mod tests;
mod tracks;
mod unit;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

pub(crate) use self::outline::Outline;
use self::pairing::{Link, Pairing};
pub(crate) use self::tracks::{Sighting, Tracks};
use self::unit::Unit;
use super::{Subject, library};

/// Two profiles are of one program if so much of the smaller one's own code is in the other.
const RELATED_SHARE: f64 = 0.25;

/// How sure a match is, the least sure first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Certainty {
    /// Nothing else fits, but little bears it out.
    Probable,
    /// Two loops share most of their lines.
    Overlapping,
    /// Two functions differ in name and hold the same loops.
    SameLoops,
    /// A loop moved with its neighbours and kept its length.
    Moved,
    /// The same name, or the same lines.
    Same,
    /// book.toml says so.
    Declared,
}

impl Certainty {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Probable => "probable",
            Self::Overlapping => "overlapping lines",
            Self::SameLoops => "same loops",
            Self::Moved => "lines moved",
            Self::Same => "exact",
            Self::Declared => "declared",
        }
    }
}

/// One function or loop of the source, as its binary copies on each side, the hottest first.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pair {
    /// Empty for new code.
    pub old: Vec<Subject>,
    /// Empty for code that is gone.
    pub new: Vec<Subject>,
    /// `None` when a side is empty.
    pub certainty: Option<Certainty>,
}

/// Every function and loop of two outlines is in exactly one pair.
#[derive(Debug, Clone)]
pub(crate) struct Matching {
    pub functions: Vec<Pair>,
    pub loops: Vec<Pair>,
    /// The two profiles seem to be of one program.
    pub is_related: bool,
}

impl Matching {
    pub(crate) fn new(old: &Outline<'_>, new: &Outline<'_>) -> Self {
        let loops = lines::align(&old.loops, &new.loops);
        let shared: Vec<_> = loops.iter().map(|&(a, b, _)| (old.loops[a].function, new.loops[b].function)).collect();
        let mut functions = functions::pair(&old.functions, &new.functions, &shared);
        let mut loops = leftovers::pair(old, new, &functions, loops);
        if std::ptr::eq(old.report, new.report) {
            functions = with_shared_rows(&old.functions, &new.functions, functions);
            loops = with_shared_rows(&old.loops, &new.loops, loops);
        }
        Self {
            is_related: share_loops(&old.loops, &new.loops, &loops)
                || share_names(&old.functions, &new.functions)
                || share_files(old, new),
            functions: pairs(&old.functions, &new.functions, &functions),
            loops: pairs(&old.loops, &new.loops, &loops),
        }
    }

    /// Makes one pair of those that hold `old` and `new`, which are both loops or both functions.
    pub(crate) fn declare(&mut self, old: Subject, new: Subject) {
        let pairs = if old.as_loop().is_some() { &mut self.loops } else { &mut self.functions };
        let mut joined = Pair { old: Vec::new(), new: Vec::new(), certainty: Some(Certainty::Declared) };
        for pair in pairs.extract_if(.., |pair| pair.old.contains(&old) || pair.new.contains(&new)) {
            joined.old.extend(pair.old);
            joined.new.extend(pair.new);
        }
        joined.certainty.take_if(|_| joined.old.is_empty() || joined.new.is_empty());
        pairs.extend(Some(joined).filter(|pair| pair.old.len() + pair.new.len() > 0));
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.functions.iter().chain(&self.loops)
    }
}

/// Between the runs of one report, a row that both measured is itself, whatever its name and lines say.
fn with_shared_rows(old: &[Unit<'_>], new: &[Unit<'_>], links: Vec<Link>) -> Vec<Link> {
    let rows = old.iter().enumerate().flat_map(|(a, unit)| unit.members.iter().map(move |&row| (row, a)));
    let rows: HashMap<Subject, usize> = rows.collect();
    let shared = new.iter().enumerate();
    let shared =
        shared.filter_map(|(b, unit)| Some((*unit.members.iter().find_map(|row| rows.get(row))?, b, Certainty::Same)));
    let mut pairing = Pairing::new(old.len(), new.len());
    for link in shared.chain(links) {
        if pairing.is_free(link.0, link.1) {
            pairing.join(link);
        }
    }
    pairing.links
}

fn is_own(unit: &Unit<'_>) -> bool {
    !unit.in_kernel && !unit.module.is_some_and(library::is_runtime)
}

fn share_loops(old: &[Unit<'_>], new: &[Unit<'_>], links: &[Link]) -> bool {
    // An inlined loop is in a function of another name, and still on its own lines.
    let stayed = |a: usize, b: usize| old[a].place.is_some() && old[a].place == new[b].place;
    let shared = links.iter().filter(|&&(a, b, certainty)| certainty > Certainty::Probable || stayed(a, b));
    let shared = shared.filter(|&&(a, ..)| is_own(&old[a]));
    is_enough(shared.count(), [old, new].map(|units| units.iter().filter(|unit| is_own(unit)).count()))
}

fn share_names<'a>(old: &[Unit<'a>], new: &[Unit<'a>]) -> bool {
    let [old, new] = [old, new].map(|units| {
        let named = units.iter().filter(|unit| is_own(unit) && !unit.name.family.is_empty());
        // Every program has a `main`, so that counts only in an executable of the same name.
        named.map(|unit| (unit.name.stem(), unit.module.filter(|_| unit.name.family == "main"))).collect::<HashSet<_>>()
    });
    is_enough(old.intersection(&new).count(), [old.len(), new.len()])
}

/// Inlining can take away every name, but leaves an executable of the same name built from the same files.
fn share_files<'a>(old: &Outline<'a>, new: &Outline<'a>) -> bool {
    // Headers and a `main.c` are in any program.
    let is_telling = |file: &&str| {
        file.rsplit_once('.').is_some_and(|(stem, kind)| stem != "main" && !kind.starts_with('h') && kind != "tcc")
    };
    let [old, new] = [old, new].map(|outline| {
        let own = outline.functions.iter().chain(&outline.loops).filter(|unit| is_own(unit));
        own.filter_map(|unit| unit.module.zip(unit.file().filter(is_telling))).collect::<HashSet<_>>()
    });
    let shared = old.intersection(&new).count();
    shared > 0 && shared == old.len().min(new.len())
}

fn is_enough(shared: usize, [old, new]: [usize; 2]) -> bool {
    shared > 0 && shared as f64 >= RELATED_SHARE * old.min(new) as f64
}

/// In the order of the new units, then what is gone.
fn pairs(old: &[Unit<'_>], new: &[Unit<'_>], links: &[Link]) -> Vec<Pair> {
    let mut pairs: Vec<Pair> =
        new.iter().map(|unit| Pair { old: Vec::new(), new: unit.members.clone(), certainty: None }).collect();
    let mut is_gone = vec![true; old.len()];
    for &(a, b, certainty) in links {
        (pairs[b].old, pairs[b].certainty, is_gone[a]) = (old[a].members.clone(), Some(certainty), false);
    }
    // A compiler can make a nest of one loop, and then a part of it is left over on the same line.
    let (mut old_starts, mut new_starts) = (HashMap::new(), HashMap::new());
    for &(a, b, _) in links {
        old_starts.extend(old[a].start().map(|start| (start, b)));
        new_starts.extend(new[b].start().map(|start| (start, b)));
    }
    for (unit, is_gone) in old.iter().zip(&mut is_gone).filter(|(_, is_gone)| **is_gone) {
        if let Some(&home) = unit.start().and_then(|start| old_starts.get(&start)) {
            pairs[home].old.extend(&unit.members);
            *is_gone = false;
        }
    }
    for (b, unit) in new.iter().enumerate() {
        if let Some(&home) = unit.start().and_then(|start| new_starts.get(&start)).filter(|_| pairs[b].old.is_empty()) {
            let members = std::mem::take(&mut pairs[b].new);
            pairs[home].new.extend(members);
        }
    }
    pairs.retain(|pair| !pair.new.is_empty());
    let gone = old.iter().zip(is_gone).filter(|&(_, is_gone)| is_gone);
    pairs.extend(gone.map(|(unit, _)| Pair { old: unit.members.clone(), new: Vec::new(), certainty: None }));
    pairs
}
