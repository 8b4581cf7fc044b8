//! Groups findings into work items, and by rule.

use std::collections::BTreeMap;

use super::context::RunContext;
use super::names::{Identity, Names};
use super::overlap::{FindingGains, Rebuild};
use super::plan::{Batch, Scope};
use super::planner::{Planner, sum};
use super::results::RuleResults;
use super::rules::build_flags;
use super::{Confidence, Effort, Gain, Group, Plan, RULES, Rule, RuleFindings, WorkItem};
use crate::profile::{FunctionId, Subject};

/// A function that can save less than this part of the run joins others with the same fault.
const OWN_ITEM_FROM: f64 = 0.02;
/// A sweeping rule in this many functions is one piece of work, however large each is.
const SWEEP_FROM: usize = 3;
/// Ids are few, so one is followed only into members that can save this part of the run.
const FOLLOWED_FROM: f64 = 0.0005;

/// What each finding counts for. A rebuild comes first if, for its effort, it beats every item of work on loops.
pub(super) fn gains(context: RunContext, results: &RuleResults) -> FindingGains {
    let gains = FindingGains::new(context, results, Rebuild::AsAlternative);
    let of_flags = results.findings.iter().zip(&gains.alone).filter(|(it, _)| *it.rule == build_flags::RULE);
    let rebuild: Gain = of_flags.map(|(_, &gain)| gain).sum();
    let planner = Planner { context, results, gains: &gains };
    let is_beaten = |batch: &Batch| {
        let on_loops = batch.iter().filter(|&&index| planner.finding(index).rule.group == Group::Loop);
        on_loops.map(|&index| gains.counted[index].middle_s()).sum::<f64>()
            <= Effort::Rebuild.weight() * rebuild.middle_s()
    };
    let is_first = !rebuild.is_nothing() && planner.batches(&identities(context)).values().all(is_beaten);
    if is_first { FindingGains::new(context, results, Rebuild::First) } else { gains }
}

fn identities(context: RunContext) -> Vec<Identity> {
    context.report.function_ids().map(|id| Identity::of_function(context, id)).collect()
}

/// The plan, and for each function and then each loop its position in it. The `measured` items get their ids first.
pub(super) fn plan(planner: Planner, measured: impl FnOnce(&mut Names) -> Vec<WorkItem>) -> (Plan, Vec<Option<usize>>) {
    let Planner { context, gains, .. } = planner;
    let identities = identities(context);
    let is_large = |(_, batch): &(Scope, Batch)| sum(&gains.counted, batch).high_s >= context.cut_off_s();
    let (kept, small): (Vec<_>, Vec<_>) = planner.batches(&identities).into_iter().partition(is_large);
    // They come in order of scope, so a clash of ids is settled the same way whatever the gains are.
    let mut names = Names::default();
    let mut items = measured(&mut names);
    let item = |(scope, batch): (Scope, Batch)| planner.item(names.give(scope.identity()), scope, batch);
    items.extend(kept.into_iter().map(item));
    items.iter_mut().for_each(|item| planner.add_other_homes(item, &identities));
    items.sort_by(|a, b| a.rank(b).then(b.confidence.cmp(&a.confidence)).then(a.batch.cmp(&b.batch)));

    let positions = planner.positions(items.iter().map(|item| &item.batch));
    let rest = small.iter().map(|(_, batch)| sum(&gains.counted, batch)).sum();
    (Plan { items, closed: Vec::new(), rest, wall_s: context.wall_s() }, positions)
}

