//! The requests of `ptrace`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::child::{Change, Child, cannot_start};
use super::{ARCHITECTURE, checked};
use crate::read::samples::State;
use crate::support::error::{Error, Result};

/// A thread of the program. A request fails if the thread was killed meanwhile, and then its end is reported next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tracee(pub i32);

/// Starts the program, traced from its first instruction.
pub(crate) fn start(command: &mut Command) -> Result<Child> {
    let refused = |error: io::Error| {
        Error::new(format!("the system refuses ptrace: {error}")).help(
            "ask for `kernel.perf_event_paranoid` to be 2 or less; start a container with `--cap-add SYS_PTRACE`; \
             do not record under a debugger",
        )
    };
    // SAFETY: the closure makes one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Tracee(0).request(libc::PTRACE_TRACEME as _, 0)) };
    let child = Child::start(command).map_err(|error| match error.raw_os_error() {
        Some(libc::EPERM | libc::ENOSYS) => refused(error),
        _ => cannot_start(command, &error),
    })?;
    // Only a seized thread can be interrupted without a signal, so it is parked, let go, and seized.
    let tracee = Tracee(child.id);
    let follow =
        libc::PTRACE_O_TRACECLONE | libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK | libc::PTRACE_O_TRACEEXEC;
    Change::next(0)?;
    tracee.request(libc::PTRACE_DETACH as _, libc::SIGSTOP as usize)?;
    Change::next(libc::WUNTRACED)?;
    let seized = tracee.request(libc::PTRACE_SEIZE as _, follow as usize);
    // SAFETY: it takes no pointer, and the child has not ended, so the id is still its own.
    unsafe { libc::kill(child.id, if seized.is_ok() { libc::SIGCONT } else { libc::SIGKILL }) };
    seized.map(|()| child).map_err(refused)
}

impl Tracee {
    /// For the requests whose `data` is a number.
    fn request(self, request: i32, data: usize) -> io::Result<()> {
        // SAFETY: the kernel does not take `data` for a pointer.
        checked(unsafe { libc::ptrace(request as _, self.0, 0_usize, data) }).map(drop)
    }

    pub(crate) fn interrupt(self) {
        _ = self.request(libc::PTRACE_INTERRUPT as _, 0);
    }

    /// Lets it go on, and receive `signal` unless that is 0.
    pub(crate) fn resume(self, signal: i32) {
        _ = self.request(libc::PTRACE_CONT as _, signal as usize);
    }

    /// Leaves it stopped by job control, until it gets SIGCONT.
    pub(crate) fn stay_stopped(self) {
        _ = self.request(libc::PTRACE_LISTEN as _, 0);
    }

    /// The id that it had before it called `exec`.
    pub(crate) fn former_id(self) -> Option<i32> {
        let mut id: libc::c_ulong = 0;
        // SAFETY: the request writes one `unsigned long`.
        checked(unsafe { libc::ptrace(libc::PTRACE_GETEVENTMSG, self.0, 0_usize, &raw mut id) }).ok().map(|_| id as i32)
    }

    /// Its state, with as much of its stack as `stack` holds; and whether it stopped on its way out of a system call.
    pub(crate) fn state(self, stack: &mut [u8]) -> Option<(State<'_>, bool)> {
        let mut words = [0_u64; size_of::<libc::user_regs_struct>() / 8];
        let mut to = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words) };
        // SAFETY: the request writes no more than `to` has room for.
        checked(unsafe { libc::ptrace(libc::PTRACE_GETREGSET, self.0, libc::NT_PRSTATUS as usize, &raw mut to) })
            .ok()?;
        // A 32-bit program has fewer.
        let state = State::new(ARCHITECTURE, |number| words.get(position(number)).copied(), &[])
            .filter(|_| to.iov_len == size_of_val(&words))?;
        let top = state.get(crate::binary::register::Register::STACK);
        let to = libc::iovec { iov_base: stack.as_mut_ptr().cast(), iov_len: stack.len() };
        let from = libc::iovec { iov_base: top as _, iov_len: stack.len() };
        // SAFETY: the call writes no more than `to` has room for. It stops at the end of the stack.
        let copied = unsafe { libc::process_vm_readv(self.0, &raw const to, 1, &raw const from, 1, 0) };
        let is_in_call = cfg!(target_arch = "x86_64") && words[X86_CALL_NUMBER] as i64 >= 0;
        Some((State { stack: &stack[..copied.max(0) as usize], ..state }, is_in_call))
    }
}

/// Where `user_regs_struct` has `orig_rax`.
const X86_CALL_NUMBER: usize = 15;

/// Where `user_regs_struct` has the register with this number in `perf_regs.h`.
fn position(number: u64) -> usize {
    const X86: [usize; 24] = [10, 5, 11, 12, 13, 14, 4, 19, 16, 18, 17, 20, 23, 24, 25, 26, 9, 8, 7, 6, 3, 2, 1, 0];
    if cfg!(target_arch = "x86_64") { X86[number as usize] } else { number as usize }
}
