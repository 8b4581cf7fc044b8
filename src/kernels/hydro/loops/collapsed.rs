//! The loops as profiled: `omp parallel for simd collapse(2)` around every stencil.

use super::bands::Strip;
use super::{Geometry, Loops, PerCell, Plane, Reduction, Stencil, for_each_band};
use crate::kernels::hydro::field::Field;
use crate::kernels::hydro::mesh::Region;
use crate::kernels::simd::{Level, dispatch};

#[derive(Clone, Copy)]
pub(crate) struct Collapsed<'a> {
    pub level: Level,
    pub geometry: PerCell<'a>,
}

impl Collapsed<'_> {
    /// In the profile, the compiler could not tell that the next point is the next address, and loaded values one by
    /// one. This is the cheapest form of that: the start of each row is worked out once, as GCC does with these loops.
    #[inline(always)]
    fn collapsed_loop<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        region: Region,
        inputs: [Plane; IN],
        mut outputs: impl Outputs<OUT>,
    ) {
        self.geometry.assert_covers(&region);
        inputs.into_iter().for_each(|input| input.assert_covers(&region));

        let [columns, rows] = region;
        for (row, j) in rows.enumerate() {
            for (column, i) in columns.clone().enumerate() {
                // SAFETY: (i, j) is in the region, which the geometry and every input cover.
                let (sizes, windows) =
                    unsafe { (self.geometry.sizes((), i, j), std::array::from_fn(|k| inputs[k].window((), i, j))) };
                let results = stencil.eval(sizes, windows, std::array::from_fn(|k| *outputs.at(k, column, row)));
                for (k, result) in results.into_iter().enumerate() {
                    *outputs.at(k, column, row) = result;
                }
                // Keeps the compiler from joining neighbouring points in a vector.
                std::hint::black_box(());
            }
        }
    }
}

/// Where the results of a point go: into fields, or into accumulators.
trait Outputs<const OUT: usize> {
    fn at(&mut self, output: usize, column: usize, row: usize) -> &mut f64;
}

impl<const OUT: usize> Outputs<OUT> for [Strip<'_>; OUT] {
    #[inline(always)]
    fn at(&mut self, output: usize, column: usize, row: usize) -> &mut f64 {
        let strip = &mut self[output];
        &mut strip.values[row * strip.stride + column]
    }
}

impl<const OUT: usize> Outputs<OUT> for &mut [f64; OUT] {
    #[inline(always)]
    fn at(&mut self, output: usize, _: usize, _: usize) -> &mut f64 {
        &mut self[output]
    }
}

impl Loops for Collapsed<'_> {
    fn apply<const IN: usize, const OUT: usize>(
        self,
        stencil: impl Stencil<IN, OUT>,
        region: Region,
        inputs: [&Field; IN],
        mut outputs: [&mut Field; OUT],
    ) {
        let inputs = inputs.map(Field::plane);
        for_each_band(&region, &mut outputs, &|mut band| {
            let strips = band.take_outputs::<OUT>();
            dispatch!(self.level, _ => self.collapsed_loop(stencil, band.region, inputs, strips));
        });
    }

    fn reduce<const IN: usize, const OUT: usize, K: Reduction<IN, OUT>>(
        self,
        reduction: K,
        region: Region,
        inputs: [&Field; IN],
    ) -> [f64; OUT] {
        let inputs = inputs.map(Field::plane);
        K::combine_all(for_each_band(&region, &mut [], &|band| {
            dispatch!(self.level, _ => {
                let mut totals = [K::START; OUT];
                self.collapsed_loop(reduction, band.region, inputs, &mut totals);
                totals
            })
        }))
    }
}
