//! One thread works while all the others wait, and coverage hides it.

use super::prelude::*;
use crate::profile::library::is_nameless;

pub(crate) static RULE: Rule = Rule {
    id: "serial-code",
    title: "Serial code",
    group: Group::Threads,
    summary: "One thread works while all the others wait, and coverage hides it.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Parallelize the serial code",
        when: "A loop or a function runs for 0.1 s or more on exactly one thread, in a run that has several. Waiting, \
            MPI, interpreters, the kernel and code without symbols are left out.",
        why: "Coverage is a share of the samples of all threads. On 64 threads, code that takes a sixth of the run on \
            one of them shows as 0.3 %, far down any list. It also grows in weight with every thread that is added.",
        fix: "First check whether it is set-up that a longer run would dwarf. If not, share the outermost loop among \
            the threads. A counter that is carried from one iteration to the next becomes a prefix sum.",
        ..SHARING_OUT
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Threads,
        confidence: Confidence::High,
        columns: &[&THREADS, &LONGEST, &COVERAGE],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    idle_threads(input).filter(|_| input.row.threads() == Some(1))
}

/// What a guide says of [`idle_threads`] and [`share_out`].
pub(super) const SHARING_OUT: Guide = Guide {
    flags: &[Action::Parallel],
    gain: "At best the time is spread evenly over all threads. The low end is half of that.",
    check: "The thread count of the row rises to that of the run, and the time of its slowest thread falls.",
    ..Guide::EMPTY
};

/// The gain from spreading an under-threaded row over all threads.
pub(super) fn idle_threads(input: &RuleInput) -> Option<Estimate> {
    if !input.context.is_bottleneck(input.row) || is_nameless(input.row) {
        return None;
    }
    let high = 1.0 - f64::from(input.row.threads()?) / f64::from(input.context.run.threads?);
    Some(Estimate::Part { of_s: input.row.longest_s()?, low: high / 2.0, high, what: "on too few threads" })
}

/// How little of it the coverage column shows.
pub(super) fn hidden_by_coverage(input: &RuleInput) -> Text {
    let share = input.row.longest_s().zip(input.context.wall_s()).map(|(longest_s, wall_s)| 100.0 * longest_s / wall_s);
    let hiding = input.row.coverage().filter(|&coverage| share > Some(2.0 * coverage));
    let contrast = hiding.map(|coverage| text!(", though its coverage is {}", percent(coverage)));
    share.map(|share| text!("That is {} of the run{}.", percent(share), contrast)).into()
}

/// A library's function, or one without loops, can be made parallel only by its callers.
fn is_up_to_callers(input: &RuleInput) -> bool {
    let function = input.context.report.function_of(input.row.subject);
    input.context.library(function).is_some()
        || (input.context.has_loops() && input.context.report[function].loops.is_empty())
}

/// How to put the idle threads to work.
pub(super) fn share_out(input: &RuleInput) -> Wording {
    if input.context.is_pure_mpi() {
        let action = propose(&[Partition], "Give each process its part of this work.");
        return Wording { action, examples: Some(&[]), ..Wording::default() };
    }
    let (find, risk) = if is_up_to_callers(input) {
        (
            "Find the loop that calls it.",
            "A function that keeps state, as a random number generator does, needs a copy of it for each thread.",
        )
    } else {
        ("Take the outermost loop.", "A counter that runs from one iteration to the next must become a prefix sum.")
    };
    let action = in_order([
        propose(&[Parallelize], find),
        input.toolchain.propose("Share it among the threads with {}.", Action::Parallel),
    ]);
    Wording { action, risk: Some(risk), ..Wording::default() }
}

fn word(input: &RuleInput) -> Wording {
    Wording {
        observation: text!(
            "{} runs for {} on one of {} {}. {}",
            input.it(),
            input.row.longest_s().map(seconds),
            input.context.run.threads.unwrap_or_default(),
            input.context.workers(),
            hidden_by_coverage(input)
        ),
        next: "If it is set-up that runs once, weigh it against a production run before you start.".into(),
        ..share_out(input)
    }
}

pub(super) const EXAMPLES: &[Example] = &[
    Example::c(
        r"
#include <math.h>
void set_up(int n, const double *x, double *y) {
    for (int i = 0; i < n; i++)
        y[i] = exp(-x[i] * x[i]);
}",
        r"
#include <math.h>
void set_up(int n, const double *x, double *y) {
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] = exp(-x[i] * x[i]);
}",
    ),
    // Two passes, because icx ignores `omp scan` with no more than a warning, and the sums come out wrong.
    Example::c(
        r"
void offsets(int n, const int *count, int *end) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    total += count[i];
    end[i] = total;
  }
}",
        r"
void offsets(int n, const int *count, int *end) {
  enum { PARTS = 256 };
  int start[PARTS + 1] = {0};
  #pragma omp parallel for
  for (long p = 0; p < PARTS; p++) {
    int total = 0;
    for (long i = n * p / PARTS; i < n * (p + 1) / PARTS; i++)
      total += count[i];
    start[p + 1] = total;
  }
  for (int p = 0; p < PARTS; p++)
    start[p + 1] += start[p];
  #pragma omp parallel for
  for (long p = 0; p < PARTS; p++) {
    int total = start[p];
    for (long i = n * p / PARTS; i < n * (p + 1) / PARTS; i++)
      end[i] = total += count[i];
  }
}",
    ),
    Example::fortran(
        r"
subroutine set_up(n, x, y)
  integer :: n, i
  real(8) :: x(n), y(n)
  do i = 1, n
    y(i) = exp(-x(i)**2)
  end do
end subroutine",
        r"
subroutine set_up(n, x, y)
  integer :: n, i
  real(8) :: x(n), y(n)
  !$omp parallel do
  do i = 1, n
    y(i) = exp(-x(i)**2)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_one_busy_thread_whatever_its_coverage() {
        let fixture = || on(64).with(lasting(6.4).threads(1));
        assert_eq!(fixture().gain(&RULE), "3.2 to 6.3 s");
        assert_says(&fixture().words(&RULE), &["6.40 s on one of 64 threads", "coverage is 0.1 %"]);
    }

    #[test]
    fn a_function_and_its_loops_count_once() {
        let fixture = on(64).function("set_up", "app", lasting(6.4).threads(1)).with(lasting(6.0).threads(1));
        assert_eq!(fixture.gain(&RULE), "3.2 to 6.3 s");
    }

    #[test]
    fn spares_serial_runs_cold_rows_and_waiting() {
        assert!(!on(1).with(lasting(50.0)).fires(&RULE));
        assert!(!on(64).with(lasting(0.05).threads(1)).fires(&RULE));
        assert!(!on(64).function("poll", "libmpi.so.40", lasting(9.0).threads(1)).fires(&RULE));
        assert!(
            !on(64)
                .function("schedule", "kernel", lasting(9.0).threads(1))
                .marked(|it| it.in_kernel = true)
                .fires(&RULE)
        );
    }

    #[test]
    fn spares_rows_that_are_no_one_function() {
        use crate::profile::FunctionKind::*;
        let fires =
            |kind| on(64).function("f", "anon", lasting(9.0).threads(1)).marked(|it| it.kind = kind).fires(&RULE);
        assert_eq!([Ordinary, Unresolved, Stub].map(fires), [true, false, false]);
    }
}
