//! What each kind of fix does to an iteration.

use super::{CHAIN_FROM_CYCLES, ReadLoop, Walk, traffic};
use crate::advice::estimate::{Estimate, Limit};
use crate::advice::fix::FixKind::{self, *};
use crate::advice::input::RuleInput;
use crate::advice::pace::{Change, Cost};
use crate::profile::facts::{Dependence, StreamKind};

/// A loop that only repeats a compare-and-swap until it succeeds has no more instructions.
const RETRY_INSTRUCTIONS: f64 = 12.0;
/// Parts of the mnemonics that move elements between the lanes of a vector, on x86 and on Arm.
const ACROSS_LANES: [&str; 7] = ["shuf", "permil", "addsub", "subadd", "rev64", "fcmla", "fcadd"];

impl RuleInput<'_> {
    /// The gain of a fix, worked out from the loop if its code has been read, and else the rule's fixed range.
    pub(crate) fn worked_out(&self, kind: FixKind, fixed: (f64, f64)) -> Estimate {
        self.change_by(kind).map_or(Estimate::speedup(fixed), Estimate::Change)
    }

    /// The same for a fix that makes vectors, where the fixed range is what is left of the static speedup.
    pub(crate) fn if_vectorized_by(&self, kind: FixKind) -> Estimate {
        let Some(bound) = self.analysis.fully_vectorized_speedup else { return Estimate::Nothing };
        self.change_by(kind).map_or_else(|| Estimate::Discounted(bound, self.limit()), Estimate::Change)
    }

    pub(crate) fn if_vectorized(&self) -> Estimate {
        self.if_vectorized_by(Vectorize)
    }

    /// `None` unless the loop's code has been read, and shows what such a fix would do.
    pub(crate) fn change_by(&self, kind: FixKind) -> Option<Change> {
        let it = ReadLoop::innermost(self)?;
        let change = it.change(it.cost(), it.cost_after(kind)?);
        Some(change.doubted(!it.shows_way_to(kind)))
    }
}

fn is_scattered(walk: &Walk) -> bool {
    matches!(walk.stream.kind, StreamKind::Indirect | StreamKind::Irregular)
}

