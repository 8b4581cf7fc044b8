//! Changes to the instructions of a loop.

use std::cell::Cell;
use std::hint::black_box;

use super::{from_input, illustrates, numbers, work};
use crate::kernels::patterns::no_alias::Descriptor;
use crate::kernels::patterns::{no_alias, reciprocal, select, vector_reduction, wide_vectors};
use crate::kernels::simd::Level;
use crate::measure::catalog::{Agreement, Kernel, PROFILED, Scale, Variant, Workload, sources};

/// For a loop from one array to another.
const MAP: Scale = Scale { dimensions: 1, memory: 40.0, working_set: 16.0, prepare_ns: 4.0, round_ns: 2.0 };

pub(crate) const NO_ALIAS: Kernel = Kernel {
    name: "scalar_to_simd",
    title: "Pattern: scalar against SIMD",
    computes: "y = a x + b, with the length and the coefficients in a descriptor.",
    version: 1,
    kind: illustrates(&["scalar-loop", "scalar-cause-unknown", "scalar-fill"]),
    scale: MAP,
    variants: &[
        Variant::profiled(
            "The output may alias the descriptor, so the compiler leaves the loop scalar.",
            sources!["patterns/no_alias.rs": may_alias],
        ),
        Variant::advised(
            "simd",
            &["vectorize", "no-alias", "hoist"],
            "The descriptor is copied to locals and the arrays are declared apart, so the compiler vectorizes.",
            sources!["patterns/no_alias.rs": restricted],
        )
        .requires("The arrays really do not overlap."),
    ],
    prepare: |n, level| {
        let descriptor = Descriptor { length: Cell::new(n), a: Cell::new(1.5), b: Cell::new(0.25) };
        from_input((descriptor, numbers(1, n)), n)
            .variant(PROFILED, work(n, 16, 2), move |((descriptor, x), y)| {
                let [x, y] = [x, y].map(|values| Cell::from_mut(&mut values[..]).as_slice_of_cells());
                no_alias::may_alias(level, descriptor, x, y);
            })
            .variant("simd", work(n, 16, 2), move |((descriptor, x), y)| no_alias::restricted(level, descriptor, x, y))
            .finish()
    },
};

pub(crate) const WIDE_VECTORS: Kernel = Kernel {
    name: "wide_vectors",
    title: "Pattern: narrow against wide vectors",
    computes: "A polynomial of degree 4 of each value, by Horner's rule.",
    version: 1,
    kind: illustrates(&["narrow-vectors", "build-flags"]),
    scale: MAP,
    variants: &[
        Variant::profiled("Vectors of 128 bits.", sources!["patterns/wide_vectors.rs": narrow horner polynomial]),
        Variant::advised(
            "wide",
            &["flags"],
            "The widest vectors of this CPU.",
            sources!["patterns/wide_vectors.rs": wide],
        )
        .requires("AVX2 or AVX-512. With NEON or SSE the two variants are the same."),
    ],
    prepare: |n, level| {
        const TAYLOR: wide_vectors::Coefficients = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
        from_input(numbers(1, n), n)
            .variant(PROFILED, work(n, 16, 8), move |(x, y)| wide_vectors::narrow(level, black_box(TAYLOR), x, y))
            .variant("wide", work(n, 16, 8), move |(x, y)| wide_vectors::wide(level, black_box(TAYLOR), x, y))
            .finish()
    },
};

