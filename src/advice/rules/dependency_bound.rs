//! Each iteration waits for a result of the one before.

use super::prelude::*;
use crate::advice::machine::ISSUE_WIDTH;

const SPEEDUP: (f64, f64) = (1.5, 4.0);

pub(crate) static RULE: Rule = Rule {
    id: "dependency-bound",
    title: "Limited by a dependency chain",
    group: Group::Loop,
    summary: "Each iteration waits for a result of the one before.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Break the dependency chain",
        when: "The longest chain from one iteration to the next takes 3 cycles or more, and 80 % or more of the cycles \
            of an iteration. A loop that reads through an index array is left to the rules on access.",
        why: "The core could start an addition every cycle, but must wait several for the last one to finish. Wider \
            vectors do not shorten the chain.",
        fix: "For a sum, keep several partial sums or let the compiler reorder it. Keep conversions between single and \
            double precision out of the chain. A true recurrence needs another algorithm, or several independent ones \
            run side by side. Where the source shows that they depend on each other, no gain is counted.",
        flags: &[Action::Reorder],
        gain: "Where loopbook has read the loop, worked out from its cycles without the chain. Otherwise a speedup \
            from 1.5 up to what the number of its instructions allows, or up to 4 where the report does not \
            count them.",
        risk: "Partial sums round differently from one running sum.",
        check: "The recurrence cycles fall below the cycles of an iteration, or each iteration handles more elements.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&RECURRENCE_CYCLES, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let (chain, cycles) = (input.analysis.recurrence_cycles?, input.analysis.cycles?);
    // A sparse product sums its rows in a chain too, but waits for memory.
    let is_sparse = input.strides().is_some_and(|strides| strides.indirect > 0.0 && strides.unit > 0.0);
    // Without the chain, an iteration still has to issue its instructions.
    let best = input.analysis.instructions.map_or(SPEEDUP.1, |count| cycles / (count / ISSUE_WIDTH).max(1.0));
    let speedup = (SPEEDUP.0.min(best.sqrt()).max(1.0), best.max(1.0));
    (chain >= 3.0 && chain >= 0.8 * cycles && !is_sparse).then(|| match array_between_chains(input) {
        Some(_) => Estimate::Nothing,
        None => input.worked_out(SimdReduction, speedup),
    })
}

/// The array through which the recurrence of one pass depends on that of another.
fn array_between_chains(input: &RuleInput) -> Option<Text> {
    ReadLoop::of(input).filter(|_| is_true_recurrence(input))?.array_between_passes()
}

/// The machine code or the source shows a chain that is no sum.
fn is_true_recurrence(input: &RuleInput) -> bool {
    ReadLoop::of(input).is_some_and(|it| it.facts.reductions.is_empty() || it.hands_on_a_scalar())
}

fn word(input: &RuleInput) -> Wording {
    let (chain, cycles) = (input.analysis.recurrence_cycles.map(amount), input.analysis.cycles.map(amount));
    let wording = Wording {
        observation: text!(
            "{} waits for its previous iteration: the chain between them takes {} of its {} cycles.",
            input.it(),
            chain,
            cycles
        ),
        action: in_order([
            propose(&[SimdReduction], "If the chain is a sum, keep several partial sums and add them at the end."),
            input
                .is_scalar()
                .then(|| input.toolchain.propose("The compiler does that with {}.", Action::Reorder))
                .into(),
        ]),
        next: propose(&[SinglePrecision], "Keep conversions between single and double precision out of the chain."),
        futile: Some(FutileIdea {
            idea: text!("Wider vectors alone for {}", input.mention()),
            reason: "They do not shorten the chain that each iteration waits for.".into(),
        }),
        ..Wording::default()
    };
    if !is_true_recurrence(input) {
        return wording;
    }
    let words = "The chain is more than a sum, so a SIMD directive may give wrong results. If there are several independent \
        chains, such as the rows of an array, advance them side by side in the inner loop.";
    let linked = |array| {
        text!(
            "The chain is no sum, and each pass depends on another through {}, so the passes cannot run side by side as \
             they stand. It takes another order of updates, such as along diagonals, or another algorithm.",
            array
        )
    };
    Wording {
        action: array_between_chains(input).map_or(propose(&[Interchange], words), |array| linked(array).into()),
        next: Proposal::default(),
        examples: Some(&[]),
        risk: Some(""),
        ..wording
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        SimdReduction,
        r"
double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}",
        r"
double dot(int n, const double *x, const double *y) {
  double sum = 0;
  #pragma omp simd reduction(+ : sum) simdlen(16)
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}",
    ),
    Example::fortran(
        SimdReduction,
        r"
subroutine dot(n, x, y, total)
  integer :: n, i
  real(8) :: x(n), y(n), total
  total = 0
  do i = 1, n
    total = total + x(i) * y(i)
  end do
end subroutine",
        r"
subroutine dot(n, x, y, total)
  integer :: n, i
  real(8) :: x(n), y(n), total
  total = 0
  !$omp simd reduction(+:total) simdlen(16)
  do i = 1, n
    total = total + x(i) * y(i)
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn offers_no_reduction_for_a_true_recurrence() {
        let recurring = read([stream(8, 0)]).summing().facts(|it| it.reductions.clear());
        let with_a_sum = read([stream(8, 0)]).summing().source("{ r = 5 * r + 1; s += r * x[i]; }");
        for words in [recurring, with_a_sum].map(|spec| on(1).with(spec).words(&RULE)) {
            assert!(words.contains("more than a sum") && !words.contains("reduction"), "{words}");
        }
    }

    #[test]
    fn chains_that_depend_on_each_other_are_not_set_side_by_side() {
        let rows = |body| on(1).with_nest(read([stream(8, 4096)]).summing().facts(|it| it.reductions.clear()), body);
        assert_says(&rows("a[j][i] = a[j][i - 1] / b[j][i];").words(&RULE), &["advance them side by side"]);
        let linked = || rows("a[j][i] = a[j][i - 1] / a[j - 1][i];");
        assert_says(&linked().words(&RULE), &["depends on another through a"]);
        assert!(linked().advice().plan.items.is_empty());
    }

    #[test]
    fn fires_only_when_the_chain_sets_the_pace() {
        let chained =
            |chain, cycles| scalar().with(|it| (it.recurrence_cycles, it.cycles) = (Some(chain), Some(cycles)));
        assert_eq!(chained(4.0, 4.0).contiguous().verdict(), RULE.id);
        assert_ne!(chained(4.0, 12.0).verdict(), RULE.id);
        assert_ne!(chained(1.0, 1.0).verdict(), RULE.id);
        assert_eq!(chained(4.0, 4.0).strides(2.0, 0.0, 0.0, 1.0).work(2.0, 20.0, 0.0).verdict(), "sparse-gather");
    }
}
