//! Drops what adds nothing to the best combination, and measures the rest as a whole.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::heat::on_top;
use super::{Leader, TURNS, TrialSearch};
use crate::record::Destination;
use crate::support::error::Result;
use crate::trial::recipe::Recipe;
use crate::trial::referee::Score;
use crate::trial::results::{BEST_FOLDER, OutputCheck, Trial, TrialVerdict};
use crate::trial::turns::LEAST_GAIN;

impl TrialSearch<'_> {
    pub(super) fn finish(&mut self) -> Result<()> {
        self.prune()?;
        while self.leaders.len() > 1 && self.trials.best.is_none() {
            self.trials.best = self.measure_whole()?;
        }
        if let Some(best) = &self.trials.best {
            if best.output == OutputCheck::Unchecked {
                let note = "The program prints nothing that can be compared, so no result was checked; give --check.";
                self.trials.notes.push(note.into());
            }
            self.record_leader(0.0)?;
            if let Some(recording) = &self.leader().recording {
                Destination::prepare(&self.request.output.join(BEST_FOLDER), None)?.save(recording)?;
            }
        }
        Ok(())
    }

    /// Keeps what has been found, where there is no time to measure it as a whole.
    pub(super) fn note_early_end(&mut self) {
        let mut note = "The trials were cut short.".to_owned();
        if self.trials.best.is_none() && self.leaders.len() > 1 {
            self.trials.best = Some(self.leader_as_trial());
            if self.whole_trial().is_none() {
                note += " The best speedup is the product of its parts' speedups, and was not measured as a whole.";
            }
        }
        self.trials.notes.push(note);
    }

    /// A later change may do an earlier one's work too, and changes that were tried together may not all be needed.
    fn prune(&mut self) -> Result<()> {
        for position in (0..self.leader().variant.recipe.0.len()).rev() {
            let holder = self.leader().variant.clone();
            let mut rest = holder.recipe.0.clone();
            let dropped = rest.remove(position);
            let is_needed =
                self.leaders.iter().any(|it| it.variant.recipe.identity() == Recipe(rest.clone()).identity())
                    || rest[position..].iter().any(|later| later.clashes_with(&dropped));
            if is_needed || self.left_s() < self.reserve_s() + holder.built.seconds {
                continue;
            }
            let step = format!("Building without this: {}", dropped.title);
            let Ok(without) = self.referee.build(Recipe(rest), &holder, &step)? else { continue };
            let Leader { mut speedup, trial, may_be_luck, threads, .. } = *self.leader();
            let mut recording = self.leader().recording.clone();
            if !without.is_same_as(&holder) {
                if self.left_s() < self.reserve_s() + 2.0 * TURNS * self.leader_s() {
                    continue;
                }
                let deadline = self.deadline - Duration::from_secs_f64(self.reserve_s());
                match self.referee.race(&holder, &[&without], deadline)?.map(|mut scores| scores.remove(0)) {
                    Ok(Ok(score)) if score.speedup.ratio.median * LEAST_GAIN > 1.0 => {
                        (speedup, recording) = (on_top(speedup, score.speedup.ratio), None);
                    }
                    Ok(_) => continue,
                    Err(out) => {
                        self.unseat_leader(out);
                        break;
                    }
                }
            }
            self.trials
                .notes
                .push(format!("This adds nothing to the other changes, and is left out: {}.", dropped.title));
            *self.leaders.last_mut().expect("the baseline stays") =
                Leader { variant: Rc::new(without), speedup, trial, may_be_luck, recording, threads };
        }
        Ok(())
    }

    /// The position of the leader's own trial, if that was of all its changes, against the baseline.
    fn whole_trial(&self) -> Option<usize> {
        let Leader { variant, trial, .. } = self.leader();
        trial.filter(|&position| {
            let trial = &self.trials.trials[position];
            trial.on_top_of.is_empty() && trial.title == variant.recipe.title()
        })
    }

    fn leader_as_trial(&self) -> Trial {
        let Leader { variant, speedup, trial, .. } = self.leader();
        let last = trial.map(|position| self.trials.trials[position].clone()).unwrap_or_default();
        Trial {
            patch: variant.patch.clone(),
            verdict: TrialVerdict::Faster,
            speedup: Some(*speedup),
            unreliable: last.unreliable,
            output: last.output,
            threads_checked: last.threads_checked,
            ..variant.recipe.trial_on(&Recipe::default())
        }
    }

    /// `None`, with one leader less, if the leader does not hold up.
    fn measure_whole(&mut self) -> Result<Option<Trial>> {
        let (variant, baseline) = (self.leader().variant.clone(), self.referee.baseline.clone());
        let (mut best, whole_trial) = (self.leader_as_trial(), self.whole_trial());
        if whole_trial.is_some() && !self.needs_second_timing() {
            return Ok(Some(best));
        }
        // A variant that hung may have used up the time, and too few turns would lose all that was found.
        let deadline = self.deadline.max(Instant::now() + Duration::from_secs_f64(1.2 * self.reserve_s()));
        let mut score = self.referee.race(&baseline, &[&variant], deadline)?.and_then(|mut it| it.remove(0));
        if score.is_ok() && best.threads_checked.is_empty() {
            match self.check_threads(&variant, &variant.recipe)? {
                Ok(counts) => best.threads_checked = counts,
                Err(out) => score = Err(out),
            }
        }
        let Score { speedup, unreliable, output } = match score {
            Ok(score) => score,
            Err(out) => {
                self.unseat_leader(out);
                return Ok(None);
            }
        };
        let (verdict, simpler) = (speedup.second_verdict(), self.leaders[self.leaders.len() - 2].speedup);
        let timed = |trial| Trial { verdict, speedup: Some(speedup.ratio), unreliable, output, ..trial };
        if let Some(position) = whole_trial {
            self.trials.trials[position] = timed(self.trials.trials[position].clone());
        }
        if verdict == TrialVerdict::Faster && speedup.ratio.median > simpler.median {
            return Ok(Some(timed(best)));
        }
        let failure = match whole_trial {
            Some(_) => "Timed again, this was no faster",
            None => "As a whole, this was no faster than with fewer changes",
        };
        self.trials.notes.push(format!("{failure}: {}.", best.title));
        self.leaders.pop();
        Ok(None)
    }

    fn needs_second_timing(&mut self) -> bool {
        let (may_be_luck, has_time) = (self.leader().may_be_luck, self.left_s() > self.reserve_s() / 2.0);
        if may_be_luck && !has_time {
            self.trials.notes.push("The gain rests on few runs, and the budget had no room to time it again.".into());
        }
        may_be_luck && has_time
    }
}
