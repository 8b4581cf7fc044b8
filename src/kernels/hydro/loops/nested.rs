//! The loops as advised: threads share out the rows, and vectors run along each row.

use std::ops::Range;

use fearless_simd::{Simd, f64x8};

use super::{BLOCK, Geometry, Loops, Reduction, Rows, Stencil, for_each_band};
use crate::kernels::hydro::field::Field;
use crate::kernels::hydro::mesh::{Mesh, Region, X, Y};
use crate::kernels::hydro::real::{Lanes, Native, Real};
use crate::kernels::simd::{Level, dispatch};

#[derive(Clone, Copy)]
pub(crate) struct Nested<G> {
    pub level: Level,
    pub geometry: G,
}

/// Nested loops that keep the geometry in registers.
pub(crate) type Uniform = Nested<Mesh>;

impl<G: Geometry> Nested<G> {
    /// Computes row `j` from column `first` on. A last, partial block goes through a buffer, so that
    /// the vector loop needs neither a mask nor a scalar copy of the stencil.
    pub(crate) fn apply_row<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        [first, j]: [isize; 2],
        inputs: &[Rows; IN],
        mut outputs: [&mut [f64]; OUT],
    ) {
        let left_over = outputs[0].len() % BLOCK;
        let whole = outputs[0].len() - left_over;
        self.apply_blocks(stencil, [first, j], inputs, outputs.each_mut().map(|row| &mut row[..whole]));
        if left_over > 0 {
            let mut buffers = [[1.0; BLOCK]; OUT];
            for (buffer, row) in buffers.iter_mut().zip(&outputs) {
                buffer[..left_over].copy_from_slice(&row[whole..]);
            }
            let blocks = buffers.each_mut().map(|buffer| &mut buffer[..]);
            self.apply_blocks(stencil, [first + whole as isize, j], inputs, blocks);
            for (buffer, row) in buffers.iter().zip(outputs) {
                row[whole..].copy_from_slice(&buffer[..left_over]);
            }
        }
    }

    /// [`Self::apply_row`] for rows of whole blocks.
    #[inline(never)]
    pub(crate) fn apply_blocks<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        start: [isize; 2],
        inputs: &[Rows; IN],
        outputs: [&mut [f64]; OUT],
    ) {
        dispatch!(self.level, simd => self.vector_loop(simd, stencil, start, *inputs, outputs));
    }

    /// The inner loop. Row pointers are fixed and the column is the only index, so each neighbour
    /// of a whole vector of points is one unit-stride load.
    #[inline(always)]
    fn vector_loop<S: Simd, const IN: usize, const OUT: usize>(
        self,
        simd: S,
        stencil: impl Stencil<IN, OUT>,
        [first, j]: [isize; 2],
        inputs: [Rows; IN],
        outputs: [&mut [f64]; OUT],
    ) {
        let (length, lanes) = (outputs[0].len(), Native::<S>::LANES);
        self.assert_covers(&inputs, first..first + length as isize, j);
        assert!(outputs.iter().all(|output| output.len() == length));

        for vector in 0..length / lanes {
            let place = vector * lanes..(vector + 1) * lanes;
            let mut values = [Native::splat(simd, 0.0); OUT];
            for k in 0..OUT {
                values[k] = Native::load(simd, &outputs[k][place.clone()]);
            }
            // SAFETY: the vector lies within the columns that were checked above.
            values = unsafe { self.eval(simd, stencil, [first + place.start as isize, j], &inputs, values) };
            for k in 0..OUT {
                values[k].store(&mut outputs[k][place.clone()]);
            }
        }
    }

    /// Reduces some columns of row `j`.
    fn reduce_row<const IN: usize, const OUT: usize, K: Reduction<IN, OUT>>(
        self,
        reduction: K,
        columns: Range<isize>,
        j: isize,
        inputs: &[Rows; IN],
    ) -> [f64; OUT] {
        let lanes = dispatch!(self.level, simd => self.reduction_loop(simd, reduction, columns, j, *inputs));
        K::combine_all((0..BLOCK).map(|lane| lanes.map(|total| total[lane])))
    }

    /// Eight accumulators for each total, whatever the width of the registers, so that a sum has the
    /// same bits on every CPU.
    #[inline(always)]
    fn reduction_loop<S: Simd, const IN: usize, const OUT: usize, K: Reduction<IN, OUT>>(
        self,
        simd: S,
        reduction: K,
        columns: Range<isize>,
        j: isize,
        inputs: [Rows; IN],
    ) -> [[f64; BLOCK]; OUT] {
        let blocks = columns.len().div_ceil(BLOCK);
        self.assert_covers(&inputs, columns.start..columns.start + (blocks * BLOCK) as isize, j);

        let lane_numbers = Lanes::<S, f64x8<S>>::load(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let mut totals = [lane_numbers.constant(K::START); OUT];
        for block in 0..blocks {
            let i = columns.start + (block * BLOCK) as isize;
            // SAFETY: the block lies within the columns that were checked above.
            let mut updated = unsafe { self.eval(simd, reduction, [i, j], &inputs, totals) };
            if block + 1 == blocks {
                let is_inside = lane_numbers.below((columns.end - i) as f64);
                for k in 0..OUT {
                    updated[k] = Real::select(is_inside, updated[k], totals[k]);
                }
            }
            totals = updated;
        }

        let mut lanes = [[0.0; BLOCK]; OUT];
        for k in 0..OUT {
            totals[k].store(&mut lanes[k]);
        }
        lanes
    }

    #[inline(always)]
    fn assert_covers<const IN: usize>(self, inputs: &[Rows; IN], columns: Range<isize>, j: isize) {
        for input in inputs {
            input.assert_covers(&columns);
        }
        self.geometry.assert_covers(&[columns, j..j + 1]);
    }

    /// # Safety
    /// The `R::LANES` points from (i, j) on passed [`Self::assert_covers`] with these inputs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn eval<R: Real, const IN: usize, const OUT: usize>(
        self,
        token: R::Token,
        stencil: impl Stencil<IN, OUT>,
        [i, j]: [isize; 2],
        inputs: &[Rows; IN],
        current: [R; OUT],
    ) -> [R; OUT] {
        // SAFETY: the caller's promise is what `sizes` and `window` ask for.
        let (sizes, windows) =
            unsafe { (self.geometry.sizes(token, i, j), std::array::from_fn(|k| inputs[k].window(token, i))) };
        stencil.eval(sizes, windows, current)
    }
}

impl<G: Geometry> Loops for Nested<G> {
    fn apply<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        region: Region,
        inputs: [&Field; IN],
        mut outputs: [&mut Field; OUT],
    ) {
        for_each_band(&region, &mut outputs, &|mut band| {
            for j in band.region[Y].clone() {
                let rows = inputs.map(|field| field.plane().rows(j));
                self.apply_row(stencil, [region[X].start, j], &rows, band.row(j));
            }
        });
    }

    /// Combines the rows in their order, so that the number of threads does not change a sum.
    fn reduce<const IN: usize, const OUT: usize, K: Reduction<IN, OUT>>(
        self,
        reduction: K,
        region: Region,
        inputs: [&Field; IN],
    ) -> [f64; OUT] {
        let row_total =
            |j| self.reduce_row(reduction, region[X].clone(), j, &inputs.map(|field| field.plane().rows(j)));
        let bands: Vec<Vec<_>> =
            for_each_band(&region, &mut [], &|band| band.region[Y].clone().map(row_total).collect());
        K::combine_all(bands.into_iter().flatten())
    }
}
