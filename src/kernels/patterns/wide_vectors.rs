//! A polynomial of each value, in narrow vectors and in wide ones.

use fearless_simd::{Simd, f64x2};

use crate::kernels::hydro::real::{Lanes, Native, Real};
use crate::kernels::simd::{Level, dispatch};

/// Of a polynomial of degree 4, the highest power first.
pub(crate) type Coefficients = [f64; 5];

/// 128 bits at a time, which is all that a build for a generic x86-64 CPU uses.
pub(crate) fn narrow(level: Level, coefficients: Coefficients, x: &[f64], y: &mut [f64]) {
    dispatch!(level, simd => horner::<Lanes<_, f64x2<_>>>(simd, coefficients, x, y));
}

/// The same loop in the widest registers of this CPU.
pub(crate) fn wide(level: Level, coefficients: Coefficients, x: &[f64], y: &mut [f64]) {
    #[inline(always)]
    fn native<S: Simd>(simd: S, coefficients: Coefficients, x: &[f64], y: &mut [f64]) {
        horner::<Native<S>>(simd, coefficients, x, y);
    }
    dispatch!(level, simd => native(simd, coefficients, x, y));
}

#[inline(always)]
fn horner<R: Real>(token: R::Token, coefficients: Coefficients, x: &[f64], y: &mut [f64]) {
    let (mut x, mut y) = (x.chunks_exact(R::LANES), y.chunks_exact_mut(R::LANES));
    for (x, y) in (&mut x).zip(&mut y) {
        polynomial(coefficients, R::load(token, x)).store(y);
    }
    for (&x, y) in x.remainder().iter().zip(y.into_remainder()) {
        *y = polynomial(coefficients, x);
    }
}

#[inline(always)]
fn polynomial<R: Real>([highest, lower @ ..]: Coefficients, x: R) -> R {
    let mut sum = x.constant(highest);
    for coefficient in lower {
        sum = sum * x + x.constant(coefficient);
    }
    sum
}
