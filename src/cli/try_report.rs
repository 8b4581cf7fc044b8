//! What `loopbook try` prints as text.

use std::path::Path;

use super::record::quoted;
use crate::book::trials::checks;
use crate::measure::stats::Median;
use crate::measure::words;
use crate::text::Text;
use crate::text::document::wrapped;
use crate::trial::results::{Trial, TrialVerdict, Trials};

/// A longer patch is only named.
const MOST_PATCH_LINES: usize = 60;
const MOST_LOG_LINES: usize = 5;
const MOST_LINES_LEFT_OUT: usize = 5;

/// A line such as ` 2. 3.91× faster: apply mine.patch`, and a few of its log.
pub(super) fn verdict(position: usize, trial: &Trial) -> String {
    let result = match (trial.verdict, trial.speedup_on_top.or(trial.speedup)) {
        (TrialVerdict::Faster, Some(it)) => format!("{}× faster", words::figure(it.median)),
        (TrialVerdict::Slower, Some(it)) => format!("{}× slower", words::figure(it.median.recip())),
        (verdict, _) => verdict.label().into(),
    };
    let below = Text::list(trial.on_top_of.iter().map(|below| (below + 1).into()));
    let below = if trial.on_top_of.is_empty() { String::new() } else { format!(", on top of {below}") };
    let doubt = if trial.unreliable.is_some() { " (unreliable)" } else { "" };
    let log = indented(excerpt(trial.log.as_deref().unwrap_or_default()), "       ");
    format!("{:>3}. {result}{doubt}{below}: {}\n{log}", position + 1, trial.title)
}

pub(super) fn summary(trials: &Trials, folder: &Path) -> String {
    let mut parts = Vec::new();
    if !trials.lines_left_out.is_empty() {
        let lines = trials.lines_left_out.iter().take(MOST_LINES_LEFT_OUT);
        let more = if trials.lines_left_out.len() > MOST_LINES_LEFT_OUT { "  ...\n" } else { "" };
        let heading = "What varies from run to run in these lines of output was left out of the comparison:";
        parts.push(format!("{heading}\n{}{more}", indented(lines, "  ")));
    }
    parts.extend(trials.notes.iter().map(|note| paragraph(note)));
    let differs_in_numbers = |trial: &Trial| trial.log.as_ref().is_some_and(|log| log.contains("Only numbers differ"));
    if trials.trials.iter().any(differs_in_numbers) {
        parts.push(paragraph(
            "Where only numbers differ, and by no more than you can accept, allow it with --tolerance.",
        ));
    }
    match &trials.best {
        Some(best) => parts.extend(answer(best, trials, folder)),
        None if trials.trials.is_empty() => parts.push(paragraph("No trial was finished.")),
        None => parts.push(paragraph("Nothing that was tried gained enough to be worth keeping.")),
    }
    parts.push(format!("For the plan, with these results in it:\n\n  loopbook build {} --open\n", quoted(folder)));
    parts.join("\n")
}

/// The first line of a log, and those that say most.
fn excerpt(log: &str) -> Vec<&str> {
    let lines: Vec<&str> = log.lines().collect();
    let Some((&first, rest)) = lines.split_first() else { return lines };
    let tail = rest.len().saturating_sub(MOST_LOG_LINES);
    let start = rest.iter().position(|line| line.to_lowercase().contains("error")).map_or(tail, |at| at.min(tail));
    [first].into_iter().chain(rest[start..].iter().copied().take(MOST_LOG_LINES)).collect()
}

fn answer(best: &Trial, trials: &Trials, folder: &Path) -> Vec<String> {
    let Some(Median { median, low, high }) = best.speedup else { return Vec::new() };
    let [before, after] = [1.0, median].map(|speedup| words::time(trials.baseline.seconds / speedup));
    let [median, low, high] = [median, low, high].map(words::figure);
    let mut sentences = vec![format!("Best: {median}× faster ({low} to {high}), from {before} to {after}.")];
    sentences.extend(best.unreliable.map(|doubt| doubt.sentence().into()));
    let mut parts = vec![paragraph(&sentences.join(" "))];
    if !best.flags.is_empty() {
        parts.push(format!("Add these flags, for compiling and for linking:\n\n  {}\n", best.flags.join(" ")));
    }
    if !best.settings.is_empty() {
        let settings = best.settings.iter().map(|(name, value)| format!("export {name}={value}"));
        parts.push(format!("Run it with these settings:\n\n{}", indented(settings, "  ")));
    }
    if let Some(patch) = &best.patch {
        parts.push(format!("Apply this patch:\n\n  patch -p1 < {}\n", quoted(&folder.join(Trial::BEST_PATCH))));
        parts.extend((patch.lines().count() <= MOST_PATCH_LINES).then(|| indented(patch.lines(), "  ")));
    }
    parts.push(paragraph(&checks(best, trials).to_string()));
    parts
}

fn paragraph(text: &str) -> String {
    format!("{}\n", wrapped(text, "", "").trim_end())
}

/// Without the control characters that a program may have printed.
fn indented(lines: impl IntoIterator<Item = impl AsRef<str>>, indent: &str) -> String {
    let plain = |line: &str| line.replace(|c: char| c.is_control() && c != '\t', "");
    lines.into_iter().map(|line| format!("{indent}{}\n", plain(line.as_ref()))).collect()
}
