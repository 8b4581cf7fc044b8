//! A comparison's tables of source loops and functions: one for each, with a block of columns for each run.

use std::collections::HashMap;

use scraper::ElementRef;

use super::{Page, line_of, named, row_elements};
use crate::profile::span;
use crate::profile::{Loop, Place, Timing};
use crate::read::maqao::table::{Field, Header, Record, TextRow, cells};
use crate::support::error::Result;

/// A binary loop and its timing, with the run that it belongs to. The page names no function.
pub(crate) struct ComparedLoop {
    pub run: usize,
    pub code: Loop,
    pub timing: Timing,
}

/// A binary function of one run, with the lines of its source.
pub(crate) struct ComparedFunction {
    pub run: usize,
    /// Only in a tooltip, which a page may lack.
    pub name: Option<String>,
    pub coverage: f64,
    pub place: Place,
}

/// One run's cells of one table, row by row.
struct Block<'a> {
    run: usize,
    cells: Vec<Vec<ElementRef<'a>>>,
}

/// From `loops.html`.
pub(crate) fn loops(page: &Page) -> Result<Vec<ComparedLoop>> {
    let mut found = Vec::new();
    blocks(page, "loop_cmp_table").iter().try_for_each(|block| read_loops(block, &mut found))?;
    Ok(found)
}

/// From `functions.html`; only those whose source is known.
pub(crate) fn functions(page: &Page) -> Result<Vec<ComparedFunction>> {
    let mut found = Vec::new();
    for block in blocks(page, "fct_cmp_table") {
        let rows = block.rows();
        let Some((place, header)) = block.place().zip(header_in(&rows)) else { continue };
        for (row, cells) in rows.iter().zip(&block.cells).filter(|(row, _)| row.cell(0).parse::<i64>().is_ok()) {
            let timing = Record::new(&header, row).timing(0, true, &[])?;
            let Some(coverage) = timing.and_then(|timing| timing.inclusive.coverage) else { continue };
            let name = page.tooltip(cells[0]).map(|name| cells::function_name(&name).into_owned());
            found.push(ComparedFunction { run: block.run, name, coverage, place: place.clone() });
        }
    }
    Ok(found)
}

fn blocks<'a>(page: &'a Page, id: &str) -> Vec<Block<'a>> {
    let mut found = Vec::new();
    for table in page.all("table").filter(|table| table.attr("id") == Some(id)) {
        let mut rows = row_elements(table);
        // The first row has one cell for each run, as wide as its block.
        let Some(width) = rows.next().and_then(|row| row.child_elements().next()).map(columns_of) else { continue };
        let mut blocks: Vec<Vec<Vec<ElementRef>>> = Vec::new();
        for row in rows {
            let mut column = 0;
            let mut cells_by_run: Vec<Vec<ElementRef>> = Vec::new();
            for cell in row.child_elements() {
                cells_by_run.resize(column / width + 1, Vec::new());
                cells_by_run[column / width].push(cell);
                column += columns_of(cell).min(width);
            }
            blocks.resize(blocks.len().max(cells_by_run.len()), Vec::new());
            blocks.iter_mut().zip(cells_by_run).for_each(|(block, cells)| block.push(cells));
        }
        found.extend(blocks.into_iter().enumerate().map(|(run, cells)| Block { run, cells }));
    }
    found
}

fn columns_of(cell: ElementRef) -> usize {
    cell.attr("colspan").and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, 1000)
}

fn header_in(rows: &[TextRow]) -> Option<Header> {
    let has_coverage = |header: &Header| header.columns().any(|column| matches!(column.field, Field::Coverage(_)));
    rows.iter().take(3).map(Header::plain).find(has_coverage)
}

impl Block<'_> {
    /// The span of the source regions that it lists.
    fn place(&self) -> Option<Place> {
        let items = self.cells.iter().flatten().flat_map(|cell| named(*cell, "li"));
        let regions: Vec<_> = items.filter_map(|item| cells::place(&line_of(item))).collect();
        span(regions.iter())
    }

    fn rows(&self) -> Vec<TextRow<'static>> {
        self.cells.iter().map(|cells| TextRow::new(None, cells.iter().map(|cell| line_of(*cell)))).collect()
    }
}

/// The source regions, a header, the loops, and a note such as `Sum on 1 analyzed binary loop (app - 12)`.
fn read_loops(block: &Block, found: &mut Vec<ComparedLoop>) -> Result<()> {
    let (run, place, rows) = (block.run, block.place(), block.rows());
    let Some(header) = header_in(&rows) else { return Ok(()) };
    let note = rows.iter().find_map(|row| row.cell(0).strip_prefix("Sum on ")?.split_once('('));
    let analysed = note.into_iter().flat_map(|(_, list)| list.trim_end_matches(')').split(", "));
    let modules: HashMap<&str, &str> =
        analysed.filter_map(|entry| entry.rsplit_once(" - ")).map(|(module, id)| (id, module)).collect();
    for row in rows.iter().filter(|row| row.cells.len() == header.width) {
        let record = Record::new(&header, row);
        let Ok(id) = row.cell(0).parse() else { continue };
        // Vector length use is never 0, so this page writes 0 for a loop that was not analysed.
        let analysis = Some(record.analysis()?).filter(|analysis| analysis.vector_length_use != Some(0.0));
        let code = Loop {
            id,
            module: modules.get(row.cell(0)).map(|&module| module.to_owned()),
            place: place.clone(),
            analysis: analysis.unwrap_or_default(),
            ..Loop::default()
        };
        found.push(ComparedLoop { run, code, timing: record.timing(0, false, &[])?.unwrap_or_default() });
    }
    Ok(())
}
