//! Makes the copy, refuses a build that would leave it, and finds out how the program builds there.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::compilers::StandIns;
use super::copy::WorkingCopy;
use super::inventory::{Exceptions, Inventory, resolved};
use super::relocation::{Relocation, is_in_a_name};
use super::{Built, Ending, Execution, FLAGS_MARK, FlagsRoute, Variables, Workshop};
use crate::profile::ArgumentsHash;
use crate::record::{Recording, Supervisor};
use crate::support::error::{Error, InFile, Result};
use crate::trial::patch::FileTexts;
use crate::trial::request::TrialRequest;

/// The word after one of these says where a build works or writes.
const BEFORE_A_PLACE: [&str; 9] =
    ["cd", "pushd", "-C", "-B", "-o", "--build", "--directory", "--target-dir", "--manifest-path"];

impl<'a> Workshop<'a> {
    /// Runs no command yet.
    pub(crate) fn open(request: &TrialRequest, supervisor: &'a Supervisor) -> Result<Self> {
        let original = request.folder.canonicalize()?;
        let scratch = tempfile::Builder::new().prefix("loopbook-").tempdir_in(resolved(&env::temp_dir()));
        let scratch = scratch.map_err(|error| Error::new(error).help("set TMPDIR to a folder with room"))?;
        let area = scratch.path().join("copy");
        fs::create_dir(&area)?;
        let name = original.file_name().map_or(&b"root"[..], OsStr::as_encoded_bytes);
        let is_plain = |byte: u8| byte.is_ascii() && is_in_a_name(byte);
        let name: String = name.iter().map(|&byte| if is_plain(byte) { byte.into() } else { '_' }).collect();
        let root: PathBuf = area.join("_/".repeat(original.iter().count().saturating_sub(2))).join(name);

        let linked = request.linked.iter().map(|path| path.canonicalize().in_file(path)).collect::<Result<_>>()?;
        let exceptions = Exceptions { linked, left_out: vec![scratch.path().to_owned(), resolved(&request.output)] };
        let inventory = Inventory::of(&original, &exceptions)?;

        let mut moves = vec![(original.clone(), root.clone())];
        let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).filter(|folder| folder.is_absolute());
        moves.extend(target.map(|folder| (resolved(&folder), area.join("cargo-target"))));
        let stand_ins = StandIns::new(scratch.path().join("compilers"))?;
        let mut relocation = Relocation::new(moves, env::home_dir().as_deref(), stand_ins.clone());
        let [build, run] = [&request.build, &request.run].map(|command| relocation.of_text(command.as_ref()));
        refuse_outside(&build.to_string_lossy(), &area)?;

