//! Where wall time goes.

use super::context::{RunContext, total_coverage};
use crate::profile::library::Library;
use crate::profile::{FunctionId, Row};

/// A smaller part of the run is rounding.
const SMALLEST_SLICE: f64 = 0.002;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Slice {
    pub spent: Spent,
    pub seconds: f64,
    /// Of the run.
    pub percent: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spent {
    /// The loops of a run on one thread, or of a report that does not count their threads.
    Loops,
    ParallelLoops,
    SerialCode,
    OutsideLoops,
    Libraries,
    Waiting,
    NotRunning,
    Unexplained,
}

impl Spent {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Loops => "Loops",
            Self::ParallelLoops => "Parallel loops",
            Self::SerialCode => "Serial code",
            Self::OutsideLoops => "Function bodies",
            Self::Libraries => "Libraries",
            Self::Waiting => "Waiting",
            Self::NotRunning => "Not running",
            Self::Unexplained => "Unexplained",
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Loops => "the loops that the report lists",
            Self::ParallelLoops => "loops that most threads run, for the average thread",
            Self::SerialCode => "code on one thread or a few, while the others stand idle",
            Self::OutsideLoops => "the program's functions, apart from any loops that the report lists",
            Self::Libraries => "MPI, math, memory allocation, copies, interpreters, the kernel and other system code",
            Self::Waiting => "threads that spin or sleep, beyond what serial code explains",
            Self::NotRunning => "time in which even the busiest thread was not sampled",
            Self::Unexplained => "time that no row of the report accounts for",
        }
    }
}

#[derive(Default)]
struct Tally {
    loops_s: f64,
    serial_s: f64,
    outside_s: f64,
    libraries_s: f64,
    waiting_s: f64,
    /// What the average thread spends idle while serial code runs.
    idle_s: f64,
}

impl Tally {
    fn add_function(&mut self, context: RunContext, id: FunctionId) {
        if context.library(id).is_some() || (context.is_listed(id) && context.is_bottleneck(context.row(id))) {
            return context.rows_of(id).for_each(|row| self.add_row(context, row));
        }
        let loops = context.report[id].loops.iter().map(|&id| context.row(id));
        loops.clone().for_each(|row| self.add_row(context, row));
        if let Some(coverage) = context.row(id).coverage().filter(|_| context.is_listed(id)) {
            self.outside_s += context.mean_s(coverage - total_coverage(loops)).max(0.0);
        }
    }

    /// Loops whose function is not known lie in some listed one, and so have been added twice.
    fn take_out_unplaced_loops(&mut self, context: RunContext) {
        let twice_s = context.mean_s(context.unplaced_coverage()).min(self.outside_s + self.libraries_s);
        let in_program_s = twice_s.min(self.outside_s);
        self.outside_s -= in_program_s;
        self.loops_s = (self.loops_s - (twice_s - in_program_s)).max(0.0);
    }

    fn add_row(&mut self, context: RunContext, row: Row) {
        let cost_s = context.cost_s(row).max(0.0);
        match context.library(row.subject) {
            _ if context.is_bottleneck(row) => {
                self.serial_s += cost_s;
                self.idle_s += (cost_s - context.mean_s(row.coverage().unwrap_or(0.0))).max(0.0);
            }
            Some(Library::Waiting) if context.has_threads(2) => self.waiting_s += cost_s,
            Some(_) => self.libraries_s += cost_s,
            None => self.loops_s += cost_s,
        }
    }
}

impl RunContext<'_> {
    /// What the average thread spends in the kernel, as far as the samples leave that out.
    pub(super) fn unsampled_kernel_s(self) -> f64 {
        let kernel_s = self.run.sampling.as_ref().and_then(|it| it.kernel_s).unwrap_or(0.0);
        let unsampled_s = self.wall_s().zip(self.profiled_s()).map_or(0.0, |(wall_s, profiled_s)| wall_s - profiled_s);
        (kernel_s / f64::from(self.run.threads.unwrap_or(1).max(1))).min(unsampled_s)
    }
}

/// The slices of a run, the largest first.
pub(super) fn of(context: RunContext) -> Vec<Slice> {
    let Some((wall_s, profiled_s)) = context.wall_s().zip(context.profiled_s()) else {
        return Vec::new();
    };
    let mut tally = Tally::default();
    context.report.function_ids().for_each(|id| tally.add_function(context, id));
    tally.take_out_unplaced_loops(context);
    let counts_threads = context.loops().any(|row| row.timing().is_some_and(|timing| timing.threads.is_some()));
    let mut parts = vec![
        (if context.has_threads(2) && counts_threads { Spent::ParallelLoops } else { Spent::Loops }, tally.loops_s),
        (Spent::SerialCode, tally.serial_s),
        (Spent::OutsideLoops, tally.outside_s),
        (Spent::Libraries, tally.libraries_s),
        (Spent::Waiting, (tally.waiting_s + context.asleep_s() - tally.idle_s).max(0.0)),
    ];
    // Rows on different threads can run at the same time, and then add up to more than the run.
    let known_s: f64 = parts.iter().map(|(_, seconds)| seconds).sum();
    parts.iter_mut().for_each(|(_, seconds)| *seconds *= (profiled_s / known_s).min(1.0));
    let kernel_s = context.unsampled_kernel_s();
    parts.iter_mut().filter(|(spent, _)| *spent == Spent::Libraries).for_each(|(_, seconds)| *seconds += kernel_s);
    parts.extend([(Spent::Unexplained, profiled_s - known_s), (Spent::NotRunning, wall_s - profiled_s - kernel_s)]);
    parts.retain(|&(_, seconds)| seconds >= SMALLEST_SLICE * wall_s);
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));

    let kept_s: f64 = parts.iter().map(|(_, seconds)| seconds).sum();
    let slice =
        |(spent, seconds)| Slice { spent, seconds: seconds / kept_s * wall_s, percent: seconds / kept_s * 100.0 };
    parts.into_iter().map(slice).collect()
}
