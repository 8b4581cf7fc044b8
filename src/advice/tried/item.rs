//! The work item of a change that paid.

use super::PlacedTrial;
use crate::advice::estimate::Estimate;
use crate::advice::names::Names;
use crate::advice::plan::Scope;
use crate::advice::planner::Planner;
use crate::advice::rules::measured_change;
use crate::advice::{Confidence, Effort, Finding, Fix, Gain, Identity, Member, Members, PlannedFix, WorkItem};
use crate::advice::{explain, source_of};
use crate::text;
use crate::text::Text;

/// A change to the whole program is not worth a longer list of places.
const MOST_PLACES: usize = 3;

/// One for each trial that the plan counts.
pub(in crate::advice) fn items(planner: Planner, trials: &[PlacedTrial], names: &mut Names) -> Vec<WorkItem> {
    let item = |(position, trial): (usize, &PlacedTrial)| {
        let scope = trial.scope()?;
        Some(trial.item(planner, names.give(scope.identity()), scope, position))
    };
    trials.iter().enumerate().filter_map(item).collect()
}

impl PlacedTrial {
    /// `None` unless the plan counts it.
    fn scope(&self) -> Option<Scope> {
        let own = || Scope::Trial(Identity::of(&self.tried.title.to_string()));
        (!self.counted.is_nothing()).then(|| self.scope.unwrap_or_else(own))
    }

    /// `position` is its own among the trials.
    fn item(&self, planner: Planner, id: String, scope: Scope, position: usize) -> WorkItem {
        let tried = &self.tried;
        let lead = self.findings.first().map_or_else(|| self.own_finding(), |&index| *planner.finding(index));
        let fix = |&kind| PlannedFix {
            fix: Fix { flags: tried.flags.clone(), ..Fix::from(kind) },
            finding: lead,
            gain: self.counted,
        };
        let [alone, counted] = [self.alone, self.counted].map(Gain::text);
        let reconciliation = (alone.to_string() != counted.to_string())
            .then(|| text!("As it was timed it saves {}; within the best combination it adds {}.", alone, counted));
        WorkItem {
            id,
            title: tried.title.clone(),
            clause: tried.clause.clone(),
            gain: self.counted,
            effort: Effort::Ready,
            confidence: Confidence::High,
            lead,
            observation: explain::word(planner.context, planner.results, &lead, true).observation,
            action: tried.action.clone(),
            reconciliation: Text::from(reconciliation),
            members: self.members(planner, &lead),
            alternatives: Vec::new(),
            fixes: tried.kinds.iter().map(fix).collect(),
            trial: Some((position, tried.result.clone())),
            scope,
            batch: self.findings.clone(),
        }
    }

    fn own_finding(&self) -> Finding {
        Finding {
            rule: &measured_change::RULE,
            subject: None,
            gain: Some(self.alone),
            confidence: Confidence::High,
            estimate: Estimate::Nothing,
            waits_for: None,
        }
    }

    /// They have no gain of their own, unless there is only one.
    fn members(&self, planner: Planner, lead: &Finding) -> Members {
        let answered = self.findings.iter().filter_map(|&index| planner.finding(index).subject);
        let mut seen = std::collections::HashSet::new();
        let subjects = answered.chain(self.tried.subjects.iter().copied());
        let subjects = subjects.filter(|&subject| seen.insert(source_of(planner.context.report, subject)));
        let member = |subject| Member { subject, rule: lead.rule, gain: Gain::default(), other_home: None };
        let mut all: Vec<Member> = subjects.map(member).collect();
        if let [only] = &mut all[..]
            && self.tried.is_edit
        {
            only.gain = self.counted;
        }
        Members { listed: all.len().min(MOST_PLACES), parts: all.clone(), all }
    }
}
