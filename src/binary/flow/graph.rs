//! Blocks of instructions, and the edges between them.

use std::ops::Range;

use smallvec::SmallVec;

use super::jump_table;
use crate::binary::image::Image;
use crate::binary::instruction::{Flow, Instruction};
use crate::support::error::{Error, Result};

const MOST_TABLE_ENTRIES: usize = 2_000_000;

type Edges = SmallVec<[u32; 4]>;

pub(crate) struct Block {
    /// Positions among the function's instructions.
    pub instructions: Range<usize>,
    successors: Edges,
    /// When the depth-first search came to it, and when it came to the last block below it.
    subtree: (u32, u32),
}

impl Block {
    pub(crate) fn successors(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.successors.iter().map(|&block| block as usize)
    }

    pub(crate) fn last(&self) -> usize {
        self.instructions.end - 1
    }

    /// Whether the depth-first search went through this block to reach `other`.
    pub(crate) fn is_above(&self, other: &Block) -> bool {
        (self.subtree.0..=self.subtree.1).contains(&other.subtree.0)
    }
}

/// Blocks are in reverse postorder, so that an edge leads to a later block unless it closes a loop.
///
/// Code that the entry is not seen to reach, such as the handler of an exception, comes last and has no edges back.
pub(crate) struct Graph {
    pub blocks: Vec<Block>,
}

impl Graph {
    /// The first instruction is the entry.
    pub(crate) fn new(code: &[Instruction], image: &impl Image) -> Result<Self> {
        let mut by_address: Vec<_> =
            code.iter().enumerate().map(|(position, it)| (it.address, position as u32)).collect();
        by_address.sort_unstable();
        let at = |address| Some(by_address[by_address.binary_search_by_key(&address, |it| it.0).ok()?].1);

        let mut starts_block = vec![false; code.len() + 1];
        let mut ends: Vec<(usize, Edges)> = Vec::new();
        let mut table_entries = 0;
        for (position, it) in code.iter().enumerate() {
            let follows = code.get(position + 1).is_some_and(|next| next.address == it.end());
            let next = || if follows { Some(position as u32 + 1) } else { at(it.end()) };
            let targets: Edges = match it.flow {
                Flow::Call(_) if it.callee().is_some_and(|callee| !image.returns(callee)) => Edges::new(),
                Flow::Next | Flow::Call(_) if follows => continue,
                Flow::Next | Flow::Call(_) => next().into_iter().collect(),
                Flow::Jump(target) => at(target).into_iter().collect(),
                Flow::Branch(target, _) => [next(), at(target)].into_iter().flatten().collect(),
                Flow::IndirectJump => jump_table::targets(code, position, image).map_while(at).collect(),
                Flow::Stop => Edges::new(),
            };
            table_entries += targets.len().saturating_sub(2);
            if table_entries > MOST_TABLE_ENTRIES {
                return Err(Error::new(format!("its jump tables have over {MOST_TABLE_ENTRIES} entries")));
            }
            targets.iter().for_each(|&target| starts_block[target as usize] = true);
            starts_block[position + 1] = true;
            ends.push((position, targets));
        }
        Ok(Self { blocks: in_reverse_postorder(split(&starts_block, ends)) })
    }
}

fn split(starts_block: &[bool], ends: Vec<(usize, Edges)>) -> Vec<Block> {
    let bounds: Vec<_> = (0..starts_block.len()).filter(|&position| position == 0 || starts_block[position]).collect();
    let mut block_at = vec![0; starts_block.len()];
    bounds.iter().enumerate().for_each(|(block, &start)| block_at[start] = block as u32);
    let mut ends = ends.into_iter().peekable();
    let block = |bounds: &[usize]| {
        let end = ends.next_if(|(last, _)| last + 1 == bounds[1]);
        let mut successors = end.map_or_else(|| Edges::from_slice(&[bounds[1] as u32]), |(_, targets)| targets);
        successors.iter_mut().for_each(|target| *target = block_at[*target as usize]);
        if successors.len() > 2 {
            successors.sort_unstable();
        }
        successors.dedup();
        Block { instructions: bounds[0]..bounds[1], successors, subtree: (0, 0) }
    };
    bounds.windows(2).map(block).collect()
}

fn in_reverse_postorder(mut blocks: Vec<Block>) -> Vec<Block> {
    let mut order = Vec::with_capacity(blocks.len());
    let mut visited = 0;
    let mut stack = Vec::new();
    for root in 0..blocks.len() {
        if blocks[root].subtree.0 > 0 {
            continue;
        }
        let (first, visited_before) = (order.len(), visited);
        visited += 1;
        blocks[root].subtree.0 = visited;
        stack.push((root, 0));
        while let Some((block, edge)) = stack.pop() {
            let Some(&next) = blocks[block].successors.get(edge) else {
                blocks[block].subtree.1 = visited;
                order.push(block);
                continue;
            };
            stack.push((block, edge + 1));
            if blocks[next as usize].subtree.0 == 0 {
                visited += 1;
                blocks[next as usize].subtree.0 = visited;
                stack.push((next as usize, 0));
            }
        }
        order[first..].reverse();
        for &block in &order[first..] {
            let mut successors = std::mem::take(&mut blocks[block].successors);
            successors.retain(|next| blocks[*next as usize].subtree.0 > visited_before);
            blocks[block].successors = successors;
        }
    }
    let mut rank = vec![0; blocks.len()];
    order.iter().enumerate().for_each(|(position, &block)| rank[block] = position as u32);
    let renumbered = |&block: &usize| {
        let Block { instructions, successors, subtree } = &blocks[block];
        let successors = successors.iter().map(|&next| rank[next as usize]).collect();
        Block { instructions: instructions.clone(), successors, subtree: *subtree }
    };
    order.iter().map(renumbered).collect()
}
