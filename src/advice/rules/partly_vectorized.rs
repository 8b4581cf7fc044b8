//! Scalar work remains inside a vector loop.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "partly-vectorized",
    title: "Partly vectorized",
    group: Group::Loop,
    summary: "Scalar work remains inside a vector loop.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Vectorize the scalar remains",
        when: "The loop is 30 to 90 % vectorized, and has a static speedup of 1.2 or more.",
        why: "Conversions, calls and loads done lane by lane run between the vector instructions, and can take most of \
            the time.",
        fix: "Find the scalar instructions in the assembly. Remove their cause, or move that part to a loop of its \
            own.",
        flags: &[Action::Why],
        gain: GAIN_IF_VECTORIZED,
        risk: "A loop that is split passes over its data twice.",
        check: "The vectorization ratio rises above 90 %.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.analysis.vectorization_ratio? < 90.0 && input.analysis.fully_vectorized_speedup? >= 1.2)
        .then(|| input.if_vectorized())
}

fn word(input: &RuleInput) -> Wording {
    let observation = text!(
        "{} is {} vectorized, so scalar work remains in it.",
        input.it(),
        input.analysis.vectorization_ratio.map(percent)
    );
    let next = input.toolchain.propose("The compiler tells what it left scalar with {}.", Action::Why);
    if input.context.facts.hidden_regular_loops < 3 {
        let action = propose(
            &[Vectorize, Split],
            "Look for conversions, calls and loads done lane by lane. Remove them, or move them to a loop of \
            their own.",
        );
        return Wording { observation, action, next, ..Wording::default() };
    }
    let kin = &super::hidden_regular_access::RULE;
    let link = Text::from("hide regular accesses from the compiler").linked(Target::Rule(kin.id));
    Wording {
        observation: text!("{} Several other loops {}; the cause here may be the same.", observation, link),
        action: propose(&[NestLoops], "If this is a collapsed nest too, vectorize its inner loop alone."),
        next,
        examples: Some(kin.examples),
        risk: Some(kin.guide.risk),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Vectorize,
        r"
void ramp(long n, double h, double *x) {
  for (long i = 0; i < n; i++)
    x[i] += h * i; /* AVX2 converts a long lane by lane */
}",
        r"
void ramp(int n, double h, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += h * i; /* an int converts as a vector */
}",
    ),
    Example::fortran(
        Vectorize,
        r"
subroutine ramp(n, h, x)
  integer(8) :: n, i ! AVX2 converts these lane by lane
  real(8) :: h, x(n)
  do i = 1, n
    x(i) = x(i) + h * i
  end do
end subroutine",
        r"
subroutine ramp(n, h, x)
  integer(4) :: n, i ! these convert as a vector
  real(8) :: h, x(n)
  do i = 1, n
    x(i) = x(i) + h * i
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_when_something_is_left_to_gain() {
        assert_eq!(lasting(40.0).vector(60.0, 40.0, 2.0).verdict(), RULE.id);
        assert_ne!(lasting(40.0).vector(60.0, 40.0, 1.1).verdict(), RULE.id);
        assert_ne!(lasting(40.0).vector(95.0, 90.0, 1.3).verdict(), RULE.id);
    }
}
