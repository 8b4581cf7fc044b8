//! The staggered grid. Cell (i, j) has node (i, j) at its lower left corner, x-face (i, j) on its
//! left and y-face (i, j) below it. Indices start at 0, and halos have negative ones.

use std::ops::Range;

/// The contiguous axis. Axes are indices, so that `1 - axis` is the other one.
pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;

/// The layers of halo around every field.
pub(crate) const HALO: isize = 2;

/// A uniform grid of at least 2 x 2 cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mesh {
    pub cells: [isize; 2],
    pub spacing: [f64; 2],
}

/// Where a field's values live, and how a wall reflects them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stagger {
    Cell,
    /// On nodes: the component of a vector along this axis.
    Node(usize),
    /// On faces: a flux along this axis.
    Face(usize),
}

/// A rectangle of indices, by axis.
pub(crate) type Region = [Range<isize>; 2];

impl Mesh {
    pub(crate) fn volume(self) -> f64 {
        self.spacing[X] * self.spacing[Y]
    }

    /// The points of a field, without its halo.
    pub(crate) fn interior(self, stagger: Stagger) -> Region {
        [X, Y].map(|axis| match stagger {
            Stagger::Node(_) => 0..self.cells[axis] + 1,
            Stagger::Face(normal) if normal == axis => 0..self.cells[axis] + 1,
            _ => 0..self.cells[axis],
        })
    }

    pub(crate) fn all_cells(self) -> Region {
        self.interior(Stagger::Cell)
    }

    pub(crate) fn all_nodes(self) -> Region {
        self.interior(Stagger::Node(X))
    }

    /// The nodes, with `before` and `after` more layers along one axis.
    pub(crate) fn nodes_and_beyond(self, axis: usize, before: isize, after: isize) -> Region {
        let mut region = self.all_nodes();
        region[axis] = -before..region[axis].end + after;
        region
    }
}

/// A region with `depth` more layers on every side.
pub(crate) fn widened(region: Region, depth: isize) -> Region {
    region.map(|range| range.start - depth..range.end + depth)
}
