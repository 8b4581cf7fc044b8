use super::*;
use crate::profile::{Activity, CategoryKind, Function, Run, Sampling, Timeline};

/// A slot of 0.1 s for each letter: `s` and `k` are the program's functions, `w` waits, `m` is in MPI and `.` sleeps.
fn thread(rank: Option<u32>, letters: &str) -> Timeline {
    let slot = |letter| {
        let function = "skwm".find(letter)?;
        let category =
            [CategoryKind::Program, CategoryKind::Program, CategoryKind::OpenMp, CategoryKind::Mpi][function];
        Some(Activity { subject: FunctionId(function).into(), category, percent: 100 })
    };
    Timeline { rank, slot_s: 0.1, slots: letters.chars().map(slot).collect() }
}

/// The summary, and what each lane says of itself.
fn shown(timelines: impl IntoIterator<Item = Timeline>) -> (String, Vec<String>) {
    let functions = ["setup", "kernel", "gomp_barrier_wait", "MPI_Wait"];
    let functions = functions.map(|name| Function { name: name.into(), ..Function::default() }).into();
    let sampling = Sampling { timelines: timelines.into_iter().collect(), ..Sampling::default() };
    let (report, run) =
        (Report { functions, ..Report::default() }, Run { sampling: Some(sampling.into()), ..Run::default() });
    let schedule = Schedule::new(&report, &run).unwrap();
    (summary(&report, &schedule).to_string(), lanes(&schedule).into_iter().map(|lane| lane.hint.text).collect())
}

#[test]
fn a_serial_phase_is_found_whether_the_others_spin_or_sleep() {
    let (summary, lanes) = shown([thread(None, "kssssskkkk"), thread(None, "kww...kkkk")]);
    assert!(
        summary.starts_with("The longest serial phase lasts from 0.10 s to 0.60 s, chiefly in setup."),
        "{summary}"
    );
    assert!(summary.contains("Thread 2 spends 50 % of the run waiting"), "{summary}");
    assert_eq!(
        lanes,
        ["Thread 1. Working alone: 50 %. Working: 50 %", "Thread 2. Working: 50 %. Waiting for other threads: 20 %"]
    );
}

#[test]
fn one_thread_has_no_serial_phase() {
    assert_eq!(shown([thread(None, "sskk")]), (String::new(), vec!["Thread 1. Working: 100 %".to_owned()]));
}

#[test]
fn hundreds_of_threads_share_lanes() {
    let (summary, lanes) = shown((0..256).map(|at| thread(None, if at == 0 { "sskk" } else { "wwkk" })));
    assert!(summary.contains("from 0 s to 0.20 s, chiefly in setup"), "{summary}");
    assert_eq!(lanes.len(), 17);
    assert!(lanes[0].starts_with("All 256 threads.") && lanes[16].starts_with("Threads 241–256."), "{lanes:?}");
}

#[test]
fn ranks_are_sorted_and_put_on_one_grid_of_time() {
    let coarse = Timeline { slot_s: 0.2, ..thread(Some(0), "km") };
    let (_, lanes) = shown([thread(Some(1), "kkkk"), coarse]);
    assert_eq!(lanes, ["Rank 0. Working: 50 %. In MPI: 50 %", "Rank 1. Working alone: 50 %. Working: 50 %"]);
}

#[test]
fn a_phase_is_serial_within_each_rank_and_no_lane_splits_two_ranks() {
    let job = |ranks: u32| (0..ranks * 8).map(|at| thread(Some(at / 8), if at % 8 == 0 { "sskk" } else { "wwkk" }));
    let (summary, lanes) = shown(job(4));
    assert!(
        summary.contains("from 0 s to 0.20 s") && lanes[6].starts_with("Rank 1, threads 3–4."),
        "{summary} {lanes:?}"
    );
    assert!(shown(job(100)).1[13].starts_with("Ranks 96–99."));
}
