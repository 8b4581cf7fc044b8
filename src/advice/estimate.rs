//! The gain model: from what a rule expects of a change to seconds, with the arithmetic in words.

use std::collections::HashMap;

use super::Gain;
use super::pace::Change;
use crate::profile::Subject;
use crate::text;
use crate::text::{Text, amount, factor, percent, seconds};

/// What a loop that waits for memory can still gain from better code.
pub(super) const MEMORY_BOUND_SPEEDUP: f64 = 1.3;
/// From this many threads on, even scalar code tends to saturate memory.
pub(super) const MANY_THREADS: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Estimate {
    /// A verdict that offers no gain.
    Nothing,
    /// The loop gets faster by a factor between these two.
    Speedup(f64, f64),
    /// A static speedup, which holds for data in L1, discounted by what limits the loop.
    Discounted(f64, Limit),
    /// Worked out from the loop itself.
    Change(Change),
    /// The loop gets faster by such a factor, and at best so do these seconds that the report does not list.
    WithUnlisted { speedups: (f64, f64), unlisted_s: f64 },
    /// The speedups that a rule expects, widened to hold those that its change gave on a port of the loop.
    Ported { expected: (f64, f64), timed: (f64, f64), unlisted_s: f64 },
    /// Between two parts of some time are won back. `what` completes "this accounts for 3 s ...".
    Part { of_s: f64, low: f64, high: f64, what: &'static str },
}

/// What a review has found to limit a loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Core,
    Memory,
}

/// For the hottest version of a source loop, or for a function with all its loops.
pub(crate) type Bounds = HashMap<Subject, Bound>;

impl Bound {
    pub(crate) const ALL: [Self; 2] = [Self::Core, Self::Memory];

    pub(crate) fn name(self) -> &'static str {
        ["core-bound", "memory-bound"][self as usize]
    }
}

/// What is assumed to limit a loop, and on which grounds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Limit {
    Noted(Bound),
    Core { intensity: f64 },
    ManyThreads(u32),
    IndirectAccess,
    Streaming,
    Undecided,
}

impl Limit {
    pub(crate) fn is_memory(self) -> bool {
        matches!(self, Self::Noted(Bound::Memory) | Self::ManyThreads(_) | Self::IndirectAccess | Self::Streaming)
    }

    fn discount(self, bound: f64) -> (f64, f64) {
        match self {
            Self::Noted(Bound::Core) | Self::Core { .. } => core_bound(bound),
            Self::Undecided => {
                // Halfway, by ratio, between a loop that gains it all and one that gains nothing.
                let best = bound.sqrt().max(bound.min(2.0)).max(1.0);
                (1.0 + (best - 1.0) / 10.0, best)
            }
            _ => memory_bound(bound),
        }
    }

    fn assumption(self) -> Text {
        match self {
            Self::Noted(bound) => text!("A review note says that it is {}", bound.name()),
            Self::Core { intensity } => text!("With {} FLOP per byte it is taken as core-bound", amount(intensity)),
            Self::ManyThreads(threads) => text!("On {} threads it is taken as memory-bound", threads),
            Self::IndirectAccess => text!("With indirect accesses it is taken as memory-bound"),
            Self::Streaming => text!("As it streams through its arrays it is taken as memory-bound"),
            Self::Undecided => text!("The report does not show whether the core or memory limits it"),
        }
    }
}

fn core_bound(bound: f64) -> (f64, f64) {
    let best = bound.max(1.0);
    (best.sqrt().min(1.0 + (best - 1.0) / 4.0), best)
}

fn memory_bound(bound: f64) -> (f64, f64) {
    (1.0, bound.clamp(1.0, MEMORY_BOUND_SPEEDUP))
}

fn sped_up(elapsed_s: f64, (low, high): (f64, f64)) -> Gain {
    Gain::new(elapsed_s - elapsed_s / low, elapsed_s - elapsed_s / high)
}

impl Estimate {
    pub(crate) fn speedup((low, high): (f64, f64)) -> Self {
        Self::Speedup(low.min(high), high)
    }

