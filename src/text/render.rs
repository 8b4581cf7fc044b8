//! [`Text`] as HTML, Markdown and plain text.

use std::fmt;

use super::{Basis, Target, Text};

/// A flat view of a text, which each format turns into its own markup.
enum Piece<'a> {
    Words(&'a str),
    Code(&'a str),
    Figure(Basis, &'a str),
    Link(Target, &'a Text),
}

impl Text {
    fn walk<'a>(&'a self, visit: &mut impl FnMut(Piece<'a>)) {
        match self {
            Self::Words(words) => visit(Piece::Words(words)),
            Self::Code(code) => visit(Piece::Code(code)),
            Self::Figure(basis, figure) => visit(Piece::Figure(*basis, figure)),
            Self::Link(target, label) => visit(Piece::Link(*target, label)),
            Self::Sequence(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Template(template, arguments) => {
                let mut arguments = arguments.iter();
                for literal in template.split('{') {
                    for (index, part) in literal.strip_prefix('}').unwrap_or(literal).split('`').enumerate() {
                        visit(if index % 2 == 0 { Piece::Words(part) } else { Piece::Code(part) });
                    }
                    arguments.next().into_iter().for_each(|argument| argument.walk(visit));
                }
            }
        }
    }

    /// `address` gives each link's address, or `None` to leave the label alone.
    pub(crate) fn html(&self, address: &dyn Fn(Target) -> Option<String>) -> String {
        let mut html = String::with_capacity(256);
        self.walk(&mut |piece| match piece {
            Piece::Words(words) => escape_html(&mut html, words),
            Piece::Code(code) => wrap_html(&mut html, "<code>", code, "</code>"),
            Piece::Figure(basis, figure) => wrap_html(&mut html, basis.opening_tag(), figure, "</span>"),
            Piece::Link(target, label) => match address(target) {
                Some(href) => {
                    wrap_html(&mut html, "<a href=\"", &href, "\">");
                    html.extend([&label.html(address), "</a>"]);
                }
                None => html.push_str(&label.html(address)),
            },
        });
        html
    }

    /// GitHub's Markdown, on one line and safe in a table cell.
    pub(crate) fn markdown(&self, address: &dyn Fn(Target) -> Option<String>) -> String {
        let mut markdown = String::new();
        self.walk(&mut |piece| match piece {
            Piece::Words(words) | Piece::Figure(_, words) => escape_markdown(&mut markdown, words),
            Piece::Code(code) => markdown.push_str(&code_span(code)),
            Piece::Link(target, label) => match address(target) {
                Some(href) => markdown.extend(["[", &label.markdown(address), "](<", &href, ">)"]),
                None => markdown.push_str(&label.markdown(address)),
            },
        });
        markdown
    }

    /// Plain text with its code in backticks, as a file stores it.
    pub(crate) fn with_backticks(&self) -> String {
        let mut plain = String::new();
        self.walk(&mut |piece| match piece {
            Piece::Words(words) | Piece::Figure(_, words) => plain.push_str(words),
            Piece::Code(code) => plain.extend(["`", code, "`"]),
            Piece::Link(_, label) => plain.push_str(&label.with_backticks()),
        });
        plain.replace(char::is_control, " ")
    }
}

/// Plain text.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plain = String::new();
        self.walk(&mut |piece| match piece {
            Piece::Words(words) | Piece::Code(words) | Piece::Figure(_, words) => plain.push_str(words),
            Piece::Link(_, label) => plain.push_str(&label.to_string()),
        });
        // A name must not be able to steer a terminal.
        f.pad(&plain.replace(char::is_control, " "))
    }
}

impl Basis {
    fn opening_tag(self) -> &'static str {
        match self {
            Self::Profiled => "<span class=\"profiled\">",
            Self::Estimated => "<span class=\"estimated\">",
            Self::Measured => "<span class=\"measured\">",
            Self::MeasuredSlower => "<span class=\"measured slower\">",
            Self::Tried => "<span class=\"measured tried\">",
            Self::TriedEven => "<span class=\"measured tried even\">",
            Self::TriedSlower => "<span class=\"measured tried slower\">",
        }
    }
}

fn wrap_html(html: &mut String, before: &str, text: &str, after: &str) {
    html.push_str(before);
    escape_html(html, text);
    html.push_str(after);
}

/// Appends `text`, safe between tags and inside a double-quoted attribute.
pub fn escape_html(html: &mut String, mut text: &str) {
    let is_markup = |byte: u8| matches!(byte, b'&' | b'<' | b'>' | b'"' | 0);
    // Most text has none, and a search that does not stop early is vectorized.
    let has_markup = text.bytes().fold(false, |found, byte| found | is_markup(byte));
    while has_markup && let Some(at) = text.bytes().position(is_markup) {
        html.push_str(&text[..at]);
        html.push_str(match text.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            _ => "\u{fffd}",
        });
        text = &text[at + 1..];
    }
    html.push_str(text);
}

/// Appends `text` so that Markdown shows it as it is, on one line.
pub(crate) fn escape_markdown(markdown: &mut String, text: &str) {
    for c in text.chars() {
        if "\\`*_[]<>|&~#$@".contains(c) {
            markdown.push('\\');
        }
        markdown.push(if c.is_control() { ' ' } else { c });
    }
}

fn code_span(code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    // A table cell ends at a bar even inside a code span.
    let code = code.replace('|', "\\|").replace(char::is_control, " ");
    format!("{fence}{padding}{code}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use crate::text;
    use crate::text::{Target, Text, code, estimate};

    #[test]
    fn arguments_stay_text_in_every_format() {
        let name = "a|b<T>`{}`".to_owned();
        let sentence = text!("{} in {}: try `-O3`", name.clone(), code(name).linked(Target::Rule("x")));
        let address = |_| Some("x.html".to_owned());
        assert_eq!(sentence.to_string(), "a|b<T>`{}` in a|b<T>`{}`: try -O3");
        assert_eq!(
            sentence.html(&address),
            "a|b&lt;T&gt;`{}` in <a href=\"x.html\"><code>a|b&lt;T&gt;`{}`</code></a>: try <code>-O3</code>"
        );
        assert_eq!(sentence.markdown(&address), r"a\|b\<T\>\`{}\` in [`` a\|b<T>`{}` ``](<x.html>): try `-O3`");
    }

    #[test]
    fn lists_and_estimates_read_as_prose() {
        assert_eq!(Text::list(["a", "b", "c"].map(Text::from)).to_string(), "a, b and c");
        assert_eq!(Text::list([Text::from("a")]).to_string(), "a");
        assert_eq!(estimate(1.0, 2.0).html(&|_| None), "<span class=\"estimated\">1.0 to 2.0 s</span>");
    }
}
