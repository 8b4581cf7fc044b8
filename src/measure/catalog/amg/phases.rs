//! The two phases of the whole solver.

use std::sync::Arc;

use super::products::{NEEDS_CONSTANTS, NEEDS_RUNS};
use super::{Making, making, matrix_numbers};
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::runs::{Coefficients, Runs};
use crate::kernels::amg::setup::{Grid, Setup, Transfer};
use crate::kernels::amg::solve::{Fused, Separate, Solution, TOLERANCE, solve};
use crate::kernels::amg::spmv::{self, Form};
use crate::kernels::amg::symmetric::Symmetric;
use crate::kernels::amg::{assemble, blas1, multipass};
use crate::kernels::random::Random;
use crate::measure::catalog::{Agreement, Kernel, Kind, PROFILED, Scale, Variant, Work, sources};

pub(super) const SETUP: Kernel = Kernel {
    name: "amg_setup",
    title: "AMG set-up",
    computes: "The whole hierarchy of grids for the 27-point Laplacian, with the settings of LLNL's AMG.",
    version: 1,
    kind: Kind::Program(&["strength", "pmis", "strength2", "multipass", "ext_i", "transpose", "spgemm", "l1_norms"]),
    scale: Scale { dimensions: 3, memory: 720.0, working_set: 650.0, prepare_ns: 140.0, round_ns: 3600.0 },
    variants: &[
        Variant::profiled("Every kernel as profiled.", sources!["amg/setup.rs"]),
        Variant::advised(
            "parallel-multipass",
            &["parallelize"],
            "Parallelizes the serial loops of the multipass interpolation.",
            sources!["amg/multipass/mod.rs": parallel parallel_search],
        )
        .requires("Two threads or more."),
        Variant::tuned(
            "tuned",
            "The last variant of every kernel: single passes, selects for branches, and a fused triple product.",
            sources![
                "amg/strength.rs": one_pass,
                "amg/pmis.rs": tuned,
                "amg/strength2.rs": one_pass,
                "amg/multipass/pass.rs": one_sweep,
                "amg/spgemm.rs": fused,
            ],
        )
        .requires("The coarse matrices may round differently."),
    ],
    prepare: |edge, level| {
        let parallel = Setup { multipass: multipass::parallel, ..Setup::AS_PROFILED };
        let with = |setup: Setup| move |a: &Arc<Csr>| setup.hierarchy(level, Arc::clone(a));
        // Below the second grid, a last bit may break a tie the other way, so those grids are verified instead.
        making(Arc::new(assemble::in_place(edge)), |grids: &Vec<Grid>| matrix_numbers(&grids[1].a))
            .verify(|state| state.made.iter().flat_map(|grids| grids.windows(2)).try_for_each(verify_coarse_matrix))
            .made_by(PROFILED, Work::default(), with(Setup::AS_PROFILED))
            .made_by("parallel-multipass", Work::default(), with(parallel))
            .made_by("tuned", Work::default(), with(Setup::TUNED))
            .within(Agreement::Relative(1e-13))
            .finish()
    },
};

