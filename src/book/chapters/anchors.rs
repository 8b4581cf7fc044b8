//! The ids of a page's headings and footnotes.

use std::collections::BTreeMap;

use pulldown_cmark::Event;

/// The ids that every page has.
const OF_THE_FRAME: [&str; 2] = ["page-content", "page-sidebar"];

/// Hands out ids, none of them twice. Each is kept with the number of times that it was asked for again.
#[derive(Debug)]
pub(crate) struct Anchors(BTreeMap<String, usize>);

impl Default for Anchors {
    fn default() -> Self {
        Self(OF_THE_FRAME.map(|id| (id.to_owned(), 0)).into())
    }
}

impl Anchors {
    /// A heading's id as GitHub and mdBook make it.
    pub(crate) fn of_heading(&mut self, heading: &str) -> String {
        let kept = heading.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        self.take(&if kept.is_empty() { "section".into() } else { kept.replace(' ', "-") })
    }

    /// `wanted`, with a number after it if it is taken.
    pub(crate) fn take(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while self.0.contains_key(&id) {
            let repeats = self.0.entry(wanted.to_owned()).or_default();
            *repeats += 1;
            id = format!("{wanted}-{repeats}");
        }
        self.0.insert(id.clone(), 0);
        id
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|id| !OF_THE_FRAME.contains(id))
    }
}

/// What some Markdown says, without its markup.
pub(crate) fn words<'a>(events: impl IntoIterator<Item = &'a Event<'a>>) -> String {
    let words = events.into_iter().filter_map(|event| match event {
        Event::Text(words) | Event::Code(words) => Some(words.as_ref()),
        Event::SoftBreak | Event::HardBreak => Some(" "),
        _ => None,
    });
    words.collect()
}
