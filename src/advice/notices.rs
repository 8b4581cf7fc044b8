//! What to know before reading the plan.

use super::results::RuleResults;
use super::rule::Diagnosis;
use super::rules::build_flags;
use super::wording::sentences;
use super::{Notice, Plan, Rule};

/// What was found in the whole run and has no item in the plan. The flags are cheap to change and alter all
/// else, so they are a notice too unless they head the plan.
pub(super) fn of(results: &RuleResults, plan: &Plan) -> Vec<Notice> {
    let is_planned = |rule: &Rule| match plan.items.iter().position(|item| item.lead.rule == rule) {
        Some(position) => position == 0 || *rule != build_flags::RULE,
        None => false,
    };
    let unplanned = results.diagnoses.iter().filter(|(rule, _)| !is_planned(rule));
    let notice = |(rule, Diagnosis { wording, .. }): &(&'static Rule, Diagnosis)| {
        let proposal = wording.proposal();
        Notice {
            rule,
            headline: rule.headline(wording),
            observation: wording.observation.clone(),
            action: sentences([proposal.text(), proposal.caveats()]),
        }
    };
    unplanned.map(notice).collect()
}
