//! What a reader should know before trusting a run, each with the way out.

use std::collections::HashSet;

use super::format::{RecordedRun, Sampler};
use crate::profile::{Remark, Report};
use crate::support::error::Error;

pub(crate) const TRACED: &str = "Sampled through ptrace";

/// With fewer, a share of one half is uncertain by more than 7 points.
const ENOUGH_SAMPLES: u64 = 200;
/// Less than this part of the time that is expected, in samples or on a processor, is worth a note.
const LEAST_ACCOUNTED: f64 = 0.75;

pub(crate) fn note(title: &str, text: String, way_out: &str) -> Remark {
    Remark { title: title.into(), text, details: None, workaround: Some(way_out.into()) }
}

/// The first note of each title, over all runs.
pub(crate) fn warnings(report: &Report) -> Vec<(&str, Error)> {
    let mut titles = HashSet::new();
    let notes = report.runs.iter().flat_map(|run| &run.remarks).filter(|note| titles.insert(&note.title));
    notes.map(|note| (note.title.as_str(), Error { help: note.workaround.clone(), ..Error::new(&note.text) })).collect()
}

pub(crate) fn of_run(run: &RecordedRun, sampled_s: f64) -> Vec<Remark> {
    let RecordedRun { samples, lost, .. } = *run;
    let failed = run.failure.as_ref().map(|failure| {
        let text = format!("The program {failure}, so the samples may cover only a part of its work.");
        note("The run did not succeed", text, "Record a whole run before you compare times.")
    });
    let short = (samples < ENOUGH_SAMPLES).then(|| {
        let text = format!(
            "The run gave {samples} samples, and shares need about {ENOUGH_SAMPLES} before they can be trusted."
        );
        note("The run is too short", text, "Give the program a larger input, or raise the rate of sampling.")
    });
    let dropped = (lost > 0).then(|| {
        let text = format!(
            "The kernel dropped {lost} records beside the {samples} samples that it kept, so times are too low."
        );
        note("Samples were lost", text, "Lower the rate of sampling, or raise `ulimit -l` to allow larger buffers.")
    });
    let escaped = run.user_s.filter(|&user_s| lost == 0 && user_s > 0.5 && sampled_s < LEAST_ACCOUNTED * user_s).map(|user_s| {
        let text = format!(
            "The samples account for {sampled_s:.2} s of the {user_s:.2} s that the program ran outside the kernel. \
             A thread or a process that ends within one period of sampling is missed."
        );
        note("Some time escaped the samples", text, "Raise the rate of sampling.")
    });
    let times = run
        .user_s
        .zip(run.kernel_s)
        .zip(run.asleep_s)
        .map(|((user, kernel), asleep)| (user + kernel, run.wall_s - asleep));
    let crowded = times.filter(|&(running_s, ready_s)| ready_s > 0.5 && running_s < LEAST_ACCOUNTED * ready_s);
    let crowded = crowded.map(|(running_s, ready_s)| {
        let text = format!(
            "The program was ready to run for {ready_s:.2} s, but got only {running_s:.2} s of processor time. \
             Its elapsed time is too high, and so is the time that its threads wait for each other."
        );
        note("The machine was busy", text, "Record on cores that nothing else uses.")
    });
    let traced = (run.sampler == Sampler::Ptrace).then(|| {
        let text = "Samples were taken through ptrace. Shares may be off by 5 points instead of 2, and more where threads \
            outnumber cores. Now and then a system call of the program may fail with EINTR.";
        let way_out = "For perf_event_open, `kernel.perf_event_paranoid` must be 2 or less, and a container must allow the call.";
        note(TRACED, text.into(), way_out)
    });
    [failed, short, dropped, escaped, crowded, traced].into_iter().flatten().collect()
}
