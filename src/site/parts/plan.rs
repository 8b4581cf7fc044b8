//! The work list of a run, with its charts.

use serde::Serialize;
use tera::Value;

use super::findings::{Card, EditView, edits, mentions};
use super::trials::{TrialCard, TrialList};
use crate::advice::{Plan, WorkItem};
use crate::profile::Subject;
use crate::site::chart::{Bar, Bars, Chart, Hint, Ink, Plot, Point, Series, Shape};
use crate::site::review::NoteView;
use crate::site::{Frame, Link};
use crate::text::{Text, number};

/// More bars than this no longer fit on a screen.
const MOST_BARS: usize = 12;

#[derive(Serialize)]
pub(crate) struct PlanView<'a> {
    /// The page that holds the items' anchors; empty if it is this one.
    page: String,
    chart: Option<Chart>,
    items: Vec<Item<'a>>,
    closed: Vec<Closed<'a>>,
    rest: Option<Value>,
    total: Option<Value>,
    /// The part of the total that was measured, unless that is all or none of it.
    measured: Option<Value>,
    has_loops: bool,
    trials: Option<Box<TrialList>>,
}

/// What every view of a work item shows.
#[derive(Serialize)]
pub(crate) struct Gist<'a> {
    id: &'a str,
    title: Value,
    gain: Value,
    share: Option<Value>,
    confidence: &'static str,
    effort: &'static str,
    /// What its trial measured.
    measured: Option<Value>,
    observation: Value,
    action: Value,
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    gist: Gist<'a>,
    note: Option<NoteView>,
    members: Vec<MemberView>,
    folded: Value,
    /// The listing that shows all its members.
    all_members: String,
    edits: Vec<EditView>,
    trial: Option<TrialCard>,
    /// The members that the review has closed.
    left_out: Value,
    alternatives: Vec<Value>,
    lead: Card,
    /// What the lead finding is about.
    lead_subject: Option<Link>,
    reconciliation: Value,
}

#[derive(Serialize)]
struct MemberView {
    link: Link,
    verdict: &'static str,
    calls: Value,
    gain: Option<Value>,
    /// One that is not its item's.
    note: Option<NoteView>,
}

#[derive(Serialize)]
struct Closed<'a> {
    id: &'a str,
    title: Value,
    gain: Value,
    note: Option<NoteView>,
}

impl<'a> Gist<'a> {
    pub(crate) fn new(plan: &Plan, item: &'a WorkItem, html: impl Fn(&Text) -> Value) -> Self {
        Self {
            id: &item.id,
            title: html(&item.title),
            gain: html(&item.gain.text()),
            share: plan.wall_s.map(|wall_s| html(&item.gain.share_of(wall_s))),
            confidence: item.confidence.name(),
            effort: item.effort.name(),
            measured: item.trial.as_ref().map(|(_, result)| html(result)),
            observation: html(&item.observation),
            action: html(&item.action),
        }
    }
}

impl<'a> PlanView<'a> {
    /// `page` is the address that holds the items' anchors, as a link from this page.
    pub(crate) fn new(frame: &Frame<'a>, page: &str) -> Self {
        let plan = &frame.advice().plan;
        let note = |item| frame.site.results.review.of_item(frame.position, item).map(|note| NoteView::new(note, true));
        let closed = plan.closed.iter().map(|item| Closed {
            id: &item.id,
            title: frame.html(&item.title),
            gain: frame.html(&item.gain.text()),
            note: note(item),
        });
        let items = plan.items.iter().map(|item| Item {
            gist: Gist::new(plan, item, |text| frame.html(text)),
            note: note(item),
            members: members(frame, item),
            folded: frame.html(&item.members.folded()),
            all_members: all_members(frame, item),
            edits: if item.trial.is_none() { edits(frame, &item.lead, &mut Vec::new()) } else { Vec::new() },
            trial: item.trial.as_ref().and_then(|&(position, _)| TrialCard::at(frame, position)),
            left_out: left_out(frame, item),
            alternatives: item.alternatives.iter().map(|alternative| frame.html(&alternative.text)).collect(),
            lead: Card::new(frame, &item.lead),
            lead_subject: item.lead.subject.map(|subject| frame.link_to(subject)),
            reconciliation: frame.html(&item.reconciliation),
        });
        Self {
            page: page.to_owned(),
            chart: chart(plan, page),
            items: items.collect(),
            closed: closed.collect(),
            rest: (plan.rest.high_s >= 0.005).then(|| frame.html(&plan.rest.text())),
            total: plan.total().map(|total| frame.html(&total.text())),
            measured: Some(plan.measured())
                .filter(|&it| !it.is_nothing() && Some(it) != plan.total())
                .map(|it| frame.html(&it.text())),
            trials: page.is_empty().then(|| TrialList::new(frame)).flatten().map(Box::new),
            has_loops: !frame.report().loops.is_empty(),
        }
    }

