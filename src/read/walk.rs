//! Lists what may be a report below a path, in order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::readers::READERS;

use crate::support::error::Result;
use crate::support::files;

pub(crate) enum Candidate {
    File(PathBuf),
    Folder(PathBuf, &'static dyn Reader),
}

pub(crate) fn candidates(root: &Path) -> Result<Vec<Candidate>> {
    let real_root = files::real(root)?;
    // A report's first page stands for the report.
    if let Some(folder) = real_root.parent().filter(|_| root.ends_with("index.html")).and_then(claimed) {
        return Ok(vec![folder]);
    }
    let (mut found, mut visited) = (Vec::new(), HashSet::new());
    let mut waiting = vec![root.to_owned()];
    while let Some(path) = waiting.pop() {
        let is_below = path != root;
        if files::is_file(&path) {
            let needs_naming = is_below && READERS.iter().any(|reader| reader.needs_naming(&path));
            found.extend((!needs_naming).then_some(Candidate::File(path)));
        } else if files::is_folder(&path) {
            let real = files::real(&path)?;
            let is_output = path.ends_with("__MACOSX") || files::is_generated(&path);
            if (is_below && (is_output || real_root.starts_with(&real))) || !visited.insert(real) {
                continue;
            }
            match claimed(&path) {
                Some(folder) => found.push(folder),
                None => waiting.extend(files::list(&path)?.into_iter().rev().filter(|it| !files::is_hidden(it))),
            }
        } else if !path.is_symlink() {
            // A pipe or a link that leads nowhere is passed over, but not a file that we may not look at.
            files::real(&path)?;
        }
    }
    Ok(found)
}

fn claimed(folder: &Path) -> Option<Candidate> {
    let reader = READERS.iter().find(|reader| reader.claims_folder(folder))?;
    Some(Candidate::Folder(folder.to_owned(), *reader))
}
