//! The loop is not vectorized, and the report does not show how it accesses memory.

use super::prelude::*;
use crate::advice::estimate::{Bound, Limit};

const SPEEDUP: (f64, f64) = (1.0, 1.3);

pub(crate) static RULE: Rule = Rule {
    id: "scalar-cause-unknown",
    title: "Scalar, cause unknown",
    group: Group::Loop,
    summary: "The loop is not vectorized, and the report does not show how it accesses memory.",
    examples: &[],
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Find out why the code is scalar",
        when: "The loop is under 30 % vectorized and has no strides.",
        why: "A loop that reads through an index array gains little from vectors, and a contiguous one may gain much. \
            The static speedup is the same for both, as it assumes data in the L1 cache.",
        fix: "Read the source. With indexed access, follow `sparse-gather`; with contiguous access, `scalar-loop`. The \
            compiler's remarks, or another report of the same code that has strides, settle it when added to the \
            book.",
        flags: &[Action::Why],
        gain: "A speedup of up to 1.3, unless a review note says that the loop is core-bound.",
        check: "The vectorization ratio rises; or, for indexed access, only the time falls.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Low,
        columns: &[&VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    input.is_scalar().then(|| if is_noted_as_core_bound(input) { input.if_vectorized() } else { cautious_gain(input) })
}

fn is_noted_as_core_bound(input: &RuleInput) -> bool {
    input.limit() == Limit::Noted(Bound::Core)
}

pub(super) fn cautious_gain(input: &RuleInput) -> Estimate {
    Estimate::Speedup(
        SPEEDUP.0,
        input.analysis.fully_vectorized_speedup.map_or(SPEEDUP.1, |bound| bound.clamp(SPEEDUP.0, SPEEDUP.1)),
    )
}

fn word(input: &RuleInput) -> Wording {
    let link = |label: &'static str, id| Text::from(label).linked(Target::Rule(id));
    Wording {
        observation: sentences([
            text!(
                "{} is scalar. The report has no strides for it, so it cannot tell whether vectors would help.",
                input.it()
            ),
            input.compiler_said(),
        ]),
        action: propose(
            &[SmallerData, Vectorize],
            text!(
                "Read the source. If it goes through an index array, {}; if it is contiguous, {}.",
                link("move fewer bytes", "sparse-gather"),
                link("vectorize it", "scalar-loop")
            ),
        ),
        next: input.toolchain.propose(
            "Build with {} and add the output to the book, to see the compiler's reason here.",
            if input.compiler_verdict().is_some() { Action::WhyInFull } else { Action::Why },
        ),
        futile: input
            .out_of_reach("That assumes data in the L1 cache and contiguous access; the report shows neither.")
            .filter(|_| !is_noted_as_core_bound(input)),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn promises_little_and_needs_a_ratio() {
        assert_eq!(on(1).with(scalar()).gain(&RULE), "up to 9.2 s");
        assert_ne!(lasting(40.0).verdict(), RULE.id);
        assert_ne!(scalar().contiguous().verdict(), RULE.id);
    }
}
