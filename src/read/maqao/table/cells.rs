//! The small languages inside cells: locations, levels, tree labels and names.

use std::borrow::Cow;

use crate::profile::symbol::demangle;
use crate::profile::{Level, Place};
use crate::read::maqao::number::{self, Range};
use crate::support::error::{Error, Result};

/// Undoes what word processors and mail programs do to spaces and dashes.
pub(crate) fn as_typed(text: Cow<'_, str>) -> Cow<'_, str> {
    [("\u{a0}", " "), (" –", " -"), (" —", " -")].into_iter().fold(text, |text, (styled, typed)| {
        if text.contains(styled) { text.replace(styled, typed).into() } else { text }
    })
}

/// `ams.c:3672-3675`, `src/ams.c: 3672 - 3675 [...]` or `ams.c:3672`.
pub(crate) fn place(text: &str) -> Option<Place> {
    let (file, lines) = without_more(text).rsplit_once(':')?;
    let (first, last) = lines.split_once(['-', '–']).unwrap_or((lines, lines));
    let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    let file = file.trim().replace('\\', "/");
    (!file.is_empty() && first.max(last) > 0).then(|| Place { file, first: first.min(last), last: first.max(last) })
}

/// A list such as `a.h:116-116,b.c:340-350`.
pub(crate) fn places(text: &str) -> Vec<Place> {
    text.split([',', '\n']).filter_map(place).collect()
}

/// Splits `exec - ams.c:3672-3675` into the module and the rest.
pub(crate) fn module_and_place(text: &str) -> (Option<&str>, &str) {
    let text = without_more(text);
    match text.split_once(" - ") {
        Some((module, rest)) => (Some(module), rest),
        None => text.strip_suffix(" -").map_or((None, text), |module| (Some(module), "")),
    }
}

/// `[...]` says that a loop has more regions than the one shown.
fn without_more(text: &str) -> &str {
    text.trim().trim_end_matches("[...]").trim_end_matches("[…]").trim_end()
}

/// `71` or `Loop 71`; a spreadsheet may have made it `71.0` or `2,584`.
pub(crate) fn loop_id(text: &str) -> Result<u32> {
    let digits = text.trim_start_matches("Loop").trim();
    let id = number::parse(digits, Range::Count).ok().flatten().map(|id| id as u32);
    id.ok_or_else(|| {
        Error::new(format!("`{}` is not a loop id", number::excerpt(text)))
            .help("every row below the header must be a loop; delete totals and notes")
    })
}

pub(crate) fn level(text: &str) -> Result<Level> {
    match text.to_ascii_lowercase().as_str() {
        "single" => Ok(Level::Single),
        "innermost" => Ok(Level::Innermost),
        "inbetween" | "in between" => Ok(Level::InBetween),
        "outermost" => Ok(Level::Outermost),
        _ => Err(Error::new(format!("`{}` is not a loop level", number::excerpt(text)))
            .help("levels are Single, Innermost, InBetween and Outermost; check that the row's cells are not shifted")),
    }
}

/// Takes the markers off a tree's first cell, and tells whether they show children.
pub(crate) fn unmark(text: &str) -> (&str, bool) {
    if let Some(leaf) = text.strip_prefix('○') {
        return (leaf.trim_start(), false);
    }
    // An encoding that lacks the markers turns them into question marks.
    let label = text.strip_prefix(['►', '▶', '▼', '?']).unwrap_or(text).trim_start();
    match label.strip_suffix(['+', '–']) {
        Some(label) if !label.trim_end_matches('+').ends_with("operator") || text.starts_with(['►', '▼']) => {
            (label.trim_end(), true)
        }
        _ => (label, text.starts_with(['►', '▶', '▼'])),
    }
}

pub(crate) struct LoopLabel<'a> {
    pub id: u32,
    pub place: Option<Place>,
    pub module: Option<&'a str>,
    pub has_gaps: bool,
}

/// `Loop 7 - ams.c:3662-3682 - exec [...]` or `Loop 7 -  - exec`; `None` for a function's name.
pub(crate) fn loop_label(label: &str) -> Option<LoopLabel<'_>> {
    let rest = without_more(label.strip_prefix("Loop ").or(label.strip_prefix("loop "))?);
    let (id, rest) = rest.split_once(" -").unwrap_or((rest, ""));
    let (location, module) = rest.rsplit_once(" - ").map_or((rest, None), |(place, module)| (place, Some(module)));
    Some(LoopLabel {
        id: id.parse().ok()?,
        place: place(location),
        module,
        has_gaps: without_more(label) != label.trim(),
    })
}

/// Demangles a name, and mends one that was cut inside an HTML entity.
pub(crate) fn function_name(name: &str) -> Cow<'_, str> {
    if let Some((start, entity)) = name.strip_suffix("...").and_then(|cut| cut.rsplit_once('&')) {
        let entities = [("amp", '&'), ("lt", '<'), ("gt", '>')];
        if let Some((_, meant)) = entities.iter().find(|(whole, _)| !entity.is_empty() && whole.starts_with(entity)) {
            return format!("{start}{meant}...").into();
        }
    }
    demangle(name).map_or(name.into(), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mends_and_demangles_names() {
        for (name, mended) in [
            ("f(Grid<double>&am...", "f(Grid<double>&..."),
            ("f(Grid&l...", "f(Grid<..."),
            ("f(Grid&, Cell...", "f(Grid&, Cell..."),
            ("_Z4stepi._omp_fn.0", "step(int)._omp_fn.0"),
            ("f", "f"),
        ] {
            assert_eq!(function_name(name), mended);
        }
    }

    #[test]
    fn takes_markers_off_but_not_operators() {
        assert_eq!(unmark("►operator++"), ("operator+", true));
        assert_eq!(unmark("○operator+"), ("operator+", false));
        assert_eq!(unmark("?operator+"), ("operator+", false));
        assert_eq!(unmark("▼main–"), ("main", true));
    }

    #[test]
    fn reads_labels_with_and_without_lines() {
        let label = loop_label("Loop 7 - a - b.c:3-9 - my-app [...]").unwrap();
        assert_eq!(
            (label.id, label.place.unwrap().to_string(), label.module),
            (7, "a - b.c:3-9".into(), Some("my-app"))
        );
        let label = loop_label("Loop 7 -  - app").unwrap();
        assert_eq!((label.place, label.module), (None, Some("app")));
    }
}
