//! The kernels of the set-up, on matrices that are nothing like the Laplacian.

use std::fmt::Debug;

use proptest::prelude::*;

use super::{assert_close, dense, from_rows, on_each_pool, patchy_matrix, unruly_matrix};
use crate::kernels::amg::csr::{Csr, Graph};
use crate::kernels::amg::pmis::{self, Stage};
use crate::kernels::amg::splitting::{Point, Splitting};
use crate::kernels::amg::{ext_i, multipass, spgemm, strength, strength2, transpose};
use crate::kernels::random::Random;

/// The one result that all the variants give, on any number of threads.
#[track_caller]
fn agreed<T: Send + PartialEq + Debug, const N: usize>(variants: impl Fn() -> [T; N] + Sync) -> T {
    let mut results = on_each_pool(variants).into_iter().flatten();
    let first = results.next().unwrap();
    results.for_each(|result| assert_eq!(result, first));
    first
}

fn strong(a: &Csr) -> Graph {
    agreed(|| [strength::as_profiled(a), strength::branch_free(a), strength::one_pass(a)])
}

fn split(s: &Graph, stage: Stage) -> Splitting {
    agreed(|| [pmis::as_profiled, pmis::branch_free, pmis::without_atomics, pmis::tuned].map(|split| split(s, stage)))
}

fn by_multipass(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    agreed(|| [multipass::as_profiled, multipass::parallel, multipass::tuned].map(|build| build(a, s, splitting)))
}

fn by_ext_i(a: &Csr, s: &Graph, splitting: &Splitting) -> Csr {
    agreed(|| [ext_i::as_profiled(a, s, splitting), ext_i::one_pass(a, s, splitting)])
}

fn dense_product(a: &[Vec<f64>], b: &[Vec<f64>], width: usize) -> Vec<Vec<f64>> {
    let entry = |row: &[f64], column: usize| row.iter().zip(b).map(|(a, b)| a * b[column]).sum();
    a.iter().map(|row| (0..width).map(|column| entry(row, column)).collect()).collect()
}

/// The matrix of -u'' on a line whose first and last points are coarse.
fn line(size: usize) -> (Csr, Splitting) {
    let row = |i: usize| [(i, 2.0), (i.wrapping_sub(1), -1.0), (i + 1, -1.0)].into_iter().filter(|&(k, _)| k < size);
    let part = |i| if i == 0 || i == size - 1 { Point::Coarse } else { Point::Fine };
    let rows: Vec<Vec<_>> = (0..size).map(|i| row(i).collect()).collect();
    (from_rows(size, &rows), Splitting::new((0..size).map(part).collect()))
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(24))]

    #[test]
    fn coarsening_follows_its_definition(seed: u64, size in 1..200usize) {
        let s = strong(&unruly_matrix(&mut Random::new(seed), size));
        let splitting = split(&s, Stage::First);
        let depends_on = |i: usize, k: usize| s.columns(i).contains(&(k as u32));
        for (i, &part) in splitting.points.iter().enumerate() {
            prop_assert_eq!(part == Point::Isolated, s.columns(i).is_empty());
            let is_needed = (0..size).any(|k| depends_on(k, i));
            let has_coarse = s.columns(i).iter().any(|&k| splitting.is_coarse(k));
            prop_assert!(part != Point::Fine || has_coarse || !is_needed);
            let has_coarse_twin = s.columns(i).iter().any(|&k| splitting.is_coarse(k) && depends_on(k as usize, i));
            prop_assert!(part != Point::Coarse || !has_coarse_twin);
        }

        let variants = [strength2::as_profiled, strength2::filtered, strength2::one_pass];
        let s2 = agreed(|| variants.map(|build| build(&s, &splitting)));
        for (row, &i) in splitting.coarse.iter().enumerate() {
            let is_near = |k: u32| {
                let mut ways = s.columns(i as usize).iter();
                k != i && ways.any(|&via| via == k || depends_on(via as usize, k as usize))
            };
            let expected: Vec<_> = splitting.coarse.iter().copied().filter(|&k| is_near(k)).collect();
            let mut found: Vec<_> = s2.columns(row).iter().map(|&number| splitting.coarse[number as usize]).collect();
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
        prop_assert!(!split(&s2, Stage::Second).points.contains(&Point::Isolated));
    }

    #[test]
    fn interpolations_keep_coarse_points_and_skip_isolated_ones(seed: u64, size in 1..200usize) {
        let a = unruly_matrix(&mut Random::new(seed), size);
        let s = strength::one_pass(&a);
        let splitting = pmis::tuned(&s, Stage::First);
        for p in [by_multipass(&a, &s, &splitting), by_ext_i(&a, &s, &splitting)] {
            for (i, part) in splitting.points.iter().enumerate() {
                let row: Vec<_> = p.entries(i).collect();
                match part {
                    Point::Coarse => prop_assert_eq!(row, [(splitting.numbers[i] as usize, 1.0)]),
                    Point::Isolated => prop_assert_eq!(row, []),
                    Point::Fine => prop_assert!(row.iter().all(|(_, weight)| weight.is_finite())),
                }
            }
        }
    }

    #[test]
    fn transposes_and_products_match_dense_ones(seed: u64, size in 1..60usize, coarse in 1..60usize) {
        let mut random = Random::new(seed);
        let (a, p) = (patchy_matrix(&mut random, size, size), patchy_matrix(&mut random, size, coarse));
        let r = agreed(|| [transpose::as_profiled(&p), transpose::banded(&p)]);
        let (dense_r, dense_p) = (dense(&r), dense(&p));
        prop_assert!((0..size).all(|i| (0..coarse).all(|k| dense_r[k][i] == dense_p[i][k])));
        prop_assert!((0..coarse).all(|row| r.columns(row).is_sorted()));

        let expected = dense_product(&dense_r, &dense_product(&dense(&a), &dense_p, coarse), coarse).concat();
        let stepwise = agreed(|| [spgemm::as_profiled(&r, &a, &p), spgemm::one_pass(&r, &a, &p)]);
        for product in [stepwise, agreed(|| [spgemm::fused(&r, &a, &p)])] {
            assert_close(&dense(&product).concat(), &expected, 1e-12);
            prop_assert!((0..coarse).all(|row| product.columns(row)[0] as usize == row));
        }
    }
}

