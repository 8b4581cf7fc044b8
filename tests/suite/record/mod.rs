//! `loopbook record`, on the programs in tests/programs, as a user without privileges.
//!
//! The programs work for a fixed processor time, so the figures hold on a busy machine.
//! The ignored tests need g++, gfortran, Open MPI or perf, and a system that allows `perf_event_open`.

mod accuracy;
mod behaviour;
mod figures;
mod ranks;

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::sandbox::{Sandbox, project_file, sandbox};

const NOBODY: u32 = 65534;
/// The default, and the one that takes its place.
const SAMPLERS: [&str; 2] = ["", "--sampler ptrace"];

/// A folder that holds `./loopbook`, and `./app` as `compiler` builds it from `source`.
struct Workplace(Sandbox);

fn built(compiler: &str, source: &str) -> Workplace {
    let folder = sandbox();
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
    // Another user may not be able to reach the original.
    let (from, to) = (env!("CARGO_BIN_EXE_loopbook"), folder.path("loopbook"));
    assert!(fs::hard_link(from, &to).is_ok() || Command::new("cp").arg(from).arg(&to).status().unwrap().success());
    let workplace = Workplace(folder);
    workplace.build(compiler, source, "app");
    workplace
}

fn habits() -> Workplace {
    built("cc -O2 -g -pthread", "habits.c")
}

impl Workplace {
    fn build(&self, compiler: &str, source: &str, program: &str) {
        self.0.copy(&format!("tests/programs/{source}"), source);
        let line = format!("{compiler} {} -o {program} -lm", self.0.path(source).display());
        // Where rustup picks the compiler, it does so by the folder.
        let line = line.replace("-o ", &format!("-o {}/", self.0.path("").display()));
        assert!(Command::new("sh").args(["-c", &line]).current_dir(project_file("")).status().unwrap().success());
    }

    fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.0.path("")).stdin(Stdio::null());
        shell.env("HOME", self.0.path("")).env("OMP_NUM_THREADS", "2").env("OMP_WAIT_POLICY", "passive");
        if fs::metadata(self.0.path("")).unwrap().uid() == 0 {
            shell.uid(NOBODY).gid(NOBODY);
        }
        shell
    }

    /// The standard output and the standard error of a line that must end with `status`.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.shell(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {stderr}");
        (stdout, stderr)
    }

    /// The exported run of a new recording.
    #[track_caller]
    fn record(&self, options: &str, command: &str) -> Value {
        self.run(&format!("rm -rf profile; ./loopbook record {options} -- {command}"), 0);
        self.exported("profile")
    }

    fn exported(&self, path: &str) -> Value {
        self.0.export(path)["reports"][0]["runs"][0].take()
    }

    /// The line of `source` that ends in a comment of this one word.
    fn line(&self, source: &str, mark: &str) -> u64 {
        let has_mark = |line: &str| line.trim_end_matches(" */").ends_with(&format!(" {mark}"));
        1 + self.0.read(source).lines().position(has_mark).unwrap() as u64
    }

    /// The hottest innermost loop around a marked line.
    #[track_caller]
    fn marked_loop<'a>(&self, run: &'a Value, source: &str, mark: &str) -> &'a Value {
        let line = self.line(source, mark) as f64;
        let around = |code: &&Value| {
            code["file"] == source && (number(&code["first_line"])..=number(&code["last_line"])).contains(&line)
        };
        let loops = list(&run["loops"]).iter().filter(around);
        loops
            .max_by(|a, b| number(&a["coverage"]).total_cmp(&number(&b["coverage"])))
            .unwrap_or_else(|| panic!("no loop `{mark}` in {run}"))
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}
