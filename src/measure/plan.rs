//! Chooses sizes and samples that fit a budget of time and memory. It measures nothing.

use super::catalog::{Kernel, Kind, Regime, Scale};
use super::machine::Caches;
use super::timer::{LEAST_SAMPLES, SAMPLE_S, WARM_UP_S};

/// Time to spare buys narrower intervals, up to this many samples.
const MOST_SAMPLES: usize = 31;
/// Kernels index with 32 bits, and hold up to 27 entries a point.
const MOST_POINTS: f64 = 7.9e7;

/// A kernel to time once, with its thread scaling.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub kernel: &'static Kernel,
    pub size: Size,
    pub threads: usize,
    /// The fewer threads on which its first and last variants are also timed.
    pub scaling: Vec<usize>,
    /// Its claim on the budget, against the other tasks'.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    /// As near to this regime as the budget allows.
    Toward(Regime),
    /// Whatever it costs.
    Exactly(usize),
}

/// What the tasks may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub seconds: f64,
    /// For each task in turn.
    pub bytes: f64,
    pub caches: Caches,
}

/// How a task is to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Job {
    pub size: usize,
    pub samples: usize,
    pub with_scaling: bool,
    /// What it is expected to take.
    pub seconds: f64,
}

impl Task {
    /// The timings that a kernel's page needs, or only the one at `size`.
    pub(crate) fn for_kernel(kernel: &'static Kernel, weight: f64, threads: usize, size: Option<usize>) -> Vec<Self> {
        let (regimes, threads, scales) = match kernel.kind {
            Kind::Pattern { regimes, threaded, .. } => (regimes, if threaded { threads } else { 1 }, false),
            _ => (&[Regime::Memory][..], threads, size.is_none()),
        };
        let scaling = if scales { fewer_threads(threads) } else { Vec::new() };
        let task = |size| Self { kernel, size, threads, scaling: scaling.clone(), weight };
        match size {
            Some(size) => vec![task(Size::Exactly(size))],
            None => regimes.iter().map(|&regime| task(Size::Toward(regime))).collect(),
        }
    }

    /// The memory that it takes at a size that was asked for.
    pub(crate) fn fixed_bytes(&self) -> Option<f64> {
        let Size::Exactly(size) = self.size else { return None };
        Some(peak_bytes(&self.kernel.scale, size))
    }

    /// The size that it would have with all the time that it wants.
    fn wanted_size(&self, room: &Room) -> usize {
        let scale = &self.kernel.scale;
        let working_set = |size| scale.working_set * scale.points(size);
        let wanted = match self.size {
            Size::Exactly(size) => return size,
            // A quarter is left for the stack, the code and the sets that overflow first.
            Size::Toward(Regime::Cache) => {
                largest_size(scale, |size| working_set(size) <= 0.75 * room.caches.cache_limit(self.threads))
            }
            Size::Toward(_) => {
                2 + largest_size(scale, |size| working_set(size) < room.caches.memory_threshold(self.threads))
            }
        };
        wanted.min(largest_size(scale, |size| peak_bytes(scale, size) <= room.bytes))
    }

    /// The largest job, up to the wanted size, that takes no more than `seconds`; or else the smallest.
    fn job_within(&self, seconds: f64, wanted: usize, with_scaling: bool) -> Job {
        let job = |size, samples| Job { size, samples, with_scaling, seconds: self.cost(size, samples, with_scaling) };
        let size = match self.size {
            Size::Exactly(size) => size,
            _ => largest_size(&self.kernel.scale, |size| size <= wanted && job(size, LEAST_SAMPLES).seconds <= seconds),
        };
        // A larger size for another task is worth more than narrower intervals for this one.
        let is_cheap = |&samples: &usize| job(size, samples).seconds <= seconds / 2.0;
        let samples = (LEAST_SAMPLES..=MOST_SAMPLES).rev().step_by(2).find(is_cheap);
        job(size, samples.filter(|_| size == wanted).unwrap_or(LEAST_SAMPLES))
    }

    fn cost(&self, size: usize, samples: usize, with_scaling: bool) -> f64 {
        let (scale, variants) = (&self.kernel.scale, self.kernel.variants.len() as f64);
        let points = scale.points(size);
        let sampling = |threads: usize, timed: f64, samples: usize| {
            // Memory bandwidth and serial variants hold the gain from threads far below their number.
            let speedup = (threads as f64).sqrt().min(4.0);
            let call = 1e-9 * scale.round_ns * points / variants / speedup;
            timed * (WARM_UP_S.max(2.0 * call) + samples as f64 * call.max(SAMPLE_S))
        };
        let scaling = self.scaling.iter().filter(|_| with_scaling);
        1e-9 * scale.prepare_ns * points
            + sampling(self.threads, variants, samples)
            + scaling.map(|&threads| sampling(threads, variants.min(2.0), LEAST_SAMPLES)).sum::<f64>()
    }
}

/// One thread, and a quarter and a half of them.
pub(crate) fn fewer_threads(threads: usize) -> Vec<usize> {
    let mut counts = vec![1, threads / 4, threads / 2];
    counts.retain(|count| (1..threads).contains(count));
    counts.dedup();
    counts
}

/// The workload, and the copies of its output that the check compares.
pub(crate) fn peak_bytes(scale: &Scale, size: usize) -> f64 {
    (scale.memory + scale.working_set) * scale.points(size)
}

/// The largest size that fits, or else the smallest. Sizes are odd, since strides of a power of two crowd a cache's sets.
pub(crate) fn largest_size(scale: &Scale, fits: impl Fn(usize) -> bool) -> usize {
    let mut size = scale.smallest();
    for step in (1..30).rev().map(|power| 1 << power) {
        if scale.points(size + step) <= MOST_POINTS && fits(size + step) {
            size += step;
        }
    }
    size
}

