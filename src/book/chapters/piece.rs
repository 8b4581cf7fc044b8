//! One part of a chapter that has been read.

use pulldown_cmark::{Event, HeadingLevel, Tag};

use super::Reference;
use crate::support::error::Error;

#[derive(Debug)]
pub(crate) enum Piece {
    Markdown(Event<'static>),
    Reference(Reference),
    /// Opens a link that has a reference for its address.
    LinkTo(Reference),
    /// The cells of a report's table, the header first.
    Table(Vec<Vec<String>>),
    /// Stands where a reference could not be read.
    Fault(Error),
}

impl Piece {
    pub(crate) fn event(&self) -> Option<&Event<'static>> {
        if let Self::Markdown(event) = self { Some(event) } else { None }
    }

    pub(super) fn heading_level(&self) -> Option<HeadingLevel> {
        if let Event::Start(Tag::Heading { level, .. }) = self.event()? { Some(*level) } else { None }
    }
}
