//! The data that one kernel is timed on: a flow that moves everywhere, part of the way through a step.

use crate::kernels::hydro::chunk::{Chunk, Flow};
use crate::kernels::hydro::field::{Field, Layout};
use crate::kernels::hydro::loops::{Metrics, Nested, Uniform};
use crate::kernels::hydro::mesh::{HALO, Mesh};
use crate::kernels::hydro::{deck, step, update_halo};
use crate::kernels::simd::Level;
use crate::measure::catalog::Work;

pub(crate) struct State {
    pub level: Level,
    pub metrics: Metrics,
    pub chunk: Chunk,
    pub dt: f64,
    /// For inputs that a kernel overwrites, or outputs that it would.
    pub spare: Flow,
    /// The outputs of a reduction.
    pub totals: Vec<f64>,
}

pub(crate) fn square(edge: usize) -> Mesh {
    deck::mesh(edge, edge, 10.0)
}

impl State {
    /// With the pressure, the viscosity and the time step worked out.
    pub(crate) fn started(edge: usize, level: Level) -> Self {
        let mesh = square(edge);
        let (metrics, mut chunk) = (Metrics::new(mesh), Chunk::new(mesh));
        deck::waves(&mut chunk.old);
        let dt = step::stable_step(Nested { level, geometry: metrics.per_cell() }, &mut chunk);
        Self { level, metrics, chunk, dt, spare: Flow::new(mesh, Layout::Packed), totals: Vec::new() }
    }

    /// With the cells moved, ready for advection.
    pub(crate) fn moved(edge: usize, level: Level) -> Self {
        let mut state = Self::started(edge, level);
        step::move_cells(Nested { level, geometry: state.metrics.per_cell() }, &mut state.chunk, state.dt);
        update_halo::by_rows(&mut state.chunk.new.velocity, HALO);
        state
    }

    pub(crate) fn uniform(&self) -> Uniform {
        Uniform { level: self.level, geometry: self.chunk.mesh }
    }
}

/// The work of a call that, for each cell, reads or writes `values` and does `flops`.
pub(crate) fn work(edge: usize, values: u32, flops: impl Into<f64>) -> Work {
    let cells = (edge * edge) as f64;
    Work { bytes: cells * 8.0 * f64::from(values), flops: cells * flops.into() }
}

pub(crate) fn clear<'a>(fields: impl IntoIterator<Item = &'a mut Field>) {
    fields.into_iter().for_each(|field| field.fill(0.0));
}

pub(crate) fn values<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<f64> {
    fields.into_iter().flat_map(Field::interior).collect()
}

/// Adds variants that differ only in the loops that `$call` is given: collapsed, nested and, with
/// a second amount of work, nested on a uniform mesh. A closure cannot be generic, so this is a macro.
macro_rules! with_each_loops {
    ($builder:expr, [$work:expr $(, $uniform_work:expr)?], |$loops:ident, $state:ident| $call:expr) => {
        $builder
            .variant($crate::measure::catalog::PROFILED, $work, |$state| {
                let (level, geometry) = ($state.level, $state.metrics.per_cell());
                let $loops = $crate::kernels::hydro::loops::Collapsed { level, geometry };
                $call;
            })
            .variant(super::NESTED, $work, |$state| {
                let (level, geometry) = ($state.level, $state.metrics.per_cell());
                let $loops = $crate::kernels::hydro::loops::Nested { level, geometry };
                $call;
            })
            $(.variant(super::TUNED, $uniform_work, |$state| {
                let $loops = $state.uniform();
                $call;
            }))?
    };
}
pub(super) use with_each_loops;

/// The variants that [`with_each_loops`] adds, for the kernel in `$file`, and then `$tuned`.
macro_rules! variants {
    ($file:literal) => {
        variants!($file,)
    };
    ($file:literal, uniform) => {
        variants!($file, Variant::tuned(super::TUNED, super::UNIFORM_GEOMETRY, sources![$file, "hydro/loops/nested.rs": vector_loop])
            .requires(super::UNIFORM_MESH))
    };
    ($file:literal, $($tuned:expr)?) => {
        &[
            Variant::profiled(super::COLLAPSED_LOOPS, sources!["hydro/loops/collapsed.rs": collapsed_loop, $file]),
            Variant::advised(super::NESTED, &["nest-loops"], super::NESTED_LOOPS, sources!["hydro/loops/nested.rs": vector_loop, $file]),
            $($tuned)?
        ]
    };
}
pub(super) use variants;
