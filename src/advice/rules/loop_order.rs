//! The inner loop crosses the rows of an array, and an outer loop runs along them.

use super::prelude::*;
use super::{
    address_arithmetic, branchy_loop, dependency_bound, division_bound, errno_check, fixed_stride, irregular_access,
    repeated_divisor, runtime_stride, serial_sum, struct_gather,
};
use crate::advice::fix::TILE_SIDES;
use crate::advice::machine::{LINE_BYTES, Subscript, Walk, traffic};
use crate::profile::facts::Call;

pub(crate) static RULE: Rule = Rule {
    id: "loop-order",
    title: "Loops in the wrong order",
    group: Group::Loop,
    summary: "The inner loop crosses the rows of an array, and an outer loop runs along them.",
    examples: fixed_stride::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Reorder the loops",
        when: "The loop steps through an array by a cache line or more, and a loop around it steps through the same \
            array by a few elements.",
        why: "Each access fetches 64 bytes for one element, the prefetcher does not follow long steps, and the \
            elements cannot be loaded as a vector.",
        fix: "Swap the two loops. If that would send another array across its rows, as in a transpose, work through \
            both loops in tiles. Where the source shows a dependence that forbids both, transpose the array.",
        gain: GAIN_FROM_CYCLES,
        risk: "Loops may be reordered only if no iteration needs a result that then comes later.",
        check: "After a swap or a transposition the streams are contiguous; after tiling, only the time falls.",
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
            unlocks: &[errno_check::RULE.id, serial_sum::RULE.id, repeated_divisor::RULE.id, division_bound::RULE.id],
        },
        confidence: Confidence::Medium,
        columns: &[&STRIDE_FIXED, &STRIDE_UNKNOWN, &CYCLES],
        sweeping: true,
        test,
        word,
    }),
};

/// An outer loop that steps no further runs along a row, be it of small structs.
const ALONG_A_ROW_BYTES: f64 = 4.0 * LINE_BYTES;
/// Lines that lie a multiple of this apart compete for one set of the L1 cache.
const SET_BYTES: f64 = 4096.0;
/// What it takes to fetch a line from the L2 cache, with the lookup of its page.
const FROM_L2_CYCLES: f64 = 4.0;
/// What an addition must wait for the one before.
const SUM_CYCLES: f64 = 2.0;
/// Calls that a compiler makes for a statement or an operator of the source.
const IN_LINE: [&str; 3] = ["memset", "memcpy", "sqrt"];

/// The outer loop to bring inside.
struct Swap<'a> {
    walks: Vec<Walk<'a>>,
    /// A position in the outer steps.
    outer: usize,
}

impl<'a> Swap<'a> {
    fn best(it: ReadLoop<'a>) -> Option<Self> {
        let walks = it.walks();
        let levels = 0..walks.iter().map(|walk| walk.outer_steps.len()).min()?;
        let bytes = |outer: usize| traffic(&walks, |walk| walk.outer_steps[outer]).bytes;
        let helpful = levels.filter(|&outer| walks.iter().any(|walk| is_mended(walk, outer)));
        let outer = helpful.min_by(|&a, &b| bytes(a).total_cmp(&bytes(b)))?;
        Some(Self { walks, outer })
    }

    fn mended(&self) -> Vec<&Walk<'a>> {
        self.walks.iter().filter(|walk| is_mended(walk, self.outer)).collect()
    }

    /// A swap would only move the fault to another array.
    fn needs_tiles(&self) -> bool {
        let is_spoilt = |walk: &Walk| {
            walk.outer_steps[self.outer] > Some(ALONG_A_ROW_BYTES) && walk.step.is_some_and(|step| step < LINE_BYTES)
        };
        self.walks.iter().any(is_spoilt)
    }

    /// The outer loop makes calls between the passes, or each pass fills the same buffer. A swap would break that.
    fn is_barred(&self, it: ReadLoop) -> bool {
        let context = it.input.context;
        let mut outer = it.code.parent.into_iter().flat_map(|id| context.outwards(id)).take(self.outer + 1);
        let is_refilled = |walk: &Walk| {
            walk.stream.stores
                && !walk.stream.loads
                && walk.step > Some(0.0)
                && walk.outer_steps[self.outer] == Some(0.0)
        };
        let is_work =
            |call: &Call| call.name.as_deref().is_none_or(|name| !IN_LINE.iter().any(|it| name.starts_with(it)));
        self.walks.iter().any(is_refilled)
            || outer.any(|id| context.report[id].facts.iter().flat_map(|facts| &facts.calls).any(is_work))
    }

    /// After the swap, each iteration adds to the same element.
    fn leaves_a_sum(&self) -> bool {
        let is_summed =
            |walk: &Walk| walk.stream.stores && walk.stream.loads && walk.outer_steps[self.outer] == Some(0.0);
        self.walks.iter().any(is_summed)
    }

    /// The cycles that the crossing accesses take, if the lines of one pass are still in a core's own caches when the
    /// next pass needs them.
    fn cycles_from_kept_lines(&self, it: ReadLoop) -> Option<f64> {
        let (caches, trips) = (it.caches()?, it.trips()?);
        let room = |walk: &Walk| {
            // A line that serves only two passes has to be fetched for every other access.
            walk.outer_steps[0].filter(|&step| step < LINE_BYTES / 2.0)?;
            let step = walk.step.filter(|step| step % SET_BYTES > 0.0)?;
            // Lines that lie a multiple of a power of two apart use only a part of the cache's sets.
            Some(trips * LINE_BYTES.max(f64::from(1 << (step as u64).trailing_zeros())))
        };
        let crossing = self.walks.iter().filter(|walk| walk.step >= Some(LINE_BYTES));
        let bytes = crossing.clone().map(room).sum::<Option<f64>>()?;
        let fits = |cache_bytes: u64| bytes <= cache_bytes as f64;
        match caches.l1_bytes.is_some_and(fits) {
            true => Some(0.0),
            false => fits(caches.l2_bytes).then_some(FROM_L2_CYCLES * crossing.count() as f64),
        }
    }
}

