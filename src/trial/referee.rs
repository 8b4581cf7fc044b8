//! Builds variants, checks what they print, and times them in turns.

use std::rc::Rc;
use std::time::Instant;

use super::output::ExpectedOutput;
use super::patch::{self, FileTexts};
use super::recipe::Recipe;
use super::request::{TrialEvent, TrialRequest};
use super::results::{OutputCheck, TrialVerdict};
use super::turns::PairedSpeedup;
use super::workshop::{Built, Ending, Execution, Variables, Workshop};
use crate::measure::host;
use crate::measure::load::Load;
use crate::measure::stats::{Doubt, Median};
use crate::record::{Recording, THREAD_VARIABLES};
use crate::support::error::{Error, Result};

/// Turns go on for this long even where the outcome is clear.
const CHEAP_S: f64 = 2.0;
/// Before a variant is blamed for its output, the baseline has had so many runs to show what varies.
const RUNS_BEFORE_BLAME: usize = 3;

/// A variant that is ready to run.
pub(super) struct Contender {
    pub recipe: Recipe,
    pub texts: FileTexts,
    pub patch: Option<String>,
    pub built: Rc<Built>,
}

/// Why a variant is out, with its log.
#[derive(Debug, Clone)]
pub(super) struct Disqualification(pub TrialVerdict, pub String);

/// The outer error ends all trials.
pub(super) type Judged<T> = Result<Result<T, Disqualification>>;

/// How a variant did against another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Score {
    pub speedup: PairedSpeedup,
    pub unreliable: Option<Doubt>,
    pub output: OutputCheck,
}

pub(super) struct Referee<'a> {
    pub workshop: Workshop<'a>,
    pub baseline: Rc<Contender>,
    /// Of each of its plain runs; at first, of the recorded one.
    baseline_s: Vec<f64>,
    pub expected: ExpectedOutput,
    request: &'a TrialRequest,
    pub tell: &'a dyn Fn(TrialEvent),
}

impl<'a> Referee<'a> {
    /// Builds, records and checks the program as it is.
    pub(super) fn new(
        mut workshop: Workshop<'a>,
        request: &'a TrialRequest,
        tell: &'a dyn Fn(TrialEvent),
    ) -> Result<(Self, Recording)> {
        tell(TrialEvent::Step("Building and recording the program as it is"));
        let (built, execution, recording) = workshop.baseline(request.budget_seconds)?;
        if let Some(check) = &request.check {
            workshop.keep_baseline_files()?;
            if let Some(log) = workshop.check(check, request.budget_seconds)? {
                return Err(Error::new(format!("the check rejects the program as it is. {log}")));
            }
        }
        let built = Rc::new(built);
        let baseline = Rc::new(Contender { recipe: Recipe::default(), texts: FileTexts::new(), patch: None, built });
        let expected = ExpectedOutput::new(&execution, request.tolerance);
        Ok((Self { workshop, baseline, baseline_s: vec![execution.seconds], expected, request, tell }, recording))
    }

    pub(super) fn baseline_s(&self) -> f64 {
        let plain = &self.baseline_s[usize::from(self.baseline_s.len() > 1)..];
        crate::support::median(plain.iter().copied()).unwrap_or_default()
    }

    /// A run that takes longer hangs.
    fn run_limit_s(&self) -> f64 {
        2.0 + 3.0 * self.baseline_s()
    }

    /// The changed files, and the patch that makes them.
    pub(super) fn sources(&mut self, recipe: &Recipe) -> Result<(FileTexts, Option<String>), Disqualification> {
        let texts = recipe.texts(&mut self.workshop);
        let both = texts.and_then(|texts| patch::unified(&texts, &mut self.workshop).map(|patch| (texts, patch)));
        both.map_err(|log| Disqualification(TrialVerdict::DoesNotApply, log))
    }