impl ReadLoop<'_> {
    fn cost_after(self, kind: FixKind) -> Option<Cost> {
        let (now, figures, walks) = (self.cost(), self.facts.figures, self.walks());
        let unchained = self.issue_cycles().max(figures.divider_cycles);
        let in_order = || traffic(&walks, |walk| Some(walk.step.unwrap_or(f64::INFINITY).min(walk.used_bytes())));
        let integer_speedup = figures.no_scalar_integer_speedup.unwrap_or(1.0);
        Some(match kind {
            Vectorize | NoAlias | Select | Inline | BulkCopy | UnitStride => self.widened(self.lanes()),
            Lengthen | MaskTail => self.widened(self.widest_lanes()),
            Flags => self.widened(self.filling(self.widest_lanes())),
            // Several chains run side by side.
            SimdReduction | Unroll => self.cost_at(unchained),
            Interchange | Tile | StructOfArrays => Cost { cycles: self.vectorized().cycles, ..in_order() },
            NestLoops => {
                let speedup = integer_speedup * figures.fully_vectorized_speedup.unwrap_or(1.0);
                Cost { cycles: now.cycles / speedup, ..in_order() }
            }
            SimplifyIndex | Hoist => self.cost_at(figures.cycles / integer_speedup),
            // Of every two divisions, one goes.
            Reciprocal => self.cost_at((figures.divider_cycles / 2.0).max(self.unstalled_cycles())),
            SmallerData => Cost { bytes: now.bytes / 2.0, ..now },
            SinglePrecision => Cost {
                cycles: now.cycles / if self.input.is_scalar() { 1.0 } else { 2.0 },
                bytes: now.bytes / 2.0,
                ..now
            },
            // Each line that is fetched serves two accesses.
            Locality => Cost { bytes: now.bytes.midpoint(in_order().bytes), ..now },
            // The other loop has fetched and loaded one array in three.
            Fuse | DropCopy => Cost { cycles: now.cycles / 1.5, bytes: now.bytes / 1.5, ..now },
            StreamingStores => {
                let written = walks.iter().filter(|walk| walk.stream.stores && !walk.stream.loads);
                let unread = written.map(|walk| walk.step.unwrap_or(0.0).min(walk.used_bytes())).sum::<f64>();
                Cost { bytes: now.bytes - unread, ..now }
            }
            _ => return None,
        })
    }

    /// The code shows that nothing stands in the way of such a fix.
    fn shows_way_to(self, kind: FixKind) -> bool {
        let is_straight = self.facts.branches.iter().all(|it| it.depends_on == Dependence::Nothing);
        let is_plain = self.can_vectorize() && is_straight;
        match kind {
            Vectorize | BulkCopy => is_plain && self.input.is_scalar(),
            // Only a known footprint or much arithmetic rules out that the caches set the pace already.
            Flags => {
                let is_placed = self.footprint().is_some() || matches!(self.input.limit(), Limit::Core { .. });
                is_plain && is_placed && (self.input.is_scalar() || self.unroll() > 1.0) && !self.mixes_lanes()
            }
            UnitStride => is_plain && self.walks().iter().all(|it| it.step.is_some_and(|step| step <= it.used_bytes())),
            SimdReduction => !self.facts.reductions.is_empty(),
            NestLoops => true,
            _ => false,
        }
    }

    /// Its data lies in order, and yet its vectors exchange lanes. They then hold parts of one iteration, such as a
    /// complex number, which the strides take for several iterations. Such vectors seldom get wider.
    pub(crate) fn mixes_lanes(self) -> bool {
        let is_across =
            |text: &str| text.split(' ').next().is_some_and(|name| ACROSS_LANES.iter().any(|it| name.contains(it)));
        self.input.is_vectorized()
            && self.input.is_contiguous()
            && self.code.listing.assembly.iter().any(|it| is_across(&it.text))
    }

    /// The cycles that remain however little the units have to do.
    fn unstalled_cycles(self) -> f64 {
        self.issue_cycles().max(self.facts.figures.recurrence_cycles)
    }

    /// What an iteration costs in vectors of the full width, or of so many lanes if it is scalar now.
    pub(crate) fn widened(self, lanes: f64) -> Cost {
        let figures = self.facts.figures;
        let speedup = figures.fully_vectorized_speedup.unwrap_or(1.0);
        let speedup = if self.input.is_scalar() { speedup.min(lanes) } else { speedup };
        // Vectors shorten neither a true recurrence nor the loads of scattered elements, of which a cycle makes two.
        let is_recurrence = self.facts.reductions.is_empty() && figures.recurrence_cycles >= CHAIN_FROM_CYCLES;
        let chain = if is_recurrence && self.input.is_scalar() { figures.recurrence_cycles } else { 0.0 };
        let gathers = self.walks().iter().filter(|walk| is_scattered(walk)).count() as f64 * self.unroll() / 2.0;
        self.cost_at((figures.cycles / speedup).max(chain).max(gathers))
    }

    /// What an iteration that was built without optimization costs once only its arithmetic and its arrays are left.
    pub(crate) fn optimized(self) -> Cost {
        let (facts, walks) = (self.facts, self.walks());
        let work = (facts.figures.flop / 2.0).max(walks.len() as f64 / 2.0).max(facts.figures.divider_cycles).max(1.0);
        // Such code may keep the outcome of its own test in a register, and then seems to branch on a computation.
        let is_straight = facts.branches.iter().all(|it| it.instruction == facts.closing_branch);
        let is_plain = facts.calls.is_empty() && is_straight && !walks.iter().any(is_scattered);
        let has_lanes =
            is_plain && facts.reductions.iter().all(|it| !it.float) && walks.iter().any(|it| it.stream.stores);
        self.cost_at(work / if has_lanes { self.filling(self.widest_lanes()) } else { 1.0 })
    }

    /// The cycles of an iteration if `others` are those that the samples do not find at these instructions.
    pub(crate) fn stalled_cycles(self, addresses: &[u64], others: f64) -> f64 {
        let sampled = self.detail().map_or(&[][..], |detail| &detail.instructions);
        let seconds = |is_there| sampled.iter().filter(move |it| addresses.contains(&it.0) == is_there).map(|it| it.1);
        let (there_s, elsewhere_s) = (seconds(true).sum::<f64>(), seconds(false).sum::<f64>());
        // No sample elsewhere shows only that it would take more of them to find one.
        others * (1.0 + there_s / elsewhere_s.max(self.input.context.run.sampling_period_s.unwrap_or(f64::INFINITY)))
    }

    /// The seconds outside its own mean time that a contended atomic update costs. Threads get the cache line
    /// unevenly, so all wait for the slowest; and a loop that retries the update has the first try in the loop around it.
    pub(crate) fn stalled_elsewhere_s(self) -> f64 {
        let row = self.input.row;
        let is_retry = self.facts.counter.is_none() && self.facts.figures.instructions <= RETRY_INSTRUCTIONS;
        let around = self.code.parent.filter(|_| is_retry).and_then(|id| self.input.context.row(id).longest_s());
        row.longest_s().zip(row.elapsed_s()).map_or(0.0, |(longest_s, mean_s)| longest_s - mean_s)
            + around.unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use crate::advice::fixtures::*;
    use crate::advice::rules::{build_flags, scalar_loop, sparse_gather};
    use crate::profile::facts::{Branch, Dependence, Stream, StreamKind};
    use crate::profile::{CacheSizes, Footprint, Sampling};

    fn recorded(spec: Spec, bytes: u64) -> Fixture {
        let caches = Some(CacheSizes { l1_bytes: Some(32 << 10), l2_bytes: 1 << 20, last_bytes: 32 << 20 });
        let footprint = Some(Footprint { bytes, is_partial: false });
        let fixture = on(1).changed(|run| run.sampling = Some(Sampling { caches, ..Sampling::default() }.into()));
        fixture.with(spec.sampled(|it| it.observed.get_or_insert_default().footprint = footprint))
    }

    #[test]
    fn a_verdict_gains_by_where_the_loops_data_lies() {
        let light = || read([stream(8, 8), stream(8, 8), stream(8, 8)]).figures(|it| it.cycles = 2.0);
        assert_eq!(recorded(light(), 16 << 10).gain(&scalar_loop::RULE), "20.0 to 30.0 s");
        assert_eq!(recorded(light(), 1 << 30).gain(&scalar_loop::RULE), "up to 10.0 s");
    }

    #[test]
    fn the_test_that_ends_an_unoptimized_loop_keeps_no_vectors_away() {
        let gain = |branches: Vec<Branch>| {
            let spec =
                read([Stream { stores: true, ..stream(8, 8) }]).figures(|it| (it.cycles, it.flop) = (24.0, 12.0));
            let spec = spec.facts(|it| (it.closing_branch, it.branches) = (BODY, branches));
            recorded(spec, 16 << 10)
                .changed(|run| run.flags = Some("GNU C17 12.2.0 -O0".into()))
                .gain(&build_flags::RULE)
        };
        let at =
            |instruction| vec![Branch { instruction, depends_on: Dependence::Computation, exits: true, ways: vec![] }];
        assert_eq!(gain(at(BODY)), gain(Vec::new()));
        assert_ne!(gain(at(BODY + 4)), gain(Vec::new()));
    }

    #[test]
    fn smaller_data_pays_only_beyond_the_caches() {
        let indexed = Stream { kind: StreamKind::Indirect, stride: None, ..stream(8, 8) };
        let product =
            || read([stream(8, 8), indexed.clone()]).strides(1.0, 0.0, 0.0, 1.0).figures(|it| it.cycles = 4.0);
        let high_s = |bytes| recorded(product(), bytes).advice().findings(crate::profile::LoopId(0))[0].worth().high_s;
        assert!(recorded(product(), 1 << 30).fires(&sparse_gather::RULE));
        assert_eq!([high_s(16 << 10), high_s(1 << 30)], [0.0, 20.0]);
    }
}
