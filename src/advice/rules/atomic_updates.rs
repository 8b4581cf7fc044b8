//! Atomic and critical sections go through calls to the OpenMP runtime.

use std::collections::BTreeSet;

use super::prelude::*;
use crate::advice::usage::Usage;
const FROM_COVERAGE: f64 = 3.0;

pub(crate) static RULE: Rule = Rule {
    id: "atomic-updates",
    title: "Atomic updates through the runtime",
    group: Group::Program,
    summary: "Atomic and critical sections go through calls to the OpenMP runtime.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Replace atomic updates with reductions",
        when: "The atomic and critical routines of the OpenMP runtime hold 3 % of the samples or more.",
        why: "Each update is a call and a locked instruction, even when no other thread competes. This is work, not \
            waiting.",
        fix: "Use a `reduction` clause, or let each thread add into a buffer of its own and merge the buffers once.",
        gain: "50 to 90 % of the time in those routines, or 70 % to all of it where a recording shows who calls them.",
        risk: "Sums are taken in another order, which changes the rounding, and private buffers take memory.",
        check: "The atomic routines leave the list of functions.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let usage = Usage::of(context, Library::Atomic, None).filter(|usage| usage.coverage >= FROM_COVERAGE)?;
    let alone = !context.has_threads(2) || context.is_pure_mpi();
    let wording = Wording {
        observation: sentences([
            usage.sentence("Atomic updates take"),
            alone.then(|| "Each process has one thread, so they guard against nothing.".into()).into(),
        ]),
        action: propose(
            &[PrivateCopies],
            text!(
                "Replace `atomic` and `critical` {} with a `reduction` clause, or with a buffer for each thread.",
                place(context, &usage)
            ),
        ),
        ..Wording::default()
    };
    let (low, high, what) = (0.5, 0.9, "spent in atomic updates");
    // A reduction leaves no call in the loop.
    let parts = usage.parts_by_caller((low, high), what, |_, of_s| Estimate::Part { of_s, low: 0.7, high: 1.0, what });
    Some(Diagnosis { wording, confidence: Confidence::High, parts })
}

/// The lines and the loop that the samples show; or else the callers that the report lists.
fn place(context: RunContext, usage: &Usage) -> Text {
    if let Some(caller) = usage.leading_caller() {
        let lines = BTreeSet::from_iter(usage.leading_calls().filter_map(|call| call.line));
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let lines =
            (!lines.is_empty()).then(|| text!("on {} {} ", noun, Text::list(lines.into_iter().map(Text::from))));
        return text!("{}in {}", lines, caller);
    }
    let listings = usage.rows.iter().map(|(row, _)| &context.report[context.report.function_of(row.subject)].listing);
    let chains = listings.flat_map(|listing| &listing.call_chains);
    let caller = chains.flat_map(|chain| &chain.callers).find_map(|it| Some((&it.name, it.place.as_ref()?)));
    caller.map_or("in the callers".into(), |(name, place)| text!("in {} ({})", code(name), place.to_string()))
}

const EXAMPLES: &[Example] = &[
    Example::c(
        PrivateCopies,
        r"
void total(int n, const double *e, double *sum) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp atomic
    *sum += e[i];
  }
}",
        r"
void total(int n, const double *e, double *sum) {
  double part = 0;
  #pragma omp parallel for reduction(+ : part)
  for (int i = 0; i < n; i++)
    part += e[i];
  *sum += part;
}",
    ),
    Example::fortran(
        PrivateCopies,
        r"
subroutine add_up(n, e, total)
  integer :: n, i
  real(8) :: e(n), total
  !$omp parallel do
  do i = 1, n
    !$omp atomic
    total = total + e(i)
  end do
end subroutine",
        r"
subroutine add_up(n, e, total)
  integer :: n, i
  real(8) :: e(n), total
  !$omp parallel do reduction(+:total)
  do i = 1, n
    total = total + e(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_the_runtimes_atomics() {
        assert_eq!(
            on(8).function("__kmpc_atomic_float8_add", "libiomp5.so", lasting(20.0)).gain(&RULE),
            "10.0 to 18.0 s"
        );
    }

    #[test]
    fn names_the_line_and_the_loop_that_the_samples_show() {
        let call = crate::profile::CallTime { function: FunctionId(0), line: Some(11), seconds: 160.0 };
        let run = || on(8).function("GOMP_critical_start", "libgomp.so.1", lasting(20.0)).unlisted("tally");
        let fixture = || run().with(read([]).sampled(|it| it.calls = vec![call.clone()]));
        assert_says(&fixture().words(&RULE), &["critical on line 11 in loop 0 (solver.c:10-15) in tally with"]);
        assert_eq!(fixture().gain(&RULE), "14.0 to 20.0 s");
    }

    #[test]
    fn spares_barriers_and_a_few_atomics() {
        assert!(!on(8).function("__kmpc_barrier", "libiomp5.so", lasting(20.0)).fires(&RULE));
        assert!(!on(8).function("GOMP_atomic_start", "libgomp.so.1", lasting(2.0)).fires(&RULE));
    }
}
