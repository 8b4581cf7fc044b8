//! Which points of a grid go on to the next coarser one.

/// The part that a point plays in interpolation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Kept on the coarse grid.
    Coarse,
    /// Interpolated from coarse points.
    Fine,
    /// Without strong couplings: it is not interpolated, and interpolation ignores its column.
    Isolated,
}

/// A part for each point, with the coarse points numbered in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Splitting {
    pub points: Vec<Point>,
    /// The coarse points.
    pub coarse: Vec<u32>,
    /// The place of each coarse point in `coarse`, and 0 for other points.
    pub numbers: Vec<u32>,
}

impl Splitting {
    pub(crate) fn new(points: Vec<Point>) -> Self {
        let coarse: Vec<u32> = (0..points.len() as u32).filter(|&i| points[i as usize] == Point::Coarse).collect();
        let mut numbers = vec![0; points.len()];
        for (number, &point) in coarse.iter().enumerate() {
            numbers[point as usize] = number as u32;
        }
        Self { points, coarse, numbers }
    }

    /// Keeps only those coarse points that a `second` splitting, of the coarse points, keeps too.
    pub(crate) fn thinned(mut self, second: &Self) -> Self {
        for (&point, &part) in self.coarse.iter().zip(&second.points) {
            self.points[point as usize] = part;
        }
        Self::new(self.points)
    }

    #[inline(always)]
    pub(crate) fn is_coarse(&self, point: u32) -> bool {
        self.points[point as usize] == Point::Coarse
    }
}
