//! The lines that speak to the preprocessor or the compiler. They are read apart, since they may stand anywhere.

use super::construct::{ByteRange, Dialect, words};

/// The first words of the pragmas that say how a loop is to run.
const FOR_LOOPS: [&str; 12] = [
    "omp",
    "acc",
    "GCC",
    "clang",
    "ivdep",
    "vector",
    "novector",
    "simd",
    "unroll",
    "nounroll",
    "loop_count",
    "prefetch",
];

#[derive(Debug, Clone)]
pub(crate) struct Directive {
    /// Whole lines, with the last line end.
    pub span: ByteRange,
    /// Where its words end, before any comment.
    pub end: usize,
    /// On one line: `omp parallel do` after any sentinel, but `#ifdef X` for the preprocessor.
    pub words: String,
}

impl Directive {
    pub(crate) fn is_for_preprocessor(&self) -> bool {
        self.words.starts_with('#')
    }

    /// It is OpenMP's, and has this word outside parentheses.
    pub(crate) fn has(&self, word: &str) -> bool {
        let mut outside = self.words.split(')').flat_map(|part| words(part.split('(').next().unwrap_or("")));
        self.words.starts_with("omp") && outside.any(|it| it == word)
    }

    /// It shares the iterations of a loop among threads.
    pub(crate) fn shares_loop(&self) -> bool {
        (self.has("for") || self.has("do")) && !self.has("end")
    }

    /// It starts threads, or gives work to them.
    pub(crate) fn is_for_threads(&self) -> bool {
        self.words.starts_with("acc") || (self.words.starts_with("omp") && (self.shares_loop() || !self.has("simd")))
    }

    pub(crate) fn end_of_word(&self, word: &str, text: &str) -> Option<usize> {
        let own = text[self.span.start..self.end].to_ascii_lowercase();
        own.find(&format!(" {word}")).map(|at| self.span.start + at + 1 + word.len())
    }

    /// Where its clauses of this name stand, with their parentheses.
    pub(crate) fn clauses(&self, name: &str, text: &str) -> Vec<ByteRange> {
        let own = text[self.span.start..self.end].to_ascii_lowercase();
        let clause = |(start, _): (usize, &str)| {
            let rest = &own[start + name.len()..];
            let mut depth = 0;
            let length = rest.find(|letter| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                depth == 0 && letter == ')'
            })?;
            let is_clause = rest.trim_start().starts_with('(') && !own[..start].ends_with(char::is_alphabetic);
            is_clause.then(|| self.span.start + start..self.span.start + start + name.len() + length + 1)
        };
        own.match_indices(name).filter_map(clause).collect()
    }
}

/// The directives of a text that ends in a line end, and that text with spaces in their place.
pub(super) fn take_out(text: &str, dialect: Dialect) -> (Vec<Directive>, String) {
    let (mut directives, mut rest) = (Vec::<Directive>::new(), String::with_capacity(text.len()));
    let mut is_continued = false;
    for line in text.split_inclusive('\n') {
        let (start, opening) = (rest.len(), opening(line, dialect));
        let Some((name, skipped)) = opening.or(is_continued.then_some((String::new(), 0))) else {
            rest.push_str(line);
            continue;
        };
        rest.push_str(&" ".repeat(line.len() - 1));
        rest.push('\n');
        let is_fortran = dialect.is_fortran() && name != "#";
        let comments: &[&str] = if is_fortran { &["!"] } else { &["//", "/*"] };
        let code = comments.iter().fold(&line[skipped..], |code, it| code.split(it).next().unwrap_or("")).trim_end();
        let has_mark = dialect == Dialect::FixedFortran && is_fortran && code.starts_with(|it| !" \t0".contains(it));
        let own = code.trim_matches([' ', '\t', '&', '+', '\\']);
        let own = if is_fortran { own.to_ascii_lowercase() } else { own.to_owned() };
        let end = start + skipped + code.len();
        match directives.last_mut().filter(|_| is_continued || has_mark) {
            Some(last) => (last.span.end, last.end, last.words) = (rest.len(), end, format!("{} {own}", last.words)),
            None => {
                let words = own.strip_prefix("pragma").map_or(format!("{name}{own}"), |it| it.trim_start().into());
                directives.push(Directive { span: start..rest.len(), end, words });
            }
        }
        is_continued = code.ends_with(if is_fortran { '&' } else { '\\' });
    }
    let matters = |it: &Directive| words(&it.words).next().is_some_and(|first| FOR_LOOPS.contains(&first));
    directives.retain(|it| it.is_for_preprocessor() || dialect.is_fortran() || matters(it));
    (directives, rest)
}

/// How a directive's words begin, and the length of what stands before them in the line.
fn opening(line: &str, dialect: Dialect) -> Option<(String, usize)> {
    let indent = line.len() - line.trim_start().len();
    let is_fixed = dialect == Dialect::FixedFortran;
    if line[indent..].starts_with('#') && !(is_fixed && indent == 5) {
        return Some(("#".into(), indent + 1));
    }
    let is_comment = line[indent..].starts_with('!') || (is_fixed && line.starts_with(['c', 'C', '*']));
    let sentinel = line.get(indent + 1..).filter(|_| dialect.is_fortran() && is_comment)?;
    let has = |it: &&str| sentinel.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it));
    let sentinel = ["$omp", "$acc", "dir$", "dec$", "gcc$", "$ "].into_iter().find(has)?;
    // A line that only OpenMP compiles is as doubtful as one under `#if`.
    let name = if sentinel == "$ " { "#$ ".into() } else { format!("{} ", sentinel.trim_matches('$')) };
    Some((name, indent + 1 + sentinel.len()))
}
