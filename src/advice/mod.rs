//! What to fix, and how many seconds it is worth.
//!
//! The [`RULES`] look at one run and leave [`Finding`]s, which hold figures only and are worded on demand. Where
//! several claim the same seconds, `overlap` decides which count, and `grouping` makes [`WorkItem`]s of those.

mod arrays;
mod breakdown;
mod causes;
mod contention;
mod context;
mod edit;
mod effort;
mod estimate;
mod example;
mod explain;
mod finding;
mod fix;
#[cfg(test)]
mod fixtures;
pub(crate) mod flags;
mod gain;
mod gaps;
mod grouping;
mod input;
mod item;
mod machine;
mod marks;
mod members;
mod names;
mod not_worth_doing;
mod notices;
mod offers;
mod overlap;
mod own_range;
mod pace;
mod plan;
mod plan_closing;
mod planner;
mod proposal;
mod reach;
mod real_clauses;
pub(crate) mod remarks;
mod results;
mod rule;
mod rules;
mod settings;
mod storage;
mod summary;
mod syntax;
#[cfg(test)]
mod tests;
mod timed;
mod tried;
mod usage;
mod verdict;
mod wording;

use rayon::prelude::*;

pub(crate) use self::arrays::{ArrayStep, ArrayWalk, WalkManner};
pub(crate) use self::breakdown::{Slice, Spent};
pub(crate) use self::context::source_of;
use self::context::{RunContext, RunFacts};
pub(crate) use self::edit::{DiffLine, Edit};
pub(crate) use self::effort::{Effort, Priority};
pub(crate) use self::estimate::{Bound, Bounds};
pub(crate) use self::example::Example;
pub(crate) use self::finding::{Explanation, Finding, Notice, Overview, RuleFindings};
pub(crate) use self::fix::Fix;
pub use self::fix::FixKind;
pub(crate) use self::gain::{Confidence, Gain};
pub(crate) use self::members::{Member, Members};
pub(crate) use self::names::Identity;
pub(crate) use self::offers::Offer;
use self::overlap::FindingGains;
pub(crate) use self::plan::{Alternative, Plan, PlannedFix, WorkItem};
use self::planner::Planner;
use self::results::RuleResults;
pub use self::rule::Group;
pub(crate) use self::rule::Rule;
pub use self::rules::RULES;
pub(crate) use self::settings::Settings;
pub(crate) use self::timed::{Roofline, Timed, TimedPort};
use self::tried::PlacedTrial;
pub(crate) use self::tried::{Payoff, Tried, TriedChanges};
pub(crate) use self::verdict::Verdict;
pub(crate) use self::wording::FutileIdea;
pub(crate) use crate::profile::library::is_waiting;
use crate::profile::{Report, Subject};
use crate::text::Text;

/// The advice on one run. Its methods take the report that it was made from.
#[derive(Debug)]
pub(crate) struct Advice {
    /// Three sentences: where the time goes, what to do first, and what the whole plan is worth.
    pub summary: [Text; 3],
    pub notices: Vec<Notice>,
    pub plan: Plan,
    /// Every rule that fired, the largest gain first and notices last.
    pub by_rule: Vec<RuleFindings>,
    pub not_worth_doing: Vec<FutileIdea>,
    /// Where wall time goes. The slices add up to the run; there are none if its length is unknown.
    pub breakdown: Vec<Slice>,
    facts: RunFacts,
    results: RuleResults,
    gains: FindingGains,
    /// For each function and then each loop, a position in the plan.
    items: Vec<Option<usize>>,
    /// The same for each finding.
    items_of_findings: Vec<Option<usize>>,
    trials: Vec<PlacedTrial>,
    /// What the best combination measured, where it is more than one trial.
    best_trials: Option<Text>,
}

/// One [`Advice`] for each of the report's runs.
pub(crate) fn advise(report: &Report, settings: &Settings) -> Vec<Advice> {
    advise_within(report, settings, &Bounds::new(), &Timed::default())
}

/// The same, where a review has found what limits some loops, or kernels have been timed.
pub(crate) fn advise_within(report: &Report, settings: &Settings, bounds: &Bounds, timed: &Timed) -> Vec<Advice> {
    (0..report.runs.len()).into_par_iter().map(|run| Advice::new(report, run, settings, bounds, timed)).collect()
}

impl Advice {
    fn new(report: &Report, run: usize, settings: &Settings, bounds: &Bounds, timed: &Timed) -> Self {
        let mut facts = RunFacts::new(report, run, bounds, timed);
        let results = RuleResults::new(report, &mut facts, settings);
        let context = RunContext::new(report, &facts);
        let (gains, breakdown) = (grouping::gains(context, &results), breakdown::of(context));
        let mut advice = Self {
            summary: Default::default(),
            notices: Vec::new(),
            not_worth_doing: Vec::new(),
            plan: Plan::default(),
            by_rule: Vec::new(),
            breakdown,
            facts,
            results,
            gains,
            items: Vec::new(),
            items_of_findings: Vec::new(),
            trials: Vec::new(),
            best_trials: None,
        };
        advice.make_plan(report);
        advice
    }

    /// Works out all that follows from the findings, their gains and the trials.
    fn make_plan(&mut self, report: &Report) {
        let (context, results) = (RunContext::new(report, &self.facts), &self.results);
        let planner = Planner { context, results, gains: &self.gains };
        (self.plan, self.items) = grouping::plan(planner, |names| tried::items(planner, &self.trials, names));
        self.by_rule = grouping::by_rule(planner);
        self.items_of_findings = vec![None; results.findings.len()];
        for (position, item) in self.plan.items.iter().enumerate() {
            item.batch.iter().for_each(|&index| self.items_of_findings[index] = Some(position));
        }
        self.notices = notices::of(results, &self.plan);
        // Advice to make a change that was timed would only repeat, or contradict, the measurement.
        let is_tried = |rule| self.trials.iter().any(|trial| trial.answers_rule(results, rule));
        self.notices.retain(|notice| !is_tried(notice.rule));
        self.not_worth_doing = [tried::futile(&self.trials), not_worth_doing::of(context, results)].concat();
        self.summary = summary::of(context, self);
    }

    /// What the rules found on a loop or on a function itself, whatever the plan makes of it. May be empty.
    pub(crate) fn findings(&self, subject: impl Into<Subject>) -> &[Finding] {
        self.results.on(subject)
    }

    /// What can be said of any loop or function, with or without findings.
    pub(crate) fn overview(&self, report: &Report, subject: impl Into<Subject>) -> Overview {
        explain::overview(RunContext::new(report, &self.facts), self, subject.into())
    }

    /// Puts a finding into words.
    pub(crate) fn explain(&self, report: &Report, finding: &Finding) -> Explanation {
        let verdicts = finding.subject.map(|subject| self.verdicts(subject)).unwrap_or_default();
        let gain = verdicts.iter().find(|it| it.finding.rule == finding.rule).map_or(finding.gain, Verdict::gain);
        self.with_trial(finding, explain::explain(RunContext::new(report, &self.facts), &self.results, finding, gain))
    }
}