    /// `None` for a change that is too small to count on.
    pub(crate) fn of_change(change: Change) -> Option<Self> {
        change.is_worthwhile().then_some(Self::Change(change))
    }

    /// By how much the loop gets faster; `None` for a part of some time.
    pub(crate) fn speedups(self) -> Option<(f64, f64)> {
        match self {
            Self::Nothing | Self::Part { .. } => None,
            Self::Speedup(low, high) | Self::WithUnlisted { speedups: (low, high), .. } => Some((low, high)),
            Self::Discounted(bound, limit) => Some(limit.discount(bound)),
            Self::Change(change) => Some(change.speedups()),
            Self::Ported { expected, timed, .. } => Some((expected.0.min(timed.0).max(1.0), expected.1.max(timed.1))),
        }
    }

    /// The seconds outside the row that only the high end counts.
    fn unlisted_s(self) -> f64 {
        match self {
            Self::WithUnlisted { unlisted_s, .. } | Self::Ported { unlisted_s, .. } => unlisted_s,
            _ => 0.0,
        }
    }

    /// With the speedups that the same change gave on a port of the loop.
    pub(crate) fn ported(self, timed: (f64, f64)) -> Self {
        self.speedups().map_or(self, |expected| Self::Ported { expected, timed, unlisted_s: self.unlisted_s() })
    }

    /// The gain on a row that lasts `elapsed_s`.
    pub(crate) fn gain(self, elapsed_s: Option<f64>) -> Option<Gain> {
        Some(match self {
            Self::Nothing => Gain::default(),
            Self::Change(change) => sped_up(elapsed_s? + change.called_s, change.speedups()),
            Self::Part { of_s, low, high, .. } => Gain::new(of_s * low, of_s * high),
            _ => sped_up(elapsed_s?, self.speedups()?) + sped_up(self.unlisted_s(), (1.0, self.speedups()?.1)),
        })
    }

    /// `analyser` names whoever worked out a static speedup.
    pub(crate) fn arithmetic(self, elapsed_s: Option<f64>, analyser: Text) -> Text {
        match self {
            Self::Nothing => Text::default(),
            Self::Speedup(low, high) | Self::WithUnlisted { speedups: (low, high), .. } => text!(
                "This kind of change is taken to give {}.{}{}",
                factors((low, high)),
                working(elapsed_s, (low, high)),
                self.unlisted_working(elapsed_s)
            ),
            Self::Ported { expected, timed, .. } => text!(
                "The profile alone suggests {}. On a port of this loop the same change was timed at {}, so the range \
                 is taken as {}.{}{}",
                factors(expected),
                Text::Figure(text::Basis::Measured, factor_range(timed)),
                self.speedups().map(factors),
                self.speedups().and_then(|speedups| working(elapsed_s, speedups)),
                self.unlisted_working(elapsed_s)
            ),
            Self::Discounted(bound, limit) => text!(
                "{}'s {} assumes that all of the loop's data is in the L1 cache. {}, which leaves {}.{}{}",
                analyser,
                factor(bound),
                limit.assumption(),
                factors(limit.discount(bound)),
                working(elapsed_s, limit.discount(bound)),
                elapsed_s.map(|elapsed_s| otherwise(elapsed_s, bound, limit)),
            ),
            Self::Change(change) => text!(
                "{} That gives {}.{}",
                change.grounds(),
                factors(change.speedups()),
                working(elapsed_s.map(|own_s| own_s + change.called_s), change.speedups()),
            ),
            Self::Part { of_s, low, high, what } => text!(
                "This accounts for {} {}. Such a change is taken to win back {} to {} of that: {}.",
                seconds(of_s),
                what,
                if low > 0.0 { percent(100.0 * low) } else { "nothing".into() },
                if high < 1.0 { percent(100.0 * high) } else { "all".into() },
                self.gain(None).map(Gain::text),
            ),
        }
    }

    fn unlisted_working(self, elapsed_s: Option<f64>) -> Option<Text> {
        let gain = self.gain(elapsed_s).filter(|_| self.unlisted_s() > 0.0)?;
        Some(text!(
            " The high end also counts {} of the time that the report does not list, which makes {}.",
            seconds(self.unlisted_s()),
            gain.text()
        ))
    }
}

