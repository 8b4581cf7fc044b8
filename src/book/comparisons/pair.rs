//! One run against another, with what became of the advice.

use crate::advice::Advice;
use crate::compare::{Comparison, FindingChange, Outcome, changed_findings};

pub(crate) struct RunPair<'a> {
    pub comparison: Comparison<'a>,
    /// Those that only one of the runs has.
    pub findings: Vec<FindingChange<'a>>,
    /// One for each item of the old run's plan, if that run is the one before a change.
    pub outcomes: Vec<Outcome<'a>>,
}

impl<'a> RunPair<'a> {
    /// Given the advice on each run. It has no outcomes yet.
    pub(super) fn new(comparison: Comparison<'a>, old: &Advice, new: &Advice) -> Self {
        Self { findings: changed_findings(&comparison, old, new), comparison, outcomes: Vec::new() }
    }
}
