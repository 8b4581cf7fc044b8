//! `loopbook record`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

use clap::{Args, ValueEnum, value_parser};

use super::console::Console;
use crate::book::Book;
use crate::book::export::plan;
use crate::book::results::BookResults;
use crate::record::{self, Destination, Options, Rank, Recorder, Recording, Sampler, THREAD_VARIABLES};
use crate::support::error::{Error, Result};
use crate::text::document::{self, Block};

const DEFAULT_FOLDER: &str = "profile";
/// The command has the number of threads wherever it says this.
const THREADS_MARK: &str = "{threads}";

/// Run a program, sample it, and save a recording that every other command reads
#[derive(Args)]
pub(super) struct Record {
    /// The folder for the recording [default: profile, or profile-2 if that is taken, and so on]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Samples in a second of each thread [default: 499, or 199 through ptrace]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(1..=10_000))]
    rate: Option<u32>,
    /// Run it so many times, to see how much its times vary
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    repeat: u32,
    /// Run it with each of these in OMP_NUM_THREADS, and in place of {threads} in the command
    #[arg(long, value_name = "1,2,4", value_delimiter = ',', value_parser = value_parser!(u32).range(1..))]
    threads: Vec<u32>,
    /// Use only this sampler [default: perf-events, or ptrace where the system refuses that]
    #[arg(long, value_enum)]
    sampler: Option<SamplerName>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SamplerName {
    PerfEvents,
    Ptrace,
}

impl Record {
    pub(crate) fn run(mut self, console: Console) -> Result<ExitCode> {
        self.threads.sort_unstable();
        self.threads.dedup();
        let rank = record::own_rank();
        self.check(rank)?;
        // Ranks could not agree on any but the first.
        let default = || if rank.is_some() { DEFAULT_FOLDER.into() } else { free_folder(DEFAULT_FOLDER) };
        let folder = self.output.clone().unwrap_or_else(default);
        let is_new = !folder.exists();
        let destination = Destination::prepare(&folder, rank)?;
        let (recording, status) = match self.record(console, rank) {
            Ok(recorded) => recorded,
            Err(error) => {
                drop(destination);
                is_new.then(|| fs::remove_dir(&folder));
                return Err(error);
            }
        };
        match destination.save(&recording) {
            Ok(file) if rank.is_none_or(|rank| rank.index == 0) => sum_up(&file, &folder, recording, console),
            Ok(_) => {}
            Err(error) if status.success() => return Err(error),
            Err(error) => console.error(&error),
        }
        record::exit_like(status)
    }

    fn check(&self, rank: Option<Rank>) -> Result<()> {
        let runs = self.repeat as usize * self.threads.len().max(1);
        if rank.is_some() && runs > 1 {
            let help = "put the launcher inside, as in `loopbook record --repeat 3 -- mpirun -n 4 ./app`";
            return Err(Error::new("a rank can be run only once in a job").help(help));
        }
        crate::read::limits::check_runs(runs)
    }

    /// Stops at the first run that fails or is interrupted, and gives the last run's status.
    fn record(&self, console: Console, rank: Option<Rank>) -> Result<(Recording, ExitStatus)> {
        let sampler = self.sampler.map(|name| match name {
            SamplerName::PerfEvents => Sampler::PerfEvents,
            SamplerName::Ptrace => Sampler::Ptrace,
        });
        let mut recorder = Recorder::new(Options { rate: self.rate, sampler });
        let counts: Vec<_> =
            self.threads.iter().copied().map(Some).chain(self.threads.is_empty().then_some(None)).collect();
        let runs: Vec<_> = counts.iter().flat_map(|&threads| (0..self.repeat).map(move |_| threads)).collect();
        let mut input = input_file();
        let mut status = ExitStatus::default();
        for (index, &threads) in runs.iter().enumerate() {
            if runs.len() > 1 {
                let on = threads.map(|threads| format!(", with threads = {threads}")).unwrap_or_default();
                console.say(format_args!("Run {} of {}{on}", index + 1, runs.len()));
                input.iter_mut().for_each(|(file, start)| _ = file.seek(SeekFrom::Start(*start)));
            }
            let outcome = recorder.run(self.command(threads), threads)?;
            if let Some(refusal) = outcome.refusal.filter(|_| index == 0 && rank.is_none_or(|rank| rank.index == 0)) {
                console.say(format_args!("The system refuses perf_event_open: {refusal}."));
            }
            status = outcome.status;
            if !status.success() || outcome.was_interrupted {
                if index > 0 {
                    console
                        .warn(format_args!("run {} did not succeed; the recording holds those before it", index + 1));
                }
                break;
            }
        }
        Ok((recorder.finish(), status))
    }

    fn command(&self, threads: Option<u32>) -> Command {
        let threads = threads.map(|threads| threads.to_string());
        let filled = |word: &OsString| match word.to_str().zip(threads.as_ref()) {
            Some((word, threads)) => word.replace(THREADS_MARK, threads).into(),
            None => word.clone(),
        };
        let mut command = Command::new(&self.command[0]);
        command.args(self.command[1..].iter().map(filled));
        // A count that the command places itself may be one of ranks.
        if !self.command.iter().any(|word| word.to_string_lossy().contains(THREADS_MARK)) {
            command.envs(threads.iter().flat_map(|threads| THREAD_VARIABLES.map(|name| (name, threads))));
        }
        command
    }
}

/// `name`, or else `name-2`, and so on.
pub(super) fn free_folder(name: &str) -> PathBuf {
    let mut names = [name.into()].into_iter().chain((2..).map(|number| format!("{name}-{number}").into()));
    names.find(|name: &PathBuf| !name.exists()).expect("the names never end")
}

/// Standard input and its position, if it is a file, so that every run can read the same.
fn input_file() -> Option<(File, u64)> {
    #[cfg(unix)]
    let file = std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    let file = None::<File>;
    file.and_then(|mut file| file.stream_position().ok().map(|start| (file, start)))
}

fn sum_up(file: &Path, folder: &Path, recording: Recording, console: Console) {
    let (rank, folder) = (recording.rank, quoted(folder));
    let samples: u64 = recording.runs.iter().map(|run| run.samples).sum();
    // The other ranks are not missing, but elsewhere.
    record::warnings(&Recording { rank: None, ..recording }.into_report())
        .iter()
        .for_each(|(_, warning)| console.warn(warning));
    if let Some(Rank { count, .. }) = rank {
        console.say(format_args!("Each of the {count} ranks is recorded in {folder}. When the job has ended:\n"));
        return console.say(format_args!("  loopbook advise {folder}\n  loopbook build {folder} --open"));
    }
    console.say(format_args!("\nRecorded {samples} samples in {folder}.\n"));
    match Book::open(file) {
        Ok(book) if !console.quiet && samples > 0 => {
            console.say(document::terminal(&top_of_plan(&book), false));
        }
        Ok(_) => {}
        Err(error) => console.error(&error),
    }
    console.say(format_args!("For the whole plan, with source and assembly:\n\n  loopbook build {folder} --open"));
}

/// The summary and the first items of the last run.
fn top_of_plan(book: &Book) -> Vec<Block> {
    let results = BookResults::new(book);
    book.reports.first().map(|report| plan::top(&results, 0, report.runs.len() - 1)).unwrap_or_default()
}

/// As a shell needs it.
pub(super) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_./+".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
