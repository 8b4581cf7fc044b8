//! The pieces of HTML that all kinds of chart share.

use std::fmt::{self, Display, Write};

use tera::Value;

use super::axis::{Axis, tick};
use super::{Chart, Hint};
use crate::text::escape_html;

/// Takes `write!`, which cannot fail here.
#[derive(Default)]
pub(super) struct Markup(String);

impl Markup {
    /// Opens a chart's outermost `div`.
    pub(crate) fn group(class: &str, description: &str) -> Self {
        Self(format!("<div class=\"{class}\" role=\"group\" aria-label=\"{}\">", Escaped(description)))
    }

    pub(crate) fn write_fmt(&mut self, markup: fmt::Arguments<'_>) {
        self.0.write_fmt(markup).expect("a string takes any text");
    }

    /// Puts what `inside` writes under one tooltip, and in a link if the hint has one.
    pub(crate) fn mark(&mut self, hint: &Hint, attributes: fmt::Arguments<'_>, inside: impl FnOnce(&mut Self)) {
        match &hint.href {
            Some(href) => write!(self, "<a href=\"{}\"", Escaped(href)),
            None => write!(self, "<div"),
        }
        if !hint.text.is_empty() {
            write!(self, " title=\"{}\"", Escaped(&hint.text));
        }
        write!(self, "{attributes}>");
        inside(self);
        write!(self, "</{}>", if hint.href.is_some() { "a" } else { "div" });
    }

    /// The ticks of a horizontal axis, above its title.
    pub(crate) fn axis(&mut self, axis: Axis, title: &str) {
        write!(self, "<p class=\"axis\">");
        for value in axis.ticks() {
            write!(self, "<span style=\"left:{}\">{}</span> ", Percent(axis.share(value)), tick(&value));
        }
        write!(self, "{}</p>", Escaped(title));
    }

    pub(crate) fn end(self, closing: &str) -> Chart {
        Chart { markup: Value::safe_string(&(self.0 + closing)), legend: Vec::new() }
    }
}

pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut html = String::new();
        escape_html(&mut html, self.0);
        formatter.write_str(&html)
    }
}

/// A share from 0 to 1, as a length.
pub(super) struct Percent(pub f64);

impl Percent {
    /// The style of something that lies between two shares.
    pub(crate) fn between(a: f64, b: f64) -> String {
        format!("left:{};width:{}", Self(a.min(b)), Self((b - a).abs()))
    }
}

impl Display for Percent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", (self.0 * 1e4).round() / 100.0)
    }
}
