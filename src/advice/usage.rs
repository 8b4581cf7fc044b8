//! The time that a run spends in one kind of library.

use super::context::{RunContext, ranked, total_coverage};
use super::estimate::Estimate;
use crate::profile::library::Library;
use crate::profile::{CallTime, CategoryKind, Row, Subject};
use crate::text;
use crate::text::{Text, mention, percent, seconds};

/// A category that exceeds its rows by less than this coverage is rounding.
const UNLISTED_FROM: f64 = 1.0;
/// Less than this part of the time, with no calling loop, is not worth a finding.
const LEFT_FROM: f64 = 0.02;
const MOST_NAMED: usize = 3;

pub(super) struct Usage<'a> {
    context: RunContext<'a>,
    /// With their seconds, the largest first.
    pub rows: Vec<(Row<'a>, f64)>,
    /// The program's loops that call it, with their part of its seconds, the largest first. Only samples show them.
    pub callers: Vec<(Row<'a>, f64)>,
    library: Library,
    /// The seconds that only the run's category shows.
    unlisted_s: f64,
    pub coverage: f64,
    pub seconds: f64,
}

impl<'a> Usage<'a> {
    /// `category` is that under which the report sums the library for the whole run. `None` if it is not used.
    pub(crate) fn of(context: RunContext<'a>, library: Library, category: Option<CategoryKind>) -> Option<Self> {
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
        let own_loops = context.loops().filter(|row| context.library(row.subject).is_none());
        let called_s = |row: Row| calls(context, row, library).map(|call| elapsed_s(row, call)).sum();
        let callers = ranked(own_loops.filter(|&row| calls(context, row, library).next().is_some()), called_s);
        let coverage = listed + unlisted.unwrap_or(0.0);
        (seconds > 0.0).then_some(Self { context, rows, callers, library, unlisted_s, coverage, seconds })
    }

    /// The calls that the leading loop makes, the largest first.
    pub(crate) fn leading_calls(&self) -> impl Iterator<Item = &'a CallTime> {
        self.callers.first().into_iter().flat_map(|&(row, _)| calls(self.context, row, self.library))
    }

    /// `loop 7 in kick`, for the loop that calls it most.
    pub(crate) fn leading_caller(&self) -> Option<Text> {
        Some(self.context.locate(self.callers.first()?.0.subject.as_loop()?))
    }

    /// `Of that, 3 s come from loop 7 in kick, which calls pow on line 12.`
    fn callers_sentence(&self) -> Option<Text> {
        let call = |call: &CallTime| {
            let line = call.line.map(|line| text!(" on line {}", line));
            text!("{}{}", mention(self.context.report, call.function), line)
        };
        Some(text!(
            " Of that, {} come from {}, which calls {}.",
            seconds(self.callers.first()?.1.min(self.seconds)),
            self.leading_caller(),
            Text::list(self.leading_calls().take(MOST_NAMED).map(call))
        ))
    }

    /// `MPI takes 12 s, 30 % of the run, led by poll (8 s).`
    pub(crate) fn sentence(&self, opening: &'static str) -> Text {
        let large = self.rows.iter().take(MOST_NAMED).filter(|(_, cost_s)| *cost_s >= self.seconds / 10.0);
        let named =
            large.map(|&(row, cost_s)| text!("{} ({})", mention(self.context.report, row.subject), seconds(cost_s)));
        let named = Some(Text::list(named)).filter(|named| !named.is_empty()).map(|named| text!(", led by {}", named));
        let share =
            self.context.wall_s().map(|wall_s| text!(", {} of the run", percent(100.0 * self.seconds / wall_s)));
        text!("{} {}{}{}.{}", opening, seconds(self.seconds), share, named, self.callers_sentence())
    }

    /// The same parts of each row's time.
    pub(crate) fn parts(&self, low: f64, high: f64, what: &'static str) -> Vec<(Option<Subject>, Estimate)> {
        let rows = self.rows.iter().map(|&(row, cost_s)| (Some(row.subject), cost_s));
        let unlisted = (self.unlisted_s > 0.0).then_some((None, self.unlisted_s));
        rows.chain(unlisted).map(|(subject, of_s)| (subject, Estimate::Part { of_s, low, high, what })).collect()
    }

    /// What `of_caller` makes of each calling loop and its seconds, then those parts of the time that is left.
    pub(crate) fn parts_by_caller(
        &self,
        (low, high): (f64, f64),
        what: &'static str,
        of_caller: impl Fn(Row, f64) -> Estimate,
    ) -> Vec<(Option<Subject>, Estimate)> {
        let charged = self.callers.iter().map(|(_, called_s)| called_s).sum::<f64>() / self.seconds;
        let callers = self.callers.iter().map(|&(row, s)| (Some(row.subject), of_caller(row, s / charged.max(1.0))));
        let left = 1.0 - charged;
        callers.chain(self.parts(low * left, high * left, what).into_iter().filter(|_| left >= LEFT_FROM)).collect()
    }
}

pub(super) fn all_calls(row: Row<'_>) -> impl Iterator<Item = &CallTime> {
    row.timing().and_then(|timing| timing.detail.as_deref()).into_iter().flat_map(|detail| &detail.calls)
}

fn calls<'a>(context: RunContext<'a>, row: Row<'a>, library: Library) -> impl Iterator<Item = &'a CallTime> {
    all_calls(row).filter(move |call| context.library(call.function) == Some(library))
}

/// A loop's own seconds with those of its calls, leaving out waiting.
pub(super) fn with_calls_s(context: RunContext, row: Row, own_s: Option<f64>) -> f64 {
    let working = all_calls(row).filter(|call| !context.library(call.function).is_some_and(Library::is_idle));
    own_s.unwrap_or(0.0) + working.map(|call| elapsed_s(row, call)).sum::<f64>()
}

/// The seconds that a call adds to the run, as the mean over the threads that run its caller.
pub(super) fn elapsed_s(caller: Row, call: &CallTime) -> f64 {
    call.seconds / f64::from(caller.threads().unwrap_or(1).max(1))
}
