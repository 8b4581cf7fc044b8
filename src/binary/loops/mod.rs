//! Turns the instructions of a function into the facts of its loops.

mod counter;
mod figures;
mod groups;
mod hazards;
mod lanes;
mod paths;
mod reductions;
mod streams;
mod strides;
mod versions;

use super::cost::Cpu;
use super::flow::{Graph, Nest};
use super::image::Image;
use super::instruction::{Flow, Instruction, Operation};
use super::values::Values;
use crate::profile::facts::LoopFacts;
use crate::support::error::{Error, Result};

const MOST_INSTRUCTIONS: usize = 1_000_000;

/// The loops of one function, parents first. The first instruction is its entry.
///
/// The error names a limit that the function is past. It concerns no other function.
pub fn analyse(code: &[Instruction], image: &impl Image, cpu: &Cpu) -> Result<Vec<LoopFacts>> {
    if code.len() > MOST_INSTRUCTIONS {
        return Err(Error::new(format!("it has over {MOST_INSTRUCTIONS} instructions")));
    }
    let graph = Graph::new(code, image)?;
    let nest = Nest::new(&graph)?;
    if nest.loops.is_empty() {
        return Ok(Vec::new());
    }
    let mut values = Values::new(code, &graph, &nest, image);
    let mut loops = Vec::with_capacity(nest.loops.len());
    let mut arrays = Vec::with_capacity(nest.loops.len());
    for (number, looped) in nest.loops.iter().enumerate() {
        let own = looped.blocks.iter().flat_map(|&block| graph.blocks[block].instructions.clone()).collect();
        let mut body = Body { code, graph: &graph, nest: &nest, values: &mut values, number, own };
        let walked = streams::find(&mut body);
        let calls = hazards::calls(&body, image);
        let errno_branches = hazards::errno_branches(&body, &calls);
        let counter = counter::find(&mut body);
        let on_stack = |&position: &usize| body.values.slots.is_on_stack(code, position);
        let on_stack = || body.own.iter().copied().filter(on_stack).map(|position| &code[position]);
        let (spills, reloads) =
            (on_stack().filter(|it| it.stores()).count(), on_stack().filter(|it| it.loads()).count());
        let stack_accesses = on_stack().filter(|it| it.stores() || it.loads()).map(|it| it.address).collect();
        loops.push(LoopFacts {
            address: code[body.own[0]].address,
            closing_branch: body.closing_branch(),
            ranges: body.ranges(),
            parent: looped.parent,
            irreducible: looped.irreducible,
            version: None,
            unroll: walked.unroll,
            figures: figures::of(&mut body, cpu),
            cpu: cpu.name.to_owned(),
            cpu_is_guessed: cpu.is_guess,
            reductions: reductions::find(&mut body),
            divisions: hazards::divisions(&mut body),
            branches: hazards::branches(&mut body, |it| {
                errno_branches.contains(&it) || counter.is_some_and(|counter| counter.instruction == it)
            }),
            conversions: body.addresses(|it| it.operation == Operation::ChangePrecision),
            atomics: hazards::atomics(&body, &calls),
            unoptimized: spills > 0 && !hazards::keeps_a_register(&body),
            errno_path: !errno_branches.is_empty(),
            overlap_check: hazards::has_overlap_check(&mut body, &walked.arrays),
            streams: walked.streams,
            counter,
            calls,
            spills: spills as u32,
            reloads: reloads as u32,
            stack_accesses,
        });
        arrays.push(walked.arrays);
    }
    versions::mark(&mut loops, &arrays, &graph, &nest, image);
    Ok(loops)
}

/// One loop, with all that is known of its function.
struct Body<'b, 'a> {
    code: &'a [Instruction],
    graph: &'a Graph,
    nest: &'a Nest,
    values: &'b mut Values<'a>,
    number: usize,
    /// The positions of its instructions, in an order that they can run in, without those of inner loops.
    own: Vec<usize>,
}

impl<'a> Body<'_, 'a> {
    fn blocks(&self) -> &'a [usize] {
        &self.nest.loops[self.number].blocks
    }

    fn instructions(&self) -> impl Iterator<Item = &'a Instruction> + Clone {
        self.own.iter().map(|&position| &self.code[position])
    }

    fn addresses(&self, is_wanted: impl Fn(&Instruction) -> bool) -> Vec<u64> {
        self.instructions().filter(|it| is_wanted(it)).map(|it| it.address).collect()
    }

    /// Whether the block ends in a branch that can leave the loop.
    fn exits_at(&self, block: usize) -> bool {
        let block = &self.graph.blocks[block];
        let staying = block.successors().filter(|&next| self.nest.contains(self.number, self.nest.home[next]));
        matches!(self.code[block.last()].flow, Flow::Branch(..)) && staying.count() < 2
    }

    /// The last branch that can leave the loop, or else the end of its last block.
    fn closing_branch(&self) -> u64 {
        let blocks = self.blocks();
        let last = blocks.iter().rev().find(|&&block| self.exits_at(block)).unwrap_or(&blocks[blocks.len() - 1]);
        self.code[self.graph.blocks[*last].last()].address
    }

    fn ranges(&self) -> Vec<(u64, u64)> {
        let blocks = self.blocks().iter().map(|&block| &self.graph.blocks[block]);
        let mut ranges: Vec<_> =
            blocks.map(|it| (self.code[it.instructions.start].address, self.code[it.last()].end())).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, range| {
            let adjoins = next.0 == range.1;
            range.1 = if adjoins { next.1 } else { range.1 };
            adjoins
        });
        ranges
    }
}
