//! Reflecting walls: each halo point mirrors a point inside.

use super::field::Field;
use super::mesh::{HALO, Mesh, Stagger, X, Y};

/// A line of a halo, and the line inside that it mirrors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    pub line: isize,
    pub source: isize,
    /// Negative for a velocity or a flux that points through the wall.
    pub sign: f64,
}

/// What line `line` along `axis` holds. A line inside the walls is its own image.
pub(super) fn image(mesh: Mesh, stagger: Stagger, axis: usize, line: isize) -> Image {
    let last = mesh.interior(stagger)[axis].end - 1;
    // Cells mirror about the wall. All else mirrors about its own first and last line, even the
    // fluxes along the wall, which lie half a cell from it: that is upstream's rule.
    let gap = isize::from(stagger == Stagger::Cell);
    let flip = if stagger == Stagger::Node(axis) || stagger == Stagger::Face(axis) { -1.0 } else { 1.0 };
    let mut image = Image { line, source: line, sign: 1.0 };
    while !(0..=last).contains(&image.source) {
        image.source = if image.source < 0 { -gap - image.source } else { 2 * last + gap - image.source };
        image.sign *= flip;
    }
    image
}

/// The halo lines behind the two walls of an axis, the nearest first.
pub(super) fn walls(mesh: Mesh, stagger: Stagger, axis: usize) -> [[Image; HALO as usize]; 2] {
    let end = mesh.interior(stagger)[axis].end;
    [[-1, -2], [end, end + 1]].map(|lines| lines.map(|line| image(mesh, stagger, axis, line)))
}

/// As upstream: bottom, top, left, right, each a loop along the wall around a loop over the depth.
pub(crate) fn along_walls<'a>(fields: impl IntoIterator<Item = &'a mut Field>, depth: isize) {
    for field in fields {
        let [columns, rows] = field.mesh.interior(field.stagger);
        for wall in walls(field.mesh, field.stagger, Y) {
            for i in -depth..columns.end + depth {
                for image in &wall[..depth as usize] {
                    field[[i, image.line]] = image.sign * field[[i, image.source]];
                }
            }
        }
        for wall in walls(field.mesh, field.stagger, X) {
            for j in -depth..rows.end + depth {
                for image in &wall[..depth as usize] {
                    field[[image.line, j]] = image.sign * field[[image.source, j]];
                }
            }
        }
    }
}

/// With the loops interchanged: both ends of each row are done in one visit, and the bottom and the
/// top are copied as whole rows.
pub(crate) fn by_rows<'a>(fields: impl IntoIterator<Item = &'a mut Field>, depth: isize) {
    for field in fields {
        let [left, right] = walls(field.mesh, field.stagger, X);
        for j in field.mesh.interior(field.stagger)[Y].clone() {
            let row = field.row_mut(j);
            reflect_ends(row, &left[..depth as usize]);
            reflect_ends(row, &right[..depth as usize]);
        }
        for wall in walls(field.mesh, field.stagger, Y) {
            for image in &wall[..depth as usize] {
                let (target, source) = field.row_pair(image.line, image.source);
                reflect_row(target, source, image.sign);
            }
        }
    }
}

/// Fills halo columns of a row that starts at column `-HALO`.
#[inline]
pub(super) fn reflect_ends(row: &mut [f64], images: &[Image]) {
    for image in images {
        row[(image.line + HALO) as usize] = image.sign * row[(image.source + HALO) as usize];
    }
}

pub(super) fn reflect_row(target: &mut [f64], source: &[f64], sign: f64) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = sign * source;
    }
}
