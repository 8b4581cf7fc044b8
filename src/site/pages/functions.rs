//! The functions of a run with their loops, as a tree and as a flame graph.

use rayon::prelude::*;

use super::listing::{Filters, ListingPage, page_count};
use super::{ROWS_PER_PAGE, below_report, listed, listing_frame};
use crate::book::address;
use crate::profile::Subject;
use crate::site::Site;
use crate::site::parts::flame;
use crate::site::parts::tables::Layout;
use crate::site::parts::tree::{Node, forest};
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
    let rows: Vec<_> = nodes.iter().map(|node| node.row).collect();
    let (layout, filters) = (Layout::full(frame, &rows), Filters::new(frame, &rows));
    let first = addresses.listing("functions", run);
    (0..page_count(rows.len())).into_par_iter().try_for_each(|part| {
        let shown = nodes.chunks(ROWS_PER_PAGE).nth(part).unwrap_or_default();
        let groups = shown.chunk_by(|_, next| next.depth > 0).enumerate().map(|(rank, group)| {
            let may_fold = |node: &Node<'_>| part == 0 && (node.depth > 0 || rank >= table::ALWAYS_SHOWN);
            let rows = group.iter().map(|node| {
                let mut cells = filters.row(&layout, &node.row).at_depth(node.depth);
                cells.cold = may_fold(node) && table::is_cold(&node.row, Some(node.seconds));
                cells
            });
            rows.collect()
        });
        let table = Table { controls: "tree", ..layout.table("Functions and their loops", groups.collect()) };
        let view = ListingPage {
            count: counted(functions.len(), "function"),
            menus: &filters.menus,
            chart: if part == 0 { flame::of_functions(frame, &nodes) } else { None },
            ..ListingPage::new(frame, "functions", rows.len(), part, table)
        };
        frame.write(&address::continued(&first, part), "functions.html", below_report(frame, "Functions"), &view)
    })
}
