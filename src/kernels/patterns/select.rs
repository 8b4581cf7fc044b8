//! The value that an upwind scheme carries through each face, with van Leer's limiter.
//!
//! Face i lies between cells i + 1 and i + 2 of `field`. Its Courant number is positive where the
//! flow runs towards the higher index.

use fearless_simd::Simd;

use crate::kernels::hydro::advec_cell::slope;
use crate::kernels::hydro::real::{Native, Real};
use crate::kernels::hydro::upwind::Upwind;
use crate::kernels::simd::{Level, dispatch};

/// One `if` picks the upwind cells, and another skips the limiter at an extremum.
pub(crate) fn with_branches(courant: &[f64], field: &[f64], faces: &mut [f64]) {
    for ((face, &courant), cells) in faces.iter_mut().zip(courant).zip(field.array_windows::<4>()) {
        let (upwind, donor, downwind) = if courant > 0.0 { (0, 1, 2) } else { (3, 2, 1) };
        let (behind, ahead) = (cells[donor] - cells[upwind], cells[downwind] - cells[donor]);
        *face = cells[donor];
        if behind * ahead > 0.0 {
            let cells = Upwind { donor: cells[donor], behind, ahead, is_monotone: true };
            *face = cells.limited(slope(cells, courant.abs(), 1.0), courant.abs());
        }
    }
}

/// Loads all four cells, always works the limiter out, and lets masks choose in each lane.
pub(crate) fn with_masks(level: Level, courant: &[f64], field: &[f64], faces: &mut [f64]) {
    let done = dispatch!(level, simd => whole_vectors(simd, courant, field, faces));
    with_branches(&courant[done..], &field[done..], &mut faces[done..]);
}

/// Returns the number of faces that fill whole vectors.
#[inline(always)]
fn whole_vectors<S: Simd>(simd: S, courant: &[f64], field: &[f64], faces: &mut [f64]) -> usize {
    let lanes = Native::<S>::LANES;
    let inputs = courant.chunks_exact(lanes).zip(field.windows(lanes + 3).step_by(lanes));
    for (faces, (courant, cells)) in faces.chunks_exact_mut(lanes).zip(inputs) {
        let courant = Native::load(simd, courant);
        let mut line = [courant; 4];
        for (k, cell) in line.iter_mut().enumerate() {
            *cell = Native::load(simd, &cells[k..k + lanes]);
        }
        let cells = Upwind::new(courant.above(0.0), line);
        cells.limited(slope(cells, courant.abs(), courant.constant(1.0)), courant.abs()).store(faces);
    }
    faces.len() / lanes * lanes
}
