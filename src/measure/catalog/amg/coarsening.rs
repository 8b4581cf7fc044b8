//! The kernels that choose the coarse points and build the interpolation.

use super::{finest_transfer, graph_numbers, making, matrix_numbers, moving, origin};
use crate::kernels::amg::csr::{Csr, Graph};
use crate::kernels::amg::pmis::{self, Stage};
use crate::kernels::amg::setup::{Setup, Transfer};
use crate::kernels::amg::splitting::Splitting;
use crate::kernels::amg::{assemble, ext_i, multipass, spgemm, strength, strength2};
use crate::measure::catalog::{Kernel, Kind, PROFILED, Scale, Variant, sources};

pub(super) const STRENGTH: Kernel = Kernel {
    name: "strength",
    title: "Strength of connection",
    computes: "The graph of the strong couplings in the 27-point Laplacian.",
    version: 1,
    kind: Kind::Port(&[origin("par_strength.c", &[93..=535], &["hypre_BoomerAMGCreateS"])]),
    scale: Scale { dimensions: 3, memory: 980.0, working_set: 550.0, prepare_ns: 220.0, round_ns: 180.0 },
    variants: &[
        Variant::profiled(
            "Strikes the weak entries out of a copy of the column array, sums the counts, and compacts.",
            sources!["amg/strength.rs": as_profiled strength_test],
        ),
        Variant::advised(
            "one-pass",
            &["drop-copy", "select"],
            "Drops the copy: strong columns are appended as they are found, without a branch.",
            sources!["amg/strength.rs": one_pass, "amg/rows.rs": append compact],
        ),
    ],
    prepare: |edge, _| {
        let a = assemble::in_place(edge);
        let work = moving(a.bytes() + strength::one_pass(&a).bytes());
        making(a, graph_numbers)
            .made_by(PROFILED, work, strength::as_profiled)
            .made_by("one-pass", work, strength::one_pass)
            .finish()
    },
};

pub(super) const PMIS: Kernel = Kernel {
    name: "pmis",
    title: "PMIS coarsening",
    computes: "The splitting of the finest grid into coarse and fine points.",
    version: 1,
    kind: Kind::Port(&[
        origin("par_coarsen.c", &[1975..=2620], &["hypre_BoomerAMGCoarsenPMIS"]),
        origin("par_coarse_parms.c", &[94..=96], &["hypre_BoomerAMGCoarseParms"]),
        origin("par_indepset.c", &[], &["hypre_BoomerAMGIndepSetInit"]),
        origin("random.c", &[], &["hypre_Rand", "hypre_RandI"]),
    ]),
    scale: Scale { dimensions: 3, memory: 540.0, working_set: 130.0, prepare_ns: 220.0, round_ns: 550.0 },
    variants: &[
        Variant::profiled(
            "Atomic counts, one serial stream of random weights, and a branch on each pair of weights.",
            sources!["amg/pmis.rs": as_profiled shared_weights duel_with_branches split],
        ),
        Variant::advised(
            "select",
            &["select"],
            "Turns that branch into a select. The weights are random, so it mispredicts often.",
            sources!["amg/pmis.rs": branch_free duel_with_select],
        ),
        Variant::tuned(
            "private-counts",
            "Also counts into private arrays, and lets each thread jump to its place in the random stream.",
            sources!["amg/pmis.rs": tuned add_random_fractions, "amg/histogram.rs"],
        ),
    ],
    prepare: |edge, _| {
        let s = strength::one_pass(&assemble::in_place(edge));
        let work = moving(s.bytes() + 13 * s.height());
        let parts = |splitting: &Splitting| splitting.points.iter().map(|&point| f64::from(point as u8)).collect();
        making(s, parts)
            .made_by(PROFILED, work, |s| pmis::as_profiled(s, Stage::First))
            .made_by("select", work, |s| pmis::branch_free(s, Stage::First))
            .made_by("private-counts", work, |s| pmis::tuned(s, Stage::First))
            .finish()
    },
};

