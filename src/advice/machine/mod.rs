//! A loop whose machine code loopbook has read, as the rules on causes see it.

mod brevity;
mod changes;
mod names;
mod naming;
mod nest;
mod reordering;
mod source;
mod walk;

pub(super) use self::names::{NamedElement, Subscript};
pub(super) use self::source::{likely_line, own_line};
pub(super) use self::walk::{LINE_BYTES, Walk, traffic};
use super::estimate::{Bound, Estimate, Limit, MANY_THREADS};
use super::flags::Action;
use super::input::RuleInput;
use super::pace::{Change, Cost, LowEnd};
use super::proposal::Proposal;
use super::storage::{Residence, Storage};
use crate::profile::Loop;
use crate::profile::facts::{Dependence, LoopFacts, StreamKind};
use crate::profile::toolchain::{Compiler, Cpu, Flags};
use crate::profile::{CacheSizes, Detail, Observed};

/// The instructions that any server core sustains in a cycle.
pub(super) const ISSUE_WIDTH: f64 = 4.0;
/// A chain of dependencies this long is more than the loop's own counting.
const CHAIN_FROM_CYCLES: f64 = 2.0;
/// Where the samples show only some of a loop's arrays, all of them are taken to hold up to this many times as much.
const UNSEEN_ARRAYS: f64 = 4.0;
/// What a guide says of [`ReadLoop::estimate`].
pub(super) const GAIN_FROM_CYCLES: &str = "Worked out from the cycles and the bytes of an iteration before and after \
    the change, and from the cache that holds the loop's data.";

#[derive(Clone, Copy)]
pub(super) struct ReadLoop<'a> {
    pub input: &'a RuleInput<'a>,
    pub code: &'a Loop,
    pub facts: &'a LoopFacts,
}

impl<'a> ReadLoop<'a> {
    pub(crate) fn of(input: &'a RuleInput<'a>) -> Option<Self> {
        let code = input.code()?;
        Some(Self { input, code, facts: code.facts.as_deref()? })
    }

    pub(crate) fn innermost(input: &'a RuleInput<'a>) -> Option<Self> {
        Self::of(input).filter(|it| !it.code.has_inner_loops())
    }

