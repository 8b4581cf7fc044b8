//! Makes a work item of a batch of findings: its lead, its words and its members.

use std::collections::HashMap;

use super::context::source_of;
use super::overlap::FindingGains;
use super::plan::{Batch, Scope};
use super::planner::{Planner, sum};
use super::proposal::Proposal;
use super::{
    Alternative, Edit, Effort, Finding, Gain, Group, Member, Members, PlannedFix, WorkItem, explain, own_range,
};
use crate::profile::Subject;
use crate::text;
use crate::text::{Target, Text, counted, mention};

const MOST_MEMBERS_SHOWN: usize = 12;

impl Planner<'_> {
    pub(crate) fn item(self, id: String, scope: Scope, batch: Batch) -> WorkItem {
        let counted = &self.gains.counted;
        let mut by_rule: Vec<Batch> = self.split_by_rule(batch.iter().copied()).into_values().collect();
        by_rule.iter_mut().for_each(|batch| batch.sort_by(|&a, &b| counted[a].rank(counted[b])));
        by_rule.sort_by_cached_key(|batch| std::cmp::Reverse(sum(counted, batch).middle_s().to_bits()));
        let (lead, gain) = (*self.finding(by_rule[0][0]), sum(counted, &batch));
        let words = explain::word(self.context, self.results, &lead, true);
        let (place, members) = (self.place(&lead, &batch), self.members(&batch, counted));
        let alternatives = self.alternatives(&by_rule[1..], &batch);
        let mut fixes = planned(&words.proposal(), lead, sum(counted, &by_rule[0]));
        for other in &alternatives {
            let first_step = explain::word(self.context, self.results, &other.lead, true).action;
            fixes.extend(planned(&first_step, other.lead, other.gain));
        }
        own_range::assign(self.context, &mut fixes);
        WorkItem {
            id,
            title: text!("{}{}", lead.rule.guide.remedy, place.clone()),
            clause: text!("{}{}", lead.rule.guide.clause(), place),
            gain,
            effort: fixes.first().map_or_else(Effort::default, |first| Effort::of(first.fix.kind)),
            confidence: lead.confidence,
            lead,
            observation: Text::join([words.observation, self.wider_view(&by_rule[0], gain)], " "),
            action: words.action.text(),
            reconciliation: explain::overlap(&lead, counted[by_rule[0][0]]),
            members,
            alternatives,
            fixes,
            trial: None,
            scope,
            batch,
        }
    }

    /// What follows the remedy in an item's title.
    fn place(self, lead: &Finding, batch: &[usize]) -> Text {
        let Some(subject) = lead.subject.filter(|_| lead.rule.row_logic().is_some()) else { return Text::default() };
        let first = mention(self.context.report, self.context.report.function_of(subject));
        let place = if self.context.library(subject).is_some() { "around the calls to" } else { "in" };
        let others = self.count_functions(batch).saturating_sub(1);
        text!(" {} {}{}", place, first, (others > 0).then(|| text!(" and {}", counted(others, "other function"))))
    }

    /// What the lead finding's own words leave out.
    fn wider_view(self, leading: &[usize], gain: Gain) -> Text {
        let lead = self.finding(leading[0]);
        if lead.rule.row_logic().is_none() {
            let all = (0..self.results.findings.len()).filter(|&index| self.finding(index).rule == lead.rule);
            let alone = sum(&self.gains.alone, &all.collect::<Batch>()).at_most(self.context.ceiling_s());
            let overlaps = alone.high_s > 1.25 * gain.high_s;
            return overlaps
                .then(|| text!("By itself this would save {}; other items count the rest.", alone.text()))
                .into();
        }
        let members = self.members(leading, &self.gains.counted);
        let rows = leading.iter().filter_map(|&index| self.finding(index).subject);
        let total_s: f64 = rows.filter_map(|subject| self.context.row(subject).elapsed_s()).sum();
        let alike = || text!("In all, {} of this kind last {}.", members.count(), text::seconds(total_s));
        (members.all.len() > 1 && members.all[0].gain.high_s < 0.95 * sum(&self.gains.counted, leading).high_s)
            .then(alike)
            .into()
    }

    /// The item's lesser rules, then the rules that lost to it on the same rows.
    fn alternatives(self, lesser: &[Batch], batch: &[usize]) -> Vec<Alternative> {
        let FindingGains { alone, counted } = self.gains;
        let on_code = batch.iter().map(|&index| self.finding(index)).filter(|it| it.rule.group != Group::Threads);
        // Where a rebuild and a change to the code both count, the others are alternatives to that change alone.
        let counts = |index: usize| !counted[index].is_nothing() && self.finding(index).rule.group == Group::Loop;
        let subjects = on_code.filter_map(|finding| {
            finding
                .subject
                .filter(|&subject| finding.rule.group == Group::Loop || !self.results.span(subject).any(counts))
        });
        let beside = subjects.flat_map(|subject| self.results.span(subject));
        let has_lost = |&index: &usize| counted[index].is_nothing() && self.finding(index).rule.group == Group::Loop;
        let mut lost: Vec<Batch> = self.split_by_rule(beside.filter(has_lost)).into_values().collect();
        lost.sort_by(|a, b| sum(alone, a).rank(sum(alone, b)));

        let alternative = |batch: &Batch, gains: &[Gain], template| {
            let gain = Some(sum(gains, batch)).filter(|gain| gain.high_s >= self.context.cut_off_s())?;
            let lead = *self.finding(*batch.iter().min_by(|&&a, &&b| gains[a].rank(gains[b]))?);
            let (rule, members) = (lead.rule, self.members(batch, gains));
            let place = match members.all.as_slice() {
                [only] if batch.len() == 1 => mention(self.context.report, only.subject),
                [only] => text!("{} versions of {}", batch.len(), mention(self.context.report, only.subject)),
                _ => members.count().into(),
            };
            let remedy = Text::from(rule.guide.clause()).linked(Target::Rule(rule.id));
            Some(Alternative { lead, gain, text: Text::Template(template, vec![remedy, place, gain.text()]) })
        };
        let also =
            lesser.iter().filter_map(|batch| alternative(batch, counted, "Also {} in {}: {} of this item's gain."));
        let template = |batch: &Batch| match batch.iter().all(|&index| self.finding(index).waits_for.is_some()) {
            true => "Then {} for {}: its {} need the first change, and are part of that one's gain.",
            false => "Or {} for {}: {} instead, not on top.",
        };
        let or = lost.iter().filter_map(|batch| alternative(batch, alone, template(batch)));
        also.chain(or).collect()
    }

    /// The versions of a source loop make one member.
    pub(crate) fn members(self, batch: &[usize], gains: &[Gain]) -> Members {
        let elapsed_s = |subject: Subject| self.context.row(subject).elapsed_s().unwrap_or(0.0);
        let placed = batch.iter().filter_map(|&index| Some((self.finding(index).subject?, index)));
        let mut parts: Vec<(Member, f64)> = placed
            .map(|(subject, index)| {
                (
                    Member { subject, rule: self.finding(index).rule, gain: gains[index], other_home: None },
                    elapsed_s(subject),
                )
            })
            .collect();
        parts.sort_by(|a, b| a.0.gain.rank(b.0.gain).then(b.1.total_cmp(&a.1)));
        let parts: Vec<Member> = parts.into_iter().map(|(part, _)| part).collect();

        let mut all: Vec<Member> = Vec::new();
        let mut positions = HashMap::with_capacity(parts.len());
        for &part in &parts {
            let position = *positions.entry(source_of(self.context.report, part.subject)).or_insert(all.len());
            match all.get_mut(position) {
                Some(member) => member.gain = member.gain + part.gain,
                None => all.push(part),
            }
        }
        all.sort_by(|a, b| a.gain.rank(b.gain));
        // Where nothing is to gain, the time taken tells what is worth naming.
        let size_s =
            |member: &Member| if parts[0].gain.is_nothing() { elapsed_s(member.subject) } else { member.gain.high_s };
        let large =
            parts.iter().take(MOST_MEMBERS_SHOWN).take_while(|member| size_s(member) >= self.context.cut_off_s());
        Members { listed: large.count().max(1).min(parts.len()), all, parts }
    }
}

impl Edit {
    /// What the build needs, and what must hold.
    pub(crate) fn conditions(&self) -> Text {
        let flags = (!self.flags.is_empty()).then(|| text!("Build it with {}.", text::code(self.flags.join(" "))));
        let rounding = self.changes_rounding.then(|| "It changes how results are rounded.".into());
        Text::join([flags.into(), self.assumes.clone(), rounding.into()], " ")
    }
}

fn planned(proposal: &Proposal, finding: Finding, gain: Gain) -> Vec<PlannedFix> {
    proposal.fixes().iter().map(|fix| PlannedFix { fix: fix.clone(), finding, gain }).collect()
}
