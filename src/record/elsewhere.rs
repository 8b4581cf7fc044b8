//! Stands in for the samplers on a system that has none.

use std::process::{Command, ExitStatus};

use super::{Options, Sampled};
use crate::read::samples::Binaries;
use crate::support::error::{Error, Result};

pub(super) fn sample(_: &mut Command, _: Options, _: &mut Binaries) -> Result<Sampled> {
    Err(Error::new("recording needs Linux on x86-64 or AArch64")
        .help("record on such a machine and copy the folder here; every other command works on this one"))
}

pub(crate) fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}
