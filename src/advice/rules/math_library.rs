//! Calls such as `exp`, `pow` and `sin` take a large part of the run.

use super::prelude::*;
use crate::advice::usage::Usage;
use crate::profile::CategoryKind;
use crate::profile::library::MISNAMED;
const FROM_COVERAGE: f64 = 5.0;
const SAVED: (f64, f64) = (0.2, 0.7);
/// What a cheaper form or a table can gain over a call, however narrow the vectors are.
const CHEAPER_FORM: f64 = 8.0;
/// The part of a power's time that products and square roots save.
const SAVED_BY_ROOTS: (f64, f64) = (0.5, 0.9);
const WHAT: &str = "spent in math functions";
const FAMILIAR_NAMES: [&str; 9] = ["exp", "log", "pow", "sin", "cos", "tan", "sqrt", "erf", "svml"];

pub(crate) static RULE: Rule = Rule {
    id: "math-library",
    title: "Time in math functions",
    group: Group::Program,
    summary: "Calls such as `exp`, `pow` and `sin` take a large part of the run.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Make fewer or cheaper math calls",
        when: "The math libraries hold 5 % of the samples or more. BLAS, LAPACK and FFT kernels do not count.",
        why: "Each call costs tens of cycles and keeps the calling loop scalar. In a stripped library the names are \
            those of the nearest exported symbol, and can be wrong.",
        fix: "Compute a repeated value once or keep a table of it. Multiply in place of `pow` with a small whole \
            exponent, and take a sine and a cosine together with `sincos`. Then let the compiler call vector \
            versions.",
        flags: &[Action::VectorMath],
        gain: "20 to 70 % of the time in the library. Where a recording shows a scalar loop that calls it, worked out \
            from the time of the loop, that of its calls, and the lanes of a vector that the loop can fill. Vector \
            calls of `pow` that products and square roots can replace save 50 to 90 %.",
        risk: "A product rounds differently from `pow`.",
        check: "The share of the math library falls.",
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let usage =
        Usage::of(context, Library::Math, Some(CategoryKind::Math)).filter(|usage| usage.coverage >= FROM_COVERAGE)?;
    let toolchain = context.facts.toolchains.program();
    let name = |&(row, _): &(Row, f64)| context.report[context.report.function_of(row.subject)].name.as_str();
    let mut hot: Vec<&str> =
        usage.rows.iter().filter(|(_, cost_s)| *cost_s >= usage.seconds / 10.0).map(name).collect();
    hot.extend(usage.leading_calls().take(1).map(|call| context.report[call.function].name.as_str()));
    let calls = |word: &str| hot.iter().any(|name| name.contains(word));
    let caller = usage.leading_caller().unwrap_or("the calling loop".into());
    let hoist = text!("Compute repeated values once, outside {}, or keep a table of them.", caller.clone());
    let is_dividing = calls("svml_") && (calls("div") || calls("rem"));
    let action = if is_dividing {
        let rule = Text::from("a collapsed loop nest").linked(Target::Rule("hidden-regular-access"));
        propose(
            &[NestLoops],
            text!("These divisions may recover the indices of {}. If so, keep the loops nested.", rule),
        )
    } else if usage.callers.first().is_some_and(|&(row, called_s)| small_exponents(context, row, called_s).is_some()) {
        propose(&[CheaperMath], text!("Write the powers in {} as products, with `sqrt` for a half.", caller))
    } else {
        in_order([
            propose(&[CheaperMath], hoist),
            calls("pow")
                .then(|| {
                    propose(
                        &[CheaperMath],
                        text!("Multiply in place of `pow` with a small whole exponent, and use `sqrt` for a half."),
                    )
                })
                .into(),
            (calls("sin") && calls("cos") && !calls("sincos"))
                .then(|| {
                    propose(&[CheaperMath], text!("Take a sine and a cosine of one angle together, with `sincos`."))
                })
                .into(),
            calls("sqrt")
                .then(|| {
                    toolchain.propose(
                        "A square root becomes one instruction in an optimized build with {}.",
                        Action::NoMathErrno,
                    )
                })
                .into(),
        ])
    };
    let is_vector = calls("svml_") || calls("_ZGV");
    let next = (!is_vector)
        .then(|| toolchain.propose("Let the compiler call vector versions: use {}.", Action::VectorMath))
        .into();
    let is_misnamed = hot.iter().any(|name| !FAMILIAR_NAMES.iter().any(|word| name.contains(word)));
    let observation = sentences([usage.sentence("Math functions take"), is_misnamed.then(|| MISNAMED.into()).into()]);
    let wording = Wording {
        observation,
        action,
        next,
        examples: is_dividing.then_some(super::hidden_regular_access::RULE.examples),
        risk: (!calls("pow")).then_some(""),
        ..Wording::default()
    };
    let of_caller = |row: Row, called_s| {
        let worked_out = in_vectors(&RuleInput::new(context, row.subject), called_s).filter(|_| !is_vector);
        worked_out.unwrap_or_else(|| {
            let (low, high) = small_exponents(context, row, called_s).map_or(SAVED, |_| SAVED_BY_ROOTS);
            Estimate::Part { of_s: called_s, low, high, what: WHAT }
        })
    };
    Some(Diagnosis { wording, confidence: Confidence::High, parts: usage.parts_by_caller(SAVED, WHAT, of_caller) })
}

