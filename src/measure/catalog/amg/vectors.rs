//! The lighter kernels whose result is a vector.

use super::{finest_transfer, origin};
use crate::kernels::amg::blas1::{self, Step};
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::setup::Transfer;
use crate::kernels::amg::{assemble, l1_norms, spmv_t, transpose};
use crate::kernels::random::Random;
use crate::measure::catalog::{Agreement, Kernel, Kind, PROFILED, Scale, Variant, Work, Workload, sources};

pub(super) const SPMV_T: Kernel = Kernel {
    name: "spmv_t",
    title: "Product with a transpose",
    computes: "The restriction of a vector by the transpose of the finest interpolation matrix.",
    version: 1,
    kind: Kind::Port(&[origin("csr_matvec.c", &[440..=650], &["hypre_CSRMatrixMatvecT"])]),
    scale: Scale { dimensions: 3, memory: 640.0, working_set: 32.0, prepare_ns: 500.0, round_ns: 6.0 },
    variants: &[
        Variant::profiled(
            "Each thread scatters its rows into a zeroed copy of the result, and the copies are added up.",
            sources!["amg/spmv_t.rs": as_profiled],
        ),
        Variant::tuned(
            "stored-transpose",
            "Stores the transpose, which turns the scatter over short rows into a gather over long ones.",
            sources!["amg/spmv_t.rs": stored, "amg/spmv.rs": by_blocks csr_rows],
        )
        .requires("Memory for a second copy of the matrix. In hypre: HYPRE_BoomerAMGSetKeepTranspose."),
    ],
    prepare: |edge, _| {
        struct Restriction {
            p: Csr,
            x: Vec<f64>,
            y: Vec<f64>,
        }
        let Transfer { p, r } = finest_transfer(&assemble::in_place(edge));
        let work = |matrix: &Csr| Work {
            bytes: (matrix.bytes() + 8 * (matrix.height() + matrix.width())) as f64,
            flops: 2.0 * matrix.nonzeros() as f64,
        };
        let (scatter, gather) = (work(&p), work(&r));
        let state = Restriction { x: Random::new(1).vector(p.height(), -1.0, 1.0), y: vec![0.0; p.width()], p };
        Workload::on(state, |v| v.y.fill(0.0), |v| v.y.clone())
            .variant(PROFILED, scatter, |v| spmv_t::as_profiled(&v.p, &v.x, &mut v.y))
            .converted(
                "stored-transpose",
                gather,
                |v| transpose::banded(&v.p),
                |v, r| spmv_t::stored(r, &v.x, &mut v.y),
            )
            .within(Agreement::Relative(1e-13))
            .finish()
    },
};

