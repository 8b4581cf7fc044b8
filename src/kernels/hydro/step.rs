//! One time step as upstream takes it: kernel after kernel, each over the whole grid.

use std::fmt;

use super::chunk::Chunk;
use super::loops::Loops;
use super::mesh::{X, Y};
use super::update_halo::along_walls as update_halo;
use super::upwind::Sweep;
use super::{accelerate, advec_cell, advec_mom, calc_dt, flux_calc, ideal_gas, pdv, reset_field, revert, viscosity};

const LONGEST_STEP: f64 = 0.04;
const SHORTEST_STEP: f64 = 1e-7;
const GROWTH_LIMIT: f64 = 1.5;

/// How far a simulation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    pub steps: u32,
    pub time: f64,
    /// The length of the last step.
    pub dt: f64,
}

/// The stable time step has fallen so low that the simulation cannot go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stalled {
    pub dt: f64,
}

impl fmt::Display for Stalled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the time step fell to {:e}, below the least of {SHORTEST_STEP:e}", self.dt)
    }
}

impl std::error::Error for Stalled {}

impl Clock {
    pub(crate) const START: Self = Self { steps: 0, time: 0.0, dt: LONGEST_STEP };

    /// Counts a step of at most `stable`, and returns its length.
    pub(super) fn advance(&mut self, stable: f64) -> Result<f64, Stalled> {
        let dt = stable.min(GROWTH_LIMIT * self.dt).min(LONGEST_STEP);
        if dt < SHORTEST_STEP {
            return Err(Stalled { dt });
        }
        *self = Self { steps: self.steps + 1, time: self.time + dt, dt };
        Ok(dt)
    }

    /// The sweeps change places from step to step, so that neither axis is favoured.
    pub(super) fn first_axis(self) -> usize {
        if self.steps % 2 == 1 { X } else { Y }
    }
}

/// Thirty-three passes over the grid, through 24 arrays.
pub(crate) fn step(loops: impl Loops, chunk: &mut Chunk, clock: &mut Clock) -> Result<(), Stalled> {
    let dt = clock.advance(stable_step(loops, chunk))?;
    move_cells(loops, chunk, dt);
    if clock.first_axis() == X {
        sweep::<X>(loops, chunk, Sweep::First);
        sweep::<Y>(loops, chunk, Sweep::Second);
    } else {
        sweep::<Y>(loops, chunk, Sweep::First);
        sweep::<X>(loops, chunk, Sweep::Second);
    }
    reset_field::reset_field(loops, chunk);
    Ok(())
}

/// Works out the pressure and the viscosity, and from them the longest stable step.
pub(crate) fn stable_step(loops: impl Loops, chunk: &mut Chunk) -> f64 {
    ideal_gas::ideal_gas(loops, chunk);
    update_halo(chunk.old.fields_mut().into_iter().chain([&mut chunk.pressure]), 1);
    viscosity::viscosity(loops, chunk);
    update_halo([&mut chunk.viscosity], 1);
    calc_dt::calc_dt(loops, chunk)
}

/// The Lagrangian half of the step: the cells move with the gas.
pub(crate) fn move_cells(loops: impl Loops, chunk: &mut Chunk, dt: f64) {
    pdv::predict(loops, chunk, dt);
    ideal_gas::predicted(loops, chunk);
    update_halo([&mut chunk.pressure], 1);
    revert::revert(loops, chunk);
    accelerate::accelerate(loops, chunk, dt);
    pdv::correct(loops, chunk, dt);
    flux_calc::flux_calc(loops, chunk, dt);
    update_halo([&mut chunk.new.density, &mut chunk.new.energy].into_iter().chain(&mut chunk.volume_flux), 2);
}

/// Maps the moved cells back onto the grid along one axis.
fn sweep<const AXIS: usize>(loops: impl Loops, chunk: &mut Chunk, sweep: Sweep) {
    advec_cell::advec_cell::<AXIS>(loops, chunk, sweep);
    update_halo(chunk.new.fields_mut().into_iter().chain(&mut chunk.mass_flux), 2);
    advec_mom::advec_mom::<AXIS>(loops, chunk, sweep);
}
