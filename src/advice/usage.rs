//! The time that a run spends in one kind of library.

use super::context::{RunContext, ranked, total_coverage};
use super::estimate::Estimate;
use crate::profile::library::Library;
use crate::profile::{CategoryKind, Row, Subject};
use crate::text;
use crate::text::{Text, mention, percent, seconds};

/// A category that exceeds its rows by less than this coverage is rounding.
const UNLISTED_FROM: f64 = 1.0;
const MOST_NAMED: usize = 3;

pub(super) struct Usage<'a> {
    context: RunContext<'a>,
    /// With their seconds, the largest first.
    pub rows: Vec<(Row<'a>, f64)>,
    /// The seconds that only the run's category shows.
    unlisted_s: f64,
    pub coverage: f64,
    pub seconds: f64,
}

impl<'a> Usage<'a> {
    /// `category` is that under which the report sums the library for the whole run. `None` if it is not used.
    pub fn of(context: RunContext<'a>, library: Library, category: Option<CategoryKind>) -> Option<Self> {
        let rows_in = |library| {
            let functions = context.report.function_ids().filter(move |&id| context.library(id) == Some(library));
            functions.flat_map(move |id| context.rows_of(id))
        };
        let listed = total_coverage(rows_in(library));
        let stated = context.run.categories.iter().find(|stated| Some(stated.kind) == category);
        // The category holds matrix kernels too.
        let elsewhere = if library == Library::Math { total_coverage(rows_in(Library::Tuned)) } else { 0.0 };
        let unlisted = stated.map(|stated| stated.percent - listed - elsewhere).filter(|&rest| rest >= UNLISTED_FROM);

        let rows = ranked(rows_in(library), |row| context.cost_s(row));
        let unlisted_s = context.mean_s(unlisted.unwrap_or(0.0));
        let seconds = rows.iter().map(|(_, cost_s)| cost_s).sum::<f64>() + unlisted_s;
        (seconds > 0.0).then(|| Self { context, rows, unlisted_s, coverage: listed + unlisted.unwrap_or(0.0), seconds })
    }

    /// `MPI takes 12 s, 30 % of the run, led by poll (8 s).`
    pub fn sentence(&self, opening: &'static str) -> Text {
        let large = self.rows.iter().take(MOST_NAMED).filter(|(_, cost_s)| *cost_s >= self.seconds / 10.0);
        let named =
            large.map(|&(row, cost_s)| text!("{} ({})", mention(self.context.report, row.subject), seconds(cost_s)));
        let named = Some(Text::list(named)).filter(|named| !named.is_empty()).map(|named| text!(", led by {}", named));
        let share =
            self.context.wall_s().map(|wall_s| text!(", {} of the run", percent(100.0 * self.seconds / wall_s)));
        text!("{} {}{}{}.", opening, seconds(self.seconds), share, named)
    }

    /// The same parts of each row's time.
    pub fn parts(&self, low: f64, high: f64, what: &'static str) -> Vec<(Option<Subject>, Estimate)> {
        let rows = self.rows.iter().map(|&(row, cost_s)| (Some(row.subject), cost_s));
        let unlisted = (self.unlisted_s > 0.0).then_some((None, self.unlisted_s));
        rows.chain(unlisted).map(|(subject, of_s)| (subject, Estimate::Part { of_s, low, high, what })).collect()
    }
}
