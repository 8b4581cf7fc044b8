//! Divisions or square roots set the pace of the loop.

use super::prelude::*;
use crate::profile::InstructionClass;

const SPEEDUP: (f64, f64) = (1.2, 2.0);

pub(crate) static RULE: Rule = Rule {
    id: "division-bound",
    title: "Limited by division",
    group: Group::Loop,
    summary: "Divisions or square roots set the pace of the loop.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Cut down the divisions",
        when: "The divider is busy for 80 % or more of the cycles of an iteration.",
        why: "A division or a square root takes several times as long as a multiplication, and a core has one unit for \
            them. Other work hides behind it, so tuning that gains nothing.",
        fix: "Multiply by a reciprocal that is computed once, bring fractions onto one denominator, and use single \
            precision where it is enough. Vectorize the loop if it is scalar.",
        flags: &[Action::Reciprocal, Action::Simd],
        gain: "Where loopbook has read the loop, worked out from an iteration with half of its divisions. Otherwise \
            a speedup from 1.2 up to the static one for full vectorization, or up to 2 if that is less.",
        risk: "Rearranged fractions round differently, and a product of denominators can overflow.",
        check: "The divider cycles fall below the cycles of an iteration.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&DIVIDER_CYCLES, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let (divider, cycles) = (input.analysis.divider_cycles?, input.analysis.cycles?);
    let best = input.analysis.fully_vectorized_speedup.map_or(SPEEDUP.1, |speedup| speedup.max(SPEEDUP.1));
    (divider > 0.0 && divider >= 0.8 * cycles).then(|| input.worked_out(Reciprocal, (SPEEDUP.0, best)))
}

fn word(input: &RuleInput) -> Wording {
    let (divider, cycles) = (input.analysis.divider_cycles.map(amount), input.analysis.cycles.map(amount));
    let wording = Wording {
        observation: text!(
            "{} keeps the divider busy for {} of its {} cycles per iteration, with divisions or square roots.",
            input.it(),
            divider,
            cycles
        ),
        action: in_order([
            propose(&[Reciprocal], "Where a divisor repeats, compute its reciprocal once and multiply."),
            input.toolchain.propose("With {} the compiler may do so itself.", Action::Reciprocal),
        ]),
        next: in_order([
            propose(
                &[Reciprocal, SinglePrecision],
                "Bring fractions onto one denominator, or use single precision if it is enough.",
            ),
            input
                .is_scalar()
                .then(|| input.toolchain.propose("The loop is scalar, so also try {}.", Action::Simd))
                .into(),
        ]),
        ..Wording::default()
    };
    // The machine code shows whether a divisor repeats, and that has a rule of its own.
    let Some(it) = ReadLoop::of(input) else { return wording };
    let listed = it.code.listing.assembly.iter().filter(|it| it.class == Some(InstructionClass::Divide));
    let lines = it.on_lines(listed.map(|it| it.address));
    let words =
        text!("Take fewer divisions and roots{}: bring fractions onto one denominator, and reuse each root.", lines);
    Wording { action: propose(&[Reciprocal], words), next: Proposal::default(), examples: Some(&[]), ..wording }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Reciprocal,
        r"
void scale(int n, double h, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[i] / h;
}",
        r"
void scale(int n, double h, double *x) {
  const double per_h = 1 / h;
  for (int i = 0; i < n; i++)
    x[i] = x[i] * per_h;
}",
    ),
    Example::fortran(
        Reciprocal,
        r"
subroutine rescale(n, h, x)
  integer :: n
  real(8) :: h, x(n)
  x = x / h
end subroutine",
        r"
subroutine rescale(n, h, x)
  integer :: n
  real(8) :: h, x(n)
  x = x * (1 / h)
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_only_when_the_divider_sets_the_pace() {
        let dividing =
            |cycles| packed().contiguous().with(|it| (it.divider_cycles, it.cycles) = (Some(cycles), Some(20.0)));
        assert_eq!(on(1).with(dividing(18.0)).gain(&RULE), "6.7 to 20.0 s");
        assert_ne!(dividing(8.0).verdict(), RULE.id);
    }
}
