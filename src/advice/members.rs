//! The loops and functions that a work item or a rule concerns.

use std::collections::HashSet;

use super::{Gain, Identity, Rule};
use crate::profile::Subject;
use crate::text;
use crate::text::{Text, counted, number};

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

fn noun(members: &[Member]) -> &'static str {
    match members.iter().filter(|member| matches!(member.subject, Subject::Loop(_))).count() {
        0 => "function",
        loops if loops == members.len() => "loop",
        _ => "place",
    }
}
