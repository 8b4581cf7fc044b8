//! Outlives the signals that are meant for the program, and passes them on.

use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr::{null, null_mut};

use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use super::procfs;

/// These ask for an end, so no further run starts after one.
pub(super) const ENDING: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
const OTHERS: [i32; 4] = [SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];

pub(crate) struct Signals {
    delivery: SignalDelivery<UnixStream, WithRawSiginfo>,
    pub was_interrupted: bool,
}

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        // A signal that is ignored, as under `nohup`, stays so in the program only if it gets no handler here.
        let signals = ENDING.into_iter().chain(OTHERS).filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]);
        let (read, write) = UnixStream::pair()?;
        Ok(Self { delivery: SignalDelivery::with_pipe(read, write, WithRawSiginfo, signals)?, was_interrupted: false })
    }

    /// Waits until a signal comes, a child changes, one of `files` can be read, or the time is over.
    pub(crate) fn wait(&mut self, child: i32, files: impl Iterator<Item = RawFd>, nanoseconds: u64) {
        let files = files.chain([self.delivery.get_read().as_raw_fd()]);
        let mut files: Vec<_> = files.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
        let mut limit = libc::timespec::default();
        (limit.tv_sec, limit.tv_nsec) = ((nanoseconds / 1_000_000_000) as _, (nanoseconds % 1_000_000_000) as _);
        // SAFETY: the length is that of the list, and both outlive the call. A failure only ends the wait early.
        unsafe { libc::ppoll(files.as_mut_ptr(), files.len() as _, &raw const limit, null()) };
        for signal in self.delivery.pending().filter(|signal| signal.si_signo != SIGCHLD) {
            self.was_interrupted |= ENDING.contains(&signal.si_signo);
            if is_for_us_alone(&signal, child) {
                // SAFETY: it takes no pointer, and the child has not been waited for, so the id is still its own.
                unsafe { libc::kill(child, signal.si_signo) };
            }
        }
    }
}

/// The terminal signals the whole process group, and so does a program that signals us.
fn is_for_us_alone(signal: &libc::siginfo_t, child: i32) -> bool {
    if signal.si_code > 0 {
        // A terminal that hangs up tells only the leader of its session.
        // SAFETY: it takes no pointer.
        return signal.si_signo == SIGHUP && unsafe { libc::getsid(0) } as u32 == std::process::id();
    }
    // SAFETY: a signal that a process sent holds the sender's id.
    let sender = unsafe { signal.si_pid() };
    !std::iter::successors(Some(sender), |&process| procfs::parent(process)).any(|process| process == child)
}

pub(super) fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, which the call only fills.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends this process as the program ended, so that a shell or a scheduler sees no difference.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // SAFETY: none of these touches memory. Our own core dump would replace the program's, so none is written.
        unsafe {
            libc::prctl(libc::PR_SET_DUMPABLE, 0, null_mut::<()>(), 0, 0);
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    std::process::exit(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)))
}
