//! The kernels that assemble, multiply and transpose matrices.

use super::{RENUMBERED, finest_transfer, making, matrix_numbers, moving, origin};
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::setup::Transfer;
use crate::kernels::amg::{assemble, spgemm, transpose};
use crate::measure::catalog::{Agreement, Kernel, Kind, PROFILED, Scale, Variant, Work, sources};

pub(super) const ASSEMBLE: Kernel = Kernel {
    name: "assemble",
    title: "Matrix assembly",
    computes: "The 27-point Laplacian in CSR, with the diagonal first in each row.",
    version: 1,
    kind: Kind::Port(&[
        origin("amg.c", &[794..=2344], &["BuildIJLaplacian27pt"]),
        origin("IJMatrix_parcsr.c", &[199..=3500], &["hypre_IJMatrix*"]),
    ]),
    scale: Scale { dimensions: 3, memory: 1550.0, working_set: 660.0, prepare_ns: 0.0, round_ns: 450.0 },
    variants: &[
        Variant::profiled(
            "Writes lists of columns and values, copies them entry by entry with two tests, \
             and searches each row for its diagonal.",
            sources!["amg/assemble.rs": as_profiled in_place write_row],
        ),
        Variant::tuned(
            "in-place",
            "Drops the copy: each row is written once, where it will stay.",
            sources!["amg/assemble.rs": in_place write_row neighbourhood],
        )
        .requires("Each rank knows its own rows whole, and may write the CSR arrays directly."),
    ],
    prepare: |edge, _| {
        let work = moving(12 * (3 * edge - 2).pow(3) + 4 * edge.pow(3));
        making(edge, matrix_numbers)
            .made_by(PROFILED, work, |&edge| assemble::as_profiled(edge))
            .made_by("in-place", work, |&edge| assemble::in_place(edge))
            .finish()
    },
};

pub(super) const SPGEMM: Kernel = Kernel {
    name: "spgemm",
    title: "Sparse matrix products",
    computes: "The second grid's matrix RAP, where P is the interpolation and R its transpose.",
    version: 1,
    kind: Kind::Port(&[
        origin(
            "par_csr_matop.c",
            &[45..=1100, 3172..=3900],
            &["hypre_ParMatmul", "hypre_ParMatmul_RowSizes", "hypre_ParTMatmul"],
        ),
        origin("csr_matop.c", &[145..=305], &["hypre_CSRMatrixMultiply"]),
    ]),
    scale: Scale { dimensions: 3, memory: 1100.0, working_set: 440.0, prepare_ns: 1050.0, round_ns: 1400.0 },
    variants: &[
        Variant::profiled(
            "R(AP), row by row with a marker array. Each product has a pass to count and a pass to compute.",
            sources!["amg/spgemm.rs": as_profiled count_then_multiply row_terms, "amg/marker.rs"],
        ),
        RENUMBERED,
        Variant::tuned(
            "one-pass",
            "Drops the counting passes, which make the same irregular accesses as the computing ones.",
            sources!["amg/spgemm.rs": one_pass append_product, "amg/rows.rs": append],
        ),
        Variant::tuned(
            "fused",
            "(RA)P for one coarse row at a time: no intermediate matrix, long inner loops, no branch on the marker.",
            sources!["amg/spgemm.rs": fused add_rows add_multiple drain],
        )
        .requires(
            "The sums may round differently, and each thread needs 13 bytes of address space for each fine point.",
        ),
    ],
    prepare: |edge, _| {
        let a = assemble::in_place(edge);
        let Transfer { p, r } = finest_transfer(&a);
        let bytes = r.bytes() + a.bytes() + p.bytes() + spgemm::fused(&r, &a, &p).bytes();
        let work = Work { bytes: bytes as f64, flops: 2.0 * terms(&a, &p) as f64 };
        making((r, a, p), matrix_numbers)
            .made_by(PROFILED, work, |(r, a, p)| spgemm::as_profiled(r, a, p))
            .renumbered(
                (edge, work),
                |tiled, (r, a, p)| (tiled.columns(r), tiled.square(a), tiled.rows(p)),
                |(r, a, p)| spgemm::as_profiled(r, a, p),
            )
            .made_by("one-pass", work, |(r, a, p)| spgemm::one_pass(r, a, p))
            .made_by("fused", work, |(r, a, p)| spgemm::fused(r, a, p))
            .within(Agreement::Relative(1e-13))
            .finish()
    },
};

pub(super) const TRANSPOSE: Kernel = Kernel {
    name: "transpose",
    title: "Sparse transpose",
    computes: "The transpose of the finest interpolation matrix.",
    version: 1,
    kind: Kind::Port(&[origin("csr_matop.c", &[380..=620], &["hypre_CSRMatrixTranspose"])]),
    scale: Scale { dimensions: 3, memory: 640.0, working_set: 45.0, prepare_ns: 500.0, round_ns: 18.0 },
    variants: &[
        Variant::profiled(
            "A counting sort in which every thread has a bucket for every column.",
            sources!["amg/transpose.rs": as_profiled sort_by_column counts_to_places],
        ),
        Variant::tuned(
            "banded",
            "Shrinks the indexed data: a thread has buckets only for the band of columns that its rows touch.",
            sources!["amg/transpose.rs": banded, "amg/histogram.rs": narrow over],
        )
        .requires("A banded matrix, and so many threads that their buckets weigh against the entries."),
    ],
    prepare: |edge, _| {
        let Transfer { p, r } = finest_transfer(&assemble::in_place(edge));
        let work = moving(p.bytes() + r.bytes());
        making(p, matrix_numbers)
            .made_by(PROFILED, work, transpose::as_profiled)
            .made_by("banded", work, transpose::banded)
            .finish()
    },
};

/// The multiplications in AB. Those of the larger product, AP, stand for the work of RAP.
fn terms(a: &Csr, b: &Csr) -> usize {
    a.columns_of(0..a.height()).iter().map(|&k| b.columns(k as usize).len()).sum()
}
