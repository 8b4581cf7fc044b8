//! Gives each thread an equal band of rows, as OpenMP's static schedule does.

use std::ops::Range;

use rayon::prelude::*;

use crate::kernels::hydro::field::Field;
use crate::kernels::hydro::mesh::{Region, X, Y};

/// One thread's rows of an output. They start at the first point of its region.
pub(crate) struct Strip<'a> {
    pub values: &'a mut [f64],
    pub stride: usize,
}

/// One thread's share of a loop.
pub(crate) struct Band<'a> {
    /// Its place among the bands, from the bottom.
    pub index: usize,
    pub region: Region,
    outputs: Vec<Strip<'a>>,
}

impl<'a> Band<'a> {
    pub(crate) fn take_outputs<const OUT: usize>(&mut self) -> [Strip<'a>; OUT] {
        let mut outputs = self.outputs.drain(..);
        std::array::from_fn(|_| outputs.next().expect("a strip for each output"))
    }

    /// The band's part of row `j` in each output.
    pub(crate) fn row<const OUT: usize>(&mut self, j: isize) -> [&mut [f64]; OUT] {
        let (row, width) = ((j - self.region[Y].start) as usize, self.region[X].len());
        let mut rows = self.outputs.iter_mut().map(|strip| &mut strip.values[row * strip.stride..][..width]);
        std::array::from_fn(|_| rows.next().expect("a strip for each output"))
    }
}

/// The rows of each band. None is empty.
pub(crate) fn split_rows(rows: &Range<isize>) -> impl Iterator<Item = Range<isize>> + use<> {
    let (first, total) = (rows.start, rows.len());
    let count = rayon::current_num_threads().min(total);
    let edge = move |band: usize| first + (total * band / count) as isize;
    (0..count).map(move |band| edge(band)..edge(band + 1))
}

/// Runs `work` on every band in parallel, and lists the results from the bottom up.
/// `work` is a trait object so that rayon is not compiled anew for every stencil.
pub(crate) fn for_each_band<T: Send>(
    [columns, rows]: &Region,
    outputs: &mut [&mut Field],
    work: &(dyn Fn(Band) -> T + Sync),
) -> Vec<T> {
    let band = |(index, rows)| Band { index, region: [columns.clone(), rows], outputs: Vec::new() };
    let mut bands: Vec<Band> = split_rows(rows).enumerate().map(band).collect();
    for field in outputs {
        let stride = field.stride();
        let mut rest = field.starting_at(columns.start, rows.start);
        for band in &mut bands {
            let values = rest.split_off_mut(..band.region[Y].len() * stride).expect("the field holds the region");
            band.outputs.push(Strip { values, stride });
        }
    }
    bands.into_par_iter().map(work).collect()
}
