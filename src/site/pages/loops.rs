//! The loops of a run, with every column.

use rayon::prelude::*;

use super::{ListingPage, ROWS_PER_PAGE, below_report, listed, listing_frame, part_tabs, run_tabs};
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
    let count = rows.len().div_ceil(ROWS_PER_PAGE).max(1);
    (0..count).into_par_iter().try_for_each(|part| {
        let shown = rows.chunks(ROWS_PER_PAGE).nth(part).unwrap_or_default();
        let mut table = Table { controls: "flat", ..layout.flat("Loops", shown) };
        for (cells, row) in table.groups[0].iter_mut().zip(shown).skip(table::ALWAYS_SHOWN) {
            cells.cold = part == 0 && table::is_cold(row, row.elapsed_s());
        }
        let view = ListingPage {
            count: counted(rows.len(), "loop"),
            runs: run_tabs(frame, |run| addresses.listing("loops", run)),
            parts: part_tabs(frame, &first, count, part),
            table,
            chart: if part == 0 { time_against_vectorization(frame, &rows) } else { None },
        };
        frame.write(&address::continued(&first, part), "loops.html", below_report(frame, "Loops"), &view)
    })
}
