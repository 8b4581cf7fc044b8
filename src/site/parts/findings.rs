//! A finding as a card: what is happening, what it is worth, and the change to try.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Serialize;
use tera::Value;

use crate::advice::{Edit, Example, Finding, RULES, Verdict, WorkItem};
use crate::book::address;
use crate::profile::metric::Metric;
use crate::profile::{Language, Subject};
use crate::site::code::{diff_of, highlight};
use crate::site::{Frame, Link};
use crate::text::{self, Text, number};

const MOST_MENTIONS: usize = 5;

#[derive(Serialize)]
pub(crate) struct Card {
    rule: Link,
    /// The rule's page shows a timed example of the kind of change.
    illustrated: bool,
    headline: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<Value>,
    /// The work item that lists it, if that is not the one that its page names.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_item: Option<Link>,
    observation: Value,
    /// Their names. A page that shows their values has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Value>,
    stake: Value,
    arithmetic: Value,
    overlap: Value,
    confidence: Value,
    action: Value,
    next: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<EditView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<Value>,
    risk: Value,
    check: Value,
    #[serde(skip)]
    pub metrics: &'static [&'static Metric],
}

/// What the `edits` component takes a list of.
#[derive(Serialize)]
pub(crate) struct EditView {
    title: Value,
    diff: Value,
    /// What the build needs, and what must hold.
    conditions: Value,
}

/// The changes to the user's lines that carry a finding out, without those that the page has `shown` already.
/// A finding that was tried has none, since its trial shows the patch.
pub(crate) fn edits(frame: &Frame<'_>, finding: &Finding, shown: &mut Vec<Edit>) -> Vec<EditView> {
    if frame.advice().tried(finding).is_some() {
        return Vec::new();
    }
    let mut edits = frame.advice().edits(frame.report(), finding, &|_| None);
    edits.retain(|edit| !shown.iter().any(|earlier| (&earlier.file, &earlier.hunks) == (&edit.file, &edit.hunks)));
    let view = |edit: &Edit| EditView {
        title: frame.html(&edit.title),
        diff: diff_of(&edit.file, &edit.diff()),
        conditions: frame.html(&edit.conditions()),
    };
    let views = edits.iter().map(view).collect();
    shown.extend(edits);
    views
}

impl Card {
    /// For the page of a loop or a function that belongs to `item`.
    pub(crate) fn of_verdict(frame: &Frame<'_>, verdict: &Verdict<'_>, item: Option<&WorkItem>) -> Self {
        let other_item = verdict.item.filter(|own| item.is_none_or(|item| item.id != own.id));
        Self {
            gain: verdict.gain().filter(|gain| gain.high_s > 0.0).map(|gain| frame.html(&gain.text())),
            other_item: other_item.map(|item| frame.link_to_item(item)),
            ..Self::without_columns(frame, verdict.finding)
        }
    }

    pub(crate) fn with_edits(self, edits: Vec<EditView>) -> Self {
        Self { edits, ..self }
    }

    /// Without a gain, which a work item shows itself.
    pub(crate) fn new(frame: &Frame<'_>, finding: &Finding) -> Self {
        let card = Self::without_columns(frame, finding);
        Self { columns: Some(frame.html(&Text::list(card.metrics.iter().map(|&metric| metric.into())))), ..card }
    }

    fn without_columns(frame: &Frame<'_>, finding: &Finding) -> Self {
        let words = frame.advice().explain(frame.report(), finding);
        Self {
            rule: frame.link(finding.rule.id, &address::rule(finding.rule.id)),
            illustrated: frame.site.measurements.illustrate(finding.rule.id, words.shown_fixes()),
            headline: frame.html(&words.headline),
            gain: None,
            other_item: None,
            observation: frame.html(&words.observation),
            columns: None,
            stake: frame.html(&words.stake),
            arithmetic: frame.html(&words.arithmetic),
            overlap: frame.html(&words.overlap),
            confidence: frame.html(&words.confidence),
            action: frame.html(&words.action),
            next: frame.html(&words.next),
            edits: Vec::new(),
            metrics: words.columns,
            example: words.example.map(example),
            risk: frame.html(&words.risk),
            check: frame.html(&words.check),
        }
    }
}

/// `loop 12, loop 7 and 41 more`, with links.
pub(crate) fn mentions(frame: &Frame<'_>, subjects: &[Subject]) -> Value {
    let first = subjects.iter().take(MOST_MENTIONS).map(|&subject| text::mention(frame.report(), subject));
    let more = (subjects.len() > MOST_MENTIONS).then(|| number::grouped(subjects.len() - MOST_MENTIONS) + " more");
    frame.html(&Text::list(first.chain(more.map(Text::from))))
}

#[derive(Serialize)]
struct ExampleView {
    language: &'static str,
    before: Value,
    after: Value,
}

/// What the `example` component takes. Each is highlighted once, however many pages show it.
pub(crate) fn example(example: &'static Example) -> Value {
    static VIEWS: LazyLock<HashMap<(&str, &str), Value>> = LazyLock::new(|| {
        RULES
            .iter()
            .flat_map(|rule| rule.examples)
            .map(|example| ((example.before, example.after), view(example)))
            .collect()
    });
    VIEWS.get(&(example.before, example.after)).cloned().unwrap_or_else(|| view(example))
}

fn view(example: &Example) -> Value {
    let [before, after] =
        [example.before, example.after].map(|code| Value::safe_string(&highlight(Some(example.language), code.trim())));
    let language = match example.language {
        Language::C => "C",
        Language::Cpp => "C++",
        Language::Fortran => "Fortran",
        Language::Rust => "Rust",
    };
    Value::from_serializable(&ExampleView { language, before, after })
}
