//! Some threads stay much longer in a loop than the others.

use super::prelude::*;

const UNEVEN_FROM: f64 = 1.2;
const SMALLEST_PART_OF_RUN: f64 = 0.01;
const SMALLEST_LAG_S: f64 = 0.1;

pub(crate) static RULE: Rule = Rule {
    id: "load-imbalance",
    title: "Load imbalance",
    group: Group::Threads,
    summary: "Some threads stay much longer in a loop than the others.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Even out the work",
        when: "A loop's slowest thread takes at least 1.2 times as long as the average one, and the difference is at \
            least 1 % of the run and 0.1 s. On colder loops the ratio is sampling noise.",
        why: "The others wait for the slowest thread at the next barrier or message.",
        fix: "Between threads, split the loop by work and not by index, or hand out iterations on demand, and pin the \
            threads with `OMP_PROC_BIND` and `OMP_PLACES`. Between MPI processes, partition the data again.",
        flags: &[Action::DynamicSchedule],
        gain: "At best the slowest thread comes down to the average. The low end is a quarter of that, or half \
            in a run of one process.",
        check: "The imbalance falls towards 1, and the time of the slowest thread with it.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Threads,
        confidence: Confidence::High,
        columns: &[&BALANCE, &LONGEST, &ELAPSED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    input.code().and(input.row.balance()).and_then(|_| lag(input))
}

/// The gain from bringing the slowest thread down to the mean.
pub(super) fn lag(input: &RuleInput) -> Option<Estimate> {
    let (longest_s, mean_s) = (input.row.longest_s()?, input.row.elapsed_s()?);
    let is_shared = input.row.threads()? > 1
        && !input.row.is_under_threaded()
        && input.context.crowding().is_none()
        && input.context.library(input.row.subject).is_none();
    // Threads that fight over an atomic update get it unevenly, which no schedule mends.
    let report = input.context.report;
    let in_function = report[report.function_of(input.row.subject)].loops.iter().copied();
    let own_loops = in_function.filter(|&id| input.loop_id().is_none_or(|own| own == id));
    let locked = own_loops.filter(|&id| report[id].facts.as_ref().is_some_and(|facts| !facts.atomics.is_empty()));
    let is_locked =
        || total_coverage(locked.clone().map(|id| input.context.row(id))) > input.row.coverage().unwrap_or(0.0) / 2.0;
    let is_uneven = input.row.balance().unwrap_or(longest_s / mean_s) >= UNEVEN_FROM;
    let of_s = longest_s - mean_s;
    let is_large = of_s >= SMALLEST_LAG_S.max(input.context.part_of_run_s(SMALLEST_PART_OF_RUN));
    // Within one process a schedule can hand out the work, which between processes must move with its data.
    let low = if input.context.run.processes == Some(1) { 0.5 } else { 0.25 };
    (is_shared && is_uneven && is_large && !is_locked()).then_some(Estimate::Part {
        of_s,
        low,
        high: 1.0,
        what: "by which the slowest thread trails the average",
    })
}

pub(super) fn word(input: &RuleInput) -> Wording {
    let worker = if input.context.is_pure_mpi() { "process" } else { "thread" };
    let observation = text!(
        "{} takes {} on the slowest {} and {} on the average one.",
        input.it(),
        input.row.longest_s().map(seconds),
        worker,
        input.row.elapsed_s().map(seconds)
    );
    if input.context.is_pure_mpi() {
        let action = propose(
            &[Partition],
            "Partition the data so that each process gets the same work, not the same number of items.",
        );
        return Wording { observation, action, examples: Some(&[]), ..Wording::default() };
    }
    let ranks = "If the slow threads all belong to a few MPI processes, partition the data again instead.";
    Wording {
        observation,
        action: in_order([
            propose(
                &[Schedule],
                if input.code().is_some() {
                    "Split the parallel loop by work, not by index."
                } else {
                    "Split the parallel loop in or around it by work, not by index."
                },
            ),
            input.toolchain.propose("Where the work cannot be foreseen, try {}.", Action::DynamicSchedule),
        ]),
        next: in_order([
            propose(&[PinThreads], text!("Pin the threads with `OMP_PROC_BIND` and `OMP_PLACES`.")),
            (input.context.run.processes != Some(1)).then(|| propose(&[Partition], ranks)).into(),
        ]),
        ..Wording::default()
    }
}

pub(super) const EXAMPLES: &[Example] = &[
    Example::c(
        Schedule,
        r"
void row_sums(int n, const int *start, const double *a, double *sum) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      sum[i] += a[k];
}",
        r"
int row_at(int n, const int *start, long entry); /* by bisection */
void row_sums(int n, int parts, const int *start, const double *a, double *sum) {
  #pragma omp parallel for
  for (long p = 0; p < parts; p++) { /* equal numbers of entries */
    int first = row_at(n, start, start[n] * p / parts);
    int end = row_at(n, start, start[n] * (p + 1) / parts);
    for (int i = first; i < end; i++)
      for (int k = start[i]; k < start[i + 1]; k++)
        sum[i] += a[k];
  }
}",
    ),
    Example::fortran(
        Schedule,
        r"
subroutine row_sums(n, start, a, total)
  integer :: n, start(n + 1), i
  real(8) :: a(*), total(n)
  !$omp parallel do
  do i = 1, n
    total(i) = sum(a(start(i):start(i + 1) - 1))
  end do
end subroutine",
        r"
subroutine row_sums(n, parts, first, start, a, total)
  integer :: n, parts, start(n + 1), p, i
  integer :: first(parts + 1) ! rows that part the entries equally
  real(8) :: a(*), total(n)
  !$omp parallel do
  do p = 1, parts
    do i = first(p), first(p + 1) - 1
      total(i) = sum(a(start(i):start(i + 1) - 1))
    end do
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_when_the_slowest_thread_trails_by_seconds() {
        assert_eq!(on(16).with(lasting(12.0).balance(1.5)).gain(&RULE), "1.0 to 4.0 s");
    }

    #[test]
    fn processes_get_no_openmp_advice() {
        let words = on(16).changed(|run| run.processes = Some(16)).with(lasting(12.0).balance(1.5)).words(&RULE);
        assert!(words.contains("slowest process") && !words.contains("omp"), "{words}");
    }

    #[test]
    fn spares_noise_small_ratios_and_under_threaded_loops() {
        assert!(!on(16).with(lasting(0.04).balance(4.0)).fires(&RULE));
        assert!(!on(16).with(lasting(60.0).balance(1.1)).fires(&RULE));
        assert!(!on(16).with(lasting(12.0).balance(1.5).threads(4)).fires(&RULE));
    }
}
