//! The user's lines on the page of a loop or a function, with their time and the findings on them.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::RangeInclusive;

use serde::Serialize;
use tera::Value;

use super::highlight::Highlighter;
use super::source::{common_indent, push_wrapping};
use super::times::{Times, cell};
use super::{LISTING_BYTES, TINTS};
use crate::profile::{Language, Place, SourceExcerpt};

/// How far above its first instruction a loop's head is looked for.
pub(crate) const HEAD_WITHIN: u32 = 10;
const CONTEXT: u32 = 4;

/// The lines that a page shows, by file. Its own file comes first.
#[derive(Default)]
pub(crate) struct ShownSource<'a>(Vec<ShownFile<'a>>);

struct ShownFile<'a> {
    name: &'a str,
    is_newer: bool,
    lines: BTreeMap<u32, &'a str>,
}

/// A line of the file at a position in [`ShownSource`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShownLine {
    file: usize,
    pub number: u32,
}

/// A finding, to stand below the lines that it is about.
pub(crate) struct LineNote {
    pub lines: Vec<ShownLine>,
    pub html: String,
    /// It is the one to act on, so its lines stand out.
    pub is_leading: bool,
}

/// What stands beside the lines.
pub(crate) struct Margins<'a> {
    /// The lines of the page's own loop.
    pub place: Option<&'a Place>,
    pub times: Option<Times<'a>>,
    /// Without `times`, the percent of all samples in the loops that start on a line.
    pub loop_times: HashMap<ShownLine, f64>,
    pub notes: Vec<LineNote>,
    /// The address that each line's number leads to in the assembly.
    pub links: HashMap<ShownLine, u64>,
}

#[derive(Serialize)]
pub(crate) struct Excerpt<'a> {
    file: &'a str,
    is_newer: bool,
    html: Value,
    /// Lines that the page has no room for.
    more: usize,
}

impl ShownLine {
    pub(crate) fn anchor(self) -> String {
        if self.file == 0 { format!("L{}", self.number) } else { format!("F{}L{}", self.file, self.number) }
    }

    /// A line and its instructions have the same.
    pub(super) fn tint(self) -> u32 {
        self.number % TINTS
    }
}

impl<'a> ShownSource<'a> {
    pub(crate) fn add(&mut self, excerpt: &'a SourceExcerpt, numbers: RangeInclusive<u32>) {
        let lines = excerpt.lines.iter().filter(|(number, _)| numbers.contains(number));
        let mut lines = lines.map(|(number, text)| (*number, text.as_str())).peekable();
        match self.0.iter_mut().find(|file| file.name == excerpt.file) {
            Some(file) => file.lines.extend(lines),
            None if lines.peek().is_none() => {}
            None => self.0.push(ShownFile { name: &excerpt.file, is_newer: excerpt.is_newer, lines: lines.collect() }),
        }
    }

