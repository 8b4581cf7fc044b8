//! The program is built without optimization or for a generic processor, or looks as if it were.

use super::prelude::*;
use crate::advice::FixKind;
use crate::advice::estimate::{Limit, MANY_THREADS};
use crate::advice::pace::{Change, LowEnd};
use crate::advice::usage::all_calls;
use crate::profile::facts::Bottleneck;
use crate::profile::toolchain::{Compiler, Flags};

const ENOUGH_LOOPS: usize = 10;
/// What is left of the cycles of arithmetic with fused multiply-adds, and without copies between registers.
const WITH_FUSED_OPERATIONS: f64 = 0.75;

pub(crate) static RULE: Rule = Rule {
    id: "build-flags",
    title: "Build flags",
    group: Group::Program,
    summary: "The program is built without optimization or for a generic processor, or looks as if it were.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Check the build flags",
        when: "The flags of the hottest code lack `-O2` or above, or name no processor; or GCC's `-O2` \
            keeps a loop scalar. Where no flags are recorded: most of the time in loops is in those that keep all \
            their variables on the stack; or ten or more loops are analysed, none is 70 % vectorized, and the scalar ones hold 95 % of their time and \
            20 % of the run.",
        why: "Without a target, a compiler keeps to the instructions that every processor of the family has: on x86, \
            128-bit vectors and no fused multiply-add. GCC vectorizes at `-O2` only from version 12, and then only the \
            easiest loops.",
        fix: "Rebuild with full optimization for the processor that runs the code, and profile again before changing \
            any source.",
        flags: &[Action::Target, Action::DebugInfo],
        gain: "Where loopbook has read the loop, worked out from the cycles and the bytes of an iteration after the \
            rebuild. Otherwise, at `-O0` or no level, 50 to 88 % of the time in loops, and 60 to 97 % where calls may be inlined; at a low level, 20 to 60 \
            %; and for a missing target up to 30 % of the time in scalar and narrow loops, or 10 % from eight \
            threads on. A core-bound loop that only GCC's `-O2` seems to keep scalar gains as if it were \
            vectorized.",
        risk: "Fused multiply-adds change the last digits.",
        check: "The vectorization ratio and the vector width of the hot loops rise.",
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let is_own = |row: &Row| context.library(row.subject).is_none() && !row.is_under_threaded();
    let loops: Vec<Row> = context.loops().filter(is_own).collect();
    let (flags, toolchain) = (hottest_flags(context), context.facts.toolchains.program());
    let rebuild = toolchain.propose("Rebuild with {}, and profile again.", Action::Target);
    let high = if context.has_threads(MANY_THREADS) { 0.1 } else { 0.3 };
    let part = |row: &Row, low, high| {
        Some((Some(row.subject), Estimate::Part { of_s: row.elapsed_s()?, low, high, what: "of the run" }))
    };
    let narrow_part = |row: &Row| {
        let estimate = for_the_processor(&RuleInput::new(context, row.subject), flags);
        estimate.map(|estimate| (Some(row.subject), estimate)).or_else(|| part(row, 0.0, high))
    };
    let narrow_parts = || loops.iter().filter(|row| is_narrow(row)).filter_map(narrow_part).collect();
    let held_back = || loops.iter().map(|row| RuleInput::new(context, row.subject)).filter(needs_only_the_vectorizer);
    let shows_in_code = flags.optimized.is_none() && are_unoptimized(context, &loops);

    let (wording, confidence, parts) = if flags.optimized == Some(false) || shows_in_code {
        let level = flags.level.map_or(text!("without `-O2` or above"), |level| text!("with {}", code(level)));
        let sign = shows_in_code.then(|| text!(": its loops keep all their variables on the stack"));
        let wording = Wording {
            headline: "Built without full optimization".into(),
            observation: text!("The hottest code was compiled {}{}.", level.clone(), sign),
            urgent: text!(
                "The code was compiled {}, so rebuild it and profile again before changing any source.",
                level
            ),
            action: rebuild,
            ..Wording::default()
        };
        // Without loops, as in a comparison, the functions stand for them. So do those that would be inlined.
        let has_no_loop = |row: &Row| context.report[context.report.function_of(row.subject)].loops.is_empty();
        let is_unoptimized = flags.level.is_none_or(|level| level == "-O0");
        let functions =
            context.functions().filter(is_own).filter(|row| loops.is_empty() || (is_unoptimized && has_no_loop(row)));
        let gain = |row: Row| {
            let (low, high) = match is_unoptimized {
                true if calls_own_code(context, row) || (!loops.is_empty() && has_no_loop(&row)) => (0.6, 0.97),
                true => (0.5, 0.88),
                false => (0.2, 0.6),
            };
            let estimate = optimized(&RuleInput::new(context, row.subject), is_unoptimized);
            estimate.map(|estimate| (Some(row.subject), estimate)).or_else(|| part(&row, low, high))
        };
        (wording, Confidence::High, loops.iter().copied().chain(functions).filter_map(gain).collect())
    } else if flags.targeted == Some(false) {
        let target =
            flags.target.map_or("with no flag that names a processor".into(), |target| text!("with {}", code(target)));
        let wording = Wording {
            headline: "Built for a generic processor".into(),
            observation: text!(
                "The hottest code was compiled {}, so it cannot use this processor's newer instructions.",
                target
            ),
            action: rebuild,
            ..Wording::default()
        };
        // That a flag is missing does not show that it would pay.
        (wording, Confidence::Low, narrow_parts())
    } else if flags.level == Some("-O2") && held_back().next().is_some() {
        let wording = Wording {
            headline: "Built without the full vectorizer".into(),
            observation: text!("The hottest code was compiled with `-O2`, at which GCC leaves most loops scalar."),
            action: rebuild,
            ..Wording::default()
        };
        (wording, Confidence::Medium, held_back().map(|it| (Some(it.row.subject), it.if_vectorized())).collect())
    } else {
        let observation = all_scalar(context).filter(|_| !flags.are_recorded())?;
        let wording = Wording {
            headline: "The vectorizer may be off".into(),
            observation,
            action: toolchain.propose("Check that the build uses {}.", Action::Target),
            next: toolchain.propose("With {} the report can show the flags.", Action::DebugInfo),
            ..Wording::default()
        };
        (wording, Confidence::Low, narrow_parts())
    };
    Some(Diagnosis { wording, confidence, parts })
}

