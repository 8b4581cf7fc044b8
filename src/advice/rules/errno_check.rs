//! The loop stays scalar because `sqrt` must set `errno` for a negative argument.

use super::prelude::*;
use super::{branchy_loop, call_in_loop, dependency_bound, division_bound, serial_sum};

pub(crate) static RULE: Rule = Rule {
    id: "errno-check",
    title: "A square root that must set errno",
    group: Group::Loop,
    summary: "The loop stays scalar because `sqrt` must set `errno` for a negative argument.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Let square roots skip errno",
        when: "The loop is scalar, and keeps a call of `sqrt` beside the instruction that takes the root.",
        why: "The call is there only to set `errno`. It is never made, but no compiler vectorizes a loop that holds it, \
            not even under a SIMD directive.",
        fix: "Tell the compiler that the program does not read `errno` after math functions. No result changes.",
        flags: &[Action::NoMathErrno],
        gain: GAIN_FROM_CYCLES,
        check: "The number of calls falls to 0, and the vectorization ratio rises.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause {
            replaces: &[call_in_loop::RULE.id, branchy_loop::RULE.id, dependency_bound::RULE.id],
            unlocks: &[serial_sum::RULE.id, division_bound::RULE.id],
        },
        confidence: Confidence::Medium,
        columns: &[&CALLS, &VECTORIZATION, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|it| it.facts.errno_path && input.is_scalar())?;
    it.estimate(it.vectorized())
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    Wording {
        observation: text!(
            "{} tests each square root{}, so that a negative argument can set `errno`. That keeps it scalar.",
            input.it(),
            it.on_lines(it.facts.calls.iter().map(|call| call.instruction))
        ),
        action: in_order([
            propose(&[NoErrno], "Let the compiler drop the test, which changes no result."),
            input.toolchain.propose("Build with {}.", Action::NoMathErrno),
        ]),
        next: in_order([
            it.turn_vectorizer_on(),
            it.facts
                .reductions
                .iter()
                .any(|sum| sum.float)
                .then(|| text!("Its sum then needs a `reduction` clause as well.").into())
                .into(),
        ]),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_unless_another_call_keeps_the_loop_scalar_anyway() {
        let rooting = || read([stream(8, 0)]).calling("sqrt").facts(|it| it.errno_path = true);
        assert_says(&on(1).with(rooting()).words(&RULE), &["square root on line 11", "-fno-math-errno"]);
        assert!(!on(1).with(rooting().calling("printf")).fires(&RULE));
    }
}
