//! One run as the rules see it, with the sums that would be slow to redo for each loop.

use std::collections::HashMap;

use super::{Bounds, Roofline, Timed, TimedPort};
use crate::profile::library::Library;
use crate::profile::toolchain::Toolchains;
use crate::profile::{FunctionId, LoopId, Report, Row, Run, Subject};
use crate::text::Text;

/// No plan claims more than this part of the time in which the program ran.
const CEILING: f64 = 0.95;
/// A gain below this part of the run is not worth a line.
const CUT_OFF: f64 = 0.005;
/// Nor is one of less than two samples.
const CUT_OFF_S: f64 = 0.01;
/// With less than this part of the run sampled, the rest is a matter of its own.
const WELL_COVERED: f64 = 0.8;

/// What is worked out once for a run. It borrows nothing, so that [`Advice`](super::Advice) can keep it.
#[derive(Debug)]
pub(super) struct RunFacts {
    pub run: usize,
    pub toolchains: Toolchains,
    pub bounds: Bounds,
    pub roofline: Option<Roofline>,
    pub ports: HashMap<Subject, Vec<TimedPort>>,
    /// The coverage of its loops, if the report lists nothing else.
    pub only_loops_coverage: Option<f64>,
    has_loops: bool,
    /// The first loop whose machine code has been analysed.
    pub analysed_loop: Option<LoopId>,
    libraries: Vec<Option<Library>>,
    /// For each loop, the coverage of the loops inside it.
    inner_coverage: Vec<f64>,
    /// For each source loop, the coverage of all its versions.
    source_coverage: Vec<f64>,
    /// The most that the thread rules can save. Known once the rules on rows have run.
    pub thread_gain_s: f64,
    /// How many loops compute their addresses for no need. Known once the rules on rows have run.
    pub hidden_regular_loops: usize,
}

/// A run with its report and its facts.
#[derive(Debug, Clone, Copy)]
pub(super) struct RunContext<'a> {
    pub report: &'a Report,
    pub run: &'a Run,
    pub facts: &'a RunFacts,
}

impl RunFacts {
    pub(crate) fn new(report: &Report, position: usize, bounds: &Bounds, timed: &Timed) -> Self {
        let run = &report.runs[position];
        let coverage = |id: LoopId| report.row(run, id).coverage().unwrap_or(0.0);
        let source_loops = report.source_loops.iter();
        Self {
            run: position,
            toolchains: Toolchains::new(report, run),
            bounds: bounds.clone(),
            roofline: timed.rooflines.get(position).copied().flatten(),
            ports: timed.ports.clone(),
            only_loops_coverage: (!report.functions.iter().any(|function| function.listed))
                .then(|| report.loop_ids().map(coverage).sum()),
            has_loops: run.loops.iter().any(Option::is_some),
            analysed_loop: report.loop_ids().find(|&id| report[id].trusted_analysis().vectorization_ratio.is_some()),
            libraries: report.function_ids().map(|id| Library::of(&report[id], run.timing(id))).collect(),
            inner_coverage: inner_coverage(report, run),
            source_coverage: source_loops.map(|source| source.versions.iter().copied().map(coverage).sum()).collect(),
            thread_gain_s: 0.0,
            hidden_regular_loops: 0,
        }
    }
}

/// From the inclusive column if it is sound; or else from the children, or the innermost loops within its lines.
fn inner_coverage(report: &Report, run: &Run) -> Vec<f64> {
    let coverage = |id: LoopId| report.row(run, id).coverage().unwrap_or(0.0);
    let start = |id: LoopId| report[id].place.as_ref().map(|place| (report[id].function, &place.file, place.first));
    let innermost = report.loop_ids().filter(|&id| !report[id].has_inner_loops());
    let mut starts: Vec<_> = innermost.filter_map(|id| Some((start(id)?, coverage(id)))).collect();
    starts.sort_unstable_by_key(|&(start, _)| start);
    let mut sums = vec![0.0];
    starts.iter().for_each(|(_, coverage)| sums.push(sums[sums.len() - 1] + coverage));

    let within_lines = |id: LoopId| {
        let (first @ (function, file, _), last) = (start(id)?, report[id].place.as_ref()?.last);
        let from = starts.partition_point(|&(start, _)| start < first);
        Some(sums[starts.partition_point(|&(start, _)| start <= (function, file, last))] - sums[from])
    };
    let of_outer_loop = |id: LoopId| match report.row(run, id).inclusive().coverage {
        Some(inclusive) => inclusive - coverage(id),
        None => within_lines(id).unwrap_or(0.0).max(report[id].children.iter().copied().map(coverage).sum()),
    };
    report.loop_ids().map(|id| if report[id].has_inner_loops() { of_outer_loop(id) } else { 0.0 }).collect()
}