pub(super) const STRENGTH2: Kernel = Kernel {
    name: "strength2",
    title: "Distance-two strength graph",
    computes: "The pairs of coarse points within two strong couplings, which aggressive coarsening splits again.",
    version: 1,
    kind: Kind::Port(&[origin(
        "par_strength.c",
        &[1125..=2321],
        &["hypre_BoomerAMGCreate2ndS", "hypre_BoomerAMGCorrectCFMarker"],
    )]),
    scale: Scale { dimensions: 3, memory: 540.0, working_set: 120.0, prepare_ns: 350.0, round_ns: 330.0 },
    variants: &[
        Variant::profiled(
            "Tests every neighbour of every neighbour, once to count and once to fill.",
            sources!["amg/strength2.rs": as_profiled count_then_fill reach, "amg/marker.rs"],
        ),
        Variant::advised(
            "filtered",
            &["select"],
            "Shrinks the indexed data: the fine columns are dropped first, which takes the test out of the inner loop.",
            sources!["amg/strength2.rs": filtered coarse_columns],
        ),
        Variant::tuned(
            "one-pass",
            "Also appends the rows without counting them first.",
            sources!["amg/strength2.rs": one_pass, "amg/rows.rs": append],
        ),
    ],
    prepare: |edge, _| {
        let (_, s, splitting) = split(assemble::in_place(edge));
        let work = moving(s.bytes() + 5 * s.height() + strength2::one_pass(&s, &splitting).bytes());
        making((s, splitting), graph_numbers)
            .made_by(PROFILED, work, |(s, splitting)| strength2::as_profiled(s, splitting))
            .made_by("filtered", work, |(s, splitting)| strength2::filtered(s, splitting))
            .made_by("one-pass", work, |(s, splitting)| strength2::one_pass(s, splitting))
            .finish()
    },
};

pub(super) const MULTIPASS: Kernel = Kernel {
    name: "multipass",
    title: "Multipass interpolation",
    computes: "The interpolation to the finest grid, after aggressive coarsening.",
    version: 1,
    kind: Kind::Port(&[origin("par_multi_interp.c", &[1..=2100], &["hypre_BoomerAMGBuildMultipass"])]),
    scale: Scale { dimensions: 3, memory: 620.0, working_set: 490.0, prepare_ns: 500.0, round_ns: 900.0 },
    variants: &[
        Variant::profiled(
            "One thread finds the points of each pass. All then sweep over them three times, \
             each with a marker array as long as the grid.",
            sources!["amg/multipass/mod.rs": as_profiled interpolate serial_search, "amg/multipass/pass.rs": three_sweeps],
        ),
        Variant::advised(
            "parallel",
            &["parallelize"],
            "Parallelizes the serial search for the points of each pass.",
            sources!["amg/multipass/mod.rs": parallel parallel_search],
        )
        .requires("Two threads or more."),
        Variant::tuned(
            "one-sweep",
            "Also computes each row in one sweep, without the long marker arrays.",
            sources!["amg/multipass/mod.rs": tuned, "amg/multipass/pass.rs": one_sweep sort_couplings inherited normalize],
        ),
    ],
    prepare: |edge, _| {
        let (a, s, first) = split(assemble::in_place(edge));
        let splitting = Setup::TUNED.thin(&s, first);
        let work = moving(a.bytes() + s.bytes() + multipass::tuned(&a, &s, &splitting).bytes());
        making((a, s, splitting), matrix_numbers)
            .made_by(PROFILED, work, |(a, s, splitting)| multipass::as_profiled(a, s, splitting))
            .made_by("parallel", work, |(a, s, splitting)| multipass::parallel(a, s, splitting))
            .made_by("one-sweep", work, |(a, s, splitting)| multipass::tuned(a, s, splitting))
            .finish()
    },
};

pub(super) const EXT_I: Kernel = Kernel {
    name: "ext_i",
    title: "Extended+i interpolation",
    computes: "The truncated interpolation to the second grid, which has one point for about 70 of the finest.",
    version: 1,
    kind: Kind::Port(&[
        origin("par_lr_interp.c", &[993..=1860], &["hypre_BoomerAMGBuildExtPIInterp"]),
        origin("par_interp.c", &[2760..=3142], &["hypre_BoomerAMGInterpTruncation"]),
    ]),
    scale: Scale { dimensions: 3, memory: 640.0, working_set: 8.0, prepare_ns: 600.0, round_ns: 35.0 },
    variants: &[
        Variant::profiled(
            "Counts each row, computes the whole matrix, and truncates it into another.",
            sources!["amg/ext_i.rs": as_profiled find_sources weigh spread truncate],
        ),
        Variant::advised(
            "one-pass",
            &["fuse"],
            "Fuses the three passes, so that the irregular walk over the neighbours is made once.",
            sources!["amg/ext_i.rs": one_pass, "amg/rows.rs": append],
        ),
    ],
    prepare: |edge, _| {
        let finest = assemble::in_place(edge);
        let Transfer { p, r } = finest_transfer(&finest);
        let (a, s, splitting) = split(spgemm::fused(&r, &finest, &p));
        let work = moving(a.bytes() + s.bytes() + ext_i::one_pass(&a, &s, &splitting).bytes());
        making((a, s, splitting), matrix_numbers)
            .made_by(PROFILED, work, |(a, s, splitting)| ext_i::as_profiled(a, s, splitting))
            .made_by("one-pass", work, |(a, s, splitting)| ext_i::one_pass(a, s, splitting))
            .finish()
    },
};

/// A matrix with its strong couplings and its first splitting.
fn split(a: Csr) -> (Csr, Graph, Splitting) {
    let s = strength::one_pass(&a);
    let splitting = pmis::tuned(&s, Stage::First);
    (a, s, splitting)
}
