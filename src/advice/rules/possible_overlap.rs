//! The loop stays scalar because a store might change what it loads next.

use super::prelude::*;
use super::{heavy_remainder, scalar_fill};
use crate::profile::Language;
use crate::profile::facts::{StreamKind, Version};

pub(crate) static RULE: Rule = Rule {
    id: "possible-overlap",
    title: "Arrays that may overlap",
    group: Group::Loop,
    summary: "The loop stays scalar because a store might change what it loads next.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Rule out that the arrays overlap",
        when: "A loop in C or C++ is scalar though the vectorizer is on. It writes one array and uses another, all of \
            them in order, and has no branch, call or chain that would explain it.",
        why: "Two pointers may lead to the same memory. A compiler tests a few pairs at run time, and gives up when \
            there are more.",
        fix: "Put a directive before the loop. `restrict` does the same on the parameters of a function, but \
            compilers ignore it on the members of a struct.",
        flags: &[Action::NoAlias],
        gain: GAIN_FROM_CYCLES,
        check: "The vectorization ratio rises above 70 %.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause { replaces: &[heavy_remainder::RULE.id, scalar_fill::RULE.id], unlocks: &[] },
        confidence: Confidence::Medium,
        columns: &[&VECTORIZATION, &STRIDE_UNIT, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|_| input.is_scalar())?;
    let facts = it.facts;
    let is_in_order = |kind| matches!(kind, StreamKind::Contiguous | StreamKind::Invariant);
    let is_unexplained = facts.streams.iter().all(|stream| is_in_order(stream.kind))
        && facts.calls.is_empty()
        && facts.branches.is_empty()
        && facts.reductions.iter().all(|sum| !sum.float)
        && !matches!(facts.version, Some(Version::Peel | Version::Remainder));
    let may_overlap = facts.streams.len() >= 2
        && facts.streams.iter().any(|stream| stream.stores)
        && !matches!(input.toolchain.language, Some(Language::Fortran | Language::Rust));
    // The compiler's own reason is better than a guess.
    let is_told = input.compiler_verdict().is_some_and(|verdict| verdict.cause.is_some());
    (is_unexplained && may_overlap && !is_told && it.is_vectorizer_on()).then(|| it.estimate(it.vectorized()))?
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let written: Vec<u64> = it.facts.streams.iter().filter(|it| it.stores).map(|it| it.instruction).collect();
    let reason = match it.facts.version {
        Some(Version::Fallback) => "It runs in place of the vector version, whose test for overlap fails.",
        _ => "Nothing else in it stops vectors, so the compiler probably fears that they overlap.",
    };
    let lines = it.on_lines(written.iter().copied());
    let uses = match it.array_names(|it| it.is_assigned).zip(it.array_names(|it| !it.is_assigned)) {
        Some((written, read)) => text!("It writes {}{}, and reads {}.", written, lines, read),
        None => {
            text!("It uses {} and writes {} of them{}.", counted(it.facts.streams.len(), "array"), written.len(), lines)
        }
    };
    let arrays = it.array_names(|_| true).unwrap_or("the arrays".into());
    Wording {
        observation: text!("{} is scalar. {} {}", input.it(), uses, reason),
        action: in_order([
            propose(&[NoAlias], text!("If no iteration reads what another writes, say so for {}.", it.loop_at(0))),
            input.toolchain.propose("Use {}.", Action::NoAlias),
        ]),
        next: text!("`restrict` works on {} only as parameters of a function, not as members of a struct.", arrays)
            .into(),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;

    #[test]
    fn names_the_arrays_that_it_writes_and_reads() {
        let spec = read([stream(8, 0), Stream { stores: true, ..stream(8, 0) }]).source("h[i] = u[i] * v[i];");
        assert_says(&on(1).with(spec).words(&RULE), &["writes h on line 11, and reads u and v", "works on h, u and v"]);
    }

    #[test]
    fn fires_only_where_the_compiler_tried_and_a_store_can_be_the_reason() {
        let fires = |flags: &str, stores| {
            let fixture = on(1).changed(|run| run.flags = Some(format!("GNU C17 12.2.0 {flags}")));
            fixture.with(read([stream(8, 0), Stream { stores, ..stream(8, 0) }])).fires(&RULE)
        };
        assert_eq!([fires("-O3", true), fires("-O2", true), fires("-O3", false)], [true, false, false]);
    }
}
