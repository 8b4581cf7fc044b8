//! The loop divides again and again by the same value.

use super::division_bound;
use super::prelude::*;
use crate::profile::InstructionClass;
use crate::profile::facts::Division;

pub(crate) static RULE: Rule = Rule {
    id: "repeated-divisor",
    title: "A divisor that does not change",
    group: Group::Loop,
    summary: "The loop divides again and again by the same value.",
    examples: division_bound::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Multiply by reciprocals",
        when: "The divider sets the pace of the loop, and a floating-point divisor stays the same throughout the loop, \
            or from one pass of the loop around it to the next.",
        why: "A division takes several times as long as a multiplication. The compiler may not replace one by the \
            other, since they round differently.",
        fix: "Compute the reciprocal before the loop. A divisor that repeats only across the outer loop needs an array \
            of reciprocals, which no flag makes.",
        flags: &[Action::Reciprocal],
        gain: GAIN_FROM_CYCLES,
        risk: "A product with a reciprocal can differ from the quotient in its last digit.",
        check: "The divider cycles fall below the cycles of an iteration.",
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause { replaces: &[], unlocks: &[division_bound::RULE.id] },
        confidence: Confidence::Medium,
        columns: &[&DIVIDER_CYCLES, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

/// Those whose divisor stays the same in a loop, where 0 is this one and 1 the one around it.
fn repeated_in<'a>(it: ReadLoop<'a>, levels: &'static [u32]) -> impl Iterator<Item = &'a Division> {
    let repeats = move |division: &&Division| division.unchanged_in.iter().any(|level| levels.contains(level));
    it.facts.divisions.iter().filter(|division| division.float).filter(repeats)
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input)?;
    let (repeated, figures) = (repeated_in(it, &[0, 1]).count(), it.facts.figures);
    if repeated == 0 || figures.divider_cycles < 0.8 * figures.cycles {
        return None;
    }
    // Square roots keep the divider busy too.
    let listed = it.code.listing.assembly.iter().filter(|it| it.class == Some(InstructionClass::Divide)).count();
    let left = 1.0 - repeated as f64 / listed.max(it.facts.divisions.len()) as f64;
    it.estimate(it.cost_at((left * figures.divider_cycles).max(it.issue_cycles()).max(figures.recurrence_cycles)))
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let is_fixed = repeated_in(it, &[0]).next().is_some();
    let (repeats, action) = if is_fixed {
        let words = text!("Compute each reciprocal before {}, and multiply by it.", it.loop_at(0));
        let flag = input.toolchain.propose("With {} the compiler may do so itself.", Action::Reciprocal);
        let named = it.divisors().map(|names| text!(" ({})", names));
        (text!("that does not change in the loop{}", named), in_order([propose(&[Reciprocal], words), flag]))
    } else {
        let words = text!("Fill an array with the reciprocals before {}, and multiply by those.", it.loop_at(1));
        (text!("that comes again in each pass of {}", it.loop_at(1)), propose(&[Reciprocal], words))
    };
    Wording {
        observation: text!(
            "{} keeps the divider busy for {} of its {} cycles, and divides{} by a value {}.",
            input.it(),
            amount(it.facts.figures.divider_cycles),
            amount(it.facts.figures.cycles),
            it.on_lines(repeated_in(it, if is_fixed { &[0] } else { &[1] }).map(|division| division.instruction)),
            repeats
        ),
        action,
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn offers_the_flag_only_for_a_divisor_that_is_fixed_in_the_loop_itself() {
        let dividing = |unchanged_in: &[u32]| {
            let division = Division { instruction: BODY, float: true, unchanged_in: unchanged_in.to_vec() };
            let spec = read([stream(8, 0)]).figures(|it| it.divider_cycles = it.cycles);
            on(1).with(spec.facts(|it| it.divisions = vec![division]))
        };
        assert_says(&dividing(&[0, 1]).words(&RULE), &["divides on line 11", "-freciprocal-math"]);
        let across = dividing(&[1]).words(&RULE);
        assert!(across.contains("Fill an array") && !across.contains("-freciprocal-math"));
        assert!(!dividing(&[]).fires(&RULE));
    }
}
