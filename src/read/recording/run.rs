//! Turns a run's totals into the columns of the model, and repetitions into one run.

use std::collections::{BTreeMap, BTreeSet};

use super::code::Code;
use super::detail::{Tally, call_tree};
use super::notes;
use super::totals::{Categories, OnThread, Totals};
use super::workers::workers;
use crate::profile::{Category, CategoryKind, Run, Sampling, Share, Spread, Subject, Timing};

/// With more threads than this to each one that works at a time, they are not just a runtime's few helpers.
const MOST_TURNS: u32 = 4;
/// Rows below this coverage keep no time for each thread, which for many ranks would be most of the report.
pub(crate) const COLD_PERCENT: f64 = 0.1;

pub(crate) fn run(code: &Code, totals: &Totals, tallies: &BTreeMap<Subject, Tally>) -> Run {
    let sampled_s: f64 = totals.thread_s.iter().sum();
    let profiled_s = totals.thread_s.iter().copied().fold(0.0, f64::max);
    let mut run = Run {
        wall_s: Some(totals.run.wall_s).filter(|&seconds| seconds > 0.0),
        profiled_s: Some(profiled_s).filter(|&seconds| seconds > 0.0),
        sampled_s: Some(sampled_s).filter(|&seconds| seconds > 0.0),
        sampling_period_s: Some(totals.run.period_ns as f64 / 1e9).filter(|&seconds| seconds > 0.0),
        functions: vec![None; code.functions.len()],
        loops: vec![None; code.loops.len()],
        process_categories: totals.by_rank.values().map(shares).collect(),
        remarks: notes::of_run(&totals.run, sampled_s),
        ..Run::default()
    };
    let callers = tallies.keys().flat_map(|&subject| code.nest(subject.as_loop()).map(Subject::Loop).chain([subject]));
    let callers = callers
        .flat_map(|subject| subject.as_loop().map(|id| code.loops[id.0].function.into()).into_iter().chain([subject]));
    let mut categories = Categories::new();
    let workers = workers(code, totals);
    let working = workers.iter().filter(|&&works| works).count() as u32;
    for subject in callers.collect::<BTreeSet<_>>() {
        let threads = totals.by_subject.get(&subject).map_or(&[][..], Vec::as_slice);
        let mut timing = timing(subject, threads, &totals.thread_s, (sampled_s, profiled_s));
        timing.threads = timing.threads.min(Some(working));
        let tally = tallies.get(&subject);
        let mut detail = tally.map(Tally::detail).unwrap_or_default();
        detail.observed = subject.as_loop().and_then(|id| totals.observed.get(&id).cloned());
        timing.detail = Some(Box::new(detail));
        match subject {
            Subject::Loop(id) => run.loops[id.0] = Some(timing),
            Subject::Function(id) => {
                let own = tally.map(|tally| tally.categories.clone()).unwrap_or_default();
                own.iter().for_each(|(&kind, seconds)| *categories.entry(kind).or_default() += seconds);
                run.functions[id.0] = Some(Timing { categories: shares(&own), ..timing });
            }
        }
    }
    // The threads of a launcher are in no rank.
    let processes =
        if totals.by_rank.is_empty() { totals.processes.len().min(working as usize) } else { totals.by_rank.len() };
    let (samples, kernel_s, asleep_s) = (totals.run.samples, totals.run.kernel_s, totals.run.asleep_s);
    let timelines = totals.timelines.iter().zip(&workers).filter(|(_, works)| **works).map(|(it, _)| it.clone());
    let (call_tree, timelines) = (call_tree(code, totals), timelines.collect());
    Run {
        threads: Some(working).filter(|&threads| threads > 0),
        started_threads: Some(working.saturating_add(totals.joined_threads)).filter(|&all| all / MOST_TURNS > working),
        processes: Some(processes as u32).filter(|&processes| processes > 0),
        categories: shares(&categories),
        sampling: Some(Box::new(Sampling {
            samples,
            kernel_s,
            paging: totals.run.paging,
            asleep_s,
            caches: None,
            call_tree,
            timelines,
        })),
        ..run
    }
}

