//! The step in two passes over the grid instead of 33.
//!
//! The first pass finds the viscosity and the time step, which needs every cell. The second takes
//! each row through all the remaining stages while it is in the cache. Only density, energy,
//! velocity and viscosity exist as whole arrays.

mod pipeline;
mod schedule;
mod stages;
mod worker;

use std::sync::Mutex;

use super::calc_dt::{step_of_worst, worse};
use super::chunk::Flow;
use super::field::{Field, Layout};
use super::loops::{Uniform, for_each_band, split_rows};
use super::mesh::{Mesh, Stagger, X, Y};
use super::step::{Clock, Stalled};
use super::update_halo;
use crate::kernels::simd::Level;
use pipeline::Pipeline;
use stages::ViscosityAndRates;
use worker::Worker;

/// A simulation that takes fused steps.
pub(crate) struct Fused {
    /// The state between steps, with at least one layer of its halo up to date.
    pub flow: Flow,
    next: Flow,
    viscosity: Field,
    /// One for each thread, for each order of the sweeps.
    workers: [Vec<Mutex<Worker>>; 2],
}

impl Fused {
    /// All zeros.
    pub(crate) fn new(mesh: Mesh) -> Self {
        Self {
            flow: Flow::new(mesh, Layout::Aligned),
            next: Flow::new(mesh, Layout::Aligned),
            viscosity: Field::filled(mesh, Stagger::Cell, Layout::Aligned, 0.0),
            workers: Default::default(),
        }
    }

    pub(crate) fn step(&mut self, level: Level, clock: &mut Clock) -> Result<(), Stalled> {
        let loops = Uniform { level, geometry: self.viscosity.mesh };
        let dt = clock.advance(self.first_pass(loops))?;
        self.second_pass(&stages::pipeline(loops, dt, clock.first_axis()), clock.first_axis());
        std::mem::swap(&mut self.flow, &mut self.next);
        update_halo::by_rows([&mut self.flow.density, &mut self.flow.energy], 1);
        Ok(())
    }

    /// Stores the viscosity and returns the longest stable step.
    fn first_pass(&mut self, loops: Uniform) -> f64 {
        let (mesh, fields) = (loops.geometry, self.flow.fields().map(Field::plane));
        let bands = for_each_band(&mesh.all_cells(), &mut [&mut self.viscosity], &|mut band| {
            let mut worst: [_; 4] = std::array::from_fn(|_| vec![0.0; mesh.cells[X] as usize]);
            for j in band.region[Y].clone() {
                let ([q], [signal, x_flow, y_flow, shrinkage]) = (band.row(j), &mut worst);
                let inputs = fields.map(|field| field.rows(j));
                loops.apply_row(ViscosityAndRates, [0, j], &inputs, [q, signal, x_flow, y_flow, shrinkage]);
            }
            worst.map(|columns| columns.into_iter().fold(0.0, f64::max))
        });
        update_halo::by_rows([&mut self.viscosity], 1);
        step_of_worst(mesh, bands.into_iter().fold([0.0; 4], worse))
    }

    /// Each thread takes a band of rows. It works out the few rows beyond its band that it needs,
    /// so threads never wait for each other.
    fn second_pass(&mut self, pipeline: &Pipeline, first_axis: usize) {
        let nodes = self.viscosity.mesh.all_nodes();
        let workers = &mut self.workers[first_axis];
        if workers.len() != split_rows(&nodes[Y]).count() {
            *workers = split_rows(&nodes[Y]).map(|rows| Mutex::new(Worker::new(pipeline, rows))).collect();
        }
        let [density, energy, u, v] = self.flow.fields();
        let sources = [density, energy, &self.viscosity, u, v].map(Field::plane);
        for_each_band(&nodes, &mut self.next.fields_mut(), &|mut band| {
            let mut worker = workers[band.index].lock().expect("no other band takes this worker");
            worker.run(pipeline, &sources, &mut band);
        });
    }
}
