//! Keeps track of which units are paired, and refuses to guess between equal candidates.

use std::collections::HashMap;
use std::hash::Hash;

use super::Certainty;

/// Positions among the old units and among the new.
pub(super) type Link = (usize, usize, Certainty);

pub(super) struct Pairing {
    pub links: Vec<Link>,
    pub old_taken: Vec<bool>,
    pub new_taken: Vec<bool>,
}

impl Pairing {
    pub(crate) fn new(old: usize, new: usize) -> Self {
        Self { links: Vec::new(), old_taken: vec![false; old], new_taken: vec![false; new] }
    }

    pub(crate) fn is_free(&self, old: usize, new: usize) -> bool {
        !self.old_taken[old] && !self.new_taken[new]
    }

    pub(crate) fn join(&mut self, link: Link) {
        (self.old_taken[link.0], self.new_taken[link.1]) = (true, true);
        self.links.push(link);
    }

    /// Of equally good candidates, joins those that share no unit with another. The rest stay single for good.
    pub(crate) fn join_unrivalled(&mut self, mut candidates: Vec<Link>) {
        candidates.retain(|&(old, new, _)| self.is_free(old, new));
        let (mut olds, mut news) = (HashMap::new(), HashMap::new());
        for &(old, new, _) in &candidates {
            *olds.entry(old).or_insert(0) += 1;
            *news.entry(new).or_insert(0) += 1;
        }
        for link in candidates {
            (self.old_taken[link.0], self.new_taken[link.1]) = (true, true);
            if olds[&link.0] == 1 && news[&link.1] == 1 {
                self.links.push(link);
            }
        }
    }

    /// Joins the free units whose key occurs once on each side, where `judge` gives a certainty.
    pub(crate) fn join_by_key<Key: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<Key>,
        new_key: impl Fn(usize) -> Option<Key>,
        judge: impl Fn(usize, usize) -> Option<Certainty>,
    ) {
        let (olds, news) = (unique(&self.old_taken, old_key), unique(&self.new_taken, new_key));
        let mut found: Vec<(usize, usize)> = olds.iter().filter_map(|(key, &old)| old.zip(*news.get(key)?)).collect();
        found.sort_unstable();
        for (old, new) in found {
            judge(old, new).into_iter().for_each(|certainty| self.join((old, new, certainty)));
        }
    }
}

/// The free unit with each key; `None` where several have it.
fn unique<Key: Hash + Eq>(taken: &[bool], key: impl Fn(usize) -> Option<Key>) -> HashMap<Key, Option<usize>> {
    let mut found = HashMap::new();
    for (unit, key) in (0..taken.len()).filter(|&unit| !taken[unit]).filter_map(|unit| Some((unit, key(unit)?))) {
        found.entry(key).and_modify(|only| *only = None).or_insert(Some(unit));
    }
    found
}
