//! The findings of a run with their gains, from which the plan is made.

use std::collections::BTreeMap;

use super::context::RunContext;
use super::overlap::FindingGains;
use super::plan::Batch;
use super::results::RuleResults;
use super::{Finding, Gain};
use crate::profile::FunctionId;

#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub context: RunContext<'a>,
    pub results: &'a RuleResults,
    pub gains: &'a FindingGains,
}

pub(super) fn sum(gains: &[Gain], batch: &[usize]) -> Gain {
    batch.iter().map(|&index| gains[index]).sum()
}

impl<'a> Planner<'a> {
    pub(crate) fn finding(self, index: usize) -> &'a Finding {
        &self.results.findings[index]
    }

    pub(crate) fn function(self, index: usize) -> Option<FunctionId> {
        self.finding(index).subject.map(|subject| self.context.report.function_of(subject))
    }

    pub(crate) fn count_functions(self, batch: &[usize]) -> usize {
        let mut functions: Vec<FunctionId> = batch.iter().filter_map(|&index| self.function(index)).collect();
        functions.sort_unstable();
        functions.dedup();
        functions.len()
    }

    pub(crate) fn split_by_rule(self, indices: impl IntoIterator<Item = usize>) -> BTreeMap<&'static str, Batch> {
        let mut batches: BTreeMap<_, Batch> = BTreeMap::new();
        indices.into_iter().for_each(|index| batches.entry(self.finding(index).rule.id).or_default().push(index));
        batches
    }
}
