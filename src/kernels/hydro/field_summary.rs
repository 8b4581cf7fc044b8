//! The totals over all cells by which a run is checked.

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Reduction, Stencil, Window};
use super::real::Real;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub volume: f64,
    pub mass: f64,
    pub internal_energy: f64,
    pub kinetic_energy: f64,
    /// The integral of the pressure.
    pub pressure: f64,
}

#[derive(Clone, Copy)]
struct Totals;

impl Stencil<5, 5> for Totals {
    #[inline(always)]
    fn eval<R: Real>(
        self,
        sizes: impl CellSizes<R>,
        [density, energy, p, u, v]: [Window<R>; 5],
        totals: [R; 5],
    ) -> [R; 5] {
        let volume = sizes.volume(0, 0);
        let mass = volume * density.here();
        let mut speed_squared = volume.constant(0.0);
        for (di, dj) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let (u, v) = (u.at(di, dj), v.at(di, dj));
            speed_squared = speed_squared + (u * u + v * v) * 0.25;
        }
        [
            totals[0] + volume,
            totals[1] + mass,
            totals[2] + mass * energy.here(),
            totals[3] + mass * 0.5 * speed_squared,
            totals[4] + volume * p.here(),
        ]
    }
}

impl Reduction<5, 5> for Totals {
    const START: f64 = 0.0;

    fn combine(a: f64, b: f64) -> f64 {
        a + b
    }
}

/// Vector loops add in another order, so this is the one kernel whose last bits depend on `loops`.
pub(crate) fn field_summary(loops: impl Loops, chunk: &Chunk) -> Summary {
    let [density, energy, u, v] = chunk.old.fields();
    let [volume, mass, internal_energy, kinetic_energy, pressure] =
        loops.reduce(Totals, chunk.mesh.all_cells(), [density, energy, &chunk.pressure, u, v]);
    Summary { volume, mass, internal_energy, kinetic_energy, pressure }
}
