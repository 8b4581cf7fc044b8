//! The work list.

use std::collections::HashSet;

use super::planner::{Batch, Scope};
use super::{Confidence, Finding, Gain, Identity, Rule};
use crate::profile::Subject;
use crate::text;
use crate::text::{Text, counted, number};

/// No second is in two items, so their gains add up.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The largest gain first.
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
pub struct WorkItem {
    /// Two words, such as `amber-otter`, that stay the same in the next profile.
    pub id: String,
    pub title: Text,
    /// The title, for the middle of a sentence.
    pub(super) clause: Text,
    /// Its part of the plan's total.
    pub gain: Gain,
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
    pub(super) scope: Scope,
    pub(super) batch: Batch,
}

/// Source loops and functions, the largest gain first.
#[derive(Debug, Clone, Default)]
pub struct Members {
    pub all: Vec<Member>,
    /// One for each finding on each binary version. A plan lists these, since each has its gain on a page.
    pub parts: Vec<Member>,
    /// How many of the parts are large enough to list.
    pub listed: usize,
}

/// A function, or a source loop with all its binary versions.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    /// Of a source loop, the version with the largest gain.
    pub subject: Subject,
    pub rule: &'static Rule,
    pub gain: Gain,
    /// The item that a profile with other gains may put it in: its function's or its rule's.
    pub other_home: Option<Identity>,
}

#[derive(Debug, Clone)]
pub struct Alternative {
    pub rule: &'static Rule,
    /// What it would save alone.
    pub gain: Gain,
    /// The whole of it in a sentence, with links.
    pub text: Text,
}

/// The length of the run once the plan is carried out up to some item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub best_s: f64,
    pub worst_s: f64,
}

impl Plan {
    /// The open items, then the closed ones.
    pub fn all_items(&self) -> impl Iterator<Item = &WorkItem> + Clone {
        self.items.iter().chain(&self.closed)
    }

    /// What the whole plan saves; `None` for a report without seconds.
    pub fn total(&self) -> Option<Gain> {
        self.wall_s.map(|_| self.items.iter().map(|item| item.gain).sum::<Gain>() + self.rest)
    }

    /// The run as it is, then after each item in turn. Empty for a report without seconds.
    pub fn what_if(&self) -> Vec<Step> {
        let Some(wall_s) = self.wall_s else { return Vec::new() };
        let mut steps = vec![Step { best_s: wall_s, worst_s: wall_s }];
        for WorkItem { gain, .. } in &self.items {
            let Step { best_s, worst_s } = steps[steps.len() - 1];
            steps.push(Step { best_s: best_s - gain.high_s, worst_s: worst_s - gain.low_s });
        }
        steps
    }
}

impl Members {
    pub fn shown(&self) -> &[Member] {
        &self.parts[..self.listed]
    }

    /// `and 41 smaller loops (up to 0.9 s)`; empty when all are shown.
    pub fn folded(&self) -> Text {
        self.folded_after(self.listed)
    }

    /// The same, where there is room for no more than `most` members.
    pub fn folded_after(&self, most: usize) -> Text {
        let folded = &self.parts[self.listed.min(most)..];
        let gain: Gain = folded.iter().map(|member| member.gain).sum();
        let places = self.parts.iter().map(|part| part.subject).collect::<HashSet<_>>().len();
        let noun = if places < self.parts.len() { "change" } else { noun(folded) };
        let count = counted(folded.len(), &format!("smaller {noun}"));
        match folded.len() {
            0 => Text::default(),
            _ if gain.is_nothing() => text!("and {} more", number::grouped(folded.len())),
            _ => text!("and {} ({})", count, gain.text()),
        }
    }

    /// `3 loops`, `1 function`.
    pub fn count(&self) -> String {
        counted(self.all.len(), noun(&self.all))
    }
}

fn noun(members: &[Member]) -> &'static str {
    match members.iter().filter(|member| matches!(member.subject, Subject::Loop(_))).count() {
        0 => "function",
        loops if loops == members.len() => "loop",
        _ => "place",
    }
}
