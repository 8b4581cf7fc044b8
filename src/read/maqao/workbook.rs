//! MAQAO's xlsx report, or a table that was saved from a spreadsheet.

use std::collections::HashSet;
use std::io::Cursor;
use std::panic::catch_unwind;

use calamine::{Data, Reader, Xlsx};

use super::format::Format;
use crate::read::maqao::builder::{Builder, Fill, Section};
use crate::read::maqao::table::{self, Table, TextRow, categories, cells};
use crate::read::start::Start;
use crate::read::{limits, unzip};
use crate::support::error::{Error, Result};

pub(crate) const FORMAT: Format = Format { claims, read };

/// A wider sheet has a stray cell far to the right of its table.
const MAX_COLUMNS: usize = 4096;

fn claims(start: &Start) -> bool {
    let names = |part: &[u8]| start.bytes.windows(part.len()).any(|window| window == part);
    start.bytes.starts_with(b"PK\x03\x04")
        && ["xl/work", "xl/_rels", "xl/theme"].iter().any(|part| names(part.as_bytes()))
}

/// calamine trusts some of what it reads, such as that a number format opens fewer than 256 brackets.
fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    catch_unwind(|| read_sheets(bytes)).unwrap_or_else(|_| Err(damaged("its parts cannot be read")))
}

fn read_sheets(bytes: &[u8]) -> Result<Vec<Builder>> {
    let zip = unzip::open_zip(Cursor::new(bytes))?;
    if zip.index_for_name("xl/workbook.xml").is_none() {
        return Ok(Vec::new());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut whole = Builder::new("xlsx workbook");
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let in_sheet = |error: Error| Error { cause: format!("in sheet `{name}`, {}", error.cause), ..error };
        let rows = rows_of(&mut workbook, &name).map_err(in_sheet)?;
        if name == "Experiment_Summary" {
            read_summary(&rows, &mut whole).map_err(in_sheet)?;
        }
        whole.run(0).categories.fill(categories::below_header(&rows));
        let tables = Table::find_all(join_paths(rows)).map_err(in_sheet)?;
        sheets.extend((!tables.is_empty()).then_some((name, tables)));
    }

    let mut shapes = HashSet::new();
    if sheets.iter().flat_map(|(_, tables)| tables).all(|table| shapes.insert(table.header.shape)) {
        table::read_all(sheets.into_iter().flat_map(|(_, tables)| tables).collect(), &mut whole)?;
        return Ok(if shapes.is_empty() { Vec::new() } else { vec![whole] });
    }
    // Sheets with the same kind of table are different reports.
    let report = |(name, tables)| {
        let mut builder = Builder::new("xlsx workbook");
        builder.report.name = name;
        table::read_all(tables, &mut builder).map(|()| builder)
    };
    sheets.into_iter().map(report).collect()
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the workbook is damaged: {error}")).help("save it again, as xlsx or CSV")
}

/// Cell by cell: a sheet's stated size may be far larger than its content.
fn rows_of(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<TextRow<'static>>> {
    let mut rows: Vec<TextRow> = Vec::new();
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(rows),
        cells => cells.map_err(damaged)?,
    };
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let (line, column) = cell.get_position();
        let (line, column) = (Some(line as usize + 1), column as usize);
        let text = Data::from(cell.get_value().clone()).to_string();
        if text.trim().is_empty() || column >= MAX_COLUMNS {
            continue;
        }
        if rows.last().is_none_or(|row| row.line != line) {
            rows.push(TextRow { line, ..TextRow::default() });
            limits::check_rows(rows.len())?;
        }
        if let Some(row) = rows.last_mut() {
            row.cells.resize(column, "".into());
            row.cells.push(cells::as_typed(text.into()));
        }
    }
    // A sheet does not store empty cells, so a short row is not a cut one.
    let width = rows.first().map_or(0, |row| row.cells.len());
    rows.iter_mut().for_each(|row| row.cells.resize(row.cells.len().max(width), "".into()));
    Ok(rows)
}

fn read_summary(rows: &[TextRow], builder: &mut Builder) -> Result<()> {
    let mut section = Section::Summary;
    for row in rows {
        match (row.cell(0), row.filled().count()) {
            ("Global Metrics", 1) => section = Section::Metrics,
            (title, 1) if title.ends_with("Summary") || title.starts_with("Configuration") => {
                section = Section::Summary
            }
            (label, _) => builder.state(0, section, label, row.cell(1)).map_err(|error| row.blame(error))?,
        }
    }
    Ok(())
}

/// MAQAO gives a loop one row of timings, then a row of analysis for each path, the average first.
fn join_paths(rows: Vec<TextRow<'_>>) -> Vec<TextRow<'_>> {
    let mut joined: Vec<TextRow> = Vec::new();
    let mut follows_loop = false;
    for row in rows {
        let is_path = row.cell(0).starts_with("Path ");
        match joined.last_mut().filter(|_| is_path && follows_loop) {
            Some(code) => {
                code.cells.resize(code.cells.len().max(row.cells.len()), "".into());
                let empty = code.cells.iter_mut().zip(&row.cells).filter(|(cell, _)| cell.is_empty());
                empty.for_each(|(cell, value)| cell.clone_from(value));
            }
            None if is_path => {}
            None => joined.push(row),
        }
        follows_loop = !is_path;
    }
    joined
}
