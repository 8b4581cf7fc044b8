//! Runs a command and samples it.
//!
//! ```text
//! let mut recorder = Recorder::new(Options::default());
//! let outcome = recorder.run(Command::new("./app"), None)?;
//! let report = recorder.finish().into_report();
//! ```

mod destination;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod elsewhere;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
mod rank;

use std::path::Path;
use std::process::{Command, ExitStatus};

pub(crate) use destination::Destination;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
use elsewhere as system;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
use linux as system;
pub(crate) use system::{Supervisor, exit_like};

use crate::measure::host;
use crate::measure::machine::Caches;
use crate::profile::{ArgumentsHash, CacheSizes, Machine, Paging, Producer};
pub use crate::read::recording::Rank;
use crate::read::recording::RecordedRun;
pub use crate::read::recording::Recording;
pub(crate) use crate::read::recording::{Sampler, warnings};
use crate::read::samples::{Counts, Describer, microarchitecture};
use crate::support::error::Result;

/// These set a program's number of threads.
pub(crate) const THREAD_VARIABLES: [&str; 2] = ["OMP_NUM_THREADS", "RAYON_NUM_THREADS"];

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Options {
    /// Samples in a second of one thread.
    pub rate: Option<u32>,
    /// Without one, the best that the system allows.
    pub sampler: Option<Sampler>,
}

/// Records any number of runs of one program.
pub(crate) struct Recorder {
    options: Options,
    describer: Describer,
}

/// How a run went.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub status: ExitStatus,
    /// A signal asked this process to end, whatever the program made of it.
    pub was_interrupted: bool,
    /// Why `ptrace` took the place of `perf_event_open`.
    pub refusal: Option<String>,
}

/// What a sampler gives.
struct Sampled {
    exit: Exit,
    counts: Counts,
    sampler: Sampler,
    period_ns: u64,
    was_interrupted: bool,
    refusal: Option<String>,
}

struct Exit {
    status: ExitStatus,
    wall_s: f64,
    user_s: f64,
    kernel_s: f64,
    paging: Paging,
}

/// This process's place in a parallel job.
pub(crate) fn own_rank() -> Option<Rank> {
    rank::rank_in(|name| std::env::var(name).ok())
}

impl Recorder {
    pub(crate) fn new(options: Options) -> Self {
        let architecture = Some(std::env::consts::ARCH.into());
        let microarchitecture =
            host::cpu_numbers().and_then(|[vendor, family, model]| microarchitecture(&vendor, &family, &model));
        let cores = u32::try_from(host::cores()).ok();
        let machine = Machine { cpu: host::cpu_name(), architecture, microarchitecture, cores, ..Machine::default() };
        let sizes =
            |it: Caches| CacheSizes { l1_bytes: host::l1_bytes(), l2_bytes: it.l2_bytes, last_bytes: it.last_bytes };
        let caches = host::caches().map(sizes);
        let date = Some(jiff::Timestamp::now().strftime("%FT%TZ").to_string());
        let producer = Producer {
            name: env!("CARGO_PKG_NAME").into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            launcher: None,
        };
        let recording = Recording { producer, date, rank: own_rank(), machine, caches, ..Recording::default() };
        Self { options, describer: Describer::new(recording) }
    }

    /// Runs `command` to its end, with the streams, the folder and the environment that it was given.
    /// Runs that follow one another with the same `threads_asked` are repetitions.
    ///
    /// From now on this process outlives Ctrl-C and SIGTERM. While the program runs, it gets them.
    pub(crate) fn run(&mut self, mut command: Command, threads_asked: Option<u32>) -> Result<Outcome> {
        let Sampled { exit, counts, sampler, period_ns, was_interrupted, refusal } =
            system::sample(&mut command, self.options, &mut self.describer.binaries)?;
        let outcome = Outcome { status: exit.status, was_interrupted, refusal };
        let is_whole = exit.status.success() && !was_interrupted;
        // Beside whole runs, the time of a broken one would mislead.
        if !is_whole && !self.describer.recording().runs.is_empty() {
            return Ok(outcome);
        }
        let arguments: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
        self.describer
            .recording()
            .arguments_hash
            .get_or_insert(ArgumentsHash::of(arguments.iter().map(|word| &**word)));
        let failure =
            if exit.status.success() { "was interrupted".into() } else { format!("ended with {}", exit.status) };
        let run = RecordedRun {
            threads_asked,
            sampler,
            period_ns,
            wall_s: exit.wall_s,
            user_s: Some(exit.user_s),
            kernel_s: Some(exit.kernel_s),
            paging: Some(exit.paging),
            asleep_s: Some(counts.tracks.asleep_ns as f64 / 1e9),
            failure: (!is_whole).then_some(failure),
            ..RecordedRun::default()
        };
        self.describer.add(run, counts, 1.0);
        Ok(outcome)
    }

    /// The programs and libraries that have run so far.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.describer.binaries.paths()
    }

    pub(crate) fn finish(self) -> Recording {
        self.describer.finish()
    }
}
