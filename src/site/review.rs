//! The review page, and the notes that other pages show.

use std::collections::BTreeMap;

use serde::Serialize;
use tera::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::navigation::Entry;
use super::{Frame, Heading, Link, Site};
use crate::advice::{Priority, WorkItem};
use crate::book::address;
use crate::book::notes::{self, Attachment, Layout, Note, Status, Topic};
use crate::book::results::BookResults;
use crate::profile::Subject;
use crate::support::error::{Error, InFile, Result};
use crate::text;
use crate::text::{Target, Text, code};

/// A note that holds in more reports names only the latest.
const MOST_PLACES: usize = 4;
const NO_OWNER: &str = "No owner";
const UNATTACHED: &str = "Notes that no longer attach";

/// What `parts/note.html` takes.
#[derive(Serialize)]
pub(super) struct NoteView {
    status: &'static str,
    /// It is marked done, and the advice still speaks of it.
    flagged: bool,
    owner: Option<String>,
    ticket: Option<String>,
    comment: Option<String>,
}

impl NoteView {
    pub(crate) fn new(note: &Note, still_shows: bool) -> Self {
        Self {
            status: note.standing(still_shows),
            flagged: still_shows && note.status == Status::Done,
            owner: note.owner.clone(),
            ticket: note.ticket.clone(),
            comment: note.comment.clone(),
        }
    }
}

#[derive(Serialize)]
struct View<'a> {
    file_name: &'static str,
    statuses: [&'static str; 5],
    groups: Vec<Group<'a>>,
    /// JSON for the page's scripts.
    settings: String,
}

#[derive(Serialize)]
struct Group<'a> {
    title: &'a str,
    /// How many rows have each status.
    counts: [usize; 5],
    rows: Vec<NoteRow>,
}

/// A note, or a work item that has none yet.
#[derive(Serialize)]
struct NoteRow {
    /// Its position in the notes file.
    position: Option<usize>,
    /// The note as JSON, for the page's scripts.
    source: String,
    about: Value,
    places: Vec<PlaceView>,
    more_places: usize,
    /// Why it attaches nowhere.
    lost: Option<String>,
    note: NoteView,
    /// How its status reads once it is marked done.
    when_done: &'static str,
    #[serde(skip)]
    rank: (Status, Priority),
}

#[derive(Serialize)]
struct PlaceView {
    report: Link,
    gain: Option<Value>,
}

/// The order of the page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    Named(&'a str),
    Nobody,
    Unattached,
}

pub(super) fn entries(results: &BookResults<'_>) -> Vec<Entry> {
    let book = results.book;
    let has_work =
        !book.notes.all.is_empty() || results.advice.iter().flatten().any(|advice| !advice.plan.items.is_empty());
    // Without a book there is no place to save the notes in.
    let exists = has_work && book.project.is_configured() && !book.is_public;
    exists.then(|| Entry::new("Review", address::REVIEW)).into_iter().collect()
}

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    if entries(site.results).is_empty() {
        return Ok(());
    }
    let (frame, results) = (site.frame(address::REVIEW)?, site.results);
    let blanks = blank_notes(results);
    let written = results.book.notes.all.iter().zip(&results.review.outcomes).enumerate();
    let written = written.map(|(position, (note, outcome))| (Some(position), note, outcome));

    let mut groups: BTreeMap<Owner<'_>, Vec<NoteRow>> = BTreeMap::new();
    for (position, note, outcome) in written.chain(blanks.iter().map(|(note, outcome)| (None, note, outcome))) {
        let owner =
            if outcome.is_ok() { note.owner.as_deref().map_or(Owner::Nobody, Owner::Named) } else { Owner::Unattached };
        groups.entry(owner).or_default().push(NoteRow { position, ..row(&frame, note, outcome)? });
    }
    let groups = groups.into_iter().map(|(owner, mut rows)| {
        rows.sort_by(|a, b| a.rank.0.cmp(&b.rank.0).then(a.rank.1.rank(b.rank.1)));
        let title = match owner {
            Owner::Named(name) => name,
            Owner::Nobody => NO_OWNER,
            Owner::Unattached => UNATTACHED,
        };
        Group { title, counts: Status::ALL.map(|status| rows.iter().filter(|row| row.rank.0 == status).count()), rows }
    });
    let (book, statuses) = (results.book, Status::ALL.map(Status::name));
    let settings = serde_json::json!({
        "title": book.project.config.book.title,
        "version": format!("{:x}", xxh3_64(book.notes.text.as_bytes())),
        "layout": Layout::of(&book.notes.text).in_file(&book.notes.file)?,
        "headings": { "nobody": NO_OWNER, "unattached": UNATTACHED },
    });
    let view = View { file_name: notes::FILE_NAME, statuses, groups: groups.collect(), settings: settings.to_string() };
    frame.write(address::REVIEW, "review.html", Heading::new("Review"), &view)
}

