//! The products with the finest matrix, which hold most of a solve's time.

use std::ops::RangeInclusive;

use super::origin;
use crate::kernels::amg::csr::Csr;
use crate::kernels::amg::l1_jacobi::{self, System};
use crate::kernels::amg::runs::{Coefficients, Runs};
use crate::kernels::amg::spmv::{self, Form};
use crate::kernels::amg::{assemble, l1_norms};
use crate::kernels::random::Random;
use crate::kernels::simd::Level;
use crate::measure::catalog::{Kernel, Kind, PROFILED, Scale, Variant, Work, Workload, sources};
use crate::measure::workload::Builder;

pub(super) const NEEDS_RUNS: &str = "Runs of 8 or more consecutive rows with the same offsets (column minus row), \
    as structured grids give. The values may be anything. Other rows stay scalar.";
pub(super) const NEEDS_CONSTANTS: &str = "Constant coefficients: the rows of a run must also have equal values. \
    Runs that do not are stored in full, and gain no more than with any values.";

const UNROLLED: &str = "Rows of the usual 27 entries have an inner loop of their own, whose length the compiler knows.";
const SPMV_ROWS: &[(&str, RangeInclusive<u32>)] = &[("csr_matvec.c", 256..=402)];
/// The loop over the entries of other ranks, which follows, is not ported.
const SWEEP_ROWS: &[(&str, RangeInclusive<u32>)] = &[("ams.c", 3662..=3675)];

pub(super) const SPMV: Kernel = Kernel {
    name: "spmv",
    title: "Sparse matrix-vector product",
    computes: "y = Ax for the 27-point Laplacian.",
    version: 1,
    kind: Kind::Port(&[origin("csr_matvec.c", &[34..=418], &["hypre_CSRMatrixMatvecOutOfPlace"])]),
    scale: Scale { dimensions: 3, memory: 600.0, working_set: 344.0, prepare_ns: 400.0, round_ns: 35.0 },
    variants: &[
        Variant::profiled(
            "CSR with one accumulator a row, and an equal number of entries for each thread.",
            sources!["amg/spmv.rs": as_profiled csr_rows, "amg/csr.rs": row_sum sum_of accumulate],
        ),
        Variant::advised(
            "runs",
            &["smaller-data"],
            "Moves fewer bytes: consecutive rows on the same diagonals share one list of offsets, \
             and eight of them read x with one vector load instead of a gather. The values are prefetched.",
            sources!["amg/runs/mod.rs", "amg/runs/multiply.rs": interleaved_run interleaved_group prefetch_vectors single_row],
        )
        .at(SPMV_ROWS)
        .requires(NEEDS_RUNS),
        Variant::advised("unrolled", &["unroll"], UNROLLED, sources!["amg/spmv.rs": unrolled, "amg/csr.rs": unrolled_row_sum])
            .at(SPMV_ROWS),
        Variant::tuned(
            "constant-runs",
            "Diagonal runs with their values stored once for each run, so that little but the vectors is left to read.",
            sources!["amg/runs/multiply.rs": shared_run shared_vectors, "amg/runs/convert.rs"],
        )
        .requires(NEEDS_CONSTANTS),
    ],
    prepare: |edge, level| {
        let problem = Problem::new(edge);
        let vectors = problem.work(2, 0);
        let csr = plus_matrix(vectors, problem.a.bytes());
        let multiply = |p: &mut Problem, a: &Runs| spmv::by_blocks(a, Form::Product, &p.x, &mut p.y);
        Workload::on(problem, |p| p.y.fill(0.0), |p| p.y.clone())
            .variant(PROFILED, csr, |p| spmv::as_profiled(&p.a, Form::Product, &p.x, &mut p.y))
            .on_runs("runs", (level, Coefficients::PerRow), vectors, multiply)
            .variant("unrolled", csr, |p| spmv::unrolled(&p.a, &p.x, &mut p.y))
            .on_runs("constant-runs", (level, Coefficients::Shared), vectors, multiply)
            .finish()
    },
};

