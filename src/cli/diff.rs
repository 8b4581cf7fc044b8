//! `loopbook diff`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::Input;
use super::console::Console;
use crate::book::Book;
use crate::book::relations::read_timings;
use crate::compare::summary::{Section, Summary};
use crate::compare::{FLOOR_S, Gate, Side};
use crate::measure::timings::Timings;
use crate::profile::Report;
use crate::support::error::{Error, InFile, Result};

/// Say what got slower or faster between two profiles, two timing files or two binaries
#[derive(Args)]
pub(super) struct Diff {
    /// A report or a snapshot; or several runs (a folder of snapshots, a stability report) to learn the noise from
    #[arg(required_unless_present = "series", requires = "new")]
    old: Option<PathBuf>,
    /// The same after the change
    new: Option<PathBuf>,
    /// In place of OLD and NEW: for each [[series]] of this book, its latest run against those before
    #[arg(long, value_name = "BOOK", num_args = 0..=1, default_missing_value = ".", conflicts_with = "old")]
    series: Option<PathBuf>,
    /// Exit 1 if wall time, or a loop or function with 1 % of it, got slower by more than this and by more than noise
    #[arg(long, value_name = "PERCENT", value_parser = amount)]
    fail_above: Option<f64>,
    /// No smaller difference between profiles counts
    #[arg(long, value_name = "SECONDS", value_parser = amount, default_value_t = FLOOR_S)]
    floor: f64,
    /// Let the gate judge runs on different machines, thread counts or arguments
    #[arg(long, requires = "fail_above")]
    allow_unlike: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    /// For a pull request or a job summary
    Markdown,
    Json,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches(['%', 's', ' ']).parse::<f64>().ok();
    number.filter(|number| number.is_finite() && *number >= 0.0).ok_or("give a number from 0 up, such as 5 or 0.5")
}

impl Diff {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let gate = self.fail_above.map(|percent| Gate { percent });
        let inputs = match (&self.old, &self.new) {
            (Some(old), Some(new)) => Inputs::read(old, new, console)?,
            _ => Inputs::Series(Box::new(Input { path: self.series.unwrap_or_default() }.open(console)?)),
        };
        let mut summary = Summary { gate, sections: inputs.compare(gate, self.floor) };
        if summary.sections.is_empty() {
            console.say("Nothing to compare: the book has no [[series]] of two runs or more.");
            return Ok(ExitCode::SUCCESS);
        }
        let refusal = gate.and_then(|_| refusal(&summary, self.allow_unlike));
        // A refused gate has no verdict, but what changed is still worth reading.
        if refusal.is_some() {
            drop(summary);
            summary = Summary { gate: None, sections: inputs.compare(None, self.floor) };
        }
        console.output(|out| match self.format {
            Format::Text => write!(out, "{}", summary.text()),
            Format::Markdown => write!(out, "{}", summary.markdown()),
            Format::Json => serde_json::to_writer(&mut *out, &summary).map_err(Into::into).and_then(|()| writeln!(out)),
        })?;
        refusal.map_or(Ok(ExitCode::from(u8::from(summary.fails()))), Err)
    }
}

/// Why the gate gives no verdict. A slowdown that it found stands, whatever else it could not see.
fn refusal(summary: &Summary<'_>, allow_unlike: bool) -> Option<Error> {
    let objection = summary.sections.iter().flat_map(|section| &section.objections).next();
    if let Some(objection) = objection.filter(|_| !allow_unlike) {
        let error = Error::new(format!("the gate does not judge these runs. {objection}"));
        return Some(error.help("compare like with like, or pass --allow-unlike"));
    }
    let blind_spot = summary.sections.iter().find_map(|it| it.blind_spot.as_ref()).filter(|_| !summary.fails())?;
    let error = Error::new(format!("the gate cannot judge these runs. {blind_spot}"));
    Some(error.help("give it whole reports, or timings from a quiet machine"))
}

/// The old and the new.
enum Inputs {
    Profiles([Vec<Report>; 2]),
    Timings(Box<[Timings; 2]>),
    /// Reports without seconds.
    Code([Vec<Report>; 2]),
    Series(Box<Book>),
}

impl Inputs {
    fn read(old_path: &Path, new_path: &Path, console: Console) -> Result<Self> {
        let open = |path: &Path| Input { path: path.to_owned() }.open(console).map(|book| book.reports);
        match (read_timings(old_path)?, read_timings(new_path)?) {
            (Some(old), Some(new)) => Ok(Self::Timings(Box::new([old, new]))),
            // One after the other, since reading takes far more memory than what is read.
            (None, None) => Self::of_reports([open(old_path)?, open(new_path)?], [old_path, new_path]),
            (old, _) => {
                let other = if old.is_some() { new_path } else { old_path };
                other.metadata().in_file(other)?;
                let error = Error::new("a timing file can only be compared with another, and this is none");
                Err(error.in_file(other).help("write one with `loopbook bench -o FILE`"))
            }
        }
    }

    fn of_reports(reports: [Vec<Report>; 2], paths: [&Path; 2]) -> Result<Self> {
        match reports.each_ref().map(|side| Side::all(side).is_empty()) {
            [false, false] => Ok(Self::Profiles(reports)),
            [true, true] if reports.iter().all(|side| side.len() == 1) => Ok(Self::Code(reports)),
            [is_old_untimed, _] => {
                let error = Error::new("there is no timed run here").help("give two profiles, or two binaries");
                Err(error.in_file(paths[usize::from(!is_old_untimed)]))
            }
        }
    }

    fn compare<'a>(&'a self, gate: Option<Gate>, floor_s: f64) -> Vec<Section<'a>> {
        let of_runs = |old, new| Section::of_reports(old, new, gate, floor_s);
        let of_timings = |[old, new]: &[Timings; 2]| Section::of_timings(old, new, gate);
        match self {
            Self::Profiles([old, new]) => of_runs(old, new),
            Self::Timings(files) => vec![of_timings(files)],
            Self::Code([old, new]) => vec![Section::of_code([&old[0], &new[0]])],
            Self::Series(book) => {
                let sections = book.relations.series.iter().flat_map(|series| {
                    let runs = series.latest.map(|latest| of_runs(&series.past, &book.reports[latest..=latest]));
                    runs.into_iter().flatten().chain(series.timings.last_chunk().map(of_timings))
                });
                sections.collect()
            }
        }
    }
}
