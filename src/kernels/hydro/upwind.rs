//! What both advection kernels see of a field from a face: the value that the flow carries through
//! it, and the slopes on either side of that value.

use super::real::Real;

#[derive(Clone, Copy)]
pub(crate) struct Upwind<R: Real> {
    /// The value that the flow comes from.
    pub donor: R,
    /// The donor less the value before it.
    pub behind: R,
    /// The value after the donor less the donor.
    pub ahead: R,
    /// Whether the slopes agree. Elsewhere the donor is an extremum, and is carried as it is.
    pub is_monotone: R::Mask,
}

impl<R: Real> Upwind<R> {
    /// `line` holds two values on each side of the face. The flow runs from its first towards its
    /// last where `is_forward`.
    #[inline(always)]
    pub(crate) fn new(is_forward: R::Mask, line: [R; 4]) -> Self {
        let donor = R::select(is_forward, line[1], line[2]);
        let behind = donor - R::select(is_forward, line[0], line[3]);
        let ahead = R::select(is_forward, line[2], line[1]) - donor;
        Self { donor, behind, ahead, is_monotone: (behind * ahead).above(0.0) }
    }

    /// Van Leer's limited value at the face. `slope` is a third-order estimate of the slope's size,
    /// and `courant` is the share of the donor that crosses the face.
    #[inline(always)]
    pub(crate) fn limited(self, slope: R, courant: R) -> R {
        let slope = self.behind.abs().min(self.ahead.abs()).min(slope).copysign(self.ahead);
        R::select(self.is_monotone, self.donor + (slope.constant(1.0) - courant) * slope, self.donor)
    }
}

/// Which of a step's two sweeps, one along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sweep {
    First,
    Second,
}
