//! Completes a report with what follows from its rows.

use super::{Builder, Fill, threads};
use crate::profile::{Kind, Run, Share, Timing, WallSource};
use crate::read::draft::{Draft, passed_over};
use crate::read::maqao::number::Range;
use crate::read::maqao::words;
use crate::support::median;

/// Rows below this coverage are rounded too coarsely to scale up to the whole run.
const HOT_PERCENT: f64 = 1.0;

/// The mean of shorter times is rounded too coarsely to divide by.
const LEAST_MEAN_S: f64 = 0.1;

impl Builder {
    pub(crate) fn finish(mut self) -> Draft {
        self.run(0);
        let mut report = self.report;
        words::interpret(&mut report);
        for (run, id, mean_s) in self.mean_times.into_iter().filter(|&(.., mean_s)| mean_s >= LEAST_MEAN_S) {
            if let Some(Some(timing)) = report.runs[run].loops.get_mut(id.0) {
                timing.load_balance_speedup.fill(timing.exclusive.max_s.map(|max_s| max_s / mean_s));
            }
        }
        for (index, run) in report.runs.iter_mut().enumerate() {
            run.functions.resize(report.functions.len(), None);
            run.loops.resize(report.loops.len(), None);
            let sockets = self.sockets.get(&index).copied().unwrap_or(1);
            run.machine.cores = run.machine.cores.map(|cores| cores.saturating_mul(sockets));
            // Until now, `threads` has counted the idle ones too.
            let active = self.active_times.get(&index).zip(run.threads);
            run.sampled_s.fill(active.map(|(mean_s, threads)| mean_s * f64::from(threads)).filter(is_plausible));
            recover_totals(run);
            threads::count(&report.functions, run);
        }
        // ONE View makes a folder for each run of its configuration, even if it profiles only the first.
        if report.runs.iter().any(was_profiled) {
            report.runs.retain(was_profiled);
        }
        if matches!(report.kind, Kind::Profile | Kind::MultiRun) {
            report.kind = if report.runs.len() > 1 { Kind::MultiRun } else { Kind::Profile };
        }
        let damage = self.damage.into_iter().map(passed_over);
        Draft {
            report,
            private: self.private,
            warnings: damage.chain(self.warnings).collect(),
            has_prose: self.has_prose,
        }
    }
}

fn was_profiled(run: &Run) -> bool {
    let mut timings = run.functions.iter().chain(&run.loops).flatten();
    run.wall_s.is_some() || timings.any(|timing| timing.exclusive.coverage.or(timing.inclusive.coverage) > Some(0.0))
}

/// Works out the run's elapsed, profiled and sampled time, where the report does not state them.
fn recover_totals(run: &mut Run) {
    let functions = run.functions.iter().flatten().map(|timing| (timing.inclusive, timing));
    let loops = run.loops.iter().flatten().map(|timing| (timing.exclusive, timing));
    let rows: Vec<(Share, &Timing)> = functions.clone().chain(loops.clone()).collect();
    let recovered = profiled_time(functions.map(|row| row.0)).or_else(|| profiled_time(loops.map(|row| row.0)));
    let sampled = sampled_time(&rows).filter(is_plausible);
    if let (None, Some((seconds, source))) = (run.wall_s, recovered) {
        (run.wall_s, run.wall_source) = (Some(seconds), source);
    }
    run.profiled_s.fill(run.wall_s);
    run.sampled_s.fill(sampled);
}

fn is_plausible(seconds: &f64) -> bool {
    *seconds > 0.0 && *seconds <= Range::Seconds.largest() * 1e3
}

/// A row's wall time is its coverage of the profiled time.
fn profiled_time(shares: impl Iterator<Item = Share> + Clone) -> Option<(f64, WallSource)> {
    let from = |least_percent: f64| {
        let rows = shares.clone().filter_map(|share| share.wall_s.zip(share.coverage));
        let rows = rows.filter(|&(seconds, percent)| seconds > 0.0 && percent >= least_percent);
        let (seconds, percent) = rows.fold((0.0, 0.0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
        Some(100.0 * seconds / percent).filter(is_plausible)
    };
    let hot = from(HOT_PERCENT).map(|seconds| (seconds, WallSource::Recovered));
    hot.or_else(|| from(0.0).map(|seconds| (seconds, WallSource::Approximate)))
}

/// A row's coverage is its threads times their mean time, over the sampled time.
fn sampled_time(rows: &[(Share, &Timing)]) -> Option<f64> {
    let if_balanced = |share: &Share, timing: &Timing| {
        Some(100.0 * f64::from(timing.threads.filter(|&threads| threads > 0)?) * share.max_s? / share.coverage?)
    };
    let exact = (rows.iter().filter(|(share, _)| share.coverage >= Some(HOT_PERCENT)))
        .filter_map(|(share, timing)| Some(if_balanced(share, timing)? / timing.load_balance_speedup?.max(1.0)));
    if let Some(seconds) = median(exact) {
        return Some(seconds);
    }
    // Without a balance column each row gives an upper bound, and the best balanced row the tightest.
    let long = rows.iter().filter(|(share, _)| share.max_s >= Some(0.5) && share.coverage >= Some(0.25));
    long.filter_map(|(share, timing)| if_balanced(share, timing)).reduce(f64::min)
}
