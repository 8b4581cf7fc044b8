//! Pairs the loops that their lines could not: those without any, and a function's only loop.

use std::collections::HashMap;

use super::Certainty;
use super::outline::Outline;
use super::pairing::{Link, Pairing};
use super::unit::Unit;
use crate::profile::Analysis;

pub(super) fn pair(old: &Outline<'_>, new: &Outline<'_>, functions: &[Link], loops: Vec<Link>) -> Vec<Link> {
    let mut pairing = Pairing::new(old.loops.len(), new.loops.len());
    loops.into_iter().for_each(|link| pairing.join(link));
    let partners: HashMap<usize, usize> = functions.iter().map(|&(old, new, _)| (old, new)).collect();

    pairing.join_by_key(
        |a| Some((*partners.get(&old.loops[a].function)?, machine_code(old, &old.loops[a])?)),
        |b| Some((new.loops[b].function, machine_code(new, &new.loops[b])?)),
        |_, _| Some(Certainty::Probable),
    );

    // Loops are numbered in the order of their addresses, which a rebuild mostly keeps.
    let (olds, news) = (by_function(old), by_function(new));
    for &(a, b, _) in functions {
        let free = |all: &[usize], taken: &[bool]| all.iter().copied().filter(|&it| !taken[it]).collect::<Vec<_>>();
        let (free_olds, free_news) = (free(&olds[a], &pairing.old_taken), free(&news[b], &pairing.new_taken));
        let are_alone = olds[a].len() == 1 && news[b].len() == 1;
        let may_pair = |(&a, &b): (&usize, &usize)| {
            let (old, new) = (&old.loops[a], &new.loops[b]);
            are_alone || ((old.place.is_none() || new.place.is_none()) && old.is_outer == new.is_outer)
        };
        if free_olds.len() == free_news.len() && free_olds.iter().zip(&free_news).all(may_pair) {
            free_olds.into_iter().zip(free_news).for_each(|(a, b)| pairing.join((a, b, Certainty::Probable)));
        }
    }
    pairing.links
}

/// What the analysis of a loop without lines found, as a key.
fn machine_code(outline: &Outline<'_>, unit: &Unit<'_>) -> Option<String> {
    let code = &outline.report[unit.members[0].as_loop()?];
    (unit.place.is_none() && code.analysis != Analysis::default())
        .then(|| format!("{:?}", (code.level, &code.analysis)))
}

/// The loops of each function, in the order of their ids.
fn by_function(outline: &Outline<'_>) -> Vec<Vec<usize>> {
    let mut loops = vec![Vec::new(); outline.functions.len()];
    outline.loops.iter().enumerate().for_each(|(position, unit)| loops[unit.function].push(position));
    let id = |&position: &usize| outline.loops[position].members[0].as_loop().map(|id| outline.report[id].id);
    loops.iter_mut().for_each(|loops| loops.sort_by_key(id));
    loops
}
