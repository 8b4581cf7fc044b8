//! How rows are shared among threads.

use std::ops::Range;

use rayon::prelude::*;

use super::csr::Csr;

/// One range a thread, of equal lengths: OpenMP's static schedule.
pub(crate) fn equal_rows(height: usize) -> Vec<Range<usize>> {
    per_thread(|thread, threads| height * thread / threads)
}

/// One range of rows a thread, with equal numbers of entries.
pub(crate) fn equal_entries<V>(matrix: &Csr<V>) -> Vec<Range<usize>> {
    let (offsets, ..) = matrix.arrays();
    per_thread(|thread, threads| {
        if thread == threads {
            return matrix.height();
        }
        offsets.partition_point(|&offset| (offset as usize) < matrix.nonzeros() * thread / threads)
    })
}

fn per_thread(start: impl Fn(usize, usize) -> usize) -> Vec<Range<usize>> {
    let threads = rayon::current_num_threads();
    (0..threads).map(|thread| start(thread, threads)..start(thread + 1, threads)).collect()
}

/// Cuts a slice into consecutive pieces of the given lengths.
pub(crate) fn cut<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = &mut [T]> {
    lengths.map(move |length| items.split_off_mut(..length).expect("the pieces fit the slice"))
}

/// Pairs consecutive ranges of indices with their pieces of `items`.
pub(crate) fn pieces<'a, T>(
    shares: &[Range<usize>],
    items: &'a mut [T],
) -> impl Iterator<Item = (Range<usize>, &'a mut [T])> {
    shares.iter().cloned().zip(cut(items, shares.iter().map(Range::len)))
}

/// A parallel region: one thread for each input, and the results in the order of the inputs.
pub(crate) fn region<T: Send, R: Send>(inputs: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    // Boxed tasks cost nothing beside a thread's share, and let rayon's machinery be compiled only once.
    fn run(tasks: Vec<Box<dyn FnOnce() + Send + '_>>) {
        tasks.into_par_iter().with_max_len(1).for_each(|task| task());
    }
    let (inputs, mut results): (Vec<T>, Vec<Option<R>>) = inputs.into_iter().map(|input| (input, None)).unzip();
    let work = &work;
    let tasks = inputs.into_iter().zip(&mut results);
    run(tasks.map(|(input, result)| Box::new(move || *result = Some(work(input))) as _).collect());
    results.into_iter().flatten().collect()
}

/// Hands each thread an equal range of indices, with its piece of `out`.
pub(crate) fn evenly<T: Send>(out: &mut [T], work: impl Fn(Range<usize>, &mut [T]) + Sync) {
    region(pieces(&equal_rows(out.len()), out), |(rows, piece)| work(rows, piece));
}

/// The work on one block: its indices, and its piece of the output.
type BlockWork<'a, R> = &'a (dyn Fn(Range<usize>, &mut [f64]) -> R + Sync);

/// Cuts `out` into blocks that idle threads may steal, and returns their results in order.
/// A single block stays on the calling thread.
pub(crate) fn blocks<R: Send>(out: &mut [f64], length: usize, work: BlockWork<R>) -> Vec<R> {
    let blocks = out.par_chunks_mut(length).enumerate();
    blocks.map(|(index, block)| work(index * length..index * length + block.len(), block)).collect()
}
