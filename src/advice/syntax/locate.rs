//! From a loop of the machine code to its loop in the source.

use std::collections::BTreeMap;
use std::iter::successors;

use super::construct::{Construct, SyntaxKind};
use super::parsed::ParsedSource;
use crate::profile::{Listing, Loop, Report};

impl ParsedSource {
    /// The lines without a gap that a report holds around a loop, unless the file has changed since the build.
    pub(crate) fn around_loop(report: &Report, code: &Loop) -> Option<Self> {
        let loops = successors(Some(code), |it| it.parent.map(|id| &report[id])).take(report.loops.len());
        let listings = loops.map(|it| &it.listing).chain([&report[code.function].listing]);
        let place = code.place.as_ref()?;
        Some(Self::of_listings(listings, &place.file, place.first)?.calling(code))
    }

    pub(crate) fn of_listings<'a>(listings: impl Iterator<Item = &'a Listing>, file: &str, line: u32) -> Option<Self> {
        let excerpts = listings.flat_map(|it| &it.source).filter(|it| it.file == file && !it.is_newer);
        let lines: BTreeMap<u32, &str> = excerpts.flat_map(|it| &it.lines).map(|(at, text)| (*at, &**text)).collect();
        let first = (1..=line).rev().take_while(|at| lines.contains_key(at)).last()?;
        Self::new(file, first, (first..=u32::MAX).map_while(|at| lines.get(&at).copied()))
    }

    /// Notes the calls that the machine code of a loop makes.
    pub(crate) fn calling(mut self, code: &Loop) -> Self {
        let calls = code.facts.iter().flat_map(|facts| &facts.calls);
        self.called = calls.filter_map(|call| Some(call.name.as_ref()?.to_ascii_lowercase())).collect();
        self
    }

    pub(crate) fn first_line_of(&self, it: &Construct) -> u32 {
        self.line(it.span.start)
    }

    pub(crate) fn last_line_of(&self, it: &Construct) -> u32 {
        self.line(it.span.end.saturating_sub(1))
    }

    pub(crate) fn function_at(&self, line: u32) -> Option<&Construct> {
        let holds =
            |it: &&Construct| it.is_function() && (self.first_line_of(it)..=self.last_line_of(it)).contains(&line);
        self.root.all().filter(holds).last()
    }

    pub(crate) fn calls_on(&self, line: u32) -> impl Iterator<Item = &Construct> {
        self.assignments_on(line).flat_map(Construct::all).filter(|it| it.form == SyntaxKind::Call)
    }

    /// A compiler credits a statement of several lines to one of them.
    fn assignments_on(&self, line: u32) -> impl Iterator<Item = &Construct> {
        let holds = move |it: &Construct| (self.first_line_of(it)..=self.last_line_of(it)).contains(&line);
        self.root.all().filter(move |it| it.form == SyntaxKind::Assign && holds(it))
    }

    /// The assignment of whole arrays or sections from which Fortran's compiler has made a loop.
    pub(crate) fn array_statement(&self, code: &Loop) -> Option<&Construct> {
        let place = code.place.as_ref().filter(|_| self.is_fortran())?;
        let is_whole = |it: &&Construct| {
            let target = &it.parts[0];
            let is_name = target.form == SyntaxKind::Name && self.is_array(&target.word, it.span.start);
            (is_name || self.text_of(target).contains(':')) && place.last <= self.last_line_of(it)
        };
        self.assignments_on(place.first).find(is_whole)
    }

    /// Its first lines may be those of code that the compiler moved into it, so its closing branch tells best.
    pub(crate) fn find_loop(&self, code: &Loop) -> Option<&Construct> {
        let place = code.place.as_ref()?;
        let all = self.root.all().filter(|it| it.is_loop());
        let mut near: Vec<_> =
            all.filter(|it| self.first_line_of(it) <= place.last && place.first <= self.last_line_of(it)).collect();
        // Of several loops on one line, an innermost loop is the last.
        if !code.has_inner_loops() {
            near.reverse();
        }
        let closing =
            code.closing_branch().filter(|it| it.file.as_deref().is_none_or(|file| file == place.file_name()));
        let closes = |it: &&&Construct| {
            let header_end = it.header().map_or(it.span.start, |header| header.span.end);
            closing.and_then(|it| it.line).is_some_and(|line| {
                (self.first_line_of(it)..=self.line(header_end)).contains(&line)
                    || (self.is_fortran() && line == self.last_line_of(it))
            })
        };
        let is_alike = |it: &&&Construct| it.has_inner_loops() == code.has_inner_loops();
        let starts_inside = |it: &&&Construct| self.first_line_of(it) >= place.first;
        // The compiler has unrolled a loop that lies well inside the place, and the code is that of one around it.
        let is_unrolled = |it: &&&Construct| {
            place.first < self.first_line_of(it) && self.last_line_of(it) < place.last && !code.has_inner_loops()
        };
        let alike = || near.iter().filter(is_alike).filter(|it| !is_unrolled(it));
        let only = alike().next().filter(|_| alike().count() == 1);
        near.iter().find(closes).or_else(|| alike().find(starts_inside)).or(only).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unrolled_inner_loop_is_not_taken_for_the_loop_around_it() {
        let text = "for (int i = 0; i < n; i++) {\n  f(i);\n  for (int k = 0; k < 8; k++)\n    a[k] = 0;\n  g(i);\n}";
        let source = ParsedSource::new("a.c", 1, text.lines()).unwrap();
        let line = |first, last| {
            let code =
                Loop { place: Some(crate::profile::Place { file: "a.c".into(), first, last }), ..Loop::default() };
            source.find_loop(&code).map(|it| source.first_line_of(it))
        };
        assert_eq!([line(2, 4), line(2, 5)], [Some(3), None]);
    }
}
