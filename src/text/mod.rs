//! Sentences that are worded once and rendered as HTML, Markdown or plain text.
//!
//! ```text
//! text!("{} takes {}; try `restrict`.", code("vector<T>::fill"), seconds(1.25))
//! ```
//!
//! Backticks mark code in the template alone. Arguments stay text, whatever they hold.

pub(crate) mod document;
pub mod number;
mod render;

use std::borrow::Cow;

pub use render::escape_html;
pub(crate) use render::escape_markdown;

use crate::profile::metric::Metric;
use crate::profile::{Report, Subject};

/// Like `format!` with plain `{}` placeholders and no other braces, but the result is a [`Text`].
macro_rules! text {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        // Has the compiler count the placeholders.
        let _ = format_args!($template $(, stringify!($argument))*);
        $crate::text::Text::Template($template, vec![$($crate::text::Text::from($argument)),*])
    }};
}
pub(crate) use text;

#[derive(Debug, Clone)]
pub(crate) enum Text {
    Words(Cow<'static, str>),
    Code(String),
    Figure(Basis, String),
    Link(Target, Box<Text>),
    Template(&'static str, Vec<Text>),
    Sequence(Vec<Text>),
}

/// Where a number comes from. Readers must always be able to tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    /// From the report.
    Profiled,
    /// From the gain model.
    Estimated,
    /// From a kernel that was timed.
    Measured,
    /// The same, of a change that made the kernel slower.
    MeasuredSlower,
    /// From the user's own program, rebuilt with the change and timed.
    Tried,
    /// The same, where it is no gain: a time, or a change that made no difference.
    TriedEven,
    /// The same, of a change that made the program slower.
    TriedSlower,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// In the run that the sentence is about.
    Subject(Subject),
    /// The loop of another report that this one borrowed its analysis from.
    LenderOf(Subject),
    /// In the report and the run at these positions.
    Elsewhere {
        report: usize,
        run: usize,
        subject: Subject,
    },
    Rule(&'static str),
    /// A column's entry in the glossary.
    Metric(&'static str),
}

impl Text {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Sequence(parts) if parts.is_empty())
    }

    pub(crate) fn linked(self, target: Target) -> Self {
        Self::Link(target, Box::new(self))
    }

    /// The parts that are not empty, with `separator` between them.
    pub(crate) fn join(parts: impl IntoIterator<Item = Text>, separator: &'static str) -> Self {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        Self::Sequence(parts.flat_map(|part| [separator.into(), part]).skip(1).collect())
    }

    /// `a`, `a and b`, `a, b and c`.
    pub(crate) fn list(items: impl IntoIterator<Item = Text>) -> Self {
        let mut items: Vec<Text> = items.into_iter().collect();
        let last = items.pop().unwrap_or_default();
        Self::join([Self::join(items, ", "), last], " and ")
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl From<&'static str> for Text {
    fn from(words: &'static str) -> Self {
        Self::Words(words.into())
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::Words(words.into())
    }
}

impl From<usize> for Text {
    fn from(count: usize) -> Self {
        count.to_string().into()
    }
}

impl From<u32> for Text {
    fn from(count: u32) -> Self {
        count.to_string().into()
    }
}

impl From<Option<Text>> for Text {
    fn from(text: Option<Text>) -> Self {
        text.unwrap_or_default()
    }
}

/// The column's name, linked to the glossary.
impl From<&'static Metric> for Text {
    fn from(metric: &'static Metric) -> Self {
        Text::from(metric.label).linked(Target::Metric(metric.id))
    }
}

pub(crate) fn code(code: impl Into<String>) -> Text {
    Text::Code(code.into())
}

/// `loop 220` or a function's title, linked to its page.
pub(crate) fn mention(report: &Report, subject: impl Into<Subject>) -> Text {
    let subject = subject.into();
    let label = match subject {
        Subject::Function(id) => code(report[id].title()),
        Subject::Loop(id) => format!("loop {}", report[id].id).into(),
    };
    label.linked(Target::Subject(subject))
}

/// `1 loop`, `3 loops`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number::grouped(count), if count == 1 { "" } else { "s" })
}

pub(crate) fn seconds(seconds: f64) -> Text {
    Text::Figure(Basis::Profiled, number::seconds(seconds))
}

pub(crate) fn percent(percent: f64) -> Text {
    Text::Figure(Basis::Profiled, number::percent(percent))
}

pub(crate) fn factor(factor: f64) -> Text {
    Text::Figure(Basis::Profiled, number::factor(factor))
}

pub(crate) fn amount(amount: f64) -> Text {
    Text::Figure(Basis::Profiled, number::plain(amount))
}

/// `3.1 to 6.2 s`, or `up to 3.0 s`.
pub(crate) fn estimate(low_s: f64, high_s: f64) -> Text {
    Text::Figure(Basis::Estimated, number::range(low_s, high_s, "s"))
}

/// A figure that was measured on the user's own program.
pub(crate) fn tried(figure: impl Into<String>) -> Text {
    Text::Figure(Basis::Tried, figure.into())
}
