//! Counts each second once: among the changes that paid, and between those and the estimates.

use std::collections::HashSet;

use super::PlacedTrial;
use crate::advice::context::RunContext;
use crate::advice::overlap::FindingGains;
use crate::advice::results::RuleResults;
use crate::advice::rules::idle_cores;
use crate::advice::{Gain, Group, grouping};
use crate::profile::Subject;

/// The code whose time a change shortens first: what it aims at, with the loops inside. Empty for all the program.
fn reach(context: RunContext, trial: &PlacedTrial) -> HashSet<Subject> {
    let mut open = if trial.tried.is_edit { trial.tried.subjects.clone() } else { Vec::new() };
    let mut reached = HashSet::new();
    while let Some(subject) = open.pop() {
        let inside = match subject {
            Subject::Function(id) => &context.report[id].loops,
            Subject::Loop(id) => &context.report[id].children,
        };
        if reached.insert(subject) {
            open.extend(inside.iter().map(|&id| Subject::from(id)));
        }
    }
    reached
}

/// The parts of the best combination share what it saved as a whole, `best_s`. Another change that paid counts only
/// if it touches none of the same code.
pub(super) fn share_out(context: RunContext, trials: &mut [PlacedTrial], best_s: Option<f64>) {
    let mut paid: Vec<&mut PlacedTrial> = trials.iter_mut().filter(|trial| trial.has_paid()).collect();
    let group = |it: &PlacedTrial| (!it.tried.is_in_best, it.tried.is_on_top);
    paid.sort_by(|a, b| group(a).cmp(&group(b)).then(a.alone.rank(b.alone)));
    let parts = paid.iter().filter(|trial| trial.tried.is_in_best).count();
    let wall_s = context.wall_s().unwrap_or_default();
    let (mut counted_s, mut taken) = (0.0, Vec::<HashSet<Subject>>::new());
    for (index, trial) in paid.into_iter().enumerate() {
        let (reach, alone_s) = (reach(context, trial), trial.alone.high_s);
        let is_apart = |other: &HashSet<_>| !other.is_empty() && !reach.is_empty() && other.is_disjoint(&reach);
        let saved_s = match best_s.map(|best_s| best_s - counted_s) {
            Some(left_s) if index + 1 == parts => left_s,
            Some(left_s) if index < parts => alone_s.min(left_s),
            _ if taken.iter().all(is_apart) && counted_s + alone_s < wall_s => alone_s,
            _ => 0.0,
        };
        if saved_s > 0.0 {
            trial.counted = Gain::tried(saved_s);
            counted_s += saved_s;
            taken.push(reach);
        }
    }
}

/// Takes the estimates of the findings that were tried away, and leaves the others what the trials have not saved.
pub(super) fn recount(context: RunContext, results: &mut RuleResults, trials: &[PlacedTrial]) -> FindingGains {
    for &index in trials.iter().flat_map(|trial| &trial.findings) {
        let tried = results.findings[index];
        let beside = tried.subject.map_or(0..0, |subject| results.span(subject));
        let dependent = results.findings[beside].iter_mut().filter(|it| it.waits_for == Some(tried.rule));
        dependent.for_each(|finding| finding.gain = Some(Gain::default()));
        results.findings[index].gain = Some(Gain::default());
    }
    let mut gains = grouping::gains(context, results);
    shrink_estimates(context, results, trials, &mut gains.counted);

    let mut paid: Vec<&PlacedTrial> = trials.iter().filter(|trial| trial.has_paid()).collect();
    // Of two trials of one finding, the one that counts is written last.
    paid.sort_by(|a, b| b.counted.rank(a.counted).then(b.alone.rank(a.alone)));
    for trial in paid {
        trial.findings.iter().for_each(|&index| results.findings[index].gain = None);
        if let Some(index) = trial.only_place(context, results) {
            results.findings[index].gain = Some(trial.alone);
            gains.counted[index] = trial.counted;
        }
        if let Some(&first) = trial.findings.first() {
            gains.alone[first] = trial.alone;
        }
    }
    gains
}

fn shrink_estimates(context: RunContext, results: &RuleResults, trials: &[PlacedTrial], counted: &mut [Gain]) {
    let wall_s = context.wall_s().unwrap_or_default();
    let mut left = vec![1.0; counted.len()];
    for trial in trials.iter().filter(|trial| !trial.counted.is_nothing()) {
        let (reach, saved_s) = (reach(context, trial), trial.counted.high_s);
        // A function's time includes that of its loops.
        let is_counted =
            |it: &&Subject| it.as_loop().is_none_or(|id| !reach.contains(&Subject::from(context.report[id].function)));
        let reach_s: f64 = reach.iter().filter(is_counted).filter_map(|&it| context.row(it).elapsed_s()).sum();
        let inside = (saved_s / reach_s).min(1.0);
        let outside = ((saved_s - reach_s).max(0.0) / (wall_s - reach_s).max(f64::MIN_POSITIVE)).min(1.0);
        let is_of_code = |&index: &usize| trial.tried.is_edit && results.findings[index].rule.group == Group::Loop;
        let answered = trial.findings.iter().copied().filter(is_of_code);
        let rewritten: Vec<_> = answered.map(|index| results.findings[index].subject).collect();
        for (finding, left) in results.findings.iter().zip(&mut left) {
            *left -= match finding.subject.filter(|_| *finding.rule != idle_cores::RULE) {
                None => saved_s / wall_s,
                // Changes to the code of one loop are alternatives.
                Some(_) if finding.rule.group == Group::Loop && rewritten.contains(&finding.subject) => 1.0,
                Some(subject) if reach.contains(&subject) => inside,
                Some(_) => outside,
            };
        }
    }
    counted.iter_mut().zip(left).for_each(|(gain, left)| *gain = gain.scaled(left));

    let room_s = context.ceiling_s() - trials.iter().map(|trial| trial.counted.high_s).sum::<f64>();
    let estimated_s: f64 = counted.iter().map(|gain| gain.high_s).sum();
    if estimated_s > room_s.max(0.0) {
        counted.iter_mut().for_each(|gain| *gain = gain.scaled(room_s / estimated_s));
    }
}
