//! Results go to standard output; progress and diagnostics to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub(super) struct Console {
    pub quiet: bool,
}

impl Console {
    /// Writes a result. A reader that has seen enough and closes the pipe is no error.
    pub(crate) fn output(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!("cannot print: {error}"))),
            _ => Ok(()),
        }
    }

    /// Progress, which `--quiet` hides.
    pub(crate) fn say(self, message: impl Display) {
        if !self.quiet {
            diagnose(message);
        }
    }

    pub(crate) fn warn(self, message: impl Display) {
        diagnose(format_args!("warning: {message}"));
    }

    pub(crate) fn error(self, error: &Error) {
        diagnose(format_args!("error: {error}"));
    }
}

fn diagnose(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{message}");
}
