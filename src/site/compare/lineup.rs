//! The page of a comparison: its runs at a glance, then each run against the first.

use rayon::prelude::*;

use super::{Page, Tab, overview, pair, scaling, stability};
use crate::book::address;
use crate::book::relations::Lineup;
use crate::compare::scaling::sizes;
use crate::compare::{Comparison, FLOOR_S, Side};
use crate::profile::Kind;
use crate::site::{Heading, Site};
use crate::support::error::Result;

const PAIRS_PER_PAGE: usize = 4;

pub(super) fn write(site: &Site<'_>, lineup: &Lineup) -> Result<()> {
    let (book, first_page) = (site.results.book, address::comparison(&lineup.name));
    let frame = &site.frame(&first_page)?;
    let sizes = sizes(&book.reports, lineup.runs[0].0).filter(|_| !lineup.is_declared);
    let mut sides: Vec<Side<'_>> = match &sizes {
        Some(sizes) => sizes.iter().map(|size| size.side).collect(),
        None => lineup.runs.iter().map(|&(report, run)| Side::new(&book.reports, report, run)).collect(),
    };
    let base = sides.remove(0);
    let compare = |side| {
        let reports = [base, side].map(|side: Side<'_>| side.position.unwrap_or_default());
        Comparison::new(&[base], side, FLOOR_S, |matching| book.relations.amend(reports, matching))
    };
    let mut comparisons: Vec<Comparison<'_>> = sides.into_par_iter().map(compare).collect();
    let mut opening = match &sizes {
        Some(sizes) => scaling::sections(frame, sizes, &comparisons),
        None if base.report.kind == Kind::Stability && !lineup.is_declared => stability::sections(frame, &base),
        None => overview::sections(frame, &comparisons),
    };
    if sizes.is_some() {
        // The curves tell of the sizes between.
        comparisons.drain(..comparisons.len() - 1);
    }

    let parts: Vec<&[Comparison<'_>]> = comparisons.chunks(PAIRS_PER_PAGE).collect();
    for part in 0..parts.len().max(1) {
        let pairs = parts.get(part).copied().unwrap_or_default().iter().zip(part * PAIRS_PER_PAGE + 1..);
        let pairs = pairs.flat_map(|(comparison, number)| {
            let [old, new] = [comparison.old, comparison.new];
            let advice =
                [old, new].map(|side| &site.results.advice[side.position.unwrap_or_default()][side.run_position()]);
            pair::sections(frame, comparison, advice, &format!("run-{number}"), lineup.is_declared)
        });
        let tabs = (0..parts.len()).filter(|_| parts.len() > 1).map(|other| Tab {
            link: frame.link((other + 1).to_string(), &address::continued(&first_page, other)),
            current: other == part,
        });
        let page = Page { tabs: tabs.collect(), sections: opening.drain(..).chain(pairs).collect() };
        frame.write(&address::continued(&first_page, part), "compare.html", Heading::new(&lineup.title), &page)?;
    }
    Ok(())
}
