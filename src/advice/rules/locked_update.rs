//! The loop updates one shared variable with a locked instruction.

use super::prelude::*;
use super::{
    address_arithmetic, atomic_updates, branchy_loop, costly_outer_loop, dependency_bound, division_bound,
    irregular_access, scalar_fill,
};
use crate::advice::pace::Change;
use crate::profile::facts::StreamKind;

pub(crate) static RULE: Rule = Rule {
    id: "locked-update",
    title: "An atomic update in the loop",
    group: Group::Loop,
    summary: "The loop updates one shared variable with a locked instruction.",
    examples: atomic_updates::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Give each thread its own copy",
        when: "The loop holds a locked or otherwise atomic instruction.",
        why: "A locked instruction waits for all earlier stores. If threads update the same variable, its cache line \
            also moves from core to core for each update, so they take turns.",
        fix: "Use a `reduction` clause, or let each thread add into a copy of its own and merge the copies once.",
        gain: GAIN_FROM_CYCLES,
        risk: "Sums are taken in another order, which changes the rounding, and the copies take memory.",
        check: "The locked instruction leaves the assembly.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause {
            replaces: &[
                dependency_bound::RULE.id,
                division_bound::RULE.id,
                branchy_loop::RULE.id,
                irregular_access::RULE.id,
                scalar_fill::RULE.id,
                costly_outer_loop::RULE.id,
                address_arithmetic::RULE.id,
            ],
            unlocks: &[],
        },
        confidence: Confidence::Medium,
        columns: &[&CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

/// What it takes to fetch a cache line from another core.
pub(super) const TRANSFER_CYCLES: f64 = 60.0;

/// Every update goes to one address, or the samples show threads that write to the same lines.
fn is_contended(it: ReadLoop) -> bool {
    let has_one_target = it.facts.streams.iter().filter(|it| it.stores).all(|it| it.kind == StreamKind::Invariant);
    it.input.context.shares_memory() && (has_one_target || it.observed().is_some_and(|it| it.shared_lines.is_some()))
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::of(input).filter(|it| !it.facts.atomics.is_empty())?;
    let (now, transfers) = (it.cost(), if is_contended(it) { it.facts.atomics.len() as f64 } else { 0.0 });
    let after = it.cost_at(it.issue_cycles());
    let counted = now.cycles + transfers * TRANSFER_CYCLES / it.unroll();
    let before = Cost { cycles: counted.max(it.stalled_cycles(&it.facts.atomics, after.cycles)), ..now };
    let called_s = if input.context.shares_memory() { it.stalled_elsewhere_s() } else { 0.0 };
    Estimate::of_change(Change { called_s, ..it.change(before, after) })
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let lines = it.on_lines(it.facts.atomics.iter().copied());
    let names = it.accumulators(it.facts.atomics.iter().copied());
    let names = names.map(|names| Text::list(names.into_iter().map(code)));
    let contention = is_contended(it).then(|| " The threads take turns at its cache line.".into());
    Wording {
        observation: text!(
            "{} updates {}{} with a locked instruction.{}",
            input.it(),
            names.clone().unwrap_or("shared data".into()),
            lines.clone(),
            contention
        ),
        action: propose(
            &[PrivateCopies],
            text!(
                "Replace the atomic update{} with a `reduction` clause{} on the parallel loop, or with a copy for each \
                 thread that is merged after the loop.",
                lines,
                names.map(|names| text!(" for {}", names))
            ),
        ),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;

    #[test]
    fn promises_more_where_threads_compete() {
        let locked = || read([Stream { stores: true, ..stream(0, 0) }]).facts(|it| it.atomics = vec![BODY]);
        assert_says(&on(2).with(locked().source("energy += e;")).words(&RULE), &["updates energy on line 11", "turns"]);
        let high_s = |threads| on(threads).with(locked()).advice().plan.items[0].gain.high_s;
        assert!(high_s(2) > high_s(1));
    }
}
