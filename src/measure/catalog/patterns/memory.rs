//! Changes to the order in which a loop goes through memory.

use std::hint::black_box;
use std::time::Instant;

use super::{from_input, illustrates, numbers, work};
use crate::kernels::patterns::struct_of_arrays::{Particle, Particles};
use crate::kernels::patterns::{fusion, nested_loops, sorted_gather, struct_of_arrays, unit_stride};
use crate::kernels::random::Random;
use crate::measure::catalog::{Kernel, PROFILED, Scale, Variant, Workload, sources};

pub(crate) const UNIT_STRIDE: Kernel = Kernel {
    name: "unit_stride",
    title: "Pattern: unit stride",
    computes: "y += a x on a square, row-major grid.",
    version: 1,
    kind: illustrates(&["fixed-stride", "loop-order"]),
    scale: Scale { dimensions: 2, memory: 40.0, working_set: 16.0, prepare_ns: 4.0, round_ns: 7.0 },
    variants: &[
        Variant::profiled("The inner loop walks down a column.", sources!["patterns/unit_stride.rs": by_columns]),
        Variant::advised(
            "interchanged",
            &["interchange"],
            "The inner loop walks along a row.",
            sources!["patterns/unit_stride.rs": by_rows],
        )
        .requires("No dependence between iterations that the interchange would reverse."),
    ],
    prepare: |m, level| {
        let work = work(m * m, 24, 2);
        from_input(numbers(1, m * m), m * m)
            .variant(PROFILED, work, move |(x, y)| unit_stride::by_columns(level, m, black_box(0.3), x, y))
            .variant("interchanged", work, move |(x, y)| unit_stride::by_rows(level, m, black_box(0.3), x, y))
            .finish()
    },
};

pub(crate) const STRUCT_OF_ARRAYS: Kernel = Kernel {
    name: "struct_of_arrays",
    title: "Pattern: struct of arrays",
    computes: "x += v dt for particles that have eight fields.",
    version: 1,
    kind: illustrates(&["struct-gather", "array-of-structs"]),
    scale: Scale { dimensions: 1, memory: 152.0, working_set: 64.0, prepare_ns: 50.0, round_ns: 6.0 },
    variants: &[
        Variant::profiled("One record for each particle.", sources!["patterns/struct_of_arrays.rs": drift_records]),
        Variant::advised(
            "arrays",
            &["struct-of-arrays"],
            "One array for each field.",
            sources!["patterns/struct_of_arrays.rs": drift_arrays],
        )
        .requires("Hot loops that use only a few of the fields."),
    ],
    prepare: |n, level| {
        let particle = |speed| Particle { position: [0.0; 3], velocity: [speed; 3], mass: 1.0, charge: -1.0 };
        let records: Vec<Particle> = numbers(1, n).into_iter().map(particle).collect();
        let start = Instant::now();
        let arrays = Particles::new(&records);
        let conversion = start.elapsed();
        Workload::on(
            records,
            |records| records.iter_mut().for_each(|particle| particle.position[0] = 0.0),
            |records| records.iter().map(|particle| particle.position[0]).collect(),
        )
        .variant(PROFILED, work(n, 128, 2), |records| struct_of_arrays::drift_records(black_box(0.01), records))
        .then_on(arrays, |arrays| arrays.position[0].fill(0.0), |arrays| arrays.position[0].clone())
        .variant("arrays", work(n, 24, 2), move |arrays| struct_of_arrays::drift_arrays(level, black_box(0.01), arrays))
        .amend(|prepared| prepared.conversion = Some(conversion))
        .finish()
    },
};

pub(crate) const NESTED_LOOPS: Kernel = Kernel {
    name: "nested_loops",
    title: "Pattern: nested loops",
    computes: "A five-point stencil on a square grid whose size is known only at run time.",
    version: 1,
    kind: illustrates(&["hidden-regular-access"]),
    scale: Scale { dimensions: 2, memory: 40.0, working_set: 16.0, prepare_ns: 4.0, round_ns: 3.5 },
    variants: &[
        Variant::profiled(
            "One loop over all points, which divides its counter to find the row and the column.",
            sources!["patterns/nested_loops.rs": collapsed laplacian],
        ),
        Variant::advised(
            "nested",
            &["nest-loops"],
            "A loop over rows around a loop along each.",
            sources!["patterns/nested_loops.rs": nested],
        ),
    ],
    prepare: |m, level| {
        let work = work(m * m, 16, 5);
        from_input(numbers(1, (m + 2) * (m + 2)), m * m)
            .variant(PROFILED, work, move |(input, output)| nested_loops::collapsed(level, m, input, output))
            .variant("nested", work, move |(input, output)| nested_loops::nested(level, m, input, output))
            .finish()
    },
};

