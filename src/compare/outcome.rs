//! What became of the old run's findings and of its plan.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Change, Comparison, FunctionChange, Side, Status};
use crate::advice::{Advice, Gain, Group, Rule, WorkItem};
use crate::profile::{Name, Subject};

/// A finding worth less of its run is not followed.
const LEAST_SHARE: f64 = 0.005;

/// A finding that only one of the runs has.
pub(crate) struct FindingChange<'a> {
    pub is_new: bool,
    pub rule: &'static Rule,
    pub side: Side<'a>,
    /// Where its gain is largest; `None` for the whole program.
    pub subject: Option<Subject>,
    pub gain: Gain,
}

/// A work item of the old run, with what the new run gained on it.
pub(crate) struct Outcome<'a> {
    pub item: &'a WorkItem,
    /// `None` if some of its code has no counterpart.
    pub gained_s: Option<f64>,
    pub noise_s: f64,
    pub credit: Credit,
}

/// What the gain was read from, the most direct first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Credit {
    SameCode,
    /// Loops were fused, split or deleted.
    Function,
    Lost,
}

/// The largest gain first. Findings are followed by function, since a fix may move one from loop to loop.
pub(crate) fn changed_findings<'a>(comparison: &Comparison<'a>, old: &Advice, new: &Advice) -> Vec<FindingChange<'a>> {
    let sides = [(comparison.old, old), (comparison.new, new)];
    let mut changed = Vec::new();
    for function in &comparison.functions {
        let subjects = [false, true].map(|is_new| {
            function
                .changes()
                .flat_map(|it| if is_new { &it.pair.new } else { &it.pair.old })
                .copied()
                .collect::<Vec<_>>()
        });
        // A report that shows less of a loop has not resolved anything.
        let shown = [0, 1].map(|at| shown(&sides[at].0, &subjects[at]));
        let is_comparable = |rule: &Rule| match rule.group {
            Group::Loop => comparison.has_loops && shown[0].zip(shown[1]).is_none_or(|(old, new)| old == new),
            Group::Threads => comparison.conditions.threads.is_none(),
            Group::Program | Group::Notice => false,
        };
        let found = [0, 1].map(|at| {
            let findings = subjects[at].iter().flat_map(|&subject| sides[at].1.findings(subject));
            findings.filter_map(|it| Some((it.rule, it.subject, it.gain?))).filter(|it| is_comparable(it.0)).collect()
        });
        changed.extend(one_sided(comparison, found));
    }
    if comparison.old.lists_functions() == comparison.new.lists_functions() {
        let found = [old, new].map(|advice| {
            let whole = advice.by_rule.iter().filter(|it| it.rule.group == Group::Program);
            whole.filter_map(|it| Some((it.rule, None, it.gain?))).collect()
        });
        changed.extend(one_sided(comparison, found));
    }
    changed.sort_by(|a, b| b.gain.middle_s().total_cmp(&a.gain.middle_s()));
    changed
}

/// Whether a function's loops come with an analysis and with strides; `None` without loops.
fn shown(side: &Side<'_>, subjects: &[Subject]) -> Option<[bool; 2]> {
    let code = &side.report[subjects.iter().find_map(|subject| subject.as_loop())?];
    Some([code.analysis.vectorization_ratio.is_some(), code.analysis.strides.is_some() || code.borrowed.is_some()])
}

type Found = Vec<(&'static Rule, Option<Subject>, Gain)>;

fn one_sided<'a>(comparison: &Comparison<'a>, found: [Found; 2]) -> Vec<FindingChange<'a>> {
    let rules = found.each_ref().map(|found| found.iter().map(|it| it.0.id).collect::<BTreeSet<_>>());
    let mut changed: BTreeMap<&str, FindingChange<'a>> = BTreeMap::new();
    for (at, mut found) in found.into_iter().enumerate() {
        let side = [comparison.old, comparison.new][at];
        found.sort_by(|a, b| b.2.middle_s().total_cmp(&a.2.middle_s()));
        for (rule, subject, gain) in found.into_iter().filter(|it| !rules[1 - at].contains(it.0.id)) {
            let empty = FindingChange { is_new: at == 1, rule, side, subject, gain: Gain::default() };
            let sum = &mut changed.entry(rule.id).or_insert(empty).gain;
            *sum = *sum + gain;
        }
    }
    let matters = |it: &FindingChange<'_>| it.side.run.wall_s.is_some_and(|s| it.gain.high_s >= LEAST_SHARE * s);
    changed.into_values().filter(matters).collect()
}

