//! The files that a pattern of book.toml names. `glob::glob` would pass over those whose names are not UTF-8.

use std::path::{Path, PathBuf};

use glob::Pattern;
use walkdir::WalkDir;

use crate::support::error::{Error, Result};
use crate::support::files;

/// In the order of their paths.
pub(crate) fn expand(root: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let mut paths = vec![root.to_owned()];
    let mut parts = Path::new(pattern).iter().map(files::name).peekable();
    while let Some(part) = parts.next() {
        if !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| path.push(&*part));
            continue;
        }
        let wanted = Pattern::new(&part)
            .map_err(|error| Error::new(format!("`{pattern}` is not a valid pattern: {}", error.msg)))?;
        let is_deep = part == "**";
        let (least, most) = if is_deep { (usize::from(parts.peek().is_none()), usize::MAX) } else { (1, 1) };
        let mut found = Vec::new();
        for folder in paths.iter().filter(|path| path.join(".").is_dir()) {
            let start = folder.join(".");
            for entry in WalkDir::new(&start).min_depth(least).max_depth(most).follow_links(is_deep) {
                let entry = match entry {
                    Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                    entry => entry.map_err(Error::new)?,
                };
                if if is_deep { entry.file_type().is_dir() } else { wanted.matches(&files::name(entry.file_name())) } {
                    found.push(folder.join(entry.path().strip_prefix(&start).unwrap_or(entry.path())));
                }
            }
        }
        paths = found;
    }
    paths.retain(|path| if pattern.ends_with('/') { path.is_dir() } else { path.exists() });
    paths.sort();
    paths.dedup();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_pattern_names_files_at_any_depth_in_order() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("a/b")).unwrap();
        ["z.log", "a/y.log", "a/b/x.log", "a/x.txt"].iter().for_each(|it| fs::write(root.path().join(it), "").unwrap());
        let names = |pattern| {
            let paths = expand(root.path(), pattern).unwrap();
            paths.iter().map(|path| files::relative(path, root.path())).collect::<Vec<_>>()
        };
        assert_eq!(names("**/*.log"), ["a/b/x.log", "a/y.log", "z.log"]);
        assert_eq!(names("*/[xy].???"), ["a/x.txt", "a/y.log"]);
        assert_eq!([names("a/**"), names("a/*/"), names("*/b")], [["a/b"]; 3]);
        assert_eq!(names("c/*"), [""; 0]);
        assert!(expand(root.path(), "a**").is_err());
    }
}
