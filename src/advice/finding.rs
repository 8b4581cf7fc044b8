//! What the rules found, as figures and as words.

use super::estimate::Estimate;
use super::{Confidence, Example, FixKind, Gain, Members, Rule};
use crate::profile::Subject;
use crate::profile::metric::Metric;
use crate::text::Text;

/// One rule on one loop or function. [`Advice::explain`](super::Advice::explain) words it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finding {
    pub rule: &'static Rule,
    /// `None` for time that the report gives only for the whole run.
    pub subject: Option<Subject>,
    /// What this change alone would save. `None` where the report has no seconds.
    pub gain: Option<Gain>,
    pub confidence: Confidence,
    pub(super) estimate: Estimate,
    /// The rule on the same loop whose change must come first.
    pub(super) waits_for: Option<&'static Rule>,
}

impl Finding {
    /// Its gain, where an unknown one ranks as none.
    pub(super) fn worth(&self) -> Gain {
        self.gain.unwrap_or_default()
    }
}

/// A finding in words. A part with nothing to say is empty.
#[derive(Debug, Clone, Default)]
pub(crate) struct Explanation {
    /// A few words, with no full stop.
    pub headline: Text,
    /// What is happening.
    pub observation: Text,
    /// The columns that show it.
    pub columns: &'static [&'static Metric],
    /// The seconds at stake, as a sentence.
    pub stake: Text,
    /// How they were worked out.
    pub arithmetic: Text,
    /// Why the plan counts less than that.
    pub overlap: Text,
    /// How sure the diagnosis is, and why.
    pub confidence: Text,
    /// What to do first.
    pub action: Text,
    /// The changes that `action` proposes.
    pub fixes: Vec<FixKind>,
    /// What to try after that.
    pub next: Text,
    pub example: Option<&'static Example>,
    pub risk: Text,
    /// Which column should move in the next profile.
    pub check: Text,
}

impl Explanation {
    pub(crate) fn shown_fixes(&self) -> &[FixKind] {
        Example::shown(self.example, &self.fixes)
    }
}

/// The opening of a loop's or a function's page.
#[derive(Debug, Clone, Default)]
pub(crate) struct Overview {
    /// That of its verdict, or why it has none.
    pub headline: Text,
    /// Its place in the run.
    pub standing: Text,
    /// Whether a large static speedup is within reach; empty for all but hot loops that show one.
    pub reach: Text,
}

/// Something to know before reading the plan.
#[derive(Debug, Clone)]
pub(crate) struct Notice {
    pub rule: &'static Rule,
    pub headline: Text,
    pub observation: Text,
    pub action: Text,
}

/// All that one rule found in a run.
#[derive(Debug, Clone)]
pub(crate) struct RuleFindings {
    pub rule: &'static Rule,
    /// What the rule alone would save, so these do not add up. `None` for a notice, and without seconds.
    pub gain: Option<Gain>,
    pub confidence: Confidence,
    /// Every loop and function that it fired on, the largest gain first.
    pub subjects: Vec<Subject>,
    pub members: Members,
}
