//! The results of a book's comparisons and series. Only a site shows them, so only a site has them worked out.

mod across;
mod history;
mod lineup;
mod pair;

use rayon::prelude::*;

pub(crate) use self::across::Across;
pub(crate) use self::history::History;
pub(crate) use self::lineup::{ComparedRuns, LineupOverview};
pub(crate) use self::pair::RunPair;
use super::results::BookResults;

pub(crate) struct Comparisons<'a> {
    pub lineups: Vec<ComparedRuns<'a>>,
    histories: Vec<History<'a>>,
}

impl<'a> Comparisons<'a> {
    pub(crate) fn new(results: &'a BookResults<'a>) -> Self {
        let relations = &results.book.relations;
        let (lineups, histories) = rayon::join(
            || relations.comparisons.par_iter().map(|lineup| ComparedRuns::new(results, lineup)).collect(),
            || relations.series.par_iter().filter_map(|series| History::new(results, series)).collect(),
        );
        Self { lineups, histories }
    }

    /// That of the series whose latest report is at this position.
    pub(crate) fn history_of(&self, position: usize) -> Option<&History<'a>> {
        self.histories.iter().find(|history| history.latest.position == Some(position))
    }
}
