//! The longest stable time step: no sound wave and no gas may cross a cell, and no cell may collapse.

use super::SMALL;
use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Reduction, Stencil, Uniform, Window};
use super::mesh::{Mesh, X, Y};
use super::real::Real;

const SAFETY_FACTOR: f64 = 0.7;

/// What limits a cell's step, each the worse the larger: the square of its signal speed, the flow
/// through its faces along x and along y, and the rate at which it shrinks.
#[inline(always)]
pub(super) fn rates<R: Real>(
    sizes: impl CellSizes<R>,
    [density, q, sound_speed]: [R; 3],
    [u, v]: [Window<R>; 2],
) -> [R; 4] {
    let left = (u.at(0, 0) + u.at(0, 1)) * sizes.area::<X>(0, 0);
    let right = (u.at(1, 0) + u.at(1, 1)) * sizes.area::<X>(1, 0);
    let bottom = (v.at(0, 0) + v.at(1, 0)) * sizes.area::<Y>(0, 0);
    let top = (v.at(0, 1) + v.at(1, 1)) * sizes.area::<Y>(1, 0);
    [
        sound_speed * sound_speed + q * 2.0 / density,
        left.abs().max(right.abs()),
        bottom.abs().max(top.abs()),
        -(right - left + top - bottom),
    ]
}

/// The step that these [`rates`] allow: five divisions and a square root.
#[inline(always)]
fn stable_step<R: Real>([signal, x_flow, y_flow, shrinkage]: [R; 4], volume: R, least_width: R) -> R {
    let sound = least_width * SAFETY_FACTOR / signal.sqrt().max(volume.constant(SMALL));
    let x_crossing = volume / x_flow.max(volume * SMALL);
    let y_crossing = volume / y_flow.max(volume * SMALL);
    let step = sound.min(x_crossing).min(y_crossing);

    let compression = shrinkage / (volume * 2.0);
    let is_compressed = compression.above(SMALL);
    if !R::any(is_compressed) {
        return step;
    }
    let collapse = volume.constant(1.0) / compression * SAFETY_FACTOR;
    R::select(is_compressed, step.min(collapse), step)
}

#[derive(Clone, Copy)]
struct LeastStep;

impl Stencil<5, 1> for LeastStep {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, q, c, u, v]: [Window<R>; 5], [least]: [R; 1]) -> [R; 1] {
        let rates = rates(sizes, [density.here(), q.here(), c.here()], [u, v]);
        let least_width = sizes.width::<X>(0).min(sizes.width::<Y>(0));
        [least.min(stable_step(rates, sizes.volume(0, 0), least_width))]
    }
}

impl Reduction<5, 1> for LeastStep {
    const START: f64 = f64::INFINITY;

    fn combine(a: f64, b: f64) -> f64 {
        a.min(b)
    }
}

/// Works out the step of every cell, and keeps the least.
pub(crate) fn calc_dt(loops: impl Loops, chunk: &Chunk) -> f64 {
    let [density, _, u, v] = chunk.old.fields();
    let [step] = loops.reduce(LeastStep, chunk.mesh.all_cells(), [density, &chunk.viscosity, &chunk.sound_speed, u, v]);
    step
}

#[derive(Clone, Copy)]
struct WorstRates;

impl Stencil<5, 4> for WorstRates {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, q, c, u, v]: [Window<R>; 5], worst: [R; 4]) -> [R; 4] {
        worse(worst, rates(sizes, [density.here(), q.here(), c.here()], [u, v]))
    }
}

impl Reduction<5, 4> for WorstRates {
    const START: f64 = 0.0;

    fn combine(a: f64, b: f64) -> f64 {
        a.max(b)
    }
}

#[inline(always)]
pub(super) fn worse<R: Real>(a: [R; 4], b: [R; 4]) -> [R; 4] {
    [a[0].max(b[0]), a[1].max(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// When all cells have one size, the least step is the step of the worst rates. Rounding keeps
/// numbers in order, so this holds to the last bit, and the divisions leave the loop.
pub(super) fn step_of_worst(mesh: Mesh, rates: [f64; 4]) -> f64 {
    stable_step(rates, mesh.volume(), mesh.spacing[X].min(mesh.spacing[Y]))
}

/// Finds the worst rates, and works out one step.
pub(crate) fn tuned(loops: Uniform, chunk: &Chunk) -> f64 {
    let [density, _, u, v] = chunk.old.fields();
    let inputs = [density, &chunk.viscosity, &chunk.sound_speed, u, v];
    step_of_worst(chunk.mesh, loops.reduce(WorstRates, chunk.mesh.all_cells(), inputs))
}
