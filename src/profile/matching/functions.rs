//! Pairs functions: by name where the name tells, and otherwise by the loops that they share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Certainty;
use super::pairing::{Link, Pairing};
use super::unit::Unit;

/// `shared_loops` holds the old and the new function of each pair of loops.
pub(super) fn pair(old: &[Unit<'_>], new: &[Unit<'_>], shared_loops: &[(usize, usize)]) -> Vec<Link> {
    let mut pairing = Pairing::new(old.len(), new.len());
    join_by_name(&mut pairing, old, new, |unit| unit.name.is_telling());

    let mut votes: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    shared_loops.iter().for_each(|&functions| *votes.entry(functions).or_default() += 1);
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_by_key(|&((a, b), count)| Reverse((count, old[a].name == new[b].name)));
    for ((a, b), _) in votes {
        if pairing.is_free(a, b) && old[a].name.may_be(&new[b].name) {
            let certainty = if old[a].name == new[b].name { Certainty::Same } else { Certainty::SameLoops };
            pairing.join((a, b, certainty));
        }
    }

    join_by_name(&mut pairing, old, new, |_| true);
    // Its arguments changed, or another compiler spells its module.
    let stem = |unit: &Unit<'_>| unit.name.is_telling().then(|| unit.name.stem().to_owned());
    let judge = |a: usize, b: usize| (!files_differ(&old[a], &new[b])).then_some(Certainty::Probable);
    pairing.join_by_key(|a| stem(&old[a]), |b| stem(&new[b]), judge);
    pairing.links
}

fn join_by_name<'a>(pairing: &mut Pairing, old: &[Unit<'a>], new: &[Unit<'a>], is_wanted: fn(&Unit<'_>) -> bool) {
    for (with_module, with_file) in [(true, true), (false, true), (true, false), (false, false)] {
        let key = |unit: &Unit<'a>| {
            is_wanted(unit).then(|| (unit.name, unit.module.filter(|_| with_module), unit.file().filter(|_| with_file)))
        };
        pairing.join_by_key(|a| key(&old[a]), |b| key(&new[b]), |a, b| judge_namesakes(&old[a], &new[b]));
    }
}

fn judge_namesakes(old: &Unit<'_>, new: &Unit<'_>) -> Option<Certainty> {
    let name = old.name;
    if name.is_cut {
        // Had their loops been the same, those would have joined them.
        return (old.place == new.place || old.place.is_none() || new.place.is_none()).then_some(Certainty::Probable);
    }
    match (name.family.is_empty(), files_differ(old, new)) {
        (true, true) => None,
        (true, false) => (old.module == new.module || old.file().is_some()).then_some(Certainty::Probable),
        (false, true) => Some(Certainty::Probable),
        (false, false) => Some(Certainty::Same),
    }
}

fn files_differ(old: &Unit<'_>, new: &Unit<'_>) -> bool {
    old.file().zip(new.file()).is_some_and(|(old, new)| old != new)
}
