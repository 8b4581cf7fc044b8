//! Tells which of our loops a report's listing shows. Headers cannot say, since analysers choose them differently.

use std::collections::HashMap;

use super::assembly::own;
use crate::binary::elf::Elf;
use crate::binary::{Cpu, analyse, analyse_text};
use crate::profile::facts::LoopFacts;
use crate::profile::{Instruction, Level, Loop};

/// The share of their instructions that a loop and a listing must have in common to be the same loop.
const LEAST_IN_COMMON: f64 = 0.75;

/// The loops of one function or listing.
pub(crate) struct Found {
    loops: Vec<LoopFacts>,
    /// The innermost loop around each instruction.
    owners: HashMap<u64, Option<usize>>,
    /// The instructions of each loop: its own, and with those of the loops inside it.
    sizes: Vec<[usize; 2]>,
}

impl Found {
    pub(crate) fn in_binary(elf: &Elf, index: usize, processor: &str) -> Option<Self> {
        let cpu = Cpu::nearest(elf.architecture(), Some(processor));
        let code = elf.lower(&elf.functions()[index], cpu);
        Some(Self::new(analyse(&code, elf, cpu).ok()?, code.iter().map(|it| it.address).collect()))
    }

    pub(crate) fn in_text(listing: &[Instruction], processor: &str) -> Option<Self> {
        let lines: Vec<_> = listing.iter().map(|it| (it.address, it.text.as_str())).collect();
        let loops = analyse_text(&lines, Some(processor))?;
        Some(Self::new(loops, listing.iter().map(|it| it.address).collect()))
    }

    fn new(loops: Vec<LoopFacts>, mut addresses: Vec<u64>) -> Self {
        addresses.sort_unstable();
        let mut owners: HashMap<_, _> = addresses.iter().map(|&address| (address, None)).collect();
        for (index, facts) in loops.iter().enumerate() {
            owners.extend(own(&addresses, facts).map(|position| (addresses[position], Some(index))));
        }
        let sizes = count(&loops, owners.values().copied());
        Self { loops, owners, sizes }
    }

    /// `None` also if the listing is of other code, which shows in where its instructions start.
    pub(crate) fn loop_of(&self, code: &Loop) -> Option<&LoopFacts> {
        let listing = &code.listing.assembly;
        let owners: Vec<_> = listing.iter().map(|it| self.owners.get(&it.address).copied()).collect::<Option<_>>()?;
        let listed = count(&self.loops, owners.into_iter());
        let is_innermost = matches!(code.level, Some(Level::Single | Level::Innermost));
        // Some reports list a loop with the loops inside it, and some without.
        let in_common = |index: usize| {
            let share = |(shared, size): (usize, usize)| shared as f64 / (listing.len() + size - shared) as f64;
            listed[index]
                .into_iter()
                .zip(self.sizes[index])
                .take(if is_innermost { 1 } else { 2 })
                .map(share)
                .fold(0.0, f64::max)
        };
        let best = (0..self.loops.len()).max_by(|&a, &b| in_common(a).total_cmp(&in_common(b)))?;
        // A listing that starts within an inner loop makes that loop and the one around it look like one.
        let [own, all] = self.sizes[best];
        let nests_alike = if is_innermost { all <= listing.len() } else { all > own || !code.has_inner_loops() };
        (nests_alike && in_common(best) >= LEAST_IN_COMMON).then(|| &self.loops[best])
    }
}

/// For each loop, how many of `owners` are that loop, and how many are that loop or one inside it.
fn count(loops: &[LoopFacts], owners: impl Iterator<Item = Option<usize>>) -> Vec<[usize; 2]> {
    let mut counts = vec![[0, 0]; loops.len()];
    owners.flatten().for_each(|index| counts[index] = counts[index].map(|count| count + 1));
    for (index, facts) in loops.iter().enumerate().rev() {
        facts.parent.into_iter().for_each(|parent| counts[parent][1] += counts[index][1]);
    }
    counts
}
