//! Runs tasks one at a time, and plans the rest again after each so that the budget holds on any machine.

use std::num::NonZeroUsize;
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::catalog::{Kernel, Kind, Regime};
use super::load::Load;
use super::machine::{Caches, Testbed};
use super::plan::{self, Job, Room, Size, Task};
use super::stats::Doubt;
use super::timer::{self, LEAST_SAMPLES, Warm};
use super::timings::{FORMAT, KernelTiming, ScalingPoint, Skipped, Timings, VariantTiming};
use super::workload::Workload;
use super::{ceilings, host, words};
use crate::kernels::simd;
use crate::support::error::{Error, Result};

/// Plans leave this much of the time unspent, against their own errors, unless a kernel would go untimed for it.
const MARGIN: f64 = 0.05;
/// A job that turns out this many times dearer than planned starts again at a smaller size.
const TOLERATED_OVERRUN: f64 = 3.0;

/// What to time, and within which limits.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// Each with its claim on the budget, where 1 is ordinary.
    pub kernels: Vec<(&'static Kernel, f64)>,
    pub budget_seconds: f64,
    /// At most.
    pub threads: Option<NonZeroUsize>,
    /// Times this size alone, whatever it costs.
    pub size: Option<usize>,
}

/// What is going on, for whoever waits.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event<'a> {
    /// A size that was asked for has no limit in `seconds`.
    Starting {
        kernels: &'a [&'static str],
        timings: usize,
        threads: usize,
        seconds: Option<f64>,
        bytes: f64,
    },
    /// The timing at this position begins.
    Timing {
        position: usize,
        name: &'static str,
    },
    Finished {
        timings: &'a Timings,
        seconds: f64,
    },
    /// A build goes on without timings, for this reason.
    Unable(&'a str),
}

/// Checks and times the kernels, after measuring the machine's ceilings.
pub(crate) fn run(request: &Request, progress: &mut dyn FnMut(Event)) -> Result<Timings> {
    let start = Instant::now();
    let mut machine = host::testbed();
    let threads = host::threads(request.threads);
    let (tasks, mut skipped) = tasks_for(request, threads)?;
    let caches = machine.caches.unwrap_or(Caches::TYPICAL);
    let room = Room { seconds: request.budget_seconds, bytes: host::memory_allowance(), caches };

    let names: Vec<_> = request.kernels.iter().map(|(kernel, _)| kernel.name).collect();
    let bytes = tasks.iter().filter_map(Task::fixed_bytes).fold(room.bytes, f64::max);
    let seconds = request.size.is_none().then_some(request.budget_seconds);
    progress(Event::Starting { kernels: &names, timings: tasks.len(), threads, seconds, bytes });

    let mut kernels = Vec::new();
    // Both start from a second, so that the first jobs do not set the pace alone.
    let (mut planned_s, mut spent_s) = (1.0, 1.0);
    for (position, task) in tasks.iter().enumerate() {
        let pace = f64::max(spent_s / planned_s, 0.5);
        let left_s = (request.budget_seconds - start.elapsed().as_secs_f64()).max(0.0);
        // Sizes that were asked for take no part in the budget, and so leave all of it to the ceilings.
        let mut groups = tasks[position..].chunk_by(|a, b| a.fixed_bytes().is_some() == b.fixed_bytes().is_some());
        let rivals = groups.next().unwrap_or_default();
        let job_within = |seconds: f64| plan::plan(rivals, &Room { seconds: seconds / pace, ..room }).first().copied();
        let planned = job_within(left_s - MARGIN * request.budget_seconds).or_else(|| job_within(left_s / 2.0));
        let Some(job) = planned else {
            skipped.push(Skipped::new(task.kernel, "the budget ran out"));
            continue;
        };
        progress(Event::Timing { position, name: task.kernel.name });
        let job_start = Instant::now();
        kernels.push(time_within(task, job, left_s.min(job.seconds * pace * TOLERATED_OVERRUN), &machine)?);
        planned_s += job.seconds;
        spent_s += job_start.elapsed().as_secs_f64();
    }

    machine.ceilings = ceilings::extract(&mut kernels);
    skipped.retain(|skip| names.contains(&skip.name.as_str()));
    skipped.dedup();
    kernels.sort_by_key(|timing| names.iter().position(|name| *name == timing.name));
    let timings = Timings { format: FORMAT, machine, kernels, skipped };
    progress(Event::Finished { timings: &timings, seconds: start.elapsed().as_secs_f64() });
    Ok(timings)
}

