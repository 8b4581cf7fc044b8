//! Finds the loops that the compiler made of one source loop, and the part that each plays.

use rustc_hash::FxHashSet;

use super::streams::Array;
use crate::binary::flow::{Graph, Nest};
use crate::binary::image::Image;
use crate::profile::facts::{LoopFacts, Version};

/// Versions lie close together, among the loops and among the blocks.
const MOST_LOOPS_APART: usize = 8;
const MOST_BLOCKS_APART: usize = 512;

pub(crate) fn mark(loops: &mut [LoopFacts], arrays: &[Vec<Array>], graph: &Graph, nest: &Nest, image: &impl Image) {
    let leads_to = |from: usize, to: usize| leads_to(graph, nest.loops[from].header(), nest.loops[to].header());
    for narrow in 0..loops.len() {
        let is_wider_version = |&wide: &usize| {
            let (one, other) = (&loops[narrow], &loops[wide]);
            one.unroll.zip(other.unroll).is_some_and(|(narrow, wide)| narrow < wide)
                && [narrow, wide].iter().all(|&it| nest.loops[it].children.is_empty())
                && match image.line(one.closing_branch).zip(image.line(other.closing_branch)) {
                    Some((line, other_line)) => line == other_line,
                    None => do_the_same(one, other) && share_arrays(&arrays[narrow], &arrays[wide]),
                }
        };
        let near = narrow.saturating_sub(MOST_LOOPS_APART)..loops.len().min(narrow + MOST_LOOPS_APART + 1);
        let wider: Vec<_> = near.filter(is_wider_version).collect();
        if wider.is_empty() {
            continue;
        }
        loops[narrow].version = Some(match () {
            () if wider.iter().any(|&wide| leads_to(wide, narrow)) => Version::Remainder,
            () if wider.iter().any(|&wide| leads_to(narrow, wide)) => Version::Peel,
            () => Version::Fallback,
        });
        wider.into_iter().for_each(|wide| _ = loops[wide].version.get_or_insert(Version::Main));
    }
}

/// For each iteration of the source loop.
fn do_the_same(one: &LoopFacts, other: &LoopFacts) -> bool {
    let work = |it: &LoopFacts| it.figures.flop / f64::from(it.unroll.unwrap_or(1));
    let stored = |it: &LoopFacts| it.streams.iter().filter(|stream| stream.stores && stream.stride != Some(0)).count();
    // An approximate reciprocal takes more operations than the division that it replaces.
    work(one) <= 2.0 * work(other) && work(other) <= 2.0 * work(one) && stored(one) == stored(other)
}

fn share_arrays(narrow: &[Array], wide: &[Array]) -> bool {
    let roots: FxHashSet<_> = wide.iter().flat_map(|array| &array.roots).collect();
    narrow.iter().all(|array| array.roots.iter().any(|root| roots.contains(root)))
}

/// Without going round any loop.
fn leads_to(graph: &Graph, from: usize, to: usize) -> bool {
    let Some(distance) = to.checked_sub(from).filter(|&distance| distance <= MOST_BLOCKS_APART) else { return false };
    let mut reached = vec![false; distance + 1];
    reached[0] = true;
    for block in from..to {
        if reached[block - from] {
            graph.blocks[block]
                .successors()
                .filter(|next| (block..=to).contains(next))
                .for_each(|next| reached[next - from] = true);
        }
    }
    reached[distance]
}
