//! Colours C, C++, Fortran and Rust.
//!
//! Excerpts start anywhere in a file and a site may hold a hundred thousand of them, so this is a small lexer that
//! knows comments, strings, numbers, directives and keywords, not a grammar.

use crate::profile::Language;
use crate::text::escape_html;

const C_KEYWORDS: &str = "alignas auto bool break case catch char class const constexpr continue default delete do \
    double else enum extern false float for goto if inline int long namespace new nullptr operator private public \
    register restrict return short signed size_t sizeof static struct switch template this throw true try typedef \
    typename union unsigned using virtual void volatile while";
const FORTRAN_KEYWORDS: &str = "allocatable allocate block call case character complex concurrent contains \
    contiguous continue cycle deallocate dimension do double elemental else elseif end enddo endif exit function if \
    implicit integer intent interface logical module none parameter pointer precision program pure real return \
    select subroutine target then type use where while";
const RUST_KEYWORDS: &str = "as bool break const continue crate else enum f32 f64 false fn for i32 i64 if impl in \
    let loop match mod move mut pub ref return self Self static struct super trait true type u32 u64 unsafe use usize \
    where while";

/// Highlights consecutive lines, remembering a block comment that is still open.
pub(crate) struct Highlighter {
    language: Option<Language>,
    in_comment: bool,
}

impl Highlighter {
    /// Without a language, the text is only escaped.
    pub(crate) fn new(language: Option<Language>) -> Self {
        Self { language, in_comment: false }
    }

    /// Appends one line, as HTML.
    pub(crate) fn line(&mut self, html: &mut String, line: &str) {
        let Some(language) = self.language else { return escape_html(html, line) };
        let mut rest = line;
        while !rest.is_empty() {
            let is_first = line[..line.len() - rest.len()].trim_end().is_empty();
            let (class, length) = self.token(language, rest, is_first);
            let (token, after) = rest.split_at(length);
            match class {
                Some(class) => {
                    html.extend(["<span class=\"", class, "\">"]);
                    escape_html(html, token);
                    html.push_str("</span>");
                }
                None => escape_html(html, token),
            }
            rest = after;
        }
    }

    /// The class and the length of the token that `text` starts with.
    fn token(&mut self, language: Language, text: &str, is_first: bool) -> (Option<&'static str>, usize) {
        let is_fortran = language == Language::Fortran;
        let length_of = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        if self.in_comment || (!is_fortran && text.starts_with("/*")) {
            let end = text.find("*/");
            self.in_comment = end.is_none();
            return (Some("com"), end.map_or(text.len(), |at| at + 2));
        }
        match text.chars().next().unwrap_or_default() {
            '#' if is_first => (Some("dir"), text.len()),
            '!' if is_fortran => {
                let is_directive = text.split_whitespace().next().is_some_and(|word| word.contains('$'));
                (Some(if is_directive { "dir" } else { "com" }), text.len())
            }
            '/' if !is_fortran && text.starts_with("//") => (Some("com"), text.len()),
            quote @ ('"' | '\'') if quote == '"' || language != Language::Rust => (Some("str"), quoted(text, quote)),
            '0'..='9' => (Some("num"), length_of(|c| c.is_alphanumeric() || c == '.' || c == '_')),
            c if is_word(c) => {
                let word = &text[..length_of(is_word)];
                (is_keyword(language, word).then_some("key"), word.len())
            }
            ' ' => (None, length_of(|c| c == ' ')),
            c => (None, c.len_utf8()),
        }
    }
}

/// Highlights a whole block.
pub(crate) fn highlight(language: Option<Language>, source: &str) -> String {
    let (mut html, mut highlighter) = (String::with_capacity(2 * source.len()), Highlighter::new(language));
    for line in source.lines() {
        highlighter.line(&mut html, line);
        html.push('\n');
    }
    html
}

fn is_keyword(language: Language, word: &str) -> bool {
    static KEYWORDS: std::sync::LazyLock<[Vec<&str>; 3]> = std::sync::LazyLock::new(|| {
        [C_KEYWORDS, FORTRAN_KEYWORDS, RUST_KEYWORDS].map(|words| words.split_whitespace().collect())
    });
    let [c, fortran, rust] = &*KEYWORDS;
    match language {
        Language::C | Language::Cpp => c.contains(&word),
        Language::Fortran => fortran.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)),
        Language::Rust => rust.contains(&word),
    }
}

/// The length of the string that `text` starts with; all of it if the string does not end on this line.
fn quoted(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn marked(language: Language, source: &str) -> String {
        highlight(Some(language), source).replace("<span class=\"", "[").replace("\">", " ").replace("</span>", "]")
    }

    #[test]
    fn knows_each_language() {
        assert_eq!(
            marked(Language::C, "for (a < 1.5) /* x\ny */ z2"),
            "[key for] (a &lt; [num 1.5]) [com /* x]\n[com y */] z2\n"
        );
        assert_eq!(marked(Language::Cpp, " #pragma omp simd"), " [dir #pragma omp simd]\n");
        assert_eq!(marked(Language::Fortran, "!$omp simd\nDO i ! 'x"), "[dir !$omp simd]\n[key DO] i [com ! 'x]\n");
        assert_eq!(marked(Language::Rust, "fn f<'a>() // x"), "[key fn] f&lt;'a&gt;() [com // x]\n");
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(256))]

        #[test]
        fn only_adds_spans(line in "[a-z0-9 /*!#'\"\\\\<>&é$.]{1,40}") {
            let mut escaped = String::new();
            escape_html(&mut escaped, &line);
            for language in [Language::C, Language::Fortran, Language::Rust] {
                let html = highlight(Some(language), &line);
                let text: String = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
                prop_assert_eq!(text, format!("{escaped}\n"));
            }
        }
    }
}
