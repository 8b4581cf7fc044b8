//! One run against another: the gap as a waterfall, the changes, and what became of the findings and the plan.

use super::{Section, figure, href, html, named_row, table};
use crate::book::address;
use crate::book::comparisons::RunPair;
use crate::compare::wording::{signed, signed_seconds, standing};
use crate::compare::{Change, Comparison, Credit, Outcome, Status, what_changed};
use crate::profile::matching::Certainty;
use crate::site::chart::{Bar, Bars, Chart, Hint, Ink};
use crate::site::table::{Column, Table, TableRow};
use crate::site::{Frame, Link};
use crate::text;
use crate::text::{Text, counted, number};

const MOST_STEPS: usize = 12;
const MOST_FUNCTIONS: usize = 15;
const MOST_LOOPS: usize = 6;
const MOST_FINDINGS: usize = 12;
/// The table leaves out a change that is a smaller part of the longer run.
const LEAST_SHARE: f64 = 0.005;

pub(super) fn sections(frame: &Frame<'_>, pair: &RunPair<'_>, id: &str) -> Vec<Section> {
    let comparison = &pair.comparison;
    let [old, new] = comparison.labels();
    let old = if comparison.old_runs > 1 { "the runs before it".to_owned() } else { old };
    let (changes, left_out) = changes(frame, comparison);
    let gap = Section {
        verdict: html(frame, [comparison.headline(), Text::join(comparison.account(), " ")]),
        notices: html(frame, comparison.notices()),
        table: changes,
        footnote: Some(frame.html(&left_out)),
        ..Section::new(id, format!("{new} against {old}"))
    };
    let minor = |part: &str, title: &str| Section { is_minor: true, ..Section::new(format!("{id}-{part}"), title) };
    let findings = findings(frame, pair);
    let findings =
        findings.map(|table| Section { table: Some(table), ..minor("findings", "Findings that only one run has") });
    let plan = (!pair.outcomes.is_empty()).then(|| plan(frame, pair, minor("plan", "Estimated and gained")));
    let caption = "Each bar starts where the one above it ends. A loop's bar leaves out its inner loops.";
    [Some(gap.with_chart(waterfall(frame, comparison), caption)), plan, findings].into_iter().flatten().collect()
}

fn waterfall(frame: &Frame<'_>, comparison: &Comparison<'_>) -> Option<Chart> {
    let steps = comparison.steps();
    if !comparison.wall.is_significant() && steps.iter().all(|step| step.seconds.abs() <= step.change.figures.noise_s) {
        return None;
    }
    let shown =
        steps.iter().take(MOST_STEPS).take_while(|step| step.seconds.abs() >= 0.01 * steps[0].seconds.abs()).count();
    let mut end = 0.0;
    let mut bar = |label: String, seconds: f64, ink: Option<Ink>, hint: Hint| {
        let start = std::mem::replace(&mut end, 0.0);
        end = start + seconds;
        let ink = ink.unwrap_or(if seconds > 0.0 { Ink::Red } else { Ink::Sky });
        Bar { label, start, value: end, low: end, high: end, figure: change_figure(seconds) + " s", ink, hint }
    };
    let mut bars = Vec::new();
    for step in &steps[..shown] {
        let (side, subject) = comparison.locate(step.change);
        let remark = match step.change.figures.status() {
            _ if step.is_rest => ", outside loops",
            Status::New => " (new)",
            Status::Gone => " (gone)",
            _ => "",
        };
        let hint =
            Hint { text: format!("{}{remark}", comparison.describe(step.change)), href: href(frame, &side, subject) };
        let ink = (step.seconds.abs() <= step.change.figures.noise_s).then_some(Ink::Grey);
        bars.push(bar(side.name(subject) + remark, step.seconds, ink, hint));
    }
    if shown < steps.len() {
        let smaller_s = steps[shown..].iter().map(|step| step.seconds).sum();
        bars.push(bar(counted(steps.len() - shown, "smaller change"), smaller_s, Some(Ink::Grey), Hint::default()));
    }
    if comparison.wall.ratio().is_some() && shown > 0 {
        let gap_s = comparison.wall.delta_s();
        let rest_s = gap_s - steps.iter().map(|step| step.seconds).sum::<f64>();
        bars.push(bar("Waiting, and time in no row".into(), rest_s, Some(Ink::Grey), Hint::default()));
        let total = bar("Wall time".into(), gap_s, Some(Ink::Blue), Hint::default());
        bars.push(Bar { start: 0.0, value: gap_s, low: gap_s, high: gap_s, ..total });
    }
    let description = "The gap in wall time, by loop and function".into();
    let chart = Bars { description, axis_title: "Change in seconds".into(), bars }.draw()?;
    Some(chart.with_legend([
        (Ink::Red, "slower".into()),
        (Ink::Sky, "faster".into()),
        (Ink::Grey, "noise, or a sum".into()),
    ]))
}

