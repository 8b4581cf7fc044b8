//! Cuts text into rows and cells: Markdown, or cells between tabs, semicolons or commas.

use std::borrow::Cow;

use super::{Header, TextRow, cut_off};
use crate::read::limits;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Markdown,
    Tabs,
    Csv(u8),
}

impl Syntax {
    /// The syntax in which a line of `text` is the header of one of MAQAO's tables.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let all = [('\t', Self::Tabs), ('|', Self::Markdown), (';', Self::Csv(b';')), (',', Self::Csv(b','))];
        let lower = text.to_ascii_lowercase();
        lines(&lower).filter(|line| line.contains("cov") || line.contains("time")).find_map(|line| {
            let is_header = |syntax: &Self| {
                let rows = syntax.rows(line).unwrap_or_default();
                rows.first().is_some_and(|row| Header::parse(row, None) != Ok(None))
            };
            all.into_iter().filter(|&(mark, _)| line.contains(mark)).map(|(_, syntax)| syntax).find(is_header)
        })
    }

    pub(crate) fn rows(self, text: &str) -> Result<Vec<TextRow<'_>>> {
        limits::check_rows(lines(text).count())?;
        match self {
            Self::Markdown => markdown(text),
            Self::Tabs => Ok(unquoted(text, '\t')),
            Self::Csv(separator) if text.contains('"') => csv(text, separator),
            // These cells can stay in the text, which takes a fraction of the time and memory.
            Self::Csv(separator) => Ok(unquoted(text, separator.into())),
        }
    }
}

/// Lines end in LF or CRLF or, in a text that has neither, in CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator(if text.contains('\n') { '\n' } else { '\r' }).map(|line| line.trim_end_matches('\r'))
}

/// A lone CR ends a row even among lines that end in LF, as it does for the CSV reader.
fn numbered(text: &str) -> impl Iterator<Item = (Option<usize>, &str)> {
    (1..).zip(lines(text)).flat_map(|(number, line)| line.split('\r').map(move |row| (Some(number), row)))
}

/// For a text in which no quote hides a separator or a line's end.
fn unquoted(text: &str, separator: char) -> Vec<TextRow<'_>> {
    let filled = numbered(text).filter(|(_, line)| !line.is_empty());
    filled.map(|(number, line)| TextRow::new(number, line.split(separator).map(unquote))).collect()
}

/// A spreadsheet quotes whole cells. In a pasted table, a lone quote is just a character.
fn unquote(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\"").into(),
        None => cell.into(),
    }
}

fn csv(text: &str, separator: u8) -> Result<Vec<TextRow<'_>>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut start, mut line) = (0, 1);
    while reader.read_record(&mut record).map_err(Error::new)? {
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end).unwrap_or_default();
        let content = raw.trim_start_matches(['\r', '\n']);
        let first_line = line + raw[..raw.len() - content.len()].matches(line_end).count();
        if content.trim_end().contains(line_end) && content.matches('"').count() % 2 == 1 {
            let error = Error::new("a quote opens in this row and never closes").help("close it or remove it");
            return Err(error.at_line(first_line));
        }
        rows.push(TextRow::new(Some(first_line), record.iter().map(str::to_owned)));
        (start, line) = (end, line + raw.matches(line_end).count());
    }
    Ok(rows)
}

/// The rows of MAQAO's tables, without the prose and the other tables around them.
fn markdown(text: &str) -> Result<Vec<TextRow<'_>>> {
    let mut rows = Vec::new();
    // Whether the lines belong to one of MAQAO's tables, and whether its header has pipes at both ends.
    let (mut inside, mut is_framed) = (false, false);
    let mut follows_row = false;
    let mut lines =
        numbered(text).map(|(number, line)| (number, line.trim_start_matches(['>', ' ']).trim())).peekable();
    while let Some((number, line)) = lines.next() {
        if is_rule(line) {
            continue;
        }
        let row = TextRow::new(number, markdown_cells(line));
        if Header::parse(&row, None) != Ok(None) {
            (inside, is_framed) = (true, line.starts_with('|') && line.ends_with('|'));
        } else if !follows_row && lines.peek().is_some_and(|(_, next)| is_rule(next)) {
            inside = false;
        }
        follows_row = inside && if is_framed { line.starts_with('|') } else { row.cells.len() > 2 };
        if follows_row {
            if is_framed && lines.peek().is_none() && (!line.ends_with('|') || row.cells.len() < 2) {
                return Err(row.blame(cut_off()));
            }
            rows.push(row);
        }
    }
    Ok(rows)
}

pub(crate) fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.bytes().all(|byte| b"|-:+ \t".contains(&byte))
}

pub(crate) fn markdown_cells(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let line = line.strip_prefix('|').unwrap_or(line);
    let ends = line.match_indices('|').map(|(at, _)| at).filter(|&at| !is_part_of_cell(&line[..at], &line[at + 1..]));
    let mut start = 0;
    ends.chain([line.len()]).filter_map(move |end| {
        let cell = line.get(start..end).filter(|cell| end < line.len() || !cell.is_empty())?;
        start = end + 1;
        Some(plain(cell.trim()))
    })
}

/// Whether the pipe between `before` and `after` is escaped, or belongs to `operator|` or `operator||`.
fn is_part_of_cell(before: &str, after: &str) -> bool {
    let ends_in_operator = |text: &str| {
        text.strip_suffix("operator").is_some_and(|start| !start.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let is_second =
        || before.strip_suffix('|').is_some_and(ends_in_operator) && after.starts_with(['(', '<', ' ', '|']);
    before.ends_with('\\') || ends_in_operator(before) || is_second()
}

/// Takes off emphasis, code marks and escapes.
fn plain(cell: &str) -> Cow<'_, str> {
    let cell = ["**", "`"]
        .iter()
        .fold(cell, |cell, mark| cell.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark)).unwrap_or(cell));
    if !cell.contains('\\') {
        return cell.into();
    }
    let next = cell.chars().skip(1).chain([' ']);
    cell.chars().zip(next).filter(|&(c, next)| c != '\\' || !next.is_ascii_punctuation()).map(|(c, _)| c).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_in_an_operator_is_no_separator() {
        for (line, name) in [
            ("| 1 | operator|(A, B) | x |", "operator|(A, B)"),
            ("| 1 | v::operator||(A) | x |", "v::operator||(A)"),
            ("| 1 | operator| | x |", "operator|"),
            ("|1|operator||x|", "operator|"),
            ("|1|apply_operator|x|", "apply_operator"),
            ("1 | `operator\\|=` | x", "operator|="),
        ] {
            assert_eq!(markdown_cells(line).collect::<Vec<_>>(), ["1", name, "x"]);
        }
    }
}
