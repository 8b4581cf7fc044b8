//! Runs one of the user's commands in the copy, and keeps what it prints.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use super::{FlagsRoute, Workshop};
use crate::measure::words;
use crate::support::error::{Error, Result};
use crate::support::files;

/// A command that prints more on one stream is ended.
const MOST_OUTPUT: u64 = 256 << 20;
const LOG_LINES: usize = 30;
const LOG_COLUMNS: usize = 300;

pub(crate) struct Execution {
    pub ending: Ending,
    pub seconds: f64,
    /// Standard output and standard error.
    pub streams: [String; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    Failed(i32),
    Crashed(i32),
    TookTooLong,
    PrintedTooMuch,
}

impl Workshop<'_> {
    pub(super) fn command(&self, line: &OsStr, flags: &[String]) -> Command {
        let path = self.environment.get(OsStr::new("PATH")).map_or(OsStr::new("/usr/bin:/bin"), |path| path);
        let flags = if self.route == FlagsRoute::ThroughStandIns { flags } else { &[] };
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(line).current_dir(&self.copy.root).stdin(Stdio::null());
        command.envs(&self.environment).envs(self.stand_ins.environment(path, flags));
        command
    }

    pub(super) fn execute(&self, command: Command, limit_s: f64) -> Result<Execution> {
        self.supervise(command, limit_s, |mut command| Ok(command.status()?))
    }

    /// `run` starts the command and waits for it. Fails once a signal has asked this process to end.
    pub(super) fn supervise(
        &self,
        mut command: Command,
        limit_s: f64,
        run: impl FnOnce(Command) -> Result<ExitStatus>,
    ) -> Result<Execution> {
        let go_on = || self.supervisor.interruption().map_or(Ok(()), |_| Err(Error::new("interrupted")));
        go_on()?;
        let streams = ["stdout", "stderr"].map(|name| self.scratch.path().join(name));
        command.stdout(File::create(&streams[0])?).stderr(File::create(&streams[1])?);
        let is_flood = || streams.iter().any(|file| fs::metadata(file).is_ok_and(|it| it.len() > MOST_OUTPUT));
        let timed = || {
            let start = Instant::now();
            run(command).map(|status| (status, start.elapsed().as_secs_f64()))
        };
        let (outcome, was_ended) = self.supervisor.watch(limit_s, is_flood, timed);
        go_on()?;
        let (status, seconds) = outcome?;
        let ending = match status.code() {
            _ if is_flood() => Ending::PrintedTooMuch,
            _ if was_ended => Ending::TookTooLong,
            Some(0) => Ending::Succeeded,
            // So a shell reports a signal.
            Some(code @ 129..160) => Ending::Crashed(code - 128),
            Some(code) => Ending::Failed(code),
            None => Ending::Crashed(status.signal().unwrap_or_default()),
        };
        let read = |file: &PathBuf| match ending {
            Ending::PrintedTooMuch => Ok(String::new()),
            _ => fs::read(file).map(|bytes| files::decode_name(&bytes).into_owned()),
        };
        Ok(Execution { ending, seconds, streams: [read(&streams[0])?, read(&streams[1])?] })
    }
}

impl Execution {
    pub(super) fn log(&self, what: &str) -> String {
        let ending = match self.ending {
            Ending::Succeeded => "succeeded".into(),
            Ending::Failed(code) => format!("ended with exit status {code}"),
            Ending::Crashed(signal) => format!("ended with {}", ExitStatus::from_raw(signal)),
            Ending::TookTooLong => format!("was stopped after {}", words::time(self.seconds)),
            Ending::PrintedTooMuch => format!("printed more than {}", words::bytes(MOST_OUTPUT as f64)),
        };
        let mut lines = vec![format!("{what} {ending}.")];
        for (stream, count) in self.streams.iter().zip([LOG_LINES / 3, LOG_LINES]) {
            let last: Vec<&str> = stream.lines().rev().take(count).collect();
            lines.extend(last.iter().rev().map(|line| line.chars().take(LOG_COLUMNS).collect::<String>()));
        }
        lines.join("\n")
    }
}
