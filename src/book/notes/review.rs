//! A book's notes, attached to its reports.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::attach::{self, Attachment, Finder, Topic};
use super::{Note, Notes, Status};
use crate::advice::{Advice, Bounds, Member, WorkItem};
use crate::book::selection::select;
use crate::profile::{Report, Subject};
use crate::support::error::{Error, Result};

pub(crate) struct Review<'a> {
    notes: &'a [Note],
    reports: &'a [Report],
    /// For each note, where it attaches, or why it attaches nowhere.
    pub outcomes: Vec<Result<Vec<Attachment>>>,
    pub warnings: Vec<Error>,
    /// For each report, the position of the note on each topic.
    topics: Vec<HashMap<Topic, usize>>,
    /// For each report, the position of the note that a loop or a function brings from its former item.
    inherited: Vec<HashMap<Topic, usize>>,
}

impl<'a> Review<'a> {
    /// Attaches the notes, and takes what they close out of the plans.
    pub(crate) fn new(notes: &'a Notes, reports: &'a [Report], advice: &mut [Vec<Advice>]) -> Self {
        let topics = vec![HashMap::new(); reports.len()];
        let (outcomes, inherited) = (attach_all(&notes.all, reports, advice), topics.clone());
        let mut review = Self { notes: &notes.all, reports, outcomes, warnings: Vec::new(), topics, inherited };
        (0..notes.all.len()).for_each(|position| review.enter(position, &notes.file));
        for (position, runs) in advice.iter_mut().enumerate().filter(|(at, _)| !review.topics[*at].is_empty()) {
            for advice in runs {
                advice.close(
                    &reports[position],
                    |item| review.of_item(position, item).is_some_and(|note| note.status.is_closed()),
                    |item, member| review.has_closed(position, item, member),
                );
            }
        }
        review
    }

    fn enter(&mut self, position: usize, file: &Path) {
        let (notes, reports, note) = (self.notes, self.reports, &self.notes[position]);
        let mut warnings = Vec::new();
        match &self.outcomes[position] {
            // That the work is gone from the profile is what closing it was meant to bring about.
            Err(_) if note.status == Status::Done => {}
            Err(why) => {
                warnings.push(Error { cause: format!("this note does not attach: {}", why.cause), ..why.clone() })
            }
            Ok(attachments) => {
                for Attachment { report, topic, heirs, .. } in attachments {
                    self.inherited[*report]
                        .extend(heirs.iter().map(|&heir| (Topic::of(&reports[*report], heir), position)));
                    let earlier = self.topics[*report].insert(topic.clone(), position).map(|at| &notes[at]);
                    if let Some(earlier) = earlier.filter(|earlier| earlier.report == note.report) {
                        let cause = format!("this note overrides the one at line {}", earlier.line);
                        warnings.push(Error::new(cause).help("merge the two"));
                    }
                }
                if let Some(&Attachment { report, topic: Topic::Subject(Subject::Loop(id)), .. }) = attachments.last()
                    && let Some(help) = attach::lasting_name(&reports[report], id, note)
                {
                    warnings.push(Error::new("this note will lose its loop when ids or lines change").help(help));
                }
            }
        }
        warnings.dedup();
        self.warnings.extend(warnings.into_iter().map(|it| it.in_file(file).at_line(note.line)));
    }

