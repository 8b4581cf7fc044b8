//! The advice on one run, as a document.

use crate::advice::{Advice, Explanation, Group, Member, Rule, RuleFindings, WorkItem};
use crate::book::notes::{Note, Status};
use crate::book::results::BookResults;
use crate::book::trials::{self, RunTrials};
use crate::profile::{Report, Subject};
use crate::text;
use crate::text::document::Block;
use crate::text::{Target, Text, code, counted, mention};

/// More would not be read, and the rest is summed in a line.
const MOST_ITEMS: usize = 10;
const MOST_MEMBERS: usize = 5;
const MOST_DIFF_LINES: usize = 40;
const TOP_ITEMS: usize = 3;

/// For the run at position `run` of the report at `position`.
pub(crate) fn blocks(results: &BookResults, position: usize, run: usize) -> Vec<Block> {
    let (report, advice) = (&results.book.reports[position], &results.advice[position][run]);
    let trials = results.book.trials.get(&(position, run));
    let note = |item: &WorkItem| results.review.of_item(position, item);
    let run = (report.runs.len() > 1).then(|| text!(", run {}", code(&report.runs[run].name)));
    let mut blocks = vec![
        Block::Heading(1, text!("{}{}", report.title.clone(), run)),
        Block::Paragraph(Text::join(advice.summary.clone(), " ")),
    ];
    let notices = advice.notices.iter().map(|notice| {
        let headline = notice.headline.clone().linked(Target::Rule(notice.rule.id));
        text!("{}. {} {}", headline, notice.observation.clone(), notice.action.clone())
    });
    blocks.extend(section("Notices", notices.collect()));
    blocks.extend(plan(results, position, advice, trials));
    blocks.extend(trials.into_iter().flat_map(list_of_trials));
    let closed = advice.plan.closed.iter().map(|item| {
        let note = note(item).map(|note| text!(": {}", note.summary()));
        text!("{} ({}, {}){}", item.title.clone(), code(&item.id), item.gain.text(), note)
    });
    blocks.extend(section("Closed, and left out of the total", closed.collect()));
    if advice.plan.wall_s.is_none() {
        let verdicts = advice.by_rule.iter().filter(|entry| entry.rule.group == Group::Loop);
        blocks.extend(section("Findings", verdicts.map(|entry| unranked(report, entry)).collect()));
    }
    let not_worth_doing = advice.not_worth_doing.iter().map(|it| text!("{} {}", it.idea.clone(), it.reason.clone()));
    blocks.extend(section("Not worth doing", not_worth_doing.collect()));
    blocks
}

/// The summary and the first items of a run, with their edits.
pub(crate) fn top(results: &BookResults, position: usize, run: usize) -> Vec<Block> {
    let (report, advice) = (&results.book.reports[position], &results.advice[position][run]);
    let mut blocks = vec![Block::Paragraph(Text::join(advice.summary.clone(), " "))];
    for item in advice.plan.items.iter().take(TOP_ITEMS) {
        blocks.push(Block::List(vec![text!("{}. {}.", item.title.clone(), worth(item))]));
        blocks.extend(change(report, advice, item, None).into_iter().filter(|it| matches!(it, Block::Diff(_))));
    }
    blocks
}

fn worth(item: &WorkItem) -> Text {
    match &item.trial {
        Some((_, result)) => text!("Measured on your program: {}. That saves {}", result.clone(), item.gain.text()),
        None => text!("Estimated gain: {}", item.gain.text()),
    }
}

/// The patch that was measured, or else the edit that the item proposes, with what it assumes.
fn change(report: &Report, advice: &Advice, item: &WorkItem, trials: Option<&RunTrials>) -> Vec<Block> {
    let (words, mut lines): (Text, Vec<String>) = match item.trial.as_ref().zip(trials) {
        Some((&(position, _), RunTrials { stored, changes, .. })) => {
            let trial = &stored.trials[position];
            let patch = trial.patch.iter().filter(|_| changes.all[position].is_edit);
            (trials::checks(trial, stored), patch.flat_map(|it| it.lines()).map(str::to_owned).collect())
        }
        None => {
            let edits = if item.trial.is_none() { advice.edits(report, &item.lead, &|_| None) } else { Vec::new() };
            let Some(edit) = edits.first() else { return Vec::new() };
            let words = text!("The edit: {}. {}", edit.title.clone(), edit.conditions());
            let line = edit.hunks.first().map_or(1, |hunk| hunk.first);
            let lines = edit.diff().iter().map(ToString::to_string).collect::<Vec<_>>();
            (words, [format!("@@ {}:{line}", edit.file)].into_iter().chain(lines).collect())
        }
    };
    if lines.len() > MOST_DIFF_LINES {
        let rest = format!("@@ and {}", counted(lines.len() - MOST_DIFF_LINES, "more line"));
        lines.splice(MOST_DIFF_LINES.., [rest]);
    }
    [Block::List(vec![words])].into_iter().chain((!lines.is_empty()).then_some(Block::Diff(lines))).collect()
}

fn list_of_trials(all: &RunTrials) -> Vec<Block> {
    let numbered = all.changes.all.iter().zip(1_usize..);
    let lines = numbered.map(|(it, number)| text!("Trial {}. {}: {}.", number, it.title.clone(), it.result.clone()));
    let best = all.combination().zip(all.changes.best.clone()).map(|((best, action), (_, result))| {
        text!("The best combination: {}. {} {}", result, action, trials::checks(best, &all.stored))
    });
    vec![
        Block::Heading(2, "Measured on your program".into()),
        Block::Paragraph(trials::conditions(&all.stored)),
        Block::List(best.into_iter().chain(lines).collect()),
    ]
}

