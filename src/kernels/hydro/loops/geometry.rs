//! The sizes of cells: read from arrays as upstream does, or known to be the same everywhere.

use super::{MARGIN, Plane, Window};
use crate::kernels::hydro::field::{Field, Layout};
use crate::kernels::hydro::mesh::{Mesh, Region, Stagger, X, Y};
use crate::kernels::hydro::real::Real;

/// The sizes of the cells around a point.
pub(crate) trait CellSizes<R: Real>: Copy {
    fn volume(&self, di: isize, dj: isize) -> R;
    /// The area of a face that is normal to `AXIS`.
    fn area<const AXIS: usize>(&self, along: isize, across: isize) -> R;
    /// The width of a cell along `AXIS`.
    fn width<const AXIS: usize>(&self, along: isize) -> R;
}

/// Where a loop gets its [`CellSizes`] from.
pub(crate) trait Geometry: Copy + Sync {
    /// Panics unless there are sizes for every vector that lies within `region`.
    fn assert_covers(self, region: &Region);

    /// # Safety
    /// The `R::LANES` points from (i, j) on lie in a region that passed [`Self::assert_covers`].
    unsafe fn sizes<R: Real>(self, token: R::Token, i: isize, j: isize) -> impl CellSizes<R>;
}

impl Geometry for Mesh {
    fn assert_covers(self, _: &Region) {}

    #[inline(always)]
    unsafe fn sizes<R: Real>(self, token: R::Token, _: isize, _: isize) -> impl CellSizes<R> {
        UniformSizes::<R> { mesh: self, token }
    }
}

#[derive(Clone, Copy)]
struct UniformSizes<R: Real> {
    mesh: Mesh,
    token: R::Token,
}

impl<R: Real> CellSizes<R> for UniformSizes<R> {
    #[inline(always)]
    fn volume(&self, _: isize, _: isize) -> R {
        R::splat(self.token, self.mesh.volume())
    }

    #[inline(always)]
    fn area<const AXIS: usize>(&self, _: isize, _: isize) -> R {
        R::splat(self.token, self.mesh.spacing[1 - AXIS])
    }

    #[inline(always)]
    fn width<const AXIS: usize>(&self, _: isize) -> R {
        R::splat(self.token, self.mesh.spacing[AXIS])
    }
}

/// Upstream's geometry arrays: a volume for each cell, an area for each face, and a width for each
/// column and row.
pub(crate) struct Metrics {
    volume: Field,
    area: [Field; 2],
    width: [Vec<f64>; 2],
}

impl Metrics {
    pub(crate) fn new(mesh: Mesh) -> Self {
        let field = |stagger, value| Field::filled(mesh, stagger, Layout::Packed, value);
        Self {
            volume: field(Stagger::Cell, mesh.volume()),
            area: [X, Y].map(|axis| field(Stagger::Face(axis), mesh.spacing[1 - axis])),
            width: [X, Y].map(|axis| vec![mesh.spacing[axis]; mesh.cells[axis] as usize + 2 * MARGIN]),
        }
    }

    pub(crate) fn per_cell(&self) -> PerCell<'_> {
        PerCell {
            volume: self.volume.plane(),
            area: self.area.each_ref().map(Field::plane),
            width: self.width.each_ref().map(Vec::as_slice),
        }
    }
}

/// A view of [`Metrics`].
#[derive(Clone, Copy)]
pub(crate) struct PerCell<'a> {
    volume: Plane<'a>,
    area: [Plane<'a>; 2],
    width: [&'a [f64]; 2],
}

impl<'a> PerCell<'a> {
    #[inline(always)]
    fn widths(&self, axis: usize) -> Plane<'a> {
        Plane::new(self.width[axis], MARGIN, 0)
    }
}

impl Geometry for PerCell<'_> {
    fn assert_covers(self, region: &Region) {
        for plane in [self.volume, self.area[X], self.area[Y]] {
            plane.assert_covers(region);
        }
        for axis in [X, Y] {
            self.widths(axis).assert_covers(&[region[axis].clone(), 0..1]);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn sizes<R: Real>(self, token: R::Token, i: isize, j: isize) -> impl CellSizes<R> {
        // SAFETY: `assert_covers` checked each of these arrays for these indices.
        unsafe {
            PerCellSizes {
                volume: self.volume.window(token, i, j),
                area: [self.area[X].window(token, i, j), self.area[Y].window(token, i, j)],
                column_width: self.widths(X).window(token, i, 0),
                row_height: self.widths(Y).window((), j, 0),
                token,
            }
        }
    }
}

#[derive(Clone, Copy)]
struct PerCellSizes<'a, R: Real> {
    volume: Window<'a, R>,
    area: [Window<'a, R>; 2],
    column_width: Window<'a, R>,
    row_height: Window<'a, f64>,
    token: R::Token,
}

impl<R: Real> CellSizes<R> for PerCellSizes<'_, R> {
    #[inline(always)]
    fn volume(&self, di: isize, dj: isize) -> R {
        self.volume.at(di, dj)
    }

    #[inline(always)]
    fn area<const AXIS: usize>(&self, along: isize, across: isize) -> R {
        self.area[AXIS].step::<AXIS>(along, across)
    }

    #[inline(always)]
    fn width<const AXIS: usize>(&self, along: isize) -> R {
        if AXIS == X { self.column_width.at(along, 0) } else { R::splat(self.token, self.row_height.at(along, 0)) }
    }
}
