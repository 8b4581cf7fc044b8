//! Upstream's solve, in which each operation is a pass of its own.

use super::{Passes, Vectors};
use crate::kernels::amg::blas1::{self, Step};
use crate::kernels::amg::l1_jacobi::{self, System};
use crate::kernels::amg::runs::{Coefficients, Runs};
use crate::kernels::amg::setup::{Grid, Transfer};
use crate::kernels::amg::spmv::{self, Form};
use crate::kernels::amg::spmv_t;
use crate::kernels::simd::Level;

/// The kernels as they were profiled.
pub struct Separate<'a> {
    level: Level,
    grids: &'a [Grid],
    /// Replaces the finest matrix.
    runs: Option<Runs>,
}

impl<'a> Separate<'a> {
    pub fn as_profiled(level: Level, grids: &'a [Grid]) -> Self {
        Self { level, grids, runs: None }
    }

    /// Converts the finest matrix to diagonal runs, and changes nothing else.
    pub(crate) fn with_runs(level: Level, grids: &'a [Grid]) -> Self {
        Self { level, grids, runs: Some(Runs::new(level, &grids[0].a, Coefficients::PerRow)) }
    }

    fn multiply(&self, depth: usize, form: Form, x: &[f64], y: &mut [f64]) {
        match (depth, &self.runs) {
            (0, Some(runs)) => spmv::by_blocks(runs, form, x, y),
            _ => spmv::as_profiled(&self.grids[depth].a, form, x, y),
        }
    }
}

impl Passes for Separate<'_> {
    fn grids(&self) -> &[Grid] {
        self.grids
    }

    fn first_sweep(&self, depth: usize, f: &[f64], vectors: &mut Vectors) {
        blas1::clear(&mut vectors.u);
        self.sweep(depth, f, vectors);
    }

    fn sweep(&self, depth: usize, f: &[f64], Vectors { u, spare }: &mut Vectors) {
        let system = System { f, d: &self.grids[depth].norms };
        match (depth, &self.runs) {
            (0, Some(runs)) => l1_jacobi::reformatted(self.level, runs, system, u, spare),
            _ => l1_jacobi::as_profiled(&self.grids[depth].a, system, u, spare),
        }
    }

    fn last_sweep(&self, f: &[f64], vectors: &mut Vectors) -> f64 {
        self.sweep(0, f, vectors);
        blas1::dot(f, &vectors.u)
    }

    fn restrict(&self, depth: usize, transfer: &Transfer, f: &[f64], vectors: &mut Vectors, coarse_f: &mut [f64]) {
        self.multiply(depth, Form::Residual(f), &vectors.u, &mut vectors.spare);
        spmv_t::as_profiled(&transfer.p, &vectors.spare, coarse_f);
    }

    fn prolong(&self, _: usize, transfer: &Transfer, coarse_u: &[f64], Vectors { u, spare }: &mut Vectors) {
        spmv::as_profiled(&transfer.p, Form::Sum(u), coarse_u, spare);
        std::mem::swap(u, spare);
    }

    fn product(&self, p: &[f64], s: &mut [f64]) -> f64 {
        self.multiply(0, Form::Product, p, s);
        blas1::dot(s, p)
    }

    fn step(&self, step: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
        blas1::step_as_profiled(self.level, step, x, r)
    }

    fn turn(&self, beta: f64, z: &[f64], p: &mut [f64]) {
        blas1::turn_as_profiled(self.level, beta, z, p);
    }
}
