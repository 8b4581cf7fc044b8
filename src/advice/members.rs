//! The loops and functions that a work item or a rule concerns.

use std::collections::HashSet;

use super::context::RunContext;
use super::{Advice, Gain, Identity, Rule};
use crate::profile::{CallTime, Report, Subject};
use crate::text;
use crate::text::{Text, code, counted, mention, number};

const MOST_CALLS: usize = 3;

/// Source loops and functions, the largest gain first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Members {
    pub all: Vec<Member>,
    /// One for each finding on each binary version. A plan lists these, since each has its gain on a page.
    pub parts: Vec<Member>,
    /// How many of the parts are large enough to list.
    pub listed: usize,
}

/// A function, or a source loop with all its binary versions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    /// Of a source loop, the version with the largest gain.
    pub subject: Subject,
    pub rule: &'static Rule,
    pub gain: Gain,
    /// The item that a profile with other gains may put it in: its function's or its rule's.
    pub other_home: Option<Identity>,
}

impl Members {
    pub(crate) fn shown(&self) -> &[Member] {
        &self.parts[..self.listed]
    }

    /// `and 41 smaller loops (up to 0.9 s)`; empty when all are shown.
    pub(crate) fn folded(&self) -> Text {
        self.folded_after(self.listed)
    }

    /// The same, where there is room for no more than `most` members.
    pub(crate) fn folded_after(&self, most: usize) -> Text {
        let folded = &self.parts[self.listed.min(most)..];
        let gain: Gain = folded.iter().map(|member| member.gain).sum();
        let places = self.parts.iter().map(|part| part.subject).collect::<HashSet<_>>().len();
        let noun = if places < self.parts.len() { "change" } else { noun(folded) };
        let count = counted(folded.len(), &format!("smaller {noun}"));
        match folded.len() {
            0 => Text::default(),
            _ if gain.is_nothing() => text!("and {} more", number::grouped(folded.len())),
            _ => text!("and {} ({})", count, gain.text()),
        }
    }

    /// `3 loops`, `1 function`.
    pub(crate) fn count(&self) -> String {
        counted(self.all.len(), noun(&self.all))
    }
}

impl Advice {
    /// Where a member's time is spent in a library: the lines of the program that call it. Otherwise empty.
    pub(crate) fn calling_lines(&self, report: &Report, member: &Member) -> Text {
        let context = RunContext::new(report, &self.facts);
        let function = report.function_of(member.subject);
        if context.library(function).is_some() {
            let chains = report[function].listing.call_chains.iter();
            let is_outside = |module: &Option<String>| *module != report[function].module;
            let callers =
                chains.filter_map(|it| it.callers.iter().find(|it| it.place.is_some() && is_outside(&it.module)));
            let mut seen = HashSet::new();
            let places = callers.filter_map(|it| Some((it.place.as_ref()?, &it.name))).filter(|&it| seen.insert(it));
            let named =
                places.take(MOST_CALLS).map(|(place, name)| text!("{} in {}", code(place.to_string()), code(name)));
            return after("called from", Text::list(named));
        }
        let is_about_calls = member.rule.row_logic().is_none() && *member.rule != super::rules::build_flags::RULE;
        let detail =
            context.row(member.subject).timing().and_then(|it| it.detail.as_deref()).filter(|_| is_about_calls);
        let calls = detail.into_iter().flat_map(|it| &it.calls).filter(|call| context.library(call.function).is_some());
        let named = |call: &CallTime| Some(text!("{} on line {}", mention(report, call.function), call.line?));
        after("calls", Text::list(calls.filter_map(named).take(MOST_CALLS)))
    }
}

fn after(words: &'static str, list: Text) -> Text {
    if list.is_empty() { list } else { text!("{} {}", words, list) }
}

fn noun(members: &[Member]) -> &'static str {
    match members.iter().filter(|member| matches!(member.subject, Subject::Loop(_))).count() {
        0 => "function",
        loops if loops == members.len() => "loop",
        _ => "place",
    }
}
