//! Times each command on one input after another, and prints a Markdown table.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::measure::{BUILD, Cost, LOOPBOOK, clear, cost, files_below, fresh, median, middle, pages, sizes, write};

pub(crate) struct Input {
    pub name: String,
    /// Fewer pages would mean that the report was misread, and that the timings are of less work.
    pub least_pages: usize,
    /// `diff` refuses an analysis of code alone.
    pub is_timed: bool,
    /// Writes reports into a book's `content`, and returns the path of one.
    pub write_reports: Box<dyn Fn(&Path) -> PathBuf>,
}

impl Input {
    /// Writes the book, and returns the path of one of its reports.
    pub(crate) fn write(&self, book: &Path) -> PathBuf {
        write(&book.join("book.toml"), "");
        write(&book.join(CHAPTER), "# Notes\n");
        (self.write_reports)(&book.join("content"))
    }
}

const CHAPTER: &str = "content/notes.md";
/// What takes longer is timed only once.
const LONG_S: f64 = 5.0;

pub(crate) fn time(inputs: impl Iterator<Item = Input>, words: &str, book: &Path) {
    println!(
        "| Input | MB | Pages | `build` | MiB | `check` | `advise` | `export` | `diff` | `serve`: chapter, report |"
    );
    for input in inputs.filter(|input| input.name.contains(words)) {
        let report = input.write(book);
        let megabytes = sizes(&book.join("content"), "").iter().sum::<u64>() as f64 / 1e6;
        let built = typical(|| fresh(book, &BUILD));
        let (count, _) = pages(&book.join("book"));
        assert!(count >= input.least_pages, "{} gives only {count} pages", input.name);

        let seconds = |command: &[&str]| format!("{:.2}", typical(|| cost(book, command)).seconds);
        let others = ["check", "advise", "export"].map(|command| seconds(&[LOOPBOOK, command])).join(" | ");
        let path = report.to_string_lossy();
        let diff = if input.is_timed { seconds(&[LOOPBOOK, "diff", &path, &path]) } else { "–".into() };
        let [chapter, report] = serve(book, &report);
        println!(
            "| {} | {megabytes:.1} | {count} | {:.2} | {:.0} | {others} | {diff} | {chapter:.2}, {report:.2} |",
            input.name, built.seconds, built.mebibytes
        );
        clear(book);
    }
}

fn typical(run: impl Fn() -> Cost) -> Cost {
    let first = run();
    if first.seconds > LONG_S { first } else { median(&[first, run(), run()]) }
}

/// The seconds from saving a chapter until `serve` has the new site, and the same when a report is saved with it.
fn serve(book: &Path, report: &Path) -> [f64; 2] {
    let mut command = Command::new(LOOPBOOK);
    command.args(["serve", "--no-kernels", "--port", "0"]).current_dir(book).stdout(Stdio::null());
    let mut server = command.stderr(Stdio::piped()).spawn().expect("loopbook starts");
    let mut messages = BufReader::new(server.stderr.take().expect("it is piped")).lines().map_while(Result::ok);
    let mut await_build = || {
        let line = messages.find(|line| line.starts_with("Built") || line.starts_with("error"));
        assert!(line.as_ref().is_some_and(|line| line.starts_with("Built")), "serve says {line:?}");
    };
    await_build();

    let report_file = files_below(report).next().expect("a report has a file");
    let mut edits = 0;
    let mut edit = |saves_report: bool| {
        edits += 1;
        // `serve` polls, so edits must fall at different points of its pause.
        thread::sleep(Duration::from_millis(200 + 37 * edits));
        let started = Instant::now();
        if saves_report {
            let file = File::options().append(true).open(&report_file);
            file.and_then(|file| file.set_modified(std::time::SystemTime::now())).expect("the date can be set");
        }
        write(&book.join(CHAPTER), format!("# Notes\n\nEdit {edits}.\n"));
        await_build();
        started.elapsed().as_secs_f64()
    };
    let seconds = [false, true].map(|saves_report| middle([(); 3].map(|()| edit(saves_report))));
    server.kill().and_then(|()| server.wait()).expect("the server stops");
    seconds
}
