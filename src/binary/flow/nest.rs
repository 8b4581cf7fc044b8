//! Finds loops by Havlak's method, which also finds those with several entries.

use smallvec::SmallVec;

use super::graph::Graph;
use crate::support::error::{Error, Result};

const DEEPEST_NEST: usize = 200;

pub(crate) struct Loop {
    pub parent: Option<usize>,
    /// Its header, and then its other blocks in order, without those of the loops inside it.
    pub blocks: Vec<usize>,
    pub irreducible: bool,
    pub children: Vec<usize>,
}

impl Loop {
    pub(crate) fn header(&self) -> usize {
        self.blocks[0]
    }
}

/// The loops of a function, in the order of their headers, which puts a parent before its children.
pub(crate) struct Nest {
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub home: Vec<Option<usize>>,
}

impl Nest {
    pub(crate) fn new(graph: &Graph) -> Result<Self> {
        let headers = headers(graph)?;
        let mut nest = Self { loops: Vec::new(), home: Vec::with_capacity(headers.len()) };
        for (block, found) in headers.iter().enumerate() {
            let around = found.header_around.and_then(|header| nest.home[header]);
            if found.is_header {
                let number = nest.loops.len();
                nest.home.push(Some(number));
                nest.loops.push(Loop {
                    parent: around,
                    blocks: vec![block],
                    irreducible: found.irreducible,
                    children: Vec::new(),
                });
                around.into_iter().for_each(|parent| nest.loops[parent].children.push(number));
            } else {
                nest.home.push(around);
                around.into_iter().for_each(|home| nest.loops[home].blocks.push(block));
            }
        }
        Ok(nest)
    }

    /// `inner`, and then each loop around it.
    pub(crate) fn outwards(&self, inner: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(inner, |&it| self.loops[it].parent)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub(crate) fn contains(&self, outer: usize, inner: Option<usize>) -> bool {
        self.outwards(inner).find(|&it| it <= outer) == Some(outer)
    }

    /// The loop whose header this is.
    pub(crate) fn headed_by(&self, block: usize) -> Option<usize> {
        self.home[block].filter(|&it| self.loops[it].header() == block)
    }
}

#[derive(Clone, Copy, Default)]
struct Found {
    header_around: Option<usize>,
    is_header: bool,
    irreducible: bool,
    /// How many levels of loops it heads.
    height: usize,
}

/// Inner loops come first. Each is then merged into its header, which stands for it in the loop around.
fn headers(graph: &Graph) -> Result<Vec<Found>> {
    let blocks = &graph.blocks;
    let mut predecessors = vec![SmallVec::<[usize; 2]>::new(); blocks.len()];
    for (from, block) in blocks.iter().enumerate() {
        block.successors().for_each(|to| predecessors[to].push(from));
    }
    let mut found = vec![Found::default(); blocks.len()];
    let mut merged_into: Vec<_> = (0..blocks.len()).collect();
    for header in (0..blocks.len()).rev() {
        let mut open: Vec<_> = predecessors[header].iter().copied().filter(|&from| from >= header).collect();
        if open.is_empty() {
            continue;
        }
        predecessors[header].retain(|from| *from < header);
        found[header] = Found { is_header: true, height: 1, ..Found::default() };
        while let Some(from) = open.pop() {
            let block = representative(&mut merged_into, from);
            if !blocks[header].is_above(&blocks[block]) {
                found[header].irreducible = true;
                predecessors[header].push(block);
            } else if block != header {
                merged_into[block] = header;
                found[block].header_around = Some(header);
                found[header].height = found[header].height.max(found[block].height + 1);
                open.extend(std::mem::take(&mut predecessors[block]));
            }
        }
        if found[header].height > DEEPEST_NEST {
            return Err(Error::new(format!("its loops are nested over {DEEPEST_NEST} deep")));
        }
    }
    Ok(found)
}

fn representative(merged_into: &mut [usize], mut block: usize) -> usize {
    while merged_into[block] != block {
        merged_into[block] = merged_into[merged_into[block]];
        block = merged_into[block];
    }
    block
}
