//! Values worked out by hand. The catalog's tests compare the two sides of each pair.

use std::cell::Cell;

use super::*;
use crate::kernels::random::Random;
use crate::kernels::simd;

fn ramp(length: usize) -> Vec<f64> {
    (0..length).map(|i| i as f64).collect()
}

/// What `compute` writes over zeros.
fn written(length: usize, compute: impl FnOnce(&mut [f64])) -> Vec<f64> {
    let mut output = vec![0.0; length];
    compute(&mut output);
    output
}

fn on_threads(threads: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work);
}

#[test]
fn elementwise_loops_give_the_values_of_their_formulas() {
    let (level, x) = (simd::best(), ramp(25));
    let of_x = |formula: fn(f64) -> f64| x.iter().map(|&x| formula(x)).collect::<Vec<_>>();
    let descriptor = no_alias::Descriptor { length: Cell::new(25), a: Cell::new(2.0), b: Cell::new(1.0) };
    assert_eq!(written(25, |y| unit_stride::by_columns(level, 5, 3.0, &x, y)), of_x(|x| 3.0 * x));
    assert_eq!(written(25, |y| reciprocal::multiply(level, 4.0, &x, y)), of_x(|x| x / 4.0));
    assert_eq!(written(25, |y| no_alias::restricted(level, &descriptor, &x, y)), of_x(|x| 2.0 * x + 1.0));
    let quartic = written(25, |y| wide_vectors::wide(level, [1.0, 0.0, 2.0, 0.0, 5.0], &x, y));
    assert_eq!(quartic, of_x(|x| x * x * x * x + 2.0 * x * x + 5.0));
}

#[test]
fn a_step_and_a_row_choose_what_is_scaled() {
    let (level, mut x) = (simd::best(), [1.0; 6]);
    known_stride::special_case(level, 2.0, &mut x, 2);
    known_stride::special_case(level, 3.0, &mut x, 1);
    let cells = Cell::new(Cell::from_mut(&mut x[..]).as_slice_of_cells());
    row_pointer::by_row(level, &row_pointer::Grid { nx: Cell::new(2), cells }, 1, -1.0);
    assert_eq!(x, [6.0, 3.0, -6.0, -3.0, 6.0, 3.0]);
}

#[test]
fn two_diagonals_take_a_difference() {
    let (a, x) = (diagonals::banded(&[0, 3], [-1.0, 1.0].repeat(16)), ramp(19));
    assert_eq!(
        written(16, |y| diagonals::by_diagonals(simd::best(), &[0, 3], &diagonals::grouped(&a), &x, y)),
        [3.0; 16]
    );
}

#[test]
fn the_laplacian_of_a_paraboloid_is_constant() {
    let input: Vec<f64> = (0..49).map(|k| f64::from((k % 7) * (k % 7) + 2 * (k / 7) * (k / 7))).collect();
    assert_eq!(written(25, |output| nested_loops::collapsed(simd::best(), 5, &input, output)), [6.0; 25]);
}

#[test]
fn the_limiter_follows_a_ramp_and_stops_at_a_peak() {
    let faces =
        |courant, field: &[f64]| written(9, |faces| select::with_masks(simd::best(), &[courant; 9], field, faces));
    assert_eq!(faces(0.5, &ramp(12))[..2], [1.25, 2.25]);
    assert_eq!(faces(-0.5, &ramp(12))[7..], [8.75, 9.75]);
    assert_eq!(faces(0.5, &[0.0, 1.0].repeat(6))[..2], [1.0, 0.0]);
}

#[test]
fn a_dot_product_is_right_at_any_length_and_has_the_same_bits_on_every_level() {
    for n in [0, 1, 31, 32, 33, 100] {
        let sum = vector_reduction::many_accumulators(simd::best(), &ramp(n), &vec![2.0; n]);
        assert_eq!(sum, (n * n - n) as f64);
    }
    let x = Random::new(1).vector(333, -1.0, 1.0);
    let sums: Vec<f64> =
        simd::levels().into_iter().map(|level| vector_reduction::many_accumulators(level, &x, &x)).collect();
    assert!(sums.iter().all(|&sum| sum == sums[0]), "{sums:?}");
}

#[test]
fn the_fused_pass_updates_both_vectors() {
    let (mut x, mut r) = ([1.0; 37], [5.0; 37]);
    let squares = fusion::one_pass(simd::best(), 2.0, [&[3.0; 37], &[1.0; 37]], [&mut x, &mut r]);
    assert_eq!((x, r, squares), ([7.0; 37], [3.0; 37], 9.0 * 37.0));
}

#[test]
fn equal_entries_balance_what_equal_rows_do_not() {
    let matrix = balanced_partition::Matrix::skewed(1000, &mut Random::new(1));
    let first_share = |ends: Vec<usize>| matrix.offsets[ends[0]] as f64 / matrix.values.len() as f64;
    assert!(first_share(balanced_partition::equal_rows(&matrix, 2)) < 0.1);
    assert!((first_share(balanced_partition::equal_entries(&matrix, 2)) - 0.5).abs() < 0.005);

    let row_sums: Vec<f64> = matrix.offsets.windows(2).map(|row| matrix.values[row[0]..row[1]].iter().sum()).collect();
    on_threads(3, || {
        let y =
            written(1000, |y| balanced_partition::product(balanced_partition::equal_entries, &matrix, &[1.0; 1000], y));
        assert_eq!(y, row_sums);
    });
}

#[test]
fn a_parallel_scan_is_right_with_fewer_counts_than_threads() {
    for threads in 1..=4 {
        on_threads(threads, || {
            for n in 0..10 {
                let mut offsets = vec![99; n];
                prefix_sum::parallel(&vec![3; n], &mut offsets);
                assert_eq!(offsets, (0..n as u32).map(|i| 3 * i).collect::<Vec<_>>());
            }
        });
    }
}

#[test]
fn sorting_keeps_each_particle_with_its_offset() {
    let particles = sorted_gather::Particles { cell: vec![1, 0, 1], offset: vec![0.5, 0.25, 0.0] };
    let (particles, order) = sorted_gather::sorted(&particles);
    assert_eq!(order, [1, 0, 2]);
    let values = written(3, |values| sorted_gather::gather(&[[1.0, 4.0], [10.0, 2.0]], &particles, values));
    assert_eq!(values, [2.0, 11.0, 10.0]);
}
