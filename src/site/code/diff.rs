//! Changed lines, with the numbers that they have in the user's file.

use std::fmt::Write;

use tera::Value;

use super::highlight::Highlighter;
use super::source::{common_indent, push_wrapping};
use crate::advice::DiffLine;
use crate::profile::Language;
use crate::text::{escape_html, number};

/// The rest is counted, not shown.
const MOST_LINES: usize = 400;

/// A unified diff of any number of files, for the `diff` component.
pub(crate) fn diff(patch: &str) -> Value {
    let mut files: Vec<(&str, Vec<DiffLine<'_>>)> = Vec::new();
    let (mut lines, mut next) = (patch.lines().peekable(), None);
    while let Some(line) = lines.next() {
        if let Some(header) = lines.next_if(|after| line.starts_with("--- ") && after.starts_with("+++ ")) {
            let path = header["+++ ".len()..].split('\t').next().unwrap_or_default();
            files.push((path.strip_prefix("b/").unwrap_or(path), Vec::new()));
            next = None;
        } else if let Some((_, found)) = files.last_mut() {
            if let Some(range) = line.strip_prefix("@@ -") {
                next = range.split([',', ' ']).next().and_then(|first| first.parse::<u32>().ok());
                found.extend((!found.is_empty()).then_some(DiffLine::Gap));
            } else if let Some(number) = next {
                // Editors strip the space that is all of an empty line.
                let (sign, text) = line.split_at_checked(1).unwrap_or((if line.is_empty() { " " } else { "" }, ""));
                found.extend(match sign {
                    " " => Some(DiffLine::Kept(number, text)),
                    "-" => Some(DiffLine::Removed(number, text)),
                    "+" => Some(DiffLine::Added(text)),
                    _ => None,
                });
                next = Some(number.saturating_add(u32::from(matches!(sign, " " | "-"))));
            }
        }
    }
    let (mut html, mut room) = (String::new(), MOST_LINES);
    for (file, lines) in &files {
        write_file(&mut html, file, lines, &mut room);
    }
    Value::safe_string(&html)
}

/// The same for the lines of one file.
pub(crate) fn diff_of(file: &str, lines: &[DiffLine<'_>]) -> Value {
    let mut html = String::new();
    write_file(&mut html, file, lines, &mut { MOST_LINES });
    Value::safe_string(&html)
}

fn write_file(html: &mut String, file: &str, lines: &[DiffLine<'_>], room: &mut usize) {
    html.push_str("<span class=\"line file\">");
    escape_html(html, file);
    html.push_str("\n</span>");
    let (shown, rest) = lines.split_at(lines.len().min(*room));
    *room -= shown.len();
    let parts = shown.iter().map(|line| match *line {
        DiffLine::Kept(number, text) => ("span", Some(number), ' ', text),
        DiffLine::Removed(number, text) => ("del", Some(number), '-', text),
        DiffLine::Added(text) => ("ins", None, '+', text),
        DiffLine::Gap => ("span", None, '⋮', ""),
    });
    let indent = common_indent(parts.clone().map(|(.., text)| text));
    let mut highlighter = Highlighter::new(Language::of_file(file));
    for (tag, number, sign, text) in parts {
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        write!(html, "<{tag} class=\"line\"><i>{number}</i><b>{sign}</b>").expect("a string takes any text");
        push_wrapping(html, &mut highlighter, text.get(indent..).unwrap_or_default());
        html.extend(["</", tag, ">"]);
    }
    if !rest.is_empty() {
        html.extend(["<span class=\"line file\">And ", &number::grouped(rest.len()), " more lines.\n</span>"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line as its tag and its text.
    fn shown(patch: &str) -> Vec<String> {
        let html = diff(patch).to_string().replace("<ins", "ins<").replace("<del", "del<");
        let text = |line: &str| line.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)).collect::<String>();
        html.lines().map(text).filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn lines_keep_their_numbers_in_every_file_and_hunk() {
        let patch = "diff --git a b\n--- a/a.c\t2026\n+++ b/a.c\t2026\n@@ -7,3 +7,3 @@\n   x;\n\n-  --y;\n+  y--;\n\
            @@ -20 +20 @@\n-  z;\n\\ No newline at end of file\n--- a/b.f90\n+++ b/b.f90\n@@ -1,0 +2 @@\n+a < b\n";
        let expected = ["a.c", "7 x;", "8 ", "del9---y;", "ins+y--;", "⋮", "del20-z;", "b.f90", "ins+a &lt; b"];
        assert_eq!(shown(patch), expected);
    }

    #[test]
    fn a_long_patch_says_what_it_leaves_out() {
        let patch = format!("--- a\n+++ <b>\n@@ -1 +1 @@\n{}", "+x\n".repeat(MOST_LINES + 7));
        let lines = shown(&patch);
        assert_eq!([&lines[0], &lines[MOST_LINES + 1]], ["&lt;b&gt;", "And 7 more lines."]);
    }
}
