//! y = a x + b, as scalar code and as SIMD.

use std::cell::Cell;

use crate::kernels::simd::{Level, dispatch};

/// The length and the coefficients, in a descriptor as C and Fortran codes pass them around.
/// Like a pointer without `restrict`, a [`Cell`] allows that any store changes it.
pub(crate) struct Descriptor {
    pub length: Cell<usize>,
    pub a: Cell<f64>,
    pub b: Cell<f64>,
}

/// The store to y might change the length, so the compiler cannot count the iterations, and leaves
/// the loop scalar although every access has unit stride.
pub(crate) fn may_alias(level: Level, descriptor: &Descriptor, x: &[Cell<f64>], y: &[Cell<f64>]) {
    dispatch!(level, _ => {
        for (i, (y, x)) in y.iter().zip(x).enumerate() {
            if i >= descriptor.length.get() {
                break;
            }
            y.set(descriptor.a.get() * x.get() + descriptor.b.get());
        }
    });
}

/// The descriptor is read once, and `&mut` promises what `restrict` does. The compiler vectorizes.
pub(crate) fn restricted(level: Level, descriptor: &Descriptor, x: &[f64], y: &mut [f64]) {
    let (length, a, b) = (descriptor.length.get(), descriptor.a.get(), descriptor.b.get());
    dispatch!(level, _ => {
        for (y, x) in y[..length].iter_mut().zip(x) {
            *y = a * x + b;
        }
    });
}
