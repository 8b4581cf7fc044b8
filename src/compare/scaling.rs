//! How the runs of one build shorten as threads are added. All runs are taken to solve one problem.

use super::{Change, Comparison, FLOOR_S, Side};
use crate::profile::{Kind, Report};

/// Code stalls where a third more threads, or more, do not make it a tenth faster.
const LEAST_GROWTH: f64 = 1.33;
const LEAST_SPEEDUP: f64 = 1.1;

/// A run with a known size and length.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size<'a> {
    pub side: Side<'a>,
    pub threads: u32,
    pub wall_s: f64,
}

impl Size<'_> {
    pub(crate) fn speedup_over(&self, base: &Size<'_>) -> f64 {
        base.wall_s / self.wall_s
    }

    /// The speed-up that its threads would give if nothing were lost.
    pub(crate) fn ideal_over(&self, base: &Size<'_>) -> f64 {
        f64::from(self.threads) / f64::from(base.threads)
    }

    /// In percent.
    pub(crate) fn efficiency_over(&self, base: &Size<'_>) -> f64 {
        100.0 * self.speedup_over(base) / self.ideal_over(base)
    }
}

/// The runs of a scaling study, the smallest first; `None` for any other report.
pub(crate) fn sizes(reports: &[Report], position: usize) -> Option<Vec<Size<'_>>> {
    let report = &reports[position];
    let size = |run: usize| {
        let side = Side::new(reports, position, run);
        Some(Size {
            side,
            threads: side.run.threads.filter(|&n| n > 0)?,
            wall_s: side.run.wall_s.filter(|&s| s > 0.0)?,
        })
    };
    let mut sizes: Vec<Size<'_>> = (0..report.runs.len()).filter_map(size).collect();
    sizes.sort_by_key(|size| size.threads);
    (report.kind == Kind::MultiRun && sizes.first()?.threads < sizes.last()?.threads).then_some(sizes)
}

/// The stretches over which more threads gain next to nothing, each as its first and last threads and seconds.
/// Of runs of one size, the fastest counts.
pub(crate) fn stalls(times: impl IntoIterator<Item = (u32, f64)>) -> Vec<[(u32, f64); 2]> {
    let mut times: Vec<(u32, f64)> = times.into_iter().collect();
    times.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    times.dedup_by_key(|&mut (threads, _)| threads);
    let (mut stalls, mut rest) = (Vec::new(), times.as_slice());
    while let Some((&first, later)) = rest.split_first() {
        let flat = later.iter().take_while(|&&(_, seconds)| first.1 < LEAST_SPEEDUP * seconds).count();
        let is_stall = f64::from(rest[flat].0) >= LEAST_GROWTH * f64::from(first.0);
        stalls.extend(is_stall.then_some([first, rest[flat]]));
        rest = if is_stall { &later[flat..] } else { later };
    }
    stalls
}

/// The loops, and the functions that their loops do not account for, which in the new run take longer than
/// `ideal` times the old run's speed would have them. The most seconds lost come first.
pub(crate) fn laggards<'c>(comparison: &'c Comparison<'_>, ideal: f64) -> Vec<(&'c Change, f64)> {
    let lost_s = |it: &Change| Some(it.figures.new_s? - it.figures.old_s.unwrap_or(0.0) / ideal);
    let mut lagging = Vec::new();
    for function in &comparison.functions {
        let loops: Vec<(&Change, f64)> = function.loops.iter().filter_map(|it| Some((it, lost_s(it)?))).collect();
        let in_loops_s: f64 = loops.iter().map(|(_, lost_s)| lost_s).sum();
        match lost_s(&function.own) {
            Some(own_s) if own_s > 2.0 * in_loops_s => lagging.push((&function.own, own_s)),
            _ => lagging.extend(loops),
        }
    }
    lagging.retain(|&(_, lost_s)| {
        lost_s >= 0.005 * comparison.new.run.profiled_s.unwrap_or(0.0) && lost_s >= FLOOR_S / 2.0
    });
    lagging.sort_by(|a, b| b.1.total_cmp(&a.1));
    lagging
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stretches(times: &[(u32, f64)]) -> Vec<[u32; 2]> {
        stalls(times.iter().copied()).into_iter().map(|ends| ends.map(|(threads, _)| threads)).collect()
    }

    #[test]
    fn a_small_step_in_threads_is_no_stall() {
        let steady: Vec<_> = (1..=64).map(|threads| (threads, 0.02 + 25.0 / f64::from(threads))).collect();
        assert!(stretches(&steady).is_empty());
    }

    #[test]
    fn a_stall_is_found_in_the_middle_and_at_either_end() {
        assert_eq!(stretches(&[(4, 28.0), (7, 20.0), (8, 14.1), (12, 14.4), (15, 13.8), (16, 8.0)]), [[8, 15]]);
        assert_eq!(stretches(&[(1, 9.0), (2, 9.0), (4, 4.0), (8, 3.9), (16, 7.0)]), [[1, 2], [4, 16]]);
        assert!(stretches(&[(1, 9.0), (2, 9.0), (2, 4.6)]).is_empty());
    }
}
