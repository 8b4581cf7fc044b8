//! Puts what was measured on the user's program in place of the estimates.

mod counting;
mod item;
#[cfg(test)]
mod tests;

pub(super) use self::item::items;
use super::context::RunContext;
use super::plan::{Batch, Scope};
use super::results::RuleResults;
use super::{Advice, Explanation, Finding, FixKind, FutileIdea, Gain, Rule, explain, source_of};
use crate::profile::{Report, Subject};
use crate::text;
use crate::text::Text;

/// The other changes that did not pay stand in the table of trials alone.
const MOST_FUTILE: usize = 6;

/// The trials of one run.
#[derive(Debug, Clone, Default)]
pub(crate) struct TriedChanges {
    /// In the order of their file.
    pub all: Vec<Tried>,
    /// The best combination: the part of the run that it saves, and that in words.
    pub best: Option<(f64, Text)>,
    /// The best combination is more than one trial by itself.
    pub is_best_new: bool,
}

/// One change that was built and run.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tried {
    /// For the middle of a sentence, and to start one.
    pub clause: Text,
    pub title: Text,
    /// `3.9× faster (3.7 to 4.0×)`, or `does not build`.
    pub result: Text,
    /// How to make the change.
    pub action: Text,
    pub payoff: Payoff,
    pub kinds: Vec<FixKind>,
    pub flags: Vec<String>,
    /// The code that it aims at.
    pub subjects: Vec<Subject>,
    /// It changes the source, and not only flags or settings.
    pub is_edit: bool,
    pub is_on_top: bool,
    pub is_in_best: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Payoff {
    /// This part of the run as it was.
    Saves(f64),
    Nothing,
    /// The binary stayed the same.
    NoChange,
    /// It failed, or its timing is in doubt, so the estimate stands.
    #[default]
    Unknown,
}

/// A trial, with its place in the advice.
#[derive(Debug)]
pub(super) struct PlacedTrial {
    tried: Tried,
    /// The findings that it answers, the largest first.
    findings: Batch,
    /// What it saves by itself, and its part of the plan's total.
    alone: Gain,
    counted: Gain,
    /// That of the item which it replaces, so that the id stays.
    scope: Option<Scope>,
}

impl Tried {
    pub(crate) fn has_paid(&self) -> bool {
        matches!(self.payoff, Payoff::Saves(_))
    }

    fn sentence(&self) -> Text {
        text!("Measured on your program: {}.", self.result.clone())
    }

    /// A change that paid answers a finding with any of its fixes. One that did not must be the first fix itself.
    fn answers(&self, context: RunContext, results: &RuleResults, finding: &Finding) -> bool {
        let is_aimed_at = self.subjects.is_empty() || finding.subject.is_none_or(|it| self.subjects.contains(&it));
        let is_about_all = finding.rule.row_logic().is_none() && !self.is_edit;
        if self.payoff == Payoff::Unknown || !(is_aimed_at || is_about_all) || finding.worth().is_nothing() {
            return false;
        }
        let words = explain::word(context, results, finding, true);
        if self.has_paid() {
            return words.proposal().fixes().iter().any(|fix| self.kinds.contains(&fix.kind));
        }
        // That a flag fails says nothing of the same change in the source.
        let is_same_means = |kind, has_flags| match (kind, self.payoff) {
            (FixKind::Flags, _) => true,
            (_, Payoff::NoChange) => self.is_edit,
            _ => self.is_edit || has_flags || self.flags.is_empty(),
        };
        let first = words.action.fixes().first();
        first.is_some_and(|fix| self.kinds.contains(&fix.kind) && is_same_means(fix.kind, !fix.flags.is_empty()))
    }
}

impl PlacedTrial {
    fn has_paid(&self) -> bool {
        self.tried.has_paid()
    }

    pub(super) fn answers_rule(&self, results: &RuleResults, rule: &Rule) -> bool {
        self.findings.iter().any(|&index| results.findings[index].rule == rule)
    }

    /// The finding that may show the gain as its own. The gain of a wider change was not measured loop by loop.
    fn only_place(&self, context: RunContext, results: &RuleResults) -> Option<usize> {
        let place = |index: usize| results.findings[index].subject.map(|it| source_of(context.report, it));
        let mut placed = self.findings.iter().copied().filter(|&index| self.tried.is_edit && place(index).is_some());
        let first = placed.next()?;
        placed.all(|index| place(index) == place(first)).then_some(first)
    }
}

