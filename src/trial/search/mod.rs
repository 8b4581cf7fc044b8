//! Tries the candidates a few at a time, keeps the one that pays most, and records again.

mod finish;
mod heat;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::candidates::{self, TrialCandidate};
use super::recipe::{Recipe, Tweak};
use super::referee::{Contender, Disqualification, Referee};
use super::request::{TrialEvent, TrialRequest};
use super::results::{BASELINE_FOLDER, Trial, TrialBaseline, TrialCommands, TrialVerdict, Trials};
use super::workshop::Workshop;
use crate::measure::machine::Testbed;
use crate::measure::stats::Median;
use crate::measure::{host, words};
use crate::profile::Report;
use crate::read::{self, recording};
use crate::record::{Destination, Recording, Supervisor};
use crate::support::error::{Error, Result};
use crate::text::counted;

/// So many candidates share the runs of the program that they are compared with.
const HEAT_SIZE: usize = 3;
/// What a clear gain takes.
const TURNS: f64 = 3.0;
/// A change that did not pay gets another trial once the program is this much faster.
const SPEEDUP_FOR_A_RETRY: f64 = 1.2;
const MOST_LINES_LEFT_OUT: usize = 20;

/// What was found, and why the search ended early if it did.
pub(crate) struct SearchOutcome {
    pub trials: Trials,
    pub interruption: Option<i32>,
    pub error: Option<Error>,
}

struct TrialSearch<'a> {
    request: &'a TrialRequest,
    referee: Referee<'a>,
    trials: Trials,
    deadline: Instant,
    /// The baseline, and then each variant that was the fastest so far.
    leaders: Vec<Leader>,
    /// For each change that was tried, the speedup over the baseline from which it is worth another trial.
    retry_from: HashMap<String, f64>,
    /// The code that has been tried against the present leader, with the position of its trial.
    tried_code: HashMap<u64, usize>,
    /// A change has failed on the output, and has an exact form. All changes then take theirs.
    keeps_rounding: bool,
}

struct Leader {
    variant: Rc<Contender>,
    /// Against the baseline.
    speedup: Median,
    /// The position of its trial.
    trial: Option<usize>,
    may_be_luck: bool,
    recording: Option<Recording>,
    threads: u32,
}

/// Saves the results after each trial. Fails if the program as it is cannot be built and run.
pub(crate) fn run(request: &TrialRequest, tell: &dyn Fn(TrialEvent)) -> Result<SearchOutcome> {
    let deadline = Instant::now() + Duration::from_secs_f64(request.budget_seconds);
    let supervisor = Supervisor::start()?;
    let (referee, recording) = match Referee::new(Workshop::open(request, &supervisor)?, request, tell) {
        Err(_) if supervisor.interruption().is_some() => {
            return Ok(SearchOutcome {
                trials: Trials::default(),
                interruption: supervisor.interruption(),
                error: None,
            });
        }
        started => started?,
    };
    Destination::prepare(&request.output.join(BASELINE_FOLDER), None)?.save(&recording)?;
    let report = report_of(&recording);
    let trials = Trials {
        baseline: TrialBaseline::of(&report, referee.baseline_s()),
        machine: Testbed { compiler: None, ..host::testbed() },
        commands: TrialCommands {
            build: Some(request.build.clone()),
            run: Some(request.run.clone()),
            check: request.check.clone(),
        },
        tolerance: request.tolerance,
        ..Trials::default()
    };
    let threads = trials.baseline.threads.unwrap_or(1);
    let (time, workers) = (words::time(referee.baseline_s()), report.runs[0].workers());
    tell(TrialEvent::Milestone(&format!("The program takes {time} on {}.", workers.as_deref().unwrap_or("1 thread"))));
    let speedup = Median { median: 1.0, low: 1.0, high: 1.0 };
    let (variant, recording) = (referee.baseline.clone(), Some(recording));
    let leaders = vec![Leader { variant, speedup, trial: None, may_be_luck: false, recording, threads }];
    let (retry_from, tried_code, keeps_rounding) = Default::default();
    let mut search =
        TrialSearch { request, referee, trials, deadline, leaders, retry_from, tried_code, keeps_rounding };

    let error = search.climb().and_then(|()| search.finish()).err();
    if error.is_some() {
        search.note_early_end();
    }
    search.save()?;
    let interruption = supervisor.interruption();
    Ok(SearchOutcome { trials: search.trials, interruption, error: error.filter(|_| interruption.is_none()) })
}

