//! Signals for the programs that tests start.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// A program inherits the signals that the tests ignore: SIGINT in a shell's background, and SIGHUP under `nohup`.
pub(crate) fn heeding(signal: i32, mut command: Command) -> Command {
    // SAFETY: `signal` may be called after a fork.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, libc::SIG_DFL);
            Ok(())
        })
    };
    command
}