/// The loop crosses its rows, and that outer loop runs along them.
pub(super) fn is_mended(walk: &Walk, outer: usize) -> bool {
    let steps = walk.step.zip(walk.outer_steps[outer]);
    steps
        .is_some_and(|(inner, outer)| inner >= LINE_BYTES && outer > 0.0 && outer <= ALONG_A_ROW_BYTES.min(inner / 2.0))
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::innermost(input)?;
    let swap = Swap::best(it)?;
    // What a swap sets in motion is used again in each pass, and so comes from a near cache.
    let shorter = |walk: &Walk| walk.step.zip(walk.outer_steps[swap.outer]).map(|(inner, outer)| inner.min(outer));
    let (now, best) = (it.cost(), traffic(&swap.walks, |walk| shorter(walk).or(walk.step)));
    let is_forbidden = it.array_against_swap(swap.outer + 1).is_some();
    let after = match (is_forbidden || swap.needs_tiles() || swap.is_barred(it), swap.leaves_a_sum()) {
        (true, _) => Cost { cycles: now.cycles, ..best },
        (_, true) => Cost { cycles: now.cycles.max(SUM_CYCLES), ..best },
        _ => Cost { cycles: it.vectorized().cycles, ..best },
    };
    let before = swap.cycles_from_kept_lines(it).map_or(now, |cycles| Cost { cycles: now.cycles.max(cycles), ..best });
    match is_forbidden {
        // Even without a gain, this keeps the rules that it replaces from asking for the swap.
        true => Some(Estimate::Change(it.change(before, after).doubted(true))),
        false => Estimate::of_change(it.change(before, after)),
    }
}