fn shares(categories: &Categories) -> Vec<Category> {
    let total_s: f64 = categories.values().sum();
    let share = |(&kind, seconds): (&CategoryKind, &f64)| Category {
        name: label(kind).into(),
        kind,
        percent: 100.0 * (seconds / total_s),
    };
    let mut shares: Vec<Category> = categories.iter().map(share).collect();
    shares.sort_by(|a, b| b.percent.total_cmp(&a.percent));
    shares
}

fn label(kind: CategoryKind) -> &'static str {
    match kind {
        CategoryKind::Program => "Program",
        CategoryKind::OpenMp => "OpenMP",
        CategoryKind::Mpi => "MPI",
        CategoryKind::Math => "Math",
        CategoryKind::Allocator => "Allocator",
        CategoryKind::Strings => "Copying",
        _ => "System",
    }
}

fn timing(subject: Subject, threads: &[OnThread], thread_s: &[f64], (sampled_s, profiled_s): (f64, f64)) -> Timing {
    let share = |seconds: fn(&OnThread) -> f64| {
        let part = (threads.iter().map(seconds).fold(0.0, |sum, next| sum + next) / sampled_s).min(1.0);
        let max_s = Some(threads.iter().map(seconds).fold(0.0, f64::max));
        Share { coverage: Some(100.0 * part), wall_s: Some(part * profiled_s), max_s }
    };
    let own: fn(&OnThread) -> f64 = if subject.as_loop().is_some() { |it| it.exclusive_s } else { |it| it.inclusive_s };
    let present: Vec<&OnThread> = threads.iter().filter(|thread| own(thread) > 0.0).collect();
    let times: Vec<f64> = present.iter().map(|thread| own(thread)).collect();
    let coverages: Vec<f64> = present.iter().map(|thread| 100.0 * own(thread) / thread_s[thread.thread]).collect();
    let mut per_thread_s = Vec::new();
    if share(own).coverage >= Some(COLD_PERCENT) {
        per_thread_s.resize(thread_s.len(), 0.0);
        present.iter().for_each(|thread| per_thread_s[thread.thread] = own(thread));
    }
    Timing {
        exclusive: share(|thread| thread.exclusive_s),
        inclusive: share(|thread| thread.inclusive_s),
        threads: Some(present.len() as u32),
        load_balance_speedup: times.iter().copied().reduce(f64::max).map(|longest| longest / mean(&times)),
        coverage_deviation: deviation(&coverages),
        time_deviation_s: deviation(&times),
        per_thread_s,
        ..Timing::default()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

/// The run of median length, in which each row has the figures of its own median repetition.
pub(crate) fn median_of(mut repetitions: Vec<Run>) -> Run {
    if repetitions.len() == 1 {
        return repetitions.remove(0);
    }
    let repetitions_s = repetitions.iter().filter_map(|run| run.wall_s).collect();
    let rows = |of: fn(&Run) -> &Vec<Option<Timing>>, longest: fn(&Timing) -> Option<f64>| {
        let row = |index: usize| median_row(repetitions.iter().map(|run| of(run)[index].as_ref()).collect(), longest);
        (0..of(&repetitions[0]).len()).map(row).collect()
    };
    let functions = rows(|run| &run.functions, |timing| timing.inclusive.max_s);
    let loops = rows(|run| &run.loops, |timing| timing.exclusive.max_s);
    repetitions.sort_by(|a, b| a.wall_s.unwrap_or(0.0).total_cmp(&b.wall_s.unwrap_or(0.0)));
    Run { functions, loops, repetitions_s, ..repetitions.swap_remove(repetitions.len() / 2) }
}

fn median_row(mut rows: Vec<Option<&Timing>>, longest: fn(&Timing) -> Option<f64>) -> Option<Timing> {
    let seconds = |row: &Option<&Timing>| row.and_then(longest).unwrap_or(0.0);
    rows.iter().flatten().next()?;
    rows.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)).then(a.is_some().cmp(&b.is_some())));
    let times: Vec<f64> = rows.iter().map(seconds).collect();
    let middle = rows.len() / 2;
    let spread =
        Spread { min_s: times[0], median_s: times[middle], mean_s: mean(&times), max_s: times[times.len() - 1] };
    let subject = Subject::Function(Default::default());
    let timing = rows[middle].cloned().unwrap_or_else(|| timing(subject, &[], &[], (1.0, 1.0)));
    Some(Timing { spread: Some(Box::new(spread)), ..timing })
}
