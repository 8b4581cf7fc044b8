//! The step between accesses is in a register. It may be 1, but the compiler cannot count on that.

use super::fixed_stride::make_contiguous;
use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.0, 1.5);

pub(crate) static RULE: Rule = Rule {
    id: "runtime-stride",
    title: "Stride known only at run time",
    group: Group::Loop,
    summary: "The step between accesses is in a register. It may be 1, but the compiler cannot count on that.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Pin down the stride",
        when: "Streams of unknown stride make up a quarter or more of those that move.",
        why: "A leading dimension, an increment or a Fortran array of assumed shape hides the stride. The compiler \
            then loads one element at a time, even if they are adjacent.",
        fix: "Read the source. If the stride is 1, show it: with `contiguous` in Fortran, or with a special case. If \
            it is not, swap the loops or tile them.",
        flags: &[Action::UnitStride],
        gain: "Where loopbook has read the loop, worked out from the same iteration in vectors. Otherwise a speedup \
            of up to 1.5.",
        risk: "A Fortran caller that passes a strided section to a `contiguous` argument makes a copy.",
        check: "Streams of unknown stride become streams of stride 1.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Low,
        columns: &[&STRIDE_UNKNOWN, &STRIDE_UNIT],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let strides = input.strides()?;
    (strides.unknown >= 1.0 && strides.unknown >= moving(strides) / 4.0).then(|| input.worked_out(UnitStride, SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    Wording {
        observation: text!(
            "{} has {}. A variable stride is known only at run time, and may well be 1.",
            input.it(),
            input.streams()
        ),
        action: in_order([
            propose(
                &[UnitStride],
                "Look the stride up in the source. If it is 1, write that case out for the compiler.",
            ),
            input.toolchain.propose("Or use {}.", Action::UnitStride),
        ]),
        next: in_order(["If it is larger, the access is strided.".into(), make_contiguous(input)]),
        risk: (!input.is_fortran()).then_some("A special case doubles the loop's code."),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        UnitStride,
        r"
void scale(int n, double a, double *x, int step) {
  for (int i = 0; i < n; i++)
    x[i * step] *= a;
}",
        r"
void scale(int n, double a, double *x, int step) {
  if (step == 1)
    for (int i = 0; i < n; i++) x[i] *= a;
  else
    for (int i = 0; i < n; i++) x[i * step] *= a;
}",
    ),
    Example::fortran(
        UnitStride,
        r"
subroutine rescale(a, x)
  real(8) :: a
  real(8) :: x(:)
  x = a * x
end subroutine",
        r"
subroutine rescale(a, x)
  real(8) :: a
  real(8), contiguous :: x(:)
  x = a * x
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_without_claiming_a_stride() {
        assert_says(&on(1).with(scalar().strides(1.0, 0.0, 2.0, 0.0)).words(&RULE), &["may well be 1"]);
        assert_ne!(scalar().strides(8.0, 0.0, 1.0, 0.0).verdict(), RULE.id);
    }
}
