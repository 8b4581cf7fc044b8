//! The loop is vectorized and does little with each byte, so bandwidth limits it.

use super::prelude::*;
use crate::advice::machine::Walk;
use crate::advice::storage::Storage;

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
            cycles per iteration. Where those are not given, it must span three source lines at most. \
            A loop whose data stays in the L1 cache is spared, unless it can make fewer passes.",
        why: "Once its arrays exceed the cache, such a loop runs at the speed of memory whatever its instructions are.",
        fix: "Fuse it with a hot loop beside it that uses the same arrays, and drop copies. If each of its passes adds \
            to the same array, make several passes at once. Let each thread touch its own part first. Write arrays that are not read soon with non-temporal stores.",
        flags: &[Action::StreamingStores],
        gain: "Where loopbook has read the loop, worked out from an iteration that moves two thirds of its bytes, \
            and nothing if its source shows none of these changes. Otherwise a speedup of up to 1.3. A pass that is removed saves all of its time.",
        risk: "Loops may be fused only if the second needs no element that the first has yet to write.",
        check: "The loop takes less time; or it leaves the report, and the one that takes it in grows by less.",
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
    (input.is_vectorized() && input.is_contiguous() && is_light).then_some(())?;
    match fewer_passes(input) {
        Some(_) => Some(input.worked_out(Fuse, SPEEDUP)),
        None => (!stays_in_l1(input)).then_some(Estimate::Nothing),
    }
}

fn stays_in_l1(input: &RuleInput) -> bool {
    ReadLoop::of(input).is_some_and(|it| it.residence(1.0).farthest == Storage::L1)
}

fn only_stores(analysis: &Analysis) -> bool {
    (analysis.flop, analysis.bytes_loaded) == (Some(0.0), Some(0.0))
}

/// `None` if the loop has been read, and shows no way to make fewer.
fn fewer_passes(input: &RuleInput) -> Option<Proposal> {
    let needless = match input.analysis {
        it if only_moves_data(it) => Some("Drop the copy, by swapping pointers or working in place."),
        it if only_stores(it) => Some("Drop the fill if the values are overwritten anyway."),
        _ => None,
    };
    let merged = match ReadLoop::of(input) {
        Some(it) => with_partner(it).or_else(|| several_passes_at_once(it)),
        None => Some(propose(
            &[Fuse],
            "The report does not show its arrays. If the loop before or after it touches the same ones, fuse the two.",
        )),
    };
    let both = in_order([needless.map(|words| propose(&[DropCopy], words)).into(), merged.into()]);
    Some(both).filter(|both| !both.is_empty())
}

fn with_partner(it: ReadLoop) -> Option<Proposal> {
    let (partner, arrays) = it.partner_to_fuse()?;
    let words = text!("Fuse it with {}, which also passes over {}.", it.input.context.locate(partner), arrays);
    Some(propose(&[Fuse], words))
}

/// The loop around it only repeats it, and each pass adds to the same elements.
fn several_passes_at_once(it: ReadLoop) -> Option<Proposal> {
    let report = it.input.context.report;
    report[it.code.parent?].children.iter().all(|&id| report[id].source_loop == it.code.source_loop).then_some(())?;
    let is_summed = |walk: &Walk| {
        walk.stream.loads && walk.stream.stores && walk.step > Some(0.0) && walk.outer_steps.first() == Some(&Some(0.0))
    };
    let summed = it.walks().into_iter().find(is_summed).filter(|_| it.is_hot(it.input.row))?;
    let sums = Text::list(it.accumulators([summed.stream.instruction])?.into_iter().map(code));
    let words = text!(
        "Handle four iterations of {} in each pass of {}, so that {} is loaded and stored once for all four.",
        it.loop_at(1),
        it.loop_at(0),
        sums
    );
    Some(propose(&[Unroll], words))
}

