//! Two runs, function by function and loop by loop.

use std::collections::HashMap;

use super::meter::Meter;
use super::noise::Reading;
use super::wall::Clock;
use super::{Change, Conditions, Figures, FunctionChange, Side};
use crate::advice;
use crate::profile::matching::{Matching, Pair};
use crate::profile::{Name, Subject};

/// A part of the gap in wall time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'c> {
    pub change: &'c Change,
    pub seconds: f64,
    /// It stands for a function without its loops, which have steps of their own.
    pub is_rest: bool,
}

pub(crate) struct Comparison<'a> {
    /// Of several old runs, the latest that is no outlier.
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// How many runs the old wall time is the median of: those of the latest level.
    pub old_runs: usize,
    /// There are several old runs, though their latest level may hold only one.
    pub(super) has_history: bool,
    pub(super) clock: Clock,
    pub wall: Figures,
    /// The wall time or, where a side has none, the sum of the functions that both have.
    pub whole: Figures,
    /// The largest change first.
    pub functions: Vec<FunctionChange>,
    pub conditions: Conditions,
    /// A side lists no functions, so on both sides a function counts as the sum of its loops.
    pub sums_loops: bool,
    pub has_loops: bool,
}

impl<'a> Comparison<'a> {
    /// `olds` are repetitions of one run, the latest last; there must be one. `amend` sees the matching with `old`.
    pub(crate) fn new(olds: &[Side<'a>], new: Side<'a>, floor_s: f64, amend: impl FnOnce(&mut Matching)) -> Self {
        let clock = Clock::shared_by(&olds[olds.len() - 1], &new);
        let (timed, walls): (Vec<usize>, Vec<Reading>) =
            olds.iter().enumerate().filter_map(|(at, old)| Some((at, clock.read(old)?))).unzip();
        let (old_wall, level) = Reading::of_runs(&walls).unzip();
        let at = level.as_ref().and_then(|runs| runs.last()).map_or(olds.len() - 1, |&last| timed[last]);
        let old = olds[at];

        let outlines = [old.outline(), new.outline()];
        let mut matching = Matching::new(&outlines[0], &outlines[1]);
        amend(&mut matching);
        let has_loops = old.lists_loops() && new.lists_loops();
        let sums_loops = has_loops && !(old.lists_functions() && new.lists_functions());
        let meter = Meter::new((olds, at), new, (&outlines, &matching), sums_loops, floor_s);
        drop(outlines);

        let wall = Reading::compare(old_wall, clock.read(&new), floor_s);
        let whole = if wall.ratio().is_some() { wall } else { meter.total(&matching.functions) };
        let loops = if has_loops { meter.measure(matching.loops) } else { Vec::new() };
        Self {
            old,
            new,
            old_runs: level.map_or(olds.len(), |runs| runs.len()),
            has_history: olds.len() > 1,
            clock,
            wall,
            whole,
            functions: nest(&old, &new, meter.measure(matching.functions), loops),
            conditions: Conditions::between(&old, &new, matching.is_related),
            sums_loops,
            has_loops,
        }
    }

    /// The side that shows a change, and its hottest copy there.
    pub(crate) fn locate(&self, change: &Change) -> (Side<'a>, Subject) {
        self.better_named([&change.pair.old, &change.pair.new].map(|copies| copies.first().copied()))
    }

    /// Of an old subject and a new, the new one, unless only the old exists or has a name.
    pub(super) fn better_named(&self, subjects: [Option<Subject>; 2]) -> (Side<'a>, Subject) {
        let has_name = |&(side, subject): &(Side<'_>, Subject)| match subject {
            Subject::Function(id) => !Name::of(&side.report[id].name).family.is_empty(),
            Subject::Loop(_) => true,
        };
        let sides = [self.old, self.new].into_iter().zip(subjects);
        sides.filter_map(|(side, subject)| Some((side, subject?))).max_by_key(has_name).expect("a pair has a side")
    }

    /// Threads spend it waiting for others, so its seconds are already in the code that they wait for.
    pub(crate) fn is_waiting(&self, change: &Change) -> bool {
        let (side, subject) = self.locate(change);
        advice::is_waiting(&side.row(subject))
    }

    /// Parts of the gap in wall time that do not overlap, the largest first. Waiting is not among them.
    pub(crate) fn steps(&self) -> Vec<Step<'_>> {
        let working = self.functions.iter().filter(|function| function.is_timed() && !self.is_waiting(&function.own));
        let steps = working.flat_map(|function| {
            let rest = Step { change: &function.own, seconds: function.rest_s, is_rest: !function.loops.is_empty() };
            let loops = function.loops.iter();
            loops.map(|change| Step { change, seconds: change.figures.delta_s(), is_rest: false }).chain([rest])
        });
        let mut steps: Vec<Step<'_>> = steps.filter(|step| step.seconds.abs() >= 0.005).collect();
        steps.sort_by(|a, b| b.seconds.abs().total_cmp(&a.seconds.abs()));
        steps
    }
}

/// Puts each loop under its function.
fn nest(old: &Side<'_>, new: &Side<'_>, functions: Vec<Change>, loops: Vec<Change>) -> Vec<FunctionChange> {
    let positions = |side: fn(&Pair) -> &[Subject]| -> HashMap<Subject, usize> {
        let all = functions.iter().enumerate();
        all.flat_map(|(at, change)| side(&change.pair).iter().map(move |&copy| (copy, at))).collect()
    };
    let (in_old, in_new) = (positions(|pair| &pair.old), positions(|pair| &pair.new));
    let holder = |side: &Side<'_>, positions: &HashMap<Subject, usize>, copies: &[Subject]| {
        positions.get(&side.report.function_of(*copies.first()?).into()).copied()
    };
    let mut functions: Vec<FunctionChange> = (functions.into_iter())
        .map(|own| FunctionChange { rest_s: own.figures.delta_s(), loops: Vec::new(), own })
        .collect();
    for change in loops {
        let (before, after) = (holder(old, &in_old, &change.pair.old), holder(new, &in_new, &change.pair.new));
        if let Some(home) = after.or(before) {
            functions[before.unwrap_or(home)].rest_s += change.figures.old_s.unwrap_or(0.0);
            functions[home].rest_s -= change.figures.new_s.unwrap_or(0.0);
            functions[home].loops.push(change);
        }
    }
    functions.retain(|function| function.is_timed() || !function.loops.is_empty());
    for function in &mut functions {
        function.loops.sort_by(|a, b| b.figures.delta_s().abs().total_cmp(&a.figures.delta_s().abs()));
    }
    // The bits of a size order as the size does.
    functions.sort_by_cached_key(|function| std::cmp::Reverse(function.size_s().to_bits()));
    functions
}
