//! The gain of a change, from what an iteration costs before and after it and from where its data lies.

use crate::profile::CacheSizes;
use crate::text;
use crate::text::{Basis, Text, number};

/// A change that promises less than this speedup is lost in the model's own error.
const WORTHWHILE: f64 = 1.2;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    L1,
    L2,
    LastCache,
    Memory,
}

impl Storage {
    const ALL: [Self; 4] = [Self::L1, Self::L2, Self::LastCache, Self::Memory];

    /// The nearest that holds the bytes. Each thread has an L1 and an L2 cache of its own.
    pub(crate) fn holding(bytes: u64, threads: u32, caches: CacheSizes) -> Self {
        let each = bytes / u64::from(threads.max(1));
        match () {
            () if Some(each) <= caches.l1_bytes => Self::L1,
            () if each <= caches.l2_bytes => Self::L2,
            () if bytes <= caches.last_bytes => Self::LastCache,
            () => Self::Memory,
        }
    }

    /// The bytes that a core gets from it in a cycle, on a slow and on a fast server.
    fn rates(self, is_crowded: bool) -> [f64; 2] {
        match self {
            Self::L1 => [f64::INFINITY; 2],
            Self::L2 => [16.0, 48.0],
            Self::LastCache => [8.0, 24.0],
            Self::Memory if is_crowded => [1.0, 4.0],
            Self::Memory => [4.0, 12.0],
        }
    }

    /// Its latency in cycles, over the ten or so misses that a core keeps in flight.
    fn jump_cycles(self) -> f64 {
        [0.0, 1.5, 5.0, 25.0][self as usize]
    }

    fn name(self) -> &'static str {
        ["the L1 cache", "the L2 cache", "the last cache", "main memory"][self as usize]
    }
}

/// Where a loop's data may lie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Residence {
    pub nearest: Storage,
    pub farthest: Storage,
    /// So many threads run that they compete for main memory.
    pub is_crowded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Change {
    pub before: Cost,
    pub after: Cost,
    pub residence: Residence,
    /// The elapsed time of callees whose cycles the costs include.
    pub called_s: f64,
}

impl Change {
    /// The high end is the best case. The low end is the square root of the worst, since compilers and processors
    /// seldom deliver all that a count of cycles promises.
    pub(crate) fn speedups(self) -> (f64, f64) {
        let Residence { nearest, farthest, is_crowded } = self.residence;
        let in_storage = |storage: Storage| {
            let cycles = move |it: Cost, rate: f64| it.cycles.max(it.bytes / rate + it.jumps * storage.jump_cycles());
            storage.rates(is_crowded).map(|rate| cycles(self.before, rate) / cycles(self.after, rate))
        };
        let cases = Storage::ALL.into_iter().filter(|it| (nearest..=farthest).contains(it)).flat_map(in_storage);
        let cases = cases.map(|speedup| if speedup.is_finite() { speedup.max(1.0) } else { 1.0 });
        (cases.clone().fold(f64::INFINITY, f64::min).sqrt(), cases.fold(1.0, f64::max))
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
        let Residence { nearest, farthest, .. } = self.residence;
        let place = match nearest == farthest {
            true => text!("lies in {}", nearest.name()),
            false => text!("may lie anywhere from {} to {}", nearest.name(), farthest.name()),
        };
        text!(
            "An iteration takes {}. After the change it takes {}. Its data {}.",
            cost(self.before),
            cost(self.after),
            place
        )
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
        let residence = Residence { nearest, farthest, is_crowded: false };
        Change { before: cost(before), after: cost(after), residence, called_s: 0.0 }
    }

    #[test]
    fn fewer_cycles_pay_only_while_the_data_keeps_up() {
        let vectorized = |nearest, farthest| change((2.0, 24.0), (0.125, 24.0), nearest, farthest).speedups();
        assert_eq!(vectorized(L1, L1), (4.0, 16.0));
        assert_eq!(vectorized(Memory, Memory), (1.0, 1.0));
        assert_eq!(vectorized(L1, Memory), (1.0, 16.0));
    }

    #[test]
    fn threads_have_their_own_small_caches_and_share_the_last() {
        let caches = CacheSizes { l1_bytes: Some(32), l2_bytes: 1_000, last_bytes: 32_000 };
        let found = [(32, 1), (4_000, 1), (4_000, 4), (64_000, 4)].map(|it| Storage::holding(it.0, it.1, caches));
        assert_eq!(found, [L1, LastCache, L2, Memory]);
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(200))]

        #[test]
        fn any_costs_give_a_range_in_order(before in any::<(f64, f64)>(), after in any::<(f64, f64)>()) {
            let (low, high) = change(before, after, L1, Memory).speedups();
            prop_assert!(1.0 <= low && low <= high && high.is_finite());
        }
    }
}
