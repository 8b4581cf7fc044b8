//! Review notes: what a team decided about each piece of work, kept in `notes.toml` beside book.toml.

mod attach;
mod layout;
mod review;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::Spanned;

pub(crate) use self::attach::{Attachment, Stake, Topic};
pub(crate) use self::layout::Layout;
pub(crate) use self::review::{Review, bounds};
use crate::advice::Bound;
use crate::book::{LineStarts, parse_typed};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;
use crate::text;
use crate::text::{Text, code};

pub(crate) const FILE_NAME: &str = "notes.toml";

#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub file: PathBuf,
    /// The notes as they are written, with their comments.
    pub text: String,
    pub all: Vec<Note>,
}

/// Exactly one of `item`, `loop`, `function` and `rule` says what it is about; `function` may also go with `loop`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    /// A report, a series or a pattern. Without one, the note holds in every report that has its subject.
    #[serde(deserialize_with = "words")]
    pub(crate) report: Option<String>,
    #[serde(deserialize_with = "words")]
    pub(crate) item: Option<String>,
    #[serde(deserialize_with = "words")]
    pub(crate) r#loop: Option<String>,
    #[serde(deserialize_with = "words")]
    pub(crate) function: Option<String>,
    #[serde(deserialize_with = "words")]
    pub(crate) rule: Option<String>,
    /// What limits the loop, or all loops of the function.
    #[serde(deserialize_with = "class", serialize_with = "class_name")]
    pub(crate) class: Option<Bound>,
    pub(crate) status: Status,
    #[serde(deserialize_with = "words")]
    pub(crate) owner: Option<String>,
    #[serde(deserialize_with = "web_address")]
    pub(crate) ticket: Option<String>,
    #[serde(deserialize_with = "words")]
    pub(crate) comment: Option<String>,
    #[serde(skip)]
    pub(crate) line: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub(crate) enum Status {
    #[default]
    Open,
    InProgress,
    Done,
    TriedWithoutGain,
    WontFix,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    note: Vec<Spanned<Note>>,
}

impl Notes {
    /// Those of the book in `root`, which need not have any.
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let file = root.join(FILE_NAME);
        let text = if file.exists() { files::read_text(&file)? } else { String::new() };
        Ok(Self { all: parse(&text).in_file(&file)?, file, text })
    }
}

pub fn parse(text: &str) -> Result<Vec<Note>> {
    let starts = LineStarts::new(text);
    let notes = parse_typed::<File>(text)?.note.into_iter().map(|note| {
        let note = Note { line: starts.line(note.span().start), ..note.into_inner() };
        let code = note.r#loop.as_ref().or(note.function.as_ref());
        match [note.item.as_ref(), note.rule.as_ref(), code].iter().flatten().count() {
            1 if note.class.is_some() && code.is_none() => Err(Error::new("only a loop or a function has a `class`")
                .help("put it in a note with `loop` or `function`")
                .at_line(note.line)),
            1 => Ok(note),
            count => {
                Err(Error::new(format!("this note is about {}", if count == 0 { "nothing" } else { "several things" }))
                    .help("give it one of `item`, `loop`, `function` and `rule`")
                    .at_line(note.line))
            }
        }
    });
    notes.collect()
}

impl Note {
    /// Its status, flagged if it calls work done that a profile `still_shows`.
    pub(crate) fn standing(&self, still_shows: bool) -> &'static str {
        match self.status {
            Status::Done if still_shows => "done, but the profile still shows it",
            status => status.name(),
        }
    }

    /// On one line, for work that is in a plan: its status, owner, ticket and comment.
    pub(crate) fn summary(&self) -> Text {
        let owner = self.owner.clone().map(|owner| text!("owner {}", owner));
        let parts = [
            Some(self.standing(true).into()),
            owner,
            self.ticket.as_ref().map(code),
            self.comment.clone().map(Text::from),
        ];
        Text::join(parts.into_iter().flatten(), "; ")
    }

    /// What it is about, as it was written: `loop ams.c:3672-3675`.
    pub(crate) fn about(&self) -> Text {
        let keys = [("item", &self.item), ("rule", &self.rule), ("loop", &self.r#loop), ("function", &self.function)];
        let given = keys.into_iter().filter_map(|(key, name)| Some(text!("{} {}", key, code(name.as_ref()?))));
        Text::join(given, " in ")
    }
}

impl Status {
    pub(crate) const ALL: [Self; 5] = [Self::Open, Self::InProgress, Self::Done, Self::TriedWithoutGain, Self::WontFix];

    pub(crate) fn name(self) -> &'static str {
        ["open", "in progress", "done", "tried without gain", "won't fix"][self as usize]
    }

    /// Nobody is going to work on it.
    pub(crate) fn is_closed(self) -> bool {
        self >= Self::Done
    }
}

impl From<Status> for &str {
    fn from(status: Status) -> Self {
        status.name()
    }
}

/// Only the letters of a name count: `Won’t fix` and `wontfix` are the same.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

impl TryFrom<String> for Status {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|status| letters(status.name()) == letters(&name));
        found.or(name.trim().is_empty().then_some(Self::Open)).ok_or_else(|| {
            format!("unknown status `{name}`, expected one of `{}`", Self::ALL.map(Self::name).join("`, `"))
        })
    }
}

/// A string or a whole number; `None` if it is blank.
fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(words) => Ok(Some(words.trim().replace("\r\n", "\n")).filter(|words| !words.is_empty())),
        toml::Value::Integer(number) => Ok(Some(number.to_string())),
        other => Err(de::Error::custom(format!("expected text in quotes, found {}", other.type_str()))),
    }
}

fn class<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Bound>, D::Error> {
    let Some(name) = words(deserializer)? else { return Ok(None) };
    let found = Bound::ALL.into_iter().find(|bound| letters(bound.name()) == letters(&name));
    let known = Bound::ALL.map(Bound::name).join("`, `");
    found.map(Some).ok_or_else(|| de::Error::custom(format!("unknown class `{name}`, expected one of `{known}`")))
}

fn class_name<S: Serializer>(class: &Option<Bound>, serializer: S) -> Result<S::Ok, S::Error> {
    class.map(Bound::name).serialize(serializer)
}

fn web_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let Some(address) = words(deserializer)? else { return Ok(None) };
    let is_web = address.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) && !rest.is_empty()
    });
    if is_web && !address.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\"\\|".contains(c)) {
        return Ok(Some(address));
    }
    Err(de::Error::custom(
        "a ticket is a web address that starts with https:// or http://; put anything else in `comment`",
    ))
}
