//! The loop adds its terms one by one, because another order would round differently.

use super::prelude::*;
use super::{branchy_loop, dependency_bound, narrow_vectors, partly_vectorized};
use crate::profile::facts::{Bottleneck, Dependence, Reduction, ReductionKind};
use crate::profile::toolchain::Compiler;

pub(crate) static RULE: Rule = Rule {
    id: "serial-sum",
    title: "A sum taken in order",
    group: Group::Loop,
    summary: "The loop adds its terms one by one, because another order would round differently.",
    examples: dependency_bound::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Keep partial sums",
        when: "The loop gathers a floating-point sum, product, minimum or maximum in one scalar, and nothing else that \
            cannot be removed keeps it from vectors.",
        why: "Unless it is told that the order is free, a compiler must add each term to the last result, and each \
            addition waits for the one before.",
        fix: "Name the variable in a `reduction` clause, or keep several partial results and join them after the loop.",
        flags: &[Action::Reorder],
        gain: GAIN_FROM_CYCLES,
        check: "The recurrence cycles fall, or each iteration handles more elements.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause {
            replaces: &[
                dependency_bound::RULE.id,
                partly_vectorized::RULE.id,
                narrow_vectors::RULE.id,
                branchy_loop::RULE.id,
            ],
            unlocks: &[],
        },
        confidence: Confidence::Medium,
        columns: &[&RECURRENCE_CYCLES, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

const BY_HAND: &str = "Take eight elements at a step, gather each in its own entry of an array, and join the eight \
    after the loop.";

fn in_order_only(it: ReadLoop<'_>) -> impl Iterator<Item = &Reduction> {
    it.facts.reductions.iter().filter(|sum| sum.float && !sum.packed)
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|&it| in_order_only(it).next().is_some() && it.can_vectorize())?;
    // A second chain, such as that of a random number, would stay, and `omp simd` would break it.
    if it.hands_on_a_scalar() {
        return None;
    }
    let figures = it.facts.figures;
    let estimate = |after| Estimate::of_change(it.change(it.cost(), after).doubted(may_skip_terms(it)));
    if input.is_scalar() {
        // Clang also keeps several vectors of partial results, so that no chain is left.
        let is_interleaved = input.toolchain.compiler.map(Compiler::kin) == Some(Compiler::Clang);
        let unchained = it.cost_at(it.issue_cycles().max(figures.divider_cycles) / it.lanes());
        let is_chain = figures.bottleneck == Bottleneck::Chain;
        let after = if is_interleaved && is_chain { unchained } else { it.vectorized() };
        return estimate(after).filter(|_| !may_reorder_already(it));
    }
    // The terms are worked out in vectors already, and then added lane by lane.
    let after = it.cost_at((figures.cycles / it.lanes()).max(figures.divider_cycles));
    estimate(after).filter(|_| figures.recurrence_cycles >= figures.cycles / 2.0)
}

/// A term that a branch skips lengthens no chain, and vectors would work it out all the same.
fn may_skip_terms(it: ReadLoop) -> bool {
    it.facts.branches.iter().any(|branch| branch.depends_on == Dependence::Data)
        && in_order_only(it).any(|sum| sum.kind != ReductionKind::MinMax)
}

