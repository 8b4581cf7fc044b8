//! Turns counts into offsets, as when the rows of a sparse matrix are laid out.

use rayon::prelude::*;

/// Each offset needs the one before, so one thread does it all.
pub(crate) fn serial(start: u32, counts: &[u32], offsets: &mut [u32]) {
    let mut total = start;
    for (offset, count) in offsets.iter_mut().zip(counts) {
        *offset = total;
        total += count;
    }
}

/// Sums each block, scans the sums, and scans the blocks side by side. The counts are read twice,
/// except for the last block, whose sum nobody needs; all threads share the summing of each block.
pub(crate) fn parallel(counts: &[u32], offsets: &mut [u32]) {
    let threads = rayon::current_num_threads();
    let block = counts.len().div_ceil(threads).max(1);
    let sum = |part: &[u32]| part.iter().sum::<u32>();
    let block_sum = |counts: &[u32]| counts.par_chunks(block.div_ceil(threads)).map(sum).sum::<u32>();
    let mut sums: Vec<u32> = counts.par_chunks(block).take(threads - 1).map(block_sum).collect();
    sums.push(0);

    let mut starts = vec![0; sums.len()];
    serial(0, &sums, &mut starts);
    let blocks = counts.par_chunks(block).zip(offsets.par_chunks_mut(block));
    blocks.zip(starts).for_each(|((counts, offsets), start)| serial(start, counts, offsets));
}
