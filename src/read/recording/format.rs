//! A recording as it is stored: one line that names the format, and then JSON in gzip.
//!
//! What one release wrote, every later one reads. So fields may be added, with a default, but never renamed.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::profile::{ArgumentsHash, CacheSizes, Function, Loop, Machine, Observed, Paging, Producer, Remark};
use crate::read::limits;
use crate::support::error::{Error, Result};

pub(crate) const MAGIC: &str = "loopbook recording ";
const FORMAT: u32 = 1;
const MOST_UNPACKED_BYTES: u64 = 1 << 30;

/// All runs of one command, or of one of its ranks. Its lists refer to each other by position.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    pub(crate) producer: Producer,
    pub(crate) program: Option<String>,
    pub(crate) date: Option<String>,
    pub(crate) arguments_hash: Option<ArgumentsHash>,
    pub rank: Option<Rank>,
    pub(crate) machine: Machine,
    pub(crate) caches: Option<CacheSizes>,
    /// By module.
    pub(crate) build_ids: BTreeMap<String, String>,
    pub(crate) code_hashes: BTreeMap<String, String>,
    /// Each with the address of its entry point.
    pub(crate) functions: Vec<(u64, Function)>,
    /// Each with the address of its header. A parent comes before its children.
    pub(crate) loops: Vec<(u64, Loop)>,
    pub(crate) sites: Vec<CodeAddress>,
    /// The callers' stack, which comes earlier, and the innermost site.
    pub(crate) stacks: Vec<(Option<usize>, usize)>,
    pub runs: Vec<RecordedRun>,
    /// What was missing or doubtful about the binaries and their sources.
    pub(crate) notes: Vec<Remark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rank {
    pub index: u32,
    pub count: u32,
}

/// An instruction that was sampled, or a call that was under way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CodeAddress {
    pub function: usize,
    /// The innermost loop around it.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub code: Option<usize>,
    /// Only the program's own code has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<u64>,
    /// The base name of a file, and a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<(String, u32)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sampler {
    #[default]
    PerfEvents,
    Ptrace,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedRun {
    /// What `--threads` asked for. Runs that agree in it are repetitions.
    pub(crate) threads_asked: Option<u32>,
    pub(crate) sampler: Sampler,
    pub(crate) period_ns: u64,
    pub wall_s: f64,
    /// The system's own account of the time outside the kernel.
    pub(crate) user_s: Option<f64>,
    pub(crate) kernel_s: Option<f64>,
    pub(crate) paging: Option<Paging>,
    pub(crate) asleep_s: Option<f64>,
    pub(crate) samples: u64,
    pub(crate) lost: u64,
    /// How the program ended, unless it succeeded.
    pub(crate) failure: Option<String>,
    pub(crate) slot_s: f64,
    pub(crate) threads: Vec<RecordedThread>,
    /// By loop.
    pub(crate) observed: Vec<(usize, Observed)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RecordedThread {
    /// Where the recorded command started ranks of its own.
    pub rank: Option<u32>,
    /// Counted from 0 in this run.
    pub process: u32,
    /// How many other threads of its process lived beside it but took turns with it, and count as it.
    pub joined: u32,
    /// By stack.
    pub microseconds: Vec<(usize, u64)>,
    /// For each slot of time, a stack and the percent of the slot that was sampled.
    pub timeline: Vec<Option<(usize, u8)>>,
}

impl Recording {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut packed = GzEncoder::new(format!("{MAGIC}{FORMAT}\n").into_bytes(), Compression::default());
        let json = serde_json::to_vec(self).expect("it has no map with other keys than strings");
        packed.write_all(&json).and_then(|()| packed.finish()).expect("writing to memory cannot fail")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(format!("this recording is cut short or damaged ({cause})")).help("copy or record it again")
        };
        let mut parts = bytes.strip_prefix(MAGIC.as_bytes()).unwrap_or_default().splitn(2, |&byte| byte == b'\n');
        let format = parts.next().and_then(|number| str::from_utf8(number).ok()?.trim().parse::<u32>().ok());
        let format = format.ok_or_else(|| damaged(&"its first line names no format"))?;
        if format > FORMAT {
            let cause = format!("this recording is in format {format}; this loopbook reads up to format {FORMAT}");
            return Err(Error::new(cause).help("use a newer loopbook"));
        }
        let mut json = Vec::new();
        let packed = GzDecoder::new(parts.next().unwrap_or_default());
        packed.take(MOST_UNPACKED_BYTES).read_to_end(&mut json).map_err(|error| damaged(&error))?;
        if json.len() as u64 == MOST_UNPACKED_BYTES {
            return Err(Error::new("over the limit of 1 GiB unpacked"));
        }
        let recording: Self = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
        limits::check_runs(recording.runs.len())?;
        if recording.is_sound() { Ok(recording) } else { Err(damaged(&"its parts do not fit together")) }
    }

    /// Whether every position leads somewhere, no nesting is endless, and every time is one.
    fn is_sound(&self) -> bool {
        let (functions, loops, stacks) = (self.functions.len(), self.loops.len(), self.stacks.len());
        let is_loop_sound = |(index, (_, code)): (usize, &(u64, Loop))| {
            let ancestors = || std::iter::successors(code.parent, |parent| self.loops[parent.0].1.parent);
            let is_nested = |parent: usize| parent < index && self.loops[parent].1.function == code.function;
            code.function.0 < functions
                && code.parent.is_none_or(|parent| is_nested(parent.0))
                && limits::check_nesting(ancestors().count()).is_ok()
        };
        let is_thread_sound = |thread: &RecordedThread| {
            thread.microseconds.iter().all(|&(stack, _)| stack < stacks)
                && thread.timeline.iter().flatten().all(|&(stack, _)| stack < stacks)
        };
        let is_run_sound = |run: &RecordedRun| {
            let times = [run.wall_s, run.slot_s]
                .into_iter()
                .chain([run.user_s, run.kernel_s, run.asleep_s].into_iter().flatten());
            times.into_iter().all(|seconds| (0.0..1e12).contains(&seconds))
                && run.observed.iter().all(|&(code, _)| code < loops)
                && run.threads.iter().all(is_thread_sound)
        };
        !self.runs.is_empty()
            && self.loops.iter().enumerate().all(is_loop_sound)
            && self.sites.iter().all(|site| {
                site.function < functions
                    && site.code.is_none_or(|code| code < loops && self.loops[code].1.function.0 == site.function)
            })
            && (self.stacks.iter().enumerate()).all(|(index, &(callers, site))| {
                callers.is_none_or(|callers| callers < index) && site < self.sites.len()
            })
            && self.runs.iter().all(is_run_sound)
    }
}
