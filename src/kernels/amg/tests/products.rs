//! The kernels of the solve phase.

use proptest::prelude::*;

use super::{assert_close, bits, from_rows, on_each_pool, patchy_matrix};
use crate::kernels::amg::blas1::{self, Step};
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::flat::Flat;
use crate::kernels::amg::l1_jacobi::{self, System};
use crate::kernels::amg::runs::{Coefficients, Runs};
use crate::kernels::amg::spmv::{self, Form, Operator};
use crate::kernels::amg::{assemble, l1_norms, spmv_t, transpose};
use crate::kernels::random::Random;
use crate::kernels::simd;

fn formats(a: &Csr) -> Vec<Box<dyn Operator + '_>> {
    let mut formats: Vec<Box<dyn Operator + '_>> = vec![Box::new(a.clone()), Box::new(Flat::new(a))];
    for level in simd::levels() {
        formats.push(Box::new(Runs::new(level, a, Coefficients::PerRow)));
        formats.push(Box::new(Runs::new(level, a, Coefficients::Shared)));
    }
    formats
}

/// The bits that `compute` leaves in a vector of NaNs.
fn written(length: usize, compute: impl FnOnce(&mut [f64])) -> Vec<u64> {
    let mut y = vec![f64::NAN; length];
    compute(&mut y);
    bits(&y)
}

fn assert_products(a: &Csr, random: &mut Random) {
    let (x, b) = (random.vector(a.width(), -1.0, 1.0), random.vector(a.height(), -1.0, 1.0));
    let zeros = vec![0.0; a.height()];
    let forms = [(Form::Product, &zeros, 1.0), (Form::Residual(&b), &b, -1.0), (Form::Sum(&b), &b, 1.0)];
    on_each_pool(|| {
        let formats = formats(a);
        for (form, start, sign) in forms {
            let row_sum = |row| a.entries(row).fold(start[row], |sum, (k, value)| sum + sign * value * x[k]);
            let expected = bits(&(0..a.height()).map(row_sum).collect::<Vec<f64>>());
            assert_eq!(written(a.height(), |y| spmv::as_profiled(a, form, &x, y)), expected);
            for format in &formats {
                assert_eq!(written(a.height(), |y| spmv::by_blocks(&**format, form, &x, y)), expected);
            }
        }
    });
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(12))]

    #[test]
    fn every_format_multiplies_any_matrix(seed: u64, height in 0..1300usize, width in 1..400usize) {
        let mut random = Random::new(seed);
        assert_products(&patchy_matrix(&mut random, height, width), &mut random);
    }

    #[test]
    fn scatter_and_gather_multiply_by_the_transpose(seed: u64, height in 0..300usize, width in 1..300usize) {
        let mut random = Random::new(seed);
        let (p, x) = (patchy_matrix(&mut random, height, width), random.vector(height, -1.0, 1.0));
        let dense = super::dense(&p);
        let expected: Vec<f64> = (0..width).map(|k| (0..height).map(|i| dense[i][k] * x[i]).sum()).collect();
        on_each_pool(|| {
            let [mut scattered, mut gathered] = [vec![f64::NAN; width], vec![f64::NAN; width]];
            spmv_t::as_profiled(&p, &x, &mut scattered);
            spmv_t::stored(&transpose::banded(&p), &x, &mut gathered);
            assert_close(&scattered, &expected, 1e-13);
            assert_close(&gathered, &expected, 1e-13);
        });
    }

    #[test]
    fn vector_updates_agree_however_they_are_fused(seed: u64, length in 0..2500usize) {
        let mut random = Random::new(seed);
        let [p, s, x, r] = [(); 4].map(|()| random.vector(length, -1.0, 1.0));
        let plus = |y: &[f64], a: f64, x: &[f64]| -> Vec<f64> { y.iter().zip(x).map(|(y, x)| y + a * x).collect() };
        let (new_x, new_r, new_p) = (plus(&x, 0.3, &p), plus(&r, -0.3, &s), plus(&r, 0.7, &p));
        let step = Step { alpha: 0.3, p: &p, s: &s };
        let stepped = |take: &dyn Fn(&mut [f64], &mut [f64]) -> f64| {
            let (mut x, mut r) = (x.clone(), r.clone());
            let r_squared = take(&mut x, &mut r);
            assert_eq!((&x, &r), (&new_x, &new_r));
            assert_close(&[r_squared], &[r.iter().map(|r| r * r).sum()], 1e-13);
            r_squared
        };
        let tuned = stepped(&|x, r| blas1::step_tuned(simd::best(), step, x, r));
        on_each_pool(|| {
            for level in simd::levels() {
                let separate = stepped(&|x, r| blas1::step_as_profiled(level, step, x, r));
                assert_eq!(stepped(&|x, r| blas1::step_fused(step, x, r)), separate);
                assert_eq!(stepped(&|x, r| blas1::step_tuned(level, step, x, r)), tuned);
                for turn in [blas1::turn_as_profiled, blas1::turn_fused] {
                    let mut turned = p.clone();
                    turn(level, 0.7, &r, &mut turned);
                    assert_eq!(turned, new_p);
                }
            }
        });
    }

    #[test]
    fn every_sweep_gives_the_same_bits(seed: u64, height in 1..1300usize) {
        let mut random = Random::new(seed);
        let a = patchy_matrix(&mut random, height, height);
        let (f, start) = (random.vector(height, -1.0, 1.0), random.vector(height, -1.0, 1.0));
        let mut d = vec![0.0; height];
        l1_norms::as_profiled(&a, &mut d);
        let system = System { f: &f, d: &d };
        let swept = |sweep: &dyn Fn(&mut Vec<f64>, &mut Vec<f64>)| {
            let mut u = start.clone();
            sweep(&mut u, &mut vec![f64::NAN; height]);
            bits(&u)
        };
        let expected = swept(&|u, old| l1_jacobi::as_profiled(&a, system, u, old));
        on_each_pool(|| {
            assert_eq!(swept(&|u, old| l1_jacobi::as_profiled(&a, system, u, old)), expected);
            assert_eq!(swept(&|u, old| l1_jacobi::unrolled(&a, system, u, old)), expected);
            assert_eq!(swept(&|u, old| l1_jacobi::without_copy(&a, system, u, old)), expected);
            for level in simd::levels() {
                let runs = Runs::new(level, &a, Coefficients::Shared);
                assert_eq!(swept(&|u, old| l1_jacobi::reformatted(level, &runs, system, u, old)), expected);
                assert_eq!(swept(&|u, spare| l1_jacobi::swapping(level, &runs, system, u, spare)), expected);
            }
        });
    }
}

