//! Nothing in its accesses stands in the way, yet the loop is not vectorized.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "scalar-loop",
    title: "Scalar loop",
    group: Group::Loop,
    summary: "Nothing in its accesses stands in the way, yet the loop is not vectorized.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Vectorize the scalar code",
        when: "The loop is under 30 % vectorized, its strides are known, and no earlier verdict fits.",
        why: "The compiler probably could not rule out that arrays overlap, may not reorder a sum, or found a true \
            dependence.",
        fix: "Ask the compiler for its reason. Rule out overlap or request vectors if the iterations are independent; \
            allow reordering for a sum. In a large body, keep temporaries in scalars and lay the data out along the \
            loop index.",
        flags: &[Action::Why, Action::NoAlias, Action::Simd, Action::Reorder],
        gain: GAIN_IF_VECTORIZED,
        check: "The vectorization ratio rises above 70 %.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&VECTORIZATION, &STRIDE_UNIT, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.is_scalar() && input.strides().is_some()).then(|| input.if_vectorized())
}

fn word(input: &RuleInput) -> Wording {
    let analysis = input.analysis;
    let is_moving_data = analysis.intensity().is_some_and(|intensity| intensity < 0.125)
        && analysis.fp_vectorized_speedup.is_some_and(|speedup| speedup <= NO_SPEEDUP);
    let is_large = analysis.instructions.is_some_and(|count| count >= 200.0);
    let written = ReadLoop::of(input)
        .and_then(|it| it.array_names(|it| it.is_assigned))
        .filter(|_| input.toolchain.spell(Action::NoAlias).is_some());
    let access = match input.strides().map(moving) {
        Some(0.0) => text!("{} sees no address in it that moves", input.analyser()),
        _ => text!("it has {}", input.streams()),
    };
    Wording {
        observation: sentences([
            text!("{} is scalar, though its accesses are no obstacle: {}.", input.it(), access),
            is_moving_data.then(|| "Its load and store instructions outweigh its arithmetic.".into()).into(),
            input.compiler_said(),
        ]),
        action: in_order([
            input.toolchain.propose("Ask the compiler why, with {}.", Action::Why),
            input.toolchain.propose("If no iteration needs an earlier one, use {}.", Action::Simd),
        ]),
        next: if is_large {
            propose(
                &[StructOfArrays],
                text!(
                    "With {} instructions in its body, it will gain most if temporaries stay in scalars and arrays are \
                 laid out along the loop's index.",
                    analysis.instructions.map(amount)
                ),
            )
        } else {
            in_order([
                input.toolchain.propose("If the compiler fears overlap, use {}.", Action::NoAlias),
                Text::from(written.map(|names| text!("That promises that nothing else leads to {}.", names))).into(),
                (input.computes() && input.may_have_sum())
                    .then(|| input.toolchain.propose("For a sum, use {}.", Action::Reorder))
                    .into(),
            ])
        },
        futile: input
            .out_of_reach("That assumes data in the L1 cache, and this loop probably waits for memory.")
            .filter(|_| input.limit().is_memory()),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Vectorize,
        r"
void axpy(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += *a * x[i]; /* y might overlap a or x */
}",
        r"
void axpy(int n, const double *a, const double *x, double *y) {
  #pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] += *a * x[i];
}",
    ),
    Example::fortran(
        Vectorize,
        r"
subroutine axpy(n, a, x, y)
  integer :: n, i
  real(8) :: a
  real(8), pointer, contiguous :: x(:), y(:) ! might overlap
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine",
        r"
subroutine axpy(n, a, x, y)
  integer :: n, i
  real(8) :: a
  real(8), pointer, contiguous :: x(:), y(:) ! might overlap
  !$omp simd
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn gains_by_what_limits_the_loop() {
        assert_eq!(on(1).with(scalar().contiguous().work(16.0, 16.0, 8.0)).gain(&RULE), "25.5 to 35.0 s");
        assert_eq!(on(64).with(scalar().contiguous()).gain(&RULE), "up to 9.2 s");
    }

    #[test]
    fn needs_both_strides_and_a_ratio() {
        assert_ne!(scalar().verdict(), RULE.id);
        assert_ne!(lasting(40.0).contiguous().verdict(), RULE.id);
    }
}