/// The ceilings first, then the heaviest claims, since a short budget loses the last.
fn tasks_for(request: &Request, threads: usize) -> Result<(Vec<Task>, Vec<Skipped>)> {
    let (mut tasks, mut skipped) = (Vec::new(), Vec::new());
    for &(kernel, weight) in &request.kernels {
        if threads == 1 && matches!(kernel.kind, Kind::Pattern { threaded: true, .. }) {
            skipped.push(Skipped::new(kernel, "it needs two threads or more"));
            continue;
        }
        request.size.map_or(Ok(()), |size| check_size(kernel, size))?;
        tasks.extend(Task::for_kernel(kernel, weight, threads, request.size));
    }
    tasks.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    // The ceilings serve the kernels, and take at most a fifth of the time.
    let weight = (tasks.iter().map(|task| task.weight).sum::<f64>() / 8.0).clamp(0.1, 3.0);
    let ceiling = |kernel, regime| Task {
        kernel,
        size: Size::Toward(regime),
        threads,
        scaling: plan::fewer_threads(threads),
        weight,
    };
    tasks.splice(..0, [ceiling(&ceilings::TRIAD, Regime::Memory), ceiling(&ceilings::PEAK, Regime::Cache)]);
    Ok((tasks, skipped))
}

fn check_size(kernel: &Kernel, size: usize) -> Result<()> {
    let (scale, free) = (&kernel.scale, host::free_memory().unwrap_or(f64::INFINITY));
    let largest = plan::largest_size(scale, |size| plan::peak_bytes(scale, size) <= free);
    if (scale.least_accepted()..=largest).contains(&size) {
        return Ok(());
    }
    let meaning = if scale.dimensions == 1 { "a length" } else { "the edge of a grid" };
    let need = if size > largest {
        format!(", which would take {}", words::bytes(plan::peak_bytes(scale, size)))
    } else {
        String::new()
    };
    Err(Error::new(format!("`{}` cannot run at size {size}{need}", kernel.name))
        .help(format!("its size is {meaning}, from {} to {largest} on this machine", scale.least_accepted())))
}

/// Shrinks the job until it can end within about `limit_s`.
fn time_within(task: &Task, mut job: Job, mut limit_s: f64, machine: &Testbed) -> Result<KernelTiming> {
    let scale = &task.kernel.scale;
    let pool = pool_of(task.threads)?;
    let is_fixed = matches!(task.size, Size::Exactly(_));
    loop {
        let (start, load) = (Instant::now(), Load::now());
        let (mut workload, warm) = pool.install(|| prepare(task.kernel, job.size))?;
        let round_s: f64 = warm.iter().map(|variant| variant.sample_s).sum();
        let projected_s = start.elapsed().as_secs_f64() + round_s * job.samples as f64;
        if projected_s > limit_s && job.size > scale.smallest() && !is_fixed {
            limit_s -= start.elapsed().as_secs_f64();
            let points = scale.points(job.size) * job.seconds.min(limit_s / 2.0) / projected_s;
            job.size = plan::largest_size(scale, |size| scale.points(size) <= points);
            job.samples = LEAST_SAMPLES;
            continue;
        }

        let variants = pool.install(|| timer::interleaved(&mut workload, &warm, job.samples));
        let mut scaling = Vec::new();
        for &threads in task.scaling.iter().rev().filter(|_| job.with_scaling) {
            let left_s = limit_s - start.elapsed().as_secs_f64();
            let Some(variants) = pool_of(threads)?.install(|| time_ends(&mut workload, left_s)) else { break };
            scaling.insert(0, ScalingPoint { threads, variants });
        }
        let working_set = scale.working_set * scale.points(job.size);
        return Ok(KernelTiming {
            name: task.kernel.name.to_owned(),
            version: Some(task.kernel.version),
            size: job.size,
            dimensions: Some(scale.dimensions),
            threads: task.threads,
            working_set_bytes: Some(working_set),
            regime: machine.caches.map(|caches| caches.regime(working_set, task.threads)),
            samples: Some(job.samples),
            unreliable: doubt(Load::now().was_busy_since(&load), &variants),
            variants,
            scaling,
        });
    }
}

fn pool_of(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")).help("ask for fewer threads"))
}

/// A checked workload, with every variant warm.
fn prepare(kernel: &Kernel, size: usize) -> Result<(Workload, Vec<Warm>)> {
    let mut workload = (kernel.prepare)(size, simd::best());
    workload.check().map_err(|fault| {
        Error::new(format!("kernel `{}` is wrong at size {size}: {fault}", kernel.name))
            .help("please report this, with the CPU's name; `--no-kernels` builds without timings")
    })?;
    let warm = (0..kernel.variants.len()).map(|variant| timer::warm_up(&mut workload, variant, 1)).collect();
    Ok((workload, warm))
}

