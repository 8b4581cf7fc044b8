//! An edit while it is being written: replaced bytes, which end up as changed lines.

use std::collections::BTreeMap;

use super::hunk::{Edit, Hunk};
use crate::advice::FixKind;
use crate::advice::syntax::{ArrayUse, ByteRange, Construct, Dialect, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::{Text, code};

/// The unchanged lines that an edit keeps on each side of a change.
const CONTEXT: u32 = 2;
const FIXED_FORM_WIDTH: usize = 72;
const FREE_FORM_WIDTH: usize = 132;

#[derive(Clone)]
pub(super) struct Rewrite<'a> {
    pub source: &'a ParsedSource,
    pub kind: FixKind,
    pub title: Text,
    pub flags: Vec<String>,
    pub assumptions: Vec<Text>,
    pub changes_rounding: bool,
    pub is_threaded: bool,
    /// The loop whose order, directives or variables it changes.
    pub nest: Option<&'a Construct>,
    changes: Vec<(ByteRange, String)>,
    new_names: Vec<String>,
}

/// A piece of a text with some of its spans replaced. Of two that overlap, the first counts.
pub(super) fn replaced(text: &str, piece: ByteRange, mut changes: Vec<(ByteRange, String)>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
    let (mut result, mut at) = (String::new(), piece.start);
    for (span, new) in changes {
        if at <= span.start && span.end <= piece.end {
            result.extend([&text[at..span.start], &new]);
            at = span.end;
        }
    }
    result + &text[at..piece.end]
}

/// Fixed form gives a meaning to the first columns, so its lines stay as they are.
pub(super) fn indented(source: &ParsedSource, line: &str, deeper: &str) -> String {
    let stays = source.dialect == Dialect::FixedFortran || line.trim().is_empty();
    format!("{}{line}", if stays { "" } else { deeper })
}

impl<'a> Rewrite<'a> {
    pub(super) fn new(source: &'a ParsedSource, kind: FixKind, title: Text, nest: Option<&'a Construct>) -> Self {
        let (flags, assumptions, changes, new_names, changes_rounding, is_threaded) = Default::default();
        Self { source, kind, title, flags, assumptions, changes_rounding, is_threaded, nest, changes, new_names }
    }

    pub(super) fn replace(&mut self, span: ByteRange, new: impl Into<String>) {
        self.changes.push((span, new.into()));
    }

    pub(super) fn insert(&mut self, at: usize, new: impl Into<String>) {
        self.replace(at..at, new);
    }

    /// A name like this one that the text does not use.
    pub(super) fn new_name(&mut self, wish: &str) -> String {
        let taken = || words(&self.source.text).chain(self.new_names.iter().map(String::as_str));
        let numbered = (2..).map(|number| format!("{wish}{number}"));
        let mut names = [wish.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| !taken().any(|it| it.eq_ignore_ascii_case(name))).unwrap_or_default();
        self.new_names.push(name.clone());
        name
    }

    /// The blanks that put a new statement under this one.
    pub(super) fn indent(&self, it: &Construct) -> String {
        let before = &self.source.text[self.source.whole_lines(&it.span).start..it.span.start];
        before.chars().map(|letter| if letter == '\t' { letter } else { ' ' }).collect()
    }

    /// By how much a loop indents its body.
    pub(super) fn indent_step(&self, it: &Construct) -> String {
        let inside = it.body().iter().find(|it| self.source.starts_line(it)).map(|it| self.indent(it));
        let step = inside.as_ref().and_then(|inside| inside.strip_prefix(&self.indent(it)));
        step.unwrap_or(if self.source.is_fortran() { "  " } else { "    " }).to_owned()
    }

