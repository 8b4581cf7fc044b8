//! The data is probably contiguous, but its addresses are computed in a way that forces gathers.

use super::prelude::*;
use super::unexplained_time::FROM_COVERAGE;
use crate::advice::estimate::MANY_THREADS;
use crate::profile::Level;

const LEAST_SPEEDUP: f64 = 1.3;
/// Where many threads share the bandwidth of memory.
const CROWDED_SPEEDUP: f64 = 2.0;
/// The routines that a loop calls are taken to last at most this many times as long as the loop itself.
const MOST_UNLISTED: f64 = 2.0;

pub(crate) static RULE: Rule = Rule {
    id: "hidden-regular-access",
    title: "Regular access that the compiler cannot see",
    group: Group::Loop,
    summary: "The data is probably contiguous, but its addresses are computed in a way that forces gathers.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Expose the contiguous inner loops",
        when: "A loop with neither parent nor child has three or more indirect streams, no contiguous one, and is 30 \
            to 90 % vectorized.",
        why: "An index array would itself be read contiguously. With none, the addresses are computed: typically \
            `collapse` on a `simd` loop, or indices taken from one counter with `/` and `%`. The compiler then divides \
            and gathers for each lane, where plain loads would do.",
        fix: "Keep the loops nested. Share the outer one among threads and vectorize the contiguous one alone.",
        flags: &[Action::Parallel, Action::Simd],
        gain: "Where loopbook has read the loop, worked out from an iteration with plain loads and no index \
            arithmetic. Otherwise a speedup from 1.3 up to the larger of the static ones for full vectorization \
            and for no scalar integer work; up to 2 from eight threads on. If a table misses a fifth of a serial \
            run, the high end also counts the loop's share of that time.",
        risk: "The outer loop alone must have enough iterations for all threads.",
        check: "Indirect streams become streams of stride 1, and the vectorization ratio nears 100 %.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&STRIDE_INDIRECT, &STRIDE_UNIT, &VECTORIZATION, &NO_SCALAR_INTEGER],
        sweeping: true,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let (strides, ratio) = (input.strides()?, input.analysis.vectorization_ratio?);
    let is_flat = input.code()?.level == Some(Level::Single);
    let fits = is_flat && strides.indirect >= 3.0 && strides.unit == 0.0 && (SCALAR_BELOW..90.0).contains(&ratio);
    fits.then(|| estimate(input))
}

fn estimate(input: &RuleInput) -> Estimate {
    let bounds = [input.analysis.fully_vectorized_speedup, input.analysis.no_scalar_integer_speedup];
    let bound = bounds.into_iter().flatten().fold(LEAST_SPEEDUP, f64::max);
    let speedups = (LEAST_SPEEDUP, if input.context.has_threads(MANY_THREADS) { CROWDED_SPEEDUP } else { bound });
    match unlisted_part(input).zip(input.row.elapsed_s()) {
        Some((part, elapsed_s)) => Estimate::WithUnlisted { speedups, unlisted_s: part * elapsed_s },
        None => input.worked_out(NestLoops, speedups),
    }
}

/// What a table of loops leaves out for each second that it lists, if that is much. With threads it may be waiting.
fn unlisted_part(input: &RuleInput) -> Option<f64> {
    let listed = input.context.facts.only_loops_coverage.filter(|_| !input.context.has_threads(2))?;
    (listed > 0.0 && 100.0 - listed >= FROM_COVERAGE).then(|| ((100.0 - listed) / listed).min(MOST_UNLISTED))
}

fn word(input: &RuleInput) -> Wording {
    let unlisted = " Such loops often call division routines, which a table of loops does not list, so the high end of \
        the estimate counts their share of the time that this table misses.";
    Wording {
        observation: text!(
            "{} has {} and no contiguous one, so it reads no index array: it computes its addresses. The usual \
             cause is `collapse` on a `simd` loop, or indices from a division.{}",
            input.it(),
            input.streams(),
            unlisted_part(input).map(|_| unlisted.into())
        ),
        action: in_order([
            "Keep the loops nested.".into(),
            input.toolchain.propose("Put {} on the outer one,", Action::Parallel),
            input.toolchain.propose("and {} on the contiguous one alone.", Action::Simd),
        ])
        .into_one(NestLoops),
        next: propose(&[SimplifyIndex], "Take the address of each row once, outside the inner loop."),
        futile: Some(FutileIdea {
            idea: text!("Reordering data, or wider vectors, for {}", input.mention()),
            reason: "It shows no index array to sort, and wider gathers still fetch one element at a time.".into(),
        }),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        NestLoops,
        r"
void update(int ny, int nx, const double *p, double *e) {
  #pragma omp parallel for simd collapse(2)
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++)
      e[j * nx + i] -= p[j * nx + i];
}",
        r"
void update(int ny, int nx, const double *p, double *e) {
  #pragma omp parallel for
  for (int j = 0; j < ny; j++) {
    #pragma omp simd
    for (int i = 0; i < nx; i++)
      e[j * nx + i] -= p[j * nx + i];
  }
}",
    ),
    Example::fortran(
        NestLoops,
        r"
subroutine update(nx, ny, p, e)
  integer :: nx, ny, i, j
  real(8) :: p(nx, ny), e(nx, ny)
  !$omp parallel do simd collapse(2)
  do j = 1, ny
    do i = 1, nx
      e(i, j) = e(i, j) - p(i, j)
    end do
  end do
end subroutine",
        r"
subroutine update(nx, ny, p, e)
  integer :: nx, ny, i, j
  real(8) :: p(nx, ny), e(nx, ny)
  !$omp parallel do
  do j = 1, ny
    !$omp simd
    do i = 1, nx
      e(i, j) = e(i, j) - p(i, j)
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
    fn fires_on_computed_addresses_only() {
        let gathering = |unit| {
            lasting(40.0)
                .vector(60.0, 20.0, 2.0)
                .strides(unit, 1.0, 0.0, 9.0)
                .with(|it| it.no_scalar_integer_speedup = Some(3.0))
        };
        let collapsed = || on(1).with(gathering(0.0).level(Level::Single));
        assert_eq!(collapsed().rules_on(crate::profile::LoopId(0)), [RULE.id]);
        assert_eq!(collapsed().with(lasting(55.0)).gain(&RULE), "9.2 to 26.7 s");
        // A table that lists 40 of 100 s may hide the routines that the loop calls.
        assert_eq!(collapsed().gain(&RULE), "9.2 to 66.7 s");
        assert_says(&collapsed().words(&RULE), &["time that this table misses"]);
        assert_ne!(gathering(1.0).level(Level::Single).verdict(), RULE.id);
        assert_ne!(gathering(0.0).verdict(), RULE.id);
    }
}
