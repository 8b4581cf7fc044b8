//! Takes source text from a checkout, for reports that hold none.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::profile::{Report, SourceExcerpt};
use crate::support::error::{Error, Result};
use crate::support::files;

/// Lines shown before and after a loop.
const CONTEXT: u32 = 2;

/// Gives each loop without source its lines from `root`. Returns a warning for each file name that is ambiguous.
pub(super) fn attach(report: &mut Report, root: &Path) -> Result<Vec<String>> {
    if !root.is_dir() {
        return Err(Error::new(format!("the source-root {} is not a folder", root.display())));
    }
    let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(files::is_visible) {
        let entry = entry.map_err(Error::new)?;
        if entry.file_type().is_file() {
            by_name.entry(files::name(entry.file_name()).into()).or_default().push(entry.into_path());
        }
    }

    let mut wanted: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for id in report.loop_ids() {
        if let Some(place) = &report[id].place {
            wanted.entry(place.file.clone()).or_default().push((id, place.clone()));
        }
    }
    let mut warnings = Vec::new();
    for (file, loops) in wanted {
        let candidates = by_name.get(loops[0].1.file_name()).map_or(&[][..], Vec::as_slice);
        let path = match closest(&file, candidates)[..] {
            [] => continue,
            [path] => path,
            [first, second, ..] => {
                let (first, second) = (first.display(), second.display());
                warnings.push(format!("{file} may be {first} or {second}, so no source is shown; narrow source-root"));
                continue;
            }
        };
        report.stated.source_paths.insert(file.clone(), files::relative(path, root));
        let text = files::read_text(path)?;
        let lines: Vec<&str> = text.lines().collect();
        for (id, place) in loops {
            let numbers = place.first.saturating_sub(CONTEXT).max(1)..=place.last.saturating_add(CONTEXT);
            let lines: Vec<_> = numbers.map_while(|n| Some((n, (*lines.get(n as usize - 1)?).to_owned()))).collect();
            if report[id].listing.source.is_empty() && !lines.is_empty() {
                report[id].listing.source.push(SourceExcerpt { is_newer: false, file: file.clone(), lines });
            }
        }
    }
    Ok(warnings)
}

/// The candidates that share the longest tail of folders with `file`.
fn closest<'a>(file: &str, candidates: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let shared = |path: &PathBuf| path.iter().rev().zip(file.rsplit('/')).take_while(|(a, b)| a == b).count();
    let longest = candidates.iter().map(shared).max();
    candidates.iter().filter(|path| Some(shared(path)) == longest).collect()
}
