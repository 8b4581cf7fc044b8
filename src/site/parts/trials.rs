//! What was measured on the user's own program: a card for a trial, and the list of them all.

use serde::Serialize;
use tera::Value;

use super::{Fact, facts};
use crate::book::trials::{self, RunTrials};
use crate::site::code::diff;
use crate::site::{Frame, Link, Site};
use crate::support::error::Result;
use crate::text::Text;
use crate::trial::results::{Trial, TrialCommands};

/// What the `trial` component takes.
#[derive(Serialize)]
pub(crate) struct TrialCard {
    title: Value,
    result: Value,
    /// Empty unless it paid.
    action: Value,
    checks: Value,
    diff: Option<Value>,
    download: Option<Link>,
    log: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct TrialList {
    conditions: Value,
    best: Option<TrialCard>,
    all: Vec<TrialCard>,
    commands: Vec<Fact>,
    lines_left_out: Vec<String>,
}

fn of_run<'a>(frame: &Frame<'a>) -> Option<&'a RunTrials> {
    frame.site.results.book.trials.get(&(frame.position, frame.run))
}

impl TrialCard {
    pub(crate) fn at(frame: &Frame<'_>, position: usize) -> Option<Self> {
        let all = of_run(frame)?;
        let (trial, tried) = (&all.stored.trials[position], &all.changes.all[position]);
        let action = Text::from(tried.has_paid().then(|| tried.action.clone()));
        let card = Self::new(frame, all, trial, &trial.patch_name(position), [&tried.title, &tried.result, &action]);
        // The patch of a flag's trial is that of the trials below it.
        Some(Self { diff: card.diff.filter(|_| tried.is_edit), ..card })
    }

    fn new(frame: &Frame<'_>, all: &RunTrials, trial: &Trial, patch_name: &str, words: [&Text; 3]) -> Self {
        let [title, result, action] = words.map(|text| frame.html(text));
        let patch = trial.patch.as_deref().filter(|patch| !patch.is_empty());
        Self {
            title,
            result,
            action,
            checks: frame.html(&trials::checks(trial, &all.stored)),
            diff: patch.map(diff),
            download: patch.map(|_| frame.link(patch_name, &frame.addresses().patch(frame.run, patch_name))),
            log: trial.log.clone(),
        }
    }
}

impl TrialList {
    pub(crate) fn new(frame: &Frame<'_>) -> Option<Self> {
        let all = of_run(frame)?;
        let best = all.combination().zip(all.changes.best.as_ref()).map(|((best, action), (_, result))| {
            TrialCard::new(frame, all, best, Trial::BEST_PATCH, [&"The best combination".into(), result, &action])
        });
        let TrialCommands { build, run, check } = all.stored.commands.clone();
        Some(Self {
            conditions: frame.html(&trials::conditions(&all.stored)),
            best,
            all: (0..all.stored.trials.len()).filter_map(|position| TrialCard::at(frame, position)).collect(),
            commands: facts([("Build", build), ("Run", run), ("Check", check)]),
            lines_left_out: all.stored.lines_left_out.clone(),
        })
    }
}

pub(in crate::site) fn write_patches(site: &Site<'_>) -> Result<()> {
    for (&(position, run), trials) in &site.results.book.trials {
        for (name, patch) in trials.stored.patches() {
            (site.sink)(&site.results.addresses[position].patch(run, &name), patch.as_bytes())?;
        }
    }
    Ok(())
}
