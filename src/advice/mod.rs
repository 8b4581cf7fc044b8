//! What to fix, and how many seconds it is worth.
//!
//! The [`RULES`] look at one run and leave [`Finding`]s, which hold figures only and are worded on demand. The
//! ledger decides which findings count when they overlap, and the planner groups those into [`WorkItem`]s.

mod breakdown;
mod case;
mod estimate;
mod finding;
mod gain;
mod gaps;
mod item;
mod judge;
mod ledger;
mod library;
mod names;
mod plan;
mod plan_closing;
mod planner;
mod rule;
mod rules;
#[cfg(test)]
mod sample;
mod scene;
mod settings;
mod summary;
mod temptations;
#[cfg(test)]
mod tests;
mod usage;
mod verdict;
mod wording;

use rayon::prelude::*;

pub use self::breakdown::{Slice, Spent};
pub use self::estimate::{Bound, Bounds};
pub use self::finding::{Explanation, Finding, Notice, Overview, RuleFindings, Temptation};
pub use self::gain::{Confidence, Gain};
use self::judge::Judgement;
use self::ledger::Ledger;
pub use self::library::is_waiting;
pub use self::names::Identity;
pub use self::plan::{Alternative, Member, Members, Plan, Step, WorkItem};
use self::planner::Planner;
pub use self::planner::source_of;
pub use self::rule::{Example, Group, Rule};
pub use self::rules::RULES;
use self::scene::{Scene, Survey};
pub use self::settings::Settings;
pub use self::verdict::Verdict;
use crate::model::{Report, Subject};
use crate::text::Text;

/// The advice on one run. Its methods take the report that it was made from.
#[derive(Debug)]
pub struct Advice {
    /// Three sentences: where the time goes, what to do first, and what the whole plan is worth.
    pub summary: [Text; 3],
    pub notices: Vec<Notice>,
    pub plan: Plan,
    /// Every rule that fired, the largest gain first and notices last.
    pub by_rule: Vec<RuleFindings>,
    pub not_worth_doing: Vec<Temptation>,
    /// Where wall time goes. The slices add up to the run; there are none if its length is unknown.
    pub breakdown: Vec<Slice>,
    survey: Survey,
    judgement: Judgement,
    ledger: Ledger,
    /// For each slot of the judgement, a position in the plan.
    items: Vec<Option<usize>>,
    /// The same for each of its findings.
    items_of_findings: Vec<Option<usize>>,
}

/// One [`Advice`] for each of the report's runs.
pub fn advise(report: &Report, settings: &Settings) -> Vec<Advice> {
    advise_within(report, settings, &Bounds::new())
}

/// The same, where a review has found what limits some loops.
pub fn advise_within(report: &Report, settings: &Settings, bounds: &Bounds) -> Vec<Advice> {
    (0..report.runs.len()).into_par_iter().map(|run| Advice::new(report, run, settings, bounds)).collect()
}

impl Advice {
    fn new(report: &Report, run: usize, settings: &Settings, bounds: &Bounds) -> Self {
        let mut survey = Survey::new(report, run, bounds);
        let judgement = Judgement::new(report, &mut survey, settings);
        let scene = Scene::new(report, &survey);
        let ledger = Ledger::new(scene, &judgement);
        let planner = Planner { scene, judgement: &judgement, ledger: &ledger };
        let ((plan, items), by_rule) = (planner::plan(planner), planner::by_rule(planner));
        let mut items_of_findings = vec![None; judgement.findings.len()];
        for (position, item) in plan.items.iter().enumerate() {
            item.batch.iter().for_each(|&index| items_of_findings[index] = Some(position));
        }
        let breakdown = breakdown::of(scene);
        Self {
            summary: summary::of(scene, &judgement, &plan, &by_rule, &breakdown),
            notices: judgement.notices(&plan),
            not_worth_doing: temptations::of(scene, &judgement),
            plan,
            by_rule,
            breakdown,
            survey,
            judgement,
            ledger,
            items,
            items_of_findings,
        }
    }

    /// What the rules found on a loop or on a function itself, whatever the plan makes of it. May be empty.
    pub fn findings(&self, subject: impl Into<Subject>) -> &[Finding] {
        self.judgement.on(subject)
    }

    /// What can be said of any loop or function, with or without findings.
    pub fn overview(&self, report: &Report, subject: impl Into<Subject>) -> Overview {
        wording::overview(Scene::new(report, &self.survey), self, subject.into())
    }

    /// Puts a finding into words.
    pub fn explain(&self, report: &Report, finding: &Finding) -> Explanation {
        let verdicts = finding.subject.map(|subject| self.verdicts(subject)).unwrap_or_default();
        let gain = verdicts.iter().find(|it| it.finding.rule == finding.rule).map_or(finding.gain, Verdict::gain);
        wording::explain(Scene::new(report, &self.survey), &self.judgement, finding, gain)
    }
}
