//! Finds the loop of a nest that threads should share.

use std::iter::successors;

use super::ReadLoop;
use crate::advice::context::RunContext;
use crate::advice::input::RuleInput;
use crate::profile::facts::{Step, Stream};
use crate::profile::{FunctionId, LoopId, Name, Row, Subject};
use crate::text;
use crate::text::{Text, mention};

impl<'a> RunContext<'a> {
    /// `loop 7 (orbit.c:10-17) in kick`.
    pub(crate) fn locate(self, id: LoopId) -> Text {
        let (report, code) = (self.report, &self.report[id]);
        let place = code.place.as_ref().map(|place| text!(" ({})", place.to_string()));
        text!("{}{} in {}", mention(report, id), place, mention(report, code.function))
    }

    /// The loop, then those around it in its function.
    pub(crate) fn outwards(self, id: LoopId) -> impl Iterator<Item = LoopId> {
        successors(Some(id), move |&id| self.report[id].parent)
    }

    /// The rows of a loop and of all that it holds.
    pub(crate) fn nest(self, id: LoopId) -> Vec<Row<'a>> {
        let (mut rows, mut waiting) = (Vec::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            rows.push(self.row(id));
            waiting.extend(&self.report[id].children);
        }
        rows
    }

    pub(crate) fn hottest_in(self, id: LoopId) -> LoopId {
        let hottest = self.nest(id).into_iter().max_by(|a, b| self.cost_s(*a).total_cmp(&self.cost_s(*b)));
        hottest.and_then(|row| row.subject.as_loop()).unwrap_or(id)
    }

    /// Its iterations work on different data. Those of a loop over time steps write the same elements again.
    fn divides_work(self, id: LoopId) -> bool {
        let hottest = self.hottest_in(id);
        let chain: Vec<LoopId> = self.outwards(hottest).take_while(|&inner| inner != id).chain([id]).collect();
        let steps = |is_meant: fn(&Stream) -> bool| {
            chain.iter().rev().enumerate().rev().find_map(|(depth, &inner)| {
                let streams =
                    self.report[inner].facts.iter().flat_map(|facts| &facts.streams).filter(|it| is_meant(it));
                let step = |it: &Stream| [it.step].iter().chain(&it.outer_steps).nth(depth).copied();
                Some(streams.map(step).collect::<Vec<_>>()).filter(|steps| !steps.is_empty())
            })
        };
        let advances = |step: &Option<Step>| matches!(step, Some(Step::Bytes(..=-1 | 1..) | Step::RunTime(_)));
        // A nest that writes nothing takes a sum over what it reads.
        let steps = steps(|it| it.stores).or_else(|| steps(|it| it.loads));
        // Work arrays are written again too, and only the source tells them from the state of a simulation.
        let has_work_arrays = || {
            let is_hot = |it: &ReadLoop| hottest != id && it.is_hot(self.row(hottest));
            ReadLoop::of(&RuleInput::new(self, id.into())).filter(is_hot).is_some_and(ReadLoop::is_independent)
        };
        self.run.timing(id).is_some() && (steps.is_some_and(|steps| steps.iter().any(advances)) || has_work_arrays())
    }

    /// The outermost loops of a function that divide its work. Only machine code shows them.
    pub(crate) fn loops_to_share(self, function: FunctionId) -> Vec<LoopId> {
        let is_top = |id: &LoopId| self.report[*id].parent.is_none() && self.report[*id].facts.is_some();
        let (mut found, mut waiting) =
            (Vec::new(), Vec::from_iter(self.report[function].loops.iter().copied().filter(is_top)));
        while let Some(id) = waiting.pop() {
            if self.divides_work(id) { found.push(id) } else { waiting.extend(&self.report[id].children) }
        }
        found
    }

    /// The one of those that is this loop or holds it.
    pub(crate) fn loop_to_share(self, id: LoopId) -> Option<LoopId> {
        let around: Vec<LoopId> = self.outwards(id).filter(|&id| self.report[id].facts.is_some()).collect();
        around.into_iter().rev().find(|&id| self.divides_work(id))
    }

    /// The calls and loops that lead to where a function was sampled most, from the function outwards.
    fn callers(self, function: FunctionId) -> impl Iterator<Item = Subject> {
        let tree = self.run.sampling.as_ref().map_or(&[][..], |it| &it.call_tree);
        let own = tree.iter().filter(|node| node.subject == Subject::Function(function));
        let heaviest = own.max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        successors(heaviest, |node| Some(&tree[node.parent?])).map(|node| node.subject)
    }

    /// The loop of the program in which a function was sampled most, directly or through other calls.
    pub(crate) fn calling_loop(self, function: FunctionId) -> Option<LoopId> {
        self.callers(function).filter_map(|subject| subject.as_loop()).find(|&id| self.library(id).is_none())
    }

    /// Its function is a parallel region, or is called from one.
    pub(crate) fn is_in_region(self, subject: Subject) -> bool {
        let mut outwards = self.callers(self.report.function_of(subject)).chain([subject]);
        outwards.any(|it| Name::of(&self.report[self.report.function_of(it)].name).is_region())
    }
}
