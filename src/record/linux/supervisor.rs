//! Runs commands within a limit of time, and leaves none of their processes behind.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use libc::{SIGKILL, SIGTERM};

use super::{checked, procfs, signals};
use crate::support::error::Result;

const POLL: Duration = Duration::from_millis(50);
/// So many polls pass between SIGTERM, on which a launcher ends its ranks, and SIGKILL.
const POLLS_OF_GRACE: u32 = 20;

pub(crate) struct Supervisor {
    /// The signal that asked this process to end, or 0.
    signal: Arc<AtomicUsize>,
    /// The children that a shell left to this process, such as the `tee` of `> >(tee log)`.
    strangers: HashSet<i32>,
}

impl Supervisor {
    /// From now on this process outlives Ctrl-C and SIGTERM, and adopts the orphans of the commands that it runs.
    pub(crate) fn start() -> Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for ending in signals::ENDING.into_iter().filter(|&ending| !signals::is_ignored(ending)) {
            signal_hook::flag::register_usize(ending, signal.clone(), ending as usize)?;
        }
        // SAFETY: it takes no pointer.
        checked(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) })?;
        Ok(Self { signal, strangers: descendants(&HashSet::new()).into_iter().collect() })
    }

    /// The signal that asked this process to end.
    pub(crate) fn interruption(&self) -> Option<i32> {
        Some(self.signal.load(Ordering::Relaxed) as i32).filter(|&signal| signal != 0)
    }

    /// Does `work`, which starts a command and waits for it, and says whether the command had to be ended: on an
    /// interruption, once `must_end` says so, or after `limit_s`. Time spent suspended, as by Ctrl-Z, does not count.
    pub(crate) fn watch<T>(
        &self,
        limit_s: f64,
        must_end: impl Fn() -> bool + Send,
        work: impl FnOnce() -> T,
    ) -> (T, bool) {
        let (at_work, done) = mpsc::channel::<()>();
        let watcher = move || {
            let (mut polls, mut polls_overdue) = (0, 0);
            while done.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                polls += 1;
                let is_late = f64::from(polls) * POLL.as_secs_f64() > limit_s;
                if polls_overdue > 0 || is_late || self.interruption().is_some() || must_end() {
                    match polls_overdue {
                        0 => _ = self.signal_all(SIGTERM),
                        POLLS_OF_GRACE.. => _ = self.signal_all(SIGKILL),
                        _ => {}
                    }
                    polls_overdue += 1;
                }
            }
            polls_overdue > 0
        };
        let outcome = thread::scope(|scope| {
            let watcher = scope.spawn(watcher);
            let result = work();
            drop(at_work);
            (result, watcher.join().expect("the watcher does not panic"))
        });
        self.end_stragglers();
        outcome
    }

    /// Gives the processes that it reached.
    fn signal_all(&self, signal: i32) -> Vec<i32> {
        let mut processes = descendants(&self.strangers);
        // SAFETY: it takes no pointer.
        processes.retain(|&process| unsafe { libc::kill(process, signal) } == 0);
        processes
    }

    fn end_stragglers(&self) {
        // One that waits for a dead file server cannot be ended, so this does not wait for ever.
        for round in 0..5 * POLLS_OF_GRACE {
            let stragglers = self.signal_all(if round < POLLS_OF_GRACE { SIGTERM } else { SIGKILL });
            if stragglers.is_empty() {
                return;
            }
            thread::sleep(POLL / 2);
            for process in stragglers {
                // SAFETY: the status may be null. It fails, and does no harm, for a process that is not our child.
                unsafe { libc::waitpid(process, std::ptr::null_mut(), libc::WNOHANG) };
            }
        }
    }
}

/// All processes below this one, but for `spared` and those below them.
fn descendants(spared: &HashSet<i32>) -> Vec<i32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut parents: Vec<(i32, i32)> =
        processes.filter(|it| !spared.contains(it)).filter_map(|it| Some((it, procfs::parent(it)?))).collect();
    let (mut found, mut next) = (vec![std::process::id() as i32], 0);
    while let Some(&parent) = found.get(next) {
        found.extend(parents.extract_if(.., |&mut (_, own)| own == parent).map(|(child, _)| child));
        next += 1;
    }
    found.split_off(1)
}