    /// The note on a topic in the report at position `report`. Of several, it is the last in the file.
    fn on(&self, report: usize, topic: &Topic) -> Option<&'a Note> {
        self.topics[report].get(topic).map(|&position| &self.notes[position])
    }

    /// The note on a loop or a function, or else on the loop's function, or else on their former item.
    fn of_subject(&self, report: usize, subject: Subject) -> Option<&'a Note> {
        let code = &self.reports[report];
        let topics = [subject, code.function_of(subject).into()].map(|it| Topic::of(code, it));
        let find = |notes: &HashMap<Topic, usize>| topics.iter().find_map(|topic| notes.get(topic).copied());
        find(&self.topics[report]).or_else(|| find(&self.inherited[report])).map(|position| &self.notes[position])
    }

    /// The narrowest note that covers a loop or a function.
    pub(crate) fn covering(&self, report: usize, advice: &Advice, subject: Subject) -> Option<&'a Note> {
        let of_item = || self.on(report, &Topic::Item(advice.item_of(subject)?.id.clone()));
        let of_rule = || advice.findings(subject).iter().find_map(|it| self.on(report, &Topic::Rule(it.rule.id)));
        (!self.topics[report].is_empty()).then(|| self.of_subject(report, subject).or_else(of_item).or_else(of_rule))?
    }

    /// The narrowest note that covers a part of a work item.
    pub(crate) fn of_member(&self, report: usize, item: &WorkItem, member: &Member) -> Option<&'a Note> {
        if self.topics[report].is_empty() {
            return None;
        }
        let wider = || {
            [Topic::Item(item.id.clone()), Topic::Rule(member.rule.id)].into_iter().find_map(|it| self.on(report, &it))
        };
        self.of_subject(report, member.subject).or_else(wider)
    }

    pub(crate) fn has_closed(&self, report: usize, item: &WorkItem, member: &Member) -> bool {
        self.of_member(report, item, member).is_some_and(|note| note.status.is_closed())
    }

    /// A work item's own note, or else one that covers all of it.
    pub(crate) fn of_item(&self, report: usize, item: &WorkItem) -> Option<&'a Note> {
        self.on(report, &Topic::Item(item.id.clone())).or_else(|| {
            let mut notes = item.members.all.iter().map(|member| self.of_member(report, item, member));
            let first = notes.next().unwrap_or_else(|| self.on(report, &Topic::Rule(item.lead.rule.id)))?;
            notes.all(|note| note.is_some_and(|note| std::ptr::eq(note, first))).then_some(first)
        })
    }
}

/// The classes that the notes give to the loops and functions of the report at `position`.
pub(crate) fn bounds(notes: &[Note], reports: &[Report], position: usize) -> Bounds {
    let finder = Finder::new(&reports[position], &[]);
    let bound = |note: &Note| {
        let class = note.class.filter(|_| reports_of(reports, note).is_ok_and(|meant| meant.contains(&position)))?;
        let Topic::Subject(subject) = finder.attach(note, position).ok()?.topic else { return None };
        Some((subject, class))
    };
    notes.iter().filter_map(bound).collect()
}

fn reports_of(reports: &[Report], note: &Note) -> Result<Vec<usize>> {
    select(reports, note.report.as_deref().unwrap_or("*"))
}

fn attach_all(notes: &[Note], reports: &[Report], advice: &[Vec<Advice>]) -> Vec<Result<Vec<Attachment>>> {
    let scopes: Vec<_> = notes.iter().map(|note| reports_of(reports, note)).collect();
    let in_report = |position: usize| -> HashMap<usize, Result<Attachment>> {
        let is_meant = |&note: &usize| scopes[note].as_ref().is_ok_and(|scope| scope.contains(&position));
        let meant: Vec<usize> = (0..scopes.len()).filter(is_meant).collect();
        if meant.is_empty() {
            return HashMap::new();
        }
        let finder = Finder::new(&reports[position], &advice[position]);
        meant.into_iter().map(|note| (note, finder.attach(&notes[note], position))).collect()
    };
    let found: Vec<_> = (0..reports.len()).into_par_iter().map(in_report).collect();
    let outcome = |(note, scope): (usize, &Result<Vec<usize>>)| {
        let tries: Vec<_> = scope.clone()?.into_iter().map(|report| &found[report][&note]).collect();
        let attachments: Vec<Attachment> = tries.iter().filter_map(|it| it.as_ref().ok()).cloned().collect();
        match tries[..] {
            [Err(why)] => Err(why.clone()),
            _ if attachments.is_empty() => {
                let cause = format!("none of the {} reports has {}", tries.len(), notes[note].about());
                Err(Error::new(cause).help("name one in `report` to see the nearest match there"))
            }
            _ => Ok(attachments),
        }
    };
    scopes.iter().enumerate().map(outcome).collect()
}