/// A job for each of the first tasks. Time is shared by weight, and what one task cannot use goes to the others.
/// A budget too short for even the smallest sizes loses the thread scaling, and then the last tasks.
pub(crate) fn plan(tasks: &[Task], room: &Room) -> Vec<Job> {
    let wanted: Vec<usize> = tasks.iter().map(|task| task.wanted_size(room)).collect();
    let jobs_at = |seconds_per_weight: f64, with_scaling| -> Vec<Job> {
        let job = |(task, &wanted): (&Task, _)| task.job_within(seconds_per_weight * task.weight, wanted, with_scaling);
        tasks.iter().zip(&wanted).map(job).collect()
    };
    let fits = |jobs: &[Job]| jobs.iter().map(|job| job.seconds).sum::<f64>() <= room.seconds;

    let with_scaling = fits(&jobs_at(0.0, true));
    let lightest = tasks.iter().map(|task| task.weight).fold(f64::INFINITY, f64::min);
    let (mut seconds_per_weight, mut step) = (0.0, room.seconds / lightest);
    while step > 1e-3 {
        if fits(&jobs_at(seconds_per_weight + step, with_scaling)) {
            seconds_per_weight += step;
        }
        step /= 2.0;
    }

    let mut jobs = jobs_at(seconds_per_weight, with_scaling);
    let is_optional = |task: &Task| !matches!(task.size, Size::Exactly(_));
    while !fits(&jobs) && tasks[..jobs.len()].last().is_some_and(is_optional) {
        jobs.pop();
    }
    jobs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::measure::{catalog, ceilings};

    const BIG_NODE: Caches = Caches { l2_bytes: 1 << 20, last_bytes: 1 << 30, last_count: 1 };

    fn every_task(threads: usize) -> Vec<Task> {
        let kernels = [&ceilings::TRIAD].into_iter().chain(catalog::all());
        kernels.flat_map(|kernel| Task::for_kernel(kernel, 1.0, threads, None)).collect()
    }

    fn assert_fits(tasks: &[Task], room: &Room) -> Vec<Job> {
        let jobs = plan(tasks, room);
        assert!(jobs.iter().map(|job| job.seconds).sum::<f64>() <= room.seconds);
        for (task, job) in tasks.iter().zip(&jobs) {
            assert!(peak_bytes(&task.kernel.scale, job.size) <= room.bytes, "{}", task.kernel.name);
            assert!(job.samples >= 11 && job.size % 2 == 1, "{job:?}");
        }
        jobs
    }

    #[test]
    fn every_kernel_fits_the_default_budget_on_one_core_and_on_a_large_node() {
        for (threads, caches) in [(1, Caches::TYPICAL), (4, Caches::TYPICAL), (192, BIG_NODE)] {
            let tasks = every_task(threads);
            let jobs = assert_fits(&tasks, &Room { seconds: 20.0, bytes: 2e9, caches });
            assert_eq!(jobs.len(), tasks.len());
            assert!(jobs.iter().all(|job| job.with_scaling));
        }
    }

    #[test]
    fn a_long_budget_reaches_each_regime_and_goes_no_further() {
        let room = Room { seconds: 1000.0, bytes: 2e9, caches: Caches::TYPICAL };
        let task = |regime| Task { size: Size::Toward(regime), ..every_task(1).remove(0) };
        let jobs = assert_fits(&[task(Regime::Cache), task(Regime::Memory)], &room);
        assert_eq!([jobs[0].size, jobs[1].size], [16_383, 5_592_407]);
        assert_eq!(jobs[1].samples, MOST_SAMPLES);
    }

    #[test]
    fn a_heavier_task_gets_more_of_a_tight_budget() {
        let task = |weight| Task { weight, ..every_task(1).remove(0) };
        let jobs = assert_fits(&[task(3.0), task(1.0)], &Room { seconds: 1.0, bytes: 2e9, caches: BIG_NODE });
        assert!((2.9..3.1).contains(&(jobs[0].seconds / jobs[1].seconds)), "{jobs:?}");
    }

    #[test]
    fn a_short_budget_drops_scaling_and_then_tasks() {
        let tasks = vec![every_task(4).remove(0); 3];
        let jobs = |seconds| assert_fits(&tasks, &Room { seconds, bytes: 2e9, caches: Caches::TYPICAL });
        assert_eq!(jobs(0.2).iter().map(|job| job.with_scaling).collect::<Vec<_>>(), [false; 3]);
        assert_eq!(jobs(0.08).len(), 2);
    }

    #[test]
    fn a_size_that_was_asked_for_outranks_the_budget() {
        let tasks = Task::for_kernel(&ceilings::TRIAD, 1.0, 2, Some(50_000_000));
        let jobs = plan(&tasks, &Room { seconds: 0.0, bytes: 1e6, caches: Caches::TYPICAL });
        assert_eq!((jobs[0].size, jobs[0].samples), (50_000_000, LEAST_SAMPLES));
    }

    #[test]
    fn scaling_takes_at_most_three_more_timings() {
        assert_eq!([1, 2, 4, 192].map(fewer_threads), [vec![], vec![1], vec![1, 2], vec![1, 48, 96]]);
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(12))]
        #[test]
        fn any_plan_keeps_its_limits(seconds in 0.01..300.0, bytes in 1e8..2e9, threads in 1..400usize, cache in 20..31) {
            let caches = Caches { last_bytes: 1u64 << cache, ..BIG_NODE };
            assert_fits(&every_task(threads), &Room { seconds, bytes, caches });
        }
    }
}
