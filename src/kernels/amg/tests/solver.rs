//! The whole solver. The reference values are the output of LLNL's AMG.

use std::sync::Arc;

use proptest::prelude::*;

use super::{assert_close, from_rows, on_each_pool};
use crate::kernels::amg::assemble;
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::runs::Coefficients;
use crate::kernels::amg::setup::{Grid, Setup};
use crate::kernels::amg::solve::{Fused, Separate, Solution, solve};
use crate::kernels::amg::spmv::{self, Form};
use crate::kernels::amg::symmetric::Symmetric;
use crate::kernels::random::Random;
use crate::kernels::simd;

fn hierarchy(setup: Setup, a: Csr) -> Vec<Grid> {
    setup.hierarchy(simd::best(), Arc::new(a))
}

fn every_solution(grids: &[Grid], b: &[f64]) -> [Solution; 5] {
    let level = simd::best();
    [
        solve(&Separate::as_profiled(level, grids), b),
        solve(&Separate::with_runs(level, grids), b),
        solve(&Fused::new(level, grids, Coefficients::PerRow), b),
        solve(&Fused::new(level, grids, Coefficients::Shared), b),
        solve(&Fused::symmetric(level, grids), b),
    ]
}

/// `sizes` holds the rows and the entries of each grid.
fn assert_reference(edge: usize, sizes: &[(usize, usize)], iterations: usize, residual: &str) {
    let b = vec![1.0; edge.pow(3)];
    let [profiled, tuned] = [Setup::AS_PROFILED, Setup::TUNED].map(|setup| hierarchy(setup, assemble::in_place(edge)));
    for grids in [&profiled, &tuned] {
        assert_eq!(grids.iter().map(|grid| (grid.a.height(), grid.a.nonzeros())).collect::<Vec<_>>(), sizes);
    }
    let upstream = solve(&Separate::as_profiled(simd::best(), &profiled), &b);
    let fastest = solve(&Fused::new(simd::best(), &tuned, Coefficients::Shared), &b);
    for solution in [upstream, fastest, solve(&Fused::symmetric(simd::best(), &tuned), &b)] {
        assert_eq!((solution.iterations, format!("{:.6e}", solution.residual).as_str()), (iterations, residual));
    }
}

#[track_caller]
fn assert_solves(a: &Csr, b: &[f64]) {
    for solution in every_solution(&hierarchy(Setup::TUNED, a.clone()), b) {
        let mut product = vec![0.0; b.len()];
        spmv::as_profiled(a, Form::Product, &solution.x, &mut product);
        assert_close(&product, b, 1e-6);
    }
}

#[test]
fn matches_upstream_on_10_cubed() {
    assert_reference(10, &[(1000, 21952), (17, 203), (4, 16)], 12, "5.754452e-9");
}

#[test]
fn matches_upstream_on_20_cubed() {
    assert_reference(20, &[(8000, 195112), (125, 2305), (27, 697), (4, 16)], 17, "6.589910e-9");
}

#[test]
#[ignore = "slow without optimization"]
fn matches_upstream_on_large_grids() {
    assert_reference(64, &[(262144, 6859000), (3720, 91262), (678, 54286), (100, 6774), (6, 36)], 20, "6.634861e-9");
    let sizes = [(1000000, 26463592), (14017, 358279), (2463, 227995), (308, 31372), (30, 894)];
    assert_reference(100, &sizes, 21, "5.666530e-9");
}

#[test]
fn the_tuned_solver_gives_the_same_bits_on_any_cpu_and_pool() {
    let a = Arc::new(assemble::in_place(11));
    let run = |level| {
        let grids = Setup::TUNED.hierarchy(level, Arc::clone(&a));
        let solvers = [Fused::new(level, &grids, Coefficients::Shared), Fused::symmetric(level, &grids)];
        (solvers.map(|solver| solve(&solver, &vec![1.0; a.height()])), grids)
    };
    let expected = run(simd::best());
    on_each_pool(|| assert!(run(simd::best()) == expected));
    simd::levels().into_iter().for_each(|level| assert!(run(level) == expected, "{}", simd::name(level)));
}

#[test]
fn solves_systems_with_one_grid_or_two() {
    for edge in 1..=4 {
        assert_solves(&assemble::in_place(edge), &vec![1.0; edge.pow(3)]);
    }
    let diagonal: Vec<_> = (0..20).map(|i| vec![(i, 1.0 + i as f64)]).collect();
    assert_solves(&from_rows(20, &diagonal), &[1.0; 20]);
}

#[test]
fn a_zero_right_hand_side_takes_no_iteration() {
    for solution in every_solution(&hierarchy(Setup::TUNED, assemble::in_place(3)), &[0.0; 27]) {
        assert_eq!(solution, Solution { x: vec![0.0; 27], iterations: 0, residual: 0.0 });
    }
}

#[test]
fn a_matrix_on_many_diagonals_is_solved_without_its_symmetry() {
    let crossed: Vec<_> = (0..200).map(|i| vec![(i, 3.0), (199 - i, -1.0)]).collect();
    assert!(Symmetric::new(simd::best(), &from_rows(200, &crossed)).is_none());
    assert_solves(&from_rows(200, &crossed), &[1.0; 200]);
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(4))]

    #[test]
    fn solves_diffusion_with_any_coefficients(seed: u64, (across, down) in (3..30usize, 3..20usize)) {
        let mut random = Random::new(seed);
        let size = across * down;
        let mut rows: Vec<_> = (0..size).map(|i| vec![(i, 0.01)]).collect();
        for (i, k) in (0..size).flat_map(|i| [(i, i + 1), (i, i + across)]).filter(|&(_, k)| k < size) {
            let conductance = random.between(-3.0, 3.0).exp();
            for (row, column) in [(i, k), (k, i)] {
                rows[row][0].1 += conductance;
                rows[row].push((column, -conductance));
            }
        }
        let (a, x) = (from_rows(size, &rows), random.vector(size, -1.0, 1.0));
        assert_solves(&a, &x);

        let (mut whole, mut of_half) = (vec![0.0; size], vec![0.0; size]);
        spmv::as_profiled(&a, Form::Residual(&x), &x, &mut whole);
        spmv::by_blocks(&Symmetric::new(simd::best(), &a).unwrap(), Form::Residual(&x), &x, &mut of_half);
        assert_close(&of_half, &whole, 1e-13);
    }
}