fn report_of(recording: &Recording) -> Report {
    recording::draft(recording.clone().into_report(), "recording").finish(read::Options::default())
}

impl TrialSearch<'_> {
    fn climb(&mut self) -> Result<()> {
        let own_patch = |patch: &super::UserPatch| {
            Tweak { title: format!("apply {}", patch.name), user_patch: Some(patch.clone()), ..Tweak::default() }.into()
        };
        // The user asked for these, so each gets a figure against the program as it is.
        let mut queue: Vec<TrialCandidate> = self.request.patches.iter().map(own_patch).collect();
        let mut size = queue.len();
        queue.extend(self.fresh_candidates());
        loop {
            if self.keeps_rounding {
                queue.iter_mut().flat_map(|candidate| &mut candidate.recipe.0).for_each(Tweak::keep_rounding);
            }
            let mut seen = Vec::new();
            queue.retain(|candidate| {
                let identity = candidate.recipe.identity();
                let is_due = self.is_due(&candidate.recipe) && !seen.contains(&identity);
                seen.push(identity);
                is_due
            });
            let usual = if queue.first().is_some_and(|first| first.goes_alone) { 1 } else { HEAT_SIZE };
            let wanted = if size > 0 { std::mem::take(&mut size) } else { usual };
            let affordable = self.affordable();
            if queue.is_empty() || affordable == 0 {
                self.note_untried(&queue);
                return Ok(());
            }
            let Some(runners_up) = self.heat(&mut queue, wanted.min(affordable))? else { continue };
            // An edit was made for the text as it was. If it is still wanted, the next recording asks for it again.
            let own_patches = queue.into_iter().filter(|it| it.recipe.0.iter().any(|it| it.user_patch.is_some()));
            queue = own_patches
                .chain(runners_up.into_iter().filter(|it| it.recipe.0.iter().all(|it| it.edits.is_empty())))
                .collect();
            self.record_leader(self.reserve_s())?;
            if self.leader().recording.is_none() && !self.request.only_patches {
                self.trials.notes.push("The budget had no room to look for the next bottleneck.".into());
            }
            queue.extend(self.fresh_candidates());
        }
    }

    fn leader(&self) -> &Leader {
        self.leaders.last().expect("the baseline stays")
    }

    fn fresh_candidates(&mut self) -> Vec<TrialCandidate> {
        let recording = self.leader().recording.as_ref().filter(|_| !self.request.only_patches);
        let Some(report) = recording.map(report_of) else { return Vec::new() };
        let variant = self.leader().variant.clone();
        candidates::of(&report, &self.request.advice, &variant.texts, &mut self.referee.workshop)
    }

    /// Unless that would leave less than `reserve_s`.
    fn record_leader(&mut self, reserve_s: f64) -> Result<()> {
        if self.leader().recording.is_none() && self.left_s() > reserve_s + self.leader_s() {
            let variant = self.leader().variant.clone();
            let recording = self.referee.record(&variant)?;
            self.leaders.last_mut().expect("the baseline stays").recording = recording;
        }
        Ok(())
    }

    fn is_due(&self, recipe: &Recipe) -> bool {
        let (leader, flags) = (self.leader(), self.leader().variant.recipe.flags());
        let is_made = |tweak: &Tweak| {
            let is_flags = tweak.edits.is_empty() && !tweak.flags.is_empty();
            (is_flags && tweak.flags.iter().all(|flag| flags.contains(flag)))
                || leader
                    .variant
                    .recipe
                    .0
                    .iter()
                    .any(|made| made.edits.is_empty() && made.identity() == tweak.identity())
        };
        let is_hopeless = |tweak: &Tweak| self.retry_from.get(&tweak.identity()) == Some(&f64::INFINITY);
        !recipe.0.iter().all(is_made)
            && !recipe.0.iter().any(is_hopeless)
            && self.retry_from.get(&recipe.identity()).is_none_or(|&from| leader.speedup.median > from)
    }

    fn left_s(&self) -> f64 {
        self.deadline.saturating_duration_since(Instant::now()).as_secs_f64()
    }

    fn leader_s(&self) -> f64 {
        self.referee.baseline_s() / self.leader().speedup.median
    }

    /// What it takes to time a combination as a whole, should another gain come.
    fn reserve_s(&self) -> f64 {
        if self.leaders.len() > 1 { TURNS * (self.referee.baseline_s() + self.leader_s()) } else { 0.0 }
    }

    /// What it takes to build so many candidates and time them against the leader, with the reserve.
    fn heat_s(&self, size: usize) -> f64 {
        let (turns_s, build_s) = (TURNS * self.leader_s(), self.leader().variant.built.seconds);
        self.reserve_s() + turns_s + size as f64 * (build_s + turns_s)
    }

    /// For how many candidates there is time.
    fn affordable(&self) -> usize {
        ((self.left_s() - self.heat_s(0)) / (self.heat_s(1) - self.heat_s(0))) as usize
    }

    fn note_untried(&mut self, queue: &[TrialCandidate]) {
        if let Some(next) = queue.first() {
            let (count, next) = (counted(queue.len(), "change"), next.recipe.title());
            let enough_s = (self.request.budget_seconds - self.left_s() + self.heat_s(1)).ceil();
            self.trials.notes.push(format!(
                "The budget had no room for {count}; the next was to {next}. \
                 To try that, shorten the run or give a `--budget-seconds` above {enough_s}."
            ));
        }
    }

    /// Stores a finished trial, and gives its position.
    fn add(&mut self, trial: Trial, own_change: &Recipe) -> Result<usize> {
        let speedup = self.leader().speedup.median;
        let retry_from = match trial.verdict {
            TrialVerdict::Faster => speedup,
            TrialVerdict::NoDifference | TrialVerdict::Slower if trial.user_patch.is_some() => f64::INFINITY,
            TrialVerdict::NoDifference | TrialVerdict::Slower => speedup * SPEEDUP_FOR_A_RETRY,
            TrialVerdict::ChangesNothing if trial.user_patch.is_none() => speedup,
            _ => f64::INFINITY,
        };
        self.retry_from.insert(own_change.identity(), retry_from);
        let position = self.trials.trials.len();
        (self.referee.tell)(TrialEvent::Tried(position, &trial));
        self.trials.trials.push(trial);
        self.save().map(|()| position)
    }

    /// A variant that has passed may yet fail on a later run, as one with a race does.
    fn unseat_leader(&mut self, Disqualification(verdict, log): Disqualification) {
        let leader = self.leaders.pop().expect("only the baseline cannot be disqualified");
        self.tried_code.clear();
        let Some(position) = leader.trial else { return };
        for tweak in leader.variant.recipe.0.iter().filter(|tweak| tweak.trial == leader.trial) {
            self.retry_from.insert(tweak.identity(), f64::INFINITY);
        }
        let (trial, log) = (&mut self.trials.trials[position], Some(format!("On a later run: {log}")));
        *trial =
            Trial { verdict, log, speedup: None, speedup_on_top: None, output: Default::default(), ..trial.clone() };
        (self.referee.tell)(TrialEvent::Tried(position, trial));
    }

    fn save(&mut self) -> Result<()> {
        self.trials.baseline.seconds = self.referee.baseline_s();
        let lines = &mut self.trials.lines_left_out;
        *lines = self.referee.expected.lines_left_out();
        if lines.len() > MOST_LINES_LEFT_OUT {
            let more = lines.split_off(MOST_LINES_LEFT_OUT).len();
            lines.push(format!("(and {more} more)"));
        }
        self.trials.save(&self.request.output, &self.request.folder).map(drop)
    }
}
