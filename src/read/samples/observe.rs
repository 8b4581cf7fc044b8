//! What the registers in a loop's samples say of its strides, its trip count and its data.

use std::collections::{BTreeMap, HashMap};

use super::pace::iteration_ns;
use super::replay::{Replay, Value, replay, signed};
use super::reservoir::{Kept, Reservoir};
use super::sharing::shared_lines;
use super::state::State;
use crate::binary::instruction::Instruction;
use crate::profile::facts::{Held, Location, LoopFacts, Step, Stream, StreamKind};
use crate::profile::{Footprint, Observed, ObservedStream, Trips};

/// Fewer samples than this support no figure.
pub(crate) const LEAST_SAMPLES: usize = 16;
const MOST_SAMPLES: usize = 600;
/// A value is stated if this share of the samples that show one agree.
const AGREEMENT: f64 = 0.8;
/// Addresses that lie this many times further apart than is usual belong to different arrays.
const GAP_BETWEEN_ARRAYS: u64 = 32;

/// `body` holds the loop's own instructions, in order of address, and `samples` are those that fell on them.
pub(crate) fn observe(
    facts: &LoopFacts,
    body: &[Instruction],
    is_innermost: bool,
    samples: &[&Kept],
    (reservoir, period_ns): (&Reservoir, u64),
) -> Option<Observed> {
    // Addresses mean something within one process only.
    let (process, _) = commonest(samples.iter().map(|sample| sample.process))?;
    let mut samples: Vec<&Kept> = samples.iter().copied().filter(|sample| sample.process == process).collect();
    let mut halvings = reservoir.halvings;
    while samples.len() > MOST_SAMPLES {
        halvings += 1;
        samples.retain(|sample| sample.luck >= halvings);
    }
    if samples.len() < LEAST_SAMPLES {
        return None;
    }
    let run = |(index, sample): (usize, &&Kept)| replay(body, sample.frame.address, &sample.state(), index as u64);
    let replays: Vec<Replay> = samples.iter().enumerate().map(run).collect();
    let shared = shared_lines(body, &samples, &replays, period_ns.saturating_mul(1 << halvings));
    let mut observed = Observed { samples: samples.len() as u32, shared_lines: shared, ..Observed::default() };
    if is_innermost {
        let arrays: Vec<_> = facts.streams.iter().map(|stream| arrays(stream, &replays)).collect();
        observed.trips = trips(&replays);
        observed.footprint = footprint(&facts.streams, &arrays);
        let stream = |(stream, arrays): (&Stream, &Option<Vec<_>>)| ObservedStream {
            instruction: stream.instruction,
            step: match stream.step {
                Step::Bytes(bytes) => Some(bytes),
                _ => agreed(replays.iter().filter_map(|replay| step(replay.accesses.get(&stream.instruction)?))),
            },
            outer_steps: stream.outer_steps.iter().map(|step| outer_step(step, &samples)).collect(),
            span_bytes: arrays.clone().map(covered),
        };
        observed.streams = facts.streams.iter().zip(&arrays).map(stream).collect();
        let pace = |trips: Trips| iteration_ns(&observed.streams, trips.typical, (&samples, &replays), period_ns);
        observed.iteration_ns = observed.trips.and_then(pace);
    }
    Some(observed)
}

fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}

fn agreed(values: impl Iterator<Item = i64>) -> Option<i64> {
    let values: Vec<i64> = values.collect();
    let (value, count) = commonest(values.iter().copied())?;
    (count >= LEAST_SAMPLES / 2 && count as f64 >= AGREEMENT * values.len() as f64).then_some(value)
}

fn step(visits: &[Value]) -> Option<i64> {
    visits.get(1)?.minus(visits[0]).known()
}

fn outer_step(step: &Step, samples: &[&Kept]) -> Option<i64> {
    match *step {
        Step::Bytes(bytes) => Some(bytes),
        Step::RunTime(Some(held)) => agreed(samples.iter().filter_map(|sample| read(held, &sample.state()))),
        _ => None,
    }
}