    /// The first items alone, for a chapter.
    pub(crate) fn first(mut self, count: usize) -> Self {
        self.items.truncate(count);
        Self { chart: None, closed: Vec::new(), rest: None, ..self }
    }
}

fn members(frame: &Frame<'_>, item: &WorkItem) -> Vec<MemberView> {
    let review = &frame.site.results.review;
    let of_item = review.of_item(frame.position, item);
    let views = item.members.shown().iter().map(|member| {
        let note = review.of_member(frame.position, item, member).filter(|&note| Some(note) != of_item);
        let note = note.map(|note| NoteView::new(note, true));
        MemberView {
            link: frame.link_to(member.subject),
            verdict: member.rule.title,
            calls: frame.html(&frame.advice().calling_lines(frame.report(), member)),
            gain: (!member.gain.is_nothing()).then(|| frame.html(&member.gain.text())),
            note,
        }
    });
    views.collect()
}

/// The listing of functions holds their loops too.
fn all_members(frame: &Frame<'_>, item: &WorkItem) -> String {
    let has_function = item.members.all.iter().any(|member| matches!(member.subject, Subject::Function(_)));
    let listing = frame.addresses().listing(if has_function { "functions" } else { "loops" }, frame.run);
    frame.href(&format!("{listing}#item={}", item.id))
}

fn left_out(frame: &Frame<'_>, item: &WorkItem) -> Value {
    let closed =
        item.members.all.iter().filter(|member| frame.site.results.review.has_closed(frame.position, item, member));
    mentions(frame, &closed.map(|member| member.subject).collect::<Vec<_>>())
}

fn hint(item: &WorkItem, page: &str, detail: String) -> Hint {
    Hint { text: format!("{}: {detail}", item.title), href: Some(format!("{page}#{}", item.id)) }
}

pub(crate) fn chart(plan: &Plan, page: &str) -> Option<Chart> {
    let bars = plan.items.iter().zip(1..).take(MOST_BARS).map(|(item, rank)| Bar {
        label: format!("{rank}. {}", item.title),
        value: item.gain.middle_s(),
        low: item.gain.low_s,
        high: item.gain.high_s,
        figure: item.gain.text().to_string() + if item.gain.is_tried { ", measured" } else { "" },
        ink: if item.gain.is_tried { Ink::Green } else { Ink::Orange },
        hint: hint(item, page, item.gain.text().to_string()),
        ..Bar::default()
    });
    let (description, axis_title) = match plan.measured().is_nothing() {
        true => (
            "The seconds that each work item is estimated to save, in the order of the plan",
            "Estimated seconds saved",
        ),
        false => ("The seconds that each work item saves, in the order of the plan", "Seconds saved"),
    };
    Bars { description: description.into(), axis_title: axis_title.into(), bars: bars.collect() }.draw()
}

/// The length of the run as the plan is carried out.
pub(crate) fn what_if(plan: &Plan, page: &str) -> Option<Chart> {
    let items = [None].into_iter().chain(plan.items.iter().map(Some));
    let points = plan.what_if().into_iter().zip(items).zip(0_u32..).map(|((step, item), done)| Point {
        x: done.into(),
        y: step.best_s.midpoint(step.worst_s),
        range: Some((step.best_s, step.worst_s)),
        hint: match item {
            Some(item) => {
                hint(item, page, format!("then the run takes {}", number::range(step.best_s, step.worst_s, "s")))
            }
            None => Hint { text: format!("As profiled: {}", number::seconds(step.best_s)), href: None },
        },
    });
    let plot = Plot {
        description: "The estimated wall time after each work item, as a band from the best case to the worst".into(),
        x_title: "Work items done".into(),
        y_title: "Estimated wall time, s".into(),
        series: vec![Series { shape: Shape::Line, ink: Ink::Orange, points: points.collect(), ..Series::default() }],
        ..Plot::default()
    };
    plot.draw().filter(|_| !plan.items.is_empty())
}
