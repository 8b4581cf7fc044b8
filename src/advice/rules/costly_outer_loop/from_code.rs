//! What the machine code and its samples show of a costly outer loop: a short inner loop, or a heavy body.

use std::collections::HashSet;

use super::{BODY_RISK, LENGTH_RISK, SEVERAL_AT_ONCE, hottest_inner_loop, own_time};
use crate::advice::rules::prelude::*;
use crate::profile::facts::StreamKind;

/// Of the bookkeeping, when four iterations share it.
const SHARED_BOOKKEEPING: (f64, f64) = (0.1, 0.75);

/// The gain, by the kinds of instruction that the loop's own samples fall on.
pub(super) fn estimate(it: ReadLoop) -> Option<Estimate> {
    let (sampled, assembly) = (&it.detail()?.instructions, &it.code.listing.assembly);
    let computing: HashSet<u64> = assembly.iter().filter(|it| it.class.is_some()).map(|it| it.address).collect();
    let total_s = Some(sampled.iter().map(|it| it.1).sum::<f64>()).filter(|&s| s > 0.0 && !assembly.is_empty())?;
    let arithmetic = sampled.iter().filter(|it| computing.contains(&it.0)).map(|it| it.1).sum::<f64>() / total_s;
    let own_s = it.input.row.elapsed_s()?;
    Some(match short_inner_loop(it) {
        Some(_) => {
            let (low, high) = SHARED_BOOKKEEPING;
            Estimate::Part { of_s: own_s * (1.0 - arithmetic), low, high, what: "on counters, addresses and branches" }
        }
        // The code does not show that the work can be split off.
        None => {
            let high = 1.0 - 1.0 / it.lanes().max(2.0);
            Estimate::Part { of_s: own_s * arithmetic, low: 0.0, high, what: "on arithmetic that vectors could do" }
        }
    })
}

/// From this many iterations on, entering and leaving a loop weighs little.
const LONG_FROM_TRIPS: f64 = 100.0;

/// The hottest inner loop, if they take the time and it is not known to be long.
fn short_inner_loop(it: ReadLoop<'_>) -> Option<RuleInput<'_>> {
    let (input, context) = (it.input, it.input.context);
    input.loop_id().filter(|&id| Some(context.inner_coverage(id) / 0.9) >= input.row.coverage())?;
    let inner = hottest_inner_loop(input)?;
    ReadLoop::of(&inner)?.trips().is_none_or(|trips| trips < LONG_FROM_TRIPS).then_some(inner)
}

pub(super) fn word(it: ReadLoop) -> Option<Wording> {
    word_on_inner_loop(it).or_else(|| word_on_body(it))
}

fn word_on_inner_loop(it: ReadLoop) -> Option<Wording> {
    let (input, context, inner) = (it.input, it.input.context, short_inner_loop(it)?);
    let (id, inner) = (input.loop_id()?, ReadLoop::of(&inner)?);
    let length = match inner.trips() {
        Some(trips) => text!("runs only about {} iterations each time", amount(trips)),
        None => "is probably short".into(),
    };
    let varies = inner.observed().and_then(|it| it.trips).is_some_and(|trips| trips.most > trips.typical);
    let together = text!("several iterations of {} at once", it.loop_at(0));
    let action = match varies {
        true => text!("The length of {} varies, so handle {}.", inner.loop_at(0), together),
        false => text!("Give {} a length that the compiler knows, or handle {}.", inner.loop_at(0), together),
    };
    Some(Wording {
        observation: text!(
            "{} spends {} of its own around inner loops with {} of the samples. Of those, {} {}, so that entering and \
             leaving it weighs.",
            input.it(),
            own_time(input),
            percent(context.inner_coverage(id)),
            inner.loop_at(0),
            length
        ),
        action: propose(&[Unroll], action),
        next: in_order([hoist(it), input.toolchain.propose("For a few iterations, try {}.", Action::Unroll)]),
        examples: varies.then_some(SEVERAL_AT_ONCE),
        risk: Some(LENGTH_RISK),
        ..Wording::default()
    })
}

/// What the machine code shows to be the same in every iteration.
fn hoist(it: ReadLoop) -> Proposal {
    let divisions = it.facts.divisions.iter().filter(|division| division.float && division.unchanged_in.contains(&0));
    let loads = it.facts.streams.iter().filter(|stream| stream.kind == StreamKind::Invariant && !stream.stores);
    let known = |lines: Text| Some(lines).filter(|lines| !lines.is_empty());
    let invert = |lines| {
        propose(&[Reciprocal], text!("The divisor{} does not change, so invert it before {}.", lines, it.loop_at(0)))
    };
    let keep = |lines| {
        let words = text!("Copy what it loads from a fixed address{} into local variables before the loop.", lines);
        propose(&[Hoist], words)
    };
    in_order([
        known(it.on_lines(divisions.map(|division| division.instruction))).map(invert).into(),
        known(it.on_lines(loads.map(|stream| stream.instruction))).map(keep).into(),
    ])
}

/// Names the lines of its body that the samples fall on.
fn word_on_body(it: ReadLoop) -> Option<Wording> {
    let lines = it.hottest_lines()?;
    let calls = (!it.facts.calls.is_empty()).then(|| text!(" It calls {}.", it.calls_by_line()));
    let split = text!(
        "Compilers seldom vectorize a loop that holds another, so move the work on those lines out of {} into a loop \
         of its own.",
        it.loop_at(0)
    );
    Some(Wording {
        observation: text!(
            "{} spends {} in its own body, most on {}.{}",
            it.input.it(),
            own_time(it.input),
            lines,
            calls
        ),
        action: in_order([hoist(it), propose(&[Split], split)]),
        risk: Some(BODY_RISK),
        ..Wording::default()
    })
}