pub(super) const SOLVE: Kernel = Kernel {
    name: "amg_solve",
    title: "AMG-preconditioned conjugate gradients",
    computes: "The solution of Ax = 1 to a relative residual of 1e-8. Converting the matrix is part of the time.",
    version: 1,
    kind: Kind::Program(&["l1_jacobi", "spmv", "spmv_t", "blas1"]),
    scale: Scale { dimensions: 3, memory: 720.0, working_set: 420.0, prepare_ns: 1100.0, round_ns: 4200.0 },
    variants: &[
        Variant::profiled(
            "CSR on every grid, and a pass over memory for each operation.",
            sources!["amg/solve/mod.rs": solve descend, "amg/solve/separate.rs"],
        ),
        Variant::advised(
            "runs",
            &["smaller-data"],
            "Stores the finest matrix as diagonal runs, and changes nothing else.",
            sources!["amg/solve/separate.rs": with_runs multiply sweep, "amg/runs/mod.rs"],
        )
        .requires(NEEDS_RUNS),
        Variant::tuned(
            "fused-runs",
            "Also skips the product with a zero vector, swaps instead of copying, keeps the transpose, \
             interpolates in one flat loop, and fuses the vector operations.",
            sources!["amg/solve/fused.rs", "amg/flat.rs"],
        )
        .requires(NEEDS_RUNS),
        Variant::tuned(
            "single-symmetric",
            "In place of runs, keeps half of the finest matrix's diagonals, in single precision for the preconditioner.",
            sources!["amg/symmetric.rs"],
        )
        .requires("A matrix on a few diagonals, with any coefficients in the range of single precision."),
        Variant::tuned(
            "constant-runs",
            "The fused solve on runs, with the values stored once for each run.",
            sources!["amg/runs/multiply.rs": shared_run shared_vectors],
        )
        .requires(NEEDS_CONSTANTS),
    ],
    prepare: |edge, level| {
        let grids = Setup::TUNED.hierarchy(level, Arc::new(assemble::in_place(edge)));
        let b = vec![1.0; edge.pow(3)];
        let iterations = solve(&Fused::new(level, &grids, Coefficients::Shared), &b).iterations;
        let work = |products, finest_bytes| solve_work(&grids, iterations, products, [finest_bytes; 2]);
        let [own, shared] =
            [Coefficients::PerRow, Coefficients::Shared].map(|c| Runs::new(level, &grids[0].a, c).bytes());
        let works = [work(5, grids[0].a.bytes()), work(5, own), work(4, own), work(4, shared)];
        let halves = Symmetric::new(level, &grids[0].a).map_or([own; 2], |half| [half.bytes() / 2, half.bytes()]);
        let on_halves = solve_work(&grids, iterations, 4, halves);

        type Inputs = (Vec<Grid>, Vec<f64>);
        let fused = |coefficients| move |(grids, b): &Inputs| solve(&Fused::new(level, grids, coefficients), b);
        making((grids, b), |solution: &Solution| solution.x.clone())
            .verify(verify_solution)
            .made_by(PROFILED, works[0], move |(grids, b)| solve(&Separate::as_profiled(level, grids), b))
            .made_by("runs", works[1], move |(grids, b)| solve(&Separate::with_runs(level, grids), b))
            .made_by("fused-runs", works[2], fused(Coefficients::PerRow))
            .within(Agreement::Relative(TOLERANCE))
            .made_by("single-symmetric", on_halves, move |(grids, b)| solve(&Fused::symmetric(level, grids), b))
            .within(Agreement::Relative(TOLERANCE))
            .made_by("constant-runs", works[3], fused(Coefficients::Shared))
            .within(Agreement::Relative(TOLERANCE))
            .finish()
    },
};

/// The sparse products of a solve, each with the vector that it reads and the one that it writes.
/// A cycle takes `products` with the matrix of each grid, and conjugate gradients one more with the finest.
/// `finest_bytes` are those of that matrix in the cycle, and outside it.
fn solve_work(grids: &[Grid], iterations: usize, products: usize, finest_bytes: [usize; 2]) -> Work {
    let mut work = Work::default();
    let mut count = |times: usize, matrix: &Csr, bytes: usize| {
        work.bytes += (iterations * times * (bytes + 8 * (matrix.height() + matrix.width()))) as f64;
        work.flops += (iterations * times * 2 * matrix.nonzeros()) as f64;
    };
    count(products, &grids[0].a, finest_bytes[0]);
    count(1, &grids[0].a, finest_bytes[1]);
    grids[1..].iter().for_each(|grid| count(products, &grid.a, grid.a.bytes()));
    grids.iter().flat_map(|grid| &grid.transfer).for_each(|Transfer { p, .. }| count(2, p, p.bytes()));
    work
}

/// A coarse matrix must act on a random vector as R, A and P do in turn.
fn verify_coarse_matrix(pair: &[Grid]) -> Result<(), String> {
    let [Grid { a, transfer: Some(Transfer { p, r }), .. }, coarse] = pair else {
        return Err("leaves a grid without its interpolation".to_owned());
    };
    let x = Random::new(1).vector(p.width(), -1.0, 1.0);
    let expected = product(r, &product(a, &product(p, &x)));
    let error = relative_residual(&coarse.a, &x, &expected);
    if error < 1e-12 { Ok(()) } else { Err(format!("gives a coarse matrix that is {error:e} away from RAP")) }
}

/// The true residual, which rounding parts slightly from the one that the iteration carries along.
fn verify_solution(
    Making { inputs: (grids, b), made }: &Making<(Vec<Grid>, Vec<f64>), Solution>,
) -> Result<(), String> {
    let residual = made.as_ref().map_or(1.0, |solution| relative_residual(&grids[0].a, &solution.x, b));
    if residual < 1.01 * TOLERANCE { Ok(()) } else { Err(format!("leaves a residual of {residual:e}")) }
}

fn product(a: &Csr, x: &[f64]) -> Vec<f64> {
    let mut y = vec![0.0; a.height()];
    spmv::as_profiled(a, Form::Product, x, &mut y);
    y
}

fn relative_residual(a: &Csr, x: &[f64], b: &[f64]) -> f64 {
    let mut residual = vec![0.0; a.height()];
    spmv::as_profiled(a, Form::Residual(b), x, &mut residual);
    (blas1::dot(&residual, &residual) / blas1::dot(b, b)).sqrt()
}
