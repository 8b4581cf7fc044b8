//! The loop takes a few fields from each struct of an array.

use super::prelude::*;
use super::{
    address_arithmetic, branchy_loop, dependency_bound, division_bound, errno_check, fixed_stride, irregular_access,
    loop_order, runtime_stride, serial_sum, struct_gather,
};
use crate::advice::machine::{Subscript, Walk, traffic};
use crate::advice::pace::Change;

pub(crate) static RULE: Rule = Rule {
    id: "array-of-structs",
    title: "An array of structs",
    group: Group::Loop,
    summary: "The loop takes a few fields from each struct of an array.",
    examples: struct_gather::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Keep one array for each field",
        when: "The loop steps through an array by a constant of more than one element and at most 1,024 bytes, and no \
            other order of the loops would mend that.",
        why: "The fields that the loop does not use come through the caches with the others, and a vector of one field \
            must be put together element by element. A SIMD directive alone can make such a loop slower.",
        fix: "Turn the array of structs into a struct of arrays, at least for the fields that the hot loops use.",
        gain: GAIN_FROM_CYCLES,
        risk: "Every user of the struct changes, and code that reads all fields of one element gets slower.",
        check: "The streams are contiguous, and the vectorization ratio rises.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause {
            replaces: &[
                fixed_stride::RULE.id,
                runtime_stride::RULE.id,
                struct_gather::RULE.id,
                irregular_access::RULE.id,
                dependency_bound::RULE.id,
                address_arithmetic::RULE.id,
                branchy_loop::RULE.id,
            ],
            unlocks: &[errno_check::RULE.id, serial_sum::RULE.id, division_bound::RULE.id],
        },
        confidence: Confidence::Medium,
        columns: &[&STRIDE_FIXED, &VECTORIZATION, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

/// A longer step is taken for a row of a matrix.
const LARGEST_STRUCT_BYTES: f64 = 1024.0;

fn is_of_structs(walk: &Walk) -> bool {
    let lengths = 2.0 * f64::from(walk.stream.element)..=LARGEST_STRUCT_BYTES;
    walk.stream.stride.and(walk.step).is_some_and(|step| lengths.contains(&step))
        && !(0..walk.outer_steps.len()).any(|outer| loop_order::is_mended(walk, outer))
}

/// Vector code may load whole structs and shuffle a few fields out of them. Its arithmetic then shows how few at most.
fn used_fields(it: ReadLoop, walk: &Walk) -> f64 {
    let (loaded, flop) = (walk.stream.fields.len().max(1) as f64, it.facts.figures.flop / it.unroll());
    if it.input.is_scalar() || flop == 0.0 { loaded } else { loaded.min(flop.ceil() + 1.0) }
}

/// Code that is vectorized already loses the instructions that put its vectors together.
fn unshuffled_cycles(it: ReadLoop) -> f64 {
    let (figures, cycles) = (it.facts.figures, it.vectorized().cycles);
    if it.input.is_scalar() || figures.flop == 0.0 {
        return cycles;
    }
    let arithmetic = figures.flop / it.lanes().min(it.unroll());
    cycles.min(it.cost_at(arithmetic.max(figures.divider_cycles).max(figures.recurrence_cycles)).cycles)
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input)?;
    let walks = it.walks();
    // Whole structs are copied as fast as arrays.
    walks.iter().find(|walk| is_of_structs(walk) && (input.computes() || !walk.stream.is_dense()))?;
    let packed_step = |walk: &Walk| {
        if is_of_structs(walk) { Some(used_fields(it, walk) * f64::from(walk.stream.element)) } else { walk.step }
    };
    // The fields that the loop does not use no longer take room in the caches.
    let steps = |step_of: &dyn Fn(&Walk) -> Option<f64>| {
        walks.iter().filter_map(step_of).filter(|it| it.is_finite()).sum::<f64>()
    };
    let left = steps(&packed_step) / steps(&|walk| walk.step);
    // Nor are the fields that it only reads written back.
    let written: f64 =
        walks.iter().filter(|walk| walk.stream.stores).filter_map(packed_step).filter(|it| it.is_finite()).sum();
    let only_read = (written - it.facts.figures.bytes_stored / it.unroll()).max(0.0);
    let packed = traffic(&walks, packed_step);
    let bytes = (packed.bytes - only_read).max(packed.bytes / 2.0);
    let change = it.change(it.cost(), Cost { cycles: unshuffled_cycles(it), bytes, ..packed });
    Estimate::of_change(Change { residence: [it.residence(1.0), it.residence(left)], ..change })
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let walks = it.walks();
    let structs: Vec<&Walk> = walks.iter().filter(|walk| is_of_structs(walk)).collect();
    let arrays = it.arrays(&structs, Subscript::OfStruct);
    let Some(widest) = structs.iter().max_by(|a, b| a.step.unwrap_or(0.0).total_cmp(&b.step.unwrap_or(0.0))) else {
        return Wording::default();
    };
    let (fields, are_alike) = (used_fields(it, widest), structs.iter().all(|walk| walk.step == widest.step));
    Wording {
        observation: text!(
            "{} uses {} of every {} bytes of {}{}{}, in {}. Vectors cannot be loaded straight from such a layout.",
            input.it(),
            amount(fields * f64::from(widest.stream.element)),
            widest.step.map(amount),
            if are_alike { "" } else { "the widest of " },
            arrays.clone(),
            it.on_lines(structs.iter().map(|walk| walk.stream.instruction)),
            counted(fields as usize, "field"),
        ),
        action: propose(&[StructOfArrays], text!("Split {} into one array for each field.", arrays)),
        next: it.turn_vectorizer_on(),
        futile: input.is_scalar().then(|| FutileIdea {
            idea: text!("A SIMD directive alone on {}", input.mention()),
            reason: "It would collect each field element by element, which can be slower than scalar code.".into(),
        }),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;

    fn bodies() -> Spec {
        read([Stream { fields: vec![0, 8, 16], ..stream(48, 0) }]).source("f += p[i].x / p[i].y / p[i].z;")
    }

    #[test]
    fn says_how_much_of_each_struct_is_used() {
        assert_says(&on(1).with(bodies()).words(&RULE), &["24 of every 48 bytes of p on line 11, in 3 fields"]);
        assert!(!on(1).with(read([stream(8, 0)])).fires(&RULE));
    }

    #[test]
    fn sees_through_vectors_that_load_whole_structs() {
        let whole = Stream { fields: (0..8).map(|field| 8 * field).collect(), ..stream(64, 0) };
        let shuffling = read([whole]).vector(70.0, 60.0, 1.5).facts(|it| (it.unroll, it.figures.flop) = (Some(4), 4.0));
        assert_says(&on(1).with(shuffling).words(&RULE), &["16 of every 64 bytes"]);
    }

    #[test]
    fn leads_a_loop_that_divides_and_sums_and_the_sum_follows() {
        let dividing = bodies().summing().figures(|it| (it.cycles, it.divider_cycles) = (64.0, 64.0));
        let advice = on(1).with(dividing).advice();
        let item = &advice.plan.items[0];
        assert_eq!((item.fixes[0].fix.kind, item.gain.text().to_string()), (StructOfArrays, "20.0 to 30.0 s".into()));
        assert!(item.alternatives[0].text.to_string().starts_with("Then keep partial sums"));
    }
}
