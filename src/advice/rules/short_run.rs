//! The run is too short for its smaller figures to be trusted.

use super::prelude::*;

const LONG_ENOUGH_S: f64 = 10.0;

pub(crate) static RULE: Rule = Rule {
    id: "short-run",
    title: "Short run",
    group: Group::Notice,
    summary: "The run is too short for its smaller figures to be trusted.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The busiest thread was active for less than 10 s.",
        why: "The profiler takes some hundreds of samples a second on each thread. A row of a few samples is mostly \
            chance, and start-up weighs more than in production.",
        fix: "Profile a larger problem or more steps.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    context.crowding().is_none().then_some(())?;
    let profiled_s = context.profiled_s().filter(|&profiled_s| profiled_s < LONG_ENOUGH_S)?;
    let rows = if profiled_s < 1.0 { "every row rests" } else { "the smaller rows rest" };
    Diagnosis::notice(Wording {
        observation: text!("Only {} were sampled, so {} on few samples.", seconds(profiled_s), rows),
        action: "Profile a run of 10 s or more before acting on small differences.".into(),
        urgent: (profiled_s < 1.0)
            .then(|| "Under a second was sampled, so profile a longer run before trusting any figure.".into())
            .into(),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_below_ten_seconds() {
        assert_says(&on(1).changed(|it| *it = run(0.2, 1)).words(&RULE), &["every row"]);
        assert_says(&on(1).changed(|it| *it = run(5.0, 1)).words(&RULE), &["smaller rows"]);
        assert!(!on(1).changed(|it| *it = run(10.0, 1)).fires(&RULE));
    }
}