/// Clang and rustc record no flags unless they are asked to.
fn are_unoptimized(context: RunContext, loops: &[Row]) -> bool {
    let is_unoptimized =
        |row: &Row| ReadLoop::of(&RuleInput::new(context, row.subject)).is_some_and(|it| it.facts.unoptimized);
    total_coverage(loops.iter().copied().filter(is_unoptimized)) > total_coverage(loops.iter().copied()) / 2.0
}

/// The samples show calls that an optimized build may inline.
fn calls_own_code(context: RunContext, row: Row) -> bool {
    all_calls(row).any(|call| context.library(call.function).is_none())
}

/// What full optimization gives a loop whose code has been read, unless it calls functions that would be inlined.
fn optimized(input: &RuleInput, is_unoptimized: bool) -> Option<Estimate> {
    let it = ReadLoop::innermost(input).filter(|it| it.facts.calls.is_empty())?;
    if !is_unoptimized {
        return input.change_by(FixKind::Flags).filter(|_| it.can_vectorize()).map(Estimate::Change);
    }
    // A count of cycles misses much of what it costs to pass every variable through the stack.
    Some(Estimate::Change(Change { low_end: LowEnd::AtLeast(2.0), ..it.change(it.cost(), it.optimized()) }))
}

/// What a target gives a loop that is optimized for a generic processor; `None` where the loop does not show it.
fn for_the_processor(input: &RuleInput, flags: Flags) -> Option<Estimate> {
    let is_held_back = flags.level == Some("-O2") && needs_only_the_vectorizer(input);
    let Some(it) = ReadLoop::innermost(input) else { return is_held_back.then(|| input.if_vectorized()) };
    let (now, figures) = (it.cost(), it.facts.figures);
    // Neither wider vectors nor fused operations are likely to shorten a chain.
    if figures.bottleneck == Bottleneck::Chain && !is_held_back {
        return Some(Estimate::Change(it.change(now, now)));
    }
    let widened = input.change_by(FixKind::Flags).filter(|_| is_held_back || !(input.is_scalar() || it.mixes_lanes()));
    let change = widened.unwrap_or(it.change(now, now).doubted(true));
    let is_fused = figures.flop >= 2.0 && figures.bottleneck != Bottleneck::Divider;
    let cycles = change.after.cycles * if is_fused { WITH_FUSED_OPERATIONS } else { 1.0 };
    // Where much else may be in the way, count on no more than the 256 bits that most compilers choose.
    let cycles = if change.low_end == LowEnd::NoGain { cycles.max(now.cycles / 2.0) } else { cycles };
    Some(Estimate::Change(Change { after: Cost { cycles, ..change.after }, ..change }))
}