impl<'a> RunContext<'a> {
    pub(crate) fn new(report: &'a Report, facts: &'a RunFacts) -> Self {
        Self { report, run: &report.runs[facts.run], facts }
    }

    pub(crate) fn row(self, subject: impl Into<Subject>) -> Row<'a> {
        self.report.row(self.run, subject)
    }

    pub(crate) fn wall_s(self) -> Option<f64> {
        self.run.wall_s.filter(|wall_s| *wall_s > 0.0 && wall_s.is_finite())
    }

    /// How long the busiest thread ran.
    pub(crate) fn profiled_s(self) -> Option<f64> {
        let wall_s = self.wall_s()?;
        Some(self.run.profiled_s.filter(|profiled_s| *profiled_s > 0.0).map_or(wall_s, |known| known.min(wall_s)))
    }

    /// How long the average thread ran.
    pub(crate) fn active_s(self) -> Option<f64> {
        let profiled_s = self.profiled_s()?;
        let mean_s = self.run.sampled_s.zip(self.run.threads).map(|(sum_s, all)| sum_s / f64::from(all.max(1)));
        Some(mean_s.map_or(profiled_s, |mean_s| mean_s.min(profiled_s)))
    }

    /// How much less the average thread ran than the busiest.
    pub(crate) fn asleep_s(self) -> f64 {
        let times = self.profiled_s().zip(self.active_s()).filter(|_| self.has_threads(2));
        times.map_or(0.0, |(profiled_s, active_s)| profiled_s - active_s)
    }

    pub(crate) fn is_mostly_sampled(self) -> bool {
        self.wall_s().zip(self.profiled_s()).is_none_or(|(wall_s, profiled_s)| profiled_s >= WELL_COVERED * wall_s)
    }

    /// A part of the time that work on the code can shorten; without seconds, more than any row takes.
    pub(crate) fn part_of_run_s(self, part: f64) -> f64 {
        let run_s = if self.is_mostly_sampled() { self.wall_s() } else { self.profiled_s() };
        run_s.map_or(f64::INFINITY, |run_s| part * run_s)
    }

    pub(crate) fn cut_off_s(self) -> f64 {
        self.part_of_run_s(CUT_OFF).max(CUT_OFF_S)
    }

    /// All that changes to the program can shorten: its own code, the kernel's work for it, and waiting for a core.
    pub(crate) fn running_s(self) -> Option<f64> {
        Some((self.profiled_s()? + self.unsampled_kernel_s()) * self.stretch())
    }

    pub(crate) fn ceiling_s(self) -> f64 {
        CEILING * self.running_s().unwrap_or(0.0)
    }

    pub(crate) fn has_threads(self, at_least: u32) -> bool {
        self.run.threads.is_some_and(|threads| threads >= at_least)
    }

    pub(crate) fn is_pure_mpi(self) -> bool {
        self.run.is_pure_mpi()
    }

    /// The threads of one process and the cores that they had, if a recording shows them to be far too many.
    pub(crate) fn crowding(self) -> Option<(u32, u32)> {
        let threads = self.run.started_threads.or(self.run.threads)? / self.run.processes.unwrap_or(1).max(1);
        let cores = self.run.machine.cores.filter(|_| self.run.sampling.is_some())?;
        (threads / 2 >= cores).then_some((threads, cores))
    }

    pub(crate) fn workers(self) -> &'static str {
        if self.is_pure_mpi() { "processes" } else { "threads" }
    }

    /// Threads share the memory of a process.
    pub(crate) fn shares_memory(self) -> bool {
        self.has_threads(2) && !self.is_pure_mpi()
    }

    pub(crate) fn library(self, subject: impl Into<Subject>) -> Option<Library> {
        self.facts.libraries[self.report.function_of(subject.into()).0]
    }

    /// The name of whoever analysed a loop.
    pub(crate) fn analyser(self, id: LoopId) -> Text {
        self.report.analyser_of(self.report[id].trusted_analysis()).to_owned().into()
    }

    pub(crate) fn inner_coverage(self, id: LoopId) -> f64 {
        self.facts.inner_coverage[id.0]
    }

    pub(crate) fn source_coverage(self, id: LoopId) -> f64 {
        self.facts.source_coverage[self.report[id].source_loop]
    }

    /// The loops that this run lists.
    pub(crate) fn loops(self) -> impl Iterator<Item = Row<'a>> {
        self.report.loop_ids().map(move |id| self.row(id)).filter(|row| row.timing().is_some())
    }

    pub(crate) fn has_loops(self) -> bool {
        self.facts.has_loops
    }

    /// The functions that have a row of their own in this run.
    pub(crate) fn functions(self) -> impl Iterator<Item = Row<'a>> {
        self.report.function_ids().filter(move |&id| self.is_listed(id)).map(move |id| self.row(id))
    }

    pub(crate) fn is_listed(self, id: FunctionId) -> bool {
        self.report[id].listed && self.run.timing(id).is_some()
    }

    /// The rows that add up to a function's time: its own, or else those of its loops.
    pub(crate) fn rows_of(self, id: FunctionId) -> impl Iterator<Item = Row<'a>> {
        let loops = if self.is_listed(id) { &[][..] } else { &self.report[id].loops };
        let own = self.is_listed(id).then_some(Subject::from(id));
        own.into_iter().chain(loops.iter().map(|&id| id.into())).map(move |subject| self.row(subject))
    }

    /// The coverage of the loops that lie in some listed function, where the report does not say in which.
    pub(crate) fn unplaced_coverage(self) -> f64 {
        let unknown = self.report.function_ids().filter(|&id| self.run.timing(id).is_none());
        total_coverage(unknown.filter(|&id| self.report[id].is_unresolved()).flat_map(|id| self.rows_of(id)))
    }

    /// It holds the other threads up, and is the program's own work.
    pub(crate) fn is_bottleneck(self, row: Row) -> bool {
        row.is_under_threaded()
            && !self.report[self.report.function_of(row.subject)].in_kernel
            && !self.library(row.subject).is_some_and(|library| library.is_idle() || library == Library::Interpreter)
    }

    /// A coverage as seconds of the average thread.
    pub(crate) fn mean_s(self, coverage: f64) -> f64 {
        coverage / 100.0 * self.active_s().unwrap_or(0.0)
    }

    /// The seconds that a row adds to the run. Unlike elapsed times, these add up over rows that few threads met.
    pub(crate) fn cost_s(self, row: Row) -> f64 {
        let cost_s = if self.is_bottleneck(row) { row.longest_s() } else { row.coverage().map(|c| self.mean_s(c)) };
        let cost_s = cost_s.unwrap_or(0.0);
        // Where only the report's rounding parts the two, a reader must see one figure.
        let rounding_s = (0.01 + 0.002 * cost_s).min(0.1 * cost_s);
        row.elapsed_s().filter(|elapsed_s| (elapsed_s - cost_s).abs() <= rounding_s).unwrap_or(cost_s)
    }
}

/// The hottest version of a loop stands for its source loop.
pub(crate) fn source_of(report: &Report, subject: Subject) -> Subject {
    subject.as_loop().map_or(subject, |id| report.versions(id)[0].into())
}

/// Rows by some measure, the largest first.
pub(super) fn ranked<'a>(rows: impl Iterator<Item = Row<'a>>, measure: impl Fn(Row) -> f64) -> Vec<(Row<'a>, f64)> {
    let mut ranked: Vec<_> = rows.map(|row| (row, measure(row))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

pub(super) fn total_coverage<'a>(rows: impl Iterator<Item = Row<'a>>) -> f64 {
    rows.filter_map(|row| row.coverage()).sum()
}
