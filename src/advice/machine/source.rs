//! Points at the user's own lines and names.

use std::collections::BTreeSet;

use super::names::{self, Subscript};
use super::{ReadLoop, Walk};
use crate::profile::{Language, Loop};
use crate::text;
use crate::text::{Text, code, counted};

/// The line of a loop's `for` or `do`. Its first line may be that of code which the compiler moved into it.
pub(crate) fn own_line(code: &Loop) -> Option<u32> {
    let place = code.place.as_ref()?;
    let branch = code.facts.as_ref().map(|facts| facts.closing_branch);
    let line = code.listing.assembly.iter().find(|it| Some(it.address) == branch).and_then(|it| it.line);
    // Fortran's compilers may credit that branch to `end do`.
    let is_fortran = Language::of_file(&place.file) == Some(Language::Fortran);
    Some(line.filter(|line| !is_fortran && (place.first..=place.last).contains(line)).unwrap_or(place.first))
}

impl<'a> ReadLoop<'a> {
    /// The lines in the loop's own file that some instructions come from.
    pub(crate) fn lines(self, addresses: impl IntoIterator<Item = u64>) -> BTreeSet<u32> {
        let (addresses, file) = (BTreeSet::from_iter(addresses), self.code.place.as_ref().map(|it| it.file_name()));
        let found = self.code.listing.assembly.iter().filter(|it| addresses.contains(&it.address));
        found.filter(|it| it.file.is_none() || it.file.as_deref() == file).filter_map(|it| it.line).collect()
    }

    fn text_of(self, line: u32) -> Option<&'a str> {
        let (file, function) = (&self.code.place.as_ref()?.file, &self.input.context.report[self.code.function]);
        let excerpts = self.code.listing.source.iter().chain(&function.listing.source).filter(|it| it.file == *file);
        excerpts.flat_map(|it| &it.lines).find(|(number, _)| *number == line).map(|(_, text)| text.as_str())
    }

    /// ` on lines 9 and 12`, or nothing where the lines are not known.
    pub(crate) fn on_lines(self, addresses: impl IntoIterator<Item = u64>) -> Text {
        let lines: Vec<u32> = self.lines(addresses).into_iter().collect();
        match *lines {
            [] => Text::default(),
            [only] => text!(" on line {}", only.to_string()),
            [first, _, _, .., last] => text!(" on lines {} to {}", first.to_string(), last.to_string()),
            _ => text!(" on lines {}", Text::list(lines.iter().map(|line| line.to_string().into()))),
        }
    }

    /// `the loop on line 8`. Level 0 is this loop, 1 the one around it, and so on.
    pub(crate) fn loop_at(self, level: usize) -> Text {
        let around = |code: &&'a Loop| code.parent.map(|id| &self.input.context.report[id]);
        let line = |level| own_line(std::iter::successors(Some(self.code), around).nth(level)?);
        match (line(level).filter(|&first| level == 0 || Some(first) != line(0)), level) {
            (Some(line), _) => text!("the loop on line {}", line.to_string()),
            (None, 0) => "this loop".into(),
            (None, 1) => "the loop around it".into(),
            (None, _) => text!("the loop {} further out", counted(level, "level")),
        }
    }

    /// The names of the arrays of that form in the source, or else the number of streams. A stencil makes several
    /// streams of one array, but more names than streams would hold one that is not meant.
    pub(crate) fn arrays(self, walks: &[&Walk], form: Subscript) -> Text {
        let index = own_line(self.code).and_then(|line| names::loop_index(self.text_of(line)?));
        let lines = self.lines(walks.iter().map(|walk| walk.stream.instruction));
        let texts = lines.into_iter().filter_map(|line| self.text_of(line).zip(index));
        let found: BTreeSet<&str> =
            texts.flat_map(|(text, index)| names::arrays(text, index, form, self.input.is_fortran())).collect();
        match (1..=walks.len()).contains(&found.len()) {
            true => Text::list(found.into_iter().map(code)),
            false => counted(walks.len(), "array").into(),
        }
    }

    /// The variables that some instructions update; `None` unless each of their lines shows one.
    pub(crate) fn accumulators(self, addresses: impl IntoIterator<Item = u64>) -> Option<Vec<&'a str>> {
        let named = self.lines(addresses).into_iter().map(|line| names::accumulator(self.text_of(line)?));
        named.collect::<Option<BTreeSet<_>>>().filter(|names| !names.is_empty()).map(Vec::from_iter)
    }
}
