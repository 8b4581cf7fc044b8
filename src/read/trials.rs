//! Finds the files that `loopbook try` saves. They are no reports, and a later layer reads them.

use std::path::{Path, PathBuf};

use super::start::Start;

pub(crate) const TRIALS_FILE: &str = "trials.json";

#[derive(Debug)]
pub(crate) struct TrialsFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Under its own name it counts even if it is cut short. Another program's `trials.json` does not.
pub(super) fn is_trials(file: &Path, start: &Start) -> bool {
    let has = |key: &str| {
        let key = format!("\"{key}\"");
        start.text.split(&key).skip(1).any(|rest| rest.trim_start().starts_with(':'))
    };
    let is_named = file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(TRIALS_FILE));
    let is_ours = start.text.trim_start().starts_with('{') && has("format") && has("baseline") && !has("reports");
    (is_ours && (is_named || has("arguments_hash"))) || (is_named && file.with_file_name("baseline").is_dir())
}
