//! Ends a step: its results become the start of the next.

use super::chunk::Chunk;
use super::loops::Loops;
use super::revert::CopyPair;

pub(crate) fn reset_field(loops: impl Loops, chunk: &mut Chunk) {
    let (old, new) = (&mut chunk.old, &chunk.new);
    loops.apply(CopyPair, chunk.mesh.all_cells(), [&new.density, &new.energy], [&mut old.density, &mut old.energy]);
    loops.apply(CopyPair, chunk.mesh.all_nodes(), new.velocity.each_ref(), old.velocity.each_mut());
}
