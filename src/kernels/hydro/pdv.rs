//! PdV: a cell's volume changes as its corners move, and pressure does work on it.

use super::chunk::Chunk;
use super::flux_calc::face_velocities;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::mesh::{X, Y};
use super::real::Real;

/// The volume that one face sweeps in `dt`, at the mean of the old and the new velocity.
#[inline(always)]
fn swept<const AXIS: usize, R: Real>(sizes: impl CellSizes<R>, velocity: [Window<R>; 2], face: isize, dt: f64) -> R {
    sizes.area::<AXIS>(face, 0) * face_velocities::<AXIS, R>(velocity, face) * 0.25 * dt
}

/// The density and the energy of a cell after `dt`. `u` and `v` are each an old and a new velocity.
#[inline(always)]
pub(super) fn expand<R: Real>(
    sizes: impl CellSizes<R>,
    cell: [R; 4],
    u: [Window<R>; 2],
    v: [Window<R>; 2],
    dt: f64,
) -> [R; 2] {
    let [density, energy, pressure, viscosity] = cell;
    let (left, right) = (swept::<X, R>(sizes, u, 0, dt), swept::<X, R>(sizes, u, 1, dt));
    let (bottom, top) = (swept::<Y, R>(sizes, v, 0, dt), swept::<Y, R>(sizes, v, 1, dt));
    let growth = right - left + top - bottom;

    let volume = sizes.volume(0, 0);
    let work = (pressure / density + viscosity / density) * growth * (volume.constant(1.0) / volume);
    [density * (volume / (volume + growth)), energy - work]
}

/// Half a step, with the old velocities alone.
#[derive(Clone, Copy)]
struct Predictor {
    dt: f64,
}

impl Stencil<6, 2> for Predictor {
    #[inline(always)]
    fn eval<R: Real>(
        self,
        sizes: impl CellSizes<R>,
        [density, energy, p, q, u, v]: [Window<R>; 6],
        _: [R; 2],
    ) -> [R; 2] {
        expand(sizes, [density.here(), energy.here(), p.here(), q.here()], [u, u], [v, v], 0.5 * self.dt)
    }
}

/// The whole step, once the new velocities are known.
#[derive(Clone, Copy)]
pub(super) struct Corrector {
    pub dt: f64,
}

impl Stencil<8, 2> for Corrector {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, inputs: [Window<R>; 8], _: [R; 2]) -> [R; 2] {
        let [density, energy, p, q, u, v, new_u, new_v] = inputs;
        expand(sizes, [density.here(), energy.here(), p.here(), q.here()], [u, new_u], [v, new_v], self.dt)
    }
}

pub(crate) fn predict(loops: impl Loops, chunk: &mut Chunk, dt: f64) {
    let [density, energy, u, v] = chunk.old.fields();
    let inputs = [density, energy, &chunk.pressure, &chunk.viscosity, u, v];
    loops.apply(Predictor { dt }, chunk.mesh.all_cells(), inputs, [&mut chunk.new.density, &mut chunk.new.energy]);
}

pub(crate) fn correct(loops: impl Loops, chunk: &mut Chunk, dt: f64) {
    let [density, energy, u, v] = chunk.old.fields();
    let [new_density, new_energy, new_u, new_v] = chunk.new.fields_mut();
    let inputs = [density, energy, &chunk.pressure, &chunk.viscosity, u, v, new_u, new_v];
    loops.apply(Corrector { dt }, chunk.mesh.all_cells(), inputs, [new_density, new_energy]);
}
