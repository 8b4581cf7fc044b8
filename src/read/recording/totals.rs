//! One run's time, added up over its ranks by stack and by thread.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::code::{Code, Positions};
use super::format::{RecordedRun, RecordedThread};
use crate::profile::{Activity, CategoryKind, LoopId, Observed, Paging, Subject, Timeline};

/// Seconds by category.
pub(crate) type Categories = BTreeMap<CategoryKind, f64>;

/// A function or a loop on one thread.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OnThread {
    pub thread: usize,
    pub exclusive_s: f64,
    pub inclusive_s: f64,
}

#[derive(Default)]
pub(crate) struct Totals {
    /// The figures of all ranks together, without threads and observations.
    pub run: RecordedRun,
    pub by_stack: BTreeMap<usize, f64>,
    pub by_subject: BTreeMap<Subject, Vec<OnThread>>,
    pub by_rank: BTreeMap<u32, Categories>,
    pub thread_s: Vec<f64>,
    /// The rank of each process, or else its number.
    pub processes: HashSet<Result<u32, u32>>,
    /// One for each thread.
    pub timelines: Vec<Timeline>,
    /// Those that took turns with one of the threads, and count as that one.
    pub joined_threads: u32,
    pub observed: HashMap<LoopId, Observed>,
    files: u32,
}

impl Totals {
    pub(crate) fn add(&mut self, mut run: RecordedRun, rank: Option<u32>, code: &Code, positions: &Positions) {
        for thread in std::mem::take(&mut run.threads) {
            self.add_thread(&thread, rank.or(thread.rank), run.slot_s, code, positions);
        }
        for (position, observed) in std::mem::take(&mut run.observed) {
            let best = self.observed.entry(positions.loops[position]).or_default();
            if observed.samples > best.samples {
                *best = observed;
            }
        }
        self.files += 1;
        if self.files == 1 {
            self.run = run;
            return;
        }
        let (all, files) = (&mut self.run, f64::from(self.files));
        let sum = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        all.wall_s = all.wall_s.max(run.wall_s);
        (all.user_s, all.kernel_s) = (sum(all.user_s, run.user_s), sum(all.kernel_s, run.kernel_s));
        all.paging = all.paging.zip(run.paging).map(|(all, next)| Paging {
            faults: all.faults.saturating_add(next.faults),
            peak_pages: all.peak_pages.max(next.peak_pages),
        });
        all.asleep_s = all.asleep_s.zip(run.asleep_s).map(|(mean, next)| mean + (next - mean) / files);
        (all.samples, all.lost) = (all.samples.saturating_add(run.samples), all.lost.saturating_add(run.lost));
        all.failure = all.failure.take().or(run.failure);
        if run.period_ns > all.period_ns {
            (all.sampler, all.period_ns) = (run.sampler, run.period_ns);
        }
    }

    fn add_thread(
        &mut self,
        thread: &RecordedThread,
        rank: Option<u32>,
        slot_s: f64,
        code: &Code,
        positions: &Positions,
    ) {
        let mut rows: HashMap<Subject, OnThread> = HashMap::new();
        let mut total_s = 0.0;
        for &(position, microseconds) in thread.microseconds.iter().filter(|&&(_, microseconds)| microseconds > 0) {
            let (id, seconds) = (positions.stacks[position], microseconds as f64 / 1e6);
            let stack = &code.stacks[id];
            total_s += seconds;
            *self.by_stack.entry(id).or_default() += seconds;
            if let Some(rank) = rank {
                *self.by_rank.entry(rank).or_default().entry(stack.category).or_default() += seconds;
            }
            rows.entry(stack.subject()).or_default().exclusive_s += seconds;
            for subject in code.nest(stack.code()).map(Subject::Loop).chain([stack.function().into()]) {
                rows.entry(subject).or_default().inclusive_s += seconds;
            }
        }
        for (subject, row) in rows {
            self.by_subject.entry(subject).or_default().push(OnThread { thread: self.thread_s.len(), ..row });
        }
        self.thread_s.push(total_s);
        self.joined_threads = self.joined_threads.saturating_add(thread.joined);
        self.processes.insert(rank.ok_or(thread.process));
        let activity = |(position, percent): (usize, u8)| {
            let stack = &code.stacks[positions.stacks[position]];
            Activity { subject: stack.subject(), category: stack.category, percent }
        };
        self.timelines.push(Timeline {
            rank,
            slot_s,
            slots: thread.timeline.iter().map(|slot| slot.map(activity)).collect(),
        });
    }
}