/// At least the calls gain the root of the lanes. At best the loop's own work gains them all, and the calls no less.
fn in_vectors(input: &RuleInput, called_s: f64) -> Option<Estimate> {
    let it = ReadLoop::of(input).filter(|_| has_no_other_obstacle(input.row))?;
    let (own_s, lanes) = (input.row.elapsed_s()?, it.filling(it.widest_lanes()));
    let saved = |speedup: f64| 1.0 - 1.0 / speedup;
    let low_s = called_s * saved(lanes.sqrt()).max(SAVED.0);
    // A product leaves no call at all.
    let exponents = small_exponents(input.context, input.row, called_s);
    let is_product = exponents.is_some_and(|all| all.iter().all(|it| it.fract() == 0.0));
    let high_s = own_s * saved(lanes) + called_s * if is_product { 1.0 } else { saved(lanes.max(CHEAPER_FORM)) };
    let of_s = Some(own_s + called_s).filter(|&of_s| of_s > 0.0)?;
    Some(Estimate::Part { of_s, low: low_s / of_s, high: high_s / of_s, what: "in the loop and its calls" })
}

/// Parsing takes time, so it is kept for calls that could make a work item.
fn small_exponents(context: RunContext, caller: Row, called_s: f64) -> Option<Vec<f64>> {
    ReadLoop::of(&RuleInput::new(context, caller.subject))
        .filter(|_| called_s >= context.cut_off_s())?
        .small_exponents()
}

/// The loop is innermost and has one path, so that vectors can take it over with its calls.
fn has_no_other_obstacle(row: Row) -> bool {
    row.subject
        .as_loop()
        .is_some_and(|id| !row.report[id].has_inner_loops() && row.report[id].analysis.paths == Some(1.0))
}

const EXAMPLES: &[Example] = &[
    Example::c(
        CheaperMath,
        r"
#include <math.h>

void decay(int n, double t, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = pow(x[i], 3) * exp(-t);
}",
        r"
#include <math.h>

void decay(int n, double t, const double *x, double *y) {
  const double damping = exp(-t);
  for (int i = 0; i < n; i++)
    y[i] = x[i] * x[i] * x[i] * damping;
}",
    ),
    Example::fortran(
        CheaperMath,
        r"
subroutine decay(n, t, x, y)
  integer :: n, i
  real(8) :: t, x(n), y(n)
  do i = 1, n
    y(i) = x(i)**3.0d0 * exp(-t) ! a real exponent calls pow
  end do
end subroutine",
        r"
subroutine decay(n, t, x, y)
  integer :: n, i
  real(8) :: t, x(n), y(n), damping
  damping = exp(-t)
  do i = 1, n
    y(i) = x(i)**3 * damping
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_the_module_whatever_the_name() {
        assert_eq!(on(1).function("f64xsubf128", "libm.so.6", lasting(50.0)).gain(&RULE), "10.0 to 35.0 s");
        assert_says(&on(1).function("__svml_i64div4", "app", lasting(50.0)).words(&RULE), &["collapsed loop nest"]);
    }

    #[test]
    fn charges_the_calling_loop_which_then_leads_the_item() {
        let call = crate::profile::CallTime { function: FunctionId(0), line: Some(11), seconds: 40.0 };
        let caller = read([stream(8, 0)]).with(|it| it.paths = Some(1.0)).sampled(|it| it.calls = vec![call]);
        let mut fixture = on(1).function("pow", "libm.so.6", lasting(40.0)).unlisted("kick").with(caller);
        let item = fixture.advice().plan.items.remove(0);
        assert_eq!((item.members.count(), item.gain.text().to_string()), ("1 loop".into(), "20.0 to 65.0 s".into()));
        assert_says(&item.observation.to_string(), &["(solver.c:10-15) in kick, which calls pow on line 11"]);
    }

    #[test]
    fn a_whole_exponent_may_save_all_of_the_calls() {
        let gain = |body| {
            let call = crate::profile::CallTime { function: FunctionId(0), line: Some(11), seconds: 40.0 };
            let caller = read([stream(8, 0)]).with(|it| it.paths = Some(1.0)).sampled(|it| it.calls = vec![call]);
            let library = on(1).function("pow", "libm.so.6", lasting(40.0));
            library.unlisted("kick").with(caller.calling("pow").source(body)).gain(&RULE)
        };
        assert_eq!([gain("y[i] = pow(x[i], 4);"), gain("y[i] = pow(x[i], e);")], ["20.0 to 70.0 s", "20.0 to 65.0 s"]);
    }

    #[test]
    fn a_power_of_a_whole_array_gets_its_edit() {
        let call = crate::profile::CallTime { function: FunctionId(0), line: Some(11), seconds: 40.0 };
        let caller = read([stream(8, 0)]).sampled(|it| it.calls = vec![call]).calling("_ZGVdN4vv_pow");
        let mut caller = caller.source("").lines(11, 11);
        caller.code.listing.source[0].lines = vec![(11, "flow(:) = depth(:)**2.5d0".into())];
        caller.code.listing.source[0].file = "weir.f90".into();
        caller.code.place.as_mut().unwrap().file = "weir.f90".into();
        let mut fixture = on(1).function("_ZGVdN4vv_pow", "libmvec.so.1", lasting(40.0)).unlisted("drain").with(caller);
        let advice = fixture.advice();
        let item = &advice.plan.items[0];
        assert_eq!(item.gain.text().to_string(), "20.0 to 36.0 s");
        let edits = advice.edits(&fixture.report, &item.lead, &|_| None);
        assert_eq!(edits[0].hunks[0].new, ["flow(:) = (depth(:)**2 * sqrt(depth(:)))"]);
    }

    #[test]
    fn spares_matrix_kernels() {
        assert!(!on(1).function("dgemm_kernel", "libopenblas.so.0", lasting(50.0)).fires(&RULE));
    }
}
