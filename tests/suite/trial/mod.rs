//! `loopbook try`, as users run it. Verdicts are asserted only where the margin is wide.
//!
//! The ignored tests time programs, and need Make, CMake, Cargo and `patch`.

mod builds;
mod safety;
mod verdicts;

use std::process::Command;

use serde_json::Value;

use crate::sandbox::{Sandbox, sandbox};

const BUILD: &str = "cc -O1 -fopenmp app.c -o app";
/// It waits, so that its time does not depend on the machine.
const APP: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    int wait = 60000;
    double result = 1.25;
    usleep(wait);
    printf("result %.4f\n", result);
    fprintf(stderr, "process %d\n", getpid());
    return 0;
}
"#;

/// The user's folder is `project`. Beside it are `results` and `tmp`, the folder for temporary files.
struct Scene(Sandbox);

fn scene() -> Scene {
    let scene = Scene(sandbox());
    scene.0.write("project/app.c", APP);
    std::fs::create_dir(scene.0.path("tmp")).unwrap();
    scene
}

impl Scene {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.command(&[&["try", "-o", "../results"], arguments].concat());
        command.current_dir(self.0.path("project")).env("TMPDIR", self.0.path("tmp")).env("OMP_NUM_THREADS", "1");
        command
    }

    /// Gives its standard output and standard error. It must leave the user's files as they were, and no copy.
    #[track_caller]
    fn run(&self, arguments: &[&str], status: i32) -> [String; 2] {
        let before = self.0.files("project");
        let output = self.command(arguments).output().unwrap();
        let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{}", printed[1]);
        assert!(before == self.0.files("project"), "the user's files were changed");
        assert_eq!(std::fs::read_dir(self.0.path("tmp")).unwrap().count(), 0);
        printed
    }

    #[track_caller]
    fn trials(&self, arguments: &[&str]) -> Value {
        _ = std::fs::remove_dir_all(self.0.path("results"));
        serde_json::from_str(&self.run(&[arguments, &["--format", "json"]].concat(), 0)[0]).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &[&str], part: &str) {
        let [_, message] = self.run(arguments, 2);
        assert!(message.contains(part), "no `{part}` in: {message}");
        assert!(!self.0.path("results/trials.json").exists());
    }

    /// Tries only patches of app.c, each of which replaces one text by another.
    #[track_caller]
    fn with_patches(&self, arguments: &[&str], changes: &[(&str, &str)]) -> Value {
        let options = self.patches(changes);
        self.trials(&[arguments, &Vec::from_iter(options.iter().map(String::as_str))].concat())
    }

    fn patches(&self, changes: &[(&str, &str)]) -> Vec<String> {
        let source = self.0.read("project/app.c");
        let option = |(position, &(old, new)): (usize, &(&str, &str))| {
            let changed = source.replace(old, new);
            let mut options = diffy::DiffOptions::new();
            let patch = options.set_original_filename("a/app.c").set_modified_filename("b/app.c");
            self.0.write(&format!("{position}.patch"), patch.create_patch(&source, &changed).to_string());
            format!("--patch=../{position}.patch")
        };
        changes.iter().enumerate().map(option).chain(["--only-patches".into()]).collect()
    }

    /// Runs a line in the user's folder, as they would.
    #[track_caller]
    fn shell(&self, line: &str) -> String {
        let output = Command::new("sh").args(["-c", line]).current_dir(self.0.path("project")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

/// The verdict of the first trial of each of the user's patches, in their order.
fn verdicts(trials: &Value) -> Vec<&str> {
    (0..).map_while(|position| of_patch(trials, position)?["verdict"].as_str()).collect()
}

fn of_patch(trials: &Value, position: usize) -> Option<&Value> {
    trials["trials"].as_array()?.iter().find(|trial| trial["user_patch"] == format!("{position}.patch"))
}
