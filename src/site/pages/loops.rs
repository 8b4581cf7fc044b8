//! The loops of a run, with every column.

use rayon::prelude::*;

use super::listing::{Filters, ListingPage, page_count};
use super::{ROWS_PER_PAGE, below_report, listed, listing_frame};
use crate::book::address;
use crate::profile::Subject;
use crate::site::Site;
use crate::site::parts::charts::time_against_vectorization;
use crate::site::parts::tables::{Layout, hottest_first};
use crate::site::table::{self, Table};
use crate::support::error::Result;
use crate::text::counted;

pub(super) fn write(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let (report, addresses) = (&site.results.book.reports[position], &site.results.addresses[position]);
    if report.loops.is_empty() {
        return Ok(());
    }
    let frame = &listing_frame(site, "loops", position, run)?;
    let rows = hottest_first(listed(frame, report.loop_ids().map(Subject::from)));
    let (first, layout) = (addresses.listing("loops", run), Layout::full(frame, &rows).with_function());
    let filters = Filters::new(frame, &rows);
    (0..page_count(rows.len())).into_par_iter().try_for_each(|part| {
        let shown = rows.chunks(ROWS_PER_PAGE).nth(part).unwrap_or_default().iter().enumerate().map(|(rank, row)| {
            let mut cells = filters.row(&layout, row);
            cells.cold = part == 0 && rank >= table::ALWAYS_SHOWN && table::is_cold(row, row.elapsed_s());
            cells
        });
        let table = Table { controls: "flat", ..layout.table("Loops", vec![shown.collect()]) };
        let view = ListingPage {
            count: counted(rows.len(), "loop"),
            menus: &filters.menus,
            chart: if part == 0 { time_against_vectorization(frame, &rows) } else { None },
            ..ListingPage::new(frame, "loops", rows.len(), part, table)
        };
        frame.write(&address::continued(&first, part), "loops.html", below_report(frame, "Loops"), &view)
    })
}
