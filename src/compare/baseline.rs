//! Chooses the old runs that a new one is judged against.

use rayon::prelude::*;

use super::{Conditions, Side};
use crate::profile::matching::Matching;
use crate::profile::{Kind, Run, doubt_of_order, sort_by_date};
use crate::text;
use crate::text::Text;

/// Older runs say little about today's code.
const MOST_RUNS: usize = 31;

pub(crate) struct Baseline<'a> {
    /// The latest last. Empty only if there is no old run at all.
    pub runs: Vec<Side<'a>>,
    /// What was left out or guessed.
    pub notices: Vec<Text>,
}

impl<'a> Baseline<'a> {
    /// Those of `olds` that repeat the run most like `new`.
    /// With `by_name`, for an input of several reports, a namesake counts for more than anything else.
    pub(crate) fn new(olds: &[Side<'a>], new: &Side<'_>, by_name: bool) -> Self {
        let mut runs = olds.to_vec();
        prefer(&mut runs, |old| by_name && old.report.title == new.report.title);
        prefer(&mut runs, |old| old.report.runs.len() > 1 && old.run.name == new.run.name);
        if runs.len() > 1 {
            let outline = new.outline();
            prefer(&mut runs, |old| Matching::new(&old.outline(), &outline).is_related);
        }
        sort_by_date(&mut runs, |old| old.report.dated_file());
        // A snapshot that was just added must not pass for the only like run of its history.
        let is_last = runs.last().is_some_and(|old| measured_the_same(old.run, new.run));
        let own = if is_last { drop_own_snapshot(&mut runs, new) } else { None };
        prefer(&mut runs, |old| !Conditions::between(old, new, true).are_unlike());
        let own = own.or_else(|| drop_own_snapshot(&mut runs, new));
        if let Some(&latest) = runs.last() {
            // The runs of a comparison report are different builds, not repetitions.
            let repeats = |old: &Side<'_>| old.report.kind != Kind::Comparison || old.run.name == latest.run.name;
            prefer(&mut runs, |old| repeats(old) && !Conditions::between(old, &latest, true).are_unlike());
        }
        runs.drain(..runs.len().saturating_sub(MOST_RUNS));
        let order = doubt_of_order(runs.iter().map(|old| old.report.dated_file()));
        let order = order.map(|doubt| text!("The old runs are {}.", doubt));
        Self { runs, notices: own.into_iter().chain(order).collect() }
    }
}

/// Keeps the runs that pass, unless none does.
fn prefer<'a>(olds: &mut Vec<Side<'a>>, test: impl Fn(&Side<'a>) -> bool + Sync) {
    let passing: Vec<Side<'a>> = olds.par_iter().copied().filter(|old| test(old)).collect();
    if !passing.is_empty() {
        *olds = passing;
    }
}

/// A run says nothing of what is normal for it, and neither do the runs after it. Returns what was done.
fn drop_own_snapshot(olds: &mut Vec<Side<'_>>, new: &Side<'_>) -> Option<Text> {
    let copies = || (0..olds.len()).rev().filter(|&at| measured_the_same(olds[at].run, new.run));
    let of_its_date = |&at: &usize| new.report.moment().is_some_and(|own| olds[at].report.moment() == Some(own));
    if let Some(own) = copies().find(of_its_date).filter(|&own| own > 0 && own + 1 < olds.len()) {
        olds.truncate(own);
        return Some(text!("The new run is among the old ones, so only those before it count."));
    }
    let own = copies().next().filter(|_| olds.len() > 1)?;
    olds.remove(own);
    Some(text!("The new run is among the old ones, and is left out of them."))
}

/// Whatever their names and dates say.
fn measured_the_same(old: &Run, new: &Run) -> bool {
    let [old_rows, new_rows] = [old, new]
        .map(|run| run.functions.iter().chain(&run.loops).flatten().map(|timing| (timing.exclusive, timing.inclusive)));
    old.wall_s == new.wall_s && old_rows.eq(new_rows)
}