pub(crate) const SORTED_GATHER: Kernel = Kernel {
    name: "sorted_gather",
    title: "Pattern: gathers after reordering",
    computes: "Each particle reads a field from its cell, through an index. There are as many cells as particles.",
    version: 1,
    kind: illustrates(&["irregular-access"]),
    scale: Scale { dimensions: 1, memory: 100.0, working_set: 36.0, prepare_ns: 55.0, round_ns: 8.0 },
    variants: &[
        Variant::profiled("The particles are in no order.", sources!["patterns/sorted_gather.rs": gather]),
        Variant::advised(
            "sorted",
            &["locality"],
            "The particles are sorted by cell.",
            sources!["patterns/sorted_gather.rs": sorted gather],
        )
        .requires("Indices that stay the same for enough calls to repay the sort."),
    ],
    prepare: |n, _| {
        let mut random = Random::new(1);
        let field: Vec<_> = (0..n).map(|_| [random.between(1.0, 2.0), random.between(-1.0, 1.0)]).collect();
        let mut cell: Vec<u32> = (0..n as u32).collect();
        random.shuffle(&mut cell);
        let particles = sorted_gather::Particles { cell, offset: random.vector(n, 0.0, 1.0) };
        let start = Instant::now();
        let (sorted, order) = sorted_gather::sorted(&particles);
        let conversion = start.elapsed();

        let in_first_order = move |(_, values): &(_, Vec<f64>)| {
            let mut unsorted = vec![0.0; n];
            order.iter().zip(values).for_each(|(&index, &value)| unsorted[index as usize] = value);
            unsorted
        };
        let gather = |((field, particles), values): &mut ((Vec<_>, _), Vec<f64>)| {
            sorted_gather::gather(field, particles, values)
        };
        from_input((field.clone(), particles), n)
            .variant(PROFILED, work(n, 36, 2), gather)
            .then_on(((field, sorted), vec![0.0; n]), |(_, values)| values.fill(0.0), in_first_order)
            .variant("sorted", work(n, 36, 2), gather)
            .amend(|prepared| prepared.conversion = Some(conversion))
            .finish()
    },
};

struct Vectors {
    p: Vec<f64>,
    s: Vec<f64>,
    x: Vec<f64>,
    r: Vec<f64>,
    squares: f64,
}

pub(crate) const FUSION: Kernel = Kernel {
    name: "fusion",
    title: "Pattern: loop fusion",
    computes: "The vector updates of a conjugate-gradient step: x += α p, r −= α s, and r·r.",
    version: 1,
    kind: illustrates(&["streaming"]),
    scale: Scale { dimensions: 1, memory: 80.0, working_set: 32.0, prepare_ns: 8.0, round_ns: 4.0 },
    variants: &[
        Variant::profiled("Three vectorized passes.", sources!["patterns/fusion.rs": three_passes axpy]),
        Variant::advised(
            "fused",
            &["fuse"],
            "One pass, with the sum in the same order.",
            sources!["patterns/fusion.rs": one_pass],
        ),
    ],
    prepare: |n, level| {
        let vectors = Vectors { p: numbers(1, n), s: numbers(2, n), x: vec![0.0; n], r: vec![0.0; n], squares: 0.0 };
        let restore = |v: &mut Vectors| {
            v.x.fill(0.0);
            v.r.fill(1.0);
            v.squares = 0.0;
        };
        Workload::on(vectors, restore, |v| [&v.x[..], &v.r, &[v.squares]].concat())
            .variant(PROFILED, work(n, 56, 6), move |v| {
                v.squares = fusion::three_passes(level, black_box(0.01), [&v.p, &v.s], [&mut v.x, &mut v.r]);
            })
            .variant("fused", work(n, 48, 6), move |v| {
                v.squares = fusion::one_pass(level, black_box(0.01), [&v.p, &v.s], [&mut v.x, &mut v.r]);
            })
            .finish()
    },
};
