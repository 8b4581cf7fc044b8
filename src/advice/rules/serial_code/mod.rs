//! One thread works while all the others wait, and coverage hides it.

mod sharing;

pub(super) use self::sharing::{cannot_be_shared, share_around, share_out};
use self::sharing::{is_up_to_callers, stays_serial};
use super::prelude::*;
use crate::advice::usage::with_calls_s;
use crate::profile::library::is_nameless;
use crate::profile::{LoopId, Subject};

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
            MPI, interpreters, the kernel and code without symbols are left out. Where the machine code is known, the \
            finding is on the loop to share: the outermost one whose iterations write different elements.",
        why: "Coverage is a share of the samples of all threads. On 64 threads, code that takes a sixth of the run on \
            one of them shows as 0.3 %, far down any list. It also grows in weight with every thread that is added.",
        fix: "First check whether it is set-up that a longer run would dwarf. If not, share the outermost loop among \
            the threads. A counter that is carried from one iteration to the next becomes a prefix sum. A loop whose \
            pass lasts under 5 µs is too short to share, so only a loop around its call can be.",
        ..SHARING_OUT
    },
    logic: Logic::Row(ONE_THREAD),
};

pub(super) const ONE_THREAD: RowLogic = RowLogic {
    stage: Stage::Threads,
    confidence: Confidence::High,
    columns: &[&THREADS, &LONGEST, &COVERAGE],
    sweeping: false,
    test,
    word,
};

fn test(input: &RuleInput) -> Option<Estimate> {
    idle_threads(input).filter(|it| it.threads == 1).map(|it| it.estimate(input))
}

/// What a guide says of [`idle_threads`] and [`share_out`].
pub(super) const SHARING_OUT: Guide = Guide {
    flags: &[Action::Parallel],
    gain: "At best the time is spread evenly over all threads. The low end is half of that.",
    check: "The thread count of the row rises to that of the run, and the time of its slowest thread falls.",
    ..Guide::EMPTY
};

/// Work that most threads stand by for.
#[derive(Clone, Copy)]
pub(super) struct Stall {
    pub threads: u32,
    pub seconds: f64,
    coverage: f64,
}

impl Stall {
    fn of_row(context: RunContext, row: Row) -> Option<Self> {
        let stall =
            Self { threads: row.threads()?, seconds: row.longest_s()?, coverage: row.coverage().unwrap_or(0.0) };
        (context.is_bottleneck(row) && !is_nameless(row)).then_some(stall)
    }

    /// Of a loop with all that it holds and calls.
    fn of_nest(context: RunContext, id: LoopId) -> Option<Self> {
        let hottest = Self::of_row(context, context.row(context.hottest_in(id)))?;
        let rows = context.nest(id);
        let own_s: f64 = rows.iter().filter_map(|row| row.longest_s()).sum();
        let seconds: f64 = rows.iter().map(|&row| with_calls_s(context, row, row.longest_s())).sum();
        Some(Self { seconds, coverage: total_coverage(rows.into_iter()) * seconds / own_s, ..hottest })
    }

    /// The gain from spreading it over all threads.
    pub(super) fn estimate(self, input: &RuleInput) -> Estimate {
        if stays_serial(input) {
            return Estimate::Nothing;
        }
        let high = self.idle_part(input.context);
        Estimate::Part { of_s: self.seconds, low: high / 2.0, high, what: "on too few threads" }
    }

    fn idle_part(self, context: RunContext) -> f64 {
        1.0 - f64::from(self.threads) / f64::from(context.run.threads.unwrap_or(self.threads))
    }

    /// How little of it the coverage column shows.
    pub(super) fn hidden_by_coverage(self, input: &RuleInput) -> Text {
        let share = input.context.wall_s().map(|wall_s| 100.0 * self.seconds / wall_s);
        let hiding = input.row.coverage().map(|_| self.coverage).filter(|&coverage| share > Some(2.0 * coverage));
        let contrast = hiding.map(|coverage| text!(", though its coverage is {}", percent(coverage)));
        share.map(|share| text!("That is {} of the run{}.", percent(share), contrast)).into()
    }
}

