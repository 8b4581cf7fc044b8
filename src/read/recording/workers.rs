//! Tells the threads that do the program's work from those of a launcher and a runtime's helpers.

use super::code::Code;
use super::totals::Totals;
use crate::profile::Subject;
use crate::profile::library::Library;

/// A thread with more than this part of the busiest one's time is busy.
const BUSY_ABOVE: f64 = 0.05;

/// For each thread: it is busy, or it runs a function of the program that a busy one runs. In a job of ranks, a
/// thread that is in none is the launcher's, however long it runs.
pub(super) fn workers(code: &Code, totals: &Totals) -> Vec<bool> {
    let is_in_job = |thread: usize| totals.by_rank.is_empty() || totals.timelines[thread].rank.is_some();
    let job_s =
        totals.thread_s.iter().enumerate().map(|(thread, &seconds)| if is_in_job(thread) { seconds } else { 0.0 });
    let busiest_s = job_s.clone().fold(0.0, f64::max);
    let busy: Vec<bool> = job_s.map(|seconds| seconds > BUSY_ABOVE * busiest_s).collect();
    let mut workers = busy.clone();
    for (subject, threads) in &totals.by_subject {
        let is_own = matches!(subject, Subject::Function(id) if Library::of(&code.functions[id.0], None).is_none());
        if is_own && threads.iter().any(|it| busy[it.thread]) {
            threads.iter().for_each(|it| workers[it.thread] |= is_in_job(it.thread));
        }
    }
    workers
}
