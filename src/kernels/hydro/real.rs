//! The numbers that formulas are written for: one `f64`, or a SIMD vector of them.
//!
//! Vector operations must be inlined to take on their caller's CPU features. Debug builds leave
//! them as calls, which keeps compile times and stack frames small.

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Select, Simd, SimdFloat, SimdMask};

/// One or more `f64`, all treated alike.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// The proof that the CPU has the instructions.
    type Token: Copy;
    /// One truth value for each lane.
    type Mask: Copy;
    const LANES: usize;

    fn splat(token: Self::Token, value: f64) -> Self;
    /// Reads exactly [`Self::LANES`] values.
    fn load(token: Self::Token, values: &[f64]) -> Self;
    /// Writes exactly [`Self::LANES`] values.
    fn store(self, values: &mut [f64]);
    /// `value` in as many lanes as `self` has.
    fn constant(self, value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn above(self, limit: f64) -> Self::Mask;
    fn below(self, limit: f64) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Lets a formula keep a branch of the scalar code: a vector takes it if any lane does.
    fn any(mask: Self::Mask) -> bool;
}

/// Writes one-line methods that optimized builds always inline.
macro_rules! inlined {
    ($(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {
        $(#[cfg_attr(not(debug_assertions), inline(always))] fn $name($($parameters)*) $(-> $result)? $body)*
    };
}

impl Real for f64 {
    type Token = ();
    type Mask = bool;
    const LANES: usize = 1;

    inlined! {
        fn splat((): (), value: f64) -> Self { value }
        fn load((): (), values: &[f64]) -> Self { values[0] }
        fn store(self, values: &mut [f64]) { values[0] = self }
        fn constant(self, value: f64) -> Self { value }
        fn abs(self) -> Self { f64::abs(self) }
        fn sqrt(self) -> Self { f64::sqrt(self) }
        // One instruction each: `f64::min` spends three more on NaN.
        fn min(self, other: Self) -> Self { if self < other { self } else { other } }
        fn max(self, other: Self) -> Self { if self > other { self } else { other } }
        fn copysign(self, sign: Self) -> Self { f64::copysign(self, sign) }
        fn above(self, limit: f64) -> bool { self > limit }
        fn below(self, limit: f64) -> bool { self < limit }
        fn select(mask: bool, yes: Self, no: Self) -> Self { if mask { yes } else { no } }
        fn any(mask: bool) -> bool { mask }
    }
}

/// The vector `V` of the instruction set `S`.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S, V>(V, PhantomData<S>);

/// The widest vector that fits one register.
pub(crate) type Native<S> = Lanes<S, <S as Simd>::f64s>;

impl<S: Simd, V: SimdFloat<S, Element = f64>> Real for Lanes<S, V> {
    type Token = S;
    type Mask = V::Mask;
    const LANES: usize = V::LEN;

    inlined! {
        fn splat(simd: S, value: f64) -> Self { Self(V::splat(simd, value), PhantomData) }
        fn load(simd: S, values: &[f64]) -> Self { Self(V::from_slice(simd, values), PhantomData) }
        fn store(self, values: &mut [f64]) { self.0.store_slice(values) }
        fn constant(self, value: f64) -> Self { Self::splat(self.0.token(), value) }
        fn abs(self) -> Self { Self(self.0.abs(), PhantomData) }
        fn sqrt(self) -> Self { Self(self.0.sqrt(), PhantomData) }
        fn min(self, other: Self) -> Self { Self(self.0.min(other.0), PhantomData) }
        fn max(self, other: Self) -> Self { Self(self.0.max(other.0), PhantomData) }
        fn copysign(self, sign: Self) -> Self { Self(self.0.copysign(sign.0), PhantomData) }
        fn above(self, limit: f64) -> V::Mask { self.0.simd_gt(limit) }
        fn below(self, limit: f64) -> V::Mask { self.0.simd_lt(limit) }
        fn select(mask: V::Mask, yes: Self, no: Self) -> Self { Self(mask.select(yes.0, no.0), PhantomData) }
        fn any(mask: V::Mask) -> bool { mask.any_true() }
    }
}

macro_rules! operator {
    ($operator:ty, $($method:tt)*) => {
        impl<S: Simd, V: SimdFloat<S, Element = f64>> $operator for Lanes<S, V> {
            type Output = Self;
            inlined! { $($method)* }
        }
    };
}

operator! { Add, fn add(self, other: Self) -> Self { Self(self.0 + other.0, PhantomData) } }
operator! { Sub, fn sub(self, other: Self) -> Self { Self(self.0 - other.0, PhantomData) } }
operator! { Mul, fn mul(self, other: Self) -> Self { Self(self.0 * other.0, PhantomData) } }
operator! { Div, fn div(self, other: Self) -> Self { Self(self.0 / other.0, PhantomData) } }
operator! { Neg, fn neg(self) -> Self { Self(-self.0, PhantomData) } }
operator! { Mul<f64>, fn mul(self, factor: f64) -> Self { Self(self.0 * factor, PhantomData) } }
operator! { Div<f64>, fn div(self, divisor: f64) -> Self { Self(self.0 / divisor, PhantomData) } }