fn section(title: &'static str, items: Vec<Text>) -> Vec<Block> {
    if items.is_empty() { Vec::new() } else { vec![Block::Heading(2, title.into()), Block::List(items)] }
}

fn plan(results: &BookResults, position: usize, advice: &Advice, trials: Option<&RunTrials>) -> Vec<Block> {
    let Some(wall_s) = advice.plan.wall_s.filter(|_| !advice.plan.items.is_empty()) else { return Vec::new() };
    let (shown, cut) = advice.plan.items.split_at(advice.plan.items.len().min(MOST_ITEMS));
    let gain = if shown.iter().any(|item| item.trial.is_some()) { "Gain" } else { "Estimated gain" };
    let mut header = ["Id", "Work", gain, "Of the run", "Confidence"].map(Text::from).to_vec();
    let note = |item: &WorkItem| results.review.of_item(position, item);
    let is_reviewed = shown.iter().any(|item| note(item).is_some());
    header.extend(["Status", "Owner"].map(Text::from).into_iter().filter(|_| is_reviewed));
    let row = |item: &WorkItem| {
        let status = note(item).map_or(Status::Open, |note| note.status).name().into();
        let owner = note(item).and_then(|note| note.owner.clone()).unwrap_or_default().into();
        let cells = [
            code(&item.id),
            item.title.clone(),
            item.gain.text(),
            item.gain.share_of(wall_s),
            if item.trial.is_some() { "measured on your program" } else { item.confidence.name() }.into(),
        ];
        cells.into_iter().chain([status, owner].into_iter().filter(|_| is_reviewed)).collect()
    };
    let mut blocks = vec![
        Block::Heading(2, "Plan".into()),
        Block::Overview([header].into_iter().chain(shown.iter().map(row)).collect()),
    ];
    for (index, item) in shown.iter().enumerate() {
        blocks.push(Block::Heading(3, text!("{}. {}", index + 1, item.title.clone())));
        blocks.push(Block::List(details(results, position, advice, item, &shown[..index], wall_s)));
        blocks.extend(change(&results.book.reports[position], advice, item, trials));
    }
    let rest = cut.iter().fold(advice.plan.rest, |sum, item| sum + item.gain);
    if !cut.is_empty() || rest.high_s >= 0.005 * wall_s {
        let items = (!cut.is_empty()).then(|| text!("{} and ", counted(cut.len(), "more item")));
        blocks.push(Block::Heading(3, "The rest".into()));
        blocks.push(Block::Paragraph(text!(
            "The total includes {} from {}changes that are too small to list.",
            rest.text(),
            items
        )));
    }
    blocks
}

fn details(
    results: &BookResults,
    position: usize,
    advice: &Advice,
    item: &WorkItem,
    earlier: &[WorkItem],
    wall_s: f64,
) -> Vec<Text> {
    let (report, note) = (&results.book.reports[position], results.review.of_item(position, item));
    let is_alike =
        |other: &WorkItem| other.lead.rule == item.lead.rule && other.action.to_string() == item.action.to_string();
    let (action, explanation) = match earlier.iter().position(is_alike) {
        _ if item.trial.is_some() => {
            (Text::join([item.action.clone(), item.reconciliation.clone()], " "), Explanation::default())
        }
        Some(index) => (text!("As for item {}.", index + 1), Explanation::default()),
        None => (item.action.clone(), advice.explain(report, &item.lead)),
    };
    let members = &item.members;
    let places = members.shown().iter().take(MOST_MEMBERS).map(|member| {
        let own = results.review.of_member(position, item, member).filter(|&own| Some(own) != note);
        let rule = (member.rule != item.lead.rule).then(|| text!(", {}", link(member.rule)));
        let gain =
            (members.parts.len() > 1 && !member.gain.is_nothing()).then(|| text!(" ({}{})", member.gain.text(), rule));
        text!(
            "{}{}{}",
            Text::join([place(report, member), advice.calling_lines(report, member)], ", "),
            gain,
            own.map(|own| text!(" [{}]", own.summary()))
        )
    });
    let places = Text::join(places.chain([members.folded_after(MOST_MEMBERS)]), "; ");
    let labelled = |label: &'static str, text: Text| if text.is_empty() { text } else { text!("{}: {}", label, text) };
    let sureness = item.trial.is_none().then(|| text!(", {} confidence", item.confidence.name()));
    let lines = [
        text!(
            "{}, or {} of the run ({}{}, {}, id {})",
            worth(item),
            item.gain.share_of(wall_s),
            link(item.lead.rule),
            sureness,
            item.effort.name(),
            code(&item.id)
        ),
        labelled("Review", note.map(Note::summary).into()),
        labelled("Why", item.observation.clone()),
        labelled("Do", Text::join([action, explanation.next], " ")),
        labelled("Risk", explanation.risk),
        labelled("Check", explanation.check),
        labelled("Where", places),
    ];
    let alternatives = item.alternatives.iter().map(|alternative| alternative.text.clone());
    lines.into_iter().filter(|line| !line.is_empty()).chain(alternatives).collect()
}

fn place(report: &Report, member: &Member) -> Text {
    let is_loop = matches!(member.subject, Subject::Loop(_));
    let lines = report.place(member.subject).filter(|_| is_loop).map(|place| text!(" at {}", code(place.to_string())));
    text!("{}{}", mention(report, member.subject), lines)
}

fn unranked(report: &Report, entry: &RuleFindings) -> Text {
    let first = entry.members.all.first().map(|member| text!(", such as {}", place(report, member)));
    text!("{} ({}): {}{}.", entry.rule.title, link(entry.rule), counted(entry.subjects.len(), "loop"), first)
}

fn link(rule: &Rule) -> Text {
    code(rule.id).linked(Target::Rule(rule.id))
}
