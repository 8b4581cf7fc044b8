//! Gives the trials that a book holds to the runs that they were made on.

mod places;
mod words;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use self::words::{checks, conditions};
use crate::advice::{FixKind, Payoff, Tried, TriedChanges};
use crate::measure::stats::Median;
use crate::profile::Report;
use crate::profile::toolchain::without_macro_values;
use crate::read::TrialsFile;
use crate::support::error::{Error, InFile, Result};
use crate::text::Text;
use crate::trial::results::{BASELINE_FOLDER, BEST_FOLDER, Trial, TrialCommands, TrialVerdict, Trials};

/// By the positions of a report and of its run.
pub(crate) type BookTrials = BTreeMap<(usize, usize), RunTrials>;

#[derive(Debug)]
pub(crate) struct RunTrials {
    pub stored: Trials,
    pub changes: TriedChanges,
    /// The position of the report of its best variant.
    pub best_report: Option<usize>,
}

/// A run takes one file: the one that was saved with it, or else the latest. Each file that none takes is a warning.
pub(super) fn attach(files: &[TrialsFile], reports: &[Report], warnings: &mut Vec<String>) -> Result<BookTrials> {
    let read = |file: &TrialsFile| Trials::from_bytes(&file.bytes).in_file(&file.path);
    let all: Vec<Trials> = files.iter().map(read).collect::<Result<_>>()?;
    let lies_beside = |at: usize, folder, report| lies_beside(&files[at], folder, report);
    let (mut attached, mut fits, mut is_taken) = (BookTrials::new(), vec![false; all.len()], vec![false; all.len()]);
    for (position, report) in reports.iter().enumerate() {
        for run in 0..report.runs.len() {
            // Where only a setting paid, the best variant has the baseline's code.
            let fitting = (0..all.len()).filter(|&at| {
                all[at].baseline.is_of(report, &report.runs[run]) && !lies_beside(at, BEST_FOLDER, report)
            });
            let fitting = fitting.inspect(|&at| fits[at] = true);
            if let Some(at) =
                fitting.max_by_key(|&at| (lies_beside(at, BASELINE_FOLDER, report), &all[at].machine.date))
            {
                is_taken[at] = true;
                let best_report = reports.iter().position(|report| lies_beside(at, BEST_FOLDER, report));
                attached.insert((position, run), RunTrials::new(all[at].clone(), report, best_report));
            }
        }
    }
    for at in (0..all.len()).filter(|&at| !is_taken[at]) {
        let warning = match fits[at] {
            true => Error::new("these trials are not shown, since the book has later ones of the same program"),
            false => Error::new("these trials are not shown: no report has their program, code, arguments and threads")
                .help("keep the folder `baseline` beside the file, or run `loopbook try` again"),
        };
        warnings.push(warning.in_file(&files[at].path).to_string());
    }
    Ok(attached)
}

/// Whether a report is the recording that was saved with the file, in `folder`.
fn lies_beside(file: &TrialsFile, folder: &str, report: &Report) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real(&report.origin).starts_with(real(&file.path.with_file_name(folder)))
}

/// For each file that was saved with both, the positions of the recordings of the baseline and of the best variant.
pub(super) fn before_and_after<'a>(files: &'a [TrialsFile], reports: &'a [Report]) -> impl Iterator<Item = [usize; 2]> {
    let position = |file, folder| reports.iter().position(|report| lies_beside(file, folder, report));
    files.iter().filter_map(move |file| Some([position(file, BASELINE_FOLDER)?, position(file, BEST_FOLDER)?]))
}

impl RunTrials {
    fn new(stored: Trials, report: &Report, best_report: Option<usize>) -> Self {
        let all = stored.trials.iter().enumerate().map(|(position, trial)| {
            let touched = places::touched_by(trial, &stored);
            let aimed_at = places::aimed_at(report, trial);
            Tried {
                payoff: payoff(trial),
                kinds: trial
                    .fixes
                    .iter()
                    .filter_map(|id| FixKind::ALL.iter().copied().find(|it| it.id() == id))
                    .collect(),
                subjects: if aimed_at.is_empty() { places::holding(report, &touched) } else { aimed_at },
                is_edit: !touched.is_empty() || trial.user_patch.is_some(),
                is_on_top: !trial.on_top_of.is_empty(),
                is_in_best: stored.best.as_ref().is_some_and(|best| is_part(trial, position, best)),
                ..Tried::default()
            }
        });
        let is_alone =
            |best: &Trial| stored.trials.iter().any(|it| it.on_top_of.is_empty() && is_same_variant(it, best));
        let is_best_new = stored.best.as_ref().is_some_and(|best| !is_alone(best));
        let mut trials =
            Self { changes: TriedChanges { all: all.collect(), best: None, is_best_new }, stored, best_report };
        trials.put_into_words();
        trials
    }

