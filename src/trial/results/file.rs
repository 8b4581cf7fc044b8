//! Writes and reads the file of trials.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::{Trial, TrialCommands, Trials};
use crate::profile::privacy::Private;
use crate::read::TRIALS_FILE;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

impl Trials {
    pub(crate) fn to_json(&self) -> String {
        let json = serde_json::to_string_pretty(&Versioned { format: FORMAT, content: self });
        json.expect("it has no map with other keys than strings") + "\n"
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let text = files::decode(bytes);
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(format!("these trials are cut short or damaged ({cause})"))
                .help("copy the file again, or make it again with `loopbook try`")
        };
        let unreadable = |error: serde_json::Error| damaged(&error).at_line(error.line());
        let Version { format } = serde_json::from_str(&text).map_err(unreadable)?;
        if format > FORMAT {
            let cause = format!("these trials are in format {format}; this loopbook reads up to format {FORMAT}");
            return Err(Error::new(cause).help("use a newer loopbook"));
        }
        let trials: Self = serde_json::from_str(&text).map_err(unreadable)?;
        trials.fault().map_or(Ok(trials), |fault| Err(damaged(&fault)))
    }

    fn fault(&self) -> Option<&'static str> {
        let all = || self.trials.iter().chain(&self.best);
        let mut speedups = all().flat_map(|trial| [trial.speedup, trial.speedup_on_top]).flatten();
        if all().enumerate().any(|(position, trial)| trial.on_top_of.iter().any(|&below| below >= position)) {
            Some("a trial is built on top of one that does not come before it")
        } else if !speedups.all(|it| 0.0 < it.low && it.low <= it.median && it.median <= it.high) {
            Some("a speedup is not above zero, or lies outside its interval")
        } else {
            None
        }
    }

    /// Writes the file without private data, and each patch as it is. `project` is the folder that was tried.
    /// It may be called again after each trial. Gives the file.
    pub(crate) fn save(&self, folder: &Path, project: &Path) -> Result<PathBuf> {
        self.patches().try_for_each(|(name, patch)| replace(&folder.join(name), patch))?;
        let file = folder.join(TRIALS_FILE);
        replace(&file, &self.clone().without_private(project).to_json())?;
        Ok(file)
    }

    /// Each patch, with the name of its file.
    pub(crate) fn patches(&self) -> impl Iterator<Item = (String, &str)> {
        let numbered = self.trials.iter().enumerate().map(|(position, trial)| (trial.patch_name(position), trial));
        let named = numbered.chain(self.best.iter().map(|best| (Trial::BEST_PATCH.to_owned(), best)));
        named.filter_map(|(name, trial)| Some((name, trial.patch.as_deref().filter(|patch| !patch.is_empty())?)))
    }

    /// By the rules for any report. Paths below `project` become relative.
    pub(crate) fn without_private(mut self, project: &Path) -> Self {
        let (mut private, root) = (Private::default(), project.to_string_lossy());
        private.add_host(fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default().trim());
        private.add_user(&env::var("USER").unwrap_or_default());
        private.learn_from(&root);
        self.each_prose(&mut |text| private.learn_from(text));
        let aims = self.trials.iter().flat_map(|trial| &trial.aims);
        let names = aims.flat_map(|aim| aim.file.iter().chain([&aim.function]));
        names.chain(&self.baseline.program).filter(|name| !name.contains('/')).for_each(|name| private.forget(name));
        self.each_prose(&mut |text| private.remove_from_prose(text, &root));
        let patches = self.trials.iter_mut().chain(&mut self.best).flat_map(|trial| &mut trial.patch);
        patches.for_each(|patch| private.remove_from_code(patch));
        self
    }

    fn each_prose(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let TrialCommands { build, run, check } = &mut self.commands;
        let commands = [build, run, check].into_iter().flatten();
        commands.chain(&mut self.lines_left_out).chain(&mut self.notes).for_each(&mut *visit);
        for trial in self.trials.iter_mut().chain(&mut self.best) {
            let Trial { title, user_patch, flags, settings, assumes, log, .. } = trial;
            let texts = flags.iter_mut().chain(settings.values_mut()).chain(assumes);
            texts.chain([title]).chain(user_patch).chain(log).for_each(&mut *visit);
        }
    }
}

impl Trial {
    pub(crate) const BEST_PATCH: &str = "best.patch";

    /// `03-interchange.patch`, for the trial at position 2.
    pub(crate) fn patch_name(&self, position: usize) -> String {
        let is_plain = |fix: &&String| fix.len() < 40 && fix.bytes().all(|c| c.is_ascii_lowercase() || c == b'-');
        format!("{:02}-{}.patch", position + 1, self.fixes.first().filter(is_plain).map_or("own", String::as_str))
    }
}

/// An interruption leaves the earlier file whole.
fn replace(file: &Path, text: &str) -> Result<()> {
    let draft = file.with_file_name(".trials-draft");
    let write = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        let mut written = fs::File::create(&draft)?;
        written.write_all(text.as_bytes())?;
        written.sync_data()?;
        fs::rename(&draft, file)
    };
    write().in_file(file)
}
