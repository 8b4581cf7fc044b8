//! Every kind of input, read through the library where the export does not show enough.

mod archives;
#[cfg(target_os = "linux")]
mod binaries;
mod cqa;
mod faults;
mod finding;
mod folders;
mod names;
mod producers;
mod readings;
mod saved;
mod tables;
mod threads;

use std::fs;
use std::path::{Path, PathBuf};

use loopbook::profile::{Loop, Report, Timing};
use loopbook::read::{self, Options};
use walkdir::WalkDir;

use crate::sandbox::{Sandbox, project_file, sandbox};

fn fixture(name: &str) -> PathBuf {
    project_file("tests/fixtures/inputs").join(name)
}

fn text_of(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// Each file of a fixture folder, by its path in that folder.
fn files_of(name: &str) -> Vec<(String, Vec<u8>)> {
    let paths = WalkDir::new(fixture(name)).into_iter().map(|entry| entry.unwrap().into_path());
    let relative = |path: &Path| path.strip_prefix(fixture(name)).unwrap().to_string_lossy().replace('\\', "/");
    paths.filter(|path| path.is_file()).map(|path| (relative(&path), fs::read(path).unwrap())).collect()
}

fn copy_folder(name: &str, sandbox: &Sandbox, target: &str) {
    for (path, bytes) in files_of(name) {
        sandbox.write(&format!("{target}/{path}"), bytes);
    }
}

#[track_caller]
fn report_at(path: &Path) -> Report {
    let mut found = read::find(path, Options::default()).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(found.reports.len(), 1, "{}", path.display());
    assert_eq!(found.warnings, [""; 0]);
    found.reports.remove(0)
}

#[track_caller]
fn report_of(contents: impl AsRef<[u8]>) -> Report {
    report_at(&sandbox().write("table", contents).path("table"))
}

/// The first loop with this `id`, and its timing in the first run that has one.
#[track_caller]
fn loop_in(report: &Report, id: u32) -> (&Loop, &Timing) {
    let id = report.loop_ids().find(|&found| report[found].id == id).unwrap();
    (&report[id], report.first_row(id).timing().unwrap())
}

fn parent_of(report: &Report, id: u32) -> Option<u32> {
    loop_in(report, id).0.parent.map(|parent| report[parent].id)
}

#[track_caller]
fn assert_near(value: Option<f64>, expected: f64) {
    assert!(value.is_some_and(|value| (value / expected - 1.0).abs() < 0.005), "{value:?}, expected {expected}");
}
