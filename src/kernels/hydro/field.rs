//! A 2-D array with a halo.

use std::ops::{Index, IndexMut};

use super::mesh::{HALO, Mesh, Stagger, X, Y};
use super::window::{BLOCK, MARGIN, Plane, REACH};

/// The distance from one row to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    /// As upstream: each row follows the halo of the last.
    Packed,
    /// Column 0 of every row starts a cache line.
    Aligned,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub mesh: Mesh,
    pub stagger: Stagger,
    /// Has slack at both ends, so that a vector may be loaded anywhere in the halo.
    values: Vec<f64>,
    /// The place of point (0, 0).
    origin: usize,
    stride: usize,
}

impl Field {
    pub(crate) fn filled(mesh: Mesh, stagger: Stagger, layout: Layout, value: f64) -> Self {
        let [width, height] = mesh.interior(stagger).map(|range| range.len());
        let packed = width + 2 * HALO as usize;
        let stride = match layout {
            Layout::Packed => packed,
            Layout::Aligned => packed.next_multiple_of(BLOCK),
        };
        let slack = (HALO + REACH) as usize * stride + MARGIN;
        let values = vec![value; height * stride + 2 * slack + BLOCK];
        let origin = slack + to_cache_line(&values[slack..]);
        Self { mesh, stagger, values, origin, stride }
    }

    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    pub(crate) fn plane(&self) -> Plane<'_> {
        Plane::new(&self.values, self.origin, self.stride)
    }

    /// The values from point (i, j) to the end of the array.
    pub(crate) fn starting_at(&mut self, i: isize, j: isize) -> &mut [f64] {
        let place = self.place(i, j);
        &mut self.values[place..]
    }

    /// Row `j` with its halo: column 0 is at index [`HALO`].
    pub(crate) fn row(&self, j: isize) -> &[f64] {
        &self.values[self.place(-HALO, j)..][..self.row_length()]
    }

    pub(crate) fn row_mut(&mut self, j: isize) -> &mut [f64] {
        let length = self.row_length();
        &mut self.starting_at(-HALO, j)[..length]
    }

    /// Row `target`, to write, and another row, to read.
    pub(crate) fn row_pair(&mut self, target: isize, source: isize) -> (&mut [f64], &[f64]) {
        let places = [target, source].map(|j| self.place(-HALO, j)..self.place(-HALO, j) + self.row_length());
        let [target, source] = self.values.get_disjoint_mut(places).expect("two different rows");
        (target, source)
    }

    /// The values outside the halo, row by row.
    pub(crate) fn interior(&self) -> impl Iterator<Item = f64> {
        let [columns, rows] = self.mesh.interior(self.stagger);
        rows.flat_map(move |j| &self.row(j)[HALO as usize..][..columns.len()]).copied()
    }

    pub(crate) fn fill(&mut self, value: f64) {
        self.values.fill(value);
    }

    /// Takes the values and the halo of a field of the same shape, in either layout.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        for j in -HALO..self.mesh.interior(self.stagger)[Y].end + HALO {
            self.row_mut(j).copy_from_slice(other.row(j));
        }
    }

    fn row_length(&self) -> usize {
        self.mesh.interior(self.stagger)[X].len() + 2 * HALO as usize
    }

    fn place(&self, i: isize, j: isize) -> usize {
        self.origin.wrapping_add_signed(j * self.stride as isize + i)
    }
}

impl Index<[isize; 2]> for Field {
    type Output = f64;

    fn index(&self, [i, j]: [isize; 2]) -> &f64 {
        &self.values[self.place(i, j)]
    }
}

impl IndexMut<[isize; 2]> for Field {
    fn index_mut(&mut self, [i, j]: [isize; 2]) -> &mut f64 {
        &mut self.starting_at(i, j)[0]
    }
}

/// The number of values before the first that starts a cache line: less than [`BLOCK`].
pub(super) fn to_cache_line(values: &[f64]) -> usize {
    values.as_ptr().addr().wrapping_neg() / size_of::<f64>() % BLOCK
}
