//! What to try, and what to tell whoever waits.

use std::path::PathBuf;

use super::patch::UserPatch;
use super::results::Trial;
use crate::advice;

pub(crate) struct TrialRequest {
    /// The user's folder, which is only read.
    pub folder: PathBuf,
    /// Where the results go.
    pub output: PathBuf,
    pub build: String,
    pub run: String,
    pub check: Option<String>,
    pub tolerance: f64,
    pub budget_seconds: f64,
    pub patches: Vec<UserPatch>,
    /// Try nothing but `patches`.
    pub only_patches: bool,
    /// Used where they lie, and not copied.
    pub linked: Vec<PathBuf>,
    pub advice: advice::Settings,
}

#[derive(Clone, Copy)]
pub(crate) enum TrialEvent<'a> {
    /// A step begins. It is a few words, such as `Building: add -O3`.
    Step(&'a str),
    /// So many programs are timed in turns, and this turn begins. The first is 1.
    Turn { programs: usize, turn: usize },
    /// What stays worth knowing, as a sentence.
    Milestone(&'a str),
    /// The trial at this position has its verdict.
    Tried(usize, &'a Trial),
}