/// Times the first and the last variant, unless that would take more than `limit_s`.
fn time_ends(workload: &mut Workload, limit_s: f64) -> Option<Vec<VariantTiming>> {
    let mut ends = vec![0, workload.prepared_variants().len() - 1];
    ends.dedup();
    let warm: Vec<Warm> = ends.into_iter().map(|variant| timer::warm_up(workload, variant, 0)).collect();
    let seconds: f64 = warm.iter().map(|variant| variant.sample_s * (LEAST_SAMPLES + 2) as f64).sum();
    (seconds <= limit_s).then(|| timer::interleaved(workload, &warm, LEAST_SAMPLES))
}

fn doubt(was_busy: bool, variants: &[VariantTiming]) -> Option<Doubt> {
    Doubt::of(was_busy, variants.iter().filter_map(VariantTiming::interval))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::measure::catalog::{PROFILED, Scale, Variant, Work};

    /// Sleeps for 1 ms and for 1 ns a point, and sets its result to `SECOND` in its second variant.
    const fn sleeper<const SECOND: u8>() -> Kernel {
        Kernel {
            name: "sleeper",
            scale: Scale { dimensions: 1, memory: 1.0, working_set: 1.0, prepare_ns: 0.0, round_ns: 1.0 },
            variants: const { &[Variant::profiled("", &[]), Variant::advised("other", &[], "", &[])] },
            prepare: |size, _| {
                let call = move |result| {
                    move |x: &mut f64| {
                        std::thread::sleep(Duration::from_nanos(1_000_000 + size as u64));
                        *x = result;
                    }
                };
                Workload::on(0.0, |x| *x = 0.0, |x| vec![*x])
                    .variant(PROFILED, Work::default(), call(1.0))
                    .variant("other", Work::default(), call(f64::from(SECOND)))
                    .finish()
            },
            ..ceilings::TRIAD
        }
    }

    fn time(kernel: &'static Kernel, size: usize, limit_s: f64) -> Result<KernelTiming> {
        let task = Task::for_kernel(kernel, 1.0, 2, None).remove(0);
        let job = Job { size, samples: 11, with_scaling: true, seconds: limit_s };
        time_within(&task, job, limit_s, &Testbed::default())
    }

    #[test]
    fn a_timing_holds_every_variant_and_the_scaling() {
        let timing = time(&const { sleeper::<1>() }, 2001, 1000.0).unwrap();
        let shape: Vec<_> = timing.by_threads().map(|(threads, variants)| (threads, variants.len())).collect();
        assert_eq!((timing.size, shape), (2001, vec![(1, 2), (2, 2)]));
        assert!(timing.variants.iter().all(VariantTiming::is_plausible));
    }

    #[test]
    fn a_job_that_cannot_end_in_time_shrinks_and_loses_its_scaling() {
        let timing = time(&const { sleeper::<1>() }, 5_000_001, 0.01).unwrap();
        assert_eq!((timing.size, timing.scaling.len()), (1001, 0));
    }

    #[test]
    fn a_failed_check_is_an_error_and_not_a_timing() {
        let error = time(&const { sleeper::<2>() }, 1001, 1000.0).unwrap_err();
        assert!(error.cause.starts_with("kernel `sleeper` is wrong at size 1001: variant `other`"), "{error}");
    }

    #[test]
    fn what_cannot_be_timed_is_listed_with_its_reason() {
        const THREADED: Kernel = Kernel {
            name: "threaded",
            kind: Kind::Pattern { rules: &[], regimes: &[Regime::Memory], threaded: true },
            ..sleeper::<1>()
        };
        let kernels = vec![(&THREADED, 1.0), (&const { sleeper::<1>() }, 1.0)];
        let request = Request { kernels, budget_seconds: 0.001, threads: NonZeroUsize::new(1), size: None };
        let timings = run(&request, &mut |_| ()).unwrap();
        let reasons: Vec<_> = timings.skipped.iter().map(|skip| skip.reason.as_str()).collect();
        assert_eq!(reasons, ["it needs two threads or more", "the budget ran out"]);
    }

    #[test]
    fn a_busy_machine_or_scattered_samples_raise_a_doubt() {
        let timed = |samples: &[f64]| [VariantTiming::from_samples("v", samples).unwrap()];
        assert_eq!(doubt(false, &timed(&[1.0, 1.2])), None);
        assert_eq!(doubt(false, &timed(&[1.0, 2.2])), Some(Doubt::Unsteady));
        assert_eq!(doubt(true, &timed(&[1.0, 1.2])), Some(Doubt::Busy));
    }

    #[test]
    fn a_size_beyond_the_indices_or_the_memory_is_refused() {
        let spmv = crate::measure::catalog::find("spmv").unwrap();
        assert!(check_size(spmv, 20).is_ok());
        for size in [0, crate::kernels::amg::assemble::MAX_EDGE + 1, usize::MAX] {
            assert!(check_size(spmv, size).unwrap_err().help.unwrap().contains("the edge of a grid"));
        }
    }
}
