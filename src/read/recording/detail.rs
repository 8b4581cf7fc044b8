//! A run's time by line, by instruction, by callee and by caller.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::code::{Code, Stack};
use super::totals::{Categories, Totals};
use crate::profile::{CallChain, CallNode, CallTime, CategoryKind, Detail, FunctionId, LineTime, Subject};

const MOST_CHAINS: usize = 8;

#[derive(Default)]
pub(crate) struct Tally<'a> {
    /// Seconds in the line itself, and in what it calls.
    lines: BTreeMap<&'a (String, u32), [f64; 2]>,
    instructions: BTreeMap<u64, f64>,
    calls: BTreeMap<(FunctionId, Option<u32>), f64>,
    callers: BTreeMap<usize, f64>,
    pub categories: Categories,
}

pub(crate) fn tallies<'a>(code: &'a Code, totals: &Totals) -> BTreeMap<Subject, Tally<'a>> {
    let mut tallies: BTreeMap<Subject, Tally> = BTreeMap::new();
    for (&id, &seconds) in &totals.by_stack {
        let stack = &code.stacks[id];
        for subject in stack.code().map(Subject::Loop).into_iter().chain([stack.function().into()]) {
            tallies.entry(subject).or_default().add(stack, seconds);
        }
        let calling = |caller: Option<usize>| caller.filter(|&caller| caller != id).map(|caller| &code.stacks[caller]);
        if let Some(caller) = calling(stack.in_loop) {
            tallies.entry(caller.subject()).or_default().charge(caller, stack.entry, seconds);
        }
        if let Some(caller) = calling(stack.own).filter(|_| stack.category != CategoryKind::Program) {
            tallies.entry(caller.function().into()).or_default().charge(caller, stack.entry, seconds);
        }
    }
    tallies
}

impl<'a> Tally<'a> {
    fn add(&mut self, stack: &'a Stack, seconds: f64) {
        stack.site.line.iter().for_each(|line| self.lines.entry(line).or_default()[0] += seconds);
        stack.site.address.into_iter().for_each(|address| *self.instructions.entry(address).or_default() += seconds);
        stack.callers.into_iter().for_each(|callers| *self.callers.entry(callers).or_default() += seconds);
        *self.categories.entry(stack.category).or_default() += seconds;
    }

    fn charge(&mut self, caller: &'a Stack, callee: FunctionId, seconds: f64) {
        caller.site.line.iter().for_each(|line| self.lines.entry(line).or_default()[1] += seconds);
        *self.calls.entry((callee, caller.site.line.as_ref().map(|&(_, line)| line))).or_default() += seconds;
    }

    pub(crate) fn detail(&self) -> Detail {
        // Recordings count microseconds, so further digits are only the error of the sums.
        let exact = |seconds: f64| (seconds * 1e6).round() / 1e6;
        let line = |(&(file, line), &[own, called]): (&&(String, u32), &[f64; 2])| LineTime {
            file: file.clone(),
            line: *line,
            seconds: exact(own),
            called_s: exact(called),
        };
        let calls =
            self.calls.iter().map(|(&(function, line), &seconds)| CallTime { function, line, seconds: exact(seconds) });
        let mut calls: Vec<CallTime> = calls.collect();
        calls.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        Detail {
            lines: self.lines.iter().map(line).collect(),
            instructions: self.instructions.iter().map(|(&address, &seconds)| (address, exact(seconds))).collect(),
            calls,
            observed: None,
        }
    }

    pub(crate) fn chains(&self, code: &Code) -> Vec<CallChain> {
        let total_s: f64 = self.categories.values().sum();
        let mut callers: Vec<_> = self.callers.iter().collect();
        callers.sort_by_key(|&(_, seconds)| Reverse(seconds.to_bits()));
        callers
            .iter()
            .take(MOST_CHAINS)
            .map(|&(&callers, seconds)| code.chain(callers, 100.0 * seconds / total_s))
            .collect()
    }
}

pub(crate) fn call_tree(code: &Code, totals: &Totals) -> Vec<CallNode> {
    let mut below = vec![0.0; code.stacks.len()];
    for (id, stack) in code.stacks.iter().enumerate().rev() {
        below[id] += totals.by_stack.get(&id).unwrap_or(&0.0);
        let seconds = below[id];
        stack.callers.into_iter().for_each(|callers| below[callers] += seconds);
    }
    let (mut nodes, mut ids) = (Vec::new(), HashMap::new());
    let mut innermost = vec![None; code.stacks.len()];
    for (id, stack) in code.stacks.iter().enumerate().filter(|&(id, _)| below[id] > 0.0) {
        let frames: Vec<Subject> =
            code.nest(stack.code()).map(Subject::Loop).chain([stack.function().into()]).collect();
        innermost[id] = frames.into_iter().rev().fold(stack.callers.and_then(|it| innermost[it]), |parent, subject| {
            let node = *ids.entry((parent, subject)).or_insert_with(|| {
                nodes.push(CallNode { parent, subject, seconds: 0.0 });
                nodes.len() - 1
            });
            nodes[node].seconds += below[id];
            Some(node)
        });
    }
    nodes
}