        let mut environment: BTreeMap<_, _> =
            env::vars_os().map(|(name, value)| (name, relocation.of_text(&value))).collect();
        environment.insert("PWD".into(), root.clone().into());
        // So that `__TIME__` does not make every build a new one.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        environment.entry("SOURCE_DATE_EPOCH".into()).or_insert(now.to_string().into());
        let words = shlex::split(&request.run).unwrap_or_default();
        Ok(Self {
            supervisor,
            copy: WorkingCopy::new(original, root, area, inventory, relocation),
            exceptions,
            stand_ins,
            route: if request.build.contains(FLAGS_MARK) { FlagsRoute::AtMark } else { FlagsRoute::ThroughStandIns },
            build,
            run,
            environment,
            arguments_hash: ArgumentsHash::of(words.iter().skip(1).map(String::as_str)),
            scratch,
        })
    }

    /// Builds and records the program as it is.
    ///
    /// The compiled files in the user's folder may be stale, so they are copied only if it cannot do without them.
    pub(crate) fn baseline(&mut self, limit_s: f64) -> Result<(Built, Execution, Recording)> {
        let route = self.route;
        let mut outcome = self.attempt_baseline(limit_s)?;
        if outcome.is_err() && self.copy.inventory.compiled().next().is_some() {
            self.refuse_writing_back()?;
            (self.copy.has_compiled_files, self.route) = (true, route);
            outcome = self.attempt_baseline(limit_s)?;
        }
        self.refuse_writing_back()?;
        outcome
    }

    /// The inner error may come of a missing file.
    fn attempt_baseline(&mut self, limit_s: f64) -> Result<Result<(Built, Execution, Recording)>> {
        let in_a_copy = "it works in a copy of this folder, without .git: \
                         run `loopbook try` in a folder that holds all that it needs, or name the rest by whole paths";
        let fails =
            |what, log, help: &str| Ok(Err(Error::new(format!("the program does not {what}. {log}")).help(help)));
        let mut built = match self.build(&[], &FileTexts::new(), limit_s)? {
            Ok(built) => built,
            Err(log) => {
                let left_empty = self.copy.inventory.left_empty.as_ref();
                let help = left_empty.map_or(in_a_copy.into(), |why| format!("a folder was not copied, for {why}"));
                return fails("build", log, &help);
            }
        };
        if !self.stand_ins.were_called() {
            self.route = if self.route == FlagsRoute::AtMark { FlagsRoute::AtMarkAlone } else { FlagsRoute::AtEnd };
            built = match self.build(&[], &FileTexts::new(), limit_s)? {
                Ok(built) => built,
                Err(log) => {
                    let help = "write {flags} where the compiler's flags go, as in `make CFLAGS='-O2 {flags}'`";
                    return fails("build with `-g` as its flag", log, help);
                }
            };
        }
        let (execution, recording) = self.record(&built, &Variables::new(), limit_s)?;
        match (execution.ending, recording) {
            (Ending::Succeeded, Some(recording)) => Ok(Ok((built, execution, recording))),
            (Ending::Succeeded, None) => Err(Error::new("the run uses no program or library that the build made here")
                .help("name the program where the build leaves it in this folder, as in `--run ./app`")),
            (Ending::TookTooLong, _) => Err(Error::new("the budget ended during the first run of the program")
                .help("choose an input that takes a few seconds, or raise --budget-seconds")),
            _ => fails("run", self.log("The run", &execution), in_a_copy),
        }
    }

    /// A path that a build puts together from parts cannot be seen beforehand.
    fn refuse_writing_back(&self) -> Result<()> {
        let (before, now) = (&self.copy.inventory, Inventory::of(&self.copy.original, &self.exceptions)?);
        let before: BTreeMap<_, _> = before.compiled().collect();
        match now.compiled().find(|(path, stamp)| before.get(path) != Some(stamp)) {
            Some((path, _)) => Err(Error::new("it was built in this folder just now, and not in the copy")
                .in_file(path)
                .help("make the build use relative paths, and start no other build here until the first trial")),
            None => Ok(()),
        }
    }
}

/// Outside the copy, a build would neither start afresh nor leave the user's files alone.
fn refuse_outside(build: &str, area: &Path) -> Result<()> {
    let words = shlex::split(build).unwrap_or_default();
    // To a compiler, `-B` says where its tools are.
    let options = || BEFORE_A_PLACE.into_iter().filter(|&option| option != "-B" || build.contains("cmake"));
    let after_a_word = words.windows(2).filter(|pair| options().any(|it| it == pair[0])).map(|pair| &*pair[1]);
    let joined = words.iter().filter_map(|word| {
        options().find_map(|it| Some(word.strip_prefix(it).filter(|_| it.starts_with('-'))?.trim_start_matches('=')))
    });
    let is_whole = |place: &&str| ["/", "~", "$HOME", "${HOME}"].iter().any(|start| place.starts_with(start));
    let is_harmless = |place: &&str| Path::new(place).starts_with(area) || place.starts_with("/dev/");
    match after_a_word.chain(joined).filter(is_whole).find(|place| !is_harmless(place)) {
        Some(place) => Err(Error::new(format!("the build works in {place}, outside this folder")).help(
            "build inside this folder, as in `cmake -B build && cmake --build build`: only the copy gets the files",
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_names_a_place_outside_the_copy_is_refused() {
        let is_refused = |build| refuse_outside(build, Path::new("/copy")).is_err();
        for build in ["make -C /build", "cmake -B/build", "cd ~/b && make", "cargo b --target-dir=/t", "cc a.c -o /a"] {
            assert!(is_refused(build), "{build}");
        }
        for build in ["make -C /copy/app", "cc -B/bin -I/usr/include a.c -o a", "make -B", "rustc -C opt-level=3 a.rs"]
        {
            assert!(!is_refused(build), "{build}");
        }
    }
}
