//! Puts the findings on one loop's code in the order in which to act on them.

use super::estimate::Estimate;
use super::rule::Stage;
use super::rules::scalar_loop;
use super::{Finding, Group, Rule};

/// `findings` are those on one row, in the order of the rules. Without a cause among them, they stay as they are.
pub(super) fn settle(findings: &mut Vec<Finding>) {
    let causes: Vec<&Rule> = findings.iter().map(|it| it.rule).filter(|rule| relations(rule).is_some()).collect();
    if causes.is_empty() {
        return;
    }
    // A cause belies "no fault", and a bare request for vectors can do harm while the cause remains.
    let is_vague = |it: &Finding| it.estimate == Estimate::Nothing || *it.rule == scalar_loop::RULE;
    let is_replaced = |id| causes.iter().filter_map(|rule| relations(rule)).any(|(replaces, _)| replaces.contains(&id));
    findings.retain(|it| it.rule.group == Group::Threads || !(is_vague(it) || is_replaced(it.rule.id)));

    for later in 0..findings.len() {
        let waiting = findings[later];
        let unlocks_it = |it: &Finding| relations(it.rule).is_some_and(|it| it.1.contains(&waiting.rule.id));
        let Some(first) = findings[..later].iter_mut().find(|it| unlocks_it(it)) else { continue };
        // The first step is worth what it opens the way to, unless that is only a rule's fixed range.
        if waiting.worth().rank(first.worth()).is_lt() && relations(waiting.rule).is_some() {
            (first.gain, first.estimate) = (waiting.gain, waiting.estimate);
        }
        let first = *first;
        let lesser = if waiting.worth().rank(first.worth()).is_lt() { first } else { waiting };
        findings[later] =
            Finding { gain: lesser.gain, estimate: lesser.estimate, waits_for: Some(first.rule), ..waiting };
    }
    let of_threads = findings.iter().take_while(|it| it.rule.group == Group::Threads).count();
    findings[of_threads..].sort_by(|a, b| a.worth().rank(b.worth()));
}

/// The ids of the rules that a cause replaces, and of those that it unlocks.
fn relations(rule: &Rule) -> Option<(&'static [&'static str], &'static [&'static str])> {
    match rule.row_logic()?.stage {
        Stage::Cause { replaces, unlocks } => Some((replaces, unlocks)),
        _ => None,
    }
}