    /// The lines of a loop with its directives; `None` if no lines can be put around them.
    pub(super) fn extent(&self, it: &Construct) -> Option<ByteRange> {
        let source = self.source;
        let (lines, before) = (source.whole_lines(&it.span), source.directives_before(it));
        let collapses = |outer: &&Construct| source.directives_before(outer).iter().any(|it| it.has("collapse"));
        let is_free = source.has_own_lines(it)
            && it.header().is_none_or(|header| !header.shares_end)
            && !before.iter().any(|it| it.is_for_preprocessor())
            && !source
                .loops_around(it)
                .iter()
                .any(|outer| collapses(outer) && outer.header().is_some() && outer.body().len() == 1);
        let end = source.end_directive(it).filter(|_| before.iter().any(|it| it.has("do") || it.has("simd")));
        let end = end.filter(|end| end.has("do") || end.has("simd"));
        is_free.then(|| before.last().map_or(lines.start, |it| it.span.start)..end.map_or(lines.end, |it| it.span.end))
    }

    /// Puts lines around a loop. C gets braces where it needs them.
    pub(super) fn surround(&mut self, it: &Construct, before: &[String], after: &[String]) -> Option<()> {
        let (extent, indent) = (self.extent(it)?, self.indent(it));
        let is_braced = |parent: &&Construct| parent.form == SyntaxKind::Block && parent.span != it.span;
        let needs_braces = !self.source.is_fortran() && !self.source.around(it).first().is_some_and(is_braced);
        let lines = |lines: Vec<&str>| String::from_iter(lines.iter().map(|line| format!("{indent}{line}\n")));
        let brace = |brace| needs_braces.then_some(brace).into_iter();
        self.insert(extent.start, lines(brace("{").chain(before.iter().map(String::as_str)).collect()));
        self.insert(extent.end, lines(after.iter().map(String::as_str).chain(brace("}")).collect()));
        Some(())
    }

    /// Puts a directive just before a loop.
    pub(super) fn direct(&mut self, it: &Construct, directive: &str) -> Option<()> {
        let indent = if self.source.dialect == Dialect::FreeFortran { self.indent(it) } else { String::new() };
        self.extent(it).or_else(|| self.only_starts_line(it))?;
        self.insert(self.source.whole_lines(&it.span).start, format!("{indent}{directive}\n"));
        Some(())
    }

    /// A loop of C whose last line goes on, as with the brace of the loop around it.
    fn only_starts_line(&self, it: &Construct) -> Option<ByteRange> {
        (!self.source.is_fortran() && self.source.starts_line(it) && !self.source.has_own_lines(it))
            .then(|| it.span.clone())
    }

    /// Notes what a dependence test on these uses has taken for granted.
    pub(super) fn rely_on(&mut self, uses: &Uses) {
        let listed = |names: Vec<String>| Text::list(names.into_iter().map(code));
        let separator = if self.source.is_fortran() { "%" } else { "." };
        let written = uses.arrays.iter().filter(|it| it.is_write && it.through.is_none());
        let mut written: Vec<String> = written.map(|it| it.path.join(separator)).collect();
        written.sort();
        written.dedup();
        let is_flat = uses.arrays.iter().any(|it| it.is_write && it.is_flattened());
        let mut arrays = uses.arrays.iter().filter(|it| !it.subscripts.is_empty());
        let may_overlap = arrays.any(|it| self.may_be_pointer(it));
        if may_overlap && !written.is_empty() {
            let (verb, names) = (if written.len() == 1 { "overlaps" } else { "overlap" }, listed(written));
            self.assumptions.push(text!("{} {} nothing else that the loop uses.", names, verb));
        }
        self.assumptions.extend(is_flat.then(|| "No subscript runs past the end of its row.".into()));
        let trusted = Vec::from_iter(uses.trusted.iter().filter(|name| !uses.writes(name)).cloned());
        if !trusted.is_empty() {
            let what = if trusted.len() == 1 { "is an array, or has" } else { "are arrays, or have" };
            self.assumptions.push(text!("{} {} no side effects.", listed(trusted), what));
        }
    }

    /// Fortran forbids that the arrays which a procedure is given overlap, and C does not.
    fn may_be_pointer(&self, array: &ArrayUse) -> bool {
        let (source, name) = (self.source, &array.path[0]);
        let declared = source.declarations(name, array.at).next();
        let variable = declared.and_then(Construct::variable);
        if source.is_fortran() {
            return array.path.len() > 1 || variable.is_some_and(|it| it.type_name.contains("pointer"));
        }
        let function = declared.and_then(|it| source.function_around(it));
        array.path.len() > 1
            || variable.is_none_or(|it| it.is_pointer || it.extent.is_none())
            || function.is_some_and(|it| matches!(&it.form, SyntaxKind::Function(names) if names.contains(name)))
    }

