//! Which edits carry out each kind of fix.

use super::nest::MisorderedNest;
use super::rewrite::Rewrite;
use super::{
    allocation, append, direct_call, interchange, power, precision, reciprocal, reduction, threads, tile, vectors,
};
use crate::advice::FixKind::{self, *};
use crate::advice::syntax::{Construct, ParsedSource};
use crate::profile::facts::{LoopFacts, Step, Stream, StreamKind};
use crate::profile::toolchain::Toolchain;

pub(super) const EDITED: [FixKind; 14] = [
    Interchange,
    Tile,
    Vectorize,
    SimdReduction,
    NoAlias,
    Reciprocal,
    CheaperMath,
    SinglePrecision,
    Select,
    Inline,
    ReuseMemory,
    Parallelize,
    Schedule,
    PrivateCopies,
];

/// The ways to make one kind of fix to a loop, the best first.
pub(super) fn rewrites<'a>(
    source: &'a ParsedSource,
    it: &'a Construct,
    kind: FixKind,
    toolchain: Toolchain,
    facts: Option<&LoopFacts>,
    callee: Option<&str>,
) -> Vec<Rewrite<'a>> {
    let has_sum = facts.is_some_and(|facts| facts.reductions.iter().any(|sum| sum.float));
    let is_locked = facts.is_some_and(|facts| !facts.atomics.is_empty());
    let simd = || vectors::simd(source, it, toolchain, has_sum).filter(|_| !is_locked);
    match kind {
        _ if it.is_too_large() => Vec::new(),
        Interchange | Tile => {
            let is_crossed = |it: &Stream| {
                let is_short = |step: &Step| matches!(step, Step::Bytes(bytes) if bytes.abs() == i64::from(it.element));
                matches!(it.kind, StreamKind::Strided | StreamKind::RunTime) && it.outer_steps.iter().any(is_short)
            };
            let nests =
                MisorderedNest::ending_in(source, it, facts.is_some_and(|it| it.streams.iter().any(is_crossed)));
            let mut all: Vec<_> = nests.iter().filter_map(interchange::swap).chain(tile::tilings(&nests)).collect();
            all.sort_by_key(|it| it.kind != kind);
            all
        }
        Vectorize => Vec::from_iter(simd()),
        SimdReduction => Vec::from_iter(simd().filter(|it| it.kind == SimdReduction)),
        NoAlias => {
            let simd = simd().map(|mut it| {
                it.kind = if it.kind == Vectorize { NoAlias } else { it.kind };
                it
            });
            vectors::no_overlap(source, it, toolchain).into_iter().chain(simd).collect()
        }
        Reciprocal => Vec::from_iter(reciprocal::reciprocals(source, it)),
        CheaperMath => Vec::from_iter(power::products(source, it)),
        SinglePrecision => Vec::from_iter(precision::single_precision(source, it)),
        Select => Vec::from_iter(append::without_branch(source, it)),
        Inline => Vec::from_iter(callee.and_then(|callee| direct_call::versioned(source, it, callee))),
        ReuseMemory => Vec::from_iter(allocation::before_loop(source, it)),
        Parallelize => threads::parallel_loops(source, it, toolchain),
        Schedule => threads::schedules(source, it),
        PrivateCopies => Vec::from_iter(reduction::reduction(source, it)),
        _ => Vec::new(),
    }
}
