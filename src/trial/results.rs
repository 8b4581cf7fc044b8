//! What `loopbook try` found, as it is stored.
//!
//! What one release wrote, every later one reads. So fields may be added, with a default, but never renamed.

mod baseline;
mod file;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::baseline::{Aim, TrialBaseline};
use crate::measure::machine::Testbed;
use crate::measure::stats::{Doubt, Median};

/// The folders beside the file, which hold a recording of the program as it was and of the best combination.
pub(crate) const BASELINE_FOLDER: &str = "baseline";
pub(crate) const BEST_FOLDER: &str = "best";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trials {
    pub baseline: TrialBaseline,
    pub machine: Testbed,
    pub commands: TrialCommands,
    /// The relative difference up to which two numbers of the output counted as equal.
    pub tolerance: f64,
    /// The lines of output that were not compared, because two runs of the baseline differ in them.
    pub lines_left_out: Vec<String>,
    /// What else a reader should know, such as that the budget ended early. Each is a sentence.
    pub notes: Vec<String>,
    /// In the order in which they were made.
    pub trials: Vec<Trial>,
    /// The best combination, measured as a whole; `None` if nothing paid. Its `fixes` and `aims` are those of all
    /// its parts, and `on_top_of` lists the parts.
    pub best: Option<Trial>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TrialCommands {
    pub build: Option<String>,
    pub run: Option<String>,
    pub check: Option<String>,
}

/// One variant of the program. Its flags, settings and patch are all that turns the baseline into it, so they
/// include those of the trials that it was built on top of.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trial {
    /// Its own change in a few plain words: `swap the loops on lines 8 and 9 of mix.c`.
    pub title: String,
    /// The ids of the fixes that its own change makes. Empty for a user's patch.
    pub fixes: Vec<String>,
    /// The name of the file, where the change is the user's own patch.
    pub user_patch: Option<String>,
    /// The code whose findings led to it. Empty for a change to the whole program.
    pub aims: Vec<Aim>,
    /// The positions of the earlier trials whose changes it includes.
    pub on_top_of: Vec<usize>,
    pub flags: Vec<String>,
    /// Variables of the environment.
    pub settings: BTreeMap<String, String>,
    /// A unified diff, for `patch -p1`.
    pub patch: Option<String>,
    /// What must hold for it to be right on every input. Each is a sentence.
    pub assumes: Vec<String>,
    pub changes_rounding: bool,
    /// Of its own change: against the trials that it was built on top of, or else against the baseline.
    pub verdict: TrialVerdict,
    /// Against the baseline; `None` if it was not timed.
    pub speedup: Option<Median>,
    /// Against the trials that it was built on top of, where there are some.
    pub speedup_on_top: Option<Median>,
    pub unreliable: Option<Doubt>,
    pub output: OutputCheck,
    /// The numbers of threads on which its output was checked.
    pub threads_checked: Vec<u32>,
    /// Why it failed: the end of what the build or the run printed, or the first line that differs.
    pub log: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TrialVerdict {
    Faster,
    NoDifference,
    Slower,
    /// The binary is the same, so it was not timed.
    ChangesNothing,
    DifferentOutput,
    DoesNotApply,
    DoesNotBuild,
    Crashes,
    Hangs,
    /// One that a later release added.
    #[default]
    #[serde(other)]
    Unknown,
}

/// How a variant's results were found to agree with the baseline's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OutputCheck {
    Identical,
    WithinTolerance,
    /// The user's own check accepted them.
    PassesCheck,
    /// They were not: the program prints nothing to compare, or the trial failed.
    #[default]
    #[serde(other)]
    Unchecked,
}

impl TrialVerdict {
    /// To stand by itself in a table.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::NoDifference => "no measurable difference",
            Self::Slower => "slower",
            Self::ChangesNothing => "changes nothing",
            Self::DifferentOutput => "changes the output",
            Self::DoesNotApply => "does not apply",
            Self::DoesNotBuild => "does not build",
            Self::Crashes => "crashes",
            Self::Hangs => "hangs",
            Self::Unknown => "needs a newer loopbook",
        }
    }
}
