//! The vector version of a loop is bypassed, and its leftover version takes the time.

use super::prelude::*;
use crate::profile::Role;

pub(crate) static RULE: Rule = Rule {
    id: "heavy-remainder",
    title: "The remainder loop does the work",
    group: Group::Loop,
    summary: "The vector version of a loop is bypassed, and its leftover version takes the time.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Get the main version to run",
        when: "The analysis takes the loop for a peel or a tail, and it holds a quarter or more of the time of all \
            versions of its source loop. A vector loop that has no other version is not a remainder.",
        why: "Compilers emit a vector body and a simpler loop for what is left. The simpler one does everything when \
            trip counts are short, or when a test for overlap fails at run time.",
        fix: "Rule out overlap, use an index as wide as a pointer, and pad or merge short loops. Where they must stay \
            short, mask the tail.",
        flags: &[Action::NoAlias, Action::MaskTail],
        gain: GAIN_IF_VECTORIZED,
        risk: "Padding takes memory and must hold harmless values. Loops can be merged only if their data is adjacent.",
        check: "Coverage moves from this version to the main one.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&COVERAGE, &VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let id = input.loop_id().filter(|_| input.analysis.role.is_some_and(Role::is_leftover))?;
    input.row.coverage().filter(|&own| own > 0.0 && own >= input.context.source_coverage(id) / 4.0)?;
    // A vector loop with no other version is the main one, whatever the analysis takes it for.
    (!input.is_vectorized() || input.context.report.versions(id).len() > 1).then(|| input.if_vectorized_by(Lengthen))
}

/// `the loop on line 8`, and the arrays that it walks.
fn names(input: &RuleInput) -> (Text, Text) {
    let it = ReadLoop::of(input);
    let arrays = it.and_then(|it| it.array_names(|_| true));
    (it.map_or("the loop".into(), |it| it.loop_at(0)), arrays.unwrap_or("the arrays".into()))
}

fn word(input: &RuleInput) -> Wording {
    let (own, arrays) = names(input);
    let no_alias = input.toolchain.propose("Then {} says so.", Action::NoAlias);
    let share = input
        .loop_id()
        .zip(input.row.coverage())
        .map(|(id, own)| percent((100.0 * own / input.context.source_coverage(id)).round()));
    Wording {
        observation: text!(
            "{} is, by {}'s guess, the version for leftover iterations, yet takes {} of its source loop's time. \
            Either the loop is short, or a test for overlap keeps the main version from running.",
            input.it(),
            input.analyser(),
            share
        ),
        action: in_order([
            propose(&[Lengthen], text!("Check the trip count, and pad or merge {} if it is short.", own)),
            (!no_alias.is_empty()).then(|| text!("If it is long, rule out any overlap of {}.", arrays).into()).into(),
            no_alias,
        ]),
        next: in_order([
            propose(&[SimplifyIndex], "Use an index as wide as a pointer."),
            input.toolchain.propose("For a loop that must stay short, try {}.", Action::MaskTail),
        ]),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        NoAlias,
        r"
void add(unsigned n, const float *x, float *y) {
  for (unsigned i = 0; i < n; i++)
    y[i] += x[i];
}",
        r"
#include <stddef.h>

void add(size_t n, const float *__restrict x, float *__restrict y) {
  for (size_t i = 0; i < n; i++)
    y[i] += x[i];
}",
    ),
    Example::fortran(
        Lengthen,
        r"
subroutine add(m, n, x, y)
  integer :: m, n, i, j ! m is small
  real :: x(m * n), y(m * n)
  do j = 0, n - 1
    do i = 1, m
      y(j * m + i) = y(j * m + i) + x(j * m + i)
    end do
  end do
end subroutine",
        r"
subroutine add(m, n, x, y)
  integer :: m, n, i
  real :: x(m * n), y(m * n)
  do i = 1, m * n
    y(i) = y(i) + x(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn names_the_loop_and_its_arrays() {
        let tail = read([stream(8, 0)]).source("y[i] += x[i];").with(|it| it.role = Some(Role::Remainder));
        assert_says(&on(1).with(tail).words(&RULE), &["pad or merge the loop on line 10", "overlap of x and y"]);
    }

    #[test]
    fn fires_when_the_tail_rivals_the_main_version() {
        let tail = |seconds| lasting(seconds).vector(0.0, 12.5, 8.0).with(|it| it.role = Some(Role::Remainder));
        assert_says(&on(1).with(packed()).with(tail(40.0)).words(&RULE), &["50 % of its source loop"]);
        assert!(!on(1).with(packed()).with(tail(4.0)).fires(&RULE));
        assert!(!on(1).with(tail(40.0).vector(93.0, 25.0, 4.0)).fires(&RULE));
        assert!(!on(1).with(packed()).with(scalar()).fires(&RULE));
    }
}
