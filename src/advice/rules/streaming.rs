//! The loop is vectorized and does little with each byte, so bandwidth limits it.

use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.0, 1.3);

pub(crate) static RULE: Rule = Rule {
    id: STREAMING,
    title: "Streaming through memory",
    group: Group::Loop,
    summary: "The loop is vectorized and does little with each byte, so bandwidth limits it.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Make fewer passes over memory",
        when: "The loop is at least 70 % vectorized and contiguous, with under 0.25 FLOP per byte and at most 10 \
            cycles per iteration. Where those are not given, it must span three source lines at most.",
        why: "Once its arrays exceed the cache, such a loop runs at the speed of memory whatever its instructions are.",
        fix: "Fuse it with the loop that writes or reads the same arrays, and drop copies. Let each thread touch its \
            own part first. Write arrays that are not read soon with non-temporal stores.",
        flags: &[Action::StreamingStores],
        gain: "Where loopbook has read the loop, worked out from an iteration that moves two thirds of its bytes. \
            Otherwise a speedup of up to 1.3. A pass that is removed saves all of its time.",
        risk: "Loops may be fused only if the second needs no element that the first has yet to write.",
        check: "The loop leaves the report, and the one that takes it in grows by less.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&VECTORIZATION, &STRIDE_UNIT, &INTENSITY],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let is_light = match (input.analysis.intensity(), input.analysis.cycles) {
        (Some(intensity), Some(cycles)) => intensity < 0.25 && cycles <= 10.0,
        (intensity, cycles) => {
            input.fits_in_lines(3) && intensity.is_none_or(|it| it < 0.25) && cycles.is_none_or(|it| it <= 10.0)
        }
    };
    (input.is_vectorized() && input.is_contiguous() && is_light).then(|| input.worked_out(Fuse, SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    let (work, action) = match (input.analysis.flop, input.analysis.bytes_loaded) {
        _ if only_moves_data(input.analysis) => (
            "only copies",
            propose(
                &[DropCopy, Fuse],
                "Drop the copy, by swapping pointers or working in place; or fuse it with the loop that uses the data.",
            ),
        ),
        (Some(0.0), Some(0.0)) => (
            "only stores",
            propose(
                &[DropCopy, Fuse],
                "Drop the fill if the values are overwritten anyway, or fuse it with the loop that first uses them.",
            ),
        ),
        _ => (
            "does little with each element",
            propose(&[Fuse], "Fuse it with the loop before or after it that touches the same arrays."),
        ),
    };
    let placement = "Check that each thread is the first to touch its own part of the arrays.";
    Wording {
        observation: text!(
            "{} is vectorized, has {} and {}. If its arrays exceed the cache, bandwidth limits it.",
            input.it(),
            input.streams(),
            work
        ),
        action,
        next: in_order([
            input.context.shares_memory().then(|| propose(&[PinThreads], placement)).into(),
            input.toolchain.propose("For an array that is only written, try {}.", Action::StreamingStores),
        ]),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Fuse,
        r"
void step(int n, double a, const double *p, double *x, double *old) {
  for (int i = 0; i < n; i++) old[i] = x[i];
  for (int i = 0; i < n; i++) x[i] += a * p[i];
}",
        r"
void step(int n, double a, const double *p, double *x, double *old) {
  for (int i = 0; i < n; i++) {
    old[i] = x[i];
    x[i] += a * p[i];
  }
}",
    ),
    Example::fortran(
        Fuse,
        r"
subroutine step(n, a, p, x, old)
  integer :: n
  real(8) :: a, p(n), x(n), old(n)
  old = x
  x = x + a * p
end subroutine",
        r"
subroutine step(n, a, p, x, old)
  integer :: n, i
  real(8) :: a, p(n), x(n), old(n)
  do i = 1, n
    old(i) = x(i)
    x(i) = x(i) + a * p(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_light_vector_loops_only() {
        assert_eq!(packed().contiguous().lines(7, 7).verdict(), RULE.id);
        assert_eq!(packed().contiguous().work(8.0, 64.0, 32.0).with(|it| it.cycles = Some(2.0)).verdict(), RULE.id);
        assert_ne!(packed().contiguous().lines(7, 7).work(200.0, 64.0, 32.0).verdict(), RULE.id);
        assert_ne!(packed().lines(7, 7).verdict(), RULE.id);
    }
}
