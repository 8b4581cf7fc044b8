//! Particles read a field from the cells that they are in.

/// The field in one cell: its value at the left face, and its rise across the cell.
pub(crate) type Cell = [f64; 2];

pub(crate) struct Particles {
    pub cell: Vec<u32>,
    /// The place within the cell, from 0 to 1.
    pub offset: Vec<f64>,
}

/// With particles in no order, nearly every read is from another cache line and another page. With
/// sorted particles the same loop walks through the field once.
pub(crate) fn gather(field: &[Cell], particles: &Particles, values: &mut [f64]) {
    for ((value, &cell), offset) in values.iter_mut().zip(&particles.cell).zip(&particles.offset) {
        let [left, rise] = field[cell as usize];
        *value = left + rise * offset;
    }
}

/// The particles in the order of their cells, and the index that each had before.
pub(crate) fn sorted(particles: &Particles) -> (Particles, Vec<u32>) {
    let mut keys: Vec<u64> = (0..).zip(&particles.cell).map(|(index, &cell)| u64::from(cell) << 32 | index).collect();
    keys.sort_unstable();
    let cell = keys.iter().map(|key| (key >> 32) as u32).collect();
    let order: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
    let offset = order.iter().map(|&index| particles.offset[index as usize]).collect();
    (Particles { cell, offset }, order)
}
