//! The step as a chain of stages. Each is one of the kernels' own loop bodies, or a few in a row.

use super::pipeline::{Pipeline, Value};
use crate::kernels::hydro::accelerate::Accelerate;
use crate::kernels::hydro::advec_cell::{UniformFluxes, UniformRemap};
use crate::kernels::hydro::advec_mom::{BothFluxes, BothRemaps, Nodes};
use crate::kernels::hydro::flux_calc::VolumeFlux;
use crate::kernels::hydro::ideal_gas::{pressure, sound_speed};
use crate::kernels::hydro::loops::{CellSizes, Stencil, Uniform, Window};
use crate::kernels::hydro::mesh::Stagger::{Cell, Face, Node};
use crate::kernels::hydro::mesh::{X, Y};
use crate::kernels::hydro::pdv::{Corrector, expand};
use crate::kernels::hydro::real::Real;
use crate::kernels::hydro::upwind::Sweep;
use crate::kernels::hydro::{calc_dt, viscosity};

/// ideal_gas, viscosity and calc_dt. It writes the viscosity, and keeps the worst rates of each column.
/// A pressure costs two multiplications, which is less than storing it.
#[derive(Clone, Copy)]
pub(crate) struct ViscosityAndRates;

impl Stencil<4, 5> for ViscosityAndRates {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, inputs: [Window<R>; 4], [_, worst @ ..]: [R; 5]) -> [R; 5] {
        let [density, energy, u, v] = inputs;
        let pressure_rise = [
            pressure(density.at(1, 0), energy.at(1, 0)) - pressure(density.at(-1, 0), energy.at(-1, 0)),
            pressure(density.at(0, 1), energy.at(0, 1)) - pressure(density.at(0, -1), energy.at(0, -1)),
        ];
        let q = viscosity::artificial_viscosity(sizes, density.here(), pressure_rise, [u, v]);
        let c = sound_speed(density.here(), pressure(density.here(), energy.here()));
        let rates = calc_dt::rates(sizes, [density.here(), q, c], [u, v]);
        let [signal, x_flow, y_flow, shrinkage] = calc_dt::worse(worst, rates);
        [q, signal, x_flow, y_flow, shrinkage]
    }
}

/// ideal_gas, the PdV predictor, and ideal_gas again. Only the pressure is kept, so there is
/// nothing to revert.
#[derive(Clone, Copy)]
struct PredictedPressure {
    dt: f64,
}

impl Stencil<5, 1> for PredictedPressure {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, energy, q, u, v]: [Window<R>; 5], _: [R; 1]) -> [R; 1] {
        let cell = [density.here(), energy.here(), pressure(density.here(), energy.here()), q.here()];
        let [density, energy] = expand(sizes, cell, [u, u], [v, v], 0.5 * self.dt);
        [pressure(density, energy)]
    }
}

/// From density, energy, viscosity and velocity to the next density, energy and velocity.
/// Each input comes with the rows that the stage reads, relative to the one that it computes.
pub(crate) fn pipeline(loops: Uniform, dt: f64, first_axis: usize) -> Pipeline {
    let (mut pipeline, [density, energy, q, u, v]) = Pipeline::new(loops);

    let reads = [(density, 0..=0), (energy, 0..=0), (q, 0..=0), (u, 0..=1), (v, 0..=1)];
    let [p] = pipeline.reflected(PredictedPressure { dt }, reads, [Cell]);

    let reads = [(density, -1..=0), (p, -1..=0), (q, -1..=0), (u, 0..=0), (v, 0..=0)];
    let [new_u, new_v] = pipeline.reflected(Accelerate { dt }, reads, [Node(X), Node(Y)]);

    let (cell, corners) = (|value| (value, 0..=0), |value| (value, 0..=1));
    let reads = [cell(density), cell(energy), cell(p), cell(q), corners(u), corners(v), corners(new_u), corners(new_v)];
    let [density, energy] = pipeline.reflected(Corrector { dt }, reads, [Cell, Cell]);

    let [x_flux] = pipeline.reflected(VolumeFlux::<X> { dt }, [(u, 0..=1), (new_u, 0..=1)], [Face(X)]);
    let [y_flux] = pipeline.reflected(VolumeFlux::<Y> { dt }, [(v, 0..=0), (new_v, 0..=0)], [Face(Y)]);

    let (mut flow, fluxes) = ([density, energy, new_u, new_v], [x_flux, y_flux]);
    for (axis, order) in [(first_axis, Sweep::First), (1 - first_axis, Sweep::Second)] {
        let sweep = if axis == X { sweep::<X> } else { sweep::<Y> };
        flow = sweep(&mut pipeline, order, flow, fluxes);
    }
    pipeline.finish(flow)
}

/// advec_cell and advec_mom along one axis.
fn sweep<const AXIS: usize>(pipeline: &mut Pipeline, sweep: Sweep, flow: [Value; 4], fluxes: [Value; 2]) -> [Value; 4] {
    let [density, energy, u, v] = flow;
    let (flux, cross) = (fluxes[AXIS], fluxes[1 - AXIS]);
    // Of a stencil's reach along and across the axis, only that in y takes other rows.
    let read = |value, along, across| (value, if AXIS == Y { along } else { across });
    let line = |value, along| read(value, along, 0..=0);

    let reads = [line(density, -2..=1), line(energy, -2..=1), line(flux, -1..=1), read(cross, -1..=0, 0..=1)];
    let [mass_flux, energy_flux] = pipeline.reflected(UniformFluxes::<AXIS>(sweep), reads, [Face(AXIS); 2]);

    let (here, faces) = (|value| line(value, 0..=0), |value| line(value, 0..=1));
    let reads =
        [here(density), here(energy), faces(flux), read(cross, 0..=0, 0..=1), faces(mass_flux), faces(energy_flux)];
    let [density, energy] = pipeline.reflected(UniformRemap::<AXIS>(sweep), reads, [Cell, Cell]);

    let reads = [(density, -1..=0), read(cross, -1..=0, -1..=1), read(mass_flux, -1..=1, -1..=0)];
    let [flux, before, after] = pipeline.beyond_walls(Nodes::<AXIS>(sweep), reads, AXIS);

    let reads = [line(u, -1..=2), line(v, -1..=2), here(flux), line(before, 0..=1)];
    let [u_flux, v_flux] = pipeline.beyond_walls(BothFluxes::<AXIS>, reads, AXIS);

    let reads = [here(u), here(v), here(before), here(after), line(u_flux, -1..=0), line(v_flux, -1..=0)];
    let [u, v] = pipeline.reflected(BothRemaps::<AXIS>, reads, [Node(X), Node(Y)]);
    [density, energy, u, v]
}
