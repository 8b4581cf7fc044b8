//! What only the samples themselves can tell, and so what only a recording or a `perf.data` holds.
//! Seconds are processor time, summed over threads.

use serde::{Deserialize, Serialize};

use super::{CategoryKind, FunctionId, Subject};

/// Of one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sampling {
    pub samples: u64,
    /// No function or loop includes it.
    pub kernel_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paging: Option<Paging>,
    /// Elapsed time in which no thread ran or was ready to; the mean over ranks.
    pub asleep_s: Option<f64>,
    pub caches: Option<CacheSizes>,
    /// Functions and their loops as they were entered. A parent comes before its children.
    #[serde(skip)]
    pub call_tree: Vec<CallNode>,
    /// One for each thread that worked, in order of rank.
    #[serde(skip)]
    pub timelines: Vec<Timeline>,
}

/// The system's account of the memory that a program touched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paging {
    /// Those that needed no disk, over all processes.
    pub faults: u64,
    /// The most that one process held at a time.
    pub peak_pages: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheSizes {
    /// Of one core.
    pub l1_bytes: Option<u64>,
    /// Of one core.
    pub l2_bytes: u64,
    /// Of one of the last-level caches.
    pub last_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CallNode {
    pub parent: Option<usize>,
    pub subject: Subject,
    /// With all that lies below it.
    pub seconds: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    pub rank: Option<u32>,
    pub slot_s: f64,
    /// From the start of the run; `None` where the thread has no sample.
    pub slots: Vec<Option<Activity>>,
}

/// One sample stands for its slot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Activity {
    pub subject: Subject,
    pub category: CategoryKind,
    /// How much of the slot the thread was sampled for.
    pub percent: u8,
}

/// Of a function with its loops, or of a loop without its inner loops.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// In order of file and line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<LineTime>,
    /// Addresses with their seconds, in order. A sample counts for the instruction that it waited for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<(u64, f64)>,
    /// The largest first. Their time stands in their own rows too, and is no part of this one's coverage.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<CallTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
}

impl Detail {
    /// All its times.
    pub(crate) fn seconds(&self) -> impl Iterator<Item = f64> {
        let of_lines = self.lines.iter().flat_map(|line| [line.seconds, line.called_s]);
        of_lines
            .chain(self.instructions.iter().map(|&(_, seconds)| seconds))
            .chain(self.calls.iter().map(|it| it.seconds))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineTime {
    /// A base name.
    pub file: String,
    pub line: u32,
    pub seconds: f64,
    /// What [`Detail::calls`] charges to it besides.
    pub called_s: f64,
}

/// Time in a library, charged to the nearest function and the nearest loop of the program's among its callers.
/// A loop is also charged with the program's functions that it calls, outside their own loops.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallTime {
    /// For a library, the function through which it was entered.
    pub function: FunctionId,
    pub line: Option<u32>,
    pub seconds: f64,
}

/// What the registers in a loop's samples show, in one process. A figure that they do not support is `None`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    pub samples: u32,
    pub trips: Option<Trips>,
    pub footprint: Option<Footprint>,
    /// What one iteration of the machine code takes. Only a sweep that lasts for many samples shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iteration_ns: Option<f64>,
    /// One for each stream of an innermost loop, in the same order.
    pub streams: Vec<ObservedStream>,
    pub shared_lines: Option<SharedLines>,
}

/// Iterations of the machine code, each time that a thread enters the loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trips {
    /// Weighted by time, if they vary.
    pub typical: u64,
    pub most: u64,
}

/// The memory that the loop sweeps over the whole run, on all threads of a process, with the gaps that it steps over.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    pub bytes: u64,
    /// The addresses of some arrays are unknown, so it is a lower limit.
    pub is_partial: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservedStream {
    /// The address of its first access.
    pub instruction: u64,
    /// Bytes from one iteration of the machine code to the next.
    pub step: Option<i64>,
    /// The same for each loop around this one, the nearest first.
    pub outer_steps: Vec<Option<i64>>,
    pub span_bytes: Option<u64>,
}

/// Cache lines that several threads write at about the same time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedLines {
    pub lines: u32,
    pub threads: u32,
    /// Each thread writes its own bytes of them, so padding would part the threads.
    pub is_false: bool,
    /// The addresses of the stores.
    pub instructions: Vec<u64>,
}
