//! The loop reads through an index array, as a sparse matrix-vector product does, and memory traffic limits it.

use super::prelude::*;
use crate::profile::Strides;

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
        fix: "Store fewer indices, in a diagonal or blocked format, or else narrower indices or values. Renumber for \
            locality. Pin the threads, and let each touch its own rows first.",
        gain: "Where loopbook has read the loop, worked out from an iteration that moves half of its bytes. \
            Otherwise a speedup of 1.05 to 1.4, about the bytes that narrower entries save.",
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

pub(super) fn is_gather(input: &RuleInput) -> bool {
    let fits = |it: Strides| it.indirect == 1.0 && it.unit >= 1.0 && it.fixed + it.unknown == 0.0;
    input.strides().is_some_and(fits) && input.computes() && !input.is_branchy()
}

fn test(input: &RuleInput) -> Option<Estimate> {
    is_gather(input).then(|| input.worked_out(SmallerData, SPEEDUP))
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
            "Store fewer indices: where rows share a pattern, as on a grid, keep the matrix by diagonals or in \
            blocks. If they do not, use narrower indices, or single-precision values if the method allows.",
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
        SmallerData,
        r"
/* a value and a column: 12 bytes an entry */
void multiply(int n, const int *start, const int *column,
              const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += a[k] * x[column[k]];
    y[i] = sum;
  }
}",
        r"
/* by diagonals, 8 rows at a time: 8 bytes an entry.
   n is padded to a multiple of 8, and x has a halo */
void multiply(int n, int diagonals, const int *offset,
              const double *a, const double *x, double *y) {
  for (long i = 0; i < n; i += 8) {
    double sum[8] = {0};
    for (int d = 0; d < diagonals; d++, a += 8)
      for (int r = 0; r < 8; r++)
        sum[r] += a[r] * x[i + r + offset[d]];
    for (int r = 0; r < 8; r++) y[i + r] = sum[r];
  }
}",
    ),
    Example::fortran(
        SmallerData,
        r"
! a value and a column: 12 bytes an entry
subroutine multiply(n, start, column, a, x, y)
  integer :: n, start(n + 1), column(*), i, k
  real(8) :: a(*), x(n), y(n)
  do i = 1, n
    y(i) = 0
    do k = start(i), start(i + 1) - 1
      y(i) = y(i) + a(k) * x(column(k))
    end do
  end do
end subroutine",
        r"
! by diagonals, 8 rows at a time: 8 bytes an entry
subroutine multiply(n, m, halo, offset, a, x, y)
  integer :: n, m, halo, offset(m), g, d, j
  real(8) :: a(8, m, n / 8), x(1 - halo:n + halo), y(8, n / 8)
  do g = 1, n / 8 ! n is padded to a multiple of 8
    y(:, g) = 0
    do d = 1, m
      j = 8 * (g - 1) + offset(d)
      y(:, g) = y(:, g) + a(:, d, g) * x(j + 1:j + 8)
    end do
  end do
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