fn word(input: &RuleInput) -> Wording {
    let work = match input.analysis {
        it if only_moves_data(it) => "only copies",
        it if only_stores(it) => "only stores",
        _ => "does little with each element",
    };
    let at_limit = "The report shows no hot loop that it can be fused with, so it is then at that limit. Only fewer bytes \
        would help: smaller elements, or blocks that stay in a cache from one pass to the next.";
    let action = fewer_passes(input).unwrap_or(at_limit.into());
    let fuses = action.fixes().iter().any(|fix| fix.kind == Fuse);
    let may_copy = input.analysis.flop.is_none() && input.strides().is_some_and(|strides| strides.unit == 2.0);
    let placement = "Check that each thread is the first to touch its own part of the arrays.";
    Wording {
        observation: text!(
            "{} is vectorized, has {} and {}. If its arrays exceed the cache, bandwidth limits it.",
            input.it(),
            input.streams(),
            work
        ),
        examples: if only_moves_data(input.analysis) {
            Some(super::scalar_fill::SWAPPING)
        } else {
            (!fuses).then_some(&[][..])
        },
        risk: (!fuses).then_some(""),
        action,
        next: in_order([
            may_copy.then(|| propose(&[DropCopy], "If it only copies, swap pointers or work in place instead.")).into(),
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
    use crate::profile::facts::Stream;

    fn light(stored: Stream) -> Spec {
        read([stream(8, 4096), stored]).vector(100.0, 100.0, 1.0).lines(10, 11).work(2.0, 64.0, 32.0)
    }

    #[test]
    fn names_the_loop_to_fuse_with_and_promises_nothing_without_one() {
        let beside = |body: &str| {
            let mut first = light(stream(8, 0)).source("x[i] += p[i];");
            first.code.listing.source[0].lines.extend([(12, "for (int i = 0; i < n; i++)".into()), (13, body.into())]);
            on(1).with(first).with(packed().lines(12, 13))
        };
        assert_says(&beside("s += x[i];").words(&RULE), &["Fuse it with loop 1 (solver.c:12-13)", "passes over x"]);
        assert_says(&beside("y[i] = x[i + 1];").words(&RULE), &["no hot loop that it can be fused with"]);
        assert!(beside("y[i] = q[i];").advice().plan.items.is_empty());
    }

    #[test]
    fn passes_that_add_to_one_array_are_made_together() {
        let product = on(1).with_nest(light(Stream { stores: true, ..stream(8, 0) }), "y[i] += x[j] * a[j][i];");
        assert_says(
            &product.words(&RULE),
            &["four iterations of the loop on line 9", "y[i] is loaded and stored once"],
        );
    }

    #[test]
    fn fires_on_light_vector_loops_only() {
        assert_eq!(packed().contiguous().lines(7, 7).verdict(), RULE.id);
        assert_eq!(packed().contiguous().work(8.0, 64.0, 32.0).with(|it| it.cycles = Some(2.0)).verdict(), RULE.id);
        assert_ne!(packed().contiguous().lines(7, 7).work(200.0, 64.0, 32.0).verdict(), RULE.id);
        assert_ne!(packed().lines(7, 7).verdict(), RULE.id);
    }

    #[test]
    fn spares_a_loop_whose_data_stays_in_l1() {
        use crate::profile::{CacheSizes, Footprint, Observed, Sampling};
        let fires = |bytes| {
            let seen = Observed { footprint: Some(Footprint { bytes, is_partial: false }), ..Observed::default() };
            let caches = Some(CacheSizes { l1_bytes: Some(48 << 10), l2_bytes: 1 << 20, last_bytes: 32 << 20 });
            let fixture = on(1).with(light(stream(8, 0)).sampled(|it| it.observed = Some(seen)));
            fixture.changed(|run| run.sampling = Some(Sampling { caches, ..Sampling::default() }.into())).fires(&RULE)
        };
        assert!(fires(1 << 30) && !fires(20 << 10));
    }
}
