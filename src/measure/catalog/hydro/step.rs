//! The whole time step, and the sums that check it.

use std::sync::Arc;

use super::state::{State, square, values, with_each_loops, work};
use super::{COLLAPSED_LOOPS, NESTED, NESTED_LOOPS, TUNED, UNIFORM_GEOMETRY, UNIFORM_MESH, origin, scale};
use crate::kernels::hydro::chunk::{Chunk, Flow};
use crate::kernels::hydro::deck;
use crate::kernels::hydro::field::Layout;
use crate::kernels::hydro::field_summary::{Summary, field_summary};
use crate::kernels::hydro::fused::Fused;
use crate::kernels::hydro::loops::{Collapsed, Metrics, Nested};
use crate::kernels::hydro::step::{Clock, step};
use crate::kernels::simd::Level;
use crate::measure::catalog::{Agreement, Kernel, Kind, PROFILED, Scale, Variant, Workload, sources};

const FUSED: &str = "fused";
const STABLE: &str = "the bundled problems keep their time step";

pub(crate) const FIELD_SUMMARY: Kernel = Kernel {
    name: "field_summary",
    title: "CloverLeaf: totals",
    computes: "The sums of volume, mass, internal energy, kinetic energy and pressure over all cells.",
    version: 2,
    kind: Kind::Port(&[origin("field_summary.cpp", &[40..=95], &["field_summary"])]),
    scale: scale(6, 35.0, 5.0),
    variants: &[
        Variant::profiled(
            COLLAPSED_LOOPS,
            sources!["hydro/loops/collapsed.rs": collapsed_loop, "hydro/field_summary.rs"],
        ),
        Variant::advised(
            NESTED,
            &["nest-loops"],
            NESTED_LOOPS,
            sources!["hydro/loops/nested.rs": reduction_loop, "hydro/field_summary.rs"],
        )
        .requires("The sums may be reordered, which changes their last bits."),
        Variant::tuned(TUNED, UNIFORM_GEOMETRY, sources!["hydro/field_summary.rs"]).requires(UNIFORM_MESH),
    ],
    prepare: |edge, level| {
        // Each sum has n positive terms, so its relative error is below n ε in any order.
        let reordered = Agreement::Relative((edge * edge) as f64 * f64::EPSILON);
        let workload = Workload::on(State::started(edge, level), |s| s.totals.clear(), |s| s.totals.clone());
        with_each_loops!(workload, [work(edge, 6, 30)], |loops, s| s.totals = listed(field_summary(loops, &s.chunk)))
            .within(reordered)
            .variant(TUNED, work(edge, 5, 30), |s| s.totals = listed(field_summary(s.uniform(), &s.chunk)))
            .within(reordered)
            .finish()
    },
};

fn listed(summary: Summary) -> Vec<f64> {
    vec![summary.volume, summary.mass, summary.internal_energy, summary.kinetic_energy, summary.pressure]
}

pub(crate) const HYDRO_STEP: Kernel = Kernel {
    name: "hydro_step",
    title: "CloverLeaf: a whole time step",
    computes: "One step of upstream's standard problem, halfway through its run, when most of the gas is still at rest.",
    version: 2,
    kind: Kind::Program(&[
        "ideal_gas",
        "viscosity",
        "calc_dt",
        "pdv",
        "revert",
        "accelerate",
        "flux_calc",
        "advec_cell",
        "advec_mom",
        "reset_field",
        "update_halo",
    ]),
    scale: Scale { dimensions: 2, memory: 400.0, working_set: 192.0, prepare_ns: 350.0, round_ns: 130.0 },
    variants: &[
        Variant::profiled(
            "Kernel after kernel, each in collapsed loops over the whole grid.",
            sources!["hydro/step.rs": step stable_step move_cells sweep, "hydro/loops/collapsed.rs": collapsed_loop],
        ),
        Variant::advised(
            NESTED,
            &["nest-loops"],
            NESTED_LOOPS,
            sources!["hydro/loops/nested.rs": vector_loop reduction_loop],
        ),
        Variant::tuned(
            FUSED,
            "Two passes over the grid instead of 33: each row goes through all the kernels while it is in the cache.",
            sources!["hydro/fused/mod.rs", "hydro/fused/stages.rs", "hydro/fused/schedule.rs"],
        )
        .requires("A uniform mesh, and no exchange with other ranks in the middle of a step."),
    ],
    // Upstream's run of 960 x 960 cells takes 87 steps. A coarser grid gets as far in fewer.
    prepare: |edge, level| whole_step(edge, level, deck::shock, (44 * edge / 960).clamp(2, 44), 290),
};

pub(crate) const HYDRO_STEP_WAVES: Kernel = Kernel {
    name: "hydro_step_waves",
    title: "CloverLeaf: a whole time step, with every cell in motion",
    computes: "One step of a flow that moves everywhere, so that hardly any cell skips the limiters.",
    scale: Scale { prepare_ns: 130.0, round_ns: 165.0, ..HYDRO_STEP.scale },
    prepare: |edge, level| whole_step(edge, level, deck::waves, 2, 430),
    ..HYDRO_STEP
};

fn whole_step(edge: usize, level: Level, problem: fn(&mut Flow), steps_before: usize, flops: u32) -> Workload {
    let (mesh, mut clock) = (square(edge), Clock::START);
    let mut fused = Fused::new(mesh);
    problem(&mut fused.flow);
    for _ in 0..steps_before {
        fused.step(level, &mut clock).expect(STABLE);
    }
    let mut start = Flow::new(mesh, Layout::Packed);
    start.copy_from(&fused.flow);
    let start = Arc::new(start);

    let restore = move |flow: &mut Flow, now: &mut Clock| {
        flow.copy_from(&start);
        *now = clock;
    };
    let restore_fused = restore.clone();
    Workload::on(
        (Chunk::new(mesh), Metrics::new(mesh), clock),
        move |(chunk, _, clock)| restore(&mut chunk.old, clock),
        |(chunk, ..)| values(chunk.old.fields()),
    )
    .variant(PROFILED, work(edge, 180, flops), move |(chunk, metrics, clock)| {
        step(Collapsed { level, geometry: metrics.per_cell() }, chunk, clock).expect(STABLE);
    })
    .variant(NESTED, work(edge, 180, flops), move |(chunk, metrics, clock)| {
        step(Nested { level, geometry: metrics.per_cell() }, chunk, clock).expect(STABLE);
    })
    .then_on(
        (fused, clock),
        move |(fused, clock)| restore_fused(&mut fused.flow, clock),
        |(fused, _)| values(fused.flow.fields()),
    )
    .variant(FUSED, work(edge, 14, flops), move |(fused, clock)| fused.step(level, clock).expect(STABLE))
    .finish()
}
