//! The equation of state: pressure and sound speed from density and energy.

use super::chunk::{Chunk, Flow};
use super::field::Field;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::real::Real;

const GAMMA: f64 = 1.4;

#[inline(always)]
pub(super) fn pressure<R: Real>(density: R, energy: R) -> R {
    density * (GAMMA - 1.0) * energy
}

/// c² = v²(p ∂p/∂e − ∂p/∂v), where v = 1/ρ.
#[inline(always)]
pub(super) fn sound_speed<R: Real>(density: R, pressure: R) -> R {
    let v = density.constant(1.0) / density;
    (v * v * (pressure * (density * (GAMMA - 1.0)) + density * pressure)).sqrt()
}

#[derive(Clone, Copy)]
struct EquationOfState;

impl Stencil<2, 2> for EquationOfState {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, [density, energy]: [Window<R>; 2], _: [R; 2]) -> [R; 2] {
        let p = pressure(density.here(), energy.here());
        [p, sound_speed(density.here(), p)]
    }
}

/// At the start of the step.
pub(crate) fn ideal_gas(loops: impl Loops, chunk: &mut Chunk) {
    of_flow(loops, &chunk.old, [&mut chunk.pressure, &mut chunk.sound_speed]);
}

/// Half a step later, from the state that PdV predicted.
pub(crate) fn predicted(loops: impl Loops, chunk: &mut Chunk) {
    of_flow(loops, &chunk.new, [&mut chunk.pressure, &mut chunk.sound_speed]);
}

fn of_flow(loops: impl Loops, flow: &Flow, outputs: [&mut Field; 2]) {
    loops.apply(EquationOfState, flow.density.mesh.all_cells(), [&flow.density, &flow.energy], outputs);
}