/// The chart and the table below it show the same changes, and so the same digits.
fn change_figure(delta_s: f64) -> String {
    signed(&number::fixed(delta_s.abs(), 2), delta_s)
}

/// The table, and a sentence on what it leaves out.
fn changes(frame: &Frame<'_>, comparison: &Comparison<'_>) -> (Option<Table>, Text) {
    let least_s =
        LEAST_SHARE * [comparison.wall.old_s, comparison.wall.new_s].into_iter().flatten().fold(0.0, f64::max);
    let matters = |change: &Change| change.figures.is_significant() && change.figures.delta_s().abs() >= least_s;
    let changed: Vec<_> = comparison.functions.iter().filter(|it| it.changes().any(matters)).collect();
    let rows = changed.iter().take(MOST_FUNCTIONS).flat_map(|function| {
        let own = function.is_timed().then(|| change_row(frame, comparison, &function.own));
        let loops = function.loops.iter().filter(|it| matters(it));
        let loops = loops.take(if function.is_timed() { MOST_LOOPS } else { MOST_FUNCTIONS });
        own.into_iter().chain(loops.map(|it| change_row(frame, comparison, it).at_depth(function.is_timed().into())))
    });
    let [old, new] = comparison.labels();
    let columns = [
        Column::text("name", if comparison.has_loops { "Function or loop" } else { "Function" }),
        Column::number("old", if comparison.old_runs > 1 { "Median before".to_owned() } else { old }, "s"),
        Column::number("new", new, "s"),
        Column::number("change", "Change", "s"),
        Column::number("ratio", "Relative", ""),
        Column::text("what", "What changed"),
    ];
    let more = changed.len().saturating_sub(MOST_FUNCTIONS);
    let more = (more > 0).then(|| text!(", and {}", counted(more, "more function")));
    let left_out = text!(
        "Left out: changes within noise or under 0.5 % of the run{}. A dash means that the run does not list the row, which is not 0 s.",
        more
    );
    (table("What got slower and faster", columns, rows), left_out)
}

fn change_row(frame: &Frame<'_>, comparison: &Comparison<'_>, change: &Change) -> TableRow {
    let ((side, subject), figures) = (comparison.locate(change), change.figures);
    let mut notes = what_changed(comparison, change);
    let doubt = change.pair.certainty.filter(|&it| it <= Certainty::Overlapping || it == Certainty::Declared);
    notes.extend(doubt.map(|certainty| format!("match: {}", certainty.words())));
    notes.extend(comparison.is_waiting(change).then(|| "waiting for other threads".to_owned()));
    let shade = match figures.status() {
        Status::Slower => "poor",
        Status::Faster => "good",
        _ => "",
    };
    let mut row = named_row(frame, &side, subject);
    row.number("", &figure(figures.old_s, 2)).number("", &figure(figures.new_s, 2));
    row.number(shade, &change_figure(figures.delta_s()));
    row.number("", &standing(&figures)).note(&notes.join("; "));
    row
}