pub(crate) const VECTOR_REDUCTION: Kernel = Kernel {
    name: "vector_reduction",
    title: "Pattern: vector reduction",
    computes: "The dot product of two vectors.",
    version: 1,
    kind: illustrates(&["dependency-bound", "serial-sum"]),
    scale: Scale { memory: 16.0, prepare_ns: 8.0, round_ns: 1.2, ..MAP },
    variants: &[
        Variant::profiled("One accumulator.", sources!["patterns/vector_reduction.rs": one_accumulator]),
        Variant::advised(
            "accumulators",
            &["simd-reduction"],
            "32 accumulators, added up in a fixed order.",
            sources!["patterns/vector_reduction.rs": many_accumulators add_products total],
        )
        .requires("The sum may be reordered, which changes its last bits."),
    ],
    prepare: |n, level| {
        let (x, y) = (numbers(1, n), numbers(2, n));
        let magnitude: f64 = x.iter().zip(&y).map(|(x, y)| (x * y).abs()).sum();
        Workload::on((x, y, 0.0), |(.., sum)| *sum = 0.0, |&(.., sum)| vec![sum])
            .variant(PROFILED, work(n, 16, 2), move |(x, y, sum)| *sum = vector_reduction::one_accumulator(level, x, y))
            .variant("accumulators", work(n, 16, 2), move |(x, y, sum)| {
                *sum = vector_reduction::many_accumulators(level, x, y)
            })
            .within(Agreement::Absolute(n as f64 * f64::EPSILON * magnitude))
            .finish()
    },
};

pub(crate) const SELECT: Kernel = Kernel {
    name: "select",
    title: "Pattern: selects instead of branches",
    computes: "An upwind value with van Leer's limiter at each face, for random values and random directions of flow.",
    version: 1,
    kind: illustrates(&["branchy-loop"]),
    scale: Scale { dimensions: 1, memory: 48.0, working_set: 24.0, prepare_ns: 8.0, round_ns: 9.0 },
    variants: &[
        Variant::profiled(
            "Two branches for each face. Built for the baseline instruction set, the loop stays scalar.",
            sources!["patterns/select.rs": with_branches],
        ),
        Variant::advised(
            "masks",
            &["select"],
            "Both sides are worked out and a mask chooses, in the same instruction set.",
            sources!["patterns/select.rs": with_masks whole_vectors, "hydro/upwind.rs": new limited],
        )
        .requires("Branches that the CPU cannot predict. In the cache it may learn this whole input by heart."),
        Variant::tuned(
            "wide-masks",
            "The same, in the widest vectors of this CPU.",
            sources!["patterns/select.rs": with_masks],
        ),
    ],
    prepare: |n, level| {
        // The advice is for loops that stay scalar. Given AVX2, the compiler vectorizes this one.
        let baseline = Level::baseline();
        // A third of the faces take the limiter's 11 operations.
        let (branches, masks) = (work(n, 24, 7), work(n, 24, 14));
        from_input((numbers(1, n), numbers(2, n + 3)), n)
            .variant(PROFILED, branches, |((courant, field), faces)| select::with_branches(courant, field, faces))
            .variant("masks", masks, move |((courant, field), faces)| {
                select::with_masks(baseline, courant, field, faces)
            })
            .variant("wide-masks", masks, move |((courant, field), faces)| {
                select::with_masks(level, courant, field, faces)
            })
            .finish()
    },
};

pub(crate) const RECIPROCAL: Kernel = Kernel {
    name: "reciprocal",
    title: "Pattern: reciprocal",
    computes: "y = x / d, for one divisor that is known only at run time.",
    version: 1,
    kind: illustrates(&["division-bound"]),
    scale: MAP,
    variants: &[
        Variant::profiled("A division for each value.", sources!["patterns/reciprocal.rs": divide]),
        Variant::advised(
            "multiply",
            &["reciprocal"],
            "One division, then multiplications.",
            sources!["patterns/reciprocal.rs": multiply],
        )
        .requires("Results may change by two units in the last place."),
    ],
    prepare: |n, level| {
        from_input(numbers(1, n), n)
            .variant(PROFILED, work(n, 16, 1), move |(x, y)| reciprocal::divide(level, black_box(3.7), x, y))
            .variant("multiply", work(n, 16, 1), move |(x, y)| reciprocal::multiply(level, black_box(3.7), x, y))
            .within(Agreement::Ulps(2))
            .finish()
    },
};
