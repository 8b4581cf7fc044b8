//! The loops that carry a formula over the grid.
//!
//! A kernel states the body of each of its loops as a [`Stencil`]. [`Collapsed`] runs that body
//! one point at a time, as profiled; [`Nested`] runs it on vectors, along each row.

mod bands;
mod collapsed;
mod geometry;
mod nested;

pub(super) use bands::{Band, for_each_band, split_rows};
pub(crate) use collapsed::Collapsed;
pub(crate) use geometry::{CellSizes, Geometry, Metrics, PerCell};
pub(crate) use nested::{Nested, Uniform};

use super::field::Field;
use super::mesh::Region;
use super::real::Real;
pub(crate) use super::window::{BLOCK, HEIGHT, MARGIN, Plane, REACH, Rows, Window};

/// The body of a loop that reads `IN` fields around a point and writes `OUT` values.
pub(crate) trait Stencil<const IN: usize, const OUT: usize>: Copy + Sync {
    /// `current` holds the values that the results replace, for a body that works in place or
    /// accumulates. Implementations are `#[inline(always)]`, so what they ignore is never loaded.
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, inputs: [Window<R>; IN], current: [R; OUT]) -> [R; OUT];
}

/// A body whose outputs are accumulators.
pub(crate) trait Reduction<const IN: usize, const OUT: usize>: Stencil<IN, OUT> {
    const START: f64;

    fn combine(a: f64, b: f64) -> f64;

    /// Combines partial results, in their order.
    fn combine_all(parts: impl IntoIterator<Item = [f64; OUT]>) -> [f64; OUT] {
        let combine = |total: [f64; OUT], part: [f64; OUT]| std::array::from_fn(|k| Self::combine(total[k], part[k]));
        parts.into_iter().fold([Self::START; OUT], combine)
    }
}

/// A way to visit every point of a region, on the threads of the current rayon pool.
pub(crate) trait Loops: Copy {
    fn apply<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        region: Region,
        inputs: [&Field; IN],
        outputs: [&mut Field; OUT],
    );

    fn reduce<const IN: usize, const OUT: usize, K: Reduction<IN, OUT>>(
        self,
        reduction: K,
        region: Region,
        inputs: [&Field; IN],
    ) -> [f64; OUT];
}
