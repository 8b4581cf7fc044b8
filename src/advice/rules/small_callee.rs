//! The loop calls a function that does less work than the call costs.

use super::call_in_loop;
use super::prelude::*;
use crate::advice::machine::ISSUE_WIDTH;
use crate::advice::pace::Change;
use crate::advice::usage::elapsed_s;
use crate::profile::CallTime;
use crate::profile::facts::StreamKind;

pub(crate) static RULE: Rule = Rule {
    id: "small-callee",
    title: "A call of a small function",
    group: Group::Loop,
    summary: "The loop calls a function that does less work than the call costs.",
    examples: call_in_loop::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Inline the small function",
        when: "The samples show that the loop calls a function of the program that has no loop and at most 50 \
            instructions. It needs a recording.",
        why: "The call and the return take as long as the work, values are saved and loaded again around them, and the \
            loop cannot be vectorized.",
        fix: "Let the compiler see the function's body. For a virtual call or a pointer, choose the function once, \
            outside the loop.",
        flags: &[Action::Inline],
        gain: GAIN_FROM_CYCLES,
        check: "The number of calls falls to 0, and the callee leaves the list of functions.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause { replaces: &[call_in_loop::RULE.id], unlocks: &[] },
        confidence: Confidence::High,
        columns: &[&CALLS, &VECTORIZATION],
        sweeping: false,
        test,
        word,
    }),
};

const MOST_INSTRUCTIONS: usize = 50;
/// A call and its return each break the flow of instructions.
const CALL_CYCLES: f64 = 4.0;

/// The largest first.
fn small_calls(it: ReadLoop<'_>) -> impl Iterator<Item = &CallTime> {
    let context = it.input.context;
    it.detail().into_iter().flat_map(|detail| &detail.calls).filter(move |call| {
        let callee = &context.report[call.function];
        (1..=MOST_INSTRUCTIONS).contains(&callee.listing.assembly.len())
            && callee.loops.is_empty()
            && !callee.is_stub()
            && context.library(call.function).is_none()
    })
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|it| !it.facts.calls.is_empty())?;
    let callee = &input.context.report[small_calls(it).next()?.function];
    let calls = it.facts.figures.calls;
    let work = it.facts.figures.cycles + calls * callee.listing.assembly.len() as f64 / ISSUE_WIDTH;
    let is_plain = small_calls(it).count() == it.detail()?.calls.len()
        && it.facts.branches.is_empty()
        && it.facts.streams.iter().all(|it| matches!(it.kind, StreamKind::Contiguous | StreamKind::Invariant));
    let cost = |cycles: f64| Cost { cycles: cycles / it.unroll(), ..it.cost() };
    let change = it.change(cost(work + calls * CALL_CYCLES), cost(if is_plain { work / it.lanes() } else { work }));
    Estimate::of_change(Change { called_s: small_calls(it).map(|call| elapsed_s(input.row, call)).sum(), ..change })
}

fn word(input: &RuleInput) -> Wording {
    let Some((it, call)) = ReadLoop::of(input).and_then(|it| Some((it, small_calls(it).next()?))) else {
        return Wording::default();
    };
    let callee = mention(input.context.report, call.function);
    let is_indirect = it.facts.calls.iter().any(|call| call.name.is_none());
    let action = if is_indirect {
        let words = text!(
            "Choose the function once, before {}: move the loop into {}, or make it a template on the function.",
            it.loop_at(0),
            callee.clone()
        );
        propose(&[Inline], words)
    } else {
        in_order([
            propose(
                &[Inline],
                text!("Define {} where the loop's file sees its body, and let it be inlined.", callee.clone()),
            ),
            input.toolchain.propose("Across files, {} does the same.", Action::Inline),
        ])
    };
    Wording {
        observation: text!(
            "{} calls {}{}{}. That function has only {}, and takes another {}.",
            input.it(),
            callee,
            is_indirect.then(|| " through a pointer".into()),
            call.line.map(|line| text!(" on line {}", line.to_string())),
            counted(input.context.report[call.function].listing.assembly.len(), "instruction"),
            seconds(elapsed_s(input.row, call))
        ),
        action,
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn counts_the_time_of_a_small_callee_and_spares_a_large_one() {
        let calling = |length| {
            let call = CallTime { function: FunctionId(0), line: Some(11), seconds: 30.0 };
            let callee = on(1).function("limit", "app", lasting(30.0));
            let callee = callee.marked(|it| it.listing.assembly = vec![instruction(); length]);
            callee.unlisted("solve").with(read([stream(8, 0)]).calling("limit").sampled(|it| it.calls = vec![call]))
        };
        assert_says(&calling(4).words(&RULE), &["calls limit on line 11", "4 instructions", "another 30.0 s"]);
        assert!(calling(4).advice().plan.items[0].gain.high_s > 40.0);
        assert!(!calling(200).fires(&RULE));
    }
}
