//! The program runs as it would alone, and nothing is lost.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;

use super::*;
use crate::signals::heeding;

#[test]
fn the_program_keeps_its_streams_and_its_exit_status() {
    let place = habits();
    for sampler in SAMPLERS {
        let line = format!("echo in | ./loopbook record {sampler} -- sh -c 'cat; echo out; echo err >&2; exit 7'");
        let (printed, said) = place.run(&line, 7);
        assert_eq!(printed, "in\nout\n");
        assert!(said.starts_with("err\n"), "{said}");
        assert_holds(&said, &["exit status: 7", "before they can be trusted"]);
    }
    let line = "echo again > input; ./loopbook record -q --repeat 2 -- cat < input";
    assert_eq!(place.run(line, 0).0, "again\nagain\n");
    assert!(place.0.path("profile-3/run.loopbook").exists());
}

#[test]
fn it_ends_with_the_plan_and_the_next_command() {
    let (_, said) = habits().run("./loopbook record -o 'my run' -- ./app powers columns", 0);
    assert_holds(&said, &["samples in 'my run'", "Estimated gain"]);
    assert!(said.ends_with("  loopbook build 'my run' --open\n"), "{said}");
}

#[test]
fn a_crash_and_a_signal_leave_what_was_sampled() {
    let place = habits();
    let assert_sampled = || {
        assert!(number(&place.marked_loop(&place.exported("profile"), "habits.c", "divide")["coverage"]) > 80.0);
        fs::remove_dir_all(place.0.path("profile")).unwrap();
    };
    for sampler in SAMPLERS {
        let record = |habit| {
            place.shell(&format!("ulimit -c 0; exec ./loopbook record {sampler} --repeat 2 -- ./app divide {habit}"))
        };
        assert_eq!(record("crash").output().unwrap().status.signal(), Some(11));
        assert_sampled();
        // SIGTERM to loopbook alone, and SIGHUP to its whole process group.
        for (signal, group) in [(15, ""), (1, "-")] {
            let mut recorder = heeding(signal, record("wait"))
                .process_group(0)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            assert_eq!(BufReader::new(recorder.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "waiting");
            place.run(&format!("kill -{signal} {group}{}", recorder.id()), 0);
            assert_eq!(recorder.wait().unwrap().signal(), Some(signal));
            assert_sampled();
        }
    }
}

#[test]
fn a_signal_that_is_ignored_or_that_stops_the_program_acts_as_it_would() {
    let place = habits();
    for sampler in SAMPLERS {
        let script = "kill -HUP $$; (sleep 0.3; echo stopped; kill -CONT $$) & kill -STOP $$; echo continued";
        let (printed, _) = place.run(&format!("trap '' HUP; ./loopbook record {sampler} -- sh -c '{script}'"), 0);
        assert_eq!(printed, "stopped\ncontinued\n");
    }
}

#[test]
fn nothing_is_overwritten_and_no_run_is_wasted() {
    let place = habits();
    place.run("echo mine > notes; ./loopbook record -o profile -- true", 0);
    let before = place.0.files("profile");
    for (line, message) in [
        ("./loopbook record -o profile -- echo ran", "already holds a recording"),
        ("./loopbook record -o notes -- echo ran", "cannot write the recording"),
        ("trap '' XFSZ; ulimit -f 8; ./loopbook record -o small -- echo ran", "a folder with room"),
        ("./loopbook record -o new -- app", "write it as `./app`"),
        ("./loopbook record -o new --sampler ptrace -- ./absent", "cannot run `./absent`"),
    ] {
        let (printed, said) = place.run(line, 2);
        assert_holds(&said, &[message]);
        assert_eq!(printed, "");
    }
    assert_eq!((place.0.files("profile"), place.0.read("notes").as_str()), (before, "mine\n"));
    assert!(!place.0.path("new").exists());

    let (_, said) = place.run("TMPDIR=$PWD ./loopbook record -o late -- sh -c 'echo mine > late/run.loopbook'", 2);
    assert_eq!(place.0.read("late/run.loopbook"), "mine\n");
    place.0.export(said.trim().rsplit("the recording is in ").next().unwrap());
}

#[test]
fn what_is_missing_or_stale_is_said() {
    let place = built("cc -O2 -pthread", "habits.c");
    assert_holds(&place.run("./loopbook record -- ./app divide", 0).1, &["no source lines in app", "-g"]);

    place.build("cc -O2 -g -pthread", "habits.c", "app");
    let hour_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    fs::File::open(place.0.path("app")).unwrap().set_modified(hour_ago).unwrap();
    assert_holds(&place.run("./loopbook record -- ./app divide", 0).1, &["may not be those that ran, in habits.c"]);
    place.0.succeeds(&["build", "profile-2", "--no-kernels", "-d", "site"]);
    let page = &place.marked_loop(&place.exported("profile-2"), "habits.c", "divide")["page"].clone();
    assert_holds(
        &place.0.read(&format!("site/{}", page.as_str().unwrap())),
        &["was changed after the program was built"],
    );
}