pub(super) const BLAS1: Kernel = Kernel {
    name: "blas1",
    title: "Vector operations of conjugate gradients",
    computes: "One iteration's updates: x += alpha p, r -= alpha s, the norm of r, and p = z + beta p.",
    version: 1,
    kind: Kind::Port(&[origin(
        "vector.c",
        &[251..=490],
        &[
            "hypre_SeqVectorSetConstantValues",
            "hypre_SeqVectorCopy",
            "hypre_SeqVectorScale",
            "hypre_SeqVectorAxpy",
            "hypre_SeqVectorInnerProd",
        ],
    )]),
    scale: Scale { dimensions: 3, memory: 112.0, working_set: 40.0, prepare_ns: 15.0, round_ns: 8.0 },
    variants: &[
        Variant::profiled(
            "Five passes over memory: two axpys, a dot product, a scaling and another axpy.",
            sources!["amg/blas1.rs": step_as_profiled turn_as_profiled axpy dot serial_dot update],
        ),
        Variant::advised(
            "fused",
            &["fuse"],
            "Fuses them into two passes, and keeps the order of the sum.",
            sources!["amg/blas1.rs": step_fused serial_step stepped turn_fused],
        )
        .at(&[("vector.c", 410..=490)]),
        Variant::advised(
            "simd-sum",
            &["simd-reduction", "vectorize"],
            "Vectorizes the dot product, with sixteen partial sums. The five passes stay.",
            sources!["amg/blas1.rs": step_vector_sum block_dot],
        )
        .at(&[("vector.c", 480..=490)])
        .requires("The dot product may round differently."),
        Variant::tuned(
            "fused-simd",
            "Two passes with the sum in eight lanes, which lets the fused loop vectorize.",
            sources!["amg/blas1.rs": step_tuned vector_step stepped turn_fused],
        )
        .requires("The dot product may round differently."),
    ],
    prepare: |edge, level| {
        struct Iteration {
            s: Vec<f64>,
            z: Vec<f64>,
            x: Vec<f64>,
            r: Vec<f64>,
            p: Vec<f64>,
            r_squared: f64,
        }
        const ALPHA: f64 = 0.125;
        const BETA: f64 = 0.5;
        let length = edge.pow(3);
        let [s, z, x, r, p] = [1, 2, 3, 4, 5].map(|seed| Random::new(seed).vector(length, -1.0, 1.0));
        let restore = |v: &mut Iteration| {
            v.x.fill(0.0);
            v.r.copy_from_slice(&v.z);
            v.p.copy_from_slice(&v.s);
            v.r_squared = 0.0;
        };
        let output = |v: &Iteration| [&v.x[..], &v.r, &v.p, &[v.r_squared / v.r.len() as f64]].concat();
        let work = |vectors: usize| Work { bytes: (8 * vectors * length) as f64, flops: (8 * length) as f64 };
        Workload::on(Iteration { s, z, x, r, p, r_squared: 0.0 }, restore, output)
            .variant(PROFILED, work(12), move |Iteration { s, z, x, r, p, r_squared }| {
                *r_squared = blas1::step_as_profiled(level, Step { alpha: ALPHA, p, s }, x, r);
                blas1::turn_as_profiled(level, BETA, z, p);
            })
            .variant("fused", work(9), move |Iteration { s, z, x, r, p, r_squared }| {
                *r_squared = blas1::step_fused(Step { alpha: ALPHA, p, s }, x, r);
                blas1::turn_fused(level, BETA, z, p);
            })
            .variant("simd-sum", work(12), move |Iteration { s, z, x, r, p, r_squared }| {
                *r_squared = blas1::step_vector_sum(level, Step { alpha: ALPHA, p, s }, x, r);
                blas1::turn_as_profiled(level, BETA, z, p);
            })
            .within(Agreement::Relative(length as f64 * f64::EPSILON))
            .variant("fused-simd", work(9), move |Iteration { s, z, x, r, p, r_squared }| {
                *r_squared = blas1::step_tuned(level, Step { alpha: ALPHA, p, s }, x, r);
                blas1::turn_fused(level, BETA, z, p);
            })
            .within(Agreement::Relative(length as f64 * f64::EPSILON))
            .finish()
    },
};

pub(super) const L1_NORMS: Kernel = Kernel {
    name: "l1_norms",
    title: "l1 norms of the rows",
    computes: "The sum of the magnitudes in each row of the 27-point Laplacian.",
    version: 1,
    kind: Kind::Port(&[origin(
        "ams.c",
        &[3303..=3550],
        &["hypre_ParCSRComputeL1Norms", "hypre_ParCSRComputeL1NormsThreads"],
    )]),
    scale: Scale { dimensions: 3, memory: 360.0, working_set: 228.0, prepare_ns: 140.0, round_ns: 16.0 },
    variants: &[
        Variant::profiled("One accumulator a row.", sources!["amg/l1_norms.rs": as_profiled magnitude signed]),
        Variant::advised(
            "simd",
            &["simd-reduction", "vectorize"],
            "Vectorizes the sum, with eight partial sums a row.",
            sources!["amg/l1_norms.rs": vectorized vector_magnitude],
        )
        .at(&[("ams.c", 3388..=3389)])
        .requires("The sums may round differently."),
    ],
    prepare: |edge, level| {
        let a = assemble::in_place(edge);
        let work = Work { bytes: (8 * a.nonzeros() + 12 * a.height()) as f64, flops: a.nonzeros() as f64 };
        Workload::on((vec![0.0; a.height()], a), |(norms, _)| norms.fill(0.0), |(norms, _)| norms.clone())
            .variant(PROFILED, work, |(norms, a)| l1_norms::as_profiled(a, norms))
            .variant("simd", work, move |(norms, a)| l1_norms::vectorized(level, a, norms))
            .within(Agreement::Ulps(27))
            .finish()
    },
};