impl Advice {
    /// Makes the plan again. It must come before the review closes any of it.
    pub(crate) fn add_trials(&mut self, report: &Report, changes: &TriedChanges) {
        let context = RunContext::new(report, &self.facts);
        let Some(wall_s) = context.wall_s() else { return };
        let findings = &self.results.findings;
        let place = |tried: &Tried| {
            let candidates = (0..findings.len()).filter(|_| !tried.kinds.is_empty());
            let mut answered: Batch =
                candidates.filter(|&index| tried.answers(context, &self.results, &findings[index])).collect();
            answered.sort_by(|&a, &b| findings[a].worth().rank(findings[b].worth()));
            let item = answered.iter().find_map(|&index| self.items_of_findings[index]);
            let alone =
                if let Payoff::Saves(part) = tried.payoff { Gain::tried(part * wall_s) } else { Gain::default() };
            let scope = item.map(|position| self.plan.items[position].scope);
            PlacedTrial { tried: tried.clone(), findings: answered, alone, counted: Gain::default(), scope }
        };
        let mut trials: Vec<PlacedTrial> = changes.all.iter().map(place).collect();
        counting::share_out(context, &mut trials, changes.best.as_ref().map(|(part, _)| part * wall_s));
        self.gains = counting::recount(context, &mut self.results, &trials);
        self.trials = trials;
        self.best_trials = changes.best.clone().filter(|_| changes.is_best_new).map(|(_, result)| result);
        self.make_plan(report);
    }

    /// The position of the trial that settles a finding: the one that paid most, or else one that did not pay.
    pub(crate) fn tried(&self, finding: &Finding) -> Option<usize> {
        let is_it = |&index: &usize| {
            let other = &self.results.findings[index];
            other.rule == finding.rule && other.subject == finding.subject
        };
        let answering = self.trials.iter().enumerate().filter(|(_, trial)| trial.findings.iter().any(is_it));
        let best = answering.min_by(|(_, a), (_, b)| a.counted.rank(b.counted).then(a.alone.rank(b.alone)));
        best.map(|(position, _)| position)
    }

    /// The positions of the trials that aim at a loop or a function, the best first.
    pub(crate) fn trials_on(&self, subject: Subject) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..self.trials.len()).collect();
        positions.retain(|&at| self.trials[at].tried.subjects.contains(&subject));
        positions.sort_by(|&a, &b| self.trials[a].alone.rank(self.trials[b].alone));
        positions
    }

    pub(super) fn did_not_pay(&self, finding: &Finding) -> bool {
        self.tried(finding).is_some_and(|position| !self.trials[position].has_paid())
    }

    /// `words` with the measurement in place of the estimate, where the finding was tried.
    pub(super) fn with_trial(&self, finding: &Finding, words: Explanation) -> Explanation {
        let Some(trial) = self.tried(finding).map(|position| &self.trials[position]) else { return words };
        let end = match trial.has_paid() {
            true => text!("That saves {} of the whole run.", trial.alone.text()),
            false => "It is not worth doing.".into(),
        };
        Explanation {
            stake: text!("The change was tried. {} {}", trial.tried.sentence(), end),
            arithmetic: Text::default(),
            overlap: Text::default(),
            confidence: "The program was built with the change, and timed.".into(),
            ..words
        }
    }
}

/// The changes that did not pay, those that the advice had asked for first.
pub(super) fn futile(trials: &[PlacedTrial]) -> Vec<FutileIdea> {
    let title = |trial: &PlacedTrial| trial.tried.title.to_string();
    let is_futile = |(position, trial): &(usize, &PlacedTrial)| {
        let is_outdone = |(at, other): (usize, &PlacedTrial)| {
            title(other) == title(trial)
                && (other.has_paid() || (at < *position && other.tried.payoff != Payoff::Unknown))
        };
        matches!(trial.tried.payoff, Payoff::Nothing | Payoff::NoChange) && !trials.iter().enumerate().any(is_outdone)
    };
    let mut futile: Vec<&PlacedTrial> = trials.iter().enumerate().filter(is_futile).map(|(_, trial)| trial).collect();
    futile.sort_by_key(|trial| trial.findings.is_empty() && !trial.tried.is_edit);
    let idea =
        |it: &PlacedTrial| FutileIdea { idea: text!("{}.", it.tried.title.clone()), reason: it.tried.sentence() };
    futile.into_iter().take(MOST_FUTILE).map(idea).collect()
}
