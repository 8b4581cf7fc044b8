//! Unchecked reads around a point.
//!
//! A stencil makes up to 40 reads for each point, and a bounds check on each would slow the
//! as-profiled loops down against upstream's. So a loop checks its whole region once, before it
//! starts, and then reads through [`Window`]s.

use std::marker::PhantomData;
use std::ops::Range;

use super::mesh::{Region, X};
use super::real::Real;

/// The values in a cache line, and in the widest vector.
pub(crate) const BLOCK: usize = 8;

/// How far from its point a stencil may read.
pub(crate) const REACH: isize = 2;
/// The rows within reach.
pub(crate) const HEIGHT: usize = 2 * REACH as usize + 1;

/// The values before column 0 in each of the [`Rows`].
pub(crate) const MARGIN: usize = 2 * BLOCK;

/// The neighbourhood of one point, or of `R::LANES` consecutive points of a row.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a, R: Real> {
    /// The point's column in each row. `REACH` values before it and `REACH + R::LANES` from it on
    /// are readable for `'a`.
    rows: [*const f64; HEIGHT],
    token: R::Token,
    values: PhantomData<&'a [f64]>,
}

impl<R: Real> Window<'_, R> {
    /// The value `di` columns and `dj` rows away. Offsets are constants, so their checks fold away.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn at(&self, di: isize, dj: isize) -> R {
        assert!((-REACH..=REACH).contains(&di));
        let row = self.rows[(dj + REACH) as usize];
        // SAFETY: `di` is within reach, and `rows` is readable that far, so it is not null either.
        let values = unsafe {
            // Without the hint, the conversion to a vector tests each pointer inside the loop.
            std::hint::assert_unchecked(!row.offset(di).is_null());
            std::slice::from_raw_parts(row.offset(di), R::LANES)
        };
        R::load(self.token, values)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn here(&self) -> R {
        self.at(0, 0)
    }

    /// [`Self::at`] for code that serves both axes: so many steps along `AXIS` and across it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn step<const AXIS: usize>(&self, along: isize, across: isize) -> R {
        if AXIS == X { self.at(along, across) } else { self.at(across, along) }
    }
}

/// A whole array, with its shape.
#[derive(Clone, Copy)]
pub(crate) struct Plane<'a> {
    values: &'a [f64],
    origin: isize,
    stride: isize,
}

impl<'a> Plane<'a> {
    /// Point (i, j) is `values[origin + j * stride + i]`.
    pub(crate) fn new(values: &'a [f64], origin: usize, stride: usize) -> Self {
        assert!(origin <= values.len() && stride <= values.len());
        Self { values, origin: origin as isize, stride: stride as isize }
    }

    /// Panics unless there is a window for every vector that lies within `region`.
    pub(super) fn assert_covers(self, [columns, rows]: &Region) {
        let place = |i: isize, j: isize, reach: isize| {
            let [i, j, reach, origin, stride] = [i, j, reach, self.origin, self.stride].map(|n| n as i128);
            origin + (j + reach) * stride + i + reach
        };
        assert!(place(columns.start, rows.start, -REACH) >= 0);
        assert!(place(columns.end - 1, rows.end - 1, REACH) < self.values.len() as i128);
    }

    /// # Safety
    /// The `R::LANES` points from (i, j) on lie in a region that passed [`Self::assert_covers`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn window<R: Real>(self, token: R::Token, i: isize, j: isize) -> Window<'a, R> {
        let centre = self.values.as_ptr().wrapping_offset(self.origin).wrapping_offset(j * self.stride + i);
        let row = |dj: isize| centre.wrapping_offset(dj * self.stride);
        Window { rows: [row(-2), row(-1), row(0), row(1), row(2)], token, values: PhantomData }
    }

    /// The rows around row `j`.
    #[inline]
    pub(crate) fn rows(self, j: isize) -> Rows<'a> {
        Rows::new(|dj| &self.values[(self.origin + (j + dj) * self.stride) as usize - MARGIN..])
    }
}

/// A row and its neighbours, which may lie anywhere in memory.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    /// Each starts [`MARGIN`] values before its column 0.
    starts: [*const f64; HEIGHT],
    /// The length of the shortest.
    length: usize,
    values: PhantomData<&'a [f64]>,
}

impl<'a> Rows<'a> {
    /// `row(dj)` is the row `dj` above this one, from column `-MARGIN` on.
    #[inline(always)]
    pub(crate) fn new(row: impl Fn(isize) -> &'a [f64]) -> Self {
        let mut rows = Self { starts: [std::ptr::null(); HEIGHT], length: usize::MAX, values: PhantomData };
        for (index, start) in rows.starts.iter_mut().enumerate() {
            let values = row(index as isize - REACH);
            *start = values.as_ptr();
            rows.length = rows.length.min(values.len());
        }
        rows
    }

    /// Panics unless there is a window for every vector that lies within `columns`.
    #[inline]
    pub(super) fn assert_covers(&self, columns: &Range<isize>) {
        let margin = MARGIN as isize;
        assert!(columns.start >= REACH - margin && columns.end <= self.length as isize - margin - REACH);
    }

    /// # Safety
    /// The `R::LANES` columns from `i` on lie in a range that passed [`Self::assert_covers`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn window<R: Real>(&self, token: R::Token, i: isize) -> Window<'a, R> {
        let row = |index: usize| self.starts[index].wrapping_offset(MARGIN as isize + i);
        Window { rows: [row(0), row(1), row(2), row(3), row(4)], token, values: PhantomData }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    #[test]
    fn a_plane_covers_what_it_holds_and_no_more() {
        let values = [0.0; 7 * 6];
        let plane = Plane::new(&values, 2 * 7 + 2, 7);
        plane.assert_covers(&[0..3, 0..2]);
        for region in [[-1..3, 0..2], [0..4, 0..2], [0..3, -1..2], [0..3, 0..3]] {
            assert!(catch_unwind(|| plane.assert_covers(&region)).is_err(), "{region:?}");
        }
    }

    #[test]
    fn rows_cover_what_the_shortest_holds() {
        let values = [0.0; MARGIN + 20];
        let rows = Rows::new(|dj| if dj == 1 { &values[..MARGIN + 10] } else { &values });
        rows.assert_covers(&(-14..8));
        for columns in [-15..8, 0..9] {
            assert!(catch_unwind(|| rows.assert_covers(&columns)).is_err(), "{columns:?}");
        }
    }
}
