//! The ports of LLNL's AMG. A size is the edge of the grid, and line numbers are those of commit 3ada8a1.

mod coarsening;
mod matrices;
mod phases;
mod products;
mod vectors;

use std::ops::RangeInclusive;

use super::{Kernel, Origin, Variant, Work, Workload, sources};
use crate::kernels::amg::csr::{Csr, Graph};
use crate::kernels::amg::numbering::Numbering;
use crate::kernels::amg::setup::{Setup, Transfer};
use crate::measure::workload::Builder;

pub(super) const KERNELS: &[Kernel] = &[
    products::SPMV,
    products::L1_JACOBI,
    vectors::SPMV_T,
    vectors::BLAS1,
    matrices::ASSEMBLE,
    coarsening::STRENGTH,
    coarsening::PMIS,
    coarsening::STRENGTH2,
    coarsening::MULTIPASS,
    coarsening::EXT_I,
    matrices::SPGEMM,
    matrices::TRANSPOSE,
    vectors::L1_NORMS,
    phases::SETUP,
    phases::SOLVE,
];

const fn origin(
    file: &'static str,
    lines: &'static [RangeInclusive<u32>],
    functions: &'static [&'static str],
) -> Origin {
    Origin::new("LLNL AMG", file, lines, functions)
}

const RENUMBERED: Variant = Variant::advised(
    "renumbered",
    &["locality"],
    "The points are numbered tile by tile, so that neighbours along all three axes lie close together.",
    sources!["amg/numbering.rs"],
)
.requires("Indices that jump about. Those of the grid already run plane by plane, in ascending order.");

/// The interpolation and the restriction of the finest grid.
fn finest_transfer(a: &Csr) -> Transfer {
    Setup::TUNED.transfer(a, true).expect("the Laplacian can be coarsened")
}

/// Work that is counted in bytes alone.
fn moving(bytes: usize) -> Work {
    Work { bytes: bytes as f64, flops: 0.0 }
}

/// A result for each point, which the check must first put back in order if it is renumbered.
enum ByPoint<T> {
    InOrder(T),
    Renumbered(T),
}

/// The state of a kernel that allocates its result, as those of the set-up do.
struct Making<I, O> {
    inputs: I,
    made: Option<O>,
}

/// Starts a workload on such a kernel. The last result is freed outside the timed region.
fn making<I: Send + 'static, O: Send + 'static>(
    inputs: I,
    numbers: impl Fn(&O) -> Vec<f64> + Send + 'static,
) -> Builder<Making<I, O>> {
    let output = move |state: &Making<I, O>| state.made.as_ref().map(&numbers).unwrap_or_default();
    Workload::on(Making { inputs, made: None }, |state| state.made = None, output).restore_each_call()
}

impl<I: Send + 'static, O: Send + 'static> Builder<Making<I, O>> {
    fn made_by(self, name: &'static str, work: Work, make: impl Fn(&I) -> O + Send + 'static) -> Self {
        self.variant(name, work, move |state| state.made = Some(make(&state.inputs)))
    }

    /// Adds [`RENUMBERED`], on inputs of its own for a grid with this edge.
    fn renumbered<R: Send + 'static>(
        self,
        (edge, work): (usize, Work),
        renumber: fn(Numbering, &I) -> R,
        make: fn(&R) -> O,
    ) -> Self {
        let convert = |state: &Making<I, O>| renumber(Numbering::tiled(edge), &state.inputs);
        self.converted(RENUMBERED.name, work, convert, move |state, inputs| state.made = Some(make(inputs)))
    }
}

fn graph_numbers(graph: &Graph) -> Vec<f64> {
    let (offsets, columns, _) = graph.arrays();
    offsets.iter().chain(columns).map(|&index| f64::from(index)).collect()
}

/// The indices are scaled to lie below 1, so that they neither hide the values nor hide in a bound on them.
fn matrix_numbers(matrix: &Csr) -> Vec<f64> {
    let (offsets, columns, values) = matrix.arrays();
    let scaled = offsets.iter().chain(columns).map(|&index| f64::from(index) / matrix.nonzeros() as f64);
    scaled.chain(values.iter().copied()).collect()
}