fn findings(frame: &Frame<'_>, RunPair { comparison, findings, .. }: &RunPair<'_>) -> Option<Table> {
    let labels = comparison.labels();
    let rows = findings.iter().take(MOST_FINDINGS).map(|it| {
        let mut row = TableRow::default();
        let state = match (comparison.conditions.are_unlike(), it.is_new) {
            (true, is_new) => format!("Only {}", labels[usize::from(is_new)]),
            (false, true) => "New".to_owned(),
            (false, false) => "Resolved".to_owned(),
        };
        row.text(&state).link(&frame.link(it.rule.title, &address::rule(it.rule.id)));
        match it.subject.map(|subject| (it.side.name(subject), href(frame, &it.side, subject))) {
            Some((label, Some(href))) => row.link(&Link { label, href }),
            Some((label, None)) => row.text(&label),
            None => row.text("The whole program"),
        };
        row.number(it.gain.class(), &it.gain.text().to_string());
        row
    });
    let columns = [
        Column::text("state", "State"),
        Column::text("rule", "Finding"),
        Column::text("name", "Where"),
        Column::number("gain", "Worth", "").explained(frame, "gain"),
    ];
    table("Findings that were resolved or are new", columns, rows)
}

fn plan(frame: &Frame<'_>, RunPair { comparison, outcomes, .. }: &RunPair<'_>, section: Section) -> Section {
    let [before, _] = comparison.labels();
    if comparison.conditions.are_unlike() {
        let text = text!("The runs are unlike, so their gap cannot be credited to the plan of {}.", before);
        return Section { text: Some(frame.html(&text)), ..section };
    }
    let page = comparison.old.position.map(|it| frame.site.results.addresses[it].run(comparison.old.run_position()));
    let rows = outcomes.iter().take(MOST_FINDINGS).map(|outcome| {
        let (mut row, title) = (TableRow::default(), outcome.item.title.to_string());
        match &page {
            Some(page) => row.link(&frame.link(title, &format!("{page}#{}", outcome.item.id))),
            None => row.text(&title),
        };
        row.number(outcome.item.gain.class(), &outcome.item.gain.text().to_string());
        row.number(
            "",
            &outcome
                .gained_s
                .map_or_else(|| number::MISSING.to_owned(), |gained_s| signed_seconds(gained_s).replace('+', "")),
        );
        row.note(&in_words(outcome));
        row
    });
    let columns = [
        Column::text("item", "Work item"),
        Column::number("gain", "Estimated", "").explained(frame, "gain"),
        Column::number("gained", "Gained", ""),
        Column::text("outcome", "Outcome"),
    ];
    let text = text!(
        "The plan of {}, beside what its code gained{}. The profiles do not tell which items were tried.",
        before,
        if comparison.conditions.machines_are_known { "" } else { ", if both runs were on one machine" }
    );
    Section { text: Some(frame.html(&text)), table: table("Estimated and gained", columns, rows), ..section }
}

fn in_words(outcome: &Outcome<'_>) -> String {
    let (gain, noise_s) = (outcome.item.gain, outcome.noise_s);
    let verdict = match outcome.gained_s {
        None if outcome.item.members.all.is_empty() => return "no row of the report stands for it".to_owned(),
        None => return "some of its code is gone; [[same]] can name what replaced it".to_owned(),
        Some(gained_s) if gained_s.abs() <= noise_s => "no change beyond noise",
        Some(gained_s) if gained_s < 0.0 => "slower than before",
        Some(_) if gain.is_tried => "measured by a trial",
        Some(gained_s) if gained_s < gain.low_s => "less than estimated",
        Some(gained_s) if gained_s > gain.high_s => "more than estimated",
        Some(_) => "as estimated",
    };
    format!("{verdict}{}", if outcome.credit == Credit::Function { ", for the whole function" } else { "" })
}
