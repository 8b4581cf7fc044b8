//! The two samplers, and all else that needs Linux.

mod child;
mod perf_events;
mod procfs;
mod ptrace;
mod ring;
mod signals;
mod supervisor;
mod tracee;

use std::process::Command;

use signals::Signals;
pub(crate) use signals::exit_like;
pub(crate) use supervisor::Supervisor;

use super::{Options, Sampled, Sampler};
use crate::binary::elf::Architecture;
use crate::read::samples::{Binaries, Collector};
use crate::support::error::{Error, Result};

const ARCHITECTURE: Architecture =
    if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };

/// How much of the stack a sample copies. Callers further out stay unknown.
const STACK_BYTES: usize = 16 << 10;

/// Runs `command` to its end, under the sampler that is asked for or else the best that the system allows.
pub(super) fn sample(
    command: &mut Command,
    Options { rate, sampler: asked }: Options,
    binaries: &mut Binaries,
) -> Result<Sampled> {
    let run = || {
        let mut signals = Signals::catch()?;
        let period_ns = |sampler: Sampler| 1_000_000_000 / u64::from(rate.unwrap_or(default_rate(sampler)).max(1));
        let buffers = (asked != Some(Sampler::Ptrace)).then(|| perf_events::open(period_ns(Sampler::PerfEvents)));
        let (buffers, refusal) = match buffers.transpose() {
            Ok(buffers) => (buffers, None),
            Err(error) if asked.is_none() => (None, Some(error.to_string())),
            Err(error) => {
                let cause = format!("the system refuses perf_event_open: {error}");
                return Err(Error::new(cause).help("leave out --sampler, and loopbook samples through ptrace"));
            }
        };
        let sampler = if buffers.is_some() { Sampler::PerfEvents } else { Sampler::Ptrace };
        let period_ns = period_ns(sampler);
        let mut collector = Collector::new(binaries, period_ns);
        let exit = match buffers {
            Some(buffers) => perf_events::follow(command, buffers, &mut signals, &mut collector),
            None => ptrace::follow(command, period_ns, &mut signals, &mut collector),
        }?;
        Ok(Sampled {
            exit,
            counts: collector.counts,
            sampler,
            period_ns,
            refusal,
            was_interrupted: signals.was_interrupted,
        })
    };
    // Events are inherited from the thread that starts the command, and tracees belong to it. On a thread of their
    // own, both reach no other child of this process, and end when the thread does.
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Primes, so that samples do not keep step with a timer of the program's. Either costs it about 1 %.
fn default_rate(sampler: Sampler) -> u32 {
    match sampler {
        Sampler::PerfEvents => 499,
        Sampler::Ptrace => 199,
    }
}

/// The result of a system call that returns -1 when it fails.
fn checked<T: PartialOrd + Default>(result: T) -> std::io::Result<T> {
    if result < T::default() { Err(std::io::Error::last_os_error()) } else { Ok(result) }
}

/// In nanoseconds, on the clock that samples carry.
fn now() -> u64 {
    let mut time = libc::timespec::default();
    // SAFETY: the pointer is to a `timespec` that outlives the call.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