    /// `None` if it changes nothing.
    pub(super) fn finish(self, file: &str) -> Option<Edit> {
        let source = self.source;
        let edited = replaced(&source.text, 0..source.text.len(), self.changes);
        let old: Vec<&str> = source.text.lines().collect();
        let patch = diffy::DiffOptions::new().set_context_len(old.len()).create_patch(&source.text, &edited);
        let (mut hunks, mut number) = (Vec::<Hunk>::new(), source.first_line);
        for line in patch.hunks().iter().flat_map(|it| it.lines()) {
            if !matches!(line, diffy::Line::Context(_)) && hunks.last().is_none_or(|last| last.numbers().end < number) {
                hunks.push(Hunk { first: number, old: Vec::new(), new: Vec::new() });
            }
            match *line {
                diffy::Line::Context(_) => number += 1,
                diffy::Line::Delete(line) => {
                    hunks.last_mut()?.old.push(line.trim_end_matches('\n').into());
                    number += 1;
                }
                diffy::Line::Insert(line) => {
                    hunks.last_mut()?.new.extend(wrapped(line.trim_end_matches('\n'), source.dialect)?)
                }
            }
        }
        let near = hunks.iter().flat_map(|it| it.first.saturating_sub(CONTEXT)..it.numbers().end + CONTEXT);
        let kept = near.filter(|number| !hunks.iter().any(|it| it.numbers().contains(number)));
        let text_of = |number: u32| old.get(number.checked_sub(source.first_line)? as usize);
        let context: BTreeMap<_, _> =
            kept.filter_map(|number| Some((number, (*text_of(number)?).to_owned()))).collect();
        (!hunks.is_empty()).then(|| Edit {
            kind: self.kind,
            title: self.title,
            file: file.to_owned(),
            hunks,
            flags: self.flags,
            assumes: Text::join(self.assumptions, " "),
            changes_rounding: self.changes_rounding,
            is_threaded: self.is_threaded,
            context,
            nest: self.nest.map(|it| source.first_line_of(it)..=source.last_line_of(it)),
        })
    }
}

/// Fortran's lines have a limit. `None` if there is no place to break one.
fn wrapped(line: &str, dialect: Dialect) -> Option<Vec<String>> {
    let is_directive = line.trim_start().get(1..5).is_some_and(|it| it.eq_ignore_ascii_case("$omp"));
    let (width, ending, opening) = match (dialect, is_directive) {
        _ if dialect.has_no_code(line) && !is_directive => return Some(vec![line.into()]),
        (Dialect::C | Dialect::Cpp, _) => return Some(vec![line.into()]),
        (Dialect::FreeFortran, true) => (FREE_FORM_WIDTH, " &", "!$omp& "),
        (Dialect::FreeFortran, false) => (FREE_FORM_WIDTH, " &", "    & "),
        (Dialect::FixedFortran, true) => (FIXED_FORM_WIDTH, "", "!$omp& "),
        (Dialect::FixedFortran, false) => (FIXED_FORM_WIDTH, "", "     &    "),
    };
    let (mut lines, mut rest) = (Vec::new(), line.to_owned());
    loop {
        // A tab in the first columns counts as six.
        let width = width - if rest.starts_with('\t') { 5 } else { 0 };
        let start = rest.len() - rest.trim_start().len() + opening.len() + 1;
        let mark = rest.match_indices(['!', '\'', '"']).find(|&(at, _)| at >= start);
        if mark.filter(|&(_, mark)| mark == "!").map_or(rest.len(), |(at, _)| at) <= width {
            return Some(lines.into_iter().chain([rest]).collect());
        }
        let last = mark.map_or(width, |(at, _)| at.min(width)) - ending.len();
        let at =
            rest.match_indices([' ', ',', '+', ')']).map(|(at, _)| at + 1).rfind(|&at| start < at && at <= last)?;
        lines.push(format!("{}{ending}", rest[..at].trim_end()));
        rest = format!("{opening}{}", rest[at..].trim_start());
    }
}
