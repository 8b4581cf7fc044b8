//! The user's files, and what is left afterwards.

use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use super::*;
use crate::signals::heeding;

const WRONG: [(&str, &str); 1] = [("1.25", "1.5")];

#[test]
fn no_path_or_link_leads_a_command_to_the_users_files() {
    let scene = scene();
    let project = scene.0.path("project").display().to_string();
    scene.0.write("outside/log.txt", "theirs").write("project/inner/log.txt", "theirs");
    scene.0.write("project/make.sh", format!("cd {project} && {BUILD}\n"));
    symlink(scene.0.path("outside"), scene.0.path("project/out")).unwrap();
    symlink(scene.0.path("project/inner"), scene.0.path("project/in")).unwrap();
    symlink(&project, scene.0.path("alias")).unwrap();
    let run = format!("{}/app | tee in/log.txt out/log.txt ../log.txt $PWD/app.c", scene.0.path("alias").display());
    let trials = scene.with_patches(&["--build", "sh make.sh", "--run", &run], &WRONG);
    assert_eq!(verdicts(&trials), ["different-output"]);
    assert!(scene.0.read("outside/log.txt") == "theirs" && !scene.0.path("log.txt").exists());
}

#[test]
fn a_stale_program_is_never_used_but_a_library_without_source_is() {
    let scene = scene();
    scene.shell(&format!("{BUILD} && echo 'int given;' | cc -xc -c - -o given.o"));
    let build = format!("test -e app || {BUILD}");
    assert_eq!(verdicts(&scene.with_patches(&["--build", &build, "--run", "./app"], &WRONG)), ["different-output"]);
    let build = format!("test app -nt app.c || {BUILD} given.o");
    assert_eq!(verdicts(&scene.with_patches(&["--build", &build, "--run", "./app"], &WRONG)), ["different-output"]);
}

#[test]
fn what_cannot_be_tried_is_refused_with_its_cause() {
    let scene = scene();
    let outside = format!("cc app.c -o {}", scene.0.path("app").display());
    for (build, run, part) in [
        (&*outside, "./app", "outside this folder"),
        ("cc missing.c", "./app", "missing.c"),
        ("true", "./app", "made no program"),
        (BUILD, "./app; exit 4", "exit status 4"),
        (BUILD, "echo", "uses no program or library that the build made"),
    ] {
        scene.refuses(&["--build", build, "--run", run], part);
    }
    assert!(!scene.0.path("app").exists() && !scene.0.path("results").exists());
    let commands = ["--build", BUILD, "--run", "./app"];
    scene.refuses(&commands[..2], "under [try] in book.toml");
    scene.refuses(&[&commands[..], &["--check", "false"]].concat(), "rejects the program as it is");
    scene.refuses(&[&commands[..], &["--patch", "app.c"]].concat(), "unified diff");
    scene.0.write("project/old/CMakeCache.txt", "CMAKE_CACHEFILE_DIR:INTERNAL=/build\n");
    scene.refuses(&["--build", "test -e old/CMakeCache.txt", "--run", "./app"], "CMake would build in /build");
    scene.0.write("project/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/sources\n");
    scene.refuses(&commands, "for the sources in /sources");
    scene.0.write("results/notes.txt", "theirs");
    scene.refuses(&commands, "not empty");
}

#[test]
fn a_signal_keeps_the_finished_trials_and_leaves_no_process_or_copy() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let scene = scene();
        let mark = scene.0.path("straggler");
        let hang = format!(
            "if (!fork()) {{ setsid(); FILE *mark = fopen({mark:?}, \"w\"); fprintf(mark, \"%d\", getpid()); fclose(mark); }} pause();"
        );
        let options = scene.patches(&[("usleep(wait);", "broken"), ("usleep(wait);", &hang)]);
        let mut command = heeding(number, scene.command(&["--build", BUILD, "--run", "./app"]));
        let mut child = command.args(options).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let straggler = loop {
            match std::fs::read_to_string(&mark) {
                Ok(id) if !id.is_empty() => break id,
                _ => assert!(child.try_wait().unwrap().is_none(), "it ended before the second trial"),
            }
            std::thread::sleep(Duration::from_millis(10));
        };
        scene.shell(&format!("kill -{name} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(!std::path::Path::new("/proc").join(straggler).exists());
        assert_eq!(std::fs::read_dir(scene.0.path("tmp")).unwrap().count(), 0);
        let trials: Value = serde_json::from_str(&scene.0.read("results/trials.json")).unwrap();
        assert_eq!(verdicts(&trials), ["does-not-build"]);
    }
}
