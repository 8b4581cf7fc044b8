//! The loop is scalar, and its body has several paths.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "branchy-loop",
    title: "Branches in a scalar loop",
    group: Group::Loop,
    summary: "The loop is scalar, and its body has several paths.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Remove the branches",
        when: "The loop is scalar and has two paths or more, or a stride count with a fraction.",
        why: "A vector runs all its lanes down one path, so a compiler must turn each branch into a mask or give up. \
            The static figures of such a loop are means over its paths, whether they run or not. Mispredictions are \
            not measured.",
        fix: "Move tests that do not change out of the loop, give boundary cases loops of their own, and write short \
            branches as selects, minima or maxima.",
        flags: &[Action::NoMathErrno, Action::Why],
        gain: GAIN_IF_VECTORIZED,
        risk: "A select computes both sides, so neither may fault or be costly.",
        check: "The number of paths falls to 1, and the vectorization ratio rises.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&PATHS, &VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.is_scalar() && input.is_branchy()).then(|| input.if_vectorized())
}

fn word(input: &RuleInput) -> Wording {
    let paths = input.analysis.paths.filter(|&paths| paths >= 2.0);
    let branches = paths.map_or("branches, as its fractional stride counts show".into(), |paths| {
        text!("has {} paths through its body", amount(paths))
    });
    let has_root = input.analysis.divider_cycles.is_some_and(|cycles| cycles > 0.0);
    Wording {
        observation: text!("{} is scalar and {}. Its static figures are means over the paths.", input.it(), branches),
        action: propose(
            &[Select],
            "Write short branches as selects, and move unchanging tests and boundary cases out of the loop.",
        ),
        next: in_order([
            has_root
                .then(|| {
                    input
                        .toolchain
                        .propose("A `sqrt` brings a branch of its own, which {} removes.", Action::NoMathErrno)
                })
                .into(),
            input.toolchain.propose("See what else stops the compiler with {}.", Action::Why),
        ]),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Select,
        r"
void upwind(int n, const double *v, const double *q, double *flux) {
  for (int i = 0; i < n; i++) {
    if (v[i] > 0) flux[i] = v[i] * q[i];
    else flux[i] = v[i] * q[i + 1];
  }
}",
        r"
void upwind(int n, const double *v, const double *q, double *flux) {
  for (int i = 0; i < n; i++) {
    double left = q[i], right = q[i + 1]; /* load both */
    flux[i] = v[i] * (v[i] > 0 ? left : right);
  }
}",
    ),
    Example::fortran(
        Select,
        r"
subroutine upwind(n, v, q, flux)
  integer :: n, i
  real(8) :: v(n), q(n + 1), flux(n)
  do i = 1, n
    if (v(i) > 0) then
      flux(i) = v(i) * q(i)
    else
      flux(i) = v(i) * q(i + 1)
    end if
  end do
end subroutine",
        r"
subroutine upwind(n, v, q, flux)
  integer :: n, i
  real(8) :: v(n), q(n + 1), flux(n), left, right
  do i = 1, n
    left = q(i) ! load both
    right = q(i + 1)
    flux(i) = v(i) * merge(left, right, v(i) > 0)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_paths_or_fractions_in_scalar_loops() {
        assert_eq!(scalar().with(|it| it.paths = Some(8.0)).verdict(), RULE.id);
        assert_eq!(scalar().strides(1.5, 0.0, 0.0, 0.0).verdict(), RULE.id);
        assert_ne!(packed().with(|it| it.paths = Some(2.0)).verdict(), RULE.id);
    }
}
