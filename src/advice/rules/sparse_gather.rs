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

fn test(input: &RuleInput) -> Option<Estimate> {
    let strides = input.strides()?;
    let is_gather = strides.indirect == 1.0 && strides.unit >= 1.0 && strides.fixed + strides.unknown == 0.0;
    (is_gather && input.computes() && !input.is_branchy()).then(|| input.worked_out(SmallerData, SPEEDUP))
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
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += a[k] * x[column[k]];
}",
        r"
/* by diagonals: 8 bytes an entry; x has a halo */
void multiply(int n, int diagonals, const int *offset,
              const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int d = 0; d < diagonals; d++)
      y[i] += a[(long)i * diagonals + d] * x[i + offset[d]];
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
    do k = start(i), start(i + 1) - 1
      y(i) = y(i) + a(k) * x(column(k))
    end do
  end do
end subroutine",
        r"
! by diagonals: 8 bytes an entry
subroutine multiply(n, m, halo, offset, a, x, y)
  integer :: n, m, halo, offset(m), i, d
  real(8) :: a(m, n), x(1 - halo:n + halo), y(n)
  do i = 1, n
    do d = 1, m
      y(i) = y(i) + a(d, i) * x(i + offset(d))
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
