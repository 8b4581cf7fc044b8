//! Stands in for the samplers on a system that has none.

use std::process::{Command, ExitStatus};

use super::{Options, Sampled};
use crate::read::samples::Binaries;
use crate::support::error::{Error, Result};

pub(super) fn sample(_: &mut Command, _: Options, _: &mut Binaries) -> Result<Sampled> {
    Err(unsupported())
}

fn unsupported() -> Error {
    Error::new("recording needs Linux on x86-64 or AArch64")
        .help("run `record` or `try` on such a machine and copy the folder here; every other command works on this one")
}

/// There is none here.
pub(crate) enum Supervisor {}

impl Supervisor {
    pub(crate) fn start() -> Result<Self> {
        Err(unsupported())
    }

    pub(crate) fn interruption(&self) -> Option<i32> {
        match *self {}
    }

    pub(crate) fn watch<T>(&self, _: f64, _: impl Fn() -> bool + Send, _: impl FnOnce() -> T) -> (T, bool) {
        match *self {}
    }
}

pub(crate) fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}