/// One for each work item of `old`.
pub(crate) fn outcomes<'a>(comparison: &Comparison<'_>, old: &'a Advice) -> Vec<Outcome<'a>> {
    let mut homes: HashMap<Subject, (usize, &Change)> = HashMap::new();
    for (at, function) in comparison.functions.iter().enumerate() {
        homes.extend(function.changes().flat_map(|it| it.pair.old.iter().map(move |&row| (row, (at, it)))));
    }
    let is_reshaped: Vec<bool> = comparison.functions.iter().map(is_reshaped).collect();
    let changes_s = changes_by_origin(comparison, &homes);
    let outcome = |item: &'a WorkItem| {
        let mut credit = if item.members.all.is_empty() { Credit::Lost } else { Credit::SameCode };
        let (mut functions, mut loops) = (BTreeSet::new(), BTreeMap::new());
        for member in &item.members.all {
            let function = comparison.old.report.function_of(member.subject).into();
            match homes.get(&member.subject).or(homes.get(&function)) {
                Some(&(at, change))
                    if change.pair.old[0].as_loop().is_some() && is_kept(change) && !is_reshaped[at] =>
                {
                    loops.insert(change.pair.old[0], (at, change));
                }
                Some(&(at, _)) if is_kept(&comparison.functions[at].own) => {
                    credit = credit.max(member.subject.as_loop().map_or(Credit::SameCode, |_| Credit::Function));
                    functions.insert(at);
                }
                // Too small to be listed this time.
                Some((_, change)) if !change.figures.is_significant() => {}
                _ => credit = Credit::Lost,
            }
        }
        let loops = loops.values().filter(|(at, _)| !functions.contains(at));
        let parts = loops.map(|(_, change)| (change.figures.delta_s(), change.figures.noise_s));
        let whole = functions.iter().map(|&at| (changes_s[at], comparison.functions[at].own.figures.noise_s));
        let (delta_s, noise_s) = parts.chain(whole).fold((0.0, 0.0), |sum, it| (sum.0 + it.0, f64::hypot(sum.1, it.1)));
        Outcome { item, gained_s: (credit != Credit::Lost).then_some(-delta_s), noise_s, credit }
    };
    old.plan.items.iter().map(outcome).collect()
}

/// The change in what each old function did, wherever that is done now: making it parallel moves it into regions.
fn changes_by_origin(comparison: &Comparison<'_>, homes: &HashMap<Subject, (usize, &Change)>) -> Vec<f64> {
    let name =
        |side: &Side<'_>, row: Subject| Name::of(&side.report[side.report.function_of(row)].name).family.to_owned();
    let functions = || comparison.functions.iter().enumerate();
    let parents: HashMap<String, usize> =
        functions().filter_map(|(at, it)| Some((name(&comparison.old, *it.own.pair.old.first()?), at))).rev().collect();
    let mut changes_s = vec![0.0; comparison.functions.len()];
    for (at, function) in functions() {
        let newcomer = function.own.pair.new.first().filter(|_| function.own.pair.old.is_empty());
        let family = newcomer.map(|&row| name(&comparison.new, row)).filter(|family| !family.is_empty());
        let at = family.and_then(|family| parents.get(&family).copied()).unwrap_or(at);
        changes_s[at] += function.rest_s;
        for change in &function.loops {
            let origin =
                change.pair.old.first().and_then(|&row| homes.get(&comparison.old.report.function_of(row).into()));
            changes_s[origin.map_or(at, |origin| origin.0)] += change.figures.delta_s();
        }
    }
    changes_s
}

fn is_kept(change: &Change) -> bool {
    !matches!(change.figures.status(), Status::New | Status::Gone)
}

/// Its loops came, went, or passed time to one another, so no single loop's gain can be trusted.
fn is_reshaped(function: &FunctionChange) -> bool {
    let has = |status| function.loops.iter().any(|it| it.figures.status() == status && it.figures.is_significant());
    is_kept(&function.own) && (has(Status::New) || has(Status::Gone) || (has(Status::Slower) && has(Status::Faster)))
}
