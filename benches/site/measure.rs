//! Runs a program, and notes its time and its peak memory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use loopbook::support;
use walkdir::{DirEntry, WalkDir};

pub(crate) const LOOPBOOK: &str = env!("CARGO_BIN_EXE_loopbook");
pub(crate) const BUILD: [&str; 4] = [LOOPBOOK, "build", "--no-kernels", "--quiet"];

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub mebibytes: f64,
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().expect("files lie in folders")).expect("the folder can be made");
    fs::write(path, contents).expect("the file can be written");
}

/// Removes `folder`, and lets the disk settle so that the next build does not pay for the last.
pub(crate) fn clear(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).expect("the folder can be removed");
    }
    Command::new("sync").status().expect("sync runs");
}

/// Runs `command` in `folder`, under GNU time.
pub(crate) fn cost(folder: &Path, command: &[&str]) -> Cost {
    let started = Instant::now();
    let mut timed = Command::new("time");
    let output = timed.args(["-f", "%M"]).args(command).current_dir(folder).stdout(Stdio::null()).output();
    let seconds = started.elapsed().as_secs_f64();
    let output = output.expect("GNU time is on the PATH");
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {messages}");
    let kibibytes: f64 = messages.lines().last().and_then(|line| line.parse().ok()).expect("time prints the peak");
    Cost { seconds, mebibytes: kibibytes / 1024.0 }
}

/// The cost of a build into an empty folder.
pub(crate) fn fresh(folder: &Path, command: &[&str]) -> Cost {
    clear(&folder.join("book"));
    cost(folder, command)
}

pub(crate) fn median(costs: &[Cost]) -> Cost {
    Cost {
        seconds: middle(costs.iter().map(|cost| cost.seconds)),
        mebibytes: middle(costs.iter().map(|cost| cost.mebibytes)),
    }
}

pub(crate) fn middle(values: impl IntoIterator<Item = f64>) -> f64 {
    support::median(values).expect("there are values")
}

/// In the order of their names.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

/// The size of each file below `folder` whose name ends so.
pub(crate) fn sizes(folder: &Path, ending: &str) -> Vec<u64> {
    let named = files_below(folder).filter(|file| file.to_string_lossy().ends_with(ending));
    named.map(|file| file.metadata().expect("the file is there").len()).collect()
}

/// How many pages a site has, and their mean size in kilobytes.
pub(crate) fn pages(site: &Path) -> (usize, f64) {
    let sizes = sizes(site, ".html");
    (sizes.len(), sizes.iter().sum::<u64>() as f64 / sizes.len() as f64 / 1000.0)
}
