//! The machine that timings come from. It is described by its hardware, never by its name or its user's.

use serde::{Deserialize, Serialize};

use super::catalog::Regime;
use super::stats::Doubt;
use super::words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Testbed {
    pub cpu: Option<String>,
    pub simd: Option<String>,
    /// The hardware threads that the process could use.
    pub cores: Option<usize>,
    pub caches: Option<Caches>,
    pub compiler: Option<String>,
    /// The day of the timings, in UTC.
    pub date: Option<String>,
    /// The roofline, for each number of threads.
    pub ceilings: Vec<Ceiling>,
}

/// The most that the machine did on so many threads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ceiling {
    pub threads: usize,
    pub triad_gb_s: f64,
    /// Where the triad's arrays were: a very large cache may hold all that the limits allow.
    pub triad_regime: Option<Regime>,
    pub peak_gflop_s: f64,
    pub unreliable: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Caches {
    /// Of one core.
    pub l2_bytes: u64,
    /// Of one of the last-level caches.
    pub last_bytes: u64,
    /// How many of those the usable cores have between them.
    pub last_count: usize,
}

impl Caches {
    /// Sizes are chosen for these where the system does not tell.
    pub(crate) const TYPICAL: Self = Self { l2_bytes: 1 << 20, last_bytes: 32 << 20, last_count: 1 };

    /// The largest working set that counts as in cache.
    pub(crate) fn cache_limit(&self, threads: usize) -> f64 {
        self.l2_bytes as f64 * threads as f64 / 2.0
    }

    /// The least working set that counts as in memory.
    pub(crate) fn memory_threshold(&self, threads: usize) -> f64 {
        let last = self.last_bytes as f64 * self.last_count.min(threads) as f64;
        4.0 * last.max(self.l2_bytes as f64 * threads as f64)
    }

    pub(crate) fn regime(&self, working_set: f64, threads: usize) -> Regime {
        if working_set <= self.cache_limit(threads) {
            Regime::Cache
        } else if working_set >= self.memory_threshold(threads) {
            Regime::Memory
        } else {
            Regime::PartlyCached
        }
    }

    /// `1 MiB of L2 a core, 12 × 32 MiB of last-level cache`
    pub(crate) fn describe(&self) -> String {
        let count = if self.last_count > 1 { format!("{} × ", self.last_count) } else { String::new() };
        let (l2, last) = (words::bytes(self.l2_bytes as f64), words::bytes(self.last_bytes as f64));
        format!("{l2} of L2 a core, {count}{last} of last-level cache")
    }
}

impl Testbed {
    pub(crate) fn ceiling(&self, threads: usize) -> Option<Ceiling> {
        self.ceilings.iter().copied().find(|ceiling| ceiling.threads == threads)
    }

    /// `AMD EPYC 9654, AVX-512, 2027-01-02`
    pub(crate) fn describe(&self) -> String {
        let cpu = self.cpu.as_deref().unwrap_or("an unnamed machine");
        let parts = [Some(cpu), self.simd.as_deref(), self.date.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Ceiling {
    /// `triad 40.1 GB/s (in memory), peak 130 GFLOP/s`
    pub(crate) fn describe(&self) -> String {
        let regime = self.triad_regime.map(|regime| format!(" ({})", words::regime(regime))).unwrap_or_default();
        let (triad, peak) = (words::figure(self.triad_gb_s), words::figure(self.peak_gflop_s));
        let doubt = if self.unreliable.is_some() { "; unreliable" } else { "" };
        format!("triad {triad} GB/s{regime}, peak {peak} GFLOP/s{doubt}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regime_counts_the_caches_that_the_threads_can_reach() {
        let node = Caches { l2_bytes: 1 << 20, last_bytes: 96 << 20, last_count: 12 };
        let regime = |mebibytes: f64, threads| node.regime(mebibytes * 1_048_576.0, threads);
        assert_eq!(regime(0.5, 1), Regime::Cache);
        assert_eq!(regime(0.6, 1), Regime::PartlyCached);
        assert_eq!(regime(384.0, 1), Regime::Memory);
        assert_eq!(regime(384.0, 4), Regime::PartlyCached);
        assert_eq!(regime(96.0, 192), Regime::Cache);
    }
}
