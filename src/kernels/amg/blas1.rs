//! The vector operations of conjugate gradients.

use fearless_simd::{f64x8, prelude::*};
use rayon::prelude::*;

use super::csr::Lanes;
use super::parts;
use crate::kernels::simd::{Level, dispatch};

/// The elements that a thread takes at a time.
pub(crate) const BLOCK: usize = 1024;

/// A step along the search direction: x += alpha p and r -= alpha s, where s = Ap.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub alpha: f64,
    pub p: &'a [f64],
    pub s: &'a [f64],
}

/// Takes a step and returns r.r, in three passes over memory.
pub(crate) fn step_as_profiled(level: Level, Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    axpy(level, alpha, p, x);
    axpy(level, -alpha, s, r);
    dot(r, r)
}

/// The same three passes, with the sum vectorized.
pub(crate) fn step_vector_sum(level: Level, Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    axpy(level, alpha, p, x);
    axpy(level, -alpha, s, r);
    parts::region(parts::equal_rows(r.len()), |rows| block_dot(level, &r[rows.clone()], &r[rows])).iter().sum()
}

/// Takes the step in one pass, with the sum in the order of the profiled code.
pub(crate) fn step_fused(Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    let shares = parts::equal_rows(x.len());
    let sums = parts::region(parts::pieces(&shares, x).zip(parts::pieces(&shares, r)), |((rows, x), (_, r))| {
        serial_step(Step { alpha, p: &p[rows.clone()], s: &s[rows] }, x, r)
    });
    sums.iter().sum()
}

/// One pass by blocks, with the sum vectorized. The result does not depend on the number of threads.
pub(crate) fn step_tuned(level: Level, Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    let blocks = (x.par_chunks_mut(BLOCK), r.par_chunks_mut(BLOCK), p.par_chunks(BLOCK), s.par_chunks(BLOCK));
    let step_block = |(x, r, p, s)| dispatch!(level, simd => vector_step(simd, Step { alpha, p, s }, x, r));
    blocks.into_par_iter().map(step_block).collect::<Vec<_>>().iter().sum()
}

fn serial_step(Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    let mut sum = 0.0;
    for ((x, r), (&p, &s)) in x.iter_mut().zip(r).zip(p.iter().zip(s)) {
        (*x, *r, sum) = stepped(alpha, [p, s, *x, *r], sum);
    }
    sum
}

#[inline(always)]
fn vector_step<S: Simd>(simd: S, Step { alpha, p, s }: Step, x: &mut [f64], r: &mut [f64]) -> f64 {
    let ((xs, x_rest), (rs, r_rest)) = (x.as_chunks_mut::<8>(), r.as_chunks_mut::<8>());
    let ((ps, p_rest), (ss, s_rest)) = (p.as_chunks::<8>(), s.as_chunks::<8>());
    let mut sums = f64x8::splat(simd, 0.0);
    for ((x, r), (&p, &s)) in xs.iter_mut().zip(rs).zip(ps.iter().zip(ss)) {
        let vectors = [p.simd_into(simd), s.simd_into(simd), (*x).simd_into(simd), (*r).simd_into(simd)];
        let (new_x, new_r, new_sums) = stepped(f64x8::splat(simd, alpha), vectors, sums);
        (*x, *r, sums) = (new_x.to_array(), new_r.to_array(), new_sums);
    }
    sums.reduce_sum() + serial_step(Step { alpha, p: p_rest, s: s_rest }, x_rest, r_rest)
}

/// The new x, r and sum, for one element or for a SIMD vector of them.
#[inline(always)]
fn stepped<T: Lanes>(alpha: T, [p, s, x, r]: [T; 4], sum: T) -> (T, T, T) {
    let r = r - alpha * s;
    (x + alpha * p, r, sum + r * r)
}

/// The next search direction, p = z + beta p, as a scaling and then an addition.
pub(crate) fn turn_as_profiled(level: Level, beta: f64, z: &[f64], p: &mut [f64]) {
    parts::evenly(p, |rows, p| update(level, &z[rows], p, |_, p| beta * p));
    axpy(level, 1.0, z, p);
}

/// The same in one pass.
pub(crate) fn turn_fused(level: Level, beta: f64, z: &[f64], p: &mut [f64]) {
    parts::evenly(p, |rows, p| update(level, &z[rows], p, |z, p| beta * p + z));
}

pub(crate) fn clear(y: &mut [f64]) {
    parts::evenly(y, |_, y| y.fill(0.0));
}

pub(crate) fn copy(x: &[f64], y: &mut [f64]) {
    parts::evenly(y, |rows, y| y.copy_from_slice(&x[rows]));
}

fn axpy(level: Level, alpha: f64, x: &[f64], y: &mut [f64]) {
    parts::evenly(y, |rows, y| update(level, &x[rows], y, |x, y| y + alpha * x));
}

/// One accumulator a thread.
pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    parts::region(parts::equal_rows(x.len()), |rows| serial_dot(&x[rows.clone()], &y[rows])).iter().sum()
}

/// Sixteen partial sums, combined in the same way on every CPU.
pub(crate) fn block_dot(level: Level, x: &[f64], y: &[f64]) -> f64 {
    let ((xs, x_rest), (ys, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
    let sum = dispatch!(level, simd => {
        let (mut low, mut high) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        for (x, y) in xs.iter().zip(ys) {
            low += f64x8::from_slice(simd, &x[..8]) * f64x8::from_slice(simd, &y[..8]);
            high += f64x8::from_slice(simd, &x[8..]) * f64x8::from_slice(simd, &y[8..]);
        }
        (low + high).reduce_sum()
    });
    sum + serial_dot(x_rest, y_rest)
}

fn serial_dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

/// y = formula(x, y), which the compiler vectorizes with the instructions of `level`.
fn update(level: Level, x: &[f64], y: &mut [f64], formula: impl Fn(f64, f64) -> f64) {
    dispatch!(level, _ => for (&x, y) in x.iter().zip(y) {
        *y = formula(x, *y);
    });
}
