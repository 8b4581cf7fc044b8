//! The functions of a run with their loops, as a tree and as an icicle chart.

use rayon::prelude::*;

use super::{ListingPage, ROWS_PER_PAGE, below_report, listed, listing_frame, part_tabs, run_tabs};
use crate::book::address;
use crate::profile::Subject;
use crate::site::Site;
use crate::site::parts::tables::Layout;
use crate::site::parts::tree::{Node, forest, icicle};
use crate::site::table::{self, Table};
use crate::support::error::Result;
use crate::text::counted;

pub(super) fn write(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let (report, addresses) = (&site.results.book.reports[position], &site.results.addresses[position]);
    if report.functions.is_empty() {
        return Ok(());
    }
    let frame = &listing_frame(site, "functions", position, run)?;
    let functions = listed(frame, report.function_ids().map(Subject::from));
    let nodes = forest(frame, &functions);
    let layout = Layout::full(frame, &nodes.iter().map(|node| node.row).collect::<Vec<_>>());
    let (first, count) = (addresses.listing("functions", run), nodes.len().div_ceil(ROWS_PER_PAGE).max(1));
    (0..count).into_par_iter().try_for_each(|part| {
        let shown = nodes.chunks(ROWS_PER_PAGE).nth(part).unwrap_or_default();
        let groups = shown.chunk_by(|_, next| next.depth > 0).enumerate().map(|(rank, group)| {
            let may_fold = |node: &Node<'_>| part == 0 && (node.depth > 0 || rank >= table::ALWAYS_SHOWN);
            let rows = group.iter().map(|node| {
                let mut cells = layout.row(&node.row).at_depth(node.depth);
                cells.cold = may_fold(node) && table::is_cold(&node.row, Some(node.seconds));
                cells
            });
            rows.collect()
        });
        let view = ListingPage {
            count: counted(functions.len(), "function"),
            runs: run_tabs(frame, |run| addresses.listing("functions", run)),
            parts: part_tabs(frame, &first, count, part),
            table: Table { controls: "tree", ..layout.table("Functions and their loops", groups.collect()) },
            chart: if part == 0 { icicle(frame, &nodes) } else { None },
        };
        frame.write(&address::continued(&first, part), "functions.html", below_report(frame, "Functions"), &view)
    })
}
