//! Points at the user's own lines.

use std::collections::BTreeSet;

use super::ReadLoop;
use crate::advice::syntax::ParsedSource;
use crate::profile::{Language, Loop, Report};
use crate::text;
use crate::text::{Text, counted};

/// The line of a loop's `for` or `do`. Its first line may be that of code which the compiler moved into it.
pub(crate) fn own_line(report: &Report, code: &Loop) -> Option<u32> {
    let source = ParsedSource::around_loop(report, code);
    source.and_then(|source| Some(source.first_line_of(source.find_loop(code)?))).or_else(|| likely_line(code))
}

/// The same without the source, where its closing branch tells best.
pub(crate) fn likely_line(code: &Loop) -> Option<u32> {
    let place = code.place.as_ref()?;
    let line = code.closing_branch().and_then(|it| it.line);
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
        let report = self.input.context.report;
        let around = |code: &&'a Loop| code.parent.map(|id| &report[id]);
        let line = |level| own_line(report, std::iter::successors(Some(self.code), around).nth(level)?);
        match (line(level).filter(|&first| level == 0 || Some(first) != line(0)), level) {
            (Some(line), _) => text!("the loop on line {}", line.to_string()),
            (None, 0) => "this loop".into(),
            (None, 1) => "the loop around it".into(),
            (None, _) => text!("the loop {} further out", counted(level, "level")),
        }
    }
}
