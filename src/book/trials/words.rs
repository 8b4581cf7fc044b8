//! Trials in words, the same on every page and in the terminal.

use crate::measure::stats::{Change, Doubt, Median};
use crate::measure::words::figure;
use crate::text;
use crate::text::{Basis, Text, code, counted, number};
use crate::trial::results::{OutputCheck, Trial, TrialVerdict, Trials};

/// For the middle of a sentence, and to start one.
pub(super) fn title(trial: &Trial) -> [Text; 2] {
    let words = match (&trial.user_patch, trial.title.trim()) {
        (Some(name), _) => format!("apply your patch `{name}`"),
        (None, "") => "make the change that was tried".to_owned(),
        (None, title) => title.to_owned(),
    };
    let (first, rest) = words.split_at(words.chars().next().map_or(0, char::len_utf8));
    [first.to_lowercase(), first.to_uppercase()].map(|first| with_code(&(first + rest)))
}

/// Backticks mark code, and all else stays text.
fn with_code(words: &str) -> Text {
    let parts = words.split('`').enumerate();
    Text::Sequence(
        parts.map(|(index, part)| if index % 2 == 1 { code(part) } else { part.to_owned().into() }).collect(),
    )
}

/// `3.90× faster (speedup 3.70 to 4.00)`.
pub(super) fn speedup(speedup: Median, doubt: Option<Doubt>) -> Text {
    with_interval(Change::of(speedup), speedup, doubt)
}

fn with_interval(change: Change, speedup: Median, doubt: Option<Doubt>) -> Text {
    let doubt = doubt.map(|doubt| match doubt {
        Doubt::Busy => "unreliable, as the machine was busy".into(),
        Doubt::Unsteady => "unreliable, as the times lie far apart".into(),
    });
    let interval = match speedup.low < speedup.high {
        true => text!("speedup {} to {}", figure(speedup.low), figure(speedup.high)),
        false => "timed once".into(),
    };
    let basis = match change {
        Change::Faster(_) => Basis::Tried,
        Change::None => Basis::TriedEven,
        Change::Slower(_) => Basis::TriedSlower,
    };
    text!("{} ({})", Text::Figure(basis, change.to_string()), Text::join([interval, Text::from(doubt)], "; "))
}

pub(super) fn result(trial: &Trial) -> Text {
    let below = (!trial.on_top_of.is_empty()).then(|| {
        let noun = if trial.on_top_of.len() == 1 { "trial" } else { "trials" };
        text!(" on top of {} {}", noun, Text::list(trial.on_top_of.iter().map(|position| (position + 1).into())))
    });
    outcome(trial, below)
}

/// The same on the pages of the best variant, where the trials have no numbers.
pub(super) fn result_before_best(trial: &Trial) -> Text {
    outcome(trial, Some(text!(" in the trials that led to this build")))
}

fn outcome(trial: &Trial, below: Option<Text>) -> Text {
    // After few turns a trial asks for a wider margin than its interval shows.
    let speedup = |ratio: Median| {
        let change = if trial.verdict == TrialVerdict::NoDifference { Change::None } else { Change::of(ratio) };
        with_interval(change, ratio, trial.unreliable)
    };
    match (trial.speedup_on_top, trial.speedup) {
        (Some(own), _) => text!("{}{}", speedup(own), below),
        (None, Some(whole)) => speedup(whole),
        (None, None) => text!("{}{}", trial.verdict.label(), below),
    }
}

/// How to turn the user's program into this variant.
pub(super) fn action(trial: &Trial, patch_name: &str) -> Text {
    let patch = trial.patch.as_ref().map(|patch| match patch.is_empty() {
        true => "Apply the patch, which a public page leaves out.".into(),
        false => text!("Apply {} with `patch -p1`.", code(patch_name)),
    });
    let flags = (!trial.flags.is_empty()).then(|| text!("Build with {}.", code(trial.flags.join(" "))));
    let settings: Vec<String> = trial.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let settings = (!settings.is_empty()).then(|| text!("Set {} for the run.", code(settings.join(" "))));
    let includes = trial.speedup_on_top.map(|_| "That includes the changes that it was built on top of.".into());
    Text::join([patch, flags, settings, includes].into_iter().flatten(), " ")
}

/// What was checked of a variant that ran, and what was not.
pub(crate) fn checks(trial: &Trial, all: &Trials) -> Text {
    if trial.speedup.is_none() {
        return Text::default();
    }
    let threads = Text::list(trial.threads_checked.iter().map(|&threads| threads.into()));
    let noun = if trial.threads_checked == [1] { "thread" } else { "threads" };
    let threads = (!threads.is_empty()).then(|| text!(", on {} {}", threads, noun));
    let output = match trial.output {
        OutputCheck::Identical => text!("Its output on this input is the same{}.", threads),
        OutputCheck::WithinTolerance => {
            text!("Its output on this input is the same to a relative {}{}.", format!("{:e}", all.tolerance), threads)
        }
        OutputCheck::PassesCheck => text!("Its results on this input pass your check{}.", threads),
        OutputCheck::Unchecked => "Its results were not checked.".into(),
    };
    let rounding = trial.changes_rounding.then(|| "It changes rounding.".into());
    let heading = (!trial.assumes.is_empty()).then(|| "Conditions:".into());
    let assumptions = heading.into_iter().chain(trial.assumes.iter().map(|sentence| with_code(sentence)));
    Text::join([output].into_iter().chain(rounding).chain(assumptions), " ")
}

/// How and where all of them were timed.
pub(crate) fn conditions(all: &Trials) -> Text {
    let seconds = Text::Figure(Basis::TriedEven, number::seconds(all.baseline.seconds));
    let left_out = (!all.lines_left_out.is_empty()).then(|| {
        let count = counted(all.lines_left_out.len(), "line");
        text!("The comparison left out {} of output in which two runs of the unchanged program differ.", count)
    });
    let opening = text!(
        "`loopbook try` built each change and timed it in turns with the unchanged program, which took {} ({}).",
        seconds,
        all.machine.describe()
    );
    Text::join([opening].into_iter().chain(left_out).chain(all.notes.iter().map(|note| with_code(note))), " ")
}
