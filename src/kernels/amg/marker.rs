//! Gustavson's marker array, which merges the terms of a sparse row as they arrive in any order.

/// Gives each distinct column of a row a slot, in the order of first touch.
pub(crate) struct Marker {
    /// Where each column was last placed, counting over all rows. A place before `row_start`
    /// belongs to an earlier row, so the array never needs clearing.
    places: Vec<i32>,
    row_start: i32,
    next: i32,
}

impl Marker {
    pub(crate) fn new(width: usize) -> Self {
        Self { places: vec![-1; width], row_start: 0, next: 0 }
    }

    /// Forgets the columns of the current row, and says how many there were.
    #[inline(always)]
    pub(crate) fn end_row(&mut self) -> usize {
        let length = self.row_length();
        self.row_start = self.next;
        length
    }

    #[inline(always)]
    pub(crate) fn row_length(&self) -> usize {
        (self.next - self.row_start) as usize
    }

    #[inline(always)]
    pub(crate) fn slot(&self, column: usize) -> Option<usize> {
        usize::try_from(self.places[column] - self.row_start).ok()
    }

    /// Notes a column, and returns its slot if it is new to the row.
    #[inline(always)]
    pub(crate) fn touch(&mut self, column: usize) -> Option<usize> {
        self.slot(column).is_none().then(|| self.place(column))
    }

    /// Lists a column, unless the row has it already.
    #[inline(always)]
    pub(crate) fn list(&mut self, column: usize, columns: &mut [u32]) {
        if let Some(slot) = self.touch(column) {
            columns[slot] = column as u32;
        }
    }

    /// Adds a term to its column's entry, or starts that entry.
    #[inline(always)]
    pub(crate) fn add(&mut self, (column, term): (usize, f64), columns: &mut [u32], values: &mut [f64]) {
        match self.slot(column) {
            Some(slot) => values[slot] += term,
            None => {
                let slot = self.place(column);
                (columns[slot], values[slot]) = (column as u32, term);
            }
        }
    }

    #[inline(always)]
    fn place(&mut self, column: usize) -> usize {
        let slot = self.row_length();
        self.places[column] = self.next;
        self.next += 1;
        slot
    }
}
