//! `loopbook record` beside `perf`, and the merging of many ranks. docs/recording.md has the method and the results.
//!
//! `cargo bench --bench record [-- COMMAND...]` needs a C compiler, perf and GNU time. A command runs in an empty
//! folder, so its paths must be absolute.

#[allow(dead_code, reason = "the other benchmark uses the rest")]
#[path = "../site/measure.rs"]
mod measure;

use std::fs;
use std::path::Path;
use std::process::Command;

use loopbook::record::{Rank, Recording};
use measure::{BUILD, LOOPBOOK, clear, cost, median, middle, sizes, write};

const ROUNDS: usize = 5;
const PAIRS: usize = 100;
/// Of that many ratios in order, these two bound the median with 95 % confidence.
const BOUNDS: [usize; 2] = [39, 60];
/// That of `loopbook record`, which perf is given too.
const RATE: &str = "499";

fn main() {
    let folder = tempfile::tempdir().expect("a folder can be made");
    let folder = folder.path();
    let command: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if !command.is_empty() {
        return race(folder, &Vec::from_iter(command.iter().map(String::as_str)));
    }
    write(&folder.join("heat.c"), include_str!("heat.c"));
    cost(folder, &["cc", "-O2", "-g", "heat.c", "-o", "heat", "-lm"]);
    slowdown(folder);
    race(folder, &["./heat", "500"]);
    merge(folder);
}

/// A machine's speed drifts by more than a sampler costs, so each short run is set against the one beside it.
fn slowdown(folder: &Path) {
    let own_seconds = |words: &[&str]| -> f64 {
        clear(&folder.join("profile"));
        let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output().expect("it starts");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("it prints its seconds")
    };
    let commands: [&[&str]; 2] = [&["./heat", "50"], &[LOOPBOOK, "record", "--", "./heat", "50"]];
    let pair = |number: usize| {
        let mut seconds = [0.0; 2];
        [number % 2, 1 - number % 2].into_iter().for_each(|side| seconds[side] = own_seconds(commands[side]));
        100.0 * (seconds[1] / seconds[0] - 1.0)
    };
    let mut percents: Vec<f64> = (0..PAIRS).map(pair).collect();
    percents.sort_by(f64::total_cmp);
    let [low, high] = BOUNDS.map(|position| percents[position]);
    println!("Recording slows the program by {:.1} % (95 % interval: {low:.1} to {high:.1}).", middle(percents));
}

/// The seconds of one round.
struct Round {
    alone: f64,
    loopbook: f64,
    perf: f64,
}

fn race(folder: &Path, command: &[&str]) {
    let seconds = |words: &[&str]| cost(folder, words).seconds;
    let round = |_| {
        ["profile", "book"].iter().for_each(|made| clear(&folder.join(made)));
        let alone = seconds(command);
        let loopbook =
            seconds(&[&[LOOPBOOK, "record", "--"], command].concat()) + seconds(&[&BUILD[..], &["profile"]].concat());
        let perf = seconds(&[&["perf", "record", "-N", "-F", RATE, "--call-graph", "dwarf", "--"], command].concat())
            + seconds(&["perf", "report", "--stdio"])
            + seconds(&["perf", "annotate", "--stdio"]);
        Round { alone, loopbook, perf }
    };
    let rounds: Vec<Round> = (0..ROUNDS).map(round).collect();
    // A disturbance only ever adds time, and often more than a profiler does.
    let of = |figure: fn(&Round) -> f64| rounds.iter().map(figure).fold(f64::INFINITY, f64::min);
    let alone = of(|it| it.alone);
    let (ours, theirs) = (of(|it| it.loopbook) - alone, of(|it| it.perf) - alone);
    let (recorded, raw) = (sizes(folder, "run.loopbook")[0], sizes(folder, "perf.data")[0]);
    println!("The program takes {alone:.2} s.");
    println!(
        "record and build add {ours:.2} s; perf record, report and annotate add {theirs:.2} s: {:.2} of it.",
        ours / theirs
    );
    println!("The recording has {recorded} bytes and perf.data {raw}: one in {}.", raw / recorded);
}

fn recording(folder: &Path) -> Recording {
    let bytes = fs::read(folder.join("profile/run.loopbook")).expect("there is a recording");
    Recording::from_bytes(&bytes).expect("it can be read")
}

/// Copies of the last recording stand for the ranks of a job.
fn merge(folder: &Path) {
    let mut recording = recording(folder);
    for count in [100, 1000, 2000] {
        clear(&folder.join("job"));
        for index in 0..count {
            recording.rank = Some(Rank { index, count });
            write(&folder.join(format!("job/rank-{index}-of-{count}.loopbook")), recording.to_bytes());
        }
        let cost = median(&[(); 3].map(|()| cost(folder, &[LOOPBOOK, "advise", "job"])));
        println!("advise on {count} ranks takes {:.2} s and {:.0} MiB.", cost.seconds, cost.mebibytes);
    }
}