pub(super) const L1_JACOBI: Kernel = Kernel {
    name: "l1_jacobi",
    title: "l1-Jacobi relaxation",
    computes: "One sweep u += (f - Au) / d on the 27-point Laplacian, where d holds the l1 norms of the rows.",
    version: 1,
    kind: Kind::Port(&[origin("ams.c", &[3657..=3682], &["hypre_ParCSRRelaxThreads", "hypre_ParCSRRelax"])]),
    scale: Scale { dimensions: 3, memory: 620.0, working_set: 360.0, prepare_ns: 400.0, round_ns: 53.0 },
    variants: &[
        Variant::profiled(
            "Copies u, then updates it from the copy one CSR row at a time, with equal rows for each thread.",
            sources!["amg/l1_jacobi.rs": as_profiled by_rows relaxed, "amg/csr.rs": row_sum sum_of accumulate],
        ),
        Variant::advised(
            "runs",
            &["smaller-data"],
            "Moves fewer bytes: the matrix is stored as diagonal runs, which need no column indices or gathers \
             and are relaxed eight rows at a time.",
            sources![
                "amg/l1_jacobi.rs": reformatted sweep sweep_block,
                "amg/runs/multiply.rs": interleaved_run interleaved_group,
            ],
        )
        .at(SWEEP_ROWS)
        .requires(NEEDS_RUNS),
        Variant::advised(
            "unrolled",
            &["unroll"],
            UNROLLED,
            sources!["amg/l1_jacobi.rs": unrolled, "amg/csr.rs": unrolled_row_sum],
        )
        .at(SWEEP_ROWS),
        Variant::advised(
            "no-copy",
            &["drop-copy"],
            "Swaps two vectors instead of copying u. The copy is gone, but it was only 4 % of the sweep's bytes.",
            sources!["amg/l1_jacobi.rs": without_copy],
        )
        .at(&[("ams.c", 3657..=3659)])
        .requires("Nothing else holds a pointer to u."),
        Variant::tuned(
            "constant-runs",
            "Diagonal runs with their values stored once for each run, and no copy of u.",
            sources!["amg/l1_jacobi.rs": swapping, "amg/runs/multiply.rs": shared_run shared_vectors],
        )
        .requires(NEEDS_CONSTANTS),
    ],
    prepare: |edge, level| {
        let problem = Problem::new(edge);
        let (copying, swapping) = (problem.work(6, 2), problem.work(4, 2));
        let [csr, csr_without_copy] = [copying, swapping].map(|vectors| plus_matrix(vectors, problem.a.bytes()));
        Workload::on(problem, |p| p.y.copy_from_slice(&p.x), |p| p.y.clone())
            .variant(PROFILED, csr, |p| {
                l1_jacobi::as_profiled(&p.a, System { f: &p.x, d: &p.norms }, &mut p.y, &mut p.spare);
            })
            .on_runs("runs", (level, Coefficients::PerRow), copying, move |p, a| {
                l1_jacobi::reformatted(level, a, System { f: &p.x, d: &p.norms }, &mut p.y, &mut p.spare);
            })
            .variant("unrolled", csr, |p| {
                l1_jacobi::unrolled(&p.a, System { f: &p.x, d: &p.norms }, &mut p.y, &mut p.spare);
            })
            .variant("no-copy", csr_without_copy, |p| {
                l1_jacobi::without_copy(&p.a, System { f: &p.x, d: &p.norms }, &mut p.y, &mut p.spare);
            })
            .on_runs("constant-runs", (level, Coefficients::Shared), swapping, move |p, a| {
                l1_jacobi::swapping(level, a, System { f: &p.x, d: &p.norms }, &mut p.y, &mut p.spare);
            })
            .finish()
    },
};

/// The Laplacian with a random vector `x` to read and a vector `y` to write.
struct Problem {
    a: Csr,
    norms: Vec<f64>,
    x: Vec<f64>,
    y: Vec<f64>,
    spare: Vec<f64>,
}

impl Problem {
    fn new(edge: usize) -> Self {
        let a = assemble::in_place(edge);
        let zeros = || vec![0.0; a.height()];
        let mut norms = zeros();
        l1_norms::as_profiled(&a, &mut norms);
        Self { norms, x: Random::new(1).vector(a.height(), -1.0, 1.0), y: zeros(), spare: zeros(), a }
    }

    /// A product that passes over so many vectors and does some more flops a row. The matrix is not counted.
    fn work(&self, vectors: usize, row_flops: usize) -> Work {
        let rows = self.a.height();
        Work { bytes: (8 * vectors * rows) as f64, flops: (2 * self.a.nonzeros() + row_flops * rows) as f64 }
    }
}

fn plus_matrix(work: Work, bytes: usize) -> Work {
    Work { bytes: work.bytes + bytes as f64, ..work }
}

impl Builder<Problem> {
    /// Adds a variant on diagonal runs, whose bytes are known only once they are found.
    fn on_runs(
        self,
        name: &'static str,
        (level, coefficients): (Level, Coefficients),
        vectors: Work,
        call: impl Fn(&mut Problem, &Runs) + Send + 'static,
    ) -> Self {
        let mut bytes = 0;
        let convert = |p: &Problem| {
            let runs = Runs::new(level, &p.a, coefficients);
            bytes = runs.bytes();
            runs
        };
        self.converted(name, vectors, convert, move |p, runs| call(p, runs))
            .amend(|prepared| prepared.work = plus_matrix(vectors, bytes))
    }
}
