//! Changes to how threads share a loop.

use super::{REGIMES, from_input, numbers, work};
use crate::kernels::patterns::balanced_partition::{Matrix, equal_entries, equal_rows, product};
use crate::kernels::patterns::prefix_sum;
use crate::kernels::random::Random;
use crate::measure::catalog::{Kernel, Kind, PROFILED, Scale, Variant, Work, Workload, sources};

pub(crate) const BALANCED_PARTITION: Kernel = Kernel {
    name: "balanced_partition",
    title: "Pattern: balanced partition",
    computes: "A sparse matrix-vector product whose rows grow from 1 entry to 64.",
    version: 1,
    kind: Kind::Pattern { rules: &["load-imbalance", "uneven-function"], regimes: REGIMES, threaded: true },
    scale: Scale { dimensions: 1, memory: 250.0, working_set: 222.0, prepare_ns: 90.0, round_ns: 20.0 },
    variants: &[
        Variant::profiled(
            "Each thread gets the same number of rows.",
            sources!["patterns/balanced_partition.rs": equal_rows product],
        ),
        Variant::advised(
            "by-entries",
            &["schedule"],
            "Each thread gets the same number of entries.",
            sources!["patterns/balanced_partition.rs": equal_entries],
        )
        .requires("The cost of each iteration is known beforehand."),
    ],
    prepare: |n, _| {
        let matrix = Matrix::skewed(n, &mut Random::new(1));
        let entries = matrix.values.len() as f64;
        let work = Work { bytes: 12.0 * entries + 24.0 * n as f64, flops: 2.0 * entries };
        from_input((matrix, numbers(2, n)), n)
            .variant(PROFILED, work, |((matrix, x), y)| product(equal_rows, matrix, x, y))
            .variant("by-entries", work, |((matrix, x), y)| product(equal_entries, matrix, x, y))
            .finish()
    },
};

pub(crate) const PREFIX_SUM: Kernel = Kernel {
    name: "prefix_sum",
    title: "Pattern: parallel prefix sum",
    computes: "The offset of each row from the counts of the rows before it.",
    version: 1,
    kind: Kind::Pattern { rules: &["serial-code", "few-threads"], regimes: REGIMES, threaded: true },
    scale: Scale { dimensions: 1, memory: 32.0, working_set: 8.0, prepare_ns: 3.0, round_ns: 1.0 },
    variants: &[
        Variant::profiled("One thread adds the counts up.", sources!["patterns/prefix_sum.rs": serial]),
        Variant::advised(
            "blocks",
            &["parallelize"],
            "Threads sum blocks, and then scan them from the sum of the blocks before.",
            sources!["patterns/prefix_sum.rs": parallel],
        )
        .requires("Enough threads and memory bandwidth to repay a second read of the counts."),
    ],
    prepare: |n, _| {
        let mut random = Random::new(1);
        let counts: Vec<u32> = (0..n).map(|_| random.below(8) as u32).collect();
        let output = |(_, offsets): &(Vec<u32>, Vec<u32>)| offsets.iter().copied().map(f64::from).collect();
        Workload::on((counts, vec![0; n]), |(_, offsets)| offsets.fill(0), output)
            .variant(PROFILED, work(n, 8, 0), |(counts, offsets)| prefix_sum::serial(0, counts, offsets))
            .variant("blocks", work(n, 8, 0), |(counts, offsets)| prefix_sum::parallel(counts, offsets))
            .finish()
    },
};