fn word(input: &RuleInput) -> Wording {
    let Some((it, swap)) = ReadLoop::of(input).and_then(|it| Some((it, Swap::best(it)?))) else {
        return Wording::default();
    };
    let (mended, inner, outer) = (swap.mended(), it.loop_at(0), it.loop_at(swap.outer + 1));
    let step = |step: Option<f64>| match step.filter(|step| step.is_finite()) {
        Some(bytes) => text!("{} bytes", text::number::grouped(bytes as usize)),
        None => "a whole row".into(),
    };
    let observation = text!(
        "{} walks {}{} by {} at a step, and {} walks {} by {}.",
        input.it(),
        it.arrays(&mended, Subscript::AcrossRows),
        it.on_lines(mended.iter().map(|walk| walk.stream.instruction)),
        step(mended[0].step),
        outer.clone(),
        if mended.len() == 1 { "it" } else { "them" },
        step(mended[0].outer_steps[swap.outer]),
    );
    if let Some(array) = it.array_against_swap(swap.outer + 1) {
        let reason =
            text!("The loops cannot be swapped, since {} hands {} on from one iteration to another.", outer, array);
        let words = text!(
            "Let {} read a transposed copy of {}, and write to both.",
            inner,
            it.arrays(&mended, Subscript::AcrossRows)
        );
        return Wording {
            observation: sentences([observation, reason]),
            action: propose(&[StructOfArrays], words),
            examples: Some(&[]),
            risk: Some("The copy takes as much memory again, and its writes cross the rows."),
            ..Wording::default()
        };
    }
    if swap.needs_tiles() {
        let side = TILE_SIDES[0];
        return Wording {
            observation: sentences([observation, "A swap would send another array across its rows.".into()]),
            action: propose(&[Tile], text!("Run {} and {} in tiles of {} by {}.", inner, outer, side, side)),
            next: "The best size of tile depends on the cache, so time a few.".into(),
            examples: Some(fixed_stride::TILING),
            ..Wording::default()
        };
    }
    if swap.is_barred(it) {
        let rows = amount((2.0 * LINE_BYTES / mended[0].used_bytes()).ceil());
        let words =
            text!("Handle {} iterations of {} in each pass of {}, with a buffer that is as wide.", rows, outer, inner);
        return Wording {
            observation: sentences([
                observation,
                "The outer loop does other work between the passes, so they cannot be swapped.".into(),
            ]),
            action: propose(&[Tile], words),
            ..Wording::default()
        };
    }
    let sum = "The inner loop then adds to one element, so keep that in a variable with partial sums.";
    let sums = "What it sums for each pass then needs an array, unless all goes into one total.";
    Wording {
        observation,
        action: in_order([
            propose(&[Interchange], text!("Swap {} with {}.", inner, outer)),
            (!it.facts.reductions.is_empty()).then(|| sums.into()).into(),
        ]),
        next: in_order([swap.leaves_a_sum().then(|| sum.into()).into(), it.turn_vectorizer_on()]),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::facts::Stream;
    use crate::profile::{CacheSizes, Observed, Sampling, Trips};

    #[test]
    fn names_the_arrays_the_steps_and_the_loops_to_swap() {
        let by_columns = read([stream(11_264, 8), stream(0, 8)]).source("s += top[i * ld + x] * rate[x];");
        assert_says(
            &on(1).with(by_columns).words(&RULE),
            &["walks top on line 11 by 11,264 bytes at a step", "it by 8 bytes", "Swap the loop on line 10 with"],
        );
    }

    #[test]
    fn a_swap_that_the_source_forbids_is_neither_proposed_nor_counted_on() {
        let fixture = |body| on(1).with_nest(read([stream(4096, 8)]), body);
        assert_says(&fixture("a[i][j] = a[i - 1][j];").words(&RULE), &["Swap the loop on line 10 with"]);
        let skewed = || fixture("a[i][j] = a[i + 1][j - 1];");
        assert_says(&skewed().words(&RULE), &["cannot be swapped, since the loop on line 9 hands a on", "transposed"]);
        let fixes = skewed().advice().plan.items.into_iter().flat_map(|item| item.fixes);
        assert!(fixes.into_iter().all(|it| it.fix.kind != Interchange && it.gain.low_s == 0.0));
    }

    #[test]
    fn a_loop_is_known_by_the_line_of_its_closing_branch() {
        let hoisted = read([stream(4096, 8)]).facts(|it| it.closing_branch = BODY);
        assert_says(&on(1).with(hoisted).words(&RULE), &["Swap the loop on line 11 with"]);
    }

    #[test]
    fn a_transpose_gets_tiles_and_a_walk_along_rows_nothing() {
        for element in [4, 8] {
            let streams =
                [stream(4096, element), stream(element, 4096)].map(|it| Stream { element: element as u32, ..it });
            assert_says(&on(1).with(read(streams)).words(&RULE), &["tiles of 16 by 16"]);
        }
        assert!(!on(1).with(read([stream(8, 4096)])).fires(&RULE));
        assert!(!on(1).with(read([stream(4096, 0)])).fires(&RULE));
    }

    #[test]
    fn a_column_that_is_copied_to_a_buffer_gets_a_wider_buffer_and_no_swap() {
        let buffer = Stream { loads: false, stores: true, ..stream(8, 0) };
        let words = on(1).with(read([stream(4096, 8), buffer])).words(&RULE);
        assert_says(&words, &["cannot be swapped", "Handle 16 iterations of the loop around it"]);
    }

    #[test]
    fn promises_less_if_the_swap_leaves_a_sum_or_the_lines_stay_in_the_cache() {
        let high_s_along = |row_step, outer_step, trips| {
            let seen = Observed { trips: Some(Trips { typical: trips, most: trips }), ..Observed::default() };
            let spec = read([stream(9_600, row_step), Stream { stores: true, ..stream(8, outer_step) }]);
            let spec = spec.figures(|it| it.cycles = 2.0).sampled(|it| it.observed = Some(seen));
            let caches = Some(CacheSizes { l1_bytes: Some(32 << 10), l2_bytes: 1 << 20, last_bytes: 32 << 20 });
            let fixture = on(1).changed(|run| run.sampling = Some(Sampling { caches, ..Sampling::default() }.into()));
            fixture.with(spec).advice().plan.items[0].gain.high_s
        };
        let high_s = |outer_step, trips| high_s_along(8, outer_step, trips);
        assert_eq!(high_s_along(32, 0, 1_000), high_s_along(32, 0, 100_000));
        assert!(high_s(0, 1_000) < high_s(8, 1_000) && high_s(0, 1_000) < high_s(0, 100_000));
    }

    #[test]
    fn the_same_fault_in_many_functions_is_one_item() {
        let add = |fixture: Fixture, name| fixture.unlisted(name).with(read([stream(4096, 8)]));
        let items = ["advect", "expand", "reset"].into_iter().fold(on(1), add).advice().plan.items;
        assert_says(&items[0].title.to_string(), &["Reorder the loops in advect and 2 other functions"]);
    }

    #[test]
    fn comes_before_the_sum_that_it_unlocks_and_in_place_of_the_chain() {
        let column_sum = read([stream(4096, 8)]).summing();
        assert_eq!(on(1).with(column_sum).rules_on(crate::profile::LoopId(0)), [RULE.id, "serial-sum"]);
    }
}
