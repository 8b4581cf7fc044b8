//! Decides what each finding counts for when several claim the same seconds.

use super::context::RunContext;
use super::results::RuleResults;
use super::{Finding, Gain, Group};
use crate::profile::Subject;

/// Two gains for each finding, in the order of [`RuleResults::findings`].
#[derive(Debug)]
pub(super) struct FindingGains {
    /// Its gain, or nothing if its function's finding covers it or the code must first be made parallel.
    pub alone: Vec<Gain>,
    /// Its part of the plan's total.
    pub counted: Vec<Gain>,
}

/// What the findings on a function leave to those on its loops.
#[derive(Clone, Copy)]
struct Room {
    for_threads: bool,
    /// The part of a gain in the code that remains.
    for_code: f64,
}

const ALL_ROOM: Room = Room { for_threads: true, for_code: 1.0 };

impl FindingGains {
    pub fn new(context: RunContext, results: &RuleResults) -> Self {
        let unplaced = |finding: &Finding| if finding.subject.is_none() { finding.worth() } else { Gain::default() };
        let alone: Vec<Gain> = results.findings.iter().map(unplaced).collect();
        let mut gains = Self { counted: alone.clone(), alone };
        for function in context.report.function_ids() {
            let room = gains.enter(context, results, function.into(), ALL_ROOM);
            for &id in &context.report[function].loops {
                gains.enter(context, results, id.into(), room);
            }
        }
        gains.cap(context.ceiling_s());
        gains
    }

    fn enter(&mut self, context: RunContext, results: &RuleResults, subject: Subject, mut room: Room) -> Room {
        let (row, findings) = (context.row(subject), &results.findings);
        let is_of_threads = |&index: &usize| findings[index].rule.group == Group::Threads;
        let mut must_be_parallel = false;
        if let Some(index) = results.span(subject).find(is_of_threads).filter(|_| room.for_threads) {
            let gain = findings[index].worth();
            (self.alone[index], self.counted[index]) = (gain, gain);
            // Faster code then works on what the threads leave.
            room.for_code *= row.longest_s().map_or(1.0, |longest_s| (1.0 - gain.high_s / longest_s).max(0.0));
            room.for_threads = false;
            must_be_parallel = row.is_under_threaded();
        }
        let fixes = results.span(subject).filter(|index| !is_of_threads(index) && room.for_code > 0.0);
        let fixes = fixes.filter(|&index| !must_be_parallel || findings[index].rule.group == Group::Program);
        fixes.clone().for_each(|index| self.alone[index] = findings[index].worth());
        // Changes to the code of one row are alternatives.
        let best = fixes.min_by(|&a, &b| findings[a].worth().rank(findings[b].worth()));
        if let Some(index) = best {
            self.counted[index] = findings[index].worth().scaled(room.for_code);
        }
        if must_be_parallel || best.is_some() { Room { for_threads: false, for_code: 0.0 } } else { room }
    }

    fn cap(&mut self, ceiling_s: f64) {
        let total: Gain = self.counted.iter().copied().sum();
        if total.high_s > ceiling_s {
            // Both ends shrink, but the low one only as far as it must.
            let spread_kept = (ceiling_s - total.low_s).max(0.0) / (total.high_s - total.low_s).max(f64::MIN_POSITIVE);
            for gain in &mut self.counted {
                let low_s = gain.low_s * (ceiling_s / total.low_s).min(1.0);
                *gain = Gain::new(low_s, low_s + (gain.high_s - gain.low_s) * spread_kept);
            }
        }
    }
}
