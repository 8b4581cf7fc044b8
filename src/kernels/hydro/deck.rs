//! The problems that a simulation starts from.

use super::chunk::Flow;
use super::mesh::{HALO, Mesh, X, Y};
use super::update_halo;

/// A box of 10 x `height` with reflecting walls, cut into cells.
pub(crate) fn mesh(nx: usize, ny: usize, height: f64) -> Mesh {
    assert!(nx >= 2 && ny >= 2, "a wall reflects two layers of cells");
    Mesh { cells: [nx as isize, ny as isize], spacing: [10.0 / nx as f64, height / ny as f64] }
}

/// Upstream's standard problem: gas at rest, dense and hot in the corner [0, 5] x [0, 2].
pub(crate) fn shock(flow: &mut Flow) {
    let mesh = flow.density.mesh;
    let starts_before = |axis: usize, index: isize, edge: f64| {
        let width = mesh.spacing[axis];
        width * (index as f64) < edge - width / 100.0
    };
    for j in 0..mesh.cells[Y] {
        for i in 0..mesh.cells[X] {
            let is_hot = starts_before(X, i, 5.0) && starts_before(Y, j, 2.0);
            (flow.density[[i, j]], flow.energy[[i, j]]) = if is_hot { (1.0, 2.5) } else { (0.2, 1.0) };
        }
    }
    flow.velocity.iter_mut().for_each(|component| component.fill(0.0));
    update_halo::by_rows(flow.fields_mut(), HALO);
}

/// Smooth waves in every field. In [`shock`] most cells are still at rest after a hundred steps
/// and skip the limiters and the viscosity; here every cell moves from the first step.
pub(crate) fn waves(flow: &mut Flow) {
    let mesh = flow.density.mesh;
    let wave = |axis: usize, halves: f64| -> Vec<f64> {
        let points = 0..=mesh.cells[axis];
        points.map(|index| (std::f64::consts::PI * halves * index as f64 / mesh.cells[axis] as f64).sin()).collect()
    };
    // Mean, amplitude, and half waves along x and y.
    let shapes = [(0.6, 0.3, 3.3, 4.6), (1.8, 0.6, 5.4, 2.7), (0.0, 0.5, 5.0, 3.5), (0.0, 0.4, 4.5, 3.0)];
    for (field, (mean, amplitude, along_x, along_y)) in flow.fields_mut().into_iter().zip(shapes) {
        let [columns, rows] = mesh.interior(field.stagger);
        let (x_wave, y_wave) = (wave(X, along_x), wave(Y, along_y));
        for (j, y) in rows.zip(y_wave) {
            for (value, x) in field.starting_at(0, j)[..columns.len()].iter_mut().zip(&x_wave) {
                *value = mean + amplitude * x * y;
            }
        }
    }
    update_halo::by_rows(flow.fields_mut(), HALO);
}
