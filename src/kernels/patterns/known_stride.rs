//! x[i step] *= a, where the step is 1 but is known only at run time.

use crate::kernels::simd::{Level, dispatch};

/// One element at a time, since the next may lie anywhere.
pub(crate) fn any_step(level: Level, a: f64, x: &mut [f64], step: usize) {
    dispatch!(level, _ => {
        let mut at = 0;
        while let Some(x) = x.get_mut(at) {
            *x *= a;
            at += step;
        }
    });
}

/// The usual case has a loop of its own, which the compiler vectorizes.
pub(crate) fn special_case(level: Level, a: f64, x: &mut [f64], step: usize) {
    match step {
        1 => dispatch!(level, _ => x.iter_mut().for_each(|x| *x *= a)),
        _ => any_step(level, a, x, step),
    }
}
