//! The loop converts between single and double precision as it goes.

use super::prelude::*;
use super::{dependency_bound, partly_vectorized};
use crate::profile::facts::{Bottleneck, StreamKind};

pub(crate) static RULE: Rule = Rule {
    id: "needless-doubles",
    title: "Floats computed as doubles",
    group: Group::Loop,
    summary: "The loop converts between single and double precision as it goes.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Compute in one precision",
        when: "The loop converts between `float` and `double`, and either all its arrays hold floats or the \
            conversions lie in the chain of a sum.",
        why: "In C, one constant such as `0.5`, or `sqrt` in place of `sqrtf`, turns a whole expression into doubles. \
            A vector holds half as many of those, and each conversion is work of its own.",
        fix: "Write constants and math functions in single precision, and give a sum the type of its terms.",
        gain: GAIN_FROM_CYCLES,
        risk: "Single precision keeps about seven digits, also of the values in between.",
        check: "The conversions leave the assembly, and the cycles of an iteration fall.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause { replaces: &[partly_vectorized::RULE.id], unlocks: &[dependency_bound::RULE.id] },
        confidence: Confidence::Medium,
        columns: &[&CYCLES, &RECURRENCE_CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

/// What a division of floats takes of the time of one of doubles.
const FLOAT_DIVISION: f64 = 0.7;
/// Even a loop that only converts keeps its loads and stores.
const LEAST_LEFT: f64 = 0.25;

/// The sum is widened, added to and narrowed again in each iteration.
fn is_in_chain(it: ReadLoop) -> bool {
    let facts = it.facts;
    let has_doubles = facts.streams.iter().any(|stream| stream.element == 8 && stream.kind != StreamKind::Invariant);
    facts.figures.bottleneck == Bottleneck::Chain
        && facts.reductions.iter().any(|sum| sum.float)
        && facts.conversions.len() >= 2
        // Two additions would take no longer.
        && facts.figures.recurrence_cycles > 8.0
        && has_doubles
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|it| !it.facts.conversions.is_empty())?;
    let figures = it.facts.figures;
    if is_in_chain(it) {
        // Of the three links, the addition remains.
        return it.estimate(it.cost_at((figures.cycles / 3.0).max(figures.divider_cycles)));
    }
    let mut moving = it.facts.streams.iter().filter(|stream| stream.kind != StreamKind::Invariant).peekable();
    if moving.peek().is_none() || moving.any(|stream| stream.element != 4) {
        return None;
    }
    // Vectors of floats hold twice as much, and each conversion of one brings a shuffle of its halves.
    let widening = if input.is_scalar() { 1.0 } else { 2.0 };
    let left = (1.0 - widening * it.facts.conversions.len() as f64 / figures.instructions).max(LEAST_LEFT);
    let floor = (figures.divider_cycles * FLOAT_DIVISION / widening).max(figures.recurrence_cycles / widening);
    it.estimate(it.cost_at((figures.cycles * left / widening).max(floor)))
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let lines = it.on_lines(it.facts.conversions.iter().copied());
    let (why, action) = match (is_in_chain(it), input.is_fortran()) {
        (true, _) => (
            "in the chain that each iteration waits for",
            text!("Give the sum{} the type of its terms.", lines.clone()),
        ),
        (false, true) => (
            "though its arrays hold single precision",
            text!(
                "Write the constants{} as `0.5`, not `0.5d0`, and give its scalars the kind of the arrays.",
                lines.clone()
            ),
        ),
        (false, false) => (
            "though its arrays hold floats",
            text!(
                "Keep all{} in `float`: write `0.5f` for `0.5` and `sqrtf` for `sqrt`, and declare no `double`.",
                lines.clone()
            ),
        ),
    };
    Wording {
        observation: text!(
            "{} makes {} between single and double precision{}, {}.",
            input.it(),
            counted(it.facts.conversions.len(), "conversion"),
            lines,
            why
        ),
        action: propose(&[SinglePrecision], action),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        SinglePrecision,
        r"
void damp(int n, float *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[i] * 0.9 + 0.1; /* computed in double */
}",
        r"
void damp(int n, float *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[i] * 0.9f + 0.1f;
}",
    ),
    Example::fortran(
        SinglePrecision,
        r"
subroutine damp(n, x)
  integer :: n
  real :: x(n)
  x = x * 0.9d0 + 0.1d0 ! computed in double
end subroutine",
        r"
subroutine damp(n, x)
  integer :: n
  real :: x(n)
  x = x * 0.9 + 0.1
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;

    #[test]
    fn fires_on_arrays_of_floats_and_spares_a_loop_that_fills_doubles() {
        let converting = |element| {
            let streams = [Stream { element: 4, ..stream(4, 0) }, Stream { element, ..stream(element.into(), 0) }];
            on(1).with(read(streams).facts(|it| it.conversions = vec![BODY; 4]))
        };
        assert_says(&converting(4).words(&RULE), &["4 conversions", "on line 11", "0.5f"]);
        assert!(!converting(8).fires(&RULE));
    }
}
