//! The volume of gas that crosses each face during the step.

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::mesh::{X, Y};
use super::real::Real;

/// The sum of the old and the new velocity at both ends of a face: four times their mean.
#[inline(always)]
pub(super) fn face_velocities<const AXIS: usize, R: Real>([old, new]: [Window<R>; 2], face: isize) -> R {
    old.step::<AXIS>(face, 0) + old.step::<AXIS>(face, 1) + new.step::<AXIS>(face, 0) + new.step::<AXIS>(face, 1)
}

/// Through the faces that are normal to `AXIS`.
#[derive(Clone, Copy)]
pub(super) struct VolumeFlux<const AXIS: usize> {
    pub dt: f64,
}

impl<const AXIS: usize> Stencil<2, 1> for VolumeFlux<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, velocity: [Window<R>; 2], _: [R; 1]) -> [R; 1] {
        [sizes.area::<AXIS>(0, 0) * (0.25 * self.dt) * face_velocities::<AXIS, R>(velocity, 0)]
    }
}

#[derive(Clone, Copy)]
struct BothFluxes {
    dt: f64,
}

impl Stencil<4, 2> for BothFluxes {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [u, v, new_u, new_v]: [Window<R>; 4], [x, y]: [R; 2]) -> [R; 2] {
        let [x] = VolumeFlux::<X> { dt: self.dt }.eval(sizes, [u, new_u], [x]);
        let [y] = VolumeFlux::<Y> { dt: self.dt }.eval(sizes, [v, new_v], [y]);
        [x, y]
    }
}

/// One loop serves both kinds of face, so it also writes one line of each halo.
pub(crate) fn flux_calc(loops: impl Loops, chunk: &mut Chunk, dt: f64) {
    let ([u, v], [new_u, new_v]) = (&chunk.old.velocity, &chunk.new.velocity);
    loops.apply(BothFluxes { dt }, chunk.mesh.all_nodes(), [u, v, new_u, new_v], chunk.volume_flux.each_mut());
}
