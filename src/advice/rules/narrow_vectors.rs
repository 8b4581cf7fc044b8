//! The loop is vectorized, but uses half of the vector width or less.

use super::prelude::*;
use super::{division_bound, fixed_stride, heavy_remainder, runtime_stride, streaming};
use crate::advice::estimate::Limit;

pub(crate) static RULE: Rule = Rule {
    id: "narrow-vectors",
    title: "Narrow vectors",
    group: Group::Loop,
    summary: "The loop is vectorized, but uses half of the vector width or less.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Use the full vector width",
        when: "The loop is at least 70 % vectorized, uses at most 55 % of the width, and has a static speedup of 1.5 \
            or more. It also stands beside a verdict on strides, streaming or remainders, unless the loop only copies; \
            and beside one on division, where loopbook has read the loop and it is not scalar.",
        why: "Without a target the compiler keeps to 128 bits, and with one it often prefers 256 bits to 512. Mixing \
            single and double precision halves the width too.",
        fix: "Build for the processor, then ask for its widest vectors, and time both.",
        flags: &[Action::Target, Action::Wide],
        gain: "Where loopbook has read the loop, worked out from its cycles at the full width. Otherwise the static \
            speedup for full vectorization, discounted by what is taken to limit the loop; below 0.5 FLOP per \
            byte that range starts at nothing, since the caches may set the pace.",
        risk: "It may gain nothing: Zen 1 and Zen 4 run their widest vectors in two halves, and Neoverse V1 computes \
            as fast with NEON as with SVE.",
        check: "The vector width rises, and the time falls with it.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Beside,
        confidence: Confidence::Medium,
        columns: &[&VECTOR_WIDTH, &VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: true,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let beside = [heavy_remainder::RULE.id, fixed_stride::RULE.id, runtime_stride::RULE.id, streaming::RULE.id];
    // A divider takes several lanes in little more than the time of one, so width pays whatever else is scalar.
    let divides_in_vectors =
        ReadLoop::of(input).is_some() && input.has_verdict(&[division_bound::RULE.id]) && !input.is_scalar();
    let is_narrow = (input.is_vectorized() || divides_in_vectors)
        && input.analysis.vector_length_use? <= NARROW_UP_TO
        && input.analysis.fully_vectorized_speedup? >= 1.5;
    let fits_beside = input.has_verdict(&beside) && !only_moves_data(input.analysis);
    (is_narrow && (input.verdict.is_none() || fits_beside || divides_in_vectors)).then(|| estimate(input))
}

/// Vector code that does little with each byte may be as fast as the caches allow already.
fn estimate(input: &RuleInput) -> Estimate {
    match input.if_vectorized_by(Flags) {
        Estimate::Discounted(bound, Limit::Undecided) if input.analysis.intensity().is_some() => {
            Estimate::Speedup(1.0, bound.min(2.0))
        }
        estimate => estimate,
    }
}

fn word(input: &RuleInput) -> Wording {
    let observation = text!(
        "{} is vectorized, but uses {} of the width of the widest register.",
        input.it(),
        input.analysis.vector_length_use.map(percent)
    );
    let flags = if input.toolchain.enabled.suits_cpu {
        input.toolchain.propose("The build suits this processor already, so add {}.", Action::Wide)
    } else {
        in_order([
            input.toolchain.propose("Build with {}.", Action::Target),
            input.toolchain.propose("If the width stays low, add {}.", Action::Wide),
        ])
    };
    let risk = Some(match input.toolchain.cpu.map(|cpu| cpu.name) {
        Some("znver1" | "znver4") => "It may gain nothing: this processor runs its widest vectors in two halves.",
        Some("neoverse-v1") => "It may gain nothing: this processor computes as fast with NEON as with SVE.",
        _ => "It may gain nothing, so time both builds.",
    });
    let one_precision = propose(&[SinglePrecision], "Keep to one precision in the loop, constants included.");
    if flags.is_empty() {
        let examples = Some(super::needless_doubles::RULE.examples);
        return Wording { observation, action: one_precision, examples, risk, ..Wording::default() };
    }
    Wording { observation, action: flags, next: one_precision, risk, ..Wording::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn stands_beside_the_divisions_of_a_loop_that_has_been_read() {
        let dividing = |ratio| {
            read([]).vector(ratio, 25.0, 4.0).with(|it| (it.divider_cycles, it.cycles) = (Some(16.0), Some(16.0)))
        };
        assert!(on(1).with(dividing(60.0)).fires(&RULE) && !on(1).with(dividing(0.0)).fires(&RULE));
    }

    #[test]
    fn fires_alone_or_beside_some_verdicts() {
        let narrow = || lasting(40.0).vector(100.0, 50.0, 2.0);
        let rules = |spec| on(1).with(spec).rules_on(crate::profile::LoopId(0));
        assert_eq!(rules(narrow()), [RULE.id]);
        assert_eq!(rules(narrow().contiguous().lines(7, 7)), ["streaming", RULE.id]);
        assert_eq!(rules(narrow().strides(0.0, 0.0, 0.0, 2.0)), ["struct-gather"]);
        assert_ne!(packed().verdict(), RULE.id);
    }

    #[test]
    fn speaks_of_the_processor_that_ran_and_of_the_flags_that_are_missing() {
        let built = |cpu: &str, flags: &str| {
            let mut fixture = on(1).with(lasting(40.0).vector(100.0, 50.0, 2.0));
            (fixture.report.stated.cpu, fixture.run().flags) = (Some(cpu.into()), Some(flags.into()));
            fixture
        };
        let generic = built("zen4", "GNU C17 -O3 -march=x86-64").words(&RULE);
        assert_says(&generic, &["Build with -march=znver4", "this processor runs"]);
        assert!(!generic.contains("Neoverse") && !generic.contains("clock"), "{generic}");
        assert_eq!(built("zen4", "GNU C17 -O3 -march=x86-64").example(&RULE), "");
        assert_says(&built("skx", "GNU C17 -O3 -march=native").words(&RULE), &["already, so add -mprefer", "clock"]);
        assert_says(&built("skx", "GNU C17 -O3 -march=haswell").words(&RULE), &["Build with -march=skylake-avx512"]);
        assert_says(built("skx", "GNU C17 -O3 -march=native -mprefer-vector-width=512").example(&RULE), &["0.9f"]);
        assert_says(built("graviton3", "GNU C17 -O3 -mcpu=neoverse-v1").example(&RULE), &["0.9f"]);
    }

    #[test]
    fn promises_nothing_to_a_loop_that_computes_little_and_warns_of_no_other_processor() {
        let fixture = || on(1).with(lasting(40.0).vector(100.0, 50.0, 2.0).work(24.0, 64.0, 32.0));
        assert_eq!(fixture().gain(&RULE), "up to 20.0 s");
        assert!(!fixture().words(&RULE).contains("Zen"));
    }

    #[test]
    fn is_no_alternative_to_dropping_a_copy() {
        let copy = lasting(40.0).vector(100.0, 50.0, 2.0).contiguous().lines(7, 7).work(0.0, 32.0, 32.0);
        assert_eq!(on(1).with(copy).rules_on(crate::profile::LoopId(0)), ["streaming"]);
    }
}
