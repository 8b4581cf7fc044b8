//! Shares against the processor time that the programs measure themselves.

use super::*;

/// Through the default sampler, and through the one that takes over when that is refused.
fn assert_split(compiler: &str, source: &str) {
    let place = built(compiler, source);
    place.build("cc", "refuse.c", "refuse");
    for wrapper in ["", "./refuse"] {
        let (printed, said) = place.run(&format!("rm -rf profile; {wrapper} ./loopbook record -- ./app"), 0);
        let is_traced = said.contains("through ptrace");
        assert!(is_traced || wrapper.is_empty(), "{said}");
        let points = if is_traced { 5.0 } else { 2.0 };
        let times = |mark: &str| {
            let mut times: Vec<f64> =
                printed.lines().filter_map(|line| line.strip_prefix(mark)?.trim().parse().ok()).collect();
            times.sort_by(f64::total_cmp);
            times
        };
        let (run, total_s) = (place.exported("profile"), [times("heavy"), times("light")].concat().iter().sum::<f64>());
        assert_eq!(run["threads"], times("heavy").len());
        for mark in ["heavy", "light"] {
            let code = place.marked_loop(&run, source, mark);
            assert_near(number(&code["coverage"]), 100.0 * times(mark).iter().sum::<f64>() / total_s, points);
            let mut sampled: Vec<f64> = list(&code["per_thread_s"]).iter().map(number).collect();
            sampled.sort_by(f64::total_cmp);
            assert_eq!(sampled.len(), times(mark).len());
            for (sampled_s, measured_s) in sampled.into_iter().zip(times(mark)) {
                assert_near(100.0 * sampled_s / number(&run["sampled_s"]), 100.0 * measured_s / total_s, points);
            }
        }
    }
}

#[test]
fn in_c() {
    assert_split("cc -O2 -g -fopenmp", "split.c");
}

#[test]
fn in_rust() {
    assert_split("rustc -O -g", "split.rs");
}

#[test]
#[ignore = "needs g++"]
fn in_cpp() {
    assert_split("g++ -O2 -g -pthread", "split.cpp");
}

#[test]
#[ignore = "needs gfortran"]
fn in_fortran() {
    assert_split("gfortran -O2 -g -fno-inline", "split.f90");
}

/// Where this fails, the other tests have tried `ptrace` twice.
#[test]
#[ignore = "needs a system that allows perf_event_open"]
fn perf_events_are_the_default() {
    assert!(!habits().run("./loopbook record -- ./app divide", 0).1.contains("ptrace"));
}

#[test]
#[ignore = "needs perf"]
fn a_perf_data_gives_loops_while_its_binary_is_at_hand() {
    let place = habits();
    // As the user who runs the tests, and with no copy of the binary in that user's cache.
    let record = |options: &str| {
        let line = format!("perf record -q -N -e cpu-clock -F 999 {options} -o perf.data ./app powers divide");
        assert!(Command::new("sh").args(["-c", &line]).current_dir(place.0.path("")).status().unwrap().success());
        place.exported("perf.data")
    };
    for options in ["", "-g", "--call-graph dwarf"] {
        assert_near(
            number(&place.marked_loop(&record(options), "habits.c", "divide")["coverage"]),
            100.0 * 3.0 / 7.0,
            3.0,
        );
    }
    let run = place.exported("perf.data");
    assert_near(number(&place.marked_loop(&run, "habits.c", "powers")["detail"]["calls"][0]["seconds"]), 0.37, 0.06);

    place.build("cc -O1 -g -pthread", "habits.c", "app");
    assert_holds(&place.0.run(&["advise", "perf.data"]).stderr, &["app (the file is another build", "help:"]);
    let run = place.exported("perf.data");
    assert!(
        list(&run["loops"]).is_empty()
            && list(&run["functions"]).iter().any(|function| function["key"] == "app:Unknown function")
    );
}
