//! Whether a hot loop can reach the large static speedup that its figures show.

use super::context::RunContext;
use super::estimate::Estimate;
use super::input::RuleInput;
use super::usage::with_calls_s;
use super::{Advice, Finding, Group};
use crate::profile::Subject;
use crate::text;
use crate::text::{Basis, Text, factor, number};

/// Nobody would start on a loop that takes less than this part of the run.
pub(super) const HOT: f64 = 0.02;
const TEMPTING_FROM: f64 = 2.0;
/// An estimate that comes to this part of the static speedup reaches it.
const NEARLY: f64 = 0.9;

/// `None` unless it is a hot loop with such a figure, and no change to it has been timed.
pub(super) fn of(context: RunContext, advice: &Advice, subject: Subject) -> Option<Text> {
    let input = RuleInput::new(context, subject);
    let bound = input.analysis.fully_vectorized_speedup.filter(|&bound| bound >= TEMPTING_FROM)?;
    let own_s = input.row.elapsed_s().filter(|&elapsed_s| elapsed_s >= context.part_of_run_s(HOT))?;
    let findings = advice.findings(subject);
    // The figure leaves out what the loop calls, and a measurement outranks it.
    if with_calls_s(context, input.row, None) > own_s || findings.iter().any(|it| advice.tried(it).is_some()) {
        return None;
    }
    let best = findings.iter().filter_map(best_speedup).fold(1.0, f64::max);

    let figure = text!("By {}'s count, full vectorization would give {}. That", input.analyser(), factor(bound));
    if best >= NEARLY * bound {
        return Some(text!("{} is within reach, if the changes below pay in full.", figure));
    }
    let estimate = if best > 1.0 {
        text!("The changes below are estimated at {} at best.", Text::Figure(Basis::Estimated, number::factor(best)))
    } else {
        "No rule finds a change that leads there.".into()
    };
    Some(text!(
        "{} is probably out of reach: it assumes that all data is in the L1 cache, and that every instruction can be \
         vectorized. {}",
        figure,
        estimate
    ))
}

fn best_speedup(finding: &Finding) -> Option<f64> {
    match finding.estimate {
        Estimate::Part { high, .. } => (finding.rule.group == Group::Loop && high < 1.0).then(|| 1.0 / (1.0 - high)),
        estimate => estimate.speedups().map(|(_, high)| high),
    }
}

#[cfg(test)]
mod tests {
    use crate::advice::fixtures::*;
    use crate::profile::LoopId;

    fn reach(spec: Spec) -> String {
        let mut fixture = on(1).with(spec);
        fixture.advice().overview(&fixture.report, LoopId(0)).reach.to_string()
    }

    #[test]
    fn a_hot_loop_says_whether_its_static_speedup_is_within_reach() {
        assert_says(
            &reach(scalar()),
            &["By Acme's count, full vectorization would give 8×", "out of reach", "1.3× at best"],
        );
        assert_says(&reach(lasting(40.0).vector(100.0, 50.0, 2.0)), &["give 2×", "within reach"]);
        assert_eq!([reach(packed()), reach(lasting(1.0).vector(0.0, 12.5, 8.0))], ["", ""]);
    }
}
