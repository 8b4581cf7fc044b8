//! Where a loop's data lies, and how fast a core gets it from there.

use crate::profile::CacheSizes;
use crate::text;
use crate::text::Text;

/// A cache also holds other data, so what fills more than this part of it may not stay there.
const SAFELY_HELD: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    L1,
    L2,
    LastCache,
    Memory,
}

impl Storage {
    /// The nearest that holds the bytes. Each thread has an L1 and an L2 cache of its own.
    fn holding(bytes: f64, threads: u32, caches: CacheSizes) -> Self {
        let each = (bytes / f64::from(threads.max(1))) as u64;
        match () {
            () if Some(each) <= caches.l1_bytes => Self::L1,
            () if each <= caches.l2_bytes => Self::L2,
            () if bytes as u64 <= caches.last_bytes => Self::LastCache,
            () => Self::Memory,
        }
    }

    /// The bytes that a core gets from it in a cycle, on a slow and on a fast server.
    pub(crate) fn rates(self, is_crowded: bool) -> [f64; 2] {
        match self {
            Self::L1 => [f64::INFINITY; 2],
            Self::L2 => [16.0, 64.0],
            Self::LastCache => [8.0, 32.0],
            Self::Memory if is_crowded => [1.0, 4.0],
            Self::Memory => [4.0, 16.0],
        }
    }

    /// Its latency in cycles, over the ten or so misses that a core keeps in flight.
    pub(crate) fn jump_cycles(self) -> f64 {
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
}

impl Residence {
    pub(crate) const ANYWHERE: Self = Self { nearest: Storage::L1, farthest: Storage::Memory };

    pub(crate) fn only(storage: Storage) -> Self {
        Self { nearest: storage, farthest: storage }
    }

    /// Of data whose size lies between two numbers of bytes.
    pub(crate) fn of([least, most]: [f64; 2], threads: u32, caches: CacheSizes) -> Self {
        let holding = |bytes| Storage::holding(bytes, threads, caches);
        // The L1 cache serves one loop at a time, which can count on all of it.
        let room = if holding(most) == Storage::L1 { 1.0 } else { SAFELY_HELD };
        Self { nearest: holding(least), farthest: holding(most / room) }
    }

    pub(crate) fn storages(self) -> impl Iterator<Item = Storage> + Clone {
        let all = [Storage::L1, Storage::L2, Storage::LastCache, Storage::Memory];
        all.into_iter().filter(move |it| (self.nearest..=self.farthest).contains(it))
    }

    /// `lies in the L2 cache`.
    pub(crate) fn text(self) -> Text {
        match self.nearest == self.farthest {
            true => text!("lies in {}", self.nearest.name()),
            false => text!("may lie anywhere from {} to {}", self.nearest.name(), self.farthest.name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Storage::*;
    use super::*;

    const CACHES: CacheSizes = CacheSizes { l1_bytes: Some(32), l2_bytes: 1_000, last_bytes: 32_000 };

    #[test]
    fn threads_have_their_own_small_caches_and_share_the_last() {
        let found = [(32.0, 1), (4e3, 1), (4e3, 4), (64e3, 4)].map(|it| Storage::holding(it.0, it.1, CACHES));
        assert_eq!(found, [L1, LastCache, L2, Memory]);
    }

    #[test]
    fn data_that_nearly_fills_a_cache_may_spill_from_it() {
        let farthest = [30.0, 400.0, 900.0, 20e3].map(|bytes| Residence::of([bytes; 2], 1, CACHES).farthest);
        assert_eq!(farthest, [L1, L2, LastCache, Memory]);
    }
}
