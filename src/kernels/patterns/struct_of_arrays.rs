//! Moves particles along x: two of their eight fields are used.

use crate::kernels::simd::{Level, dispatch};

/// One cache line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle {
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub mass: f64,
    pub charge: f64,
}

/// The same particles, with an array for each field.
#[allow(dead_code, reason = "as in a real program, the timed loop uses only some of the fields")]
pub(crate) struct Particles {
    pub position: [Vec<f64>; 3],
    pub velocity: [Vec<f64>; 3],
    pub mass: Vec<f64>,
    pub charge: Vec<f64>,
}

impl Particles {
    pub(crate) fn new(records: &[Particle]) -> Self {
        Self {
            position: [0, 1, 2].map(|axis| records.iter().map(|particle| particle.position[axis]).collect()),
            velocity: [0, 1, 2].map(|axis| records.iter().map(|particle| particle.velocity[axis]).collect()),
            mass: records.iter().map(|particle| particle.mass).collect(),
            charge: records.iter().map(|particle| particle.charge).collect(),
        }
    }
}

/// Loads 64 bytes for each 16 that it uses. This loop is built for the baseline instruction set:
/// with AVX-512 the compiler gathers and scatters, which is slower and would flatter the advice.
pub(crate) fn drift_records(dt: f64, particles: &mut [Particle]) {
    for particle in particles {
        particle.position[0] += dt * particle.velocity[0];
    }
}

/// Loads only what it uses, a vector at a time.
pub(crate) fn drift_arrays(level: Level, dt: f64, particles: &mut Particles) {
    dispatch!(level, _ => {
        for (x, speed) in particles.position[0].iter_mut().zip(&particles.velocity[0]) {
            *x += dt * speed;
        }
    });
}
