//! The two kernels that measure the machine itself, for the roofline.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::catalog::{Kernel, Kind, PROFILED, Scale, Variant, Work, Workload};
use super::machine::Ceiling;
use super::timings::{KernelTiming, VariantTiming};
use crate::kernels::simd::{Level, dispatch};

pub(crate) const TRIAD: Kernel = Kernel {
    name: "triad",
    title: "Memory bandwidth",
    computes: "a = b + 3c, counted as 24 bytes an element, as STREAM does.",
    version: 1,
    kind: Kind::Program(&[]),
    scale: Scale { dimensions: 1, memory: 24.0, working_set: 24.0, prepare_ns: 14.0, round_ns: 0.7 },
    variants: &[Variant::profiled("", &[])],
    prepare: prepare_triad,
};

pub(crate) const PEAK: Kernel = Kernel {
    name: "peak",
    title: "Peak flop rate",
    computes: "Independent multiply-adds in registers.",
    version: 1,
    kind: Kind::Program(&[]),
    scale: Scale { dimensions: 1, memory: 8.0, working_set: 8.0, prepare_ns: 4.0, round_ns: 20.0 },
    variants: &[Variant::profiled("", &[])],
    prepare: prepare_peak,
};

/// Enough to hide the latency of a multiply-add, and few enough to stay in registers.
const CHAINS: usize = if cfg!(target_arch = "aarch64") { 24 } else { 12 };
const CHAIN_LENGTH: usize = 1024;
/// Holds a whole number of sets of chains, for vectors of up to 8 lanes.
const BLOCK: usize = 8 * CHAINS;

/// Takes these two kernels out of `timings`, and gives the ceilings at each number of threads that both ran on.
pub(crate) fn extract(timings: &mut Vec<KernelTiming>) -> Vec<Ceiling> {
    let own: Vec<_> =
        timings.extract_if(.., |timing| [TRIAD.name, PEAK.name].contains(&timing.name.as_str())).collect();
    let [triad, peak] = &own[..] else { return Vec::new() };
    let ceiling = |(threads, streaming): (usize, &[VariantTiming])| {
        let (_, computing) = peak.by_threads().find(|point| point.0 == threads)?;
        let (triad_gb_s, peak_gflop_s) = (streaming[0].gigabytes_per_second()?, computing[0].gigaflops()?);
        Some(Ceiling {
            threads,
            triad_gb_s,
            triad_regime: triad.regime,
            peak_gflop_s,
            unreliable: triad.unreliable.or(peak.unreliable),
        })
    };
    triad.by_threads().filter_map(ceiling).collect()
}

fn share(length: usize) -> usize {
    length.div_ceil(rayon::current_num_threads())
}

fn prepare_triad(length: usize, level: Level) -> Workload {
    // The pool touches the pages, so that they spread over the memory of its cores.
    let filled = |value: f64| (0..length).into_par_iter().map(|_| value).collect::<Vec<_>>();
    let work = Work { bytes: 24.0 * length as f64, flops: 2.0 * length as f64 };
    // Clearing all of `a` would leave it in the cache. Its ends show that the first and the last thread ran.
    let ends = [0, length - 1];
    let clear = move |[a, ..]: &mut [Vec<f64>; 3]| ends.iter().for_each(|&end| a[end] = 0.0);
    Workload::on([1.0, 2.0, 3.0].map(filled), clear, move |[a, ..]| ends.map(|end| a[end]).to_vec())
        .variant(PROFILED, work, move |[a, b, c]| {
            let share = share(length);
            let shares = a.par_chunks_mut(share).zip(b.par_chunks(share)).zip(c.par_chunks(share));
            shares.for_each(|((a, b), c)| dispatch!(level, _ => triad(a, b, c)));
        })
        .finish()
}

#[inline(always)]
fn triad(a: &mut [f64], b: &[f64], c: &[f64]) {
    for ((a, b), c) in a.iter_mut().zip(b).zip(c) {
        *a = b + 3.0 * c;
    }
}

fn prepare_peak(length: usize, level: Level) -> Workload {
    let blocks = length.div_ceil(BLOCK);
    let work = Work { bytes: 0.0, flops: (2 * CHAIN_LENGTH * BLOCK * blocks) as f64 };
    Workload::on(vec![0.0; blocks * BLOCK], |x| x.fill(0.0), |x| x.clone())
        .variant(PROFILED, work, move |x| {
            x.par_chunks_mut(share(blocks) * BLOCK).for_each(|x| dispatch!(level, simd => multiply_add(simd, x)));
        })
        .finish()
}

#[inline(always)]
fn multiply_add<S: Simd>(simd: S, values: &mut [f64]) {
    let lanes = S::f64s::LEN;
    let [factor, term] = std::hint::black_box([0.999, 0.001]);
    let (factor, term) = (S::f64s::splat(simd, factor), S::f64s::splat(simd, term));
    for set in values.chunks_exact_mut(lanes * CHAINS) {
        let mut chains = [term; CHAINS];
        for (chain, start) in chains.iter_mut().zip(set.chunks_exact(lanes)) {
            *chain = S::f64s::from_slice(simd, start);
        }
        for _ in 0..CHAIN_LENGTH {
            for chain in &mut chains {
                *chain = chain.mul_add(factor, term);
            }
        }
        for (chain, end) in chains.iter().zip(set.chunks_exact_mut(lanes)) {
            chain.store_slice(end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::simd;

    #[test]
    fn the_peak_does_every_operation_that_it_counts() {
        let expected = 1.0 - 0.999f64.powi(CHAIN_LENGTH as i32);
        for level in simd::levels() {
            let mut values = vec![0.0; BLOCK];
            dispatch!(level, simd => multiply_add(simd, &mut values));
            assert!(values.iter().all(|value| (value - expected).abs() < 1e-9), "{}", simd::name(level));
        }
    }
}
