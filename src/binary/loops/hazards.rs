//! What keeps a loop from running at full speed: calls, divisions, branches and arrays that may overlap.

use super::Body;
use super::streams::Array;
use crate::binary::image::Image;
use crate::binary::instruction::{Effect, Flow, Operation};
use crate::binary::register::{Register, Registers};
use crate::binary::values::Change;
use crate::profile::facts::{Branch, Call, Dependence, Division};

/// How many comparisons before a loop may be its tests for overlap.
const MOST_COMPARISONS: usize = 48;
const MOST_BLOCKS_BEFORE: usize = 64;

pub(crate) fn calls(body: &Body, image: &impl Image) -> Vec<Call> {
    let calls = body.instructions().filter(|it| matches!(it.flow, Flow::Call(_)));
    let name = |callee| image.callee(callee).map(str::to_owned);
    calls.map(|it| Call { instruction: it.address, name: it.callee().and_then(name) }).collect()
}

/// On AArch64, GCC calls a helper that picks the instructions at run time.
pub(crate) fn atomics(body: &Body, calls: &[Call]) -> Vec<u64> {
    let is_helper = |call: &&Call| call.name.as_ref().is_some_and(|name| name.starts_with("__aarch64_"));
    let mut atomics = body.addresses(|it| it.atomic);
    atomics.extend(calls.iter().filter(is_helper).map(|call| call.instruction));
    atomics
}

/// Whether an iteration reads a general register that it has not written, as all optimized loops do.
pub(crate) fn keeps_a_register(body: &Body) -> bool {
    let mut unwritten = Registers::GENERAL - Registers::from_iter([Register::STACK, Register::FRAME]);
    body.instructions().any(|it| {
        // A call is taken to read all the registers that could hold its arguments.
        let reads = if matches!(it.flow, Flow::Call(_)) { Registers::NONE } else { it.reads };
        let is_kept = unwritten.overlaps(reads | it.address_registers());
        unwritten = unwritten - it.writes;
        is_kept
    })
}

/// The branches that choose between the instruction for a square root and a call of `sqrt`.
pub(crate) fn errno_branches(body: &Body, calls: &[Call]) -> Vec<u64> {
    let is_sqrt = |call: &&Call| matches!(call.name.as_deref(), Some("sqrt" | "sqrtf" | "sqrtl"));
    let mut calls: Vec<_> = calls.iter().filter(is_sqrt).map(|call| call.instruction).collect();
    if calls.is_empty() || body.instructions().all(|it| it.operation != Operation::SquareRoot) {
        return Vec::new();
    }
    calls.sort_unstable();
    let blocks = &body.graph.blocks;
    let calls_sqrt = |block: usize| {
        body.code[blocks[block].instructions.clone()].iter().any(|it| calls.binary_search(&it.address).is_ok())
    };
    let choosers = body.blocks().iter().map(|&block| &blocks[block]).filter(|block| block.successors().count() == 2);
    let choosers = choosers.filter(|block| block.successors().any(|next| next != body.blocks()[0] && calls_sqrt(next)));
    choosers.map(|block| body.code[block.last()].address).collect()
}

pub(crate) fn divisions(body: &mut Body) -> Vec<Division> {
    let Body { code, nest, values, number, own, .. } = body;
    let division = |&position: &usize| {
        let it = &code[position];
        let divisor = values.operands[position].chief;
        let stays =
            |&(looped, _): &(usize, u32)| it.divisor.is_some() && values.change(divisor, looped) == Change::NONE;
        let unchanged_in = nest.outwards(Some(*number)).zip(0..).filter(stays).map(|(_, level)| level).collect();
        Division { instruction: it.address, float: it.data.float, unchanged_in }
    };
    own.iter().filter(|&&position| code[position].operation == Operation::Divide).map(division).collect()
}

pub(crate) fn branches(body: &mut Body, is_left_out: impl Fn(u64) -> bool) -> Vec<Branch> {
    let blocks = body.blocks();
    let branch = |&block: &usize| {
        let position = body.graph.blocks[block].last();
        let it = &body.code[position];
        if !matches!(it.flow, Flow::Branch(..) | Flow::IndirectJump) || is_left_out(it.address) {
            return None;
        }
        let operands = body.values.operands[position];
        let depends_on =
            match body.values.change(if it.loads() { operands.address } else { operands.chief }, body.number) {
                Change::NONE => Dependence::Nothing,
                Change::By(_) => Dependence::Counter,
                Change::Indirect => Dependence::Data,
                Change::Irregular => Dependence::Computation,
            };
        let first = |next: usize| body.code[body.graph.blocks[next].instructions.start].address;
        let ways = body.graph.blocks[block].successors().map(first).collect();
        Some(Branch { instruction: it.address, depends_on, exits: body.exits_at(block), ways })
    };
    blocks.iter().filter_map(branch).collect()
}

/// Whether the code before the loop compares an array that it stores to with another one.
pub(crate) fn has_overlap_check(body: &mut Body, arrays: &[Array]) -> bool {
    if arrays.len() < 2
        || !arrays.iter().any(|array| array.is_stored)
        || !body.nest.loops[body.number].children.is_empty()
    {
        return false;
    }
    let before = body.graph.blocks[..body.blocks()[0]].iter().rev().take(MOST_BLOCKS_BEFORE);
    let compares = |&position: &usize| body.code[position].effects().any(|it| matches!(it, Effect::Compare(..)));
    let comparisons = before.flat_map(|block| block.instructions.clone().rev()).filter(compares).take(MOST_COMPARISONS);
    comparisons.into_iter().any(|position| {
        let roots = body.values.roots(body.values.operands[position].chief);
        let side = |sign| {
            let mut found = roots.iter().filter(move |root| root.1 == sign);
            found.find_map(|(root, _)| arrays.iter().position(|array| array.roots.contains(root)))
        };
        side(1).zip(side(-1)).is_some_and(|(one, other)| {
            let is_stored = |array: usize| arrays.iter().any(|it| it.is_stored && it.roots == arrays[array].roots);
            one != other && (is_stored(one) || is_stored(other))
        })
    })
}
