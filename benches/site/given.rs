//! Reports that are given: recordings, `perf.data` files, binaries or any other.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{LOOPBOOK, write};
use crate::wide::Input;

pub(crate) fn inputs(reports: &[String]) -> impl Iterator<Item = Input> {
    reports.iter().map(|path| {
        let diff = Command::new(LOOPBOOK).args(["diff", path, path]).output().expect("loopbook starts");
        let original = path.clone();
        let write_reports = Box::new(move |content: &Path| copy(&original, content));
        Input { name: path.clone(), least_pages: 1, is_timed: diff.status.success(), write_reports }
    })
}

/// The benchmark changes a report's date, so it works on a copy. A book finds a binary only if book.toml names it.
fn copy(original: &str, content: &Path) -> PathBuf {
    let copy = content.join(Path::new(original).file_name().expect("a report has a name"));
    assert!(Command::new("cp").args(["-RL", original]).arg(&copy).status().expect("cp starts").success());
    let path = toml::Value::from(copy.to_string_lossy().into_owned());
    write(&content.with_file_name("book.toml"), format!("report = [{{ path = {path} }}]"));
    copy
}
