//! Discards the predicted state: density and energy go back to their values at the start of the step.

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Window};
use super::real::Real;

/// Copies two fields in one loop.
#[derive(Clone, Copy)]
pub(super) struct CopyPair;

impl Stencil<2, 2> for CopyPair {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, [first, second]: [Window<R>; 2], _: [R; 2]) -> [R; 2] {
        [first.here(), second.here()]
    }
}

/// The PdV corrector overwrites both copies before anything reads them.
pub(crate) fn revert(loops: impl Loops, chunk: &mut Chunk) {
    let (old, new) = (&chunk.old, &mut chunk.new);
    loops.apply(CopyPair, chunk.mesh.all_cells(), [&old.density, &old.energy], [&mut new.density, &mut new.energy]);
}