    /// A variant that differs from `known` only in its settings shares that one's build.
    pub(super) fn build(&mut self, recipe: Recipe, known: &Contender, step: &str) -> Judged<Contender> {
        (self.tell)(TrialEvent::Step(step));
        let (texts, patch) = match self.sources(&recipe) {
            Ok(sources) => sources,
            Err(out) => return Ok(Err(out)),
        };
        if texts == known.texts && recipe.flags() == known.recipe.flags() {
            return Ok(Ok(Contender { recipe, texts, patch, built: known.built.clone() }));
        }
        let built = self.workshop.build(&recipe.flags(), &texts, 60.0 + 10.0 * self.baseline.built.seconds)?;
        let built = built.map_err(|log| Disqualification(TrialVerdict::DoesNotBuild, log));
        Ok(built.map(|built| Contender { recipe, texts, patch, built: Rc::new(built) }))
    }

    /// `None` if the run does not succeed.
    pub(super) fn record(&mut self, variant: &Contender) -> Result<Option<Recording>> {
        (self.tell)(TrialEvent::Step("Recording again"));
        let (execution, recording) =
            self.workshop.record(&variant.built, &variant.recipe.settings(), self.run_limit_s())?;
        Ok(recording.filter(|_| execution.ending == Ending::Succeeded))
    }

    /// Times `rivals` against `holder`: forwards, then backwards, so that a drift in the machine's speed falls on all
    /// alike. Each leaves once its outcome is clear, and no second turn starts that would end after `deadline`.
    /// The outer disqualification is the holder's.
    pub(super) fn race(
        &mut self,
        holder: &Contender,
        rivals: &[&Contender],
        deadline: Instant,
    ) -> Judged<Vec<Result<Score, Disqualification>>> {
        let (start, load) = (Instant::now(), Load::now());
        let all: Vec<&Contender> = [holder].into_iter().chain(rivals.iter().copied()).collect();
        let mut seconds = vec![Vec::new(); all.len()];
        let mut outputs = vec![Ok(OutputCheck::Unchecked); all.len()];
        let mut order: Vec<usize> = (0..all.len()).collect();
        while order.len() > 1 {
            (self.tell)(TrialEvent::Turn { programs: order.len(), turn: seconds[0].len() + 1 });
            for &lane in &order {
                let outcome = self.run(all[lane], &Variables::new(), lane > 0 && seconds[lane].is_empty())?;
                seconds[lane].extend(outcome.iter().map(|&(time, _)| time));
                outputs[lane] = outcome.map(|(_, output)| match outputs[lane] {
                    Ok(earlier @ (OutputCheck::WithinTolerance | OutputCheck::PassesCheck)) => earlier,
                    _ => output,
                });
            }
            if let Err(out) = &outputs[0] {
                return Ok(Err(out.clone()));
            }
            let is_cheap = start.elapsed().as_secs_f64() < CHEAP_S;
            let is_open =
                |lane: usize| PairedSpeedup::of(&seconds[0], &seconds[lane]).is_some_and(|it| !it.is_settled(is_cheap));
            order.retain(|&lane| lane == 0 || (outputs[lane].is_ok() && is_open(lane)));
            order.reverse();
            let turn_s: f64 = order.iter().filter_map(|&lane| seconds[lane].last()).sum();
            if turn_s > deadline.saturating_duration_since(Instant::now()).as_secs_f64() {
                break;
            }
        }
        let was_busy = Load::now().was_busy_since(&load);
        let score = |(times, output): (&Vec<f64>, Result<OutputCheck, Disqualification>)| {
            output.map(|output| Score {
                speedup: PairedSpeedup::of(&seconds[0], times).expect("each had a turn"),
                unreliable: Doubt::of(was_busy, [&seconds[0], times].into_iter().filter_map(|it| Median::of(it))),
                output,
            })
        };
        Ok(Ok(seconds.iter().zip(outputs).skip(1).map(score).collect()))
    }