fn factor_range((low, high): (f64, f64)) -> String {
    let [low, high] = [low, high].map(text::number::factor);
    if low == high { low } else { format!("{low} to {high}") }
}

fn factors(speedups: (f64, f64)) -> Text {
    Text::Figure(text::Basis::Estimated, factor_range(speedups))
}

fn working(elapsed_s: Option<f64>, (low, high): (f64, f64)) -> Option<Text> {
    let elapsed_s = elapsed_s?;
    let term = |speedup| text!("{} × (1 − 1/{})", seconds(elapsed_s), text::number::plain(speedup));
    let least = if low > 1.0 { text!("{} to", term(low)) } else { "at most".into() };
    Some(text!(" The saving is {} {}: {}.", least, term(high), sped_up(elapsed_s, (low, high)).text()))
}

/// The gain if the assumption is wrong.
fn otherwise(elapsed_s: f64, bound: f64, limit: Limit) -> Text {
    let (core, memory) = (sped_up(elapsed_s, core_bound(bound)), sped_up(elapsed_s, memory_bound(bound)));
    match limit {
        Limit::Undecided => text!(" If the core does, expect {}; if memory does, {}.", core.text(), memory.text()),
        Limit::Noted(Bound::Core) | Limit::Core { .. } => {
            text!(" If it waits for memory after all, expect {}.", memory.text())
        }
        _ => text!(" If its data does stay in cache, expect {}.", core.text()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn speedups() -> impl Strategy<Value = (f64, f64)> {
        (1.0..20.0, 1.0..5.0).prop_map(|(low, spread): (f64, f64)| (low, low * spread))
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(200))]

        #[test]
        fn a_timed_port_lies_within_the_range(expected in speedups(), timed in speedups()) {
            let (low, high) = Estimate::speedup(expected).ported(timed).speedups().unwrap();
            prop_assert!(low <= timed.0 && timed.1 <= high && low <= expected.0 && expected.1 <= high);
        }

        #[test]
        fn a_discount_keeps_the_order_of_static_speedups((small, large) in speedups()) {
            for limit in [Limit::Core { intensity: 1.0 }, Limit::Undecided, Limit::Streaming] {
                let ((low, high), (least, most)) = (limit.discount(small), limit.discount(large));
                prop_assert!(1.0 <= low && low <= high && high <= small && low <= least && high <= most);
            }
        }

        #[test]
        fn unlisted_time_raises_only_the_high_end(speedups in speedups(), unlisted_s in 0.0..50.0) {
            let [own, more] = [Estimate::speedup(speedups), Estimate::WithUnlisted { speedups, unlisted_s }]
                .map(|it| it.gain(Some(10.0)).unwrap());
            prop_assert!(more.low_s == own.low_s && (own.high_s..=own.high_s + unlisted_s).contains(&more.high_s));
        }
    }

    #[test]
    fn a_static_speedup_is_discounted_by_what_limits_the_loop() {
        let gain = |limit| Estimate::Discounted(8.0, limit).gain(Some(10.0)).unwrap().text().to_string();
        assert_eq!(gain(Limit::Core { intensity: 1.0 }), "6.4 to 8.8 s");
        assert_eq!(gain(Limit::Undecided), "1.5 to 6.5 s");
        assert_eq!(gain(Limit::ManyThreads(64)), "up to 2.3 s");
    }

    #[test]
    fn the_arithmetic_names_the_assumption_and_the_gain_without_it() {
        let arithmetic =
            Estimate::Discounted(8.0, Limit::ManyThreads(64)).arithmetic(Some(10.0), "Acme".into()).to_string();
        for part in
            ["Acme's 8×", "64 threads", "memory-bound", "(1 − 1/1.3): up to 2.3 s", "in cache, expect 6.4 to 8.8 s"]
        {
            assert!(arithmetic.contains(part), "no `{part}` in: {arithmetic}");
        }
    }

    #[test]
    fn a_loop_without_seconds_has_no_gain() {
        assert_eq!(Estimate::Speedup(1.1, 2.0).gain(None), None);
    }
}
