//! A function call keeps the loop scalar.

use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.0, 1.5);

pub(crate) static RULE: Rule = Rule {
    id: "call-in-loop",
    title: "A call in the loop",
    group: Group::Loop,
    summary: "A function call keeps the loop scalar.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Take the call out of the loop",
        when: "The loop is scalar and makes at least one call in an iteration.",
        why: "A compiler cannot vectorize across a call that it does not see into, and must save registers around it. \
            The time of the callee is listed under its own name, not under the loop.",
        fix: "Inline the callee, call a vector version of it, or move the call out of the loop.",
        flags: &[Action::Inline, Action::VectorMath, Action::DeclareSimd],
        gain: "Where loopbook has read the loop, worked out from the same iteration in vectors. Otherwise a speedup \
            of up to 1.5. Both count only the loop's own time.",
        check: "The number of calls falls to 0, and the vectorization ratio rises.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&CALLS, &VECTORIZATION],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.is_scalar() && input.analysis.calls? >= 1.0).then(|| input.worked_out(Inline, SPEEDUP))
}

/// What a comparison does in one instruction. They are calls because they must pass over a NaN.
const EXTREMES: [&str; 4] = ["fmin", "fmax", "fminf", "fmaxf"];

/// With the callees that the machine code names.
fn word_by_callee(it: ReadLoop) -> Wording {
    let (input, callees) = (it.input, it.callees());
    let of_kind = |is_meant: &dyn Fn(&str) -> bool| {
        let names = callees.iter().flatten().filter(|name| is_meant(name));
        Some(Text::list(names.map(|&name| code(name)))).filter(|list| !list.is_empty())
    };
    let report = input.context.report;
    let is_math = |name: &str| {
        report
            .function_ids()
            .any(|id| input.context.library(id) == Some(Library::Math) && report[id].name.contains(name))
    };
    let compare = |names| {
        let words = text!("If no value is a NaN, write {} as a comparison, such as `a < b ? a : b`.", names);
        propose(&[Inline], words)
    };
    let vectors = |names| {
        let words = text!("Let the compiler call vector versions of {}.", names);
        in_order([propose(&[CheaperMath], words), input.toolchain.propose("Use {}.", Action::VectorMath)])
    };
    let inline = |names| {
        let words = text!("Move the call of {} out of {}, or let the compiler inline it.", names, it.loop_at(0));
        in_order([propose(&[Inline], words), input.toolchain.propose("Across files, use {}.", Action::Inline)])
    };
    let choose = || propose(&[Inline], text!("Choose the function once, before {}.", it.loop_at(0)));
    let others = of_kind(&|name| !EXTREMES.contains(&name) && !is_math(name));
    let too_large =
        others.is_some().then(|| input.toolchain.propose("If it is too large, use {}.", Action::DeclareSimd));
    Wording {
        observation: text!(
            "{} calls {}, which keeps it scalar. The time in what it calls is listed elsewhere.",
            input.it(),
            it.calls_by_line()
        ),
        action: in_order([
            of_kind(&|name| EXTREMES.contains(&name)).map(compare).into(),
            of_kind(&|name| !EXTREMES.contains(&name) && is_math(name)).map(vectors).into(),
            others.map(inline).into(),
            callees.contains(&None).then(choose).into(),
        ]),
        next: too_large.into(),
        ..Wording::default()
    }
}

fn word(input: &RuleInput) -> Wording {
    if let Some(it) = ReadLoop::of(input).filter(|it| it.facts.calls.iter().any(|call| call.name.is_some())) {
        return word_by_callee(it);
    }
    let calls =
        input.analysis.calls.map(|calls| text!("{} {}", amount(calls), if calls == 1.0 { "call" } else { "calls" }));
    Wording {
        observation: text!(
            "{} makes {} per iteration, which keeps it scalar. The time in what it calls is listed elsewhere.",
            input.it(),
            calls
        ),
        action: in_order([
            propose(&[Inline], "Move the call out of the loop, or let the compiler inline it."),
            input.toolchain.propose("Across files, use {}.", Action::Inline),
        ]),
        next: in_order([
            input.toolchain.propose("For a math function, use {}.", Action::VectorMath),
            input.toolchain.propose("For one of your own that is too large to inline, use {}.", Action::DeclareSimd),
        ]),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Inline,
        r"
double limit(double x); /* in another file */

void apply(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = limit(x[i]);
}",
        r"
static inline double limit(double x) { return x < 1 ? x : 1; }

void apply(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = limit(x[i]);
}",
    ),
    Example::fortran(
        Inline,
        r"
subroutine apply(n, x)
  integer :: n, i
  real(8) :: x(n)
  real(8), external :: limit ! in another file
  do i = 1, n
    x(i) = limit(x(i))
  end do
end subroutine",
        r"
subroutine apply(n, x)
  integer :: n, i
  real(8) :: x(n)
  do i = 1, n
    x(i) = min(x(i), 1d0)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn names_each_callee_with_the_fix_that_suits_it() {
        let calling = |name| {
            on(1)
                .function("exp", "libm.so.6", lasting(1.0))
                .unlisted("solve")
                .with(read([stream(8, 0)]).calling(name).with(|it| it.calls = Some(1.0)))
        };
        assert_says(&calling("limit").words(&RULE), &["calls limit on line 11", "limit out of the loop on line 10"]);
        assert_says(&calling("fmin").words(&RULE), &["write fmin as a comparison"]);
        assert_says(&calling("exp").words(&RULE), &["vector versions of exp"]);
    }

    #[test]
    fn comes_before_advice_on_strides_and_spares_vector_calls() {
        assert_eq!(scalar().strides(0.0, 2.0, 0.0, 0.0).with(|it| it.calls = Some(1.0)).verdict(), RULE.id);
        assert_ne!(packed().with(|it| it.calls = Some(1.0)).verdict(), RULE.id);
        assert_ne!(scalar().with(|it| it.calls = Some(0.0)).verdict(), RULE.id);
    }
}
