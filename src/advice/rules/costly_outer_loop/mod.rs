//! An outer loop spends much time of its own, outside the loops that it holds.

mod from_code;

use super::prelude::*;
use super::sparse_gather;
use crate::profile::Loop;

const SPEEDUP: (f64, f64) = (1.1, 1.6);
const HOT_COVERAGE: f64 = 5.0;

pub(crate) static RULE: Rule = Rule {
    id: "costly-outer-loop",
    title: "Costly outer loop",
    group: Group::Loop,
    summary: "An outer loop spends much time of its own, outside the loops that it holds.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Trim the outer loop's own work",
        when: "A loop that holds other loops has 5 % of the samples to itself; or 1 % of the run, and at least a tenth \
            as much as its inner loops.",
        why: "If the inner loops are short, entering and leaving them costs as much as running them. If they take \
            little, the work is in the body of the outer loop, which compilers seldom vectorize.",
        fix: "Give short inner loops a length that the compiler knows, handle several rows at once, or put the longer \
            loop inside. Move invariants and divisions out. Around the rows of a sparse product, follow \
            `sparse-gather` first.",
        flags: &[Action::Unroll],
        gain: "Where samples show the loop's instructions, a part of the time on those that the change shortens: the \
            bookkeeping around a short inner loop, or else the arithmetic of the body. Otherwise a speedup of 1.1 to \
            1.6 on the loop's own time.",
        risk: "Swapping loops can turn contiguous accesses into strided ones, and changes the order of sums.",
        check: "The loop's own coverage falls against that of its inner loops.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::AnyVerdict,
        confidence: Confidence::Medium,
        columns: &[&ELAPSED, &COVERAGE, &INCLUSIVE_COVERAGE],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let id = input.loop_id().filter(|&id| input.context.report[id].has_inner_loops())?;
    let coverage = input.row.coverage().filter(|&coverage| coverage > 0.0)?;
    let is_costly = !input.row.is_under_threaded()
        && input.row.elapsed_s().is_some_and(|elapsed_s| elapsed_s >= input.context.part_of_run_s(0.01))
        && coverage >= input.context.inner_coverage(id) / 10.0;
    (coverage >= HOT_COVERAGE || is_costly)
        .then(|| ReadLoop::of(input).and_then(from_code::estimate).unwrap_or(Estimate::speedup(SPEEDUP)))
}

const BODY_RISK: &str =
    "A value may be moved out only if nothing in the loop changes it. A split loop passes over its data twice.";
const LENGTH_RISK: &str = "A length that is fixed in the code must be checked against the input.";

/// Among its children; or, as a flat table names none, among the innermost loops within its lines.
fn hottest_inner_loop<'a>(input: &RuleInput<'a>) -> Option<RuleInput<'a>> {
    let (context, report, outer) = (input.context, input.context.report, input.code()?);
    let is_within = |inner: &Loop| {
        let places = outer.place.as_ref().zip(inner.place.as_ref()).filter(|_| !inner.has_inner_loops());
        places
            .is_some_and(|(outer, inner)| outer.file == inner.file && (outer.first..=outer.last).contains(&inner.first))
    };
    let inner = match outer.children.is_empty() {
        true => report[outer.function].loops.iter().copied().filter(|&id| is_within(&report[id])).collect(),
        false => outer.children.clone(),
    };
    let inner = ranked(inner.into_iter().map(|id| context.row(id)), |row| context.cost_s(row));
    Some(RuleInput::new(context, inner.first()?.0.subject))
}

fn own_time(input: &RuleInput) -> Option<Text> {
    input.row.elapsed_s().map(seconds).or(input.row.coverage().map(percent))
}

fn word(input: &RuleInput) -> Wording {
    let wording = word_on_any_nest(input);
    let unrolls = wording.fixes().contains(&Unroll);
    if !unrolls || !hottest_inner_loop(input).is_some_and(|inner| sparse_gather::is_gather(&inner)) {
        return wording;
    }
    // On the ports of such products, unrolling gains nothing measurable and the format about a factor of two.
    let action = "The inner loop is a sparse gather. Where rows share a pattern, as on a grid, keep the matrix by \
        diagonals or in blocks: one pass of the inner loop then serves several rows.";
    Wording {
        action: propose(&[SmallerData], action),
        next: in_order(["If the rows share no pattern, less is to be gained.".into(), wording.action, wording.next]),
        examples: Some(sparse_gather::RULE.examples),
        risk: Some("A new format has to be built before it pays."),
        ..wording
    }
}

