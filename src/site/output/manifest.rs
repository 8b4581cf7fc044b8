//! The list of the files that loopbook wrote into an output folder.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use super::missing_is_fine;
use crate::support::error::{Error, InFile, Result};

const FILE_NAME: &str = ".loopbook-files";

/// Whether an address names a file inside the site that is neither Git's nor our own bookkeeping.
pub(super) fn stays_inside(address: &str) -> bool {
    let is_plain =
        Path::new(address).components().all(|part| matches!(part, Component::Normal(name) if name != ".git"));
    is_plain && !address.is_empty() && !address.starts_with(super::MARKER) && !address.contains(['\n', '\r'])
}

pub(super) fn read(root: &Path) -> Result<HashSet<String>> {
    let path = root.join(FILE_NAME);
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.in_file(&path)?,
    };
    if let Some(index) = text.lines().position(|line| !stays_inside(line)) {
        let error = Error::new("this entry is not a file of the site").help("remove the line");
        return Err(error.in_file(path).at_line(index + 1));
    }
    Ok(text.lines().map(str::to_owned).collect())
}

/// Replaces the manifest in one step, so that it is never cut short.
pub(super) fn write<'a>(root: &Path, staging: &Path, files: impl Iterator<Item = &'a String>) -> Result<()> {
    let (draft, path) = (staging.join(FILE_NAME), root.join(FILE_NAME));
    let text: String = files.flat_map(|file| [file, "\n"]).collect();
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).in_file(&path)
}

pub(super) fn remove(root: &Path) -> Result<()> {
    let path = root.join(FILE_NAME);
    missing_is_fine(fs::remove_file(&path)).in_file(&path)
}
