//! Cuts a notes file at the values that the review page edits, so that its download keeps every other character.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use crate::support::error::Result;
use crate::support::files;

const EDITABLE: [&str; 4] = ["status", "owner", "ticket", "comment"];

/// The file is each slot's `before` and `written`, then `before_new` and `after_new`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Layout<'a> {
    slots: Vec<Slot<'a>>,
    /// New notes go between these two.
    before_new: &'a str,
    after_new: &'a str,
    /// The notes are written as `note = [{ … }]`, to which no `[[note]]` can be added.
    is_inline: bool,
    line_end: &'static str,
}

/// Where a value stands, or would stand.
#[derive(Serialize)]
struct Slot<'a> {
    before: &'a str,
    /// The position of its note.
    note: usize,
    key: &'static str,
    /// Empty if the note lacks the key.
    written: &'a str,
}

type Table = Spanned<BTreeMap<String, Spanned<Value>>>;

#[derive(Deserialize)]
struct File {
    note: Option<Spanned<Vec<Table>>>,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(text: &'a str) -> Result<Self> {
        let list = files::parse_toml::<File>(text)?.note;
        let inline = list.as_ref().map(Spanned::span).filter(|span| !text[span.start..].starts_with("[["));
        let tables = list.map(Spanned::into_inner).unwrap_or_default();

        let (mut slots, mut done) = (Vec::new(), 0);
        for (note, table) in tables.iter().map(Spanned::get_ref).enumerate() {
            let mut end = table.values().map(|value| value.span().end).max().unwrap_or(done);
            if inline.is_none() {
                // A comment stays on the line of the value that it follows.
                end += text[end..].find(['\r', '\n']).unwrap_or(text.len() - end);
            }
            let mut spans = EDITABLE.map(|key| (key, table.get(key).map_or(end..end, Spanned::span)));
            spans.sort_by_key(|(_, span)| span.start);
            for (key, span) in spans {
                slots.push(Slot { before: &text[done..span.start], note, key, written: &text[span.clone()] });
                done = span.end;
            }
        }
        let is_inline = inline.is_some();
        let new = inline.map_or(text.len(), |list| tables.last().map_or(list.start + 1, |last| last.span().end));
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(Self { slots, before_new: &text[done..new], after_new: &text[new..], is_inline, line_end })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::{damaged, seeded};

    const TABLES: &str = "# é\n[[note]] # a\nowner = 'b' # c\nitem = \"\"\"\n# d\"\"\" # e\n\n# f\n[[note]]\nrule = 1";
    const INLINE: &str = "note = [ # a\n  { item = 'b', status = 'done' }, # c\n]";

    /// The file with `mark` in each slot, and where new notes go.
    fn marked(text: &str, mark: fn(&str) -> String) -> String {
        let layout = Layout::of(text).unwrap();
        let slots: String = layout.slots.iter().map(|slot| slot.before.to_owned() + &mark(slot.written)).collect();
        slots + layout.before_new + &mark("") + layout.after_new
    }

    #[test]
    fn slots_lie_at_values_and_after_the_last_of_a_note() {
        for (text, expected) in [
            (
                TABLES,
                "# é\n[[note]] # a\nowner = <'b'> # c\nitem = \"\"\"\n# d\"\"\" # e<><><>\n\n# f\n[[note]]\nrule = 1<><><><><>",
            ),
            (INLINE, "note = [ # a\n  { item = 'b', status = <'done'><><><> }<>, # c\n]"),
            ("note = [] # a", "note = [<>] # a"),
            ("# a", "# a<>"),
        ] {
            assert_eq!(marked(text, |written| format!("<{written}>")), expected);
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_pieces_make_up_the_file(text in prop_oneof![damaged(TABLES), damaged(INLINE)]) {
            if crate::book::notes::parse(&text).is_ok() {
                prop_assert_eq!(marked(&text, str::to_owned), text);
            }
        }
    }
}
