//! Another numbering of the grid's points, for locality.
//!
//! Rows keep the order of their entries and coarse points their numbers, so a kernel's sums keep their bits.

use super::csr::Csr;
use super::splitting::Splitting;

/// The edge of a tile. Its rows of the Laplacian take 166 kB, and stay in an L2 cache.
const TILE: usize = 8;

pub(crate) struct Numbering {
    /// The old number of each point.
    old: Vec<u32>,
    /// The new number of each old one.
    new: Vec<u32>,
}

impl Numbering {
    /// Tile by tile instead of plane by plane, so that the neighbours along all three axes lie close together.
    pub(crate) fn tiled(edge: usize) -> Self {
        let tiles = edge.div_ceil(TILE);
        let tile = |point: usize| {
            let [x, y, z] = [point % edge, point / edge % edge, point / (edge * edge)].map(|at| at / TILE);
            x + tiles * (y + tiles * z)
        };
        let mut by_tile = vec![Vec::new(); tiles.pow(3)];
        (0..edge.pow(3)).for_each(|point| by_tile[tile(point)].push(point as u32));
        let old = by_tile.concat();
        let mut new = vec![0; old.len()];
        old.iter().enumerate().for_each(|(number, &point)| new[point as usize] = number as u32);
        Self { old, new }
    }

    pub(crate) fn inverse(self) -> Self {
        Self { old: self.new, new: self.old }
    }

    /// A value for each point, in the new order.
    pub(crate) fn values<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.old.iter().map(|&point| values[point as usize]).collect()
    }

    pub(crate) fn rows<V: Copy>(&self, matrix: &Csr<V>) -> Csr<V> {
        let entries = matrix.nonzeros();
        let (mut offsets, mut columns, mut values) =
            (vec![0], Vec::with_capacity(entries), Vec::with_capacity(entries));
        for &row in &self.old {
            columns.extend_from_slice(matrix.columns(row as usize));
            values.extend_from_slice(matrix.values(row as usize));
            offsets.push(columns.len() as u32);
        }
        Csr::new(matrix.width(), offsets, columns, values)
    }

    pub(crate) fn columns<V: Copy>(&self, matrix: &Csr<V>) -> Csr<V> {
        let (offsets, columns, values) = matrix.arrays();
        Csr::new(matrix.width(), offsets.to_vec(), self.points(columns), values.to_vec())
    }

    /// Both the rows and the columns.
    pub(crate) fn square<V: Copy>(&self, matrix: &Csr<V>) -> Csr<V> {
        self.columns(&self.rows(matrix))
    }

    pub(crate) fn splitting(&self, Splitting { points, coarse, numbers }: &Splitting) -> Splitting {
        Splitting { points: self.values(points), coarse: self.points(coarse), numbers: self.values(numbers) }
    }

    fn points(&self, points: &[u32]) -> Vec<u32> {
        points.iter().map(|&point| self.new[point as usize]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::amg::assemble;

    #[test]
    fn a_tile_comes_whole_and_the_inverse_undoes_it() {
        let (tiled, a) = (Numbering::tiled(11), assemble::in_place(11));
        assert_eq!([7, 8, 64, 512].map(|point| tiled.old[point]), [7, 11, 121, 8]);
        let renumbered = tiled.square(&a);
        assert_ne!(renumbered, a);
        assert_eq!(tiled.inverse().square(&renumbered), a);
    }
}
