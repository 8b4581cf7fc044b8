//! Names for reports: short where they can be, distinct, and the same from build to build.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::profile::Report;
use crate::support::files;

/// A folder's name, or a file's without its endings.
pub(crate) fn of_path(path: &Path) -> String {
    let path = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
    let name = if files::is_folder(&path) { path.file_name() } else { path.file_stem() };
    name.map_or("report".into(), |name| files::name(name).trim_end_matches(".tar").to_owned())
}

/// Tells reports of one name apart by the folders that they lie in, and then by their files' endings.
pub(crate) fn qualify(reports: &mut [&mut Report], root: &Path) {
    let folders = |report: &Report| {
        let parent = report.origin.parent().and_then(|parent| parent.strip_prefix(root).ok());
        let folders = parent.into_iter().flatten().map(files::name);
        folders.chain([report.name.as_str().into()]).collect::<Vec<_>>().join("-")
    };
    let ending = |report: &Report| match report.origin.extension() {
        Some(ending) => format!("{}-{}", report.name, files::name(ending)),
        None => report.name.clone(),
    };
    rename_shared(reports, folders);
    rename_shared(reports, ending);
}

fn rename_shared(reports: &mut [&mut Report], rename: impl Fn(&Report) -> String) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    reports.iter().for_each(|report| *counts.entry(report.name.clone()).or_default() += 1);
    for report in reports.iter_mut().filter(|report| counts[&report.name] > 1) {
        report.name = rename(report);
    }
}

/// Numbers the second and later uses of a name: `a`, `a-2`, `a-3`.
pub(crate) fn make_distinct<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut names: Vec<&mut String> = names.collect();
    let mut taken = HashSet::with_capacity(names.len());
    let repeats: Vec<usize> = (0..names.len()).filter(|&index| !taken.insert(names[index].as_str())).collect();
    let mut last_numbers: HashMap<&str, usize> = HashMap::new();
    let mut renamed = Vec::new();
    for index in repeats {
        let number = last_numbers.entry(names[index]).or_insert(1);
        let mut candidates = std::iter::repeat_with(|| {
            *number += 1;
            format!("{}-{number}", names[index])
        });
        renamed.extend(candidates.find(|name| !taken.contains(name.as_str())).map(|name| (index, name)));
    }
    renamed.into_iter().for_each(|(index, name)| *names[index] = name);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_repeats_without_taking_another_name() {
        let mut names = ["a", "a", "a-2", "a", "b"].map(String::from);
        super::make_distinct(names.iter_mut());
        assert_eq!(names, ["a", "a-3", "a-2", "a-4", "b"]);
    }
}