/// A loop to share stands for all that it holds and calls, and such loops for a function that they make up.
pub(super) fn idle_threads(input: &RuleInput) -> Option<Stall> {
    let context = input.context;
    let stall_around = |id| context.loop_to_share(id).and_then(|id| Some((id, Stall::of_nest(context, id)?)));
    if !context.has_threads(2) {
        return None;
    }
    match input.row.subject {
        Subject::Loop(id) => {
            Stall::of_row(context, context.row(context.hottest_in(id)))?;
            match stall_around(id).filter(|_| context.library(id).is_none()) {
                Some((shared, stall)) => (shared == id).then_some(stall),
                None => Stall::of_row(context, input.row),
            }
        }
        Subject::Function(id) => {
            let stall = Stall::of_row(context, input.row)?;
            let is_covered = if is_up_to_callers(input) {
                context.calling_loop(id).and_then(stall_around).is_some()
            } else {
                let nests = context.loops_to_share(id).into_iter().filter_map(|id| Stall::of_nest(context, id));
                nests.map(|nest| nest.seconds).sum::<f64>() >= stall.seconds / 2.0
            };
            (!is_covered).then_some(stall)
        }
    }
}

/// How long the average thread waits for loops that must stay serial.
pub(super) fn unavoidable_waiting_s(context: RunContext) -> f64 {
    let inputs = context.loops().filter(|row| row.is_under_threaded()).map(|row| RuleInput::new(context, row.subject));
    let stalls = inputs.filter(stays_serial).filter_map(|input| idle_threads(&input));
    stalls.map(|stall| stall.seconds * stall.idle_part(context)).sum()
}

fn word(input: &RuleInput) -> Wording {
    let Some(stall) = idle_threads(input) else { return Wording::default() };
    Wording {
        observation: text!(
            "{} runs for {} on one of {} {}. {}",
            input.it(),
            seconds(stall.seconds),
            input.context.run.threads.unwrap_or_default(),
            input.context.workers(),
            stall.hidden_by_coverage(input)
        ),
        next: match stays_serial(input) {
            true => Proposal::default(),
            false => "If it is set-up that runs once, weigh it against a production run before you start.".into(),
        },
        ..share_out(input)
    }
}

pub(super) const EXAMPLES: &[Example] = &[
    Example::c(
        Parallelize,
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
        Parallelize,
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
        Parallelize,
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
    fn points_at_the_loop_to_share_and_not_at_the_time_steps_around_it() {
        let mut fixture = on(4).function("march", "app", lasting(60.0).threads(1)).time_steps(|spec| spec.threads(1));
        let item = fixture.advice().plan.items.remove(0);
        let members: Vec<_> = item.members.all.iter().map(|member| member.subject).collect();
        assert_eq!((members, item.gain.text().to_string()), (vec![LoopId(1).into()], "15.4 to 30.8 s".into()));
        assert_says(&item.action.to_string(), &["Share loop 1 (solver.c:8-16) in march among the threads"]);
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

    #[test]
    fn a_loop_that_is_over_in_microseconds_gets_no_directive() {
        let advised = |trips, footprint_bytes| {
            let mut fixture = on(2).with(storing(trips, footprint_bytes).threads(1));
            let advice = fixture.advice();
            let finding = advice.findings(LoopId(0)).iter().find(|it| *it.rule == RULE).unwrap();
            let edits = advice.edits(&fixture.report, finding, &|_| None).len();
            (edits, finding.worth().is_nothing(), advice.explain(&fixture.report, finding).action.to_string())
        };
        let (edits, is_nothing, action) = advised(100_000, 800_000);
        assert!(edits == 1 && !is_nothing && action.contains("omp parallel for"), "{action}");
        let (edits, is_nothing, action) = advised(100, 800_000);
        assert!(edits == 0 && !is_nothing && action.contains("around its call"), "{action}");
        let (edits, is_nothing, action) = advised(100, 800);
        assert!(edits == 0 && is_nothing && action.starts_with("Leave it on one thread"), "{action}");
    }

    #[test]
    fn waiting_for_such_a_loop_is_not_blamed_on_the_parallel_regions() {
        let fixture = on(2).with(storing(100, 800).threads(1)).function("spin", "libgomp.so", lasting(40.0).threads(1));
        assert_says(&fixture.words(&super::super::waiting_threads::RULE), &["serial code", "too short to share"]);
    }
}