/// The loop has the clause, and the build heeds it. Something else then keeps it scalar.
fn may_reorder_already(it: ReadLoop) -> bool {
    let is_heeded = it.input.toolchain.spelling(Action::Simd).is_some_and(|simd| simd.arguments().is_empty());
    is_heeded && it.has_simd_reduction()
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let addresses = || in_order_only(it).map(|sum| sum.instruction);
    let noun = match in_order_only(it).next().map(|sum| sum.kind) {
        Some(ReductionKind::Product) => "product",
        Some(ReductionKind::MinMax) => "minimum or maximum",
        _ => "sum",
    };
    let function = it.array_function(addresses());
    let (names, lines) = match it.only_sum() {
        _ if function.is_some() => (None, it.on_lines(addresses())),
        Some((line, name)) if !it.lines(addresses()).is_empty() => {
            (Some(vec![name]), text!(" on line {}", line.to_string()))
        }
        _ => (it.accumulators(addresses()), it.on_lines(addresses())),
    };
    let is_in_memory = function.is_none() && in_order_only(it).any(|sum| sum.in_memory);
    // The directive names only the sums that the source shows in one place.
    let may_lack_name = names.as_ref().is_none_or(|names| is_in_memory && names.len() > 1);
    let clause = "The clause must name each such variable with its operator, or the result is wrong.";
    let clause = Text::from(may_lack_name.then(|| clause.into()));
    let directive = input.toolchain.propose("The compiler does that with {}.", Action::Reorder);
    let local = "It stores the result in every iteration, so first move that to a local variable.";
    let partial = match function {
        Some(name) => {
            text!("Write {}{} as a loop, and keep a partial result for each lane in it.", code(name), lines.clone())
        }
        None => text!("Keep a partial result for each lane in {}.", it.loop_at(0)),
    };
    Wording {
        observation: text!(
            "{} takes the {}{}{} one term at a time, in a chain of {} of its {} cycles. The compiler may not change \
             the order.",
            input.it(),
            noun,
            names.map(|names| text!(" in {}", Text::list(names.into_iter().map(code)))),
            lines,
            amount(it.facts.figures.recurrence_cycles),
            amount(it.facts.figures.cycles),
        ),
        action: in_order([
            propose(&[SimdReduction], partial),
            is_in_memory.then(|| local.into()).into(),
            if directive.is_empty() { BY_HAND.into() } else { in_order([directive, clause.into()]) },
        ]),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::{Branch, Stream, StreamKind};

    #[test]
    fn gives_the_clause_with_the_loops_own_variable() {
        let dot = read([stream(8, 0)]).summing().source("norm += x[i] * x[i];");
        assert_says(&on(1).with(dot).words(&RULE), &["sum in norm on line 11", "reduction(+:norm)"]);
    }

    #[test]
    fn names_the_sum_and_not_an_element_that_is_updated_beside_it() {
        let mut dot = read([stream(8, 0)]).summing().source("{ r[i] -= alpha * w[i];").lines(10, 12);
        dot.code.listing.source[0].lines.push((12, "norm += r[i] * r[i]; }".into()));
        assert_says(&on(1).with(dot).words(&RULE), &["sum in norm on line 12"]);
    }

    #[test]
    fn a_sum_by_a_function_of_fortran_must_first_become_a_loop() {
        let mut sum = read([stream(8, 0)]).summing().source("");
        let lines = [(10, "do l = 1, n"), (11, "flux(l) = flux(l) + SUM(ec(:, l) * psi)"), (12, "end do")];
        sum.code.listing.source[0].lines = lines.map(|(number, line)| (number, line.into())).into();
        sum.code.listing.source[0].file = "sweep.f90".into();
        sum.code.place.as_mut().unwrap().file = "sweep.f90".into();
        assert_says(&on(1).with(sum).words(&RULE), &["takes the sum on line 11", "Write SUM on line 11 as a loop"]);
    }

    #[test]
    fn a_loop_with_a_second_chain_gets_no_directive() {
        let fires = |body| on(1).with(read([stream(8, 0)]).summing().source(body)).fires(&RULE);
        assert!(fires("{ r = 5 * i + 1; s += r * x[i]; }") && !fires("{ r = 5 * r + 1; s += r * x[i]; }"));
    }

    #[test]
    fn a_sum_whose_terms_may_be_skipped_may_gain_nothing() {
        let gain = |branches| on(1).with(read([stream(8, 0)]).summing().facts(|it| it.branches = branches)).gain(&RULE);
        let test = Branch { instruction: BODY, depends_on: Dependence::Data, exits: false, ways: Vec::new() };
        assert_eq!([vec![], vec![test]].map(|branches| gain(branches).starts_with("up to")), [false, true]);
    }

    #[test]
    fn spares_a_loop_whose_clause_the_build_heeds() {
        let fires = |flags: &str| {
            let mut dot = read([stream(8, 0)]).summing().source("norm += x[i] * x[i];");
            dot.code.listing.source[0].lines.insert(0, (9, "#pragma omp simd reduction(+:norm)".into()));
            on(1).changed(|run| run.flags = Some(format!("GNU C17 12.2.0 -O3 {flags}"))).with(dot).fires(&RULE)
        };
        assert_eq!(["", "-fopenmp", "-fopenmp-simd"].map(fires), [true, false, false]);
    }

    #[test]
    fn a_compiler_that_keeps_several_vectors_of_sums_gains_more() {
        let high_s = |flags: &str| {
            let dot =
                read([stream(8, 0)]).summing().figures(|it| (it.cycles, it.bottleneck) = (16.0, Bottleneck::Chain));
            let mut fixture = on(1).changed(|run| run.flags = Some(flags.into())).with(dot);
            fixture.advice().by_rule.iter().find(|it| *it.rule == RULE).unwrap().gain.unwrap().high_s
        };
        assert!(high_s("clang version 14.0.6 -O3 -march=znver3") > high_s("GNU C17 12.2.0 -O3 -march=znver3"));
    }

    #[test]
    fn spares_a_sparse_product_and_code_that_is_not_optimized() {
        let indexed = Stream { kind: StreamKind::Indirect, stride: None, ..stream(8, 0) };
        assert!(!on(1).with(read([stream(8, 0), indexed]).summing()).fires(&RULE));
        let unoptimized = on(1).changed(|run| run.flags = Some("GNU C17 12.2.0 -O0".into()));
        assert!(!unoptimized.with(read([stream(8, 0)]).summing()).fires(&RULE));
    }
}
