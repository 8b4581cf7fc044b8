//! Each run of a lineup against its first.

use rayon::prelude::*;

use super::across::{self, Across};
use super::pair::RunPair;
use crate::book::relations::Lineup;
use crate::book::results::BookResults;
use crate::compare::scaling::{Size, sizes};
use crate::compare::{Comparison, FLOOR_S, Side, outcomes};
use crate::profile::Kind;

pub(crate) struct ComparedRuns<'a> {
    pub lineup: &'a Lineup,
    pub overview: LineupOverview<'a>,
    /// Of a scaling study, only the largest run against the smallest: its overview tells of the sizes between.
    pub pairs: Vec<RunPair<'a>>,
}

/// What the runs show when they are taken together.
pub(crate) enum LineupOverview<'a> {
    /// The runs, the smallest first; and the code that stops scaling, with the seconds that it loses.
    Scaling { sizes: Vec<Size<'a>>, lagging: Vec<(Across<'a>, f64)> },
    /// A run that was repeated.
    Stability(Side<'a>),
    /// Each list has the hottest first. Both are empty for two runs, since their pair tells it all.
    SideBySide { functions: Vec<Across<'a>>, loops: Vec<Across<'a>> },
}

impl<'a> ComparedRuns<'a> {
    pub(super) fn new(results: &'a BookResults<'a>, lineup: &'a Lineup) -> Self {
        let (reports, relations) = (&results.book.reports, &results.book.relations);
        let sizes = sizes(reports, lineup.runs[0].0).filter(|_| !lineup.is_declared);
        let mut sides: Vec<Side<'a>> = match &sizes {
            Some(sizes) => sizes.iter().map(|size| size.side).collect(),
            None => lineup.runs.iter().map(|&(report, run)| Side::new(reports, report, run)).collect(),
        };
        let (base, position) = (sides.remove(0), |side: Side<'_>| side.position.unwrap_or_default());
        let compare = |side| {
            Comparison::new(&[base], side, FLOOR_S, |matching| relations.amend([base, side].map(position), matching))
        };
        let mut comparisons: Vec<Comparison<'a>> = sides.into_par_iter().map(compare).collect();
        let overview = match sizes {
            Some(sizes) => {
                let ideal = sizes[sizes.len() - 1].ideal_over(&sizes[0]);
                let lagging = across::lagging(&relations.tracks, &comparisons, ideal);
                comparisons.drain(..comparisons.len() - 1);
                LineupOverview::Scaling { sizes, lagging }
            }
            None if base.report.kind == Kind::Stability && !lineup.is_declared => LineupOverview::Stability(base),
            None if comparisons.len() < 2 => LineupOverview::SideBySide { functions: Vec::new(), loops: Vec::new() },
            None => {
                let [functions, loops] = across::hottest(&relations.tracks, &comparisons);
                LineupOverview::SideBySide { functions, loops }
            }
        };
        let pair = |comparison: Comparison<'a>| {
            let [old, new] =
                [comparison.old, comparison.new].map(|side| &results.advice[position(side)][side.run_position()]);
            let outcomes = if lineup.is_declared { outcomes(&comparison, old) } else { Vec::new() };
            RunPair { outcomes, ..RunPair::new(comparison, old, new) }
        };
        Self { lineup, overview, pairs: comparisons.into_par_iter().map(pair).collect() }
    }
}
