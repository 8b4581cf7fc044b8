//! A temporary folder to write inputs into and run `loopbook` in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A file of the project, such as `content/amg-gcc-loops.txt`.
pub(crate) fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A pasted loops table. Each row gives a loop's id, place, function, coverage, seconds and vectorization ratio.
pub(crate) fn loops_table(rows: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let header = "Loop id\tSource Location\tSource Function\tCoverage run_0 (%)\tTime w.r.t. Wall Time run_0 (s)\t\
                  Vectorization Ratio (%)\n";
    rows.into_iter().fold(header.to_owned(), |table, row| table + row.as_ref() + "\n")
}

pub(crate) fn sandbox() -> Sandbox {
    Sandbox(TempDir::new().unwrap())
}

impl Sandbox {
    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    /// Copies a file of the project to `path`.
    pub(crate) fn copy(&self, from: &str, path: &str) -> &Self {
        self.write(path, fs::read(project_file(from)).unwrap())
    }

    /// The same for all the files below a folder.
    pub(crate) fn copy_folder(&self, from: &str, path: &str) -> &Self {
        self.files(project_file(from).to_str().unwrap())
            .iter()
            .fold(self, |it, (file, bytes)| it.write(&format!("{path}/{file}"), bytes))
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Every file below `folder`, by its path there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path(folder)).into_iter().flatten();
        let files = entries.map(|entry| entry.into_path()).filter(|path| path.is_file());
        files
            .map(|path| (loopbook::support::files::relative(&path, &self.path(folder)), fs::read(path).unwrap()))
            .collect()
    }

    /// `LOOPBOOK` names another build to test, such as a release.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(std::env::var_os("LOOPBOOK").unwrap_or(env!("CARGO_BIN_EXE_loopbook").into()));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn succeeds(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "{arguments:?}: {}", ran.stderr);
        ran.stdout
    }

    /// Runs a command that must exit 2 with a message that holds each of `parts`.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &[&str], parts: &[&str]) {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(2), "{arguments:?}: {}", ran.stderr);
        parts.iter().for_each(|part| assert!(ran.stderr.contains(part), "no `{part}` in: {}", ran.stderr));
    }

    #[track_caller]
    pub(crate) fn export(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(&["export", path, "--format", "json"])).unwrap()
    }
}
