//! Integer and address instructions outweigh the floating-point work.

use super::prelude::*;
use super::{call_in_loop, hidden_regular_access, library_loop, no_static_data};

pub(crate) static RULE: Rule = Rule {
    id: "address-arithmetic",
    title: "Address arithmetic",
    group: Group::Loop,
    summary: "Integer and address instructions outweigh the floating-point work.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Simplify the addressing",
        when: "Beside its verdict, a loop would be at least 1.5 times as fast without scalar integer instructions. Not \
            if it is known to do no floating-point work, since integer work is then its purpose.",
        why: "Base pointers and array descriptors are reloaded, narrow indices are widened, or registers spill, in \
            every iteration.",
        fix: "Copy base pointers to local variables before the loop, use indices as wide as a pointer, and split a \
            loop that uses more arrays than there are registers.",
        gain: "Where loopbook has read the loop, worked out from its cycles without scalar integer work. Otherwise \
            the static speedup for that, discounted by what is taken to limit the loop.",
        risk: "A pointer that is copied goes stale if the loop reallocates its array.",
        check: "The speedup without scalar integer work falls towards 1.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Beside,
        confidence: Confidence::Low,
        columns: &[&NO_SCALAR_INTEGER],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let bound = input.analysis.no_scalar_integer_speedup.filter(|&bound| bound >= 1.5)?;
    let is_integer = input.analysis.flop == Some(0.0) || input.gflops() == Some(0.0);
    let is_symptom = input.has_verdict(&[
        hidden_regular_access::RULE.id,
        call_in_loop::RULE.id,
        library_loop::RULE.id,
        no_static_data::RULE.id,
    ]);
    let discounted = || Estimate::Discounted(bound, input.limit());
    (!is_integer && !is_symptom).then(|| input.change_by(SimplifyIndex).map_or_else(discounted, Estimate::Change))
}

fn word(input: &RuleInput) -> Wording {
    let doubt = "The report does not show whether integer work is the loop's very purpose.";
    Wording {
        observation: sentences([
            text!(
                "{} would be up to {} as fast without its scalar integer and address instructions.",
                input.it(),
                input.analysis.no_scalar_integer_speedup.map(factor)
            ),
            (!input.computes() && input.gflops().is_none()).then(|| doubt.into()).into(),
        ]),
        action: propose(
            &[SimplifyIndex],
            "Compute base addresses once, before the loop, and use indices as wide as a pointer.",
        ),
        next: propose(&[Split], "If the loop uses more arrays than there are registers, split it."),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        SimplifyIndex,
        r"
struct grid { int nx; double *cell; };

void damp_row(struct grid *g, int j) {
  for (int i = 0; i < g->nx; i++)
    g->cell[j * g->nx + i] *= 0.5;
}",
        r"
struct grid { int nx; double *cell; };

void damp_row(struct grid *g, int j) {
  double *row = g->cell + (long)j * g->nx;
  for (long i = 0, nx = g->nx; i < nx; i++)
    row[i] *= 0.5;
}",
    ),
    Example::fortran(
        SimplifyIndex,
        r"
subroutine damp(nx, j, cell)
  integer :: nx, j, i
  real(8), pointer :: cell(:, :) ! read through a descriptor
  do i = 1, nx
    cell(i, j) = cell(i, j) / 2
  end do
end subroutine",
        r"
subroutine damp(nx, j, cell)
  integer :: nx, j, i
  real(8) :: cell(nx, *)
  do i = 1, nx
    cell(i, j) = cell(i, j) / 2
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn stands_beside_a_verdict_unless_the_loop_is_integer_work() {
        let rules = |spec: Spec| {
            on(1).with(spec.with(|it| it.no_scalar_integer_speedup = Some(2.0))).rules_on(crate::profile::LoopId(0))
        };
        assert_eq!(rules(scalar().contiguous()), ["scalar-loop", RULE.id]);
        assert_eq!(rules(scalar().contiguous().gflops(0.0)), ["scalar-loop"]);
    }
}