    /// Keeps the lines of `place` from its loop's head on, and a few around them up to an empty one.
    pub(crate) fn trim_around(&mut self, place: &Place) {
        let head = self.line(Some(&place.file), place.first).and_then(|first| self.loop_head(first));
        let first = head.map_or(place.first, |head| head.number);
        let Some(ShownFile { lines, .. }) = self.0.iter_mut().find(|file| file.name == place.file) else { return };
        let empty = |(&number, text): (&u32, &&str)| text.trim().is_empty().then_some(number);
        let before = lines.range(..first).rev().find_map(empty).max(first.checked_sub(CONTEXT + 1));
        let after = lines.range(place.last..).find_map(empty);
        lines.retain(|&number, _| Some(number) > before && after.is_none_or(|after| number < after));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// If it is shown. An instruction names its file without folders, or not at all.
    pub(crate) fn line(&self, name: Option<&str>, number: u32) -> Option<ShownLine> {
        let is_named = |file: &str| name.is_none_or(|name| file == name || file.rsplit('/').next() == Some(name));
        let file = self.0.iter().position(|file| is_named(file.name) && file.lines.contains_key(&number))?;
        Some(ShownLine { file, number })
    }

    /// The line of the `for` or `do` that a loop starts at or just after: compilers may give it no instruction.
    pub(crate) fn loop_head(&self, first: ShownLine) -> Option<ShownLine> {
        let (lines, indent) = (&self.0[first.file].lines, |text: &str| text.len() - text.trim_start().len());
        let is_head = |text: &str| {
            let word = text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next();
            ["for", "do", "while", "loop"].iter().any(|it| word.is_some_and(|word| it.eq_ignore_ascii_case(word)))
        };
        let own_indent = indent(lines.get(&first.number)?);
        let near = lines.range(first.number.saturating_sub(HEAD_WITHIN)..=first.number).rev();
        let mut around = near.filter(|&(&number, text)| first.number - number < 2 || indent(text) < own_indent);
        around.find(|(_, text)| is_head(text)).map(|(&number, _)| ShownLine { number, ..first })
    }

    pub(crate) fn excerpts(&self, margins: &Margins<'_>) -> Vec<Excerpt<'a>> {
        let lines = |(file, shown): (usize, &ShownFile<'_>)| -> Vec<ShownLine> {
            shown.lines.keys().map(|&number| ShownLine { file, number }).collect()
        };
        let all = self.0.iter().enumerate().flat_map(lines);
        let hottest = all.map(|line| self.percent(line, margins)).fold(0.0, f64::max);
        (0..self.0.len()).map(|file| self.excerpt(file, margins, hottest)).collect()
    }

    fn percent(&self, line: ShownLine, margins: &Margins<'_>) -> f64 {
        let of_line = margins.times.map(|times| times.of_line(self.0[line.file].name, line.number));
        of_line.or_else(|| margins.loop_times.get(&line).copied()).unwrap_or(0.0)
    }

    fn excerpt(&self, file: usize, margins: &Margins<'_>, hottest: f64) -> Excerpt<'a> {
        let ShownFile { name, is_newer, ref lines } = self.0[file];
        let place = margins.place.filter(|place| place.file == name);
        let is_inside = |number: u32| place.is_some_and(|place| (place.first..=place.last).contains(&number));
        let has_context = lines.keys().any(|&number| !is_inside(number));
        let (indent, language) = (common_indent(lines.values().copied()), Language::of_file(name));
        let (mut html, mut highlighter, mut last) = (String::new(), Highlighter::new(language), None);
        let mut rest = lines.iter();
        while html.len() < LISTING_BYTES / self.0.len()
            && let Some((&number, text)) = rest.next()
        {
            if last.replace(number).is_some_and(|last: u32| number - last > 1) {
                html.push_str("<span class=\"line gap\"><i>⋮</i></span>");
                highlighter = Highlighter::new(language);
            }
            let line = ShownLine { file, number };
            let is_flagged = margins.notes.iter().any(|note| note.is_leading && note.lines.contains(&line));
            let marked = if has_context && is_inside(number) { " marked" } else { "" };
            let (flagged, anchor) = (if is_flagged { " flagged" } else { "" }, line.anchor());
            write!(html, "<span class=\"line{marked}{flagged}\" id=\"{anchor}\">")
                .and_then(|()| match margins.links.get(&line) {
                    Some(to) => write!(html, "<i class=\"t{}\"><a href=\"#A{to:x}\">{number}</a></i>", line.tint()),
                    None => write!(html, "<i>{number}</i>"),
                })
                .expect("a string takes any text");
            cell(&mut html, self.percent(line, margins), hottest);
            push_wrapping(&mut html, &mut highlighter, text.get(indent..).unwrap_or_default());
            html.push_str("</span>");
            let below = margins.notes.iter().filter(|note| note.stands_below() == Some(line));
            let (leading, lesser): (Vec<_>, Vec<_>) = below.partition(|note| note.is_leading);
            for (notes, class) in [(leading, " flagged"), (lesser, "")].iter().filter(|(notes, _)| !notes.is_empty()) {
                let notes: Vec<&str> = notes.iter().map(|note| note.html.as_str()).collect();
                html.extend(["<span class=\"line finding", class, "\"><span>", &notes.join(" · "), "\n</span></span>"]);
            }
        }
        Excerpt { file: name, is_newer, html: Value::safe_string(&html), more: rest.len() }
    }
}

impl LineNote {
    /// The last of its first lines that follow one another, so that it splits no statement.
    fn stands_below(&self) -> Option<ShownLine> {
        self.lines.chunk_by(|one, next| one.number + 1 == next.number).next()?.last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_shown_from_its_head_and_without_its_neighbours() {
        let text = "other();\n\n#pragma omp for\nfor (;;) {\n  int a;\n\n  /* Do it */\n  a++;\n}\n\nnext();";
        let lines = (1..).zip(text.lines().map(String::from)).collect();
        let (excerpt, mut shown) =
            (SourceExcerpt { file: "a.c".into(), lines, is_newer: false }, ShownSource::default());
        shown.add(&excerpt, 0..=99);
        shown.trim_around(&Place { file: "a.c".into(), first: 8, last: 8 });
        assert_eq!(Vec::from_iter(shown.0[0].lines.keys().copied()), Vec::from_iter(3..=9));
        assert_eq!(shown.loop_head(shown.line(None, 8).unwrap()), shown.line(None, 4));
    }
}