    pub(crate) fn detail(self) -> Option<&'a Detail> {
        self.input.row.timing()?.detail.as_deref()
    }

    pub(crate) fn observed(self) -> Option<&'a Observed> {
        self.detail()?.observed.as_ref()
    }

    pub(crate) fn caches(self) -> Option<CacheSizes> {
        self.input.context.run.sampling.as_ref()?.caches
    }

    /// The iterations of the source loop in one of the machine code.
    pub(crate) fn unroll(self) -> f64 {
        self.facts.unroll.map_or(1.0, |unroll| unroll.max(1).into())
    }

    /// The iterations of the source loop, each time that it is entered.
    pub(crate) fn trips(self) -> Option<f64> {
        let seen = self.observed().and_then(|it| it.trips).map(|trips| trips.typical);
        Some(seen.or_else(|| self.facts.counter?.trips)? as f64 * self.unroll())
    }

    /// What an iteration costs as it is.
    pub(crate) fn cost(self) -> Cost {
        Cost { cycles: self.facts.figures.cycles / self.unroll(), ..traffic(&self.walks(), |walk| walk.step) }
    }

    /// The same with another number of cycles for each iteration of the machine code, if that is fewer.
    pub(crate) fn cost_at(self, cycles: f64) -> Cost {
        Cost { cycles: cycles.min(self.facts.figures.cycles) / self.unroll(), ..self.cost() }
    }

    /// The cycles that it takes just to issue its instructions.
    pub(crate) fn issue_cycles(self) -> f64 {
        self.facts.figures.instructions / ISSUE_WIDTH
    }

    /// What an iteration costs with plain vector loads, once no obstacle that a rule can remove is left.
    pub(crate) fn vectorized(self) -> Cost {
        let figures = self.facts.figures;
        if !self.input.is_scalar() {
            return self.cost_at(self.issue_cycles().max(figures.divider_cycles).max(figures.recurrence_cycles));
        }
        let speedup = figures.fully_vectorized_speedup.filter(|_| self.can_vectorize());
        self.cost_at(figures.cycles / speedup.map_or(1.0, |speedup| speedup.min(self.lanes())))
    }

    /// No call, early exit, indexed access or true recurrence stands in the way.
    pub(crate) fn can_vectorize(self) -> bool {
        let facts = self.facts;
        let is_root = |name: &str| facts.errno_path && name.starts_with("sqrt");
        facts.calls.iter().all(|call| call.name.as_deref().is_some_and(is_root))
            && facts.atomics.is_empty()
            && facts.branches.iter().all(|it| !it.exits || it.depends_on == Dependence::Counter)
            && self.walks().iter().all(|it| !matches!(it.stream.kind, StreamKind::Indirect | StreamKind::Irregular))
            && (facts.figures.recurrence_cycles < CHAIN_FROM_CYCLES || !facts.reductions.is_empty())
    }

    /// How many of its elements a vector takes, as far as the build and the length of the loop allow.
    pub(crate) fn lanes(self) -> f64 {
        let flags = self.flags();
        let lanes = match (flags.optimized, flags.targeted) {
            (Some(false), _) => return 1.0,
            (_, Some(false)) => self.lanes_in(128.0),
            _ => self.widest_lanes(),
        };
        self.filling(lanes)
    }

    /// The same for the processor's widest vectors, in a loop of any length.
    pub(crate) fn widest_lanes(self) -> f64 {
        self.lanes_in(Cpu::find(&self.facts.cpu).or(self.input.toolchain.cpu).map_or(256, |cpu| cpu.vector_bits).into())
    }

    fn lanes_in(self, bits: f64) -> f64 {
        let moving = self.facts.streams.iter().filter(|it| it.kind != StreamKind::Invariant);
        (bits / 8.0 / f64::from(moving.map(|it| it.element).max().unwrap_or(8).max(1))).max(1.0)
    }

    /// It takes a few vectors to pay for entering and leaving a vector loop.
    pub(crate) fn filling(self, lanes: f64) -> f64 {
        lanes.min(self.trips().map_or(lanes, |trips| trips / 4.0)).max(1.0)
    }

    fn flags(self) -> Flags<'a> {
        let context = self.input.context;
        let own = context.report[self.code.function].flags.as_deref().map(Flags::parse);
        let flags = own.filter(Flags::are_recorded).unwrap_or_else(|| Flags::of_run(context.run));
        Flags { optimized: flags.optimized.or(self.facts.unoptimized.then_some(false)), ..flags }
    }

    /// The compiler tried to vectorize it, as far as the flags show. Below `-O3`, GCC tries only the easiest loops.
    pub(crate) fn is_vectorizer_on(self) -> bool {
        let (flags, is_gcc) = (self.flags(), self.input.toolchain.compiler == Some(Compiler::Gcc));
        flags.optimized != Some(false) && !(is_gcc && flags.level == Some("-O2"))
    }

    /// The flags without which the compiler would leave it scalar all the same.
    pub(crate) fn turn_vectorizer_on(self) -> Proposal {
        let needs_them = self.input.is_scalar() && !self.is_vectorizer_on();
        needs_them.then(|| self.input.toolchain.propose("To get vectors, build with {}.", Action::Target)).into()
    }

    /// The least and the most bytes that it comes back to, where the samples show them.
    pub(crate) fn footprint(self) -> Option<[f64; 2]> {
        let footprint = self.observed()?.footprint?;
        let (whole, seen) = (footprint.bytes as f64, &self.observed()?.streams);
        let kept = |walk: &Walk| {
            let span = seen.iter().find(|it| it.instruction == walk.stream.instruction).and_then(|it| it.span_bytes);
            // If the loop around it repeats one pass through an array, the rest of that array need not stay near.
            let is_repeated = walk.outer_steps.first() == Some(&Some(0.0));
            let of_pass = |(trips, step): (f64, f64)| trips * walk.fetched_bytes(step) * f64::from(self.threads());
            let of_pass = self.trips().zip(walk.step).filter(|&(_, step)| is_repeated || step == 0.0).map(of_pass);
            of_pass.or(span.map(|bytes| bytes as f64)).unwrap_or(whole)
        };
        let least = whole.min(self.walks().iter().map(kept).sum());
        Some([least, if footprint.is_partial { UNSEEN_ARRAYS * whole } else { whole }])
    }

    /// In one process.
    fn threads(self) -> u32 {
        let row = self.input.row;
        (row.threads().unwrap_or(1) / row.run.processes.unwrap_or(1).max(1)).max(1)
    }

    /// Where its data would lie if it were this part of what it is.
    pub(crate) fn residence(self, part: f64) -> Residence {
        match (self.input.limit(), self.footprint().zip(self.caches())) {
            (Limit::Noted(Bound::Core), _) => Residence::only(Storage::L1),
            (Limit::Noted(Bound::Memory), _) => Residence::only(Storage::Memory),
            (_, Some((bytes, caches))) => Residence::of(bytes.map(|it| it * part), self.threads(), caches),
            // Such loops seldom have data as small as a core's own caches.
            (limit, None) if limit.is_memory() => Residence { nearest: Storage::LastCache, ..Residence::ANYWHERE },
            (_, None) => Residence::ANYWHERE,
        }
    }

    /// What an iteration took: from the addresses in the samples, or else from the profiler's rate of operations.
    fn measured_ns(self) -> Option<f64> {
        let from_rate = || {
            let rate = self.input.gflops().filter(|&rate| rate > 0.0 && self.input.row.threads() == Some(1))?;
            (self.facts.figures.paths == Some(1.0)).then_some(self.facts.figures.flop / rate).filter(|&ns| ns > 0.0)
        };
        let ns = self.observed().and_then(|it| it.iteration_ns).or_else(from_rate)?;
        self.facts.calls.is_empty().then(|| ns / self.unroll())
    }

    pub(crate) fn change(self, before: Cost, after: Cost) -> Change {
        let context = self.input.context;
        Change {
            before,
            after,
            residence: [self.residence(1.0); 2],
            is_crowded: context.has_threads(MANY_THREADS),
            roofline: context.facts.roofline,
            flop: (self.facts.figures.flop / self.unroll() / self.lanes_in(64.0)) as f32,
            measured_ns: self.measured_ns().map(|ns| ns as f32),
            low_end: LowEnd::Root,
            called_s: 0.0,
        }
    }

    /// The gain if an iteration came to cost this; `None` if it is too small to count on.
    pub(crate) fn estimate(self, after: Cost) -> Option<Estimate> {
        Estimate::of_change(self.change(self.cost(), after))
    }
}