#[test]
fn strong_couplings_oppose_the_diagonal_and_pass_both_limits() {
    let rows = [
        vec![(0, 2.0), (3, -0.26), (1, -1.0), (2, -0.25)],
        vec![(1, -2.0), (0, 1.0), (2, -0.5), (3, 0.5)],
        vec![(2, 20.0), (0, -1.0)],
        vec![(3, 1.0)],
    ];
    let s = strong(&from_rows(4, &rows));
    assert_eq!([0, 1, 2, 3].map(|row| s.columns(row)), [&[3, 1][..], &[0, 3], &[], &[]]);
}

#[test]
fn extended_interpolation_is_linear_on_a_line() {
    let (a, splitting) = line(4);
    let p = by_ext_i(&a, &strong(&a), &splitting);
    assert_close(&dense(&p).concat(), &[3.0, 0.0, 2.0, 1.0, 1.0, 2.0, 0.0, 3.0].map(|thirds| thirds / 3.0), 1e-15);
}

#[test]
fn extended_interpolation_keeps_the_eight_largest_weights_and_their_sum() {
    let mut rows: Vec<_> = (0..11).map(|i| vec![(i, 1.0)]).collect();
    let couplings = [4.0, 3.0, 3.0, 3.0, 4.0, 4.0, 4.0, 4.0, 4.0, 4.0];
    rows[10] = [(10, 37.0)].into_iter().chain(couplings.map(|value| -value).into_iter().enumerate().rev()).collect();
    let a = from_rows(11, &rows);
    let splitting = Splitting::new([vec![Point::Coarse; 10], vec![Point::Fine]].concat());
    let expected = [4.0, 3.0, 0.0, 0.0, 4.0, 4.0, 4.0, 4.0, 4.0, 4.0].map(|kept| kept / 31.0);
    assert_close(&dense(&by_ext_i(&a, &strong(&a), &splitting))[10], &expected, 1e-15);
}

#[test]
fn multipass_reaches_nine_points_deep() {
    let (a, splitting) = line(21);
    let expected = [vec![[1.0, 0.0]; 10], vec![[0.0, 0.0]], vec![[0.0, 1.0]; 10]].concat();
    assert_eq!(dense(&by_multipass(&a, &strong(&a), &splitting)), expected);
}
