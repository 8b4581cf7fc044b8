//! One heat: a few candidates, each on top of the leader and timed against it.

use std::rc::Rc;
use std::time::Duration;

use super::{Leader, TrialSearch};
use crate::measure::stats::Median;
use crate::support::error::Result;
use crate::trial::candidates::TrialCandidate;
use crate::trial::recipe::{Recipe, Tweak};
use crate::trial::referee::{Contender, Disqualification, Score};
use crate::trial::results::{Trial, TrialVerdict};

struct Entrant {
    candidate: TrialCandidate,
    variant: Contender,
    trial: Trial,
}

impl TrialSearch<'_> {
    /// Takes candidates from `queue` until `size` of them make new code. If that gives a new leader, it returns the
    /// other candidates that paid.
    pub(super) fn heat(&mut self, queue: &mut Vec<TrialCandidate>, size: usize) -> Result<Option<Vec<TrialCandidate>>> {
        let (mut entrants, mut twins): (Vec<Entrant>, _) = (Vec::new(), Vec::new());
        while entrants.len() < size && !queue.is_empty() && self.affordable() > entrants.len() {
            // A long shot waits, since it costs less to try on a faster program.
            if queue[0].is_general() && entrants.iter().any(|entrant| !entrant.candidate.is_general()) {
                break;
            }
            let Some(mut entrant) = self.enter(queue.remove(0))? else { continue };
            match entrants.iter_mut().find(|it| it.variant.is_same_as(&entrant.variant)) {
                Some(twin) => {
                    if twin.candidate.recipe.price() > entrant.candidate.recipe.price() {
                        std::mem::swap(twin, &mut entrant);
                    }
                    twins.push(entrant);
                }
                None => entrants.push(entrant),
            }
        }
        if entrants.is_empty() {
            return Ok(None);
        }
        let holder = self.leader().variant.clone();
        let rivals: Vec<&Contender> = entrants.iter().map(|entrant| &entrant.variant).collect();
        let scores =
            match self.referee.race(&holder, &rivals, self.deadline - Duration::from_secs_f64(self.reserve_s()))? {
                Ok(scores) => scores,
                Err(out) => {
                    self.unseat_leader(out);
                    return Ok(Some(entrants.into_iter().map(|entrant| entrant.candidate).collect()));
                }
            };
        let mut winners = Vec::new();
        for (entrant, score) in entrants.into_iter().zip(scores) {
            let has_exact_form = matches!(&entrant.candidate.recipe.0[..], [tweak] if tweak.exact.is_some());
            if has_exact_form && matches!(score, Err(Disqualification(TrialVerdict::DifferentOutput, _))) {
                self.keeps_rounding = true;
                queue.insert(0, entrant.candidate.clone());
            }
            winners.extend(self.conclude(entrant, score)?);
        }
        twins.into_iter().try_for_each(|twin| self.conclude_unless_new(twin).map(drop))?;

        let merit = |(candidate, leader): &(TrialCandidate, Leader)| leader.speedup.median / candidate.recipe.price();
        winners.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let mut winners = winners.into_iter();
        let Some((_, leader)) = winners.next() else { return Ok(None) };
        self.leaders.push(leader);
        self.tried_code.clear();
        Ok(Some(winners.map(|(candidate, _)| candidate).collect()))
    }

    /// Builds it. `None` if that was enough for a verdict.
    fn enter(&mut self, candidate: TrialCandidate) -> Result<Option<Entrant>> {
        let below = self.leader().variant.clone();
        let (own, whole) = (&candidate.recipe, below.recipe.then(&candidate.recipe));
        let patch = self.referee.sources(&whole).ok().and_then(|(_, patch)| patch);
        let trial = Trial { patch, ..own.trial_on(&below.recipe) };
        match self.referee.build(whole, &below, &format!("Building: {}", trial.title))? {
            Ok(variant) => self.conclude_unless_new(Entrant { candidate, variant, trial }),
            Err(Disqualification(verdict, log)) => {
                self.add(Trial { verdict, log: Some(log), ..trial }, own).map(|_| None)
            }
        }
    }

    /// No code is timed twice.
    fn conclude_unless_new(&mut self, entrant: Entrant) -> Result<Option<Entrant>> {
        let is_unset = entrant.variant.recipe.settings() == self.leader().variant.recipe.settings();
        let trial = match self.tried_code.get(&entrant.variant.built.fingerprint).filter(|_| is_unset) {
            _ if entrant.variant.is_same_as(&self.leader().variant) => {
                Trial { verdict: TrialVerdict::ChangesNothing, ..entrant.trial }
            }
            Some(&twin) => {
                let Trial { verdict, speedup, speedup_on_top, unreliable, output, threads_checked, .. } =
                    self.trials.trials[twin].clone();
                let log = Some(format!("It makes the same code as trial {}.", twin + 1));
                Trial { verdict, speedup, speedup_on_top, unreliable, output, threads_checked, log, ..entrant.trial }
            }
            // It undoes what has paid.
            None if self.leaders.iter().any(|it| it.variant.is_same_as(&entrant.variant)) => return Ok(None),
            None => return Ok(Some(entrant)),
        };
        let own = &entrant.candidate.recipe;
        let is_news = trial.user_patch.is_some() || !self.retry_from.contains_key(&own.identity());
        if entrant.candidate.is_asked_for() && is_news { self.add(trial, own).map(|_| None) } else { Ok(None) }
    }

    /// Stores its trial. If it pays, gives the leader that it would be.
    fn conclude(
        &mut self,
        entrant: Entrant,
        mut score: Result<Score, Disqualification>,
    ) -> Result<Option<(TrialCandidate, Leader)>> {
        let Entrant { candidate, mut variant, mut trial } = entrant;
        let (below, threads, price) = (self.leader().speedup, self.leader().threads, candidate.recipe.price());
        if score.as_ref().is_ok_and(|it| it.speedup.verdict() == TrialVerdict::Faster) {
            match self.check_threads(&variant, &candidate.recipe)? {
                Ok(counts) => trial.threads_checked = counts,
                Err(out) => score = Err(out),
            }
        }
        let speedup = score.as_ref().ok().map(|score| on_top(below, score.speedup.ratio));
        let trial = match score.clone() {
            Ok(Score { speedup: own, unreliable, output }) => {
                let speedup_on_top = (self.leaders.len() > 1).then_some(own.ratio);
                Trial { verdict: own.verdict(), speedup, speedup_on_top, unreliable, output, ..trial }
            }
            Err(Disqualification(verdict, log)) => Trial { verdict, log: Some(log), ..trial },
        };
        let position = self.add(trial, &candidate.recipe)?;
        if variant.recipe.settings() == self.leader().variant.recipe.settings() {
            self.tried_code.insert(variant.built.fingerprint, position);
        }
        variant.recipe.0.iter_mut().for_each(|tweak| _ = tweak.trial.get_or_insert(position));
        let (trial, may_be_luck) = (Some(position), score.as_ref().is_ok_and(|score| score.speedup.may_be_luck()));
        let leader =
            |speedup| Leader { variant: Rc::new(variant), speedup, trial, may_be_luck, recording: None, threads };
        Ok(speedup
            .filter(|_| score.is_ok_and(|score| score.speedup.pays(price)))
            .map(|speedup| (candidate, leader(speedup))))
    }

    /// Runs `variant` on other numbers of threads if `change` bears on them, and gives all that it ran on.
    pub(super) fn check_threads(
        &mut self,
        variant: &Contender,
        change: &Recipe,
    ) -> Result<Result<Vec<u32>, Disqualification>> {
        if !change.0.iter().any(Tweak::is_threaded) {
            return Ok(Ok(Vec::new()));
        }
        self.referee.check_threads(variant, self.leader().threads)
    }
}

/// The interval is the widest that both allow.
pub(super) fn on_top(below: Median, own: Median) -> Median {
    Median { median: below.median * own.median, low: below.low * own.low, high: below.high * own.high }
}