fn word_on_any_nest(input: &RuleInput) -> Wording {
    if let Some(wording) = ReadLoop::of(input).and_then(from_code::word) {
        return wording;
    }
    let inner = input.loop_id().map_or(0.0, |id| input.context.inner_coverage(id));
    let own = own_time(input);
    let inner_s = input.row.elapsed_s().zip(input.row.coverage()).map(|(own_s, own)| own_s * inner / own);
    if input.row.coverage().is_some_and(|coverage| inner >= 0.9 * coverage) {
        return Wording {
            observation: text!(
                "{} spends {} of its own around inner loops that take {}. They are probably short, so that \
                 entering and leaving them weighs.",
                input.it(),
                own,
                inner_s.map_or(percent(inner), seconds)
            ),
            action: propose(
                &[Unroll],
                "Give the inner loop a length that the compiler knows, or handle several outer iterations at once.",
            ),
            risk: Some(LENGTH_RISK),
            next: in_order([
                propose(
                    &[Hoist, Reciprocal],
                    "Move invariants out of the outer body, and any division by a value that repeats.",
                ),
                input.toolchain.propose("For an inner loop of a few iterations, try {}.", Action::Unroll),
            ]),
            ..Wording::default()
        };
    }
    Wording {
        observation: text!(
            "{} spends {} in its own body, more than in the inner loops that the report lists.",
            input.it(),
            own
        ),
        action: propose(
            &[Hoist, Split],
            "Move what does not change out of that body, and split off the part that could be an innermost \
            loop.",
        ),
        next: propose(
            &[Unroll],
            "Compilers seldom vectorize a loop that holds another, so unroll tiny inner loops completely.",
        ),
        examples: Some(HOISTING),
        risk: Some(BODY_RISK),
        ..Wording::default()
    }
}

const SEVERAL_AT_ONCE: &[Example] = EXAMPLES.split_at(2).1;
const HOISTING: &[Example] = EXAMPLES.split_at(4).1;

const EXAMPLES: &[Example] = &[
    Example::c(
        Unroll,
        r"
void norms(int n, int dim, const double *x, double *out) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int d = 0; d < dim; d++) /* dim is always 3 */
      sum += x[i * dim + d] * x[i * dim + d];
    out[i] = sum;
  }
}",
        r"
enum { DIM = 3 };

