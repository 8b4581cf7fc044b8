//! The fields of a simulation.

use super::field::{Field, Layout};
use super::mesh::{Mesh, Stagger, X, Y};

/// The gas at one time level.
#[derive(Debug)]
pub(crate) struct Flow {
    pub density: Field,
    pub energy: Field,
    pub velocity: [Field; 2],
}

impl Flow {
    pub(crate) fn new(mesh: Mesh, layout: Layout) -> Self {
        let field = |stagger| Field::filled(mesh, stagger, layout, 0.0);
        Self {
            density: field(Stagger::Cell),
            energy: field(Stagger::Cell),
            velocity: [X, Y].map(|axis| field(Stagger::Node(axis))),
        }
    }

    pub(crate) fn fields(&self) -> [&Field; 4] {
        let [u, v] = &self.velocity;
        [&self.density, &self.energy, u, v]
    }

    pub(crate) fn fields_mut(&mut self) -> [&mut Field; 4] {
        let [u, v] = &mut self.velocity;
        [&mut self.density, &mut self.energy, u, v]
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        for (field, source) in self.fields_mut().into_iter().zip(other.fields()) {
            field.copy_from(source);
        }
    }
}

/// Upstream's arrays, in upstream's layout. Pairs are indexed by axis.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub mesh: Mesh,
    /// Time level 0: the start of the step.
    pub old: Flow,
    /// Time level 1: the end of the step.
    pub new: Flow,
    pub pressure: Field,
    pub viscosity: Field,
    pub sound_speed: Field,
    pub volume_flux: [Field; 2],
    pub mass_flux: [Field; 2],
    /// Scratch for the two advection kernels.
    pub work: [Field; 6],
}

impl Chunk {
    /// All zeros.
    pub(crate) fn new(mesh: Mesh) -> Self {
        let field = |stagger| Field::filled(mesh, stagger, Layout::Packed, 0.0);
        Self {
            mesh,
            old: Flow::new(mesh, Layout::Packed),
            new: Flow::new(mesh, Layout::Packed),
            pressure: field(Stagger::Cell),
            viscosity: field(Stagger::Cell),
            sound_speed: field(Stagger::Cell),
            volume_flux: [X, Y].map(|axis| field(Stagger::Face(axis))),
            mass_flux: [X, Y].map(|axis| field(Stagger::Face(axis))),
            work: std::array::from_fn(|_| field(Stagger::Node(X))),
        }
    }
}
