//! The advice on one run, as a document.

use crate::advice::{Advice, Explanation, Group, Member, Rule, RuleFindings, WorkItem};
use crate::book::notes::{Note, Status};
use crate::book::results::BookResults;
use crate::profile::{Report, Subject};
use crate::text;
use crate::text::document::Block;
use crate::text::{Target, Text, code, counted, mention};

/// More would not be read, and the rest is summed in a line.
const MOST_ITEMS: usize = 10;
const MOST_MEMBERS: usize = 5;

/// For the run at position `run` of the report at `position`.
pub(crate) fn blocks(results: &BookResults, position: usize, run: usize) -> Vec<Block> {
    let (report, advice) = (&results.book.reports[position], &results.advice[position][run]);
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
    blocks.extend(plan(results, position, advice));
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

fn section(title: &'static str, items: Vec<Text>) -> Vec<Block> {
    if items.is_empty() { Vec::new() } else { vec![Block::Heading(2, title.into()), Block::List(items)] }
}

fn plan(results: &BookResults, position: usize, advice: &Advice) -> Vec<Block> {
    let Some(wall_s) = advice.plan.wall_s.filter(|_| !advice.plan.items.is_empty()) else { return Vec::new() };
    let (shown, cut) = advice.plan.items.split_at(advice.plan.items.len().min(MOST_ITEMS));
    let mut header = ["Id", "Work", "Estimated gain", "Of the run", "Confidence"].map(Text::from).to_vec();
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
            item.confidence.name().into(),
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
        Some(index) => (text!("As for item {}.", index + 1), Explanation::default()),
        None => (item.action.clone(), advice.explain(report, &item.lead)),
    };
    let members = &item.members;
    let places = members.shown().iter().take(MOST_MEMBERS).map(|member| {
        let own = results.review.of_member(position, item, member).filter(|&own| Some(own) != note);
        let rule = (member.rule != item.lead.rule).then(|| text!(", {}", link(member.rule)));
        let gain = (members.parts.len() > 1).then(|| text!(" ({}{})", member.gain.text(), rule));
        text!("{}{}{}", place(report, member), gain, own.map(|own| text!(" [{}]", own.summary())))
    });
    let places = Text::join(places.chain([members.folded_after(MOST_MEMBERS)]), "; ");
    let labelled = |label: &'static str, text: Text| if text.is_empty() { text } else { text!("{}: {}", label, text) };
    let (gain, share) = (item.gain.text(), item.gain.share_of(wall_s));
    let lines = [
        text!(
            "Estimated gain: {}, or {} of the run ({}, {} confidence, id {})",
            gain,
            share,
            link(item.lead.rule),
            item.confidence.name(),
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
