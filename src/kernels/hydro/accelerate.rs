//! Newton's law on each node: the gradients of pressure and viscosity change its velocity.

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::mesh::{X, Y};
use super::real::Real;

/// The force of a cell field against `AXIS`, over the two faces that meet at the node.
#[inline(always)]
fn force<const AXIS: usize, R: Real>(sizes: impl CellSizes<R>, field: Window<R>) -> R {
    sizes.area::<AXIS>(0, 0) * (field.step::<AXIS>(0, 0) - field.step::<AXIS>(-1, 0))
        + sizes.area::<AXIS>(0, -1) * (field.step::<AXIS>(0, -1) - field.step::<AXIS>(-1, -1))
}

#[derive(Clone, Copy)]
pub(super) struct Accelerate {
    pub dt: f64,
}

impl Stencil<5, 2> for Accelerate {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, p, q, u, v]: [Window<R>; 5], _: [R; 2]) -> [R; 2] {
        // A node carries a quarter of each cell around it.
        let mass = (density.at(-1, -1) * sizes.volume(-1, -1)
            + density.at(-1, 0) * sizes.volume(-1, 0)
            + density.at(0, 0) * sizes.volume(0, 0)
            + density.at(0, -1) * sizes.volume(0, -1))
            * 0.25;
        let k = mass.constant(0.5 * self.dt) / mass;
        [
            u.here() - k * force::<X, R>(sizes, p) - k * force::<X, R>(sizes, q),
            v.here() - k * force::<Y, R>(sizes, p) - k * force::<Y, R>(sizes, q),
        ]
    }
}

pub(crate) fn accelerate(loops: impl Loops, chunk: &mut Chunk, dt: f64) {
    let [density, _, u, v] = chunk.old.fields();
    let inputs = [density, &chunk.pressure, &chunk.viscosity, u, v];
    loops.apply(Accelerate { dt }, chunk.mesh.all_nodes(), inputs, chunk.new.velocity.each_mut());
}