void norms(int n, const double *x, double *out) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int d = 0; d < DIM; d++) /* unrolled away */
      sum += x[i * DIM + d] * x[i * DIM + d];
    out[i] = sum;
  }
}",
    ),
    Example::fortran(
        Unroll,
        r"
subroutine norms(n, dims, x, out)
  integer :: n, dims, i ! dims is always 3
  real(8) :: x(dims, n), out(n)
  do i = 1, n
    out(i) = sum(x(:, i)**2)
  end do
end subroutine",
        r"
subroutine norms(n, x, out)
  integer, parameter :: dims = 3
  integer :: n, i
  real(8) :: x(dims, n), out(n)
  do i = 1, n
    out(i) = sum(x(:, i)**2)
  end do
end subroutine",
    ),
    Example::c(
        Unroll,
        r"
void sums(int n, int m, const double *x, double *out) {
  for (long i = 0; i < n; i++) {
    double a = 0;
    for (int k = 0; k < m; k++) a += x[i * m + k];
    out[i] = a;
  }
}",
        r"
void sums(int n, int m, const double *x, double *out) {
  for (long i = 0; i < n; i += 2) { /* n is even */
    double a = 0, b = 0;
    for (int k = 0; k < m; k++) {
      a += x[i * m + k];
      b += x[(i + 1) * m + k];
    }
    out[i] = a;
    out[i + 1] = b;
  }
}",
    ),
    Example::fortran(
        Unroll,
        r"
subroutine sums(n, m, x, out)
  integer :: n, m, i
  real(8) :: x(m, n), out(n)
  do i = 1, n
    out(i) = sum(x(:, i))
  end do
end subroutine",
        r"
subroutine sums(n, m, x, out)
  integer :: n, m, i, k
  real(8) :: x(m, n), out(n), two(2)
  do i = 1, n, 2 ! n is even
    two = 0
    do k = 1, m
      two = two + x(k, i:i + 1)
    end do
    out(i:i + 1) = two
  end do
end subroutine",
    ),
    Example::c(
        Hoist,
        r"
double weight(double t);
void spread(int n, int m, double t, const double *q, double *f) {
    for (int i = 0; i < n; i++) {
        double w = weight(t) * q[i];
        for (int j = 0; j < m; j++) f[i * m + j] += w;
    }
}",
        r"
double weight(double t);
void spread(int n, int m, double t, const double *q, double *f) {
    const double of_t = weight(t); /* once */
    for (int i = 0; i < n; i++) {
        double w = of_t * q[i];
        for (int j = 0; j < m; j++) f[i * m + j] += w;
    }
}",
    ),
    Example::fortran(
        Hoist,
        r"
subroutine spread_out(n, m, t, q, f)
  integer :: n, m, i
  real(8) :: t, q(n), f(m, n)
  real(8), external :: weight
  do i = 1, n
    f(:, i) = f(:, i) + weight(t) * q(i)
  end do
end subroutine",
        r"
subroutine spread_out(n, m, t, q, f)
  integer :: n, m, i
  real(8) :: t, q(n), f(m, n), of_t
  real(8), external :: weight
  of_t = weight(t) ! once
  do i = 1, n
    f(:, i) = f(:, i) + of_t * q(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn tells_short_inner_loops_from_a_heavy_body() {
        assert_says(&nest(8.0, 30.0).words(&RULE), &["8.00 s of its own", "30.0 s", "probably short"]);
        assert_says(&nest(8.0, 2.0).words(&RULE), &["in its own body"]);
        assert_eq!(nest(8.0, 30.0).gain(&RULE), "0.73 to 3.0 s");
    }

    #[test]
    fn names_a_short_inner_loop_or_else_the_hot_lines_of_the_body() {
        use crate::profile::{Level, LineTime, LoopId, Observed, Trips};
        let words = |trips| {
            let line = LineTime { file: "solver.c".into(), line: 18, seconds: 40.0, called_s: 0.0 };
            let outer = read([stream(0, 0)]).level(Level::Outermost).lines(5, 20).sampled(|it| it.lines = vec![line]);
            let seen = Observed { trips: Some(Trips { typical: trips, most: trips }), ..Observed::default() };
            let mut inner = read([stream(8, 0)]).sampled(|it| it.observed = Some(seen));
            inner.code.parent = Some(LoopId(0));
            on(1).with(outer).with(inner).words(&RULE)
        };
        assert_says(&words(3), &["the loop on line 10 runs only about 3 iterations", "Give the loop on line 10 a"]);
        assert_says(&words(3000), &["most on line 18 (40.0 s)", "fixed address on line 11", "of the loop on line 5"]);
    }

    #[test]
    fn the_gain_follows_the_instructions_that_were_sampled() {
        let gain = |on_arithmetic_s: f64, inner_s| {
            let samples = vec![(BODY, on_arithmetic_s), (BODY + 1, 40.0 - on_arithmetic_s)];
            let mut outer = read([]).level(crate::profile::Level::Outermost).sampled(|it| it.instructions = samples);
            outer.code.listing.assembly[0].class = Some(crate::profile::InstructionClass::Scalar);
            let mut inner = lasting(inner_s).facts(|_| {});
            inner.code.parent = Some(crate::profile::LoopId(0));
            on(1).with(outer.lines(5, 20)).with(inner).gain(&RULE)
        };
        assert_eq!([gain(20.0, 50.0), gain(36.0, 50.0)], ["2.0 to 15.0 s", "0.40 to 3.0 s"]);
        assert_eq!([gain(20.0, 1.0), gain(36.0, 1.0)], ["up to 15.0 s", "up to 27.0 s"]);
    }

    #[test]
    fn around_a_sparse_gather_the_format_comes_before_unrolling() {
        let fixes = |inner: Spec| {
            let outer = lasting(8.0).level(crate::profile::Level::Outermost).lines(5, 20);
            let mut fixture = on(1).with(outer).with(inner.work(2.0, 20.0, 0.0));
            let advice = fixture.advice();
            advice.explain(&fixture.report, &advice.findings(crate::profile::LoopId(0))[0]).shown_fixes().to_vec()
        };
        assert_eq!(fixes(scalar().strides(2.0, 0.0, 0.0, 1.0)), [SmallerData]);
        assert_eq!(fixes(scalar().contiguous()), [Unroll]);
    }

    #[test]
    fn spares_a_small_overhead() {
        assert!(!nest(2.0, 30.0).fires(&RULE));
        assert!(!nest(0.5, 1.0).fires(&RULE));
    }

    fn nest(outer_s: f64, inner_s: f64) -> Fixture {
        on(1).with(lasting(outer_s).level(crate::profile::Level::Outermost).lines(5, 20)).with(lasting(inner_s))
    }
}
