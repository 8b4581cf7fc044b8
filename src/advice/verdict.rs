//! What is said of one loop or function. Plans, listings, pages and exports all read it here, so they agree.

use std::cmp::Ordering;

use super::{
    Advice, Finding, Gain, WorkItem,
    rules::{build_flags, idle_cores},
};
use crate::profile::{FunctionId, Report, Subject};

/// A finding, with its place in the plan.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Verdict<'a> {
    pub finding: &'a Finding,
    /// The work item that lists it.
    pub item: Option<&'a WorkItem>,
    /// Its part of the plan's total.
    counted: Gain,
    did_not_pay: bool,
}

impl Verdict<'_> {
    /// What the plan counts for it or, if another change takes its place there, what it would save instead.
    pub(crate) fn gain(&self) -> Option<Gain> {
        if self.counted.is_nothing() { self.finding.gain } else { Some(self.counted) }
    }

    /// The flags concern the whole build, and say nothing of a row unless the plan lists them for it.
    fn is_telling(&self) -> bool {
        self.item.is_some() || *self.finding.rule != build_flags::RULE
    }

    /// What the plan lists comes first, then what it counts most for. More cores come after less work.
    fn rank(&self, other: &Self) -> Ordering {
        let standing = |it: &Self| {
            let is_counted = it.is_telling() && !it.counted.is_nothing();
            let does_less_work = *it.finding.rule != idle_cores::RULE;
            (
                it.item.is_some() && does_less_work,
                is_counted && does_less_work,
                it.item.is_some(),
                it.is_telling(),
                !it.did_not_pay,
            )
        };
        standing(other).cmp(&standing(self)).then(self.counted.rank(other.counted))
    }
}

impl Advice {
    fn unranked(&self, subject: Subject) -> impl Iterator<Item = Verdict<'_>> {
        self.results.span(subject).map(|index| Verdict {
            finding: &self.results.findings[index],
            item: self.items_of_findings[index].and_then(|position| self.plan.all_items().nth(position)),
            counted: self.gains.counted[index],
            did_not_pay: self.did_not_pay(&self.results.findings[index]),
        })
    }

    /// The one that a row of a table shows, and that a page opens with.
    pub(crate) fn verdict(&self, subject: impl Into<Subject>) -> Option<Verdict<'_>> {
        self.unranked(subject.into()).filter(Verdict::is_telling).min_by(Verdict::rank)
    }

    /// What a row of a table shows. A function with no verdict of its own takes that of its leading loop, with all
    /// that the plan counts for its loops.
    pub(crate) fn verdict_and_gain(&self, report: &Report, subject: Subject) -> Option<(Verdict<'_>, Option<Gain>)> {
        match (self.verdict(subject), subject) {
            (None, Subject::Function(id)) => {
                let within = self.verdicts_within(report, id);
                let lead =
                    within.iter().copied().find(Verdict::is_telling).or_else(|| self.of_main_loop(report, id))?;
                let counted: Gain = within.iter().filter(|it| it.is_telling()).map(|it| it.counted).sum();
                Some((lead, if counted.is_nothing() { lead.gain() } else { Some(counted) }))
            }
            (own, _) => own.map(|verdict| (verdict, verdict.gain())),
        }
    }

    /// That of the loop which takes most of a function's time, if one does.
    fn of_main_loop(&self, report: &Report, function: FunctionId) -> Option<Verdict<'_>> {
        let coverage = |subject: Subject| report.row(&report.runs[self.facts.run], subject).coverage();
        let half = coverage(function.into()).filter(|&whole| whole > 0.0)? / 2.0;
        self.verdict(*report[function].loops.iter().find(|&&id| coverage(id.into()) > Some(half))?)
    }

    /// All that applies to a loop or to a function itself, in the order of its page.
    pub(crate) fn verdicts(&self, subject: impl Into<Subject>) -> Vec<Verdict<'_>> {
        let mut verdicts: Vec<_> = self.unranked(subject.into()).collect();
        verdicts.sort_by(Verdict::rank);
        verdicts
    }

    /// Those with a gain on a function and on its loops: what the plan counts, then the rest, the largest first.
    pub(crate) fn verdicts_within(&self, report: &Report, function: FunctionId) -> Vec<Verdict<'_>> {
        let subjects = [function.into()].into_iter().chain(report[function].loops.iter().map(|&id| id.into()));
        let all = subjects.flat_map(|subject| self.unranked(subject));
        let mut verdicts: Vec<_> = all.filter(|it| !it.finding.worth().is_nothing()).collect();
        verdicts.sort_by(|a, b| a.rank(b).then(a.finding.worth().rank(b.finding.worth())));
        verdicts
    }

    /// The piece of the plan that a loop or a function belongs to: its verdict's, or else that of the code around
    /// or inside it.
    pub(crate) fn item_of(&self, subject: impl Into<Subject>) -> Option<&WorkItem> {
        let subject = subject.into();
        let around = || self.plan.all_items().nth(self.items[self.results.slot(subject)]?);
        self.verdict(subject).and_then(|verdict| verdict.item).or_else(around)
    }
}
