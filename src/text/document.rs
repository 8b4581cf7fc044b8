//! A document that is put together once, and printed for a terminal or as Markdown.

use anstyle::{AnsiColor, Style};
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use crate::text::{Target, Text};

/// The columns of a terminal that text is wrapped to.
const WIDTH: usize = 100;
/// Lines break this much earlier, which leaves room for a unit to stay with its number.
const ROOM_FOR_UNIT: usize = 3;

const SMALL_HEADING: Style = Style::new().bold();
const LARGE_HEADING: Style = AnsiColor::Cyan.on_default().bold();

pub(crate) enum Block {
    /// With its level, from 1.
    Heading(usize, Text),
    Paragraph(Text),
    List(Vec<Text>),
    /// The lines of a unified diff.
    Diff(Vec<String>),
    /// The first row is the header. A terminal gets no table that only repeats the text around it.
    Overview(Vec<Vec<Text>>),
}

/// GitHub's Markdown. `address` gives each link's address, or `None` for no link.
pub(crate) fn markdown(blocks: &[Block], address: &dyn Fn(Target) -> Option<String>) -> String {
    let row = |cells: &Vec<Text>| {
        cells.iter().map(|cell| format!("| {} ", cell.markdown(address))).collect::<String>() + "|\n"
    };
    // Outside a table, the backslash before a bar would show in a code span.
    let line = |text: &Text| text.markdown(address).replace("\\|", "|");
    let block = |block: &Block| match block {
        Block::Heading(level, title) => format!("{} {}\n", "#".repeat(*level), line(title)),
        Block::Paragraph(text) => line(text) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Diff(lines) => {
            let longest_run = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
            let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
            format!("{fence}diff\n{}{fence}\n", lines.iter().map(|line| printable(line) + "\n").collect::<String>())
        }
        Block::Overview(rows) => {
            let rule = "|---".repeat(rows[0].len()) + "|\n";
            [row(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(row)).collect()
        }
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

pub(crate) fn terminal(blocks: &[Block], has_colour: bool) -> String {
    let mut out = String::new();
    let mut indent = "";
    for block in blocks {
        match block {
            Block::Heading(level, title) => {
                let style = if *level < 3 { LARGE_HEADING } else { SMALL_HEADING };
                let style = if has_colour { style } else { Style::new() };
                let gap = if out.is_empty() || out.ends_with("\n\n") { "" } else { "\n" };
                let title = wrapped(&title.to_string(), "", "   ");
                out += &format!("{gap}{style}{}{style:#}\n", title.trim_end());
                if !has_colour && *level < 3 {
                    out.extend([
                        &if *level == 1 { "=" } else { "-" }.repeat(title.trim_end().chars().count().min(WIDTH)),
                        "\n",
                    ]);
                }
                indent = if *level < 3 { "" } else { "   " };
            }
            Block::Paragraph(text) => out += &wrapped(&text.to_string(), indent, indent),
            Block::List(items) => {
                let (first, rest) = (format!("{indent}- "), format!("{indent}  "));
                out.extend(items.iter().map(|item| wrapped(&item.to_string(), &first, &rest)));
            }
            Block::Diff(lines) => {
                let painted = |line: &String| {
                    let style = match line.bytes().next().filter(|_| has_colour) {
                        Some(b'+') => AnsiColor::Green.on_default(),
                        Some(b'-') => AnsiColor::Red.on_default(),
                        _ => Style::new(),
                    };
                    format!("{indent}    {style}{}{style:#}\n", printable(line))
                };
                out += &format!("\n{}\n", lines.iter().map(painted).collect::<String>());
            }
            Block::Overview(_) => {}
        }
    }
    out
}

/// Source must not be able to steer a terminal.
fn printable(line: &str) -> String {
    line.trim_end().replace(|c: char| c.is_control() && c != '\t', " ")
}

/// Breaks lines between words, but never between a number and its unit.
pub(crate) fn wrapped(text: &str, first_indent: &str, indent: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_unit = |word: &str| matches!(word.trim_end_matches(['.', ',', ':', ';', ')']), "s" | "%");
    let phrases: Vec<Phrase<'_>> = words.chunk_by(|_, next| is_unit(next)).map(Phrase).collect();
    let widths = [first_indent, indent].map(|indent| (WIDTH - ROOM_FOR_UNIT - indent.len()) as f64);
    let line = |phrases: &[Phrase<'_>]| phrases.iter().map(|phrase| phrase.0.join(" ")).collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = wrap_first_fit(&phrases, &widths).into_iter().map(line).collect();
    format!(
        "{first_indent}{}
",
        lines.join(&format!(
            "
{indent}"
        ))
    )
}

/// A word with the units that follow it. Like white space, they may hang past the end of a line.
#[derive(Debug)]
struct Phrase<'a>(&'a [&'a str]);

impl Fragment for Phrase<'_> {
    fn width(&self) -> f64 {
        self.0[0].chars().count() as f64
    }

    fn whitespace_width(&self) -> f64 {
        self.0[1..].iter().map(|unit| unit.len() + 1).sum::<usize>() as f64 + 1.0
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code;

    #[test]
    fn a_bar_is_escaped_in_a_table_alone() {
        let name = || code("operator|");
        let blocks = [Block::Paragraph(name()), Block::Overview(vec![vec!["Work".into()], vec![name()]])];
        assert_eq!(markdown(&blocks, &|_| None), "`operator|`\n\n| Work |\n|---|\n| `operator\\|` |\n");
    }

    #[test]
    fn colour_is_optional_and_units_stay_with_their_numbers() {
        let blocks = [Block::Heading(1, "Plan".into()), Block::Paragraph("takes 1.25 s, ".repeat(30).into())];
        assert!(terminal(&blocks, true).starts_with("\x1b[1m\x1b[36mPlan\x1b[0m\n"));
        let plain = terminal(&blocks, false);
        assert!(plain.starts_with("Plan\n====\n"));
        assert!(plain.lines().all(|line| line.chars().count() <= WIDTH && !line.starts_with("s,")));
    }
}
