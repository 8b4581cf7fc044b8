//! Lists what may be a report below a path, in order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::reader::Reader;
use super::readers::READERS;

use crate::support::error::{Error, InFile, Result};
use crate::support::files;

pub(crate) enum Candidate {
    File(PathBuf),
    Folder(PathBuf, &'static dyn Reader),
}

pub(crate) fn candidates(root: &Path) -> Result<Vec<Candidate>> {
    let real_root = root.canonicalize().in_file(root)?;
    // A report's first page stands for the report.
    if let Some(folder) = real_root.parent().filter(|_| root.ends_with("index.html")).and_then(claimed) {
        return Ok(vec![folder]);
    }
    let mut found = Vec::new();
    let mut visited = HashSet::new();
    let mut entries =
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(files::is_visible);
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => return Err(Error::new(error)),
        };
        let path = entry.path();
        let needs_naming = || READERS.iter().any(|reader| reader.needs_naming(path));
        if entry.file_type().is_file() && (entry.depth() == 0 || !needs_naming()) {
            found.push(Candidate::File(path.to_owned()));
        } else if entry.file_type().is_dir() {
            let real = path.canonicalize().in_file(path)?;
            let is_output = path.ends_with("__MACOSX") || files::is_generated(path);
            if (entry.depth() > 0 && (is_output || real_root.starts_with(&real))) || !visited.insert(real) {
                entries.skip_current_dir();
                continue;
            }
            if let Some(folder) = claimed(path) {
                found.push(folder);
                entries.skip_current_dir();
            }
        }
    }
    Ok(found)
}

fn claimed(folder: &Path) -> Option<Candidate> {
    let reader = READERS.iter().find(|reader| reader.claims_folder(folder))?;
    Some(Candidate::Folder(folder.to_owned(), *reader))
}
