//! Wilkins's artificial viscosity: an extra pressure in cells under compression, which spreads a
//! shock over a few cells.

use super::SMALL;
use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::mesh::{X, Y};
use super::real::Real;

/// `pressure_rise` is the difference between the cell's two neighbours along each axis.
#[inline(always)]
pub(super) fn artificial_viscosity<R: Real>(
    sizes: impl CellSizes<R>,
    density: R,
    pressure_rise: [R; 2],
    [u, v]: [Window<R>; 2],
) -> R {
    let zero = density.constant(0.0);
    let (dx, dy) = (sizes.width::<X>(0), sizes.width::<Y>(0));
    let du = (u.at(1, 0) + u.at(1, 1)) - (u.at(0, 0) + u.at(0, 1));
    let dv = (v.at(0, 1) + v.at(1, 1)) - (v.at(0, 0) + v.at(1, 0));
    let is_shrinking = (dx * du + dy * dv).below(0.0);
    if !R::any(is_shrinking) {
        return zero;
    }

    // The strain rate along the pressure gradient (px, py).
    let small = density.constant(SMALL);
    let px = pressure_rise[X] / (dx + sizes.width::<X>(1));
    let py = pressure_rise[Y] / (dy + sizes.width::<Y>(1));
    let shear = (u.at(0, 1) + u.at(1, 1) - u.at(0, 0) - u.at(1, 0)) * 0.5 / dy
        + (v.at(1, 0) + v.at(1, 1) - v.at(0, 0) - v.at(0, 1)) * 0.5 / dx;
    let (px2, py2) = (px * px, py * py);
    let strain = (du * 0.5 / dx * px2 + dv * 0.5 / dy * py2 + shear * px * py) / (px2 + py2).max(small);
    let is_compressed = R::select(is_shrinking, strain, zero).below(0.0);
    if !R::any(is_compressed) {
        return zero;
    }

    // The length of the cell in that direction.
    let (px, py) = (px.abs().max(small), py.abs().max(small));
    let gradient = (px * px + py * py).sqrt();
    let length = (dx * gradient / px).min(dy * gradient / py);
    R::select(is_compressed, density * 2.0 * (length * length) * strain * strain, zero)
}

#[derive(Clone, Copy)]
struct Viscosity;

impl Stencil<4, 1> for Viscosity {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, p, u, v]: [Window<R>; 4], _: [R; 1]) -> [R; 1] {
        let pressure_rise = [p.at(1, 0) - p.at(-1, 0), p.at(0, 1) - p.at(0, -1)];
        [artificial_viscosity(sizes, density.here(), pressure_rise, [u, v])]
    }
}

pub(crate) fn viscosity(loops: impl Loops, chunk: &mut Chunk) {
    let [density, _, u, v] = chunk.old.fields();
    loops.apply(Viscosity, chunk.mesh.all_cells(), [density, &chunk.pressure, u, v], [&mut chunk.viscosity]);
}
