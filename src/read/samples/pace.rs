//! How long an iteration takes, from how far a thread has come through an array between two of its samples.

use std::collections::HashMap;

use super::replay::Replay;
use super::reservoir::Kept;
use crate::profile::ObservedStream;
use crate::support::median;

const LEAST_PAIRS: usize = 12;
/// Between samples that lie further apart, the thread may have been elsewhere.
const MOST_PERIODS_APART: f64 = 2.5;
/// A thread that gets further through its sweep from one sample to the next may as well have begun it again.
const MOST_OF_SWEEP: f64 = 0.125;
/// So many pairs must lie within this factor of the median.
const AGREEMENT: (f64, f64) = (0.6, 1.5);

/// How a stream moves through memory, in bytes.
#[derive(Clone, Copy)]
struct Sweep {
    step: i64,
    /// From one entry of the loop to the next.
    outer_step: i64,
    trips: i64,
    span: i64,
}

impl Sweep {
    /// `None` unless the loop and the one around it move forward, and all further out start again or move on by more.
    fn of(stream: &ObservedStream, trips: u64) -> Option<Self> {
        let steps: Vec<i64> = stream.outer_steps.iter().copied().collect::<Option<_>>()?;
        let (outer_step, further) = steps.split_first().map_or((0, &[][..]), |(&first, rest)| (first, rest));
        let (step, trips) = (stream.step.filter(|&step| step > 0)?, i64::try_from(trips).ok()?);
        let span = match outer_step {
            0 => step.checked_mul(trips)?,
            _ => further.iter().copied().filter(|&it| it != 0).fold(i64::try_from(stream.span_bytes?).ok()?, i64::min),
        };
        (outer_step >= 0 && span > outer_step).then_some(Self { step, outer_step, trips, span })
    }

    /// The iterations that lead from one address to another that lies `distance` further.
    fn iterations(self, distance: i64) -> Option<f64> {
        let Self { step, outer_step, trips, span } = self;
        let (passes, of_sweep) = match outer_step {
            0 => (0, distance as f64 / span as f64),
            // The loop crosses the rows, so the passes show in the place within a row.
            _ if outer_step < step => {
                let along = distance.rem_euclid(step);
                (along / outer_step, along as f64 / step.min(span / trips.max(1)).max(1) as f64)
            }
            _ => (distance.div_euclid(outer_step), distance as f64 / span as f64),
        };
        let iterations =
            passes as f64 * trips as f64 + (distance as f64 - passes as f64 * outer_step as f64) / step as f64;
        (iterations > 0.0 && (0.0..=MOST_OF_SWEEP).contains(&of_sweep)).then_some(iterations)
    }
}

/// For an iteration of the machine code. `samples` are in order of time, each with its replay.
pub(super) fn iteration_ns(
    streams: &[ObservedStream],
    trips: u64,
    (samples, replays): (&[&Kept], &[Replay]),
    period_ns: u64,
) -> Option<f64> {
    streams.iter().find_map(|stream| {
        let seen = samples.iter().zip(replays).filter_map(|(sample, replay)| {
            Some((sample.track, sample.elapsed_ns, replay.accesses.get(&stream.instruction)?.first()?.known()?))
        });
        agreed_ns(Sweep::of(stream, trips)?, seen, period_ns)
    })
}

/// `seen` has the thread, the time and the address of each sample.
fn agreed_ns(sweep: Sweep, seen: impl Iterator<Item = (usize, u64, i64)>, period_ns: u64) -> Option<f64> {
    let mut last = HashMap::new();
    let pairs = seen.filter_map(|(track, time_ns, address)| {
        let (earlier_ns, from) = last.insert(track, (time_ns, address))?;
        let apart_ns = time_ns.checked_sub(earlier_ns)? as f64;
        let each_ns = || Some(apart_ns / sweep.iterations(address.checked_sub(from)?)?);
        (apart_ns > 0.0 && apart_ns <= MOST_PERIODS_APART * period_ns as f64).then(each_ns)
    });
    let pairs: Vec<Option<f64>> = pairs.collect();
    let middle = median(pairs.iter().flatten().copied())?;
    let near =
        pairs.iter().flatten().filter(|&&ns| (middle / AGREEMENT.1..=middle * AGREEMENT.1).contains(&ns)).count();
    (near >= LEAST_PAIRS && near as f64 >= AGREEMENT.0 * pairs.len() as f64).then_some(middle)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD_NS: u64 = 1_000_000;

    /// Samples a nest of 1,000 by 1,000 iterations that is run again and again.
    fn sampled(step: i64, outer_step: i64, each_ns: u64) -> Option<f64> {
        let seen = (0..200).map(|sample| {
            let done = (sample * PERIOD_NS / each_ns % 1_000_000) as i64;
            (0, sample * PERIOD_NS, done % 1_000 * step + done / 1_000 * outer_step)
        });
        agreed_ns(Sweep { step, outer_step, trips: 1_000, span: 8_000_000 }, seen, PERIOD_NS).map(f64::round)
    }

    #[test]
    fn follows_a_sweep_along_rows_or_across_them() {
        assert_eq!([sampled(8, 8_000, 23), sampled(8_000, 8, 23)], [Some(23.0); 2]);
    }

    #[test]
    fn states_nothing_of_a_sweep_that_is_over_in_a_few_samples() {
        assert_eq!([sampled(8, 8_000, 3), sampled(8_000, 8, 3)], [None; 2]);
    }
}
