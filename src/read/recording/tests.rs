use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use super::*;
use crate::profile::{Function, FunctionId, Kind, Loop, LoopId, Run, Timing};
use crate::support::testing::seeded;

/// `main` has a nest of two loops, whose inner one calls `pow`, and then MPI, which calls `memcpy`.
/// Each thread has its seconds in the outer loop, the inner loop, `pow` and `memcpy`.
fn recording(threads: &[[u64; 4]]) -> Recording {
    let names = [("app", "main"), ("libm.so.6", "pow"), ("libmpi.so.40", "MPI_Send"), ("libc.so.6", "memcpy")];
    let function = |(module, name): (&str, &str)| {
        let (key, module) = (format!("{module}:{name}"), Some(module.into()));
        (0, Function { key, name: name.into(), module, listed: true, ..Function::default() })
    };
    let code = |id: u32, parent| (id.into(), Loop { key: format!("app:{id}"), id, parent, ..Loop::default() });
    let own = |code, line: u32| CodeAddress {
        function: 0,
        code,
        address: Some(line.into()),
        line: Some(("app.c".into(), line)),
    };
    let library = |function| CodeAddress { function, ..CodeAddress::default() };
    let thread = |seconds: &[u64; 4]| RecordedThread {
        microseconds: [0, 1, 2, 4].into_iter().zip(seconds.map(|seconds| seconds * 1_000_000)).collect(),
        timeline: vec![Some((1, 100)), None, Some((4, 50))],
        ..RecordedThread::default()
    };
    let wall_s = threads.iter().map(|seconds| seconds.iter().sum::<u64>()).max().unwrap() as f64;
    Recording {
        functions: names.map(function).into(),
        loops: vec![code(1, None), code(2, Some(LoopId(0)))],
        sites: vec![own(Some(0), 10), own(Some(1), 12), library(1), library(2), library(3)],
        stacks: vec![(None, 0), (None, 1), (Some(1), 2), (Some(0), 3), (Some(3), 4)],
        runs: vec![RecordedRun {
            wall_s,
            samples: 1000,
            threads: threads.iter().map(thread).collect(),
            ..RecordedRun::default()
        }],
        ..Recording::default()
    }
}

fn of_loop(run: &Run, index: usize) -> &Timing {
    run.timing(LoopId(index)).unwrap()
}

#[test]
fn threads_give_the_columns() {
    let report = recording(&[[1, 6, 2, 1], [1, 2, 3, 4]]).into_report();
    let (run, inner) = (&report.runs[0], of_loop(&report.runs[0], 1));
    assert_eq!((run.sampled_s, run.profiled_s, run.threads), (Some(20.0), Some(10.0), Some(2)));
    assert_eq!(
        (inner.exclusive.coverage, inner.exclusive.max_s, inner.exclusive.wall_s),
        (Some(40.0), Some(6.0), Some(4.0))
    );
    assert_eq!(
        (inner.threads, inner.load_balance_speedup, &inner.per_thread_s[..]),
        (Some(2), Some(1.5), &[6.0, 2.0][..])
    );
    assert_eq!(inner.time_deviation_s, Some(8.0_f64.sqrt()));
    assert_eq!((of_loop(run, 0).exclusive.coverage, of_loop(run, 0).inclusive.max_s), (Some(10.0), Some(7.0)));
}

#[test]
fn a_library_is_charged_to_the_loop_that_called_it_and_to_the_kind_that_entered_it() {
    let report = recording(&[[1, 4, 2, 3]]).into_report();
    let run = &report.runs[0];
    let calls = |index| {
        let calls = of_loop(run, index).detail.as_ref().unwrap().calls.iter();
        calls.map(|call| (report[call.function].name.as_str(), call.line, call.seconds)).collect::<Vec<_>>()
    };
    assert_eq!([calls(0), calls(1)], [[("MPI_Send", Some(10), 3.0)], [("pow", Some(12), 2.0)]]);
    let kinds: Vec<_> = run.categories.iter().map(|kind| (kind.name.as_str(), kind.percent)).collect();
    assert_eq!(kinds, [("Program", 50.0), ("MPI", 30.0), ("Math", 20.0)]);

    let tree = &run.sampling.as_ref().unwrap().call_tree;
    let pow = tree.iter().find(|node| node.subject == FunctionId(1).into());
    let path = std::iter::successors(pow, |node| Some(&tree[node.parent?])).map(|node| node.seconds);
    assert_eq!(path.collect::<Vec<_>>(), [2.0, 6.0, 10.0, 10.0]);
}

#[test]
fn repetitions_give_medians_and_thread_counts_give_runs() {
    let mut repeated = recording(&[[1, 1, 0, 0]]);
    repeated.runs = [[1, 9, 0, 0], [5, 2, 0, 0], [2, 3, 0, 0]].iter().flat_map(|&it| recording(&[it]).runs).collect();
    let report = repeated.clone().into_report();
    let (run, spread) = (&report.runs[0], of_loop(&report.runs[0], 1).spread.as_deref().unwrap());
    assert_eq!((report.kind, run.wall_s, &run.repetitions_s[..]), (Kind::Stability, Some(7.0), &[10.0, 7.0, 5.0][..]));
    assert_eq!((of_loop(run, 1).exclusive.max_s, spread.min_s, spread.max_s), (Some(3.0), 2.0, 9.0));

    repeated.runs.iter_mut().zip([1, 1, 2]).for_each(|(run, threads)| run.threads_asked = Some(threads));
    let report = repeated.into_report();
    let runs: Vec<_> = report.runs.iter().map(|run| (run.name.as_str(), run.repetitions_s.len())).collect();
    assert_eq!((report.kind, runs), (Kind::MultiRun, vec![("threads_1", 2), ("threads_2", 0)]));
}

