//! The patterns: one pair of loops for each kind of advice.

mod addressing;
mod arithmetic;
mod memory;
mod threads;

use super::{Kernel, Kind, Regime, Work, Workload};
use crate::kernels::random::Random;
use crate::measure::workload::Builder;

pub(super) const KERNELS: &[Kernel] = &[
    memory::UNIT_STRIDE,
    memory::STRUCT_OF_ARRAYS,
    memory::NESTED_LOOPS,
    memory::SORTED_GATHER,
    memory::FUSION,
    addressing::KNOWN_STRIDE,
    addressing::ROW_POINTER,
    addressing::DIAGONALS,
    arithmetic::NO_ALIAS,
    arithmetic::WIDE_VECTORS,
    arithmetic::VECTOR_REDUCTION,
    arithmetic::SELECT,
    arithmetic::RECIPROCAL,
    threads::BALANCED_PARTITION,
    threads::PREFIX_SUM,
];

/// Most changes pay differently in the cache and out of it, so every pattern is timed in both.
const REGIMES: &[Regime] = &[Regime::Cache, Regime::Memory];

const fn illustrates(rules: &'static [&'static str]) -> Kind {
    Kind::Pattern { rules, regimes: REGIMES, threaded: false }
}

/// The work of a call, from that for each point.
fn work(points: usize, bytes: u32, flops: u32) -> Work {
    Work { bytes: points as f64 * f64::from(bytes), flops: points as f64 * f64::from(flops) }
}

/// The same numbers in -1..1 for the same seed.
fn numbers(seed: u64, count: usize) -> Vec<f64> {
    Random::new(seed).vector(count, -1.0, 1.0)
}

/// A workload whose state is an input and an output of `length` values.
fn from_input<T: Send + 'static>(input: T, length: usize) -> Builder<(T, Vec<f64>)> {
    Workload::on((input, vec![0.0; length]), |(_, output)| output.fill(0.0), |(_, output)| output.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::simd;

    #[test]
    fn each_pair_agrees_on_every_level_and_thread_count() {
        for threads in 1..=3 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for kernel in KERNELS {
                for (level, extra) in simd::levels().into_iter().zip([2, 3, 8, 6]) {
                    let outcome = pool.install(|| (kernel.prepare)(kernel.scale.smallest() + extra, level).check());
                    assert_eq!(outcome, Ok(()), "{}, {}, {threads} threads", kernel.name, simd::name(level));
                }
            }
        }
    }
}