    fn put_into_words(&mut self) {
        for (position, (tried, trial)) in self.changes.all.iter_mut().zip(&self.stored.trials).enumerate() {
            let below = || trial.on_top_of.iter().flat_map(|&below| &self.stored.trials[below].flags);
            tried.flags = trial.flags.iter().filter(|&flag| below().all(|it| it != flag)).cloned().collect();
            [tried.clause, tried.title] = words::title(trial);
            tried.result = words::result(trial);
            tried.action = words::action(trial, &trial.patch_name(position));
        }
        let best = self.stored.best.as_ref().and_then(|best| best.speedup.zip(Some(best)));
        self.changes.best = best.map(|(speedup, best)| (part_saved(speedup), words::speedup(speedup, best.unreliable)));
    }

    /// The changes that did not pay on top of others, for the report of the best variant, whose plan would ask for
    /// them again. One that shares its code with a like change that paid says nothing by itself.
    pub(super) fn refuted_in(&self, best: &Report) -> TriedChanges {
        let all = &self.changes.all;
        let is_outdone = |tried: &Tried| {
            let overlaps = |other: &Tried| other.subjects.iter().any(|it| tried.subjects.contains(it));
            all.iter().any(|other| other.has_paid() && other.kinds == tried.kinds && overlaps(other))
        };
        let refuted = all.iter().zip(&self.stored.trials);
        let refuted = refuted.filter(|(it, _)| it.payoff == Payoff::Nothing && it.is_on_top && !is_outdone(it));
        let moved = refuted.map(|(tried, trial)| Tried {
            subjects: places::aimed_at(best, trial),
            result: words::result_before_best(trial),
            ..tried.clone()
        });
        // Without its code, an edit would answer every finding of its kind.
        TriedChanges {
            all: moved.filter(|it| !it.is_edit || !it.subjects.is_empty()).collect(),
            ..TriedChanges::default()
        }
    }

    /// The best combination, and how to make it; `None` where it is just one of the trials.
    pub(crate) fn combination(&self) -> Option<(&Trial, Text)> {
        let best = self.stored.best.as_ref().filter(|_| self.changes.is_best_new)?;
        Some((best, words::action(best, Trial::BEST_PATCH)))
    }

    pub(super) fn hide_commands(&mut self) {
        self.stored.commands = TrialCommands::default();
    }

    /// Leaves out all that quotes the source, the output or a command.
    pub(super) fn redact(&mut self) {
        self.hide_commands();
        self.stored.lines_left_out.clear();
        self.stored.notes.clear();
        for trial in self.stored.trials.iter_mut().chain(&mut self.stored.best) {
            (trial.log, trial.assumes) = (None, Vec::new());
            // That there is a patch is no secret, and the flags alone would not give the gain.
            trial.patch.iter_mut().for_each(String::clear);
            trial.flags.iter_mut().chain([&mut trial.title]).for_each(|text| *text = without_macro_values(text));
        }
        self.put_into_words();
    }
}

fn is_same_variant(a: &Trial, b: &Trial) -> bool {
    (&a.flags, &a.settings, &a.patch) == (&b.flags, &b.settings, &b.patch)
}

fn is_part(trial: &Trial, position: usize, best: &Trial) -> bool {
    best.on_top_of.contains(&position) || (best.on_top_of.is_empty() && is_same_variant(trial, best))
}

fn part_saved(speedup: Median) -> f64 {
    1.0 - speedup.median.recip()
}

fn payoff(trial: &Trial) -> Payoff {
    match (trial.verdict, trial.speedup) {
        (TrialVerdict::Faster, Some(speedup)) => Payoff::Saves(match trial.speedup_on_top {
            Some(on_top) => (on_top.median - 1.0) / speedup.median,
            None => part_saved(speedup),
        }),
        (TrialVerdict::NoDifference | TrialVerdict::Slower, _) if trial.unreliable.is_none() => Payoff::Nothing,
        (TrialVerdict::ChangesNothing, _) => Payoff::NoChange,
        _ => Payoff::Unknown,
    }
}
