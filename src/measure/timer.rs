//! Warms variants up, and times them in turn.

use std::time::Instant;

use super::stats::Median;
use super::timings::VariantTiming;
use super::workload::Workload;

/// The fewest samples of each variant.
pub(crate) const LEAST_SAMPLES: usize = 11;
/// A variant runs at least this long, and at least twice, before it is timed.
pub(crate) const WARM_UP_S: f64 = 0.02;
/// A sample repeats the call until it lasts this long.
const LEAST_SAMPLE_S: f64 = 0.001;
/// What a repeated sample aims at, to stay above the least.
pub(crate) const SAMPLE_S: f64 = 1.25 * LEAST_SAMPLE_S;

/// A variant that is ready to be sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warm {
    variant: usize,
    calls: u32,
    /// What one sample takes, restoring included.
    pub sample_s: f64,
}

/// Warms up a variant that has been called `called` times on these threads, and finds how many calls make a sample.
pub(crate) fn warm_up(workload: &mut Workload, variant: usize, mut called: u32) -> Warm {
    let start = Instant::now();
    let mut calls = 1u32;
    loop {
        let sample_start = Instant::now();
        let seconds = workload.time(variant, calls).as_secs_f64();
        called = called.saturating_add(calls);
        if seconds < LEAST_SAMPLE_S {
            calls = (f64::from(calls) * (SAMPLE_S / seconds).min(100.0)).ceil() as u32;
        } else if called >= 2 && start.elapsed().as_secs_f64() >= WARM_UP_S {
            return Warm { variant, calls, sample_s: sample_start.elapsed().as_secs_f64() };
        }
    }
}

/// Times the variants forwards, then backwards, and so on, so that a drift in the machine's speed falls on all alike.
pub(crate) fn interleaved(workload: &mut Workload, variants: &[Warm], samples: usize) -> Vec<VariantTiming> {
    let mut seconds = vec![Vec::with_capacity(samples); variants.len()];
    let mut order: Vec<usize> = (0..variants.len()).collect();
    for _ in 0..samples {
        for &index in &order {
            let Warm { variant, calls, .. } = variants[index];
            seconds[index].push(workload.time(variant, calls).as_secs_f64() / f64::from(calls));
        }
        order.reverse();
    }

    let counted = |amount: f64| (amount > 0.0).then_some(amount);
    let summarize = |(warm, times): (&Warm, &Vec<f64>)| {
        let prepared = &workload.prepared_variants()[warm.variant];
        Some(VariantTiming {
            speedup: Median::of_ratios(&seconds[0], times).filter(|_| warm.variant > 0),
            bytes: counted(prepared.work.bytes),
            flops: counted(prepared.work.flops),
            conversion_s: prepared.conversion.and_then(|time| counted(time.as_secs_f64())),
            ..VariantTiming::from_samples(prepared.name, times)?
        })
    };
    variants.iter().zip(&seconds).filter_map(summarize).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::measure::workload::Work;

    #[test]
    fn variants_take_turns_in_alternating_order_each_on_restored_inputs() {
        let log = Arc::new(Mutex::new(String::new()));
        let note = |letter| move |log: &mut Arc<Mutex<String>>| log.lock().unwrap().push(letter);
        let mut workload = Workload::on(log.clone(), note('.'), |_| Vec::new())
            .variant("a", Work { bytes: 8.0, flops: 0.0 }, note('A'))
            .variant("b", Work::default(), note('B'))
            .finish();
        let warm = [Warm { variant: 0, calls: 1, sample_s: 0.0 }, Warm { variant: 1, calls: 2, sample_s: 0.0 }];

        let timings = interleaved(&mut workload, &warm, 3);
        assert_eq!(*log.lock().unwrap(), ".A.BB.BB.A.A.BB");
        assert_eq!((timings[0].bytes, timings[0].flops), (Some(8.0), None));
        assert!(timings[0].speedup.is_none() && timings[1].speedup.is_some());
    }
}
