//! Changes to how a loop finds its addresses.

use std::cell::Cell;
use std::hint::black_box;

use super::{from_input, illustrates, numbers, work};
use crate::kernels::patterns::diagonals::{self, GROUP};
use crate::kernels::patterns::known_stride;
use crate::kernels::patterns::row_pointer::{self, Grid};
use crate::kernels::simd::Level;
use crate::measure::catalog::{Kernel, PROFILED, Scale, Variant, Workload, sources};
use crate::measure::workload::Builder;

/// For a loop that scales an array in place.
const IN_PLACE: Scale = Scale { dimensions: 1, memory: 40.0, working_set: 8.0, prepare_ns: 5.0, round_ns: 2.0 };

pub(crate) const KNOWN_STRIDE: Kernel = Kernel {
    name: "known_stride",
    title: "Pattern: a special case for stride 1",
    computes: "x[i step] *= a, where the step is 1 but is known only at run time.",
    version: 1,
    kind: illustrates(&["runtime-stride"]),
    scale: IN_PLACE,
    variants: &[
        Variant::profiled("One loop for any step.", sources!["patterns/known_stride.rs": any_step]),
        Variant::advised(
            "special-case",
            &["unit-stride"],
            "A step of 1 has a loop of its own, which the compiler vectorizes.",
            sources!["patterns/known_stride.rs": special_case],
        )
        .requires("The step really is 1, and the compiler has not written that case by itself, as GCC may at -O3."),
    ],
    prepare: |n, level| {
        let (a, step) = (|| black_box(KEEPS_SIZE), || black_box(1));
        in_place(n)
            .variant(PROFILED, work(n, 16, 1), move |x| known_stride::any_step(level, a(), x, step()))
            .variant("special-case", work(n, 16, 1), move |x| known_stride::special_case(level, a(), x, step()))
            .finish()
    },
};

pub(crate) const ROW_POINTER: Kernel = Kernel {
    name: "row_pointer",
    title: "Pattern: addresses from a row pointer",
    computes: "Scales each row of a square grid, whose width and base are in a descriptor.",
    version: 1,
    kind: illustrates(&["address-arithmetic"]),
    scale: Scale { dimensions: 2, ..IN_PLACE },
    variants: &[
        Variant::profiled(
            "Each iteration reads the descriptor, and works out a 32-bit index from the row and the column.",
            sources!["patterns/row_pointer.rs": indexed],
        ),
        Variant::advised(
            "by-row",
            &["simplify-index"],
            "The start of the row is worked out once, and the index is as wide as a pointer. The loop then vectorizes.",
            sources!["patterns/row_pointer.rs": by_row],
        )
        .requires("A compiler that cannot take this work out of the loop by itself, because a store might change it."),
    ],
    prepare: |m, level| {
        let each_row = |scale: fn(Level, &Grid, i32, f64)| {
            move |cells: &mut Vec<f64>| {
                let cells = Cell::new(Cell::from_mut(&mut cells[..]).as_slice_of_cells());
                let grid = Grid { nx: Cell::new(m as i32), cells };
                (0..m as i32).for_each(|j| scale(level, black_box(&grid), j, black_box(KEEPS_SIZE)));
            }
        };
        in_place(m * m)
            .variant(PROFILED, work(m * m, 16, 1), each_row(row_pointer::indexed))
            .variant("by-row", work(m * m, 16, 1), each_row(row_pointer::by_row))
            .finish()
    },
};

pub(crate) const DIAGONALS: Kernel = Kernel {
    name: "diagonals",
    title: "Pattern: a matrix by diagonals",
    computes: "y = Ax, where A has the nine diagonals of a stencil on a plane.",
    version: 1,
    kind: illustrates(&["sparse-gather"]),
    scale: Scale { dimensions: 1, memory: 230.0, working_set: 128.0, prepare_ns: 90.0, round_ns: 9.0 },
    variants: &[
        Variant::profiled(
            "CSR, with a value and a column for each entry.",
            sources!["patterns/diagonals.rs": by_entries, "amg/csr.rs": sum_of],
        ),
        Variant::advised(
            "by-diagonals",
            &["smaller-data"],
            "Values alone, stored by diagonals for eight rows at a time, which read x without a gather.",
            sources!["patterns/diagonals.rs": by_diagonals grouped],
        )
        .requires("Rows that share their offsets (column minus row), as on a structured grid."),
    ],
    prepare: |n, level| {
        let (rows, width) = (n.next_multiple_of(GROUP), n.isqrt() as u32);
        let offsets: [u32; 9] = std::array::from_fn(|k| k as u32 / 3 * width + k as u32 % 3);
        let a = diagonals::banded(&offsets, numbers(1, 9 * rows));
        from_input((numbers(2, a.width()), a), rows)
            .variant(PROFILED, work(rows, 128, 18), |((x, a), y)| diagonals::by_entries(a, x, y))
            .converted(
                "by-diagonals",
                work(rows, 88, 18),
                |((_, a), _)| diagonals::grouped(a),
                move |((x, _), y), a| diagonals::by_diagonals(level, black_box(&offsets), a, x, y),
            )
            .finish()
    },
};

/// A factor that any number of calls can repeat: any other would lead to subnormal numbers, or to infinity.
const KEEPS_SIZE: f64 = -1.0;

fn in_place(length: usize) -> Builder<Vec<f64>> {
    let start = numbers(1, length);
    Workload::on(start.clone(), move |x| x.copy_from_slice(&start), Vec::clone)
}
