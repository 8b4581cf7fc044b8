//! The tuned solve. Its result does not depend on the SIMD level or on the number of threads.

use super::{Passes, Vectors};
use crate::kernels::amg::blas1::{self, Step};
use crate::kernels::amg::flat::Flat;
use crate::kernels::amg::l1_jacobi::{self, System};
use crate::kernels::amg::runs::{Coefficients, Runs};
use crate::kernels::amg::setup::{Grid, Transfer};
use crate::kernels::amg::spmv::{self, Form, Operator};
use crate::kernels::amg::symmetric::Symmetric;
use crate::kernels::amg::{parts, spmv_t};
use crate::kernels::simd::Level;

/// A compact matrix on the finest grid, and as few passes over the vectors as the algorithm allows.
pub struct Fused<'a> {
    level: Level,
    grids: &'a [Grid],
    finest: Box<dyn Operator>,
    /// Stands for `finest` in the preconditioner, whose errors the next iteration corrects.
    rounded: Option<Symmetric<f32>>,
    interpolations: Vec<Flat<'a>>,
}

impl<'a> Fused<'a> {
    /// Converts the finest matrix to diagonal runs. The coarse ones are irregular, and stay in CSR.
    pub fn new(level: Level, grids: &'a [Grid], coefficients: Coefficients) -> Self {
        Self::with(level, grids, Box::new(Runs::new(level, &grids[0].a, coefficients)), None)
    }

    /// Keeps half of the finest matrix, which conjugate gradients needs to be symmetric anyway, and gives the
    /// preconditioner a copy in single precision. A matrix with too many diagonals for that gets runs.
    pub fn symmetric(level: Level, grids: &'a [Grid]) -> Self {
        let Some(half) = Symmetric::new(level, &grids[0].a) else {
            return Self::new(level, grids, Coefficients::PerRow);
        };
        let rounded = half.rounded();
        Self::with(level, grids, Box::new(half), Some(rounded))
    }

    fn with(level: Level, grids: &'a [Grid], finest: Box<dyn Operator>, rounded: Option<Symmetric<f32>>) -> Self {
        let interpolations = grids.iter().flat_map(|grid| &grid.transfer).map(|transfer| Flat::new(&transfer.p));
        Self { level, grids, finest, rounded, interpolations: interpolations.collect() }
    }

    /// As the preconditioner sees it.
    fn matrix(&self, depth: usize) -> &dyn Operator {
        match (depth, &self.rounded) {
            (0, Some(rounded)) => rounded,
            (0, None) => &*self.finest,
            _ => &*self.grids[depth].a,
        }
    }

    fn system<'b>(&'b self, depth: usize, f: &'b [f64]) -> System<'b> {
        System { f, d: &self.grids[depth].norms }
    }
}

impl Passes for Fused<'_> {
    fn grids(&self) -> &[Grid] {
        self.grids
    }

    fn first_sweep(&self, depth: usize, f: &[f64], vectors: &mut Vectors) {
        l1_jacobi::from_zero(self.level, self.system(depth, f), &mut vectors.u);
    }

    fn sweep(&self, depth: usize, f: &[f64], Vectors { u, spare }: &mut Vectors) {
        l1_jacobi::swapping(self.level, self.matrix(depth), self.system(depth, f), u, spare);
    }

    /// Each block adds to the dot product while it is in the cache.
    fn last_sweep(&self, f: &[f64], Vectors { u, spare }: &mut Vectors) -> f64 {
        std::mem::swap(u, spare);
        let dots = parts::blocks(u, self.matrix(0).block_rows(), &|rows, u| {
            l1_jacobi::sweep_block(self.level, self.matrix(0), self.system(0, f), rows.clone(), spare, u);
            blas1::block_dot(self.level, &f[rows], u)
        });
        dots.iter().sum()
    }

    fn restrict(&self, depth: usize, transfer: &Transfer, f: &[f64], vectors: &mut Vectors, coarse_f: &mut [f64]) {
        spmv::by_blocks(self.matrix(depth), Form::Residual(f), &vectors.u, &mut vectors.spare);
        spmv_t::stored(&transfer.r, &vectors.spare, coarse_f);
    }

    fn prolong(&self, depth: usize, _: &Transfer, coarse_u: &[f64], Vectors { u, spare }: &mut Vectors) {
        spmv::by_blocks(&self.interpolations[depth], Form::Sum(u), coarse_u, spare);
        std::mem::swap(u, spare);
    }

    fn product(&self, p: &[f64], s: &mut [f64]) -> f64 {
        let dots = parts::blocks(s, self.finest.block_rows(), &|rows, s| {
            self.finest.multiply_block(rows.clone(), Form::Product, p, s);
            blas1::block_dot(self.level, s, &p[rows])
        });
        dots.iter().sum()
    }

    fn step(&self, step: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
        blas1::step_tuned(self.level, step, x, r)
    }

    fn turn(&self, beta: f64, z: &[f64], p: &mut [f64]) {
        blas1::turn_fused(self.level, beta, z, p);
    }
}