/// One for each work item that no note covers.
fn blank_notes(results: &BookResults<'_>) -> Vec<(Note, Result<Vec<Attachment>>)> {
    let book = results.book;
    let mut blanks = Vec::new();
    for report in 0..book.reports.len() {
        // With one report, a note that names none also holds for a profile that replaces it under another name.
        let name = Some(&book.reports[report].name).filter(|_| book.reports.len() > 1);
        let mut items: BTreeMap<&str, (usize, &WorkItem)> = BTreeMap::new();
        for (run, advice) in results.advice[report].iter().enumerate().rev() {
            items.extend(advice.plan.items.iter().map(|item| (item.id.as_str(), (run, item))));
        }
        for (run, item) in items.into_values().filter(|(_, item)| results.review.of_item(report, item).is_none()) {
            let note = Note { report: name.cloned(), item: Some(item.id.clone()), ..Note::default() };
            let stake = Some(notes::Stake { run, gain: item.gain });
            blanks.push((
                note,
                Ok(vec![Attachment { report, topic: Topic::Item(item.id.clone()), stake, heirs: Vec::new() }]),
            ));
        }
    }
    blanks
}

fn row(frame: &Frame<'_>, note: &Note, outcome: &Result<Vec<Attachment>>) -> Result<NoteRow> {
    let attachments = outcome.as_deref().unwrap_or_default();
    let stake = attachments.iter().rev().find_map(|attachment| attachment.stake);
    let places = attachments.iter().rev().take(MOST_PLACES).map(|attachment| {
        let frame = frame.about(attachment.report);
        let gain = attachment.stake.map(|stake| stake.gain).filter(|gain| !gain.is_nothing());
        let anchor = match &attachment.topic {
            Topic::Item(id) if attachment.heirs.is_empty() => format!("#{id}"),
            _ => String::new(),
        };
        let page = frame.addresses().run(attachment.stake.map_or(0, |stake| stake.run)) + &anchor;
        PlaceView { report: frame.link(&frame.report().title, &page), gain: gain.map(|gain| frame.html(&gain.text())) }
    });
    Ok(NoteRow {
        position: None,
        source: serde_json::to_string(note).map_err(Error::new)?,
        about: attachments
            .last()
            .map_or_else(|| frame.html(&note.about()), |attachment| title(frame, note, attachment)),
        places: places.collect(),
        more_places: attachments.len().saturating_sub(MOST_PLACES),
        lost: outcome
            .as_ref()
            .err()
            .map(|why| [&why.cause].into_iter().chain(&why.help).cloned().collect::<Vec<_>>().join("; ")),
        note: NoteView::new(note, stake.is_some()),
        when_done: Note { status: Status::Done, ..Note::default() }.standing(stake.is_some()),
        rank: (
            note.status,
            attachments.iter().rev().find_map(|it| priority(frame.site.results, it)).unwrap_or_default(),
        ),
    })
}

/// A work item stands where its plan puts it, and any other topic by its gain.
fn priority(results: &BookResults<'_>, attachment: &Attachment) -> Option<Priority> {
    let stake = attachment.stake?;
    let mut items = results.advice[attachment.report][stake.run].plan.all_items();
    let item = items.find(|item| matches!(&attachment.topic, Topic::Item(id) if *id == item.id));
    Some(item.map_or(Priority { gain: stake.gain, ..Priority::default() }, WorkItem::priority))
}

fn title(frame: &Frame<'_>, note: &Note, attachment: &Attachment) -> Value {
    let frame = frame.about_run(attachment.report, attachment.stake.map_or(0, |stake| stake.run));
    frame.html(&match &attachment.topic {
        Topic::Item(id) if !attachment.heirs.is_empty() => {
            let heir = attachment.heirs[0];
            let item = frame.site.results.advice[attachment.report].iter().find_map(|advice| advice.item_of(heir));
            let function = text::mention(frame.report(), frame.report().function_of(heir));
            text!("The work in {} that was {}, now part of {}", function, code(id), item.map(|item| code(&item.id)))
        }
        Topic::Item(id) => {
            let plans = frame.site.results.advice[attachment.report].iter().map(|advice| &advice.plan);
            let item = plans.flat_map(|plan| plan.all_items()).find(|item| item.id == *id);
            text!("{} ({})", item.map(|item| item.title.clone()), code(id))
        }
        &Topic::Rule(id) => text!("All that rule {} finds", code(id).linked(Target::Rule(id))),
        &Topic::Subject(subject) => {
            let (title, place) = (frame.report().title_of(subject), frame.report().place(subject));
            let has_moved = |name: &&String| place.is_some_and(|place| !name.contains(&format!(":{}", place.first)));
            let noted = note.r#loop.as_ref().filter(has_moved).map(|name| text!(", noted as {}", code(name)));
            text!("{}{}", Text::from(title).linked(Target::Subject(subject)), noted)
        }
    })
}

/// The paragraph of a loop's or a function's page with the note that covers it.
pub(super) fn notes_on(frame: &Frame<'_>, subject: Subject) -> Result<Option<Value>> {
    let advice = frame.advice();
    let view = |note| NoteView::new(note, advice.item_of(subject).is_some());
    let note = frame.site.results.review.covering(frame.position, advice, subject);
    note.map(|note| frame.fragment("parts/note.html", &view(note))).transpose()
}
