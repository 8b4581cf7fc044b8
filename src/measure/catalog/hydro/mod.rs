//! The ports of CloverLeaf.

mod advection;
mod lagrangian;
mod moves;
mod state;
mod step;

use std::ops::RangeInclusive;

use super::{Kernel, Origin, Scale};

pub(super) const KERNELS: &[Kernel] = &[
    lagrangian::PDV,
    advection::ADVEC_MOM,
    advection::ADVEC_CELL,
    lagrangian::ACCELERATE,
    lagrangian::CALC_DT,
    lagrangian::VISCOSITY,
    lagrangian::IDEAL_GAS,
    lagrangian::FLUX_CALC,
    moves::RESET_FIELD,
    moves::REVERT,
    step::FIELD_SUMMARY,
    moves::UPDATE_HALO,
    step::HYDRO_STEP,
    step::HYDRO_STEP_WAVES,
];

const NESTED: &str = "nested";
const TUNED: &str = "tuned";

const COLLAPSED_LOOPS: &str =
    "Points are loaded and computed one at a time, because collapsing a nest hides that they are neighbours in memory.";
const NESTED_LOOPS: &str =
    "Threads share out the outer loop and SIMD runs along the inner one. Arrays and arithmetic stay as they are.";
const UNIFORM_GEOMETRY: &str = "Nested loops, with the sizes of a cell in registers instead of arrays.";
const UNIFORM_MESH: &str = "A uniform mesh, which every CloverLeaf deck has.";

/// Lines of the OpenMP model of UoB-HPC's CloverLeaf.
const fn origin(
    file: &'static str,
    lines: &'static [RangeInclusive<u32>],
    functions: &'static [&'static str],
) -> Origin {
    Origin::new("CloverLeaf", file, lines, functions)
}

/// For a kernel that touches so many of the arrays of a [`state::State`].
const fn scale(arrays: u32, prepare_ns: f64, round_ns: f64) -> Scale {
    Scale { dimensions: 2, memory: 320.0, working_set: 8.0 * arrays as f64, prepare_ns, round_ns }
}
