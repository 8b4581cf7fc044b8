//! The cycles of one path through a loop: those of the busiest part of the processor, or of the longest chain.

mod chain;
mod cpu;
mod nearest;
mod table;
mod units;

pub(crate) use self::chain::Place;
pub use self::cpu::Cpu;
use self::units::Units;
use super::instruction::{Data, Instruction, Operation};
use crate::profile::facts::Bottleneck;

/// In cycles for the work of one iteration.
pub(crate) struct Cost {
    pub cycles: f64,
    pub bottleneck: Bottleneck,
    pub divider: f64,
    pub chain: f64,
    pub without_scalar_integers: f64,
    /// With floating-point arithmetic at full width, and all else as it is.
    pub fp_vectorized: f64,
    pub fully_vectorized: f64,
    /// With nothing but its floating-point work, and the moves that serve it.
    pub fp_only: f64,
}

/// `places` has the address of each instruction that has a regular one. `counted` are those that could be packed.
pub(crate) fn of(path: &[&Instruction], places: &[Option<Place>], counted: &[&Instruction], cpu: &Cpu) -> Cost {
    let chains = chain::longest(path, places, cpu);
    let share = |it: &Instruction| (f64::from(it.data.bytes()) / f64::from(cpu.vector_bytes)).clamp(1.0 / 64.0, 1.0);
    let at_full_width = |it: &Instruction| Data { lanes: cpu.vector_bytes / it.data.element.max(1), ..it.data };
    // The loop's own counting shrinks with the number of iterations.
    let overhead_share =
        counted.iter().map(|it| share(it)).reduce(|sum, it| sum + it).map_or(1.0, |sum| sum / counted.len() as f64);
    let chain_share =
        path.iter().filter(|it| is_arithmetic(it)).map(|it| share(it)).reduce(f64::max).unwrap_or(overhead_share);

    let [mut as_it_is, mut clean, mut fp_vectorized, mut fully_vectorized, mut fp_only] = [Units::new(cpu); 5];
    for &it in path {
        as_it_is.add(it, it.data, 1.0);
        if it.is_vector() {
            clean.add(it, it.data, 1.0);
            fully_vectorized.add(it, at_full_width(it), share(it));
        } else {
            fully_vectorized.add(it, it.data, overhead_share);
        }
        if it.is_vector() && it.data.float {
            fp_only.add(it, it.data, 1.0);
        }
        if is_arithmetic(it) {
            fp_vectorized.add_work(it, at_full_width(it), share(it));
            fp_vectorized.add_access(it, it.data, 1.0);
        } else {
            fp_vectorized.add(it, it.data, 1.0);
        }
    }
    let (cycles, bottleneck) = as_it_is.limit(chains.all);
    let has_vectors = path.iter().any(|it| it.is_vector());
    Cost {
        cycles: cycles.max(1.0),
        bottleneck,
        divider: as_it_is.divider(),
        chain: chains.all,
        // In a loop without vector registers, the integers are the work.
        without_scalar_integers: if has_vectors { clean.limit(chains.vector).0 } else { cycles }.max(1.0),
        fp_vectorized: fp_vectorized.limit(chains.integer.max(chains.vector * chain_share)).0.max(1.0),
        fully_vectorized: fully_vectorized
            .limit((chains.integer * overhead_share).max(chains.vector * chain_share))
            .0
            .max(overhead_share),
        fp_only: if has_vectors { fp_only.limit(chains.vector).0 } else { cycles }.max(1.0),
    }
}

fn is_arithmetic(it: &Instruction) -> bool {
    use Operation::*;
    it.data.float && matches!(it.operation, Add | Multiply | MultiplyAdd | Divide | SquareRoot | Estimate | MinMax)
}
