//! Times each command on reports that are given: recordings, `perf.data` files, binaries or any other.

use std::path::Path;
use std::process::Command;

use crate::measure::{BUILD, Cost, LOOPBOOK, cost, fresh, median, pages, sizes};

/// What takes longer is timed only once.
const LONG_S: f64 = 5.0;

pub(crate) fn time(reports: &[String], folder: &Path) {
    println!("| Input | MB | Pages | `build` | MiB | `check` | `advise` | `export` | `diff` |");
    for name in reports {
        let path = std::path::absolute(name).expect("the report has a path");
        let (megabytes, path) = (sizes(&path, "").iter().sum::<u64>() as f64 / 1e6, &*path.to_string_lossy());
        // This brings the report into the page cache, and tells whether it has timings.
        let diff = [LOOPBOOK, "diff", path, path];
        let is_timed = Command::new(LOOPBOOK).args(&diff[1..]).output().expect("loopbook starts").status.success();

        let built = typical(|| fresh(folder, &[&BUILD[..], &[path, "-d", "book"]].concat()));
        let (count, _) = pages(&folder.join("book"));
        let seconds = |command: &[&str]| format!("{:.2}", typical(|| cost(folder, command)).seconds);
        let others = ["check", "advise", "export"].map(|command| seconds(&[LOOPBOOK, command, path])).join(" | ");
        let diff = if is_timed { seconds(&diff) } else { "–".into() };
        println!(
            "| {name} | {megabytes:.1} | {count} | {:.2} | {:.0} | {others} | {diff} |",
            built.seconds, built.mebibytes
        );
    }
}

fn typical(run: impl Fn() -> Cost) -> Cost {
    let first = run();
    if first.seconds > LONG_S { first } else { median(&[first, run(), run()]) }
}