    /// Runs it on other numbers of threads than it was timed on, and gives them.
    pub(super) fn check_threads(&mut self, variant: &Contender, timed_on: u32) -> Judged<Vec<u32>> {
        let counts: Vec<u32> = [3, 8, 2].into_iter().filter(|&count| count != timed_on).take(2).collect();
        for count in &counts {
            (self.tell)(TrialEvent::Step(&format!("Checking the output on {count} threads")));
            let mut variables: Variables = THREAD_VARIABLES.map(|name| (name.into(), count.to_string())).into();
            // There may be more threads than cores.
            variables.insert("OMP_WAIT_POLICY".into(), "passive".into());
            if let Err(Disqualification(verdict, log)) = self.run(variant, &variables, true)? {
                return Ok(Err(Disqualification(verdict, format!("On {count} threads: {log}"))));
            }
        }
        Ok(Ok(counts))
    }

    /// Gives its seconds. With `variables` it is a run for its output alone.
    fn run(&mut self, variant: &Contender, variables: &Variables, asks_check: bool) -> Judged<(f64, OutputCheck)> {
        if variant.recipe.0.is_empty() {
            return Ok(Ok((self.run_baseline()?, OutputCheck::Identical)));
        }
        let out = |verdict, log| Ok(Err(Disqualification(verdict, log)));
        // Fewer threads take longer, and so do more threads than cores.
        let limit_s = self.run_limit_s() * if variables.is_empty() { 1.0 } else { host::cores().max(4) as f64 };
        let settings = variant.recipe.settings().into_iter().chain(variables.clone()).collect();
        let execution = self.workshop.run(&variant.built, &settings, limit_s)?;
        let failure = match execution.ending {
            Ending::Succeeded => None,
            Ending::Failed(_) | Ending::PrintedTooMuch => Some(TrialVerdict::DifferentOutput),
            Ending::Crashed(_) => Some(TrialVerdict::Crashes),
            Ending::TookTooLong => Some(TrialVerdict::Hangs),
        };
        if let Some(verdict) = failure {
            return out(verdict, self.workshop.log("The run", &execution));
        }
        let check = self.request.check.as_ref().filter(|_| asks_check);
        if let Some(log) = check.map_or(Ok(None), |check| self.workshop.check(check, self.request.budget_seconds))? {
            return out(TrialVerdict::DifferentOutput, log);
        }
        match self.compare(&execution, variables, limit_s)? {
            Ok(output) => Ok(Ok((execution.seconds, if check.is_some() { OutputCheck::PassesCheck } else { output }))),
            Err(log) => out(TrialVerdict::DifferentOutput, log),
        }
    }

    fn compare(&mut self, run: &Execution, variables: &Variables, limit_s: f64) -> Result<Result<OutputCheck, String>> {
        match self.expected.compare(run) {
            // The baseline itself may print something else on so many threads.
            Err(_) if !variables.is_empty() => {
                let [first, second] = [(); 2].map(|()| self.workshop.run(&self.baseline.built, variables, limit_s));
                let mut expected = self.expected.like(&first?);
                expected.learn(&second?);
                Ok(expected.compare(run))
            }
            Err(_) if self.expected.runs < RUNS_BEFORE_BLAME => {
                self.run_baseline()?;
                self.compare(run, variables, limit_s)
            }
            outcome => Ok(outcome),
        }
    }

    fn run_baseline(&mut self) -> Result<f64> {
        let execution = self.workshop.run(&self.baseline.built, &Variables::new(), 4.0 * self.run_limit_s())?;
        if execution.ending != Ending::Succeeded {
            let log = self.workshop.log("The run", &execution);
            return Err(Error::new(format!("the program as it is does not succeed every time. {log}")));
        }
        self.expected.learn(&execution);
        self.baseline_s.push(execution.seconds);
        Ok(execution.seconds)
    }
}

impl Contender {
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.built.fingerprint == other.built.fingerprint && self.recipe.settings() == other.recipe.settings()
    }
}
