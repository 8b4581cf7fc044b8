//! Cuts a chapter into Markdown, references and the tables of a report.
//!
//! Names hold `*`, `_`, `<` and `|`, so references and tables are taken out before Markdown is parsed.

use std::collections::VecDeque;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Anchors, LineStarts, Piece, Reference, front_matter, headings, raw_html, reference};
use crate::support::error::{Error, Result};

pub(crate) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

/// Without the tables of a report.
const MOST_BYTES: usize = 1 << 20;
/// Of lists, quotations and emphasis inside each other.
const DEEPEST: usize = 100;

/// The header and the rows of a report's table: a line's number with its cells.
type Table = Vec<(usize, Vec<String>)>;

#[derive(Debug)]
pub(crate) struct Prose {
    pub title: String,
    /// Each with its line. Exactly one heading is of level 1, and every heading has an id.
    pub pieces: Vec<(usize, Piece)>,
    pub anchors: Anchors,
}

impl Prose {
    /// The lines of `text` end in LF. `untitled` is the title of a chapter that gives none.
    pub(super) fn parse(text: &str, mut tables: Vec<Table>, untitled: &str) -> Result<Self> {
        let mut lines: Vec<&str> = text.split('\n').collect();
        let (front_lines, stated_title) = front_matter::find(&lines);
        lines[..front_lines].fill("");
        take_out(text, &mut tables, &mut lines);
        let text = lines.join("\n");
        if text.trim_end().len() > MOST_BYTES {
            return Err(Error::new("this chapter holds more than 1 MiB of prose").help("split it"));
        }

        let mut pieces = Cutter::new(&text, tables).cut()?;
        let mut anchors = Anchors::default();
        let heading = headings::settle(&mut pieces, stated_title.as_deref().unwrap_or(untitled), &mut anchors);
        Ok(Self { title: stated_title.unwrap_or(heading), pieces, anchors })
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        self.pieces.iter().filter_map(|(_, piece)| match piece {
            Piece::Reference(reference) | Piece::LinkTo(reference) => Some(reference),
            _ => None,
        })
    }
}

/// Empties the lines of each table. One that stands in a code block is text already, and stays there.
fn take_out(text: &str, tables: &mut Vec<Table>, lines: &mut [&str]) {
    if tables.is_empty() {
        return;
    }
    let starts = LineStarts::new(text);
    let blocks =
        Parser::new(text).into_offset_iter().filter(|(event, _)| matches!(event, Event::End(TagEnd::CodeBlock)));
    let blocks: Vec<_> = blocks.map(|(_, range)| starts.line(range.start)..starts.line(range.end - 1) + 1).collect();
    tables.retain(|rows| !rows.iter().all(|(line, _)| is_within(&blocks, *line)));
    for &(line, _) in tables.iter().flatten() {
        lines[line - 1] = "";
        // The rule below the header.
        if let Some(next) = lines.get_mut(line).filter(|next| next.chars().all(|c| "|-:+> \t".contains(c))) {
            *next = "";
        }
    }
}

/// `ranges` are in order.
fn is_within(ranges: &[Range<usize>], at: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at))
}

/// Where references are left alone: code and comments.
fn literal_ranges(text: &str) -> Vec<Range<usize>> {
    let ranges = Parser::new_ext(text, OPTIONS).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => Some(range),
        Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
            text[range.clone()].trim_start().starts_with("<!--").then_some(range)
        }
        _ => None,
    });
    ranges.collect()
}

/// Walks through a text in which plain letters hide each reference, and puts the references back as pieces.
struct Cutter {
    masked: String,
    starts: LineStarts,
    references: VecDeque<(Range<usize>, Result<Reference>)>,
    tables: VecDeque<Table>,
    pieces: Vec<(usize, Piece)>,
}

