//! The ways through one iteration of a loop.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Body;

/// With more paths than this, a loop's figures are those of its whole body.
const MOST_AVERAGED: f64 = 4.0;
/// Above this, a count is no longer exact.
const MOST_COUNTED: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(crate) struct Paths {
    /// An inner loop counts as one block. `None` beyond counting.
    pub count: Option<f64>,
    /// The positions of the instructions of each path, or of the whole body.
    pub lines: Vec<Vec<usize>>,
}

pub(crate) fn of(body: &Body) -> Paths {
    let header = body.blocks()[0];
    let successors = successors(body);
    let mut blocks: Vec<_> = successors.keys().copied().collect();
    blocks.sort_unstable();
    // The number of paths from each block back to the header.
    let mut onward = FxHashMap::from_iter([(header, 1.0)]);
    let mut count = 0.0;
    for &block in blocks.iter().rev() {
        count = successors[&block].iter().filter_map(|next| onward.get(next)).sum();
        onward.entry(block).or_insert(count);
    }
    let line = |mut skipped: f64| {
        let mut line = Vec::new();
        let mut block = Some(header);
        while let Some(at) = block {
            if body.nest.home[at] == Some(body.number) {
                line.extend(body.graph.blocks[at].instructions.clone());
            }
            let holds_path = |next: &usize| {
                let paths = onward.get(next).copied().unwrap_or(0.0);
                let holds = skipped < paths;
                skipped -= if holds { 0.0 } else { paths };
                holds
            };
            block = successors[&at].iter().copied().find(holds_path).filter(|&next| next != header);
        }
        line
    };
    let is_averaged = (1.0..=MOST_AVERAGED).contains(&count);
    Paths {
        count: (1.0..=MOST_COUNTED).contains(&count).then_some(count),
        lines: if is_averaged {
            (0..count as u32).map(|path| line(path.into())).collect()
        } else {
            vec![body.own.clone()]
        },
    }
}

/// The edges within the loop, where the header of an inner loop stands for all of it.
fn successors(body: &Body) -> FxHashMap<usize, SmallVec<[usize; 2]>> {
    let nest = body.nest;
    let stand_in = |block: usize| match nest.home[block] {
        Some(home) if home == body.number => Some(block),
        home => {
            nest.outwards(home).find(|&it| nest.loops[it].parent == Some(body.number)).map(|it| nest.loops[it].header())
        }
    };
    let mut edges = FxHashMap::<_, SmallVec<_>>::default();
    let mut open = vec![body.number];
    while let Some(looped) = open.pop() {
        open.extend(&nest.loops[looped].children);
        for &block in &nest.loops[looped].blocks {
            let Some(from) = stand_in(block) else { continue };
            let is_onward = |&to: &usize| to > from || to == body.blocks()[0];
            edges
                .entry(from)
                .or_default()
                .extend(body.graph.blocks[block].successors().filter_map(stand_in).filter(is_onward));
        }
    }
    for targets in edges.values_mut() {
        targets.sort_unstable();
        targets.dedup();
    }
    edges
}