fn read(Held { location, factor, offset }: Held, state: &State) -> Option<i64> {
    let register = |number: u8| state.registers.get(usize::from(number)).copied();
    let value = match location {
        Location::Register(number) => signed(register(number)?),
        Location::Stack { base, offset, bytes: 4 } => {
            i32::from_le_bytes(state.read(register(base)?.checked_add_signed(offset)?)?).into()
        }
        Location::Stack { base, offset, .. } => {
            i64::from_le_bytes(state.read(register(base)?.checked_add_signed(offset)?)?)
        }
    };
    value.checked_mul(factor)?.checked_add(offset)
}

/// Samples fall evenly on a loop's iterations, so on average half of them are still to come.
fn trips(replays: &[Replay]) -> Option<Trips> {
    let left_at = |tests: &Vec<Value>| tests[0].known()?.checked_div(step(tests)?.checked_neg()?);
    // The exit that a counter decides is the one whose test comes nearer to zero in most samples.
    let mut by_exit: HashMap<u64, Vec<Option<i64>>> = HashMap::new();
    for (&exit, tests) in replays.iter().flat_map(|replay| &replay.exits) {
        // A test that never changes is not what ends the loop, and one that the sample split from its branch is unknown.
        if tests.len() == 2 && step(tests) != Some(0) {
            by_exit.entry(exit).or_default().push(left_at(tests).filter(|&left| left >= -1));
        }
    }
    let of_exit = |left: &Vec<Option<i64>>| {
        let known: Vec<u64> = left.iter().flatten().map(|&left| left.max(0) as u64).collect();
        let most = known.iter().max().filter(|_| known.len() >= LEAST_SAMPLES.max(left.len() / 4))? + 1;
        let mean = known.iter().map(|&left| left as f64).sum::<f64>() / known.len() as f64;
        // Where the mean is what loops of one length would give, the longest is the better estimate.
        let is_even = 2.0 * mean + 1.0 >= most as f64 * (1.0 - 2.0 / (known.len() as f64).sqrt());
        Some(Trips { typical: if is_even { most } else { (2.0 * mean + 1.0).round() as u64 }, most })
    };
    // If data decides one exit, the counter gives only a limit.
    by_exit
        .values()
        .map(of_exit)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .min_by_key(|trips| (trips.most, trips.typical))
}

/// The stretches of memory that a stream was seen in.
fn arrays(stream: &Stream, replays: &[Replay]) -> Option<Vec<(u64, u64)>> {
    let first = |replay: &Replay| Some(replay.accesses.get(&stream.instruction)?.first()?.known()? as u64);
    let mut addresses: Vec<u64> = replays.iter().filter_map(first).collect();
    addresses.sort_unstable();
    addresses.dedup();
    let mut gaps: Vec<u64> = addresses.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let usual = *gaps.get(gaps.len() / 2).filter(|_| addresses.len() >= LEAST_SAMPLES)?;
    let arrays = addresses.chunk_by(|before, after| after - before <= usual.saturating_mul(GAP_BETWEEN_ARRAYS));
    Some(arrays.map(|array| (array[0], array[array.len() - 1].saturating_add(stream.element.into()))).collect())
}

fn footprint(streams: &[Stream], arrays: &[Option<Vec<(u64, u64)>>]) -> Option<Footprint> {
    let bytes = covered(arrays.iter().flatten().flatten().copied().collect());
    let is_partial =
        streams.iter().zip(arrays).any(|(stream, seen)| seen.is_none() && stream.kind != StreamKind::Invariant);
    let moves = streams.iter().zip(arrays).any(|(stream, seen)| seen.is_some() && stream.kind != StreamKind::Invariant);
    moves.then_some(Footprint { bytes, is_partial })
}

/// The bytes that lie in any of the stretches.
fn covered(mut stretches: Vec<(u64, u64)>) -> u64 {
    stretches.sort_unstable();
    let add = |(bytes, reached): (u64, u64), (start, end): (u64, u64)| {
        (bytes + end.saturating_sub(start.max(reached)), end.max(reached))
    };
    stretches.into_iter().fold((0, 0), add).0
}
