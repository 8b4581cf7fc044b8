//! A document that is put together once, and printed for a terminal or as Markdown.

use crate::text::{Target, Text};

/// The columns of a terminal that text is wrapped to.
const WIDTH: usize = 100;
const BOLD: &str = "\x1b[1m";
const BOLD_CYAN: &str = "\x1b[1;36m";
const RESET: &str = "\x1b[0m";

pub enum Block {
    /// With its level, from 1.
    Heading(usize, Text),
    Paragraph(Text),
    List(Vec<Text>),
    /// The first row is the header. A terminal gets no table that only repeats the text around it.
    Overview(Vec<Vec<Text>>),
}

/// GitHub's Markdown. `address` gives each link's address, or `None` for no link.
pub fn markdown(blocks: &[Block], address: &dyn Fn(Target) -> Option<String>) -> String {
    let row = |cells: &Vec<Text>| {
        cells.iter().map(|cell| format!("| {} ", cell.markdown(address))).collect::<String>() + "|\n"
    };
    // Outside a table, the backslash before a bar would show in a code span.
    let line = |text: &Text| text.markdown(address).replace("\\|", "|");
    let block = |block: &Block| match block {
        Block::Heading(level, title) => format!("{} {}\n", "#".repeat(*level), line(title)),
        Block::Paragraph(text) => line(text) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Overview(rows) => {
            let rule = "|---".repeat(rows[0].len()) + "|\n";
            [row(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(row)).collect()
        }
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

pub fn terminal(blocks: &[Block], has_colour: bool) -> String {
    let mut out = String::new();
    let mut indent = "";
    for block in blocks {
        match block {
            Block::Heading(level, title) => {
                let (on, off) = if !has_colour {
                    ("", "")
                } else if *level < 3 {
                    (BOLD_CYAN, RESET)
                } else {
                    (BOLD, RESET)
                };
                let gap = if out.is_empty() { "" } else { "\n" };
                let title = wrapped(&title.to_string(), "", "   ");
                out.extend([gap, on, title.trim_end(), off, "\n"]);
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
            Block::Overview(_) => {}
        }
    }
    out
}

/// Breaks lines between words, but never between a number and its unit.
pub fn wrapped(text: &str, first_indent: &str, indent: &str) -> String {
    let mut out = first_indent.to_owned();
    let mut column = first_indent.len();
    for (index, word) in text.split_whitespace().enumerate() {
        let is_unit = matches!(word.trim_end_matches(['.', ',', ':', ';', ')']), "s" | "%");
        let length = word.chars().count();
        if index > 0 && !is_unit && column + length + 4 > WIDTH {
            out.extend(["\n", indent]);
            column = indent.len();
        } else if index > 0 {
            out.push(' ');
            column += 1;
        }
        out += word;
        column += length;
    }
    out + "\n"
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
        assert!(terminal(&blocks, true).starts_with("\x1b[1;36mPlan\x1b[0m\n"));
        let plain = terminal(&blocks, false);
        assert!(plain.starts_with("Plan\n====\n"));
        assert!(plain.lines().all(|line| line.chars().count() <= WIDTH && !line.starts_with("s,")));
    }
}
