//! What one run measured.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{ArgumentsHash, Category, Detail, Remark, Sampling, Subject};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    pub name: String,
    /// Elapsed time.
    pub wall_s: Option<f64>,
    pub wall_source: WallSource,
    /// Active time of the busiest thread; the elapsed time where the report does not give it.
    pub profiled_s: Option<f64>,
    /// Sampled time summed over all threads.
    pub sampled_s: Option<f64>,
    /// The time between two samples of a thread.
    pub sampling_period_s: Option<f64>,
    /// Threads that did work at a time, over all processes.
    pub threads: Option<u32>,
    /// Only where threads ran in turn: how many there were in all.
    pub started_threads: Option<u32>,
    /// The processes times the OpenMP threads that the profiler was told to start.
    pub configured_threads: Option<u32>,
    pub processes: Option<u32>,
    pub machine: Machine,
    /// The compiler and options of the whole program, as recorded; or the words of `flags_verdict`.
    pub flags: Option<String>,
    /// Only where the producer judged the options instead of recording them.
    pub flags_verdict: Option<FlagsVerdict>,
    /// Kept only when book.toml asks for it.
    pub command: Option<String>,
    pub arguments_hash: Option<ArgumentsHash>,
    /// Of a comparison, whose functions are merged across modules: the modules that this run has.
    pub modules: BTreeSet<String>,
    /// By module, of the binaries that were at hand.
    pub build_ids: BTreeMap<String, String>,
    /// By module, of a recording: unlike a build id, the same for the same source that was built in another folder.
    pub code_hashes: BTreeMap<String, String>,
    pub categories: Vec<Category>,
    /// The same for each process, in order of rank.
    pub process_categories: Vec<Vec<Category>>,
    /// The producer's whole-program figures as it words them: a label and a value. They are only shown.
    pub global_metrics: Vec<(String, String)>,
    /// The producer's remarks on the whole run.
    pub remarks: Vec<Remark>,
    /// The elapsed time of each repetition of a stability report.
    pub repetitions_s: Vec<f64>,
    /// The least and the most of those as the report states them, which counts repetitions whose files are gone.
    pub repetitions_range_s: Option<[f64; 2]>,
    /// Only from an input that holds the samples themselves.
    pub sampling: Option<Box<Sampling>>,
    /// One entry for each of the report's functions; `None` where this run does not list it.
    pub functions: Vec<Option<Timing>>,
    /// One entry for each of the report's loops; `None` where this run does not list it.
    pub loops: Vec<Option<Timing>>,
}

impl Run {
    /// The least and the most elapsed time of a stability report.
    pub(crate) fn wall_range_s(&self) -> Option<[f64; 2]> {
        let times = || self.repetitions_s.iter().copied();
        self.repetitions_range_s.or_else(|| Some([times().reduce(f64::min)?, times().reduce(f64::max)?]))
    }

    /// Each of its several threads is a process.
    pub(crate) fn is_pure_mpi(&self) -> bool {
        self.threads > Some(1) && self.processes >= self.threads
    }

    /// `1 thread`, `16 processes` or `8 threads in 2 processes`.
    pub(crate) fn workers(&self) -> Option<String> {
        Some(match (self.threads?, self.processes) {
            (1, _) => "1 thread".to_owned(),
            (all, _) if self.is_pure_mpi() => format!("{all} processes"),
            (all, Some(processes @ 2..)) => format!("{all} threads in {processes} processes"),
            (all, _) => format!("{all} threads"),
        })
    }

    /// The compiler and its options, unless the report only judges them.
    pub(crate) fn recorded_flags(&self) -> Option<&str> {
        self.flags.as_deref().filter(|_| self.flags_verdict.is_none())
    }

    /// Those of the run, of its processes and of its rows.
    pub(crate) fn all_categories_mut(&mut self) -> impl Iterator<Item = &mut Category> {
        let of_rows = self.functions.iter_mut().chain(&mut self.loops).flatten().map(|timing| &mut timing.categories);
        of_rows.chain(&mut self.process_categories).chain([&mut self.categories]).flatten()
    }

    pub(crate) fn timing(&self, subject: impl Into<Subject>) -> Option<&Timing> {
        match subject.into() {
            Subject::Function(id) => self.functions.get(id.0)?.as_ref(),
            Subject::Loop(id) => self.loops.get(id.0)?.as_ref(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WallSource {
    #[default]
    Stated,
    /// Worked out from the times and coverages of the hot rows.
    Recovered,
    /// Worked out from cold rows, whose rounding weighs.
    Approximate,
}

/// Each answer is `None` where the producer could not tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlagsVerdict {
    /// Built at `-O2` or above.
    pub optimized: Option<bool>,
    /// Built for the processor that ran it.
    pub targeted: Option<bool>,
}

/// Never a host name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: Option<String>,
    /// `x86_64` or `aarch64`.
    pub architecture: Option<String>,
    /// As the producer spells it, for pages and exports.
    pub microarchitecture: Option<String>,
    /// The same as compilers spell it, if it is one that they know: `znver4`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// How many cores the program could have used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
}

/// A function or a loop in one run, as the report gives it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Timing {
    /// Without the loops inside it.
    pub exclusive: Share,
    /// With the loops inside it, but without the functions that it calls.
    pub inclusive: Share,
    pub threads: Option<u32>,
    pub load_balance_speedup: Option<f64>,
    pub gflops: Option<f64>,
    pub coverage_deviation: Option<f64>,
    pub time_deviation_s: Option<f64>,
    /// The producer's scaling efficiency against the first run.
    pub efficiency: Option<f64>,
    pub categories: Vec<Category>,
    /// Seconds on each thread, in order of process and thread.
    pub per_thread_s: Vec<f64>,
    /// The slowest thread's time over the repetitions of a stability report.
    pub spread: Option<Box<Spread>>,
    /// Only from an input that holds the samples themselves.
    pub detail: Option<Box<Detail>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Share {
    /// Percent of the time sampled on all threads.
    pub coverage: Option<f64>,
    /// The coverage rescaled to seconds. It is not a measured duration.
    pub wall_s: Option<f64>,
    /// The largest total on one thread.
    pub max_s: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub min_s: f64,
    pub median_s: f64,
    pub mean_s: f64,
    pub max_s: f64,
}
