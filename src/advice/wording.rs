//! The words in which a rule puts a finding.

use super::proposal::{Proposal, in_order};
use super::{Example, FixKind};
use crate::profile::Language;
use crate::text::Text;

/// What a rule says of one loop, function or run.
#[derive(Debug, Clone, Default)]
pub(super) struct Wording {
    /// Empty for the rule's title.
    pub headline: Text,
    pub observation: Text,
    /// What to do first.
    pub action: Proposal,
    /// What to try after that.
    pub next: Proposal,
    /// In place of the rule's, where those do not fit `action`.
    pub examples: Option<&'static [Example]>,
    pub risk: Option<&'static str>,
    /// A sentence for the run's summary, when this must come before the plan.
    pub urgent: Text,
    pub futile: Option<FutileIdea>,
}

impl Wording {
    /// `action` and then `next`.
    pub(crate) fn proposal(&self) -> Proposal {
        in_order([self.action.clone(), self.next.clone()])
    }

    /// The changes that `action` proposes.
    pub(super) fn fixes(&self) -> Vec<FixKind> {
        self.action.fixes().iter().map(|fix| fix.kind).collect()
    }

    pub(super) fn example(&self, of_rule: &'static [Example], language: Option<Language>) -> Option<&'static Example> {
        Example::among(self.examples.unwrap_or(of_rule), self.action.fixes(), language)
    }
}

/// A figure that invites work which would not pay.
#[derive(Debug, Clone)]
pub(crate) struct FutileIdea {
    pub idea: Text,
    pub reason: Text,
}

/// Joins the parts that are not empty.
pub(super) fn sentences<const N: usize>(parts: [Text; N]) -> Text {
    Text::join(parts, " ")
}

/// Words with code in backticks.
pub(super) fn prose(words: &'static str) -> Text {
    if words.is_empty() { Text::default() } else { Text::Template(words, Vec::new()) }
}
