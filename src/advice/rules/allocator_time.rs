//! Memory is obtained and released often enough to show.

use super::prelude::*;
use crate::advice::usage::{Usage, elapsed_s};

const FROM_COVERAGE: f64 = 3.0;
const FROM_PART_OF_RUN: f64 = 0.01;
const FROM_S: f64 = 0.1;
/// The time of the calls with that of the code that sizes, fills and frees the buffers, over that of the calls alone.
const WITH_SET_UP: f64 = 1.7;

pub(crate) static RULE: Rule = Rule {
    id: "allocator-time",
    title: "Time in memory allocation",
    group: Group::Program,
    summary: "Memory is obtained and released often enough to show.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Reuse memory instead of allocating it again",
        when: "`malloc`, `free`, `new`, `delete`, `mmap` and their kin, with page faults in the kernel, hold 3 % of \
            the samples; or one of them takes 1 % of the run and 0.1 s on its slowest thread.",
        why: "A large block comes fresh from the kernel each time, and every page of it faults and is cleared when \
            first touched.",
        fix: "Allocate outside loops and keep buffers between calls. Failing that, try huge pages or another \
            allocator.",
        gain: "20 to 80 % of the time in those routines. Where a recording shows the loop that calls them, the \
            calls go altogether: from 80 % of their time up to 1.7 times it, as the buffers no longer have to be \
            set up.",
        risk: "Buffers that are kept raise the peak of memory, and each thread needs its own.",
        check: "The allocation routines fall down the list of functions.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let mut usage = Usage::of(context, Library::Allocator, None)?;
    let (slowest, longest_s) =
        *ranked(usage.rows.iter().map(|&(row, _)| row), |row| row.longest_s().unwrap_or(0.0)).first()?;
    let stalls = longest_s >= FROM_S.max(context.part_of_run_s(FROM_PART_OF_RUN));
    if usage.coverage < FROM_COVERAGE && !stalls {
        return None;
    }
    let observation = if stalls && longest_s > usage.seconds && context.has_threads(2) {
        (usage.rows, usage.callers) = (vec![(slowest, longest_s)], Vec::new());
        text!(
            "One thread spends {} in {}, obtaining or releasing memory.",
            seconds(longest_s),
            mention(context.report, slowest.subject)
        )
    } else {
        usage.sentence("Obtaining and releasing memory takes")
    };
    let wording = Wording {
        observation,
        action: propose(
            &[ReuseMemory],
            match usage.leading_caller() {
                Some(caller) => text!("Allocate once, before {}, and use the same buffers in each iteration.", caller),
                None => "Move allocations out of loops, and keep large buffers from one call to the next.".into(),
            },
        ),
        next: propose(&[Allocator], "Try transparent huge pages, or an allocator such as jemalloc."),
        ..Wording::default()
    };
    let what = "spent on allocation";
    let parts = usage.parts_by_caller((0.2, 0.8), what, of_caller);
    Some(Diagnosis { wording, confidence: Confidence::Medium, parts })
}

/// The calls go altogether. At best, so does the work that fresh memory makes around them.
fn of_caller(row: Row, called_s: f64) -> Estimate {
    let calls = row.timing().and_then(|timing| timing.detail.as_deref()).into_iter().flat_map(|detail| &detail.calls);
    let own_s = row.inclusive().wall_s.or(row.elapsed_s()).unwrap_or(0.0);
    let nest_s = own_s + calls.map(|call| elapsed_s(row, call)).sum::<f64>();
    let of_s = (WITH_SET_UP * called_s).min(nest_s).max(called_s);
    let what = "spent on allocation, and on setting up the fresh memory";
    Estimate::Part { of_s, low: 0.8 * called_s / of_s.max(f64::MIN_POSITIVE), high: 1.0, what }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        ReuseMemory,
        r"
#include <stdlib.h>
void step(double *work);

void run(int steps, size_t n) {
  for (int s = 0; s < steps; s++) {
    double *work = (double *)malloc(n * sizeof *work);
    step(work);
    free(work);
  }
}",
        r"
#include <stdlib.h>
void step(double *work);

void run(int steps, size_t n) {
  double *work = (double *)malloc(n * sizeof *work);
  for (int s = 0; s < steps; s++)
    step(work);
  free(work);
}",
    ),
    Example::cpp(
        ReuseMemory,
        r"
#include <vector>
void step(std::vector<double> &work);

void run(int steps, std::size_t n) {
  for (int s = 0; s < steps; s++) {
    std::vector<double> work(n);
    step(work);
  }
}",
        r"
#include <vector>
void step(std::vector<double> &work);

void run(int steps, std::size_t n) {
  std::vector<double> work;
  for (int s = 0; s < steps; s++) {
    work.assign(n, 0.0);
    step(work);
  }
}",
    ),
    Example::fortran(
        ReuseMemory,
        r"
subroutine run(steps, n)
  integer :: steps, n, s
  real(8), allocatable :: work(:)
  do s = 1, steps
    allocate(work(n))
    call step(work)
    deallocate(work)
  end do
end subroutine",
        r"
subroutine run(steps, n)
  integer :: steps, n, s
  real(8), allocatable :: work(:)
  allocate(work(n))
  do s = 1, steps
    call step(work)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_a_share_or_on_one_slow_thread() {
        assert_eq!(on(1).function("_int_malloc", "libc.so.6", lasting(10.0)).gain(&RULE), "2.0 to 8.0 s");
        assert_eq!(on(64).function("__munmap", "libc.so.6", lasting(2.0).balance(10.0)).gain(&RULE), "0.40 to 1.6 s");
    }

    #[test]
    fn spares_copies_and_a_small_share() {
        assert!(!on(1).function("memset", "libc.so.6", lasting(10.0)).fires(&RULE));
        assert!(!on(1).function("free", "libc.so.6", lasting(0.5)).fires(&RULE));
    }
}
