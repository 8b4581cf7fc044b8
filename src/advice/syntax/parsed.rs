//! A file, or some lines of one, with its tree.

use std::cell::OnceCell;
use std::rc::Rc;

use super::construct::{ByteRange, Construct, Dialect, SyntaxKind, words};
use super::directive::{self, Directive};
use super::name_index::NameIndex;
use super::{c, fortran, trees};

/// A longer text is not read.
const MOST_BYTES: usize = 4 << 20;

pub(crate) struct ParsedSource {
    /// Every line ends in a line feed alone.
    pub text: String,
    pub dialect: Dialect,
    pub root: Rc<Construct>,
    pub directives: Vec<Directive>,
    pub first_line: u32,
    /// The functions that the machine code calls, which tells some of Fortran's calls from arrays.
    pub called: Vec<String>,
    line_starts: Vec<usize>,
    names: OnceCell<NameIndex>,
}

impl ParsedSource {
    pub(crate) fn new<'a>(file: &str, first_line: u32, lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let dialect = Dialect::of_file(file)?;
        let text: String = lines.flat_map(|line| [line.trim_start_matches('\u{feff}'), "\n"]).collect();
        let (directives, code) = directive::take_out(Some(&text).filter(|it| it.len() <= MOST_BYTES)?, dialect);
        let (grammar, mut code) = match dialect {
            Dialect::C if !file.ends_with(".h") => (tree_sitter_c::LANGUAGE, code),
            Dialect::C | Dialect::Cpp => (tree_sitter_cpp::LANGUAGE, code),
            Dialect::FreeFortran => (tree_sitter_fortran::LANGUAGE, code),
            Dialect::FixedFortran => (tree_sitter_fortran::LANGUAGE, fortran::free_form(&code)),
        };
        // An excerpt may stop inside a function, which is read only if it is closed.
        let open = code.matches('{').count().saturating_sub(code.matches('}').count());
        code.push_str(&if dialect.is_fortran() { "end\n".into() } else { "}".repeat(open + 1) });
        let read = if dialect.is_fortran() { fortran::read } else { c::read };
        let root = trees::parse(grammar.into(), &code, |node| {
            let mut root = read(node, &code);
            cut_off(&mut root, text.len());
            root
        })?;
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Some(Self {
            text,
            dialect,
            root,
            directives,
            first_line,
            called: Vec::new(),
            line_starts,
            names: OnceCell::new(),
        })
    }

    pub(crate) fn is_fortran(&self) -> bool {
        self.dialect.is_fortran()
    }

    pub(crate) fn text_of(&self, it: &Construct) -> &str {
        &self.text[it.span.clone()]
    }

    pub(crate) fn line(&self, at: usize) -> u32 {
        self.first_line + self.line_starts.partition_point(|&start| start <= at) as u32 - 1
    }

    /// The whole lines that some bytes lie in, with the last line end.
    pub(crate) fn whole_lines(&self, span: &ByteRange) -> ByteRange {
        let start_after = |at: usize| self.line_starts.partition_point(|&start| start <= at);
        let end = self.line_starts.get(start_after(span.end.saturating_sub(1).max(span.start)));
        self.line_starts[start_after(span.start) - 1]..end.copied().unwrap_or(self.text.len())
    }

    pub(crate) fn starts_line(&self, it: &Construct) -> bool {
        self.text[self.whole_lines(&it.span).start..it.span.start].trim().is_empty()
    }

    /// Its lines hold nothing else but comments.
    pub(crate) fn has_own_lines(&self, it: &Construct) -> bool {
        let rest = self.text[it.span.end..self.whole_lines(&it.span).end].trim();
        let is_comment =
            rest.starts_with("//") || rest.starts_with('!') || (rest.starts_with("/*") && rest.ends_with("*/"));
        self.starts_line(it) && (rest.is_empty() || is_comment)
    }

    /// The constructs that hold a byte, the outermost first.
    pub(super) fn holding(&self, at: usize) -> impl Iterator<Item = &Construct> {
        std::iter::successors(Some(&*self.root), move |it| it.parts.iter().find(|part| part.span.contains(&at)))
    }

    /// The constructs that hold this one, the nearest first, up to its function.
    pub(crate) fn around(&self, it: &Construct) -> Vec<&Construct> {
        let mut around: Vec<_> = self.holding(it.span.start).take_while(|other| !std::ptr::eq(*other, it)).collect();
        around.reverse();
        around.truncate(around.iter().position(|it| it.is_function()).map_or(usize::MAX, |position| position + 1));
        around
    }

    pub(crate) fn loops_around(&self, it: &Construct) -> Vec<&Construct> {
        self.around(it).into_iter().filter(|it| it.is_loop()).collect()
    }

    pub(crate) fn function_around(&self, it: &Construct) -> Option<&Construct> {
        self.around(it).pop().filter(|it| it.is_function())
    }

    /// The definitions of the functions of this name.
    pub(crate) fn functions(&self, name: &str) -> Vec<&Construct> {
        let found = self.root.all_but(|it| it.form == SyntaxKind::Block || it.is_loop());
        found.filter(|it| it.is_function() && it.word == name).collect()
    }

    pub(super) fn names(&self) -> &NameIndex {
        self.names.get_or_init(|| NameIndex::of(&self.root))
    }

    /// What declares a name as it is seen from a byte, the nearest first. Fields and globals come last.
    pub(crate) fn declarations<'a>(&'a self, name: &str, at: usize) -> impl Iterator<Item = &'a Construct> {
        let declares = self.names().declares(name);
        let scopes = Vec::from_iter(self.holding(at)).into_iter().rev().flat_map(|scope| &scope.parts);
        let near = scopes
            .filter(move |it| declares(it))
            .flat_map(|it| it.all_but(|it| it.form != SyntaxKind::Sequence))
            .filter(move |it| it.span.start <= at);
        let is_scope = |it: &Construct| it.is_function() || it.is_loop() || it.form == SyntaxKind::Block;
        let far = self.root.all_but(move |it| is_scope(it) || !declares(it));
        near.chain(far).filter(move |it| it.word == name && it.variable().is_some())
    }

    /// The parameters and the body of a macro.
    pub(crate) fn macro_named(&self, name: &str) -> Option<(&str, &str)> {
        let definitions = self.directives.iter().filter_map(|it| it.words.strip_prefix("#define")).map(str::trim_start);
        let rest = &definitions.filter(|it| words(it).next() == Some(name)).find_map(|it| it.strip_prefix(name))?;
        rest.strip_prefix('(').map_or(Some(("", rest)), |rest| rest.split_once(')'))
    }

    pub(crate) fn directives_in(&self, span: ByteRange) -> impl Iterator<Item = &Directive> {
        self.directives.iter().filter(move |it| span.contains(&it.span.start))
    }

    fn has_no_code(&self, span: ByteRange) -> bool {
        self.text[span].lines().all(|line| self.dialect.has_no_code(line))
    }

    /// The directives that apply to a statement, the nearest first, with those for the preprocessor among them.
    pub(crate) fn directives_before(&self, it: &Construct) -> Vec<&Directive> {
        let (mut before, mut start) = (Vec::new(), it.span.start);
        for directive in self.directives.iter().rev().filter(|directive| directive.span.end <= it.span.start) {
            if !self.has_no_code(directive.span.end..start) || directive.has("end") || directive.has("barrier") {
                break;
            }
            before.push(directive);
            start = directive.span.start;
        }
        before.truncate(before.iter().rposition(|it| !it.is_for_preprocessor()).map_or(0, |last| last + 1));
        before
    }

    /// The `!$omp end` that follows a statement.
    pub(crate) fn end_directive(&self, it: &Construct) -> Option<&Directive> {
        let end = self.whole_lines(&it.span).end;
        let next = self.directives.iter().find(|it| it.span.start >= end)?;
        Some(next).filter(|it| it.has("end") && self.has_no_code(end..it.span.start))
    }
}

/// A statement that only the added ending closes is not known to its end.
fn cut_off(it: &mut Construct, end: usize) {
    if it.span.end > end {
        it.span = it.span.start.min(end)..end;
        if !it.is_function() && it.form != SyntaxKind::Block {
            it.form = SyntaxKind::Opaque;
        }
        it.parts.iter_mut().for_each(|part| cut_off(part, end));
    }
}
