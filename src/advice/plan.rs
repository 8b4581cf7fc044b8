//! The work list.

use std::cmp::Ordering;

use super::rules::idle_cores;
use super::source_of;
use super::{Confidence, Effort, Finding, Fix, Gain, Identity, Members, Priority};
use crate::profile::{Report, Subject};
use crate::text::Text;

/// No second is in two items, so their gains add up.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    /// The most gain for the effort first.
    pub items: Vec<WorkItem>,
    /// What a review has closed. It is no part of the total.
    pub closed: Vec<WorkItem>,
    /// The sum of the work that is too small to list.
    pub rest: Gain,
    /// The length of the run, where it is known.
    pub wall_s: Option<f64>,
}

/// Work that one person can own: a function, or one change across the program.
#[derive(Debug, Clone)]
pub(crate) struct WorkItem {
    /// Two words, such as `amber-otter`, that stay the same in the next profile.
    pub id: String,
    pub title: Text,
    /// The title, for the middle of a sentence.
    pub(super) clause: Text,
    /// Its part of the plan's total.
    pub gain: Gain,
    /// That of its first fix.
    pub effort: Effort,
    pub confidence: Confidence,
    /// The finding that the title and the action come from.
    pub lead: Finding,
    /// What is happening, in a sentence or two.
    pub observation: Text,
    /// What to do first.
    pub action: Text,
    /// Leads from the arithmetic of `lead` to what the plan counts for it; empty if they agree.
    pub reconciliation: Text,
    pub members: Members,
    /// The other fixes for the same code.
    pub alternatives: Vec<Alternative>,
    /// Each change that it proposes, the one to make first at the front.
    pub fixes: Vec<PlannedFix>,
    /// Where its gain was measured on the user's program: the position of the trial, and its result.
    pub trial: Option<(usize, Text)>,
    pub(super) scope: Scope,
    pub(super) batch: Batch,
}

impl WorkItem {
    /// It shortens the run without making it cheaper.
    pub(super) fn uses_more_cores(&self) -> bool {
        *self.lead.rule == idle_cores::RULE
    }

    pub(crate) fn priority(&self) -> Priority {
        Priority { uses_more_cores: self.uses_more_cores(), gain: self.gain, effort: self.effort }
    }

    /// The order of a plan.
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        self.priority().rank(other.priority())
    }

    /// Its members, with the one to edit first at the front.
    pub(crate) fn subjects(&self, report: &Report) -> Vec<Subject> {
        let mut subjects: Vec<Subject> = self.members.all.iter().map(|member| member.subject).collect();
        let lead = self.lead.subject.map(|subject| source_of(report, subject));
        subjects.sort_by_key(|&subject| Some(source_of(report, subject)) != lead);
        subjects
    }
}

/// What a work item is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Function(Identity),
    Rule(&'static str),
    /// A change that paid, and that no item had proposed.
    Trial(Identity),
}

impl Scope {
    pub(crate) fn identity(self) -> Identity {
        match self {
            Self::Function(identity) | Self::Trial(identity) => identity,
            Self::Rule(id) => Identity::of(id),
        }
    }
}

/// Positions in the findings of [`RuleResults`](super::results::RuleResults).
pub(super) type Batch = Vec<usize>;

#[derive(Debug, Clone)]
pub(crate) struct Alternative {
    /// The largest of its rule's findings.
    pub lead: Finding,
    /// What it would save alone.
    pub gain: Gain,
    /// The whole of it in a sentence, with links.
    pub text: Text,
}

#[derive(Debug, Clone)]
pub(crate) struct PlannedFix {
    pub fix: Fix,
    /// The finding whose words propose it.
    pub finding: Finding,
    /// What it saves in this item. The fixes of one rule shorten the same seconds, and do not add up.
    pub gain: Gain,
}

/// The length of the run once the plan is carried out up to some item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Step {
    pub best_s: f64,
    pub worst_s: f64,
}

impl Plan {
    /// The open items, then the closed ones.
    pub(crate) fn all_items(&self) -> impl Iterator<Item = &WorkItem> + Clone {
        self.items.iter().chain(&self.closed)
    }

    /// What the whole plan saves; `None` for a report without seconds.
    pub(crate) fn total(&self) -> Option<Gain> {
        self.wall_s.map(|_| self.items.iter().map(|item| item.gain).sum::<Gain>() + self.rest)
    }

    /// The part of the total that was measured on the user's program.
    pub(crate) fn measured(&self) -> Gain {
        self.items.iter().map(|item| item.gain).filter(|gain| gain.is_tried).sum()
    }

    /// The run as it is, then after each item in turn. Empty for a report without seconds.
    pub(crate) fn what_if(&self) -> Vec<Step> {
        let Some(wall_s) = self.wall_s else { return Vec::new() };
        let mut steps = vec![Step { best_s: wall_s, worst_s: wall_s }];
        for WorkItem { gain, .. } in &self.items {
            let Step { best_s, worst_s } = steps[steps.len() - 1];
            steps.push(Step { best_s: best_s - gain.high_s, worst_s: worst_s - gain.low_s });
        }
        steps
    }
}
