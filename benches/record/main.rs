//! `loopbook record` beside `perf`, and the merging of many ranks. docs/recording.md has the method and the results.
//!
//! `cargo bench --bench record [-- COMMAND...]` needs a C compiler, perf and GNU time. A command runs in an empty
//! folder, so its paths must be absolute.

#[allow(dead_code, reason = "the other benchmark uses the rest")]
#[path = "../site/measure.rs"]
mod measure;

use std::fs;
use std::path::Path;

use loopbook::record::{Rank, Recording};
use measure::{BUILD, LOOPBOOK, clear, cost, median, sizes, write};

const ROUNDS: usize = 5;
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
    race(folder, &["./heat"]);
    merge(folder);
}

/// The seconds of one round.
struct Round {
    alone: f64,
    /// The program itself, while it is recorded.
    sampled: f64,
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
        Round { alone, sampled: recording(folder).runs[0].wall_s, loopbook, perf }
    };
    let rounds: Vec<Round> = (0..ROUNDS).map(round).collect();
    // A disturbance only ever adds time, and often more than a profiler does.
    let of = |figure: fn(&Round) -> f64| rounds.iter().map(figure).fold(f64::INFINITY, f64::min);
    let alone = of(|it| it.alone);
    let (ours, theirs) = (of(|it| it.loopbook) - alone, of(|it| it.perf) - alone);
    let (recorded, raw) = (sizes(folder, "run.loopbook")[0], sizes(folder, "perf.data")[0]);
    let slowed = 100.0 * (of(|it| it.sampled) / alone - 1.0);
    println!("The program takes {alone:.2} s, and {slowed:+.1} % while it is recorded.");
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