#[test]
fn every_format_multiplies_the_laplacian() {
    for edge in [1, 2, 9, 11] {
        assert_products(&assemble::in_place(edge), &mut Random::new(1));
    }
}

#[test]
fn runs_shrink_the_laplacian() {
    let a = assemble::in_place(33);
    let per_entry = |coefficients| Runs::new(simd::best(), &a, coefficients).bytes() as f64 / a.nonzeros() as f64;
    assert!((8.0..8.3).contains(&per_entry(Coefficients::PerRow)));
    assert!(per_entry(Coefficients::Shared) < 0.4);
}

#[test]
fn a_sweep_divides_by_signed_norms_and_skips_rows_without_a_diagonal() {
    let a = from_rows(3, &[vec![(0, 3.0), (1, -1.0)], vec![(1, -6.0), (2, 2.0)], vec![(2, 0.0), (0, 1.0)]]);
    let mut d = [f64::NAN; 3];
    l1_norms::as_profiled(&a, &mut d);
    assert_eq!(d, [4.0, -8.0, 0.0]);

    let mut u = [1.0, 2.0, 3.0];
    l1_jacobi::as_profiled(&a, System { f: &[9.0, 10.0, 5.0], d: &d }, &mut u, &mut [0.0; 3]);
    assert_eq!(u, [3.0, 0.0, 3.0]);
}

#[test]
fn vectorized_norms_differ_by_rounding_and_not_between_cpus() {
    let mut random = Random::new(2);
    let rows: Vec<Vec<_>> = (0..41).map(|n| random.vector(n, -1.0, 1.0).into_iter().enumerate().collect()).collect();
    let a = from_rows(41, &rows);
    let plain = written(41, |d| l1_norms::as_profiled(&a, d));
    let best = written(41, |d| l1_norms::vectorized(simd::best(), &a, d));
    assert!(plain.iter().zip(&best).all(|(plain, best)| plain.abs_diff(*best) <= 8));
    for level in simd::levels() {
        on_each_pool(|| assert_eq!(written(41, |d| l1_norms::vectorized(level, &a, d)), best));
    }
}

#[test]
fn assembles_the_27_point_laplacian() {
    for edge in [1, 2, 3, 7] {
        let a = assemble::in_place(edge);
        assert_eq!((a.height(), a.nonzeros()), (edge.pow(3), (3 * edge - 2).pow(3)));
        on_each_pool(|| assert_eq!(assemble::as_profiled(edge), a));
    }
    let a = assemble::in_place(3);
    assert_eq!(a.columns(2), [2, 1, 4, 5, 10, 11, 13, 14]);
    assert_eq!(a.values(2), [26.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0]);
}

#[test]
#[should_panic(expected = "outside the matrix")]
fn a_column_beyond_the_width_is_refused() {
    from_rows(2, &[vec![(2, 1.0)]]);
}

#[test]
#[should_panic(expected = "as long as the matrix is wide")]
fn a_short_vector_is_refused() {
    spmv::as_profiled(&from_rows(2, &[vec![(1, 1.0)]]), Form::Product, &[1.0], &mut [0.0]);
}
