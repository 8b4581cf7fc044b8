//! SUMMARY.md, as mdBook reads it: links in nested lists, with part titles and drafts.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use super::{LineStarts, unix_lines, words};
use crate::support::error::Error;

/// Deeper entries are indented no further.
const DEEPEST: usize = 6;

#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub line: usize,
    pub label: String,
    pub depth: usize,
    /// Empty for a part's title or a draft.
    pub link: String,
}

/// Where in the file an event lies, which decides whether a link there names a chapter.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// Before anything but comments. A `#` heading here is the file's own title.
    Top,
    /// Before or after the lists, where even a link in a sentence is a chapter.
    Outside,
    BelowPartTitle,
    /// Here an entry's link must follow.
    StartOfItem,
    AmongLists,
}

/// The entries, and the lines that were meant as entries but are none.
pub(super) fn parse(text: &str) -> (Vec<Entry>, Vec<Error>) {
    use Position::*;
    let text = unix_lines(text);
    let starts = LineStarts::new(&text);
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    let (mut lists, mut position) = (0_usize, Top);
    let mut events = Parser::new(&text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let line = starts.line(range.start);
        let mut words_until = |end: TagEnd| {
            let inside = events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(end));
            words(&inside.collect::<Vec<_>>())
        };
        match event {
            Event::Start(Tag::List(_)) => lists += 1,
            Event::End(TagEnd::List(_)) => (lists, position) = (lists - 1, AmongLists),
            Event::Start(Tag::Item) => position = StartOfItem,
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if lists == 0 => {
                let label = words_until(TagEnd::Heading(HeadingLevel::H1));
                entries.extend((position != Top).then(|| Entry { line, label, depth: 0, link: String::new() }));
                position = if position == Top { Outside } else { BelowPartTitle };
            }
            Event::Start(Tag::Paragraph) if lists == 0 => {
                position = if position == BelowPartTitle { AmongLists } else { Outside };
            }
            Event::Start(Tag::Heading { .. }) | Event::Rule if position == Top => position = Outside,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => drop(words_until(TagEnd::CodeBlock)),
            Event::Start(Tag::Link { dest_url, link_type, .. }) => {
                let label = words_until(TagEnd::Link);
                let is_local = !dest_url.contains(':') && link_type != LinkType::Email;
                if position == StartOfItem || (is_local && (position == Outside || stands_alone(&text, range))) {
                    let depth = lists.saturating_sub(1).min(DEEPEST);
                    entries.push(Entry { line, label, depth, link: dest_url.into_string() });
                }
                position = if lists > 0 { AmongLists } else { position };
            }
            Event::Text(words) | Event::Code(words)
                if position == StartOfItem || is_broken_link(&text[range.start..], &words) =>
            {
                let help = "write `- [Title](file.md)`, or `(<my file.md>)` if the name has spaces; \
                    indent only below another entry";
                faults.push(Error::new("this is not a link to a chapter").help(help).at_line(line));
                position = if lists > 0 { AmongLists } else { position };
            }
            _ => {}
        }
    }
    faults.dedup();
    (entries, faults)
}

/// A link on a line of its own was meant as an entry, even where mdBook passes over it.
fn stands_alone(text: &str, link: Range<usize>) -> bool {
    let marks = [' ', '\t', '-', '*', '+'];
    let (before, after) = (text[..link.start].trim_end_matches(marks), text[link.end..].trim_start_matches(marks));
    (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'))
}

/// The parser hands over a bracket that closes no link by itself, and a line that is indented too far whole.
fn is_broken_link(source: &str, words: &str) -> bool {
    !source.starts_with('`') && (source.starts_with("](") || words.contains("]("))
}
