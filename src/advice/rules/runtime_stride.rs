//! The step between accesses is in a register. It may be 1, but the compiler cannot count on that.

use super::fixed_stride::make_contiguous;
use super::prelude::*;
use crate::advice::machine::{Subscript, Walk};
use crate::profile::facts::StreamKind;

const SPEEDUP: (f64, f64) = (1.0, 1.5);
const SPECIAL_CASE_RISK: &str = "A special case doubles the loop's code.";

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
        fix: "A recording shows the stride. If it is 1, show it: with `contiguous` in Fortran, or with a special case. If \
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

/// With the arrays and, from a recording, the step that the samples show.
fn word_by_stream(it: ReadLoop) -> Option<Wording> {
    let (input, walks) = (it.input, it.walks());
    let variable: Vec<&Walk> = walks.iter().filter(|walk| walk.stream.kind == StreamKind::RunTime).collect();
    let addresses = || variable.iter().map(|walk| walk.stream.instruction);
    let lines = it.lines(addresses());
    let arrays = it
        .array_names(|element| {
            lines.contains(&element.line)
                && element.form != Subscript::Indirect
                && (it.input.is_fortran() || element.form == Subscript::AcrossRows)
        })
        .unwrap_or(counted(variable.len(), "array").into());
    let opening = text!(
        "{} walks {}{} by a step that is known only at run time.",
        input.it(),
        arrays.clone(),
        it.on_lines(addresses())
    );
    let show = match input.is_fortran() {
        true => text!("declare {} `contiguous`", arrays.clone()),
        false => text!("write a version of {} for that case", it.loop_at(0)),
    };
    let risk = (!input.is_fortran()).then_some(SPECIAL_CASE_RISK);
    let is_unit = |walk: &&Walk| walk.step == Some(walk.used_bytes());
    let longest = variable.iter().filter_map(|walk| walk.step).filter(|step| step.is_finite()).reduce(f64::max);
    variable.first()?;
    Some(match longest {
        Some(_) if variable.iter().all(is_unit) => Wording {
            observation: sentences([opening, "In the samples it is one element.".into()]),
            action: propose(&[UnitStride], text!("The stride is 1, so {}.", show)),
            risk,
            ..Wording::default()
        },
        Some(bytes) => Wording {
            observation: text!("{} In the samples it is {} bytes.", opening, text::number::grouped(bytes as usize)),
            action: propose(
                &[Interchange],
                text!(
                    "Swap the dimensions of {}, so that {} goes from one element to the next.",
                    arrays,
                    it.loop_at(0)
                ),
            ),
            risk: Some("Other loops over the same arrays may then cross their rows."),
            ..Wording::default()
        },
        None => Wording {
            observation: sentences([opening, "It may well be one element; a recording would show it.".into()]),
            action: propose(&[UnitStride], text!("If the stride is 1, {}.", show)),
            next: in_order(["If it is larger, the access is strided.".into(), make_contiguous(input)]),
            risk,
            ..Wording::default()
        },
    })
}

fn word(input: &RuleInput) -> Wording {
    if let Some(wording) = ReadLoop::of(input).and_then(word_by_stream) {
        return wording;
    }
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
        risk: (!input.is_fortran()).then_some(SPECIAL_CASE_RISK),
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
    fn names_the_array_and_the_step_that_the_samples_show() {
        use crate::profile::facts::{Step, Stream};
        use crate::profile::{Observed, ObservedStream};
        let words = |step| {
            let variable =
                Stream { kind: StreamKind::RunTime, stride: None, step: Step::RunTime(None), ..stream(8, 0) };
            let streams = vec![ObservedStream { instruction: BODY, step, outer_steps: Vec::new(), span_bytes: None }];
            let spec = read([variable]).strides(0.0, 0.0, 1.0, 0.0).source("x[i * inc] *= 2;");
            on(1).with(spec.sampled(|it| it.observed = Some(Observed { streams, ..Observed::default() }))).words(&RULE)
        };
        assert_says(
            &words(Some(8)),
            &["walks x on line 11", "The stride is 1, so write a version of the loop on line 10"],
        );
        assert_says(&words(Some(4_000)), &["it is 4,000 bytes", "Swap the dimensions of x"]);
        assert_says(&words(None), &["If the stride is 1"]);
    }

    #[test]
    fn fires_without_claiming_a_stride() {
        assert_says(&on(1).with(scalar().strides(1.0, 0.0, 2.0, 0.0)).words(&RULE), &["may well be 1"]);
        assert_ne!(scalar().strides(8.0, 0.0, 1.0, 0.0).verdict(), RULE.id);
    }
}
