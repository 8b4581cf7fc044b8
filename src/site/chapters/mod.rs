//! The book's own prose, with its links checked and its references filled in.

mod embeds;
mod figures;
mod links;
mod render;
mod scope;

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Tag, TagEnd};
use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use self::render::Renderer;
use super::navigation::{Document, Entry};
use super::{Content, Frame, Heading, Site};
use crate::book::chapters::{Chapter, words};
use crate::book::results::BookResults;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::text::counted;

#[derive(Serialize)]
struct View {
    content: Value,
}

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    let faults = write_all(site)?;
    match faults.split_first() {
        None => Ok(()),
        Some((only, [])) => Err(only.clone()),
        Some((first, others)) => {
            let help = first.help.iter().cloned();
            let others = format!("`loopbook check` lists {}", counted(others.len(), "more fault"));
            Err(first.clone().help(help.chain([others]).collect::<Vec<_>>().join("; ")))
        }
    }
}

/// Every broken link and reference of the book.
pub(super) fn faults(content: &Content<'_>) -> Result<Vec<Error>> {
    write_all(&Site::new(content, &|_, _| Ok(()))?)
}

/// Writes the chapters and the files that they refer to, and returns their faults.
fn write_all(site: &Site<'_>) -> Result<Vec<Error>> {
    let chapters = &site.results.book.chapters;
    let renderer = Renderer::new(site.results.book);
    let write_one = |position: usize| {
        let chapter = &chapters.all[position];
        let frame = site.frame(&chapter.address)?;
        let page = renderer.render(&frame, chapter);
        if !chapter.is_home() {
            let view = View { content: page.html };
            frame.write(&chapter.address, "chapter.html", Heading::new(&chapter.prose.title), &view)?;
        }
        Ok((page.faults, page.attachments))
    };
    let (mut faults, mut attachments) = (chapters.faults.clone(), BTreeMap::new());
    for outcome in (0..chapters.all.len()).into_par_iter().map(write_one).collect::<Vec<Result<_>>>() {
        let (own_faults, own_attachments) = outcome?;
        faults.extend(own_faults);
        attachments.extend(own_attachments);
    }
    attachments.iter().try_for_each(|(address, file)| (site.sink)(address, &files::read_bytes(file)?))?;
    Ok(faults)
}

/// What the home page says above the reports, with its own heading. [`write`] reports its faults.
pub(super) fn introduction(frame: &Frame<'_>) -> Result<Option<Value>> {
    let book = frame.site.results.book;
    let home = book.chapters.all.iter().find(|chapter| chapter.is_home());
    Ok(home.map(|chapter| Renderer::new(book).render(frame, chapter).html))
}

pub(super) fn entries(results: &BookResults<'_>) -> Vec<Entry> {
    let chapters = &results.book.chapters;
    let lines = chapters.contents.iter().map(|line| (line, line.chapter.map(|position| &chapters.all[position])));
    let entries = lines.filter(|(_, chapter)| !chapter.is_some_and(Chapter::is_home)).map(|(line, chapter)| {
        let address = chapter.map_or("", |chapter| &chapter.address);
        Entry { depth: line.depth, ..Entry::new(&line.label, address) }
    });
    entries.collect()
}

/// One for each section of each chapter.
pub(super) fn documents(site: &Site<'_>) -> Vec<Document> {
    site.results.book.chapters.all.iter().flat_map(sections).collect()
}

fn sections(chapter: &Chapter) -> Vec<Document> {
    let mut sections: Vec<Document> =
        vec![(chapter.prose.title.clone(), "chapter", chapter.address.clone(), String::new())];
    let mut events = chapter.prose.pieces.iter().filter_map(|(_, piece)| piece.event());
    while let Some(event) = events.next() {
        let last = sections.len() - 1;
        match event {
            Event::Start(Tag::Heading { level, id: Some(id), .. }) if *level as usize > 1 => {
                let heading =
                    words(events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))));
                sections.push((heading, "section of a chapter", format!("{}#{id}", chapter.address), String::new()));
            }
            Event::End(_) => sections[last].3.push(' '),
            event => sections[last].3.push_str(&words([event])),
        }
    }
    sections
}
