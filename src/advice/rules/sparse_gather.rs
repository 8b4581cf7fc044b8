//! The loop reads through an index array, as a sparse matrix-vector product does, and memory traffic limits it.

use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.05, 1.4);

pub(crate) static RULE: Rule = Rule {
    id: "sparse-gather",
    title: "Sparse gather",
    group: Group::Loop,
    summary: "The loop reads through an index array, as a sparse matrix-vector product does, and memory traffic limits \
        it.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Move fewer bytes",
        when: "The loop has one indirect stream beside contiguous ones and no others, does floating-point work, and \
            does not branch.",
        why: "Each entry brings a value and an index from memory for two operations. The static speedup for \
            vectorization assumes data in the L1 cache, and vector gathers on short rows are often slower than scalar \
            loads.",
        fix: "Use narrower indices or values, or a blocked or sliced format that stores fewer indices. Renumber for \
            locality. Pin the threads, and let each touch its own rows first.",
        gain: "A speedup of 1.05 to 1.4, about the bytes that narrower entries save.",
        risk: "Single-precision values can slow the convergence of a solver, and a new format has to be built before \
            it pays.",
        check: "GFLOP/s rises while the strides stay as they are.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&STRIDE_UNIT, &STRIDE_INDIRECT, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let strides = input.strides()?;
    let is_gather = strides.indirect == 1.0 && strides.unit >= 1.0 && strides.fixed + strides.unknown == 0.0;
    (is_gather && input.computes() && !input.is_branchy()).then_some(Estimate::speedup(SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    let placement = "Check that threads are pinned, and that each is the first to touch its own rows.";
    Wording {
        observation: text!(
            "{} has {}, as a sparse matrix-vector product does. Memory traffic limits such a loop, not arithmetic.",
            input.it(),
            input.streams()
        ),
        action: propose(
            &[SmallerData],
            "Store less for each entry: narrower indices, single-precision values if the method allows, or a \
            blocked format.",
        ),
        next: in_order([
            input.context.shares_memory().then(|| propose(&[PinThreads], placement)).into(),
            propose(&[Locality], "Renumber the unknowns for locality, or try the vendor's sparse library."),
        ]),
        futile: input.out_of_reach(
            "It probably waits for memory, and gathers on short rows are often slower than scalar loads.",
        ),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        r"
/* 12 bytes for each entry */
double row(int n, const double *a, const int *column, const double *x) {
  double sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[k] * x[column[k]];
  return sum;
}",
        r"
/* 8 bytes for each entry */
double row(int n, const float *a, const int *column, const double *x) {
  double sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[k] * x[column[k]];
  return sum;
}",
    ),
    Example::fortran(
        r"
subroutine row(n, a, column, x, total)
  integer :: n, column(n)
  real(8) :: a(n) ! 12 bytes for each entry
  real(8) :: x(*), total
  total = sum(a * x(column))
end subroutine",
        r"
subroutine row(n, a, column, x, total)
  integer :: n, column(n)
  real(4) :: a(n) ! 8 bytes for each entry
  real(8) :: x(*), total
  total = sum(a * x(column))
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn does_not_promise_the_static_speedup() {
        let mut fixture = on(64).with(scalar().strides(2.0, 0.0, 0.0, 1.0).work(2.0, 20.0, 0.0));
        assert_says(&fixture.advice().not_worth_doing[0].idea.to_string(), &["8×"]);
        assert_eq!(fixture.gain(&RULE), "1.9 to 11.4 s");
    }

    #[test]
    fn spares_integer_loops_and_branches() {
        assert_ne!(scalar().strides(2.0, 0.0, 0.0, 1.0).verdict(), RULE.id);
        assert_ne!(scalar().strides(1.5, 0.0, 0.0, 1.0).work(2.0, 20.0, 0.0).verdict(), RULE.id);
    }
}
