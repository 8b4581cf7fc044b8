//! An edit as changed lines: how it is applied and shown.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use crate::advice::FixKind;
use crate::text::Text;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A change to one of the user's files that a program can make.
#[derive(Debug, Clone)]
pub(crate) struct Edit {
    pub kind: FixKind,
    /// A few words with no full stop, which tell alternatives apart: `Swap the loops on lines 8 and 9`.
    pub title: Text,
    /// Spelled as in [`Place::file`](crate::profile::Place::file).
    pub file: String,
    /// In order, and never empty.
    pub hunks: Vec<Hunk>,
    /// What the build needs and lacks, such as `-fopenmp-simd`.
    pub flags: Vec<String>,
    /// What must hold that the source does not show, as sentences. May be empty.
    pub assumes: Text,
    pub changes_rounding: bool,
    /// Its result could depend on the number of threads.
    pub is_threaded: bool,
    /// The unchanged lines near the hunks.
    pub(super) context: BTreeMap<u32, String>,
    /// The lines of the loops whose order, directives or variables it changes.
    pub(super) nest: Option<RangeInclusive<u32>>,
}

/// Lines have no line ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Hunk {
    /// The number of the first old line; without one, of the line that the new ones go before.
    pub first: u32,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DiffLine<'a> {
    /// With its number in the file as it is.
    Kept(u32, &'a str),
    Removed(u32, &'a str),
    Added(&'a str),
    /// Lines are left out here.
    Gap,
}

impl Hunk {
    pub(super) fn numbers(&self) -> Range<u32> {
        self.first..self.first + self.old.len() as u32
    }
}

impl Edit {
    /// The file's text after the edit, or `None` if it does not have the old lines.
    #[cfg(test)]
    pub(crate) fn apply(&self, text: &str) -> Option<String> {
        Self::apply_all(&[self], text)
    }

    /// The text after edits that were made for it; `None` if it does not have their old lines, or two of them clash.
    pub(crate) fn apply_all(edits: &[&Self], text: &str) -> Option<String> {
        let body = text.trim_start_matches(BYTE_ORDER_MARK);
        let lines: Vec<&str> = body.lines().collect();
        let is_there = |(number, old): (u32, &String)| lines.get((number as usize).wrapping_sub(1)) == Some(&&**old);
        for (position, edit) in edits.iter().enumerate() {
            let old = edit.hunks.iter().flat_map(|hunk| hunk.numbers().zip(&hunk.old));
            let fits = old.chain(edit.context.iter().map(|(&number, line)| (number, line))).all(is_there);
            if !fits || edits[..position].iter().any(|earlier| earlier.clashes_with(edit)) {
                return None;
            }
        }
        let line_end = if body.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let ended = if body.ends_with('\n') { body.to_owned() } else { format!("{body}{line_end}") };
        let mut edited: Vec<String> = ended.split_inclusive('\n').map(str::to_owned).collect();
        let mut hunks: Vec<&Hunk> = edits.iter().flat_map(|edit| &edit.hunks).collect();
        hunks.sort_by_key(|hunk| (hunk.first, hunk.old.len()));
        hunks.dedup();
        for hunk in hunks.into_iter().rev() {
            let start = hunk.first as usize - 1;
            edited.splice(start..start + hunk.old.len(), hunk.new.iter().map(|line| format!("{line}{line_end}")));
        }
        let edited = edited.concat();
        let cut = if body.ends_with('\n') { None } else { edited.strip_suffix(line_end) };
        Some(format!("{}{}", &text[..text.len() - body.len()], cut.unwrap_or(&edited)))
    }

    /// They change the same lines, or one changes loops in a way that the other has not reckoned with.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        let overlap = |one: &Hunk, other: &Hunk| one.first < other.numbers().end && other.first < one.numbers().end;
        let nests = self.nest.as_ref().zip(other.nest.as_ref());
        self.file == other.file
            && (nests.is_some_and(|(one, other)| one.start() <= other.end() && other.start() <= one.end())
                || self.hunks.iter().any(|one| other.hunks.iter().any(|other| overlap(one, other))))
    }

    /// The changed lines with a few around them.
    pub(crate) fn diff(&self) -> Vec<DiffLine<'_>> {
        let mut parts: Vec<(Range<u32>, Vec<DiffLine>)> = Vec::new();
        for hunk in &self.hunks {
            let removed = hunk.numbers().zip(&hunk.old).map(|(number, line)| DiffLine::Removed(number, line));
            parts.push((hunk.numbers(), removed.chain(hunk.new.iter().map(|line| DiffLine::Added(line))).collect()));
        }
        parts.extend(self.context.iter().map(|(&at, line)| (at..at + 1, vec![DiffLine::Kept(at, line)])));
        parts.sort_by_key(|(numbers, _)| (numbers.start, numbers.end));
        let (mut lines, mut end) = (Vec::new(), u32::MAX);
        for (numbers, part) in parts {
            lines.extend((numbers.start > end).then_some(DiffLine::Gap).into_iter().chain(part));
            end = numbers.end;
        }
        lines
    }
}

/// As a terminal shows it, with `-`, `+` or a space in front.
impl fmt::Display for DiffLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kept(_, line) => write!(f, " {line}"),
            Self::Removed(_, line) => write!(f, "-{line}"),
            Self::Added(line) => write!(f, "+{line}"),
            Self::Gap => write!(f, " ..."),
        }
    }
}
