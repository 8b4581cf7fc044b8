//! Threads spin in the OpenMP runtime or yield, with nothing to do.

use super::prelude::*;
use crate::advice::usage::Usage;
const FROM_COVERAGE: f64 = 5.0;

pub(crate) static RULE: Rule = Rule {
    id: "waiting-threads",
    title: "Waiting threads",
    group: Group::Program,
    summary: "Threads spin in the OpenMP runtime or yield, with nothing to do.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Cut the waiting between parallel regions",
        when: "In a run on several threads, the OpenMP runtime, `sched_yield`, `futex` and pthread waits hold 5 % of \
            the samples or more.",
        why: "Waiting is a symptom. Serial code and imbalance cause it, and so do parallel regions that are too short \
            for the cost of a barrier.",
        fix: "Remove serial code and imbalance first. Then merge parallel regions, add `nowait` where the next loop \
            does not need the last, or use fewer threads. `OMP_WAIT_POLICY` only changes how waiting looks in a \
            profile.",
        gain: "Up to half of the waiting that the rules on threads leave unexplained.",
        risk: "A `nowait` before a loop that reads the results of the last one is a race.",
        check: "The share of the runtime falls, and the run gets shorter with it.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    context.crowding().is_none().then_some(())?;
    let usage = Usage::of(context, Library::Waiting, None)
        .filter(|usage| usage.coverage >= FROM_COVERAGE && context.has_threads(2))?;
    let unavoidable_s = super::serial_code::unavoidable_waiting_s(context);
    let explained_s = context.facts.thread_gain_s + unavoidable_s;
    let explained = (explained_s / usage.seconds).min(1.0);
    let causes = Text::list(
        [("serial code", "serial-code"), ("imbalance", "load-imbalance")]
            .map(|(label, id)| Text::from(label).linked(Target::Rule(id))),
    );
    let merge = propose(
        &[MergeRegions, ThreadCount],
        text!("Merge parallel regions, add `nowait` where it is safe, and try fewer threads."),
    );
    let (cause, action) = match explained {
        0.8.. if unavoidable_s > context.facts.thread_gain_s => (
            "Most of that is waiting for serial code that is too short to share.".into(),
            "The other threads gain little, so weigh running on fewer.".into(),
        ),
        0.8.. => (
            text!("The findings on {} account for that: it is the same loss, not a second one.", causes),
            propose(&[Parallelize, Schedule], "Fix the serial or uneven code, and most of the waiting goes with it."),
        ),
        0.25.. => (
            text!("The findings on {} account for {} of that.", causes, seconds(explained_s)),
            in_order([propose(&[Parallelize, Schedule], "Fix the serial or uneven code first."), merge]),
        ),
        _ => (
            "The report shows too little serial or uneven code to account for that; the parallel regions may \
             be too short."
                .into(),
            merge,
        ),
    };
    let asleep = Some(context.asleep_s()).filter(|&asleep_s| asleep_s >= context.part_of_run_s(FROM_COVERAGE / 100.0));
    let wording = Wording {
        observation: text!(
            "The average thread spends {} in waiting code, {} of the samples. {}{}",
            seconds(usage.seconds),
            percent(usage.coverage),
            cause,
            asleep.map(|asleep_s| text!(" It also sleeps for {}, which no row shows.", seconds(asleep_s)))
        ),
        action,
        futile: Some(FutileIdea {
            idea: text!("Tuning the waiting itself, or `OMP_WAIT_POLICY`"),
            reason: "Threads would sleep instead of spinning, and wait just as long.".into(),
        }),
        ..Wording::default()
    };
    let parts = usage.parts(0.0, (1.0 - explained) / 2.0, "of waiting");
    Some(Diagnosis { wording, confidence: Confidence::Medium, parts })
}

const EXAMPLES: &[Example] = &[
    Example::c(
        MergeRegions,
        r"
void step(int n, double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] *= 2;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) b[i] += 1;
}",
        r"
void step(int n, double *a, double *b) {
  #pragma omp parallel
  {
    #pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] *= 2;
    #pragma omp for nowait
    for (int i = 0; i < n; i++) b[i] += 1;
  }
}",
    ),
    Example::fortran(
        MergeRegions,
        r"
subroutine step(n, a, b)
  integer :: n, i
  real(8) :: a(n), b(n)
  !$omp parallel do
  do i = 1, n; a(i) = 2 * a(i); end do
  !$omp parallel do
  do i = 1, n; b(i) = b(i) + 1; end do
end subroutine",
        r"
subroutine step(n, a, b)
  integer :: n, i
  real(8) :: a(n), b(n)
  !$omp parallel
  !$omp do
  do i = 1, n; a(i) = 2 * a(i); end do
  !$omp end do nowait
  !$omp do
  do i = 1, n; b(i) = b(i) + 1; end do
  !$omp end do nowait
  !$omp end parallel
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn claims_half_of_what_nothing_else_explains() {
        let waiting = || on(10).function("spin", "libgomp.so.1", lasting(18.0));
        assert_eq!(waiting().gain(&RULE), "up to 9.0 s");
        let mut explained = waiting().function("set_up", "app", lasting(20.0).threads(1));
        assert_eq!(explained.advice().notices[0].rule, &RULE);
        assert_eq!(explained.gain(&RULE), "0 s");
    }

    #[test]
    fn spares_serial_runs_and_atomics() {
        assert!(!on(1).function("spin", "libgomp.so.1", lasting(18.0)).fires(&RULE));
        assert!(!on(8).function("__kmpc_atomic_fixed4_add", "libomp.so", lasting(18.0)).fires(&RULE));
    }
}
