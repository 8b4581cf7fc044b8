//! What each thread of a recording did, on one grid of time.

use std::ops::Range;

use crate::profile::library::Library;
use crate::profile::{Activity, CategoryKind, FunctionId, Report, Run, Timeline};

const MOST_MOMENTS: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// No other thread of its process works or, where each rank has one thread, no other rank.
    Serial,
    Working,
    Waiting,
    Mpi,
}

impl State {
    pub(crate) fn is_work(self) -> bool {
        matches!(self, Self::Serial | Self::Working)
    }
}

/// One thread at one moment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moment {
    pub state: State,
    pub function: FunctionId,
    /// How much of the moment it ran for, up to 1.
    pub share: f64,
}

pub(super) struct ThreadSchedule {
    pub rank: Option<u32>,
    /// `None` where it did not run.
    pub moments: Vec<Option<Moment>>,
}

pub(super) struct Schedule {
    pub moment_s: f64,
    /// In order of rank. There is one at least, and all have as many moments.
    pub threads: Vec<ThreadSchedule>,
}

impl Schedule {
    pub(crate) fn new(report: &Report, run: &Run) -> Option<Self> {
        let mut kept: Vec<&Timeline> = run.sampling.as_ref()?.timelines.iter().filter(|it| it.slot_s > 0.0).collect();
        let ends = kept.iter().map(|timeline| timeline.slots.len() as f64 * timeline.slot_s);
        let end_s = ends.chain(run.wall_s).fold(0.0, f64::max);
        kept.sort_by_key(|timeline| timeline.rank);
        let moment_s = kept.iter().map(|it| it.slot_s).reduce(f64::max)?.max(end_s / MOST_MOMENTS as f64);
        let count = Some((end_s / moment_s).round() as usize).filter(|&count| count > 1)?;

        let waits = |id: FunctionId| Library::of(&report[id], run.timing(id)) == Some(Library::Waiting);
        let waits: Vec<bool> = report.function_ids().map(waits).collect();
        let moment = |Activity { subject, category, percent }| {
            let function = report.function_of(subject);
            let state = match category {
                CategoryKind::Mpi => State::Mpi,
                _ if waits[function.0] => State::Waiting,
                _ => State::Working,
            };
            Moment { state, function, share: f64::from(percent.min(100)) / 100.0 }
        };
        let thread = |timeline: &Timeline| {
            let slot = |at: usize| timeline.slots.get(((at as f64 + 0.5) * moment_s / timeline.slot_s) as usize);
            ThreadSchedule { rank: timeline.rank, moments: (0..count).map(|at| (*slot(at)?).map(moment)).collect() }
        };
        let mut threads: Vec<ThreadSchedule> = kept.into_iter().map(thread).collect();
        let has_teams = threads.windows(2).any(|pair| pair[0].rank == pair[1].rank);
        threads.chunk_by_mut(|a, b| !has_teams || a.rank == b.rank).filter(|team| team.len() > 1).for_each(mark_serial);
        Some(Self { moment_s, threads })
    }

    pub(crate) fn moments(&self) -> usize {
        self.threads[0].moments.len()
    }

    pub(crate) fn during(&self, moments: Range<usize>) -> impl Iterator<Item = &Moment> {
        self.threads.iter().flat_map(move |thread| thread.moments[moments.clone()].iter().flatten())
    }

    /// The longest time in which all work is serial.
    pub(crate) fn longest_serial_phase(&self) -> Option<Range<usize>> {
        let is_serial = |at: usize| {
            let has = |state| self.during(at..at + 1).any(|moment| moment.state == state);
            has(State::Serial) && !has(State::Working)
        };
        let runs = runs_of(&(0..self.moments()).map(is_serial).collect::<Vec<_>>());
        runs.into_iter().filter(|(is_serial, _)| *is_serial).map(|(_, moments)| moments).rev().max_by_key(Range::len)
    }
}

/// Each stretch of equal values, with its positions.
pub(super) fn runs_of<T: Copy + PartialEq>(values: &[T]) -> Vec<(T, Range<usize>)> {
    let runs = values.chunk_by(|a, b| a == b).scan(0, |end, run| {
        *end += run.len();
        Some((run[0], *end - run.len()..*end))
    });
    runs.collect()
}

fn mark_serial(team: &mut [ThreadSchedule]) {
    for at in 0..team[0].moments.len() {
        let mut working = team.iter_mut().filter_map(|it| it.moments[at].as_mut()).filter(|it| it.state.is_work());
        if let (Some(alone), None) = (working.next(), working.next()) {
            alone.state = State::Serial;
        }
    }
}
