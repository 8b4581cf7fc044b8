//! The page of a comparison: its runs at a glance, then each run against the first.

use super::{Page, Tab, overview, pair, scaling, stability};
use crate::book::address;
use crate::book::comparisons::{ComparedRuns, LineupOverview, RunPair};
use crate::site::{Heading, Site};
use crate::support::error::Result;

const PAIRS_PER_PAGE: usize = 4;

pub(super) fn write(site: &Site<'_>, ComparedRuns { lineup, overview, pairs }: &ComparedRuns<'_>) -> Result<()> {
    let first_page = address::comparison(&lineup.name);
    let frame = &site.frame(&first_page)?;
    let mut opening = match overview {
        LineupOverview::Scaling { sizes, lagging } => scaling::sections(frame, sizes, lagging),
        LineupOverview::Stability(side) => stability::sections(frame, side),
        LineupOverview::SideBySide { functions, loops } => overview::sections(frame, pairs, functions, loops),
    };

    let parts: Vec<&[RunPair<'_>]> = pairs.chunks(PAIRS_PER_PAGE).collect();
    for part in 0..parts.len().max(1) {
        let pairs = parts.get(part).copied().unwrap_or_default().iter().zip(part * PAIRS_PER_PAGE + 1..);
        let pairs = pairs.flat_map(|(pair, number)| pair::sections(frame, pair, &format!("run-{number}")));
        let tabs = (0..parts.len()).filter(|_| parts.len() > 1).map(|other| Tab {
            link: frame.link((other + 1).to_string(), &address::continued(&first_page, other)),
            current: other == part,
        });
        let page = Page { tabs: tabs.collect(), sections: opening.drain(..).chain(pairs).collect() };
        frame.write(&address::continued(&first_page, part), "compare.html", Heading::new(&lineup.title), &page)?;
    }
    Ok(())
}
