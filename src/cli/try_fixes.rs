//! `loopbook try`.

use std::io::{self, IsTerminal};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;
use std::{env, fs};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::console::Console;
use super::try_report;
use crate::book::Project;
use crate::support::error::{Error, InFile, Result};
use crate::trial::request::{TrialEvent, TrialRequest};
use crate::trial::{UserPatch, search};
use crate::{measure, record};

const DEFAULT_FOLDER: &str = "trials";
const DEFAULT_BUDGET_SECONDS: f64 = 600.0;

/// Try the plan's fixes on a copy of this folder, and measure which of them pay
#[derive(Args)]
pub(super) struct Try {
    /// The shell command that builds the program. Flags go where it says {flags}, or else to each call of a compiler
    #[arg(long, value_name = "CMD")]
    build: Option<String>,
    /// The shell command that runs it, best for a few seconds
    #[arg(long, value_name = "CMD")]
    run: Option<String>,
    /// A unified diff of your own to try as well; may be given many times
    #[arg(long, value_name = "FILE")]
    patch: Vec<PathBuf>,
    /// Try your own patches and nothing else
    #[arg(long, requires = "patch")]
    only_patches: bool,
    /// The relative difference up to which two printed numbers count as equal [default: 0]
    #[arg(long, value_name = "REL", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// A shell command that succeeds if a run's files are right. The baseline's are in $LOOPBOOK_BASELINE
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// Start no trial that would end later [default: 600]
    #[arg(long, value_name = "S", value_parser = budget)]
    budget_seconds: Option<f64>,
    /// Use this large file or folder where it lies, without a copy. Nothing must write to it
    #[arg(long, value_name = "PATH")]
    link: Vec<PathBuf>,
    /// A new folder for the results [default: trials, or trials-2 if that is taken, and so on]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..1.0).contains(it)).ok_or("give a number from 0 to below 1, such as 1e-9")
}

fn budget(text: &str) -> Result<f64, &'static str> {
    measure::checked_budget(text.parse().unwrap_or(f64::NAN))
}

impl Try {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let format = self.format;
        let request = self.request()?;
        let is_new = claim(&request.output)?;
        let bar = progress_line(console, request.budget_seconds);
        // A terminal gets each verdict once, as it comes.
        let shows_verdicts = !bar.is_hidden() && io::stdout().is_terminal();
        let tell = |event: TrialEvent| match event {
            TrialEvent::Step(step) if bar.is_hidden() => console.say(format_args!("     {step}")),
            TrialEvent::Step(step) => bar.set_message(step.to_owned()),
            TrialEvent::Turn { programs, turn: 1 } if bar.is_hidden() => {
                console.say(format_args!("     Timing {programs} programs in turns"));
            }
            TrialEvent::Turn { programs, turn } => bar.set_message(format!("Timing {programs} programs, turn {turn}")),
            TrialEvent::Milestone(sentence) => bar.suspend(|| console.say(sentence)),
            TrialEvent::Tried(position, trial) => {
                bar.suspend(|| console.say(try_report::verdict(position, trial).trim_end()));
            }
        };
        let outcome = search::run(&request, &tell);
        bar.finish_and_clear();
        // It goes only if it is empty.
        let is_gone = is_new && fs::remove_dir(&request.output).is_ok();
        let search::SearchOutcome { trials, interruption, error } = outcome?;
        console.output(|out| match format {
            Format::Json => out.write_all(trials.to_json().as_bytes()),
            Format::Text if is_gone => Ok(()),
            Format::Text => {
                let mut verdicts = trials.trials.iter().enumerate().filter(|_| !shows_verdicts);
                verdicts.try_for_each(|(position, trial)| write!(out, "{}", try_report::verdict(position, trial)))?;
                write!(out, "\n{}", try_report::summary(&trials, &request.output))
            }
        })?;
        match (interruption, error) {
            (Some(signal), _) => record::exit_like(ExitStatus::from_raw(signal)),
            (None, Some(error)) => Err(error),
            (None, None) => Ok(ExitCode::SUCCESS),
        }
    }

    fn request(self) -> Result<TrialRequest> {
        let config = Project::open(Path::new("."))?.config;
        let command = |given: Option<String>, name: &str, example: &str| {
            given.filter(|command| !command.trim().is_empty()).ok_or_else(|| {
                let help = format!("give it as in `--{name} '{example}'`, or as `{name}` under [try] in book.toml");
                Error::new(format!("the command to {name} the program is missing")).help(help)
            })
        };
        let budget_seconds = self.budget_seconds.or(config.trial.budget_seconds).unwrap_or(DEFAULT_BUDGET_SECONDS);
        Ok(TrialRequest {
            folder: env::current_dir()?,
            output: self.output.unwrap_or_else(|| super::record::free_folder(DEFAULT_FOLDER)),
            build: command(self.build.or(config.trial.build), "build", "make")?,
            run: command(self.run.or(config.trial.run), "run", "./app small.dat")?,
            check: self.check.or(config.trial.check),
            tolerance: self.tolerance.or(config.trial.tolerance).unwrap_or(0.0),
            budget_seconds: measure::checked_budget(budget_seconds).map_err(Error::new)?,
            patches: self.patch.iter().map(|file| UserPatch::read(file)).collect::<Result<_>>()?,
            only_patches: self.only_patches,
            linked: self.link,
            advice: config.advice,
        })
    }
}

/// Makes the folder for the results before any work is done, and says whether it is new.
fn claim(folder: &Path) -> Result<bool> {
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(false),
        Ok(false) => Err(Error::new("this folder is not empty").in_file(folder).help("name a new folder with -o")),
        Err(_) => {
            let cannot = |error| Error::new(format!("cannot make this folder: {error}")).help("name another with -o");
            fs::create_dir_all(folder).map(|()| true).map_err(cannot).in_file(folder)
        }
    }
}

/// Hidden unless standard error is a terminal.
fn progress_line(console: Console, budget_seconds: f64) -> ProgressBar {
    let template = format!("[{{elapsed}} of at most {budget_seconds}s] {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = if console.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner().with_style(style) };
    bar.enable_steady_tick(Duration::from_secs(1));
    bar
}
