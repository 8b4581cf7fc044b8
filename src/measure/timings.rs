//! The timing file: what `loopbook bench` writes, and what a build reads from other machines.

use serde::{Deserialize, Serialize};

use super::catalog::{Kernel, Regime};
use super::machine::Testbed;
use super::stats::{Change, Doubt, Median};
use super::words;
use crate::text::counted;
use crate::text::number::grouped;

/// Changes only when a field is removed or changes meaning.
pub(crate) const FORMAT: u32 = 1;

/// One session of timing on one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub format: u32,
    #[serde(default)]
    pub machine: Testbed,
    /// A pattern is here once for each of its regimes.
    pub kernels: Vec<KernelTiming>,
    /// The kernels that were asked for and not timed.
    #[serde(default)]
    pub skipped: Vec<Skipped>,
}

/// A kernel's variants at one size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct KernelTiming {
    pub name: String,
    pub version: Option<u32>,
    pub size: usize,
    /// The size is that of each of so many dimensions.
    pub dimensions: Option<u32>,
    pub threads: usize,
    /// What the as-profiled variant touches.
    pub working_set_bytes: Option<f64>,
    pub regime: Option<Regime>,
    pub samples: Option<usize>,
    pub unreliable: Option<Doubt>,
    /// As profiled first, the most tuned last.
    pub variants: Vec<VariantTiming>,
    /// The first and last variants on fewer threads, at the same size.
    #[serde(default)]
    pub scaling: Vec<ScalingPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScalingPoint {
    pub threads: usize,
    pub variants: Vec<VariantTiming>,
}

/// The time of one call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct VariantTiming {
    pub name: String,
    pub median_s: f64,
    pub low_s: Option<f64>,
    pub high_s: Option<f64>,
    /// Over the first variant, from samples taken in pairs.
    pub speedup: Option<Median>,
    pub bytes: Option<f64>,
    pub flops: Option<f64>,
    pub conversion_s: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub name: String,
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(kernel: &Kernel, reason: &str) -> Self {
        Self { name: kernel.name.to_owned(), reason: reason.to_owned() }
    }
}

impl Timings {
    /// The timings of this version of a kernel.
    pub(crate) fn of(&self, kernel: &Kernel) -> impl Iterator<Item = &KernelTiming> {
        self.kernels.iter().filter(|timing| timing.name == kernel.name && timing.version == Some(kernel.version))
    }

    /// The timings of its other versions, which measured other code.
    pub(crate) fn of_other_versions(&self, kernel: &Kernel) -> impl Iterator<Item = &KernelTiming> {
        self.kernels.iter().filter(|timing| timing.name == kernel.name && timing.version != Some(kernel.version))
    }
}

impl KernelTiming {
    /// `75³ points, 2 threads, 141 MiB (in memory)`
    pub(crate) fn conditions(&self) -> String {
        let size = match self.dimensions {
            Some(2) => format!("{}² points", self.size),
            Some(3) => format!("{}³ points", self.size),
            _ => format!("size {}", grouped(self.size)),
        };
        let working_set = self.working_set_bytes.map(|count| format!(", working set {}", words::bytes(count)));
        let place = self.regime.map(|place| format!(" ({})", words::regime(place)));
        let threads = counted(self.threads, "thread");
        format!("{size}, {threads}{}{}", working_set.unwrap_or_default(), place.unwrap_or_default())
    }

    /// The variants' times on each number of threads, the fewest first.
    pub(crate) fn by_threads(&self) -> impl Iterator<Item = (usize, &[VariantTiming])> {
        let fewer = self.scaling.iter().map(|point| (point.threads, &point.variants[..]));
        fewer.chain([(self.threads, &self.variants[..])])
    }
}

impl VariantTiming {
    /// From the times of single calls. One sample gives no interval.
    pub(crate) fn from_samples(name: &str, seconds: &[f64]) -> Option<Self> {
        let time = Median::of(seconds)?;
        let (low_s, high_s) = (seconds.len() > 1).then_some((time.low, time.high)).unzip();
        Some(Self { name: name.to_owned(), median_s: time.median, low_s, high_s, ..Self::default() })
    }

    pub(crate) fn interval(&self) -> Option<Median> {
        Some(Median { median: self.median_s, low: self.low_s?, high: self.high_s? })
    }

    /// `None` when either time has no interval.
    pub(crate) fn speedup_over(&self, baseline: &Self) -> Option<Median> {
        self.speedup.or_else(|| Some(baseline.interval()?.over(self.interval()?)))
    }

    pub(crate) fn change_from(&self, baseline: &Self) -> Change {
        let ratio = baseline.median_s / self.median_s;
        Change::of(self.speedup_over(baseline).unwrap_or(Median { median: ratio, low: ratio, high: ratio }))
    }

    /// The interval of the factor that [`Self::change_from`] gives: `1.38 to 1.44×`.
    pub(crate) fn change_interval(&self, baseline: &Self) -> Option<String> {
        let Median { low, high, .. } = self.speedup_over(baseline)?;
        let is_slower = matches!(self.change_from(baseline), Change::Slower(_));
        let (low, high) = if is_slower { (high.recip(), low.recip()) } else { (low, high) };
        Some(format!("{} to {}×", words::figure(low), words::figure(high)))
    }

    pub(crate) fn gigabytes_per_second(&self) -> Option<f64> {
        self.bytes.map(|bytes| bytes / self.median_s / 1e9)
    }

    pub(crate) fn gigaflops(&self) -> Option<f64> {
        self.flops.map(|flops| flops / self.median_s / 1e9)
    }

    /// A sentence on the cost of converting the inputs, if this variant does.
    pub(crate) fn conversion(&self, baseline: &Self) -> Option<String> {
        let is_faster = matches!(self.change_from(baseline), Change::Faster(_));
        let saved = Some(baseline.median_s - self.median_s).filter(|&saved| is_faster && saved > 0.0);
        self.conversion_s.map(|seconds| words::conversion(seconds, saved))
    }

    /// Whether every figure is one that a clock could give, with each median inside its interval.
    pub(crate) fn is_plausible(&self) -> bool {
        let is_positive = |value: f64| (1e-18..1e18).contains(&value);
        let is_ordered =
            |e: Median| is_positive(e.low) && e.low <= e.median && e.median <= e.high && is_positive(e.high);
        let figures = [Some(self.median_s), self.bytes, self.flops, self.conversion_s];
        figures.into_iter().flatten().all(is_positive)
            && [self.interval(), self.speedup].into_iter().flatten().all(is_ordered)
    }
}
