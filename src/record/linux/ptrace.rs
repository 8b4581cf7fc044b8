//! Samples by stopping each running thread for a moment, as a debugger would.

use std::collections::{HashMap, HashSet};
use std::process::Command;

use super::child::Change;
use super::signals::Signals;
use super::tracee::{self, Tracee};
use super::{STACK_BYTES, now, procfs};
use crate::read::samples::{Collector, Sample};
use crate::record::Exit;
use crate::support::error::Result;

/// No event tells of a library that is loaded, so a process's mappings are read again when they are this old, or as
/// old as the process is.
const MAPS_AGE_NS: u64 = 100_000_000;

#[derive(Default)]
struct Thread {
    process: i32,
    /// The time outside the kernel that samples already stand for.
    counted_ns: u64,
    kernel_ns: u64,
    is_interrupted: bool,
}

struct Maps {
    lines: HashSet<Vec<u8>>,
    started: u64,
    due: u64,
}

struct Tracer<'a, 'b> {
    collector: &'a mut Collector<'b>,
    period_ns: u64,
    threads: HashMap<i32, Thread>,
    /// By process.
    maps: HashMap<i32, Maps>,
    stack: Vec<u8>,
}

pub(crate) fn follow(
    command: &mut Command,
    period_ns: u64,
    signals: &mut Signals,
    collector: &mut Collector,
) -> Result<Exit> {
    let child = tracee::start(command)?;
    let stack = vec![0; STACK_BYTES];
    let mut tracer = Tracer { collector, period_ns, threads: HashMap::new(), maps: HashMap::new(), stack };
    tracer.exec(child.id);
    let mut due = now();
    loop {
        tracer.collector.counts.tracks.advance(now());
        if now() >= due {
            tracer.interrupt_all();
            due = (due + period_ns).max(now() + period_ns / 2);
        }
        signals.wait(child.id, std::iter::empty(), due.saturating_sub(now()));
        while let Some(change) = Change::next(libc::WNOHANG)? {
            if let Some(exit) = child.exit(&change) {
                return Ok(exit);
            }
            tracer.handle(&change);
        }
    }
}

impl Tracer<'_, '_> {
    /// A thread that sleeps is left alone, since its system call might fail with `EINTR`.
    fn interrupt_all(&mut self) {
        for (&id, thread) in self.threads.iter_mut().filter(|(_, thread)| !thread.is_interrupted) {
            (thread.is_interrupted, thread.kernel_ns) = procfs::activity(id).unwrap_or_default();
            self.collector.counts.tracks.set_awake(id, thread.is_interrupted);
            if thread.is_interrupted {
                Tracee(id).interrupt();
            }
        }
    }

    fn handle(&mut self, change: &Change) {
        let (id, tracee) = (change.thread, Tracee(change.thread));
        if change.is_end() {
            return self.end(id);
        }
        let thread = self.threads.entry(id).or_insert_with(|| {
            let process = procfs::process_of(id).unwrap_or(id);
            let parent = if process == id { procfs::parent(id).unwrap_or(0) } else { process };
            self.collector.start(process, id, parent);
            Thread { process, ..Thread::default() }
        });
        // Any stop uses up the request to stop.
        let was_interrupted = std::mem::take(&mut thread.is_interrupted);
        match (change.status >> 16, libc::WSTOPSIG(change.status)) {
            (0, signal) => return tracee.resume(signal),
            (libc::PTRACE_EVENT_STOP, signal) if signal != libc::SIGTRAP => return tracee.stay_stopped(),
            (libc::PTRACE_EVENT_STOP, _) if was_interrupted => return self.sample(tracee),
            (libc::PTRACE_EVENT_EXEC, _) => {
                tracee.former_id().into_iter().filter(|&former| former != id).for_each(|former| self.end(former));
                self.exec(id);
            }
            _ => {}
        }
        tracee.resume(0);
    }

    fn exec(&mut self, process: i32) {
        let (_, kernel_ns) = procfs::activity(process).unwrap_or_default();
        let counted_ns = procfs::run_time_ns(process).unwrap_or(0).saturating_sub(kernel_ns);
        self.threads.insert(process, Thread { process, counted_ns, kernel_ns, is_interrupted: false });
        self.maps.remove(&process);
        self.collector.exec(process, procfs::rank(process));
    }

    fn end(&mut self, id: i32) {
        if let Some(thread) = self.threads.remove(&id) {
            self.maps.remove(&id);
            self.collector.end(thread.process, id);
        }
    }

    /// A sample stands for the thread's run time since its last, so threads that share a core weigh rightly.
    fn sample(&mut self, tracee: Tracee) {
        let (state, run_time) = (tracee.state(&mut self.stack), procfs::run_time_ns(tracee.0));
        tracee.resume(0);
        let (Some((state, is_in_call)), Some(thread)) = (state, self.threads.get_mut(&tracee.0)) else { return };
        // Threads are often put off their core in a system call, so such a sample says little. Its time goes to the next.
        let user_ns = run_time.map_or(thread.counted_ns + self.period_ns, |time| time.saturating_sub(thread.kernel_ns));
        if is_in_call || user_ns <= thread.counted_ns {
            return;
        }
        let nanoseconds = user_ns - std::mem::replace(&mut thread.counted_ns, user_ns);
        let process = thread.process;
        let maps = self.maps.entry(process).or_insert_with(|| Maps { lines: HashSet::new(), started: now(), due: 0 });
        if now() >= maps.due || !self.collector.is_mapped(process, state.instruction) {
            let lines = procfs::code_maps(tracee.0);
            for (addresses, source, offset) in
                lines.iter().filter(|&it| !maps.lines.contains(it)).filter_map(|it| procfs::parse_map(it))
            {
                self.collector.map(process, addresses, source, offset);
            }
            (maps.lines, maps.due) = (lines.into_iter().collect(), now() + MAPS_AGE_NS.min(now() - maps.started));
        }
        let (thread, instruction) = (tracee.0, state.instruction);
        self.collector.count(&Sample { process, thread, nanoseconds, instruction, state: Some(state), callers: &[] });
    }
}
