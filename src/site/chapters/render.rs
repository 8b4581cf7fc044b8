//! A chapter as HTML.

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use tera::Value;

use super::links::Destinations;
use super::scope::{Indexes, KINDS, Scope, link};
use super::{embeds, figures};
use crate::book::Book;
use crate::book::chapters::{Chapter, Piece, Reference};
use crate::site::{Frame, kernels, markdown};
use crate::support::error::{Error, Result};
use crate::text::Text;

/// Sets the report for the references below it.
const USE: &str = "use";
/// Embeds what a kernel measured, which belongs to no report.
const TIMINGS: &str = "timings";

/// What the chapters of a book share.
pub(super) struct Renderer<'a> {
    destinations: Destinations<'a>,
    indexes: Indexes<'a>,
}

pub(super) struct Page<'a> {
    pub html: Value,
    pub faults: Vec<Error>,
    /// The files that it shows or links to, by their address in the site.
    pub attachments: BTreeMap<String, &'a Path>,
}

/// A page in the making.
struct Draft<'a, 'r> {
    renderer: &'r Renderer<'a>,
    frame: &'r Frame<'r>,
    chapter: &'a Chapter,
    /// From the last `{{#use}}`.
    report: Option<&'r str>,
    /// What the next piece stands in, the innermost last.
    open: Vec<TagEnd>,
    events: Vec<Event<'r>>,
    attachments: BTreeMap<String, &'a Path>,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(book: &'a Book) -> Self {
        Self { destinations: Destinations::new(book), indexes: Indexes::new(&book.reports) }
    }

    pub(crate) fn render(&self, frame: &Frame<'_>, chapter: &'a Chapter) -> Page<'a> {
        let (open, events, attachments) = Default::default();
        let mut draft = Draft { renderer: self, frame, chapter, report: None, open, events, attachments };
        let mut faults = Vec::new();
        for (line, piece) in &chapter.prose.pieces {
            faults.extend(draft.add(piece).err().map(|fault| fault.in_file(&chapter.file).at_line(*line)));
        }
        faults.sort_by_key(|fault| fault.line);
        // A link that did not open would leave the events unbalanced.
        let events = if faults.is_empty() { draft.events } else { Vec::new() };
        Page { html: markdown::render_events(events.into_iter()), faults, attachments: draft.attachments }
    }
}

impl<'a, 'r> Draft<'a, 'r> {
    fn add(&mut self, piece: &'r Piece) -> Result<()> {
        match piece {
            Piece::Markdown(Event::Start(tag)) => self.start(tag.clone())?,
            Piece::Markdown(Event::End(end)) => self.end(*end),
            Piece::Markdown(event) => self.events.push(event.clone()),
            Piece::Reference(reference) => self.fill_in(reference)?,
            Piece::LinkTo(reference) => {
                self.open.push(TagEnd::Link);
                self.events.push(opening(link(self.frame, reference, || self.scope(reference))?.1));
            }
            Piece::Table(rows) => self.events.push(html(embeds::report_table(self.frame, rows)?)),
            Piece::Fault(fault) => return Err(fault.clone()),
        }
        Ok(())
    }

    fn start(&mut self, mut tag: Tag<'r>) -> Result<()> {
        let is_image = matches!(tag, Tag::Image { .. });
        self.open.push(tag.to_end());
        if let Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } = &mut tag
            && *link_type != LinkType::Email
        {
            let destinations = &self.renderer.destinations;
            let destination = destinations.find(self.frame, self.chapter, dest_url, is_image)?;
            self.attachments.extend(destination.attachment);
            *dest_url = destination.href.into();
        }
        self.events.push(Event::Start(tag));
        Ok(())
    }

    /// Leaves out a paragraph that held nothing but embeds.
    fn end(&mut self, end: TagEnd) {
        self.open.pop();
        let is_blank = |event: &Event<'_>| match event {
            Event::Text(words) => words.trim().is_empty(),
            other => *other == Event::SoftBreak,
        };
        match self.events.iter().rposition(|event| !is_blank(event)) {
            Some(at) if self.events[at] == Event::Start(Tag::Paragraph) => self.events.truncate(at),
            _ => self.events.push(Event::End(end)),
        }
    }

    fn scope(&self, reference: &Reference) -> Result<Scope<'r, 'a>> {
        let names_report = ["report", "comparison"].contains(&reference.word.as_str());
        let argument = Some(reference.argument.as_str()).filter(|name| names_report && !name.is_empty());
        Scope::new(self.frame, &self.renderer.indexes, argument.or(reference.report.as_deref()).or(self.report))
    }

    fn fill_in(&mut self, reference: &'r Reference) -> Result<()> {
        let word = reference.word.as_str();
        if self.open.contains(&TagEnd::Image) {
            return Err(Error::new("a reference cannot stand in an image's description"));
        } else if word == USE {
            self.report = Some(&reference.argument).filter(|name| !name.is_empty()).map(String::as_str);
            self.scope(reference)?;
        } else if KINDS.contains(&word) {
            let (label, href) = link(self.frame, reference, || self.scope(reference))?;
            match self.open.contains(&TagEnd::Link) {
                true => self.events.push(inline(&label)),
                false => self.events.extend([opening(href), inline(&label), Event::End(TagEnd::Link)]),
            }
        } else if figures::names().any(|name| name == word) {
            self.events.push(inline(&figures::quote(&self.scope(reference)?, reference)?));
        } else if word == TIMINGS {
            self.add_block(kernels::embed(self.frame, &reference.argument)?)?;
        } else if embeds::NAMES.contains(&word) {
            self.add_block(embeds::embed(&self.scope(reference)?, reference)?)?;
        } else {
            let known = [USE, TIMINGS].into_iter().chain(KINDS).chain(embeds::NAMES).chain(figures::names());
            return Err(Error::new(format!("`{word}` is no link, figure or embed")).suggest(word, known));
        }
        Ok(())
    }

    fn add_block(&mut self, block: Value) -> Result<()> {
        match self.open.last() {
            Some(TagEnd::Paragraph) => {
                self.end(TagEnd::Paragraph);
                self.events.push(html(block));
                self.start(Tag::Paragraph)
            }
            Some(TagEnd::Item) => {
                self.events.push(html(block));
                Ok(())
            }
            _ => Err(Error::new("a plan, a table or a chart cannot stand here").help("give it a line of its own")),
        }
    }
}

fn opening(href: String) -> Event<'static> {
    Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url: href.into(), title: "".into(), id: "".into() })
}

/// Without its own links.
fn inline(text: &Text) -> Event<'static> {
    Event::InlineHtml(text.html(&|_| None).into())
}

fn html(block: Value) -> Event<'static> {
    Event::Html(block.as_str().unwrap_or_default().to_owned().into())
}
