//! The gain of a change, from what an iteration costs before and after it and from where its data lies.

use super::storage::{Residence, Storage};
use super::timed::Roofline;
use crate::text;
use crate::text::{Basis, Text, number};

/// A change that promises less than this speedup is lost in the model's own error.
const WORTHWHILE: f64 = 1.2;
/// Profiles do not record the clock, so seconds become cycles at both ends of what servers run at.
const CLOCKS_GHZ: [f64; 2] = [2.5, 4.0];
/// A case explains a measured time if it comes within this factor of the case that comes nearest.
const EXPLAINS_WITHIN: f64 = 1.5;

/// Of one iteration of the source loop.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Cost {
    /// With its data in the L1 cache.
    pub cycles: f64,
    /// Moved to and from the L1 cache.
    pub bytes: f64,
    /// Accesses so far from the last that no prefetcher foresees them.
    pub jumps: f64,
}

/// Where the range of a change starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LowEnd {
    /// At the square root of the worst case, since compilers and processors seldom deliver all that a count promises.
    Root,
    /// At no gain, since the code does not show that the change can be made.
    NoGain,
    /// At that root, but no lower than this.
    AtLeast(f32),
    /// At this speedup, where processors differ too much for a count to say.
    At(f32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Change {
    pub before: Cost,
    pub after: Cost,
    /// Before the change, and after it.
    pub residence: [Residence; 2],
    /// So many threads run that they compete for main memory.
    pub is_crowded: bool,
    pub roofline: Option<Roofline>,
    /// In one iteration, as operations on doubles.
    pub flop: f32,
    /// What one iteration took in the run.
    pub measured_ns: Option<f32>,
    pub low_end: LowEnd,
    /// The elapsed time outside the loop's own row that the costs include, such as that of its callees.
    pub called_s: f64,
}

/// The cycles of an iteration on one kind of server, with its data in one place.
#[derive(Clone, Copy)]
struct Case {
    before: f64,
    after: f64,
    measured: Option<f64>,
}

impl Case {
    /// The factor by which it misses the measured time.
    fn misfit(self) -> f64 {
        self.measured.map_or(1.0, |measured| (measured / self.before).max(self.before / measured))
    }
}

impl Change {
    /// The range starts at nothing if this holds.
    pub(crate) fn doubted(self, is_doubtful: bool) -> Self {
        Self { low_end: if is_doubtful { LowEnd::NoGain } else { self.low_end }, ..self }
    }

    fn cases(self) -> impl Iterator<Item = Case> + Clone {
        let [now, then] = self.residence;
        let on_server = move |storage: Storage, clock: f64, is_fast: bool| {
            let cycles = |cost: Cost, storage: Storage| {
                let rate = match self.roofline {
                    Some(roofline) if storage == Storage::Memory => roofline.bytes_per_ns() / clock,
                    _ => storage.rates(self.is_crowded)[usize::from(is_fast)],
                };
                cost.cycles.max(cost.bytes / rate + cost.jumps * storage.jump_cycles())
            };
            let before = cycles(self.before, storage);
            let at_peak = self.roofline.map_or(0.0, |it| f64::from(self.flop / it.peak_gflop_s) * clock);
            let later = if storage == now.nearest { then.nearest } else { storage.min(then.farthest) };
            let measured = self.measured_ns.map(|ns| f64::from(ns) * clock);
            Case { before, after: cycles(self.after, later).max(at_peak.min(before)), measured }
        };
        let servers = CLOCKS_GHZ.into_iter().flat_map(|clock| [(clock, false), (clock, true)]);
        now.storages().flat_map(move |it| servers.clone().map(move |(clock, is_fast)| on_server(it, clock, is_fast)))
    }

    /// The speedups of a case. Time that was measured beyond its cycles is taken for waiting on data, so it goes with
    /// a change that moves less, and may stay with any other.
    fn outcomes(self, Case { before, after, measured }: Case) -> (f64, f64) {
        let excess = measured.map_or(0.0, |measured| (measured - before).max(0.0));
        let sound = |speedup: f64| if speedup.is_finite() { speedup.max(1.0) } else { 1.0 };
        let counted = sound(before / after);
        match self.after.bytes < self.before.bytes || self.after.jumps < self.before.jumps {
            true => (counted.sqrt(), sound((before + excess * (1.0 - 1.0 / counted)) / after)),
            false => (counted.sqrt().min(sound((before + excess) / (after + excess))), counted),
        }
    }

    /// From the worst to the best of the cases that fit what was measured.
    pub(crate) fn speedups(self) -> (f64, f64) {
        let nearest = self.cases().map(Case::misfit).fold(f64::INFINITY, f64::min);
        let fitting = self.cases().filter(|case| case.misfit() <= EXPLAINS_WITHIN * nearest);
        let widest = |(low, high): (f64, f64), (least, most): (f64, f64)| (low.min(least), high.max(most));
        let (low, high) = fitting.map(|case| self.outcomes(case)).reduce(widest).unwrap_or((1.0, 1.0));
        match self.low_end {
            LowEnd::Root => (low, high),
            LowEnd::NoGain => (1.0, high),
            LowEnd::AtLeast(least) => (low.max(least.into()), high.max(least.into())),
            LowEnd::At(least) => (high.min(least.into()), high),
        }
    }

    /// What an iteration takes before the change: as measured, or else on the slowest server.
    pub(crate) fn most_ns(self) -> f64 {
        self.measured_ns.map_or_else(|| self.cases().map(|it| it.before).fold(0.0, f64::max) / CLOCKS_GHZ[0], f64::from)
    }

    pub(crate) fn is_worthwhile(self) -> bool {
        self.speedups().1 >= WORTHWHILE
    }

    /// The figures that the speedups come from, as sentences.
    pub(crate) fn grounds(self) -> Text {
        let figure = |value| Text::Figure(Basis::Estimated, number::rough(value));
        let cost = |it: Cost| {
            let jumps = (it.jumps > 0.0).then(|| text!(" with {} out of the prefetcher's reach", accesses(it.jumps)));
            text!("{} cycles of the core and moves {} bytes{}", figure(it.cycles), figure(it.bytes), jumps)
        };
        let [now, then] = self.residence;
        let later = (then != now).then(|| text!(", and after the change it {}", then.text()));
        let measured = |ns: f32| text!("In the run an iteration took {} ns.", number::rough(ns.into()));
        let low_end = match self.low_end {
            LowEnd::Root => Text::default(),
            LowEnd::NoGain => "The code does not show that the change is possible, so it may give nothing.".into(),
            LowEnd::At(least) => text!("Some processors gain only {}.", number::factor(least.into())),
            LowEnd::AtLeast(least) => {
                text!("Such a change is taken to give at least {}.", number::factor(least.into()))
            }
        };
        let sentences = [
            text!("An iteration takes {}. After the change it takes {}.", cost(self.before), cost(self.after)),
            text!("Its data {}{}.", now.text(), later),
            self.measured_ns.map(measured).into(),
            self.roofline.map(Roofline::text).into(),
            low_end,
        ];
        Text::join(sentences, " ")
    }
}

fn accesses(count: f64) -> String {
    format!("{} {}", number::plain(count), if count == 1.0 { "access" } else { "accesses" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Storage::*;
    use super::*;

    fn change(before: (f64, f64), after: (f64, f64), nearest: Storage, farthest: Storage) -> Change {
        let cost = |(cycles, bytes)| Cost { cycles, bytes, jumps: 0.0 };
        Change {
            before: cost(before),
            after: cost(after),
            residence: [Residence { nearest, farthest }; 2],
            is_crowded: false,
            roofline: None,
            flop: 0.0,
            measured_ns: None,
            low_end: LowEnd::Root,
            called_s: 0.0,
        }
    }

    fn vectorized(nearest: Storage, farthest: Storage) -> Change {
        change((1.5, 24.0), (0.093_75, 24.0), nearest, farthest)
    }

    #[test]
    fn fewer_cycles_pay_only_while_the_data_keeps_up() {
        assert_eq!(vectorized(L1, L1).speedups(), (4.0, 16.0));
        assert_eq!(vectorized(Memory, Memory).speedups(), (1.0, 1.0));
        assert_eq!(vectorized(L1, Memory).speedups(), (1.0, 16.0));
    }

    #[test]
    fn data_that_shrinks_into_a_nearer_cache_gains_more_than_its_bytes() {
        let packed = change((1.0, 128.0), (1.0, 32.0), Memory, Memory);
        let nearer = Change { residence: [packed.residence[0], Residence::only(LastCache)], ..packed };
        assert_eq!((packed.speedups().1, nearer.speedups().1), (4.0, 8.0));
    }

    #[test]
    fn a_measured_time_shows_where_the_data_lies() {
        let timed = |ns| Change { measured_ns: Some(ns), ..vectorized(L1, Memory) };
        assert_eq!([timed(0.4).speedups().1, timed(2.4).speedups().1], [16.0, 1.0]);
        assert!(timed(2.4).grounds().to_string().contains("took 2.4 ns"));
    }

    #[test]
    fn measured_ceilings_replace_the_round_figures() {
        let roofline = Some(Roofline { triad_gb_s: 120.0, peak_gflop_s: 20.0 });
        let streaming = Change { roofline, ..vectorized(Memory, Memory) };
        assert_eq!(streaming.speedups().1, 4.0);
        assert!(streaming.grounds().to_string().contains("120 GB/s"));
        assert_eq!(Change { roofline, flop: 10.0, ..vectorized(L1, L1) }.speedups().1, 1.2);
    }

    prop_compose! {
        fn any_change()(
            before in (0.1..100.0, 0.0..500.0),
            after in (0.01..100.0, 0.0..500.0),
            mut places in [0..4_usize, 0..4_usize],
            is_crowded: bool,
            measured_ns in prop::option::of(0.1..100.0_f32),
            roofline in prop::option::of((1.0..100.0_f32, 1.0..200.0_f32)),
            flop in 0.0..50.0_f32,
        ) -> Change {
            places.sort_unstable();
            let [nearest, farthest] = places.map(|place| [L1, L2, LastCache, Memory][place]);
            let roofline = roofline.map(|(triad_gb_s, peak_gflop_s)| Roofline { triad_gb_s, peak_gflop_s });
            Change { is_crowded, measured_ns, roofline, flop, ..change(before, after, nearest, farthest) }
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(200))]

        #[test]
        fn any_costs_give_a_range_in_order(
            before in any::<(f64, f64)>(),
            after in any::<(f64, f64)>(),
            measured_ns: Option<f32>,
        ) {
            let (low, high) = Change { measured_ns, ..change(before, after, L1, Memory) }.speedups();
            prop_assert!(1.0 <= low && low <= high && high.is_finite());
        }

        #[test]
        fn a_change_that_changes_nothing_gains_nothing(change in any_change()) {
            prop_assert_eq!(Change { after: change.before, ..change }.speedups(), (1.0, 1.0));
        }

        #[test]
        fn saving_more_cycles_never_gains_less(change in any_change(), part in 0.0..1.0) {
            let better = Change { after: Cost { cycles: change.after.cycles * part + 1e-9, ..change.after }, ..change };
            let ((low, high), (least, most)) = (change.speedups(), better.speedups());
            prop_assert!(least >= low - 1e-6 && most >= high - 1e-6);
        }

        #[test]
        fn no_count_gains_more_than_the_cost_that_shrinks_most(change in any_change()) {
            let Change { before, after, .. } = change;
            let most = (before.cycles / after.cycles).max(before.bytes / after.bytes).max(1.0);
            let (_, high) = Change { measured_ns: None, ..change }.speedups();
            prop_assert!(high <= most * (1.0 + 1e-9));
        }

        #[test]
        fn knowing_where_the_data_lies_only_narrows_the_range(change in any_change()) {
            let known = Change { measured_ns: None, ..change };
            let anywhere = Change { residence: [Residence::ANYWHERE; 2], ..known };
            let ((low, high), (least, most)) = (known.speedups(), anywhere.speedups());
            prop_assert!(least <= low && high <= most);
        }
    }
}
