//! Time by kind of code: in one cell of a function's row, or in a table with a column for each kind.

use super::TextRow;
use crate::profile::Category;
use crate::read::maqao::number::{self, Range};

/// The shares in `row`: percentages or, beside a `#total` column, raw counts.
pub(crate) fn in_row(header: &TextRow, row: &TextRow) -> Vec<Category> {
    const OTHER_COLUMNS: [&str; 8] = ["", "ID", "Category", "Metric", "Node", "Process", "Thread", "Nb Cycle Events"];
    let cells = (0..header.cells.len()).map(|position| (header.cell(position), row.cell(position)));
    let total =
        cells.clone().find(|(title, _)| *title == "#total").map_or(Ok(100.0), |(_, total)| total.parse::<f64>());
    let shares =
        cells.filter(|(title, _)| !OTHER_COLUMNS.contains(title) && !title.starts_with('#') && !title.ends_with("(s)"));
    let percent = |count: &str| Some(100.0 * count.parse::<f64>().ok()? / total.as_ref().ok()?);
    let mut found: Vec<Category> =
        shares.filter_map(|(title, count)| category(title, &percent(count)?.to_string())).collect();
    found.sort_by(|a, b| b.percent.total_cmp(&a.percent));
    found
}

/// From a `Category` row and the row of times below it.
pub(crate) fn below_header(rows: &[TextRow]) -> Vec<Category> {
    let pair = rows.windows(2).find(|pair| pair[0].cell(0) == "Category");
    pair.map_or_else(Vec::new, |pair| in_row(&pair[0], &pair[1]))
}

/// `MPI (%): 60.00 System (%): 40.00`, or `60,0,40` in the order of `names`. Empty categories are left out.
pub(crate) fn in_cell(text: &str, names: &[String]) -> Vec<Category> {
    if !text.contains("(%)") {
        return names.iter().zip(text.split(',')).filter_map(|(name, share)| category(name, share)).collect();
    }
    let mut parts = text.split("(%):");
    let mut name = parts.next().unwrap_or_default();
    let mut found = Vec::new();
    for part in parts.map(str::trim_start) {
        let (share, next) =
            part.split_at(part.find(|c: char| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(part.len()));
        found.extend(category(name, share));
        name = next.trim_start().trim_start_matches("<br/>").trim_start_matches("<br>");
    }
    found
}

/// Spells alike the categories that MAQAO has renamed.
fn category(name: &str, percent: &str) -> Option<Category> {
    let percent = number::parse(percent, Range::Percent).ok()?.filter(|&percent| percent > 0.0)?;
    let name = match name.trim().trim_end_matches("(%)").trim_end() {
        "Exe" => "Binary",
        "OMP" => "OpenMP",
        name => name,
    };
    Some(Category { name: name.to_owned(), percent, ..Category::default() })
}
