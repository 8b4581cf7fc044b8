//! `summary.html`: MAQAO's checks of the whole run, and the issues that its Optimizer finds in each loop.

use std::collections::HashSet;

use super::{Page, has_class, line_of};
use crate::profile::Remark;
use crate::read::maqao::builder::Builder;
use crate::read::maqao::table::{TextRow, cells};

pub(crate) fn read(page: &Page, builder: &mut Builder) {
    builder.run(0).remarks.extend(checks(page));
    let mut tables = page.all("table").map(|table| page.rows(table));
    let is_optimizer = |header: &TextRow| header.filled().any(|title| title == "Penalty Score");
    // The first run's. The issues come from the machine code, which all runs share.
    if let Some(rows) = tables.find(|rows| rows.first().is_some_and(is_optimizer)) {
        add_issues(&rows[0], &rows[1..], builder);
    }
}

/// `[ 3 / 4 ] verdict`, then its explanation.
fn checks(page: &Page) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = Vec::new();
    for paragraph in page.all("p") {
        if has_class(paragraph, "short") {
            remarks.push(Remark { title: line_of(paragraph), ..Remark::default() });
        } else if let Some(remark) = remarks.last_mut().filter(|_| has_class(paragraph, "long")) {
            remark.text = line_of(paragraph);
        }
    }
    remarks
}

/// A tree of loops, perhaps families of issues, and issues. A loop reads `Loop 71 - module`, or has a module column.
fn add_issues(header: &TextRow, rows: &[TextRow], builder: &mut Builder) {
    let column = |title| (0..header.cells.len()).find(|&position| header.cell(position) == title);
    let (Some(analysis), module) = (column("Analysis"), column("Module")) else { return };
    for own in rows.chunk_by(|_, next| next.depth != Some(0)) {
        let label = cells::unmark(own[0].cell(0)).0;
        let (number, module) = label.split_once(" - ").unwrap_or((label, module.map_or("", |at| own[0].cell(at))));
        let Some(id) = cells::loop_id(number).ok().and_then(|number| builder.find_loop(Some(module), number)) else {
            continue;
        };
        // An issue is listed under each family that it belongs to.
        let mut seen = HashSet::new();
        let issues =
            own[1..].iter().map(|row| row.cell(analysis)).filter(|text| !text.is_empty() && seen.insert(*text));
        let text = issues.map(|issue| format!(" - {issue}")).collect::<Vec<_>>().join("\n");
        if !text.is_empty() {
            builder.report[id].listing.remarks.push(Remark { title: "Optimizer".into(), text, ..Remark::default() });
        }
    }
}