impl Cutter {
    fn new(text: &str, tables: Vec<Table>) -> Self {
        let literal = literal_ranges(text);
        let references = reference::find_all(text, |at| is_within(&literal, at));
        let mut masked = text.to_owned();
        references.iter().for_each(|(range, _)| masked.replace_range(range.clone(), &"x".repeat(range.len())));
        let starts = LineStarts::new(text);
        Self { masked, starts, references: references.into(), tables: tables.into(), pieces: Vec::new() }
    }

    fn cut(mut self) -> Result<Vec<(usize, Piece)>> {
        let masked = std::mem::take(&mut self.masked);
        let mut events = Parser::new_ext(&masked, OPTIONS).into_offset_iter();
        let mut depth = 0;
        while let Some((event, range)) = events.next() {
            let line = self.starts.line(range.start);
            if depth == 0 {
                self.place_tables(line);
            }
            let piece = match event {
                Event::Text(words) if masked[range.clone()] == *words => {
                    self.cut_words(&masked, range);
                    continue;
                }
                Event::Start(Tag::HtmlBlock) => {
                    let inside = events.by_ref().map_while(|(event, _)| match event {
                        Event::Html(html) | Event::Text(html) => Some(html.into_string()),
                        _ => None,
                    });
                    Piece::Markdown(Event::Html(raw_html::filter(&inside.collect::<String>()).into()))
                }
                Event::InlineHtml(html) => Piece::Markdown(Event::InlineHtml(raw_html::filter(&html).into())),
                Event::Start(Tag::Link { .. }) if let Some(reference) = self.take_address(&masked, &range) => {
                    Piece::LinkTo(reference)
                }
                event => Piece::Markdown(event.into_static()),
            };
            match piece {
                Piece::Markdown(Event::Start(_)) | Piece::LinkTo(_) => depth += 1,
                Piece::Markdown(Event::End(_)) => depth -= 1,
                _ => {}
            }
            if depth > DEEPEST {
                return Err(Error::new(format!("this is nested more than {DEEPEST} deep")).at_line(line));
            }
            self.pieces.push((line, piece));
        }
        self.refuse_references_before(usize::MAX);
        self.place_tables(usize::MAX);
        Ok(self.pieces)
    }

    fn cut_words(&mut self, masked: &str, mut rest: Range<usize>) {
        self.refuse_references_before(rest.start);
        loop {
            let next = self.references.pop_front_if(|(range, _)| range.end <= rest.end);
            let words = &masked[rest.start..next.as_ref().map_or(rest.end, |(range, _)| range.start)];
            self.pieces.push((self.starts.line(rest.start), Piece::Markdown(Event::Text(words.to_owned().into()))));
            let Some((range, reference)) = next else { return };
            self.pieces.push((self.starts.line(range.start), reference.map_or_else(Piece::Fault, Piece::Reference)));
            rest.start = range.end;
        }
    }

    /// The reference in `[words]({{#loop 220}})`.
    fn take_address(&mut self, masked: &str, link: &Range<usize>) -> Option<Reference> {
        let at = self.references.binary_search_by_key(&(link.end - 1), |(range, _)| range.end).ok()?;
        let (range, reference) = &self.references[at];
        let is_address = masked[..range.start].ends_with("](") && reference.is_ok();
        is_address.then(|| self.references.remove(at))??.1.ok()
    }

    /// Those that no words held stand in HTML or in a part of an address.
    fn refuse_references_before(&mut self, offset: usize) {
        while let Some((range, _)) = self.references.pop_front_if(|(range, _)| range.start < offset) {
            let help = "write it among words, or as all of a link's address; leave a blank line after an HTML tag";
            let fault = Error::new("a reference cannot stand here").help(help);
            self.pieces.push((self.starts.line(range.start), Piece::Fault(fault)));
        }
    }

    fn place_tables(&mut self, before_line: usize) {
        while let Some(rows) = self.tables.pop_front_if(|rows| rows[0].0 < before_line) {
            self.pieces.push((rows[0].0, Piece::Table(rows.into_iter().map(|(_, cells)| cells).collect())));
        }
    }
}
