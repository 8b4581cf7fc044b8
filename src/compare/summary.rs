//! What `loopbook diff` prints: one document, as text, Markdown or JSON.

use std::fmt::Write;

use serde_json::Value;

use super::gate::Blame;
use super::{Comparison, Gate};
use crate::text;
use crate::text::document::{self, Block};
use crate::text::{Text, counted, number};

/// A job summary is refused above 1 MiB, and nobody reads that far.
pub(super) const MOST_ROWS: usize = 25;
const MOST_SECTIONS: usize = 40;

pub(crate) struct Summary<'a> {
    pub gate: Option<Gate>,
    pub sections: Vec<Section<'a>>,
}

/// One new run against its old ones, or one timing file or binary against another.
pub(crate) struct Section<'a> {
    pub sentences: Vec<Text>,
    pub notices: Vec<Text>,
    /// What makes the two sides unlike.
    pub objections: Vec<Text>,
    /// Why it would prove nothing if the gate found no slowdown.
    pub blind_spot: Option<Text>,
    /// What fails the gate, in a few words each.
    pub failures: Vec<Text>,
    /// The largest changes, and failures before all others.
    pub lines: Vec<Line>,
    /// How many changes there are, with those that have no line.
    pub changes: usize,
    pub(super) data: Data<'a>,
}

/// What a section has besides its words.
pub(super) enum Data<'a> {
    Runs(Box<Comparison<'a>>, Blame),
    Kernels(Vec<Value>),
    Code(Vec<Value>),
}

pub(crate) struct Line {
    pub fails: bool,
    /// Before, after, the difference, and the difference against before.
    pub figures: [String; 4],
    pub subject: Text,
    pub notes: Vec<String>,
}

const HEADINGS: [&str; 4] = ["Old", "New", "Change", ""];

impl Summary<'_> {
    pub(crate) fn fails(&self) -> bool {
        self.sections.iter().any(|section| !section.failures.is_empty())
    }

    fn verdict(&self) -> Option<Text> {
        let limit = number::percent(self.gate?.percent);
        let failures: Vec<&Text> = self.sections.iter().flat_map(|section| &section.failures).collect();
        let named = failures.iter().take(5).map(|&failure| failure.clone());
        let more = failures.len().checked_sub(5).filter(|&more| more > 0).map(|more| text!("{} more", more));
        Some(match failures.is_empty() {
            true => text!("Passed: nothing is over {} slower, beyond noise.", limit),
            false => text!("Failed: over {} slower, beyond noise: {}.", limit, Text::list(named.chain(more))),
        })
    }

    pub(crate) fn text(&self) -> String {
        let mut paragraphs: Vec<String> = self.verdict().iter().map(Text::to_string).collect();
        for section in &self.sections {
            let notices = section.notices.iter().map(|notice| format!("Note: {notice}"));
            let lines = section.sentences.iter().map(Text::to_string).chain(notices);
            paragraphs
                .push(lines.map(|line| document::wrapped(&line, "", "  ")).collect::<String>().trim_end().to_owned());
            paragraphs.extend((!section.lines.is_empty()).then(|| section.text_table()));
            paragraphs.extend(section.left_out());
        }
        paragraphs.join("\n\n") + "\n"
    }

    pub(crate) fn markdown(&self) -> String {
        let line = |text| document::markdown(&[Block::Paragraph(text)], &|_| None).trim_end().to_owned();
        let mut paragraphs: Vec<String> = self.verdict().iter().map(|it| format!("**{}**", line(it.clone()))).collect();
        let mut sections: Vec<&Section<'_>> = self.sections.iter().collect();
        sections.sort_by_key(|section| section.failures.is_empty());
        for section in sections.iter().take(MOST_SECTIONS) {
            paragraphs.push(line(Text::join(section.sentences.clone(), " ")));
            paragraphs.extend(section.notices.iter().map(|notice| format!("> {}", line(notice.clone()))));
            paragraphs.extend((!section.lines.is_empty()).then(|| section.markdown_table()));
            paragraphs.extend(section.left_out());
        }
        let more = sections.len().saturating_sub(MOST_SECTIONS);
        paragraphs
            .extend((more > 0).then(|| format!("And {}; `--format json` has them all.", counted(more, "more run"))));
        paragraphs.join("\n\n") + "\n"
    }
}

fn markdown(text: &Text) -> String {
    text.markdown(&|_| None)
}

impl Section<'_> {
    fn left_out(&self) -> Option<String> {
        let more = self.changes - self.lines.len();
        (more > 0).then(|| format!("And {}; the JSON format has them all.", counted(more, "smaller change")))
    }

    fn text_table(&self) -> String {
        let width = self.lines.iter().flat_map(|line| &line.figures).map(|it| it.chars().count()).fold(6, usize::max);
        let cells = |figures: [&str; 4]| figures.map(|figure| format!("{figure:>width$}")).join("  ");
        let mut table = format!("      {}  Where", cells(HEADINGS));
        for line in &self.lines {
            let (mark, figures) =
                (if line.fails { "FAIL" } else { "" }, cells(line.figures.each_ref().map(String::as_str)));
            let notes = (!line.notes.is_empty()).then(|| text!(": {}", line.notes.join("; ")));
            write!(table, "\n{mark:4}  {figures}  {}", text!("{}{}", line.subject.clone(), notes))
                .expect("a string takes any text");
        }
        table
    }

    fn markdown_table(&self) -> String {
        let mut table = format!("| Where | {} | What changed |\n|---|--:|--:|--:|--:|---|", HEADINGS.join(" | "));
        for line in &self.lines {
            let (mark, subject) = (if line.fails { "**Fails:** " } else { "" }, markdown(&line.subject));
            let [figures, notes] = [line.figures.join(" | "), markdown(&line.notes.join("; ").into())];
            write!(table, "\n| {mark}{subject} | {figures} | {notes} |").expect("a string takes any text");
        }
        table
    }
}
