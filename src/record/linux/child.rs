//! Starts the program, and learns what becomes of it.

use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

use super::{checked, now};
use crate::profile::Paging;
use crate::record::Exit;
use crate::support::error::{Error, Result};

pub(crate) struct Child {
    pub id: i32,
    started: u64,
}

/// What happened to a child or a tracee.
pub(crate) struct Change {
    pub thread: i32,
    pub status: i32,
    usage: libc::rusage,
}

impl Child {
    pub(crate) fn start(command: &mut Command) -> io::Result<Self> {
        let started = now();
        command.spawn().map(|child| Self { id: child.id() as i32, started })
    }

    /// How it ended, if `change` is its end.
    pub(crate) fn exit(&self, change: &Change) -> Option<Exit> {
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        // SAFETY: it takes no pointer.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        (change.thread == self.id && change.is_end()).then(|| Exit {
            status: ExitStatus::from_raw(change.status),
            wall_s: (now() - self.started) as f64 / 1e9,
            user_s: seconds(change.usage.ru_utime),
            kernel_s: seconds(change.usage.ru_stime),
            paging: Paging {
                faults: change.usage.ru_minflt as u64,
                peak_pages: change.usage.ru_maxrss as u64 * 1024 / page_bytes,
            },
        })
    }
}

impl Change {
    /// The next change among this thread's children and tracees. `flags` are those of `waitpid`.
    pub(crate) fn next(flags: i32) -> Result<Option<Self>> {
        let (mut status, mut usage) = (0, libc::rusage::default());
        // SAFETY: both pointers are to values that outlive the call.
        let thread =
            unsafe { libc::wait4(-1, &raw mut status, flags | libc::__WALL | libc::__WNOTHREAD, &raw mut usage) };
        Ok((checked(thread)? > 0).then_some(Self { thread, status, usage }))
    }

    pub(crate) fn is_end(&self) -> bool {
        libc::WIFEXITED(self.status) || libc::WIFSIGNALED(self.status)
    }
}

pub(crate) fn cannot_start(command: &Command, error: &io::Error) -> Error {
    let program = command.get_program().to_string_lossy();
    let is_here = std::path::Path::new(&*program).is_file();
    let help = match error.kind() {
        _ if is_here && !program.contains('/') => format!("write it as `./{program}`"),
        ErrorKind::NotFound if is_here => "the interpreter or the loader that it names is missing".into(),
        ErrorKind::NotFound => "check its spelling and PATH; to set a variable, put it before `loopbook`".into(),
        _ => "check that it is a program for this machine, and that you may run it".into(),
    };
    Error::new(format!("cannot run `{program}`: {error}")).help(help)
}
