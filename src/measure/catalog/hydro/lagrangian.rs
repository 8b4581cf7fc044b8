//! The kernels that find the time step and move the cells with the gas.

use std::mem::swap;

use super::state::{State, clear, values, variants, with_each_loops, work};
use super::{COLLAPSED_LOOPS, NESTED, NESTED_LOOPS, TUNED, UNIFORM_MESH, origin, scale};
use crate::kernels::hydro::{accelerate, calc_dt, flux_calc, ideal_gas, pdv, viscosity};
use crate::measure::catalog::{Kernel, Kind, Variant, Workload, sources};

pub(crate) const IDEAL_GAS: Kernel = Kernel {
    name: "ideal_gas",
    title: "CloverLeaf: equation of state",
    computes: "The pressure and the sound speed of every cell, from its density and energy.",
    version: 2,
    kind: Kind::Port(&[origin("ideal_gas.cpp", &[28..=48], &["ideal_gas_kernel"])]),
    scale: scale(4, 35.0, 5.0),
    variants: variants!("hydro/ideal_gas.rs"),
    prepare: |edge, level| {
        let workload = Workload::on(
            State::started(edge, level),
            |s| clear([&mut s.chunk.pressure, &mut s.chunk.sound_speed]),
            |s| values([&s.chunk.pressure, &s.chunk.sound_speed]),
        );
        with_each_loops!(workload, [work(edge, 4, 9)], |loops, s| ideal_gas::ideal_gas(loops, &mut s.chunk)).finish()
    },
};

pub(crate) const VISCOSITY: Kernel = Kernel {
    name: "viscosity",
    title: "CloverLeaf: artificial viscosity",
    computes: "The viscous pressure of every cell under compression, in a flow that compresses two in five of them.",
    version: 2,
    kind: Kind::Port(&[origin("viscosity.cpp", &[30..=67], &["viscosity_kernel"])]),
    scale: scale(5, 35.0, 8.0),
    variants: variants!("hydro/viscosity.rs", uniform),
    prepare: |edge, level| {
        let state = State::started(edge, level);
        let compressed = state.chunk.viscosity.interior().filter(|&q| q > 0.0).count() as f64;
        let work = work(edge, 5, 9.0 + 42.0 * compressed / (edge * edge) as f64);
        let workload = Workload::on(state, |s| s.chunk.viscosity.fill(-1.0), |s| values([&s.chunk.viscosity]));
        with_each_loops!(workload, [work, work], |loops, s| viscosity::viscosity(loops, &mut s.chunk)).finish()
    },
};

pub(crate) const CALC_DT: Kernel = Kernel {
    name: "calc_dt",
    title: "CloverLeaf: time step",
    computes: "The longest time step that is stable in every cell.",
    version: 2,
    kind: Kind::Port(&[origin("calc_dt.cpp", &[30..=78], &["calc_dt_kernel"])]),
    scale: scale(8, 35.0, 10.0),
    variants: &[
        Variant::profiled(COLLAPSED_LOOPS, sources!["hydro/loops/collapsed.rs": collapsed_loop, "hydro/calc_dt.rs"]),
        Variant::advised(
            NESTED,
            &["nest-loops"],
            NESTED_LOOPS,
            sources!["hydro/loops/nested.rs": reduction_loop, "hydro/calc_dt.rs"],
        ),
        Variant::tuned(
            TUNED,
            "Keeps the largest speeds instead of the least step, so five divisions and a square root leave the loop.",
            sources!["hydro/calc_dt.rs": tuned rates worse step_of_worst stable_step],
        )
        .requires(UNIFORM_MESH),
    ],
    prepare: |edge, level| {
        let workload = Workload::on(State::started(edge, level), |s| s.dt = 0.0, |s| vec![s.dt]);
        with_each_loops!(workload, [work(edge, 8, 25)], |loops, s| s.dt = calc_dt::calc_dt(loops, &s.chunk))
            .variant(TUNED, work(edge, 5, 15), |s| s.dt = calc_dt::tuned(s.uniform(), &s.chunk))
            .finish()
    },
};

pub(crate) const PDV: Kernel = Kernel {
    name: "pdv",
    title: "CloverLeaf: PdV",
    computes: "The density and the energy of every cell as its corners move: the predictor, then the corrector.",
    version: 2,
    kind: Kind::Port(&[origin("PdV.cpp", &[36..=87], &["PdV_kernel"])]),
    scale: scale(15, 60.0, 22.0),
    variants: variants!("hydro/pdv.rs", uniform),
    prepare: |edge, level| {
        let workload = Workload::on(
            State::moved(edge, level),
            |s| clear([&mut s.spare.density, &mut s.spare.energy, &mut s.chunk.new.density, &mut s.chunk.new.energy]),
            |s| values([&s.spare.density, &s.spare.energy, &s.chunk.new.density, &s.chunk.new.energy]),
        );
        with_each_loops!(workload, [work(edge, 24, 74), work(edge, 18, 72)], |loops, s| {
            pdv::predict(loops, &mut s.chunk, s.dt);
            // Keeps the prediction for the check.
            swap(&mut s.chunk.new.density, &mut s.spare.density);
            swap(&mut s.chunk.new.energy, &mut s.spare.energy);
            pdv::correct(loops, &mut s.chunk, s.dt)
        })
        .finish()
    },
};

pub(crate) const ACCELERATE: Kernel = Kernel {
    name: "accelerate",
    title: "CloverLeaf: acceleration",
    computes: "The new velocity of every node, from the gradients of pressure and viscosity.",
    version: 2,
    kind: Kind::Port(&[origin("accelerate.cpp", &[28..=56], &["accelerate_kernel"])]),
    scale: scale(10, 40.0, 10.0),
    variants: variants!("hydro/accelerate.rs", uniform),
    prepare: |edge, level| {
        let state = State::started(edge, level);
        let workload = Workload::on(state, |s| clear(&mut s.chunk.new.velocity), |s| values(&s.chunk.new.velocity));
        let (per_cell, uniform) = (work(edge, 10, 37), work(edge, 7, 37));
        with_each_loops!(workload, [per_cell, uniform], |loops, s| accelerate::accelerate(loops, &mut s.chunk, s.dt))
            .finish()
    },
};

pub(crate) const FLUX_CALC: Kernel = Kernel {
    name: "flux_calc",
    title: "CloverLeaf: volume fluxes",
    computes: "The volume of gas that crosses every face during a step.",
    version: 2,
    kind: Kind::Port(&[origin("flux_calc.cpp", &[28..=43], &["flux_calc_kernel"])]),
    scale: scale(8, 55.0, 7.0),
    variants: variants!("hydro/flux_calc.rs", uniform),
    prepare: |edge, level| {
        let state = State::moved(edge, level);
        let workload = Workload::on(state, |s| clear(&mut s.chunk.volume_flux), |s| values(&s.chunk.volume_flux));
        let (per_cell, uniform) = (work(edge, 8, 10), work(edge, 6, 8));
        with_each_loops!(workload, [per_cell, uniform], |loops, s| flux_calc::flux_calc(loops, &mut s.chunk, s.dt))
            .finish()
    },
};
