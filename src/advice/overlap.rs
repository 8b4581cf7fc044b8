//! Decides what each finding counts for when several claim the same seconds.

use super::context::RunContext;
use super::results::RuleResults;
use super::rules::{build_flags, few_threads, idle_cores, serial_code};
use super::{Finding, Gain, Group};
use crate::profile::{LoopId, Subject};

/// Two gains for each finding, in the order of [`RuleResults::findings`].
#[derive(Debug)]
pub(super) struct FindingGains {
    /// Its gain, or nothing if its function's finding covers it or the code must first be made parallel.
    pub alone: Vec<Gain>,
    /// Its part of the plan's total.
    pub counted: Vec<Gain>,
}

/// Where new flags stand among the changes to a row's code.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rebuild {
    /// They count only where no other change promises more.
    AsAlternative,
    /// They count in full, and the others work on what they leave.
    First,
}

/// What the findings on a function leave to those on its loops.
#[derive(Clone, Copy)]
struct Room {
    for_threads: bool,
    /// The part of a gain in the code that remains.
    for_code: f64,
}

const ALL_ROOM: Room = Room { for_threads: true, for_code: 1.0 };
const NO_ROOM: Room = Room { for_threads: false, for_code: 0.0 };

fn is_of_cores(finding: &Finding) -> bool {
    *finding.rule == idle_cores::RULE
}

/// Its finding stands for the loops inside it, too.
fn is_to_be_shared(context: RunContext, results: &RuleResults, id: LoopId) -> bool {
    results.on(id).iter().any(|it| [&serial_code::RULE, &few_threads::RULE].contains(&it.rule))
        && context.loop_to_share(id) == Some(id)
}

impl FindingGains {
    pub(crate) fn new(context: RunContext, results: &RuleResults, rebuild: Rebuild) -> Self {
        let unplaced =
            |it: &Finding| if it.subject.is_none() && !is_of_cores(it) { it.worth() } else { Gain::default() };
        let alone: Vec<Gain> = results.findings.iter().map(unplaced).collect();
        let mut gains = Self { counted: alone.clone(), alone };
        for function in context.report.function_ids() {
            let room = gains.enter(context, results, function.into(), ALL_ROOM, rebuild);
            for &id in &context.report[function].loops {
                let is_covered = context.outwards(id).skip(1).any(|outer| is_to_be_shared(context, results, outer));
                gains.enter(context, results, id.into(), if is_covered { NO_ROOM } else { room }, rebuild);
            }
        }
        gains.cap(context.ceiling_s());
        let of_cores = || results.findings.iter().enumerate().filter(|(_, finding)| is_of_cores(finding));
        let whole: Gain = of_cores().map(|(_, finding)| finding.worth()).sum();
        let left = gains.after_all(context, whole);
        for (index, finding) in of_cores().filter(|_| whole.high_s > 0.0) {
            let gain = left.scaled(finding.worth().high_s / whole.high_s);
            (gains.alone[index], gains.counted[index]) = (gain, gain);
        }
        gains
    }

    /// What is left of a gain on the whole run once all that is counted has paid in full.
    fn after_all(&self, context: RunContext, gain: Gain) -> Gain {
        let saved_s: f64 = self.counted.iter().map(|gain| gain.high_s).sum();
        gain.scaled(context.running_s().map_or(0.0, |run_s| 1.0 - saved_s / run_s))
            .at_most(context.ceiling_s() - saved_s)
    }

    fn enter(
        &mut self,
        context: RunContext,
        results: &RuleResults,
        subject: Subject,
        mut room: Room,
        rebuild: Rebuild,
    ) -> Room {
        let (row, findings) = (context.row(subject), &results.findings);
        let is_of_threads = |&index: &usize| findings[index].rule.group == Group::Threads;
        let threading = results.span(subject).find(|index| is_of_threads(index) && !is_of_cores(&findings[*index]));
        let mut must_be_parallel = false;
        if let Some(index) = threading.filter(|_| room.for_threads) {
            let gain = findings[index].worth();
            (self.alone[index], self.counted[index]) = (gain, gain);
            // Faster code then works on what the threads leave.
            room.for_code *=
                row.longest_s().map_or(1.0, |longest_s| (1.0 - gain.high_s / context.stretch() / longest_s).max(0.0));
            room.for_threads = false;
            must_be_parallel = row.is_under_threaded();
        }
        let fixes = results.span(subject).filter(|index| !is_of_threads(index) && room.for_code > 0.0);
        let fixes = fixes.filter(|&index| !must_be_parallel || findings[index].rule.group == Group::Program);
        fixes.clone().for_each(|index| self.alone[index] = findings[index].worth());
        let first =
            fixes.clone().find(|&index| rebuild == Rebuild::First && *findings[index].rule == build_flags::RULE);
        let mut left = 1.0;
        if let Some(index) = first {
            self.counted[index] = findings[index].worth().scaled(room.for_code);
            let own_s = row.elapsed_s().filter(|&own_s| own_s > 0.0);
            left -= own_s.map_or(0.0, |elapsed_s| findings[index].worth().high_s / context.stretch() / elapsed_s);
        }
        // Changes to the code of one row are alternatives.
        let others = fixes.filter(|&index| Some(index) != first);
        let best = others.min_by(|&a, &b| findings[a].worth().rank(findings[b].worth()));
        if let Some(index) = best {
            self.counted[index] = findings[index].worth().scaled(room.for_code * left);
        }
        if must_be_parallel || first.or(best).is_some() { NO_ROOM } else { room }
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