pub(super) fn by_rule(planner: Planner) -> Vec<RuleFindings> {
    let Planner { context, results, gains } = planner;
    let mut batches = planner.split_by_rule(0..results.findings.len());
    let entry = |&rule: &&'static Rule| {
        let mut batch = batches.remove(rule.id).or_else(|| results.diagnosis(rule).map(|_| Batch::new()))?;
        batch.sort_by(|&a, &b| gains.alone[a].rank(gains.alone[b]));
        let findings = batch.iter().map(|&index| &results.findings[index]);
        let has_gain = findings.clone().any(|finding| finding.gain.is_some());
        Some(RuleFindings {
            rule,
            gain: has_gain.then(|| sum(&gains.alone, &batch).at_most(context.ceiling_s())),
            confidence: findings.clone().next().map_or(Confidence::High, |finding| finding.confidence),
            subjects: findings.filter_map(|finding| finding.subject).collect(),
            members: planner.members(&batch, &gains.alone),
        })
    };
    let mut entries: Vec<RuleFindings> = RULES.iter().filter_map(entry).collect();
    let middle_s = |entry: &RuleFindings| entry.gain.map_or(-1.0, Gain::middle_s);
    entries.sort_by(|a, b| middle_s(b).total_cmp(&middle_s(a)).then(b.subjects.len().cmp(&a.subjects.len())));
    entries
}

impl Planner<'_> {
    /// Every finding whose estimate counts, in exactly one batch.
    fn batches(self, identities: &[Identity]) -> BTreeMap<Scope, Batch> {
        let counts = |&index: &usize| !self.gains.counted[index].is_nothing() && !self.gains.counted[index].is_tried;
        let mut batches: BTreeMap<Scope, Batch> = BTreeMap::new();
        let mut by_function: BTreeMap<FunctionId, Batch> = BTreeMap::new();
        for (id, batch) in self.split_by_rule((0..self.results.findings.len()).filter(counts)) {
            let logic = self.finding(batch[0]).rule.row_logic();
            let is_sweep = logic.is_none_or(|logic| logic.sweeping && self.count_functions(&batch) >= SWEEP_FROM);
            for index in batch {
                // Nobody on the team owns a library's function.
                match self.function(index).filter(|&id| !is_sweep && self.context.library(id).is_none()) {
                    Some(function) => by_function.entry(function).or_default().push(index),
                    None => batches.entry(Scope::Rule(id)).or_default().push(index),
                }
            }
        }

        let of_function = |id: FunctionId| Scope::Function(identities[id.0]);
        let mut small = Batch::new();
        for (function, batch) in by_function {
            let is_small = self.is_small(sum(&self.gains.counted, &batch));
            if is_small { &mut small } else { batches.entry(of_function(function)).or_default() }.extend(batch);
        }
        for (id, batch) in self.split_by_rule(small) {
            let only = self.function(batch[0]).filter(|_| self.count_functions(&batch) == 1);
            batches.entry(only.map_or(Scope::Rule(id), of_function)).or_default().extend(batch);
        }
        batches
    }

    fn is_small(self, gain: Gain) -> bool {
        gain.high_s < self.context.part_of_run_s(OWN_ITEM_FROM)
    }

    fn add_other_homes(self, item: &mut WorkItem, identities: &[Identity]) {
        for member in &mut item.members.all {
            let function = self.context.report.function_of(member.subject);
            member.other_home = match (item.scope, member.rule.row_logic()) {
                (_, None) | (Scope::Trial(_), _) => None,
                (Scope::Function(_), Some(logic)) => {
                    (logic.sweeping || self.is_small(item.gain)).then(|| Identity::of(member.rule.id))
                }
                (Scope::Rule(_), Some(_)) => {
                    (member.gain.high_s >= self.context.part_of_run_s(FOLLOWED_FROM)).then_some(identities[function.0])
                }
            };
        }
    }

    /// A row goes with its highest item, a function with that of its loops, and loops with their function's.
    fn positions<'b>(self, batches: impl Iterator<Item = &'b Batch>) -> Vec<Option<usize>> {
        let (report, slot) = (self.context.report, |subject| self.results.slot(subject));
        let mut positions = vec![None; report.functions.len() + report.loops.len()];
        let mut inherited = vec![None; report.functions.len()];
        for (position, batch) in batches.enumerate() {
            for subject in batch.iter().filter_map(|&index| self.finding(index).subject) {
                positions[slot(subject)].get_or_insert(position);
                positions[slot(report.function_of(subject).into())].get_or_insert(position);
                if let Subject::Function(id) = subject {
                    inherited[id.0].get_or_insert(position);
                }
            }
        }
        for id in report.loop_ids() {
            positions[slot(id.into())] = positions[slot(id.into())].or(inherited[report[id].function.0]);
        }
        positions
    }
}