/// Those of the program's hottest function that has any, or else those of the run.
fn hottest_flags(context: RunContext<'_>) -> Flags<'_> {
    let own = context.report.function_ids().filter(|&id| context.library(id).is_none());
    let recorded = own.filter_map(|id| {
        let flags = context.report[id].flags.as_deref()?;
        Some((flags, total_coverage(context.rows_of(id))))
    });
    let hottest = recorded.filter(|&(_, coverage)| coverage > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
    let of_function = hottest.map(|(flags, _)| Flags::parse(flags)).filter(Flags::are_recorded);
    of_function.unwrap_or_else(|| Flags::of_run(context.run))
}

fn is_narrow(row: &Row) -> bool {
    row.analysis().is_some_and(|analysis| {
        analysis.vectorization_ratio.is_some_and(|ratio| ratio < SCALAR_BELOW)
            || analysis.vector_length_use.is_some_and(|width| width <= NARROW_UP_TO)
    })
}

/// At `-O2`, GCC vectorizes only the easiest loops. Nothing else is in the way of this one, and it is
/// core-bound or its footprint is known.
fn needs_only_the_vectorizer(input: &RuleInput) -> bool {
    let Analysis { calls, recurrence_cycles, cycles, .. } = *input.analysis;
    input.toolchain.compiler == Some(Compiler::Gcc)
        && input.code().is_some_and(|code| !code.has_inner_loops())
        && input.is_scalar()
        && input.is_contiguous()
        && !input.is_branchy()
        && ReadLoop::of(input).is_none_or(|it| it.facts.reductions.iter().all(|sum| !sum.float))
        && calls.is_none_or(|calls| calls == 0.0)
        && recurrence_cycles.zip(cycles).is_none_or(|(chain, cycles)| chain <= 1.0 || chain < cycles / 2.0)
        && (matches!(input.limit(), Limit::Core { .. })
            || ReadLoop::of(input).is_some_and(|it| it.footprint().is_some()))
}

/// Says so if nothing at all is vectorized.
fn all_scalar(context: RunContext) -> Option<Text> {
    let own = context.loops().filter(|row| context.library(row.subject).is_none());
    let analysed: Vec<(f64, f64)> =
        own.filter_map(|row| Some((row.analysis()?.vectorization_ratio?, context.cost_s(row)))).collect();
    let best = analysed.iter().map(|&(ratio, _)| ratio).reduce(f64::max)?;
    let time_below = |limit: f64| analysed.iter().filter(|&&(ratio, _)| ratio < limit).map(|(_, s)| s).sum::<f64>();
    let scalar_s = time_below(SCALAR_BELOW);
    let is_suspect = analysed.len() >= ENOUGH_LOOPS
        && best < VECTORIZED_FROM
        && scalar_s >= 0.95 * time_below(VECTORIZED_FROM)
        && scalar_s >= context.part_of_run_s(0.2);
    is_suspect.then(|| {
        text!(
            "None of the {} analysed is more than {} vectorized, and the report does not show the flags.",
            counted(analysed.len(), "loop"),
            percent(best.round())
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_flags_that_lack_a_level_or_a_target() {
        let built = |flags: &str| on(1).changed(|run| run.flags = Some(flags.into())).with(scalar());
        assert_eq!(built("GNU C17 12.2.0 -march=znver3 -g -O0").gain(&RULE), "20.0 to 35.2 s");
        assert_eq!(built("GNU C17 12.2.0 -march=znver3 -g -O1").gain(&RULE), "8.0 to 24.0 s");
        assert_eq!(built("GNU C17 12.2.0 -march=x86-64 -g -O3").gain(&RULE), "up to 12.0 s");
        assert!(!built("GNU C17 12.2.0 -march=znver3 -g -O3").fires(&RULE));
        assert!(!built("GNU C17 12.2.0").fires(&RULE));
    }

    #[test]
    fn the_machine_code_shows_a_missing_level_where_no_flags_are_recorded() {
        let built = |unoptimized| on(1).with(read([stream(8, 0)]).facts(|it| it.unoptimized = unoptimized));
        assert_says(&built(true).words(&RULE), &["without -O2 or above", "variables on the stack"]);
        assert!(!built(false).fires(&RULE));
        assert!(!built(true).changed(|run| run.flags = Some("GNU C17 12.2.0 -march=znver3 -O3".into())).fires(&RULE));
    }

    #[test]
    fn a_missing_target_promises_a_gain_only_where_the_loop_shows_one() {
        let built = |spec| on(1).changed(|run| run.flags = Some("GNU C17 12.2.0 -g -O2".into())).with(spec);
        let dense = || scalar().contiguous().work(32.0, 8.0, 8.0);
        assert_eq!(built(dense()).gain(&RULE), "25.5 to 35.0 s");
        assert_eq!(built(dense().strides(1.0, 1.0, 0.0, 0.0)).gain(&RULE), "up to 12.0 s");
        assert_eq!(built(dense()).advice().plan.items[0].confidence, Confidence::Low);
    }

    #[test]
    fn vectors_that_hold_a_complex_number_are_not_taken_to_get_wider() {
        let gain = |text: &str| {
            let mut spec = read([stream(8, 0)]).vector(100.0, 25.0, 4.0).work(32.0, 8.0, 8.0);
            spec.code.listing.assembly[0].text = text.into();
            let spec = spec.facts(|it| (it.unroll, it.figures.flop) = (Some(2), 12.0));
            let advice = on(1).changed(|run| run.flags = Some("GNU C17 12.2.0 -g -O3".into())).with(spec).advice();
            advice.by_rule.iter().find(|it| *it.rule == RULE).unwrap().gain.unwrap()
        };
        assert!(gain("mulpd xmm0, xmm1").high_s > 20.0);
        assert_eq!(gain("shufpd xmm0, xmm0, 1").text().to_string(), "up to 10.0 s");
    }

    #[test]
    fn a_target_alone_does_not_turn_gccs_vectorizer_on() {
        let built = |spec| on(1).changed(|run| run.flags = Some("GNU C17 12.2.0 -march=znver3 -O2".into())).with(spec);
        assert_says(
            &built(scalar().contiguous().work(32.0, 8.0, 8.0)).words(&RULE),
            &["leaves most loops scalar", "-O3"],
        );
        assert!(!built(packed()).fires(&RULE));
    }

    #[test]
    fn asks_when_nothing_is_vectorized_and_no_flags_are_known() {
        let scalars = || (0..10).fold(on(1), |fixture, _| fixture.with(lasting(5.0).vector(0.0, 25.0, 4.0)));
        assert_says(&scalars().words(&RULE), &["None of the 10 loops"]);
        assert!(!scalars().with(packed()).fires(&RULE));
    }
}
