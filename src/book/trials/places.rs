//! The loops and functions of a report that a trial concerns.

use std::collections::BTreeSet;

use diffy::Line;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use crate::profile::{LoopId, Name, Report, Subject};
use crate::trial::results::{Aim, Trial, Trials};

/// The base name of a file, a line that a patch removes or adds a line before, and the text of that change.
type Touch = (String, u32, String);

/// A trial on top of others was aimed in a later recording, where lines have moved. There the same function will do.
pub(super) fn aimed_at(report: &Report, trial: &Trial) -> Vec<Subject> {
    let of_aim = |aim: &Aim| {
        let exact = aim.subjects(report);
        let Some((first, last)) = aim.lines.filter(|_| exact.is_empty() && !trial.on_top_of.is_empty()) else {
            return exact;
        };
        // A directive moves a loop into a region of its own, such as `mix._omp_fn.0`.
        let functions =
            report.function_ids().filter(|&id| Name::of(&report[id].name).family == Name::of(&aim.function).family);
        let loops: Vec<LoopId> = functions.flat_map(|id| report[id].loops.iter().copied()).collect();
        let lies_within = |id: LoopId| report[id].place.as_ref().is_some_and(|it| first <= it.first && it.last <= last);
        let overlaps = |id: LoopId| report[id].place.as_ref().is_some_and(|it| it.first <= last && first <= it.last);
        let is_outermost = |&id: &LoopId| lies_within(id) && !report[id].parent.is_some_and(lies_within);
        let within: Vec<Subject> = loops.iter().copied().filter(is_outermost).map(Subject::from).collect();
        if within.is_empty() { innermost(report, loops.into_iter(), &overlaps) } else { within }
    };
    trial.aims.iter().flat_map(of_aim).collect()
}

/// The innermost loops around these lines, or else the functions.
pub(super) fn holding(report: &Report, lines: &BTreeSet<Touch>) -> Vec<Subject> {
    let holds = |subject: Subject| {
        report.place(subject).is_some_and(|place| {
            lines.iter().any(|(file, line, _)| file == place.file_name() && (place.first..=place.last).contains(line))
        })
    };
    let loops = innermost(report, report.loop_ids(), &|id| holds(id.into()));
    if loops.is_empty() { report.function_ids().map(Subject::from).filter(|&it| holds(it)).collect() } else { loops }
}

fn innermost(report: &Report, loops: impl Iterator<Item = LoopId>, fits: &dyn Fn(LoopId) -> bool) -> Vec<Subject> {
    loops.filter(|&id| fits(id) && !report[id].children.iter().any(|&child| fits(child))).map(Subject::from).collect()
}

/// What its own change touches, without the changes that it was built on top of.
pub(super) fn touched_by(trial: &Trial, all: &Trials) -> BTreeSet<Touch> {
    let below: BTreeSet<Touch> = trial.on_top_of.iter().flat_map(|&below| touched(&all.trials[below])).collect();
    &touched(trial) - &below
}

fn touched(trial: &Trial) -> BTreeSet<Touch> {
    let mut found = BTreeSet::new();
    let files =
        trial.patch.iter().flat_map(|patch| PatchSet::parse(patch, ParseOptions::unidiff()).map_while(Result::ok));
    for file in files {
        let (FileOperation::Modify { modified, .. }, Some(patch)) = (file.operation(), file.patch().as_text()) else {
            continue;
        };
        let name = modified.rsplit('/').next().unwrap_or_default();
        for hunk in patch.hunks() {
            let mut number = u32::try_from(hunk.old_range().start()).unwrap_or(u32::MAX);
            let mut replaced = None;
            for line in hunk.lines() {
                match *line {
                    Line::Context(_) => replaced = None,
                    Line::Delete(text) => {
                        replaced = Some(number);
                        found.insert((name.to_owned(), number, text.to_owned()));
                    }
                    Line::Insert(text) => {
                        found.insert((name.to_owned(), replaced.unwrap_or(number), text.to_owned()));
                        continue;
                    }
                }
                number = number.saturating_add(1);
            }
        }
    }
    found
}
