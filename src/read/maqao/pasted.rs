//! A table that was pasted from a report's page, saved from a spreadsheet, or taken out of an experiment directory.

use super::format::Format;
use crate::read::maqao::builder::Builder;
use crate::read::maqao::table::split::{self, Syntax};
use crate::read::maqao::table::{self, Shape, Table, cells, cut_off};
use crate::support::error::Result;
use crate::support::files;

pub(crate) const FORMAT: Format = Format { claims: |start| Syntax::of(&start.text).is_some(), read };

fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    let text = cells::as_typed(files::decode(bytes));
    let Some(syntax) = Syntax::of(&text) else { return Ok(Vec::new()) };
    let tables = Table::find_all(syntax.rows(&text)?)?;
    tables.iter().try_for_each(|table| check_end(table, &text, syntax))?;
    let mut builder = Builder::new(match tables.iter().map(|table| table.header.shape).max() {
        Some(Shape::Loops) => "pasted loops table",
        Some(Shape::Functions) => "pasted function tree",
        Some(Shape::Comparison) => "pasted comparison",
        None => return Ok(Vec::new()),
    });
    table::read_all(tables, &mut builder)?;
    builder.report.program = split::lines(&text).take(TITLE_LINES).find_map(program_in_title);
    builder.has_prose = syntax == Syntax::Markdown && has_prose(&text);
    Ok(vec![builder])
}

/// Whether anything but tables and the words of MAQAO's page is there.
fn has_prose(text: &str) -> bool {
    const PAGE_TEXT: [&str; 6] = ["Report Configuration", "Loops Index", "Functions and Loops", "▶", "▼", "OV - "];
    let mut lines = split::lines(text).map(str::trim).filter(|line| !line.is_empty());
    lines.any(|line| !line.contains('|') && !PAGE_TEXT.iter().any(|words| line.starts_with(words)))
}

const TITLE_LINES: usize = 5;

/// From the page's title: `OV - exec - Loops`.
pub(crate) fn program_in_title(line: &str) -> Option<String> {
    Some(line.trim_start_matches('"').strip_prefix("OV - ")?.rsplit_once(" - ")?.0.to_owned())
}

/// Refuses a table that ends the text in the middle of a row.
fn check_end(table: &Table, text: &str, syntax: Syntax) -> Result<()> {
    let lines = split::lines(text.trim_end()).count();
    match table.rows.last().and_then(|row| row.line) {
        Some(last) if last == lines => table.check_last_row(matches!(syntax, Syntax::Csv(_))),
        // What is left of a row's first cell looks like the page's text, but that follows a blank line.
        Some(last) if last + 1 == lines && !text.ends_with(['\n', '\r']) && syntax != Syntax::Markdown => {
            let is_page_text = text.trim_end().ends_with("Filter") || text.trim_end().ends_with("Filters");
            if is_page_text { Ok(()) } else { Err(cut_off().at_line(lines)) }
        }
        _ => Ok(()),
    }
}
