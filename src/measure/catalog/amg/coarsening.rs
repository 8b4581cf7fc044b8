//! The kernels that choose the coarse points and build the interpolation.

use super::ByPoint::{self, InOrder, Renumbered};
use super::{RENUMBERED, finest_transfer, graph_numbers, making, matrix_numbers, moving, origin};
use crate::kernels::amg::csr::{Csr, Graph};
use crate::kernels::amg::numbering::Numbering;
use crate::kernels::amg::pmis::{self, Stage};
use crate::kernels::amg::setup::{Setup, Transfer};
use crate::kernels::amg::splitting::{Point, Splitting};
use crate::kernels::amg::{assemble, ext_i, multipass, spgemm, strength, strength2};
use crate::measure::catalog::{Kernel, Kind, PROFILED, Scale, Variant, sources};

pub(super) const STRENGTH: Kernel = Kernel {
    name: "strength",
    title: "Strength of connection",
    computes: "The graph of the strong couplings in the 27-point Laplacian.",
    version: 1,
    kind: Kind::Port(&[origin("par_strength.c", &[93..=535], &["hypre_BoomerAMGCreateS"])]),
    scale: Scale { dimensions: 3, memory: 980.0, working_set: 550.0, prepare_ns: 220.0, round_ns: 290.0 },
    variants: &[
        Variant::profiled(
            "Strikes the weak entries out of a copy of the column array, sums the counts, and compacts.",
            sources!["amg/strength.rs": as_profiled mark_then_compact strength_test],
        ),
        Variant::advised(
            "select",
            &["select"],
            "Selects take the place of the tests for a strong entry, in both passes.",
            sources!["amg/strength.rs": branch_free, "amg/rows.rs": compact],
        )
        .at(&[("par_strength.c", 424..=434), ("par_strength.c", 451..=461), ("par_strength.c", 498..=505)])
        .requires("Tests that the CPU cannot predict. In the Laplacian, every coupling is strong."),
        Variant::tuned(
            "one-pass",
            "Drops the copy: strong columns are appended as they are found, without a branch.",
            sources!["amg/strength.rs": one_pass, "amg/rows.rs": append compact],
        ),
    ],
    prepare: |edge, _| {
        let a = assemble::in_place(edge);
        let work = moving(a.bytes() + strength::one_pass(&a).bytes());
        making(a, graph_numbers)
            .made_by(PROFILED, work, strength::as_profiled)
            .made_by("select", work, strength::branch_free)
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
    scale: Scale { dimensions: 3, memory: 540.0, working_set: 130.0, prepare_ns: 320.0, round_ns: 1100.0 },
    variants: &[
        Variant::profiled(
            "Atomic counts, one serial stream of random weights, and a branch on each pair of weights.",
            sources!["amg/pmis.rs": as_profiled shared_weights shared_counts duel_with_branches split],
        ),
        Variant::advised(
            "select",
            &["select"],
            "Turns the branch on each pair of weights into a select. The weights are random, so it mispredicts often.",
            sources!["amg/pmis.rs": branch_free duel_with_select],
        )
        .at(&[("par_coarsen.c", 2354..=2369)]),
        Variant::advised(
            "no-atomics",
            &["private-copies"],
            "Each thread counts into an array of its own, and the arrays are then added up.",
            sources!["amg/pmis.rs": without_atomics private_counts, "amg/histogram.rs"],
        )
        .at(&[("par_coarsen.c", 2131..=2136)]),
        RENUMBERED,
        Variant::tuned(
            "private-counts",
            "Both the select and the private counts, and each thread jumps to its place in the random stream.",
            sources!["amg/pmis.rs": tuned add_random_fractions],
        ),
    ],
    prepare: |edge, _| {
        let s = strength::one_pass(&assemble::in_place(edge));
        let work = moving(s.bytes() + 13 * s.height());
        let back = Numbering::tiled(edge).inverse();
        let parts = |points: &[Point]| points.iter().map(|&point| f64::from(point as u8)).collect();
        let numbers = move |made: &ByPoint<Splitting>| match made {
            InOrder(splitting) => parts(&splitting.points),
            Renumbered(splitting) => parts(&back.values(&splitting.points)),
        };
        making(s, numbers)
            .made_by(PROFILED, work, |s| InOrder(pmis::as_profiled(s, Stage::First)))
            .made_by("select", work, |s| InOrder(pmis::branch_free(s, Stage::First)))
            .made_by("no-atomics", work, |s| InOrder(pmis::without_atomics(s, Stage::First)))
            .renumbered(
                (edge, work),
                |tiled, s| (tiled.square(s), tiled),
                |(s, tiled)| Renumbered(pmis::renumbered(s, Stage::First, tiled)),
            )
            .made_by("private-counts", work, |s| InOrder(pmis::tuned(s, Stage::First)))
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
    scale: Scale { dimensions: 3, memory: 540.0, working_set: 120.0, prepare_ns: 450.0, round_ns: 550.0 },
    variants: &[
        Variant::profiled(
            "Tests every neighbour of every neighbour, once to count and once to fill.",
            sources!["amg/strength2.rs": as_profiled count_then_fill reach, "amg/marker.rs"],
        ),
        RENUMBERED,
        Variant::tuned(
            "filtered",
            "Drops the fine columns once, beforehand, which takes the test out of the inner loop.",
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
            .renumbered(
                (edge, work),
                |tiled, (s, splitting)| (tiled.square(s), tiled.splitting(splitting)),
                |(s, splitting)| strength2::as_profiled(s, splitting),
            )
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
    scale: Scale { dimensions: 3, memory: 1150.0, working_set: 490.0, prepare_ns: 950.0, round_ns: 1250.0 },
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
        .at(&[("par_multi_interp.c", 488..=498), ("par_multi_interp.c", 548..=557)])
        .requires("Two threads or more."),
        RENUMBERED,
        Variant::tuned(
            "one-sweep",
            "Searches in parallel, and computes each row in one sweep, without the long marker arrays.",
            sources!["amg/multipass/mod.rs": tuned, "amg/multipass/pass.rs": one_sweep sort_couplings inherited normalize],
        ),
    ],
    prepare: |edge, _| {
        let (a, s, first) = split(assemble::in_place(edge));
        let splitting = Setup::TUNED.thin(&s, first);
        let work = moving(a.bytes() + s.bytes() + multipass::tuned(&a, &s, &splitting).bytes());
        let back = Numbering::tiled(edge).inverse();
        let numbers = move |made: &ByPoint<Csr>| match made {
            InOrder(p) => matrix_numbers(p),
            Renumbered(p) => matrix_numbers(&back.rows(p)),
        };
        making((a, s, splitting), numbers)
            .made_by(PROFILED, work, |(a, s, splitting)| InOrder(multipass::as_profiled(a, s, splitting)))
            .made_by("parallel", work, |(a, s, splitting)| InOrder(multipass::parallel(a, s, splitting)))
            .renumbered(
                (edge, work),
                |tiled, (a, s, splitting)| (tiled.square(a), tiled.square(s), tiled.splitting(splitting)),
                |(a, s, splitting)| Renumbered(multipass::as_profiled(a, s, splitting)),
            )
            .made_by("one-sweep", work, |(a, s, splitting)| InOrder(multipass::tuned(a, s, splitting)))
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
        Variant::tuned(
            "one-pass",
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
