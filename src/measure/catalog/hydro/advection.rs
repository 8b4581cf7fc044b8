//! The kernels that map the moved cells back onto the grid.

use super::state::{State, clear, values, variants, with_each_loops, work};
use super::{TUNED, UNIFORM_MESH, origin, scale};
use crate::kernels::hydro::chunk::Chunk;
use crate::kernels::hydro::mesh::{HALO, X, Y};
use crate::kernels::hydro::upwind::Sweep;
use crate::kernels::hydro::{advec_cell, advec_mom, update_halo};
use crate::measure::catalog::{Kernel, Kind, Variant, Workload, sources};

pub(crate) const ADVEC_CELL: Kernel = Kernel {
    name: "advec_cell",
    title: "CloverLeaf: advection of mass and energy",
    computes: "A van Leer remap of density and energy along x, then along y, in a flow that moves everywhere.",
    version: 2,
    kind: Kind::Port(&[origin("advec_cell.cpp", &[28..=220], &["advec_cell_kernel"])]),
    scale: scale(10, 70.0, 45.0),
    variants: variants!(
        "hydro/advec_cell.rs",
        Variant::tuned(
            TUNED,
            "Nested loops that work volumes out where they are needed: two passes instead of three, and no geometry arrays.",
            sources!["hydro/advec_cell.rs", "hydro/upwind.rs"],
        )
        .requires(UNIFORM_MESH)
    ),
    prepare: |edge, level| {
        let mut state = State::moved(edge, level);
        state.spare.copy_from(&state.chunk.new);
        let restore = |s: &mut State| {
            s.chunk.new.density.copy_from(&s.spare.density);
            s.chunk.new.energy.copy_from(&s.spare.energy);
            clear(&mut s.chunk.mass_flux);
        };
        let output = |s: &State| values([&s.chunk.new.density, &s.chunk.new.energy].into_iter().chain(&s.chunk.mass_flux));
        with_each_loops!(Workload::on(state, restore, output), [work(edge, 37, 96)], |loops, s| {
            advec_cell::advec_cell::<X>(loops, &mut s.chunk, Sweep::First);
            reflect_cells(&mut s.chunk);
            advec_cell::advec_cell::<Y>(loops, &mut s.chunk, Sweep::Second)
        })
        .variant(TUNED, work(edge, 26, 96), tuned_advec_cell)
        .restore_each_call()
        .finish()
    },
};

pub(crate) const ADVEC_MOM: Kernel = Kernel {
    name: "advec_mom",
    title: "CloverLeaf: advection of momentum",
    computes: "A van Leer remap of both velocity components along x, then along y, in a flow that moves everywhere.",
    version: 2,
    kind: Kind::Port(&[origin("advec_mom.cpp", &[29..=225], &["advec_mom_kernel"])]),
    scale: scale(14, 90.0, 70.0),
    variants: variants!(
        "hydro/advec_mom.rs",
        Variant::tuned(
            TUNED,
            "Nested loops that take both components together and store no volumes: three passes instead of eight.",
            sources!["hydro/advec_mom.rs", "hydro/upwind.rs"],
        )
        .requires(UNIFORM_MESH)
    ),
    prepare: |edge, level| {
        let mut state = State::moved(edge, level);
        tuned_advec_cell(&mut state);
        update_halo::by_rows([&mut state.chunk.new.density].into_iter().chain(&mut state.chunk.mass_flux), HALO);
        state.spare.copy_from(&state.chunk.new);
        let restore = |s: &mut State| {
            [X, Y].into_iter().for_each(|axis| s.chunk.new.velocity[axis].copy_from(&s.spare.velocity[axis]))
        };
        let workload = Workload::on(state, restore, |s| values(&s.chunk.new.velocity));
        with_each_loops!(workload, [work(edge, 68, 124)], |loops, s| {
            advec_mom::advec_mom::<X>(loops, &mut s.chunk, Sweep::First);
            update_halo::by_rows(&mut s.chunk.new.velocity, HALO);
            advec_mom::advec_mom::<Y>(loops, &mut s.chunk, Sweep::Second)
        })
        .variant(TUNED, work(edge, 39, 124), |s| {
            advec_mom::tuned::<X>(s.uniform(), &mut s.chunk, Sweep::First);
            update_halo::by_rows(&mut s.chunk.new.velocity, HALO);
            advec_mom::tuned::<Y>(s.uniform(), &mut s.chunk, Sweep::Second);
        })
        .restore_each_call()
        .finish()
    },
};

fn tuned_advec_cell(state: &mut State) {
    advec_cell::tuned::<X>(state.uniform(), &mut state.chunk, Sweep::First);
    reflect_cells(&mut state.chunk);
    advec_cell::tuned::<Y>(state.uniform(), &mut state.chunk, Sweep::Second);
}

fn reflect_cells(chunk: &mut Chunk) {
    update_halo::by_rows([&mut chunk.new.density, &mut chunk.new.energy], HALO);
}
