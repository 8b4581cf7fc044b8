//! Numbered, highlighted source lines.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::highlight::Highlighter;
use crate::profile::{Language, Report};

const LONGEST_LINE: usize = 2000;
const WRAPS_FROM: usize = 32;
const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// Writes lines in order, and marks the gaps between them.
pub(crate) struct Lines {
    language: Option<Language>,
    highlighter: Highlighter,
    last: Option<u32>,
}

impl Lines {
    pub(crate) fn of_file(file: &str) -> Self {
        let language = Language::of_file(file);
        Self { language, highlighter: Highlighter::new(language), last: None }
    }

    /// Marks the lines that are left out before line `number`, if any are.
    pub(crate) fn leave_gap(&mut self, html: &mut String, number: u32) {
        if self.last.replace(number).is_some_and(|last| number > last.saturating_add(1)) {
            html.push_str("<span class=\"line gap\"><i>⋮</i></span>");
            self.highlighter = Highlighter::new(self.language);
        }
    }

    /// Appends a line, whose anchor is `L` and its number.
    pub(crate) fn push(&mut self, html: &mut String, number: u32, text: &str, is_marked: bool) {
        self.leave_gap(html, number);
        let class = if is_marked { "line marked" } else { "line" };
        write!(html, "<span class=\"{class}\" id=\"L{number}\"><i>{number}</i>").expect("a string takes any text");
        push_code(html, &mut self.highlighter, text);
        html.push_str("</span>");
    }
}

/// Appends the text of a line, and its end.
fn push_code(html: &mut String, highlighter: &mut Highlighter, text: &str) {
    let shown = &text[..text.floor_char_boundary(LONGEST_LINE)];
    highlighter.line(html, shown);
    html.push_str(if shown.len() < text.len() { "…\n" } else { "\n" });
}

/// The same in a narrow column, where a long line wraps to below its own start.
pub(super) fn push_wrapping(html: &mut String, highlighter: &mut Highlighter, text: &str) {
    if text.len() > WRAPS_FROM {
        let spaces =
            text.bytes().map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|it| it.0 == byte).map(|it| it.1));
        write!(html, "<span style=\"--indent:{}\">", spaces.sum::<usize>()).expect("a string takes any text");
    } else {
        html.push_str("<span>");
    }
    push_code(html, highlighter, text);
    html.push_str("</span>");
}

/// The length of the white space that all lines start with, which a narrow column has no room for.
pub(super) fn common_indent<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let indent = |line: &'a str| &line.as_bytes()[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let shared = |one: &'a [u8], other: &'a [u8]| &one[..one.iter().zip(other).take_while(|(a, b)| a == b).count()];
    lines.filter(|line| !line.trim().is_empty()).map(indent).reduce(shared).map_or(0, <[u8]>::len)
}

/// Where book.toml says that a line can be read online.
pub(crate) fn source_url(report: &Report, file: &str, line: u32) -> Option<String> {
    let pattern = report.stated.source_url.as_ref()?;
    let path = report.stated.source_paths.get(file).map_or(file, String::as_str);
    Some(
        pattern
            .replace("{line}", &line.to_string())
            .replace("{path}", &utf8_percent_encode(path, NOT_IN_PATHS).to_string()),
    )
}
