//! Builds, runs and records variants of the user's program, in a copy of their folder.

mod compilers;
mod copy;
mod fingerprint;
mod inventory;
mod relocation;
mod setup;
mod shell;
mod threads;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use self::compilers::StandIns;
use self::copy::{BuildProducts, WorkingCopy};
use self::inventory::{Exceptions, Stock, resolved};
pub(super) use self::shell::{Ending, Execution};
use super::patch::{FileTexts, Originals};
use crate::measure::host;
use crate::profile::ArgumentsHash;
use crate::record::{self, Recorder, Recording, Supervisor};
use crate::support::error::Result;

const FLAGS_MARK: &str = "{flags}";
/// Names the folder with the files that the baseline's run left, for the user's check.
const BASELINE_VARIABLE: &str = "LOOPBOOK_BASELINE";

pub(super) struct Workshop<'a> {
    supervisor: &'a Supervisor,
    copy: WorkingCopy,
    exceptions: Exceptions,
    stand_ins: StandIns,
    /// The commands and the variables, as they read in the copy.
    build: OsString,
    run: OsString,
    environment: BTreeMap<OsString, OsString>,
    arguments_hash: ArgumentsHash,
    route: FlagsRoute,
    scratch: TempDir,
}

/// How flags get to the compiler.
#[derive(Clone, Copy, PartialEq)]
enum FlagsRoute {
    AtMark,
    ThroughStandIns,
    /// With these two the build calls no compiler that has a stand-in, so `-g` goes with the flags.
    AtMarkAlone,
    AtEnd,
}

/// A variant that is ready to run.
pub(super) struct Built {
    /// The same for builds with the same code.
    pub fingerprint: u64,
    pub seconds: f64,
    flags: Vec<String>,
    products: BuildProducts,
    _store: TempDir,
}

/// Variables of the environment.
pub(super) type Variables = BTreeMap<String, String>;

impl Workshop<'_> {
    /// Builds from a fresh state. The inner error is the log of a build that failed.
    pub(super) fn build(&mut self, flags: &[String], texts: &FileTexts, limit_s: f64) -> Result<Result<Built, String>> {
        self.copy.reset()?;
        for (path, text) in texts {
            if let Err(error) = self.copy.change(path, text.as_deref()) {
                return Ok(Err(error.to_string()));
            }
        }
        let execution = self.execute(self.command(&self.build_command(flags), flags), limit_s)?;
        if execution.ending != Ending::Succeeded {
            return Ok(Err(self.log("The build", &execution)));
        }
        let store = TempDir::new_in(&self.scratch)?;
        let products = self.copy.products(store.path())?;
        let fingerprint = fingerprint::of(&products);
        let built = |fingerprint| Built {
            fingerprint,
            seconds: execution.seconds,
            flags: flags.into(),
            products,
            _store: store,
        };
        Ok(fingerprint.map(built).ok_or_else(|| "The build made no program or library inside this folder.".into()))
    }

    pub(super) fn run(&mut self, built: &Built, settings: &Variables, limit_s: f64) -> Result<Execution> {
        let command = self.prepare_run(built, settings)?;
        self.execute(command, limit_s)
    }

    /// The recording is `None` if the run used nothing that the build made.
    pub(super) fn record(
        &mut self,
        built: &Built,
        settings: &Variables,
        limit_s: f64,
    ) -> Result<(Execution, Option<Recording>)> {
        let command = self.prepare_run(built, settings)?;
        let mut recorder = Recorder::new(record::Options::default());
        let mut execution = self.supervise(command, limit_s, |command| Ok(recorder.run(command, None)?.status))?;
        let is_of_the_build = recorder.files().any(|file| built.products.files.iter().any(|(path, _)| path == file));
        let recording = Recording { arguments_hash: Some(self.arguments_hash.clone()), ..recorder.finish() };
        execution.seconds = recording.runs.first().map_or(execution.seconds, |run| run.wall_s);
        Ok((execution, is_of_the_build.then_some(recording)))
    }

    /// Keeps the files of the run that has just ended, for [`Self::check`] to compare with.
    pub(super) fn keep_baseline_files(&self) -> Result<()> {
        self.copy.products(&self.scratch.path().join("baseline")).map(drop)
    }

    /// Runs the user's check on the files of the run that has just ended. Gives its log if it fails.
    pub(super) fn check(&self, check: &str, limit_s: f64) -> Result<Option<String>> {
        let mut command = self.command(check.as_ref(), &[]);
        let below_area = self.copy.root.strip_prefix(&self.copy.area).unwrap_or(&self.copy.root);
        command.env(BASELINE_VARIABLE, self.scratch.path().join("baseline").join(below_area));
        let execution = self.execute(command, limit_s)?;
        Ok((execution.ending != Ending::Succeeded).then(|| self.log("The check", &execution)))
    }

    /// How a command ended and the last that it printed, with the user's own paths.
    pub(super) fn log(&self, what: &str, execution: &Execution) -> String {
        execution.log(what).replace(&*self.copy.root.to_string_lossy(), &self.copy.original.to_string_lossy())
    }

    /// Whether a parallel loop would get more than one thread in a run.
    pub(super) fn allows_threads(&self) -> bool {
        threads::asked(&self.run, &self.environment).unwrap_or(usize::MAX).min(host::cores()) > 1
    }

    /// The paths of the user's files that end in `name`.
    pub(super) fn files_named(&self, name: &str) -> Vec<PathBuf> {
        let files = self.copy.inventory.entries.iter().filter(|(_, stock)| matches!(stock, Stock::File { .. }));
        files.map(|(path, _)| path).filter(|path| path.ends_with(name)).cloned().collect()
    }

    fn prepare_run(&mut self, built: &Built, settings: &Variables) -> Result<Command> {
        self.copy.install(&built.products)?;
        // With the flags, since `make run` and `cargo run` may build again.
        let mut command = self.command(&threads::with_count_of(settings, &self.run), &built.flags);
        command.envs(settings);
        Ok(command)
    }

    fn build_command(&self, flags: &[String]) -> OsString {
        let flags = flags.join(" ");
        let debug = if self.route == FlagsRoute::AtMarkAlone { "-g " } else { "" };
        match self.route {
            FlagsRoute::ThroughStandIns => self.build.clone(),
            FlagsRoute::AtEnd => {
                OsString::from_vec([self.build.as_bytes().trim_ascii_end(), b" -g ", flags.as_bytes()].concat())
            }
            FlagsRoute::AtMark | FlagsRoute::AtMarkAlone => {
                self.build.to_string_lossy().replace(FLAGS_MARK, &format!("{debug}{flags}")).into()
            }
        }
    }
}

impl Originals for Workshop<'_> {
    fn original(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.copy.source(path)
    }

    fn own_path(&self, name: &Path) -> Option<PathBuf> {
        let real = resolved(&self.copy.original.join(name));
        let inner = real.strip_prefix(&self.copy.original).ok().map(Path::to_owned);
        let path = inner.or_else(|| self.copy.inventory.entries.contains_key(name).then(|| name.to_owned()))?;
        path.components().all(|part| matches!(part, std::path::Component::Normal(_))).then_some(path)
    }
}