#[test]
fn ranks_merge_in_order_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |index: u32, count| {
        let rank = Some(Rank { index, count });
        let recording = Recording { rank, ..recording(&[[0, u64::from(index) + 1, 0, 1]]) };
        std::fs::write(folder.path().join(file_name(rank)), recording.to_bytes()).unwrap();
    };
    (0..40).for_each(|index| write(index, 41));
    let report = read(&files_in(folder.path())).unwrap();
    let run = &report.runs[0];
    assert_eq!((report.loops.len(), run.processes, run.wall_s), (2, Some(40), Some(41.0)));
    assert!(of_loop(run, 1).per_thread_s.iter().copied().eq((1..=40).map(f64::from)));
    assert!(run.remarks[0].text.contains("40 of the job's 41 ranks"));

    write(0, 2);
    assert!(read(&files_in(folder.path())).unwrap_err().cause.contains("another job"));
}

#[test]
fn the_count_of_threads_and_the_timeline_leave_out_a_launcher_and_helpers() {
    let mut job = recording(&[[0, 50, 0, 9], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 20]]);
    job.runs[0].threads.iter_mut().zip([Some(0), Some(1), Some(1), None]).for_each(|(it, rank)| it.rank = rank);
    let run = job.into_report().runs.remove(0);
    let ranks: Vec<_> = run.sampling.as_ref().unwrap().timelines.iter().map(|it| it.rank).collect();
    assert_eq!((run.workers().unwrap(), ranks), ("2 processes".into(), vec![Some(0), Some(1)]));
    assert_eq!(run.timing(FunctionId(3)).unwrap().threads, Some(2));
}

#[test]
fn many_threads_that_took_turns_are_counted_but_a_few_helpers_are_not() {
    let started = |joined| {
        let mut crowded = recording(&[[1; 4], [1; 4]]);
        crowded.runs[0].threads.iter_mut().for_each(|thread| thread.joined = joined);
        crowded.into_report().runs[0].started_threads
    };
    assert_eq!([started(2), started(127)], [None, Some(256)]);
}

#[test]
fn lost_samples_missed_threads_and_a_busy_machine_are_noted() {
    let notes = |change: fn(&mut RecordedRun)| {
        let mut recording = recording(&[[1; 4]]);
        let run = &mut recording.runs[0];
        (run.user_s, run.kernel_s, run.asleep_s) = (Some(4.0), Some(0.0), Some(0.0));
        change(run);
        warnings(&recording.into_report()).iter().map(|&(title, _)| title).collect::<String>()
    };
    assert_eq!(notes(|run| (run.wall_s, run.asleep_s) = (9.0, Some(5.0))), "");
    assert_eq!(notes(|run| run.wall_s = 9.0), "The machine was busy");
    assert_eq!(notes(|run| run.lost = 3), "Samples were lost");
    assert_eq!(notes(|run| run.user_s = Some(8.0)), "Some time escaped the samples");
}

#[test]
fn a_newer_format_and_a_cut_file_are_refused() {
    let bytes = recording(&[[1; 4]]).to_bytes();
    assert_eq!(Recording::from_bytes(&bytes), Ok(recording(&[[1; 4]])));
    assert!(Recording::from_bytes(b"loopbook recording 2\n").unwrap_err().cause.contains("format 2"));
    assert!((0..bytes.len()).step_by(7).all(|end| Recording::from_bytes(&bytes[..end]).is_err()));
}

/// A field that is renamed in the model would otherwise be dropped without a word.
#[test]
fn every_field_of_format_1_is_still_read() {
    fn assert_holds(now: &Value, stored: &Value, key: &str) {
        match stored {
            Value::Object(fields) => fields.iter().for_each(|(key, field)| assert_holds(&now[key], field, key)),
            Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| assert_holds(&now[at], item, key)),
            _ => assert_eq!(now, stored, "in `{key}`"),
        }
    }
    let bytes = include_bytes!("../../../tests/fixtures/stored/recording-1/run.loopbook");
    let stored = serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[MAGIC.len() + 2..])).unwrap();
    assert_holds(&serde_json::to_value(Recording::from_bytes(bytes).unwrap()).unwrap(), &stored, "");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn wrong_numbers_are_refused_or_give_shares_that_add_up(edits in prop::collection::vec((any::<Index>(), b'0'..=b'9'), 1..4)) {
        let mut json = serde_json::to_vec(&recording(&[[1, 6, 2, 1], [1, 2, 3, 4]])).unwrap();
        let digits: Vec<usize> = (0..json.len()).filter(|&at| json[at].is_ascii_digit()).collect();
        edits.into_iter().for_each(|(at, digit)| json[*at.get(&digits)] = digit);
        let changed = serde_json::from_slice::<Recording>(&json).ok();
        if let Some(recording) = changed.and_then(|it| Recording::from_bytes(&it.to_bytes()).ok()) {
            let run = &recording.into_report().runs[0];
            let total: f64 = run.functions.iter().flatten().filter_map(|timing| timing.inclusive.coverage).sum();
            prop_assert!((total - 100.0).abs() < 1e-6, "{total}");
        }
    }
}
