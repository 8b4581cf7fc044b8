//! The kernels that only move data.

use super::state::{State, clear, square, values, variants, with_each_loops, work};
use super::{origin, scale};
use crate::kernels::hydro::chunk::Flow;
use crate::kernels::hydro::field::{Field, Layout};
use crate::kernels::hydro::mesh::{HALO, widened};
use crate::kernels::hydro::{deck, reset_field, revert, update_halo};
use crate::measure::catalog::{Kernel, Kind, PROFILED, Scale, Variant, Work, Workload, sources};

pub(crate) const REVERT: Kernel = Kernel {
    name: "revert",
    title: "CloverLeaf: revert",
    computes: "A copy of density and energy. Nothing reads it, so the fused step leaves it out.",
    version: 2,
    kind: Kind::Port(&[origin("revert.cpp", &[28..=41], &["revert_kernel"])]),
    scale: scale(4, 40.0, 3.0),
    variants: variants!("hydro/revert.rs"),
    prepare: |edge, level| {
        let workload = Workload::on(
            State::started(edge, level),
            |s| clear([&mut s.chunk.new.density, &mut s.chunk.new.energy]),
            |s| values([&s.chunk.new.density, &s.chunk.new.energy]),
        );
        with_each_loops!(workload, [work(edge, 4, 0)], |loops, s| revert::revert(loops, &mut s.chunk)).finish()
    },
};

pub(crate) const RESET_FIELD: Kernel = Kernel {
    name: "reset_field",
    title: "CloverLeaf: reset",
    computes: "A copy of density, energy and velocity to the old time level. The fused step swaps pointers instead.",
    version: 2,
    kind: Kind::Port(&[origin("reset_field.cpp", &[27..=51], &["reset_field_kernel"])]),
    scale: scale(8, 50.0, 6.0),
    variants: variants!("hydro/reset_field.rs"),
    prepare: |edge, level| {
        let mut state = State::started(edge, level);
        state.chunk.new.copy_from(&state.chunk.old);
        let workload = Workload::on(state, |s| clear(s.chunk.old.fields_mut()), |s| values(s.chunk.old.fields()));
        with_each_loops!(workload, [work(edge, 8, 0)], |loops, s| reset_field::reset_field(loops, &mut s.chunk))
            .finish()
    },
};

pub(crate) const UPDATE_HALO: Kernel = Kernel {
    name: "update_halo",
    title: "CloverLeaf: reflecting walls",
    computes: "Two layers of halo around density, energy and velocity, on one thread.",
    version: 1,
    kind: Kind::Port(&[origin("update_halo.cpp", &[33..=684], &["update_halo_kernel"])]),
    scale: Scale { dimensions: 2, memory: 34.0, working_set: 1.0, prepare_ns: 15.0, round_ns: 0.5 },
    variants: &[
        Variant::profiled(
            "A loop along each wall, around a loop over the one or two layers of the halo.",
            sources!["hydro/update_halo.rs": along_walls image],
        ),
        Variant::advised(
            "interchanged",
            &["interchange"],
            "The contiguous index goes innermost: the top and the bottom are row copies, and each row is visited once.",
            sources!["hydro/update_halo.rs": by_rows reflect_ends reflect_row],
        ),
    ],
    prepare: |edge, _| {
        let mut flow = Flow::new(square(edge), Layout::Packed);
        deck::waves(&mut flow);
        let halos = flow.fields().map(halo_points);
        let work = Work { bytes: 16.0 * halos.iter().map(Vec::len).sum::<usize>() as f64, flops: 0.0 };
        let restore = |(flow, halos): &mut (Flow, [Vec<[isize; 2]>; 4])| {
            for (field, points) in flow.fields_mut().into_iter().zip(halos) {
                points.iter().for_each(|&point| field[point] = 0.0);
            }
        };
        Workload::on((flow, halos), restore, |(flow, halos)| {
            let fields = flow.fields().into_iter().zip(halos);
            fields.flat_map(|(field, points)| points.iter().map(|&point| field[point])).collect()
        })
        .variant(PROFILED, work, |(flow, _)| update_halo::along_walls(flow.fields_mut(), HALO))
        .variant("interchanged", work, |(flow, _)| update_halo::by_rows(flow.fields_mut(), HALO))
        .finish()
    },
};

fn halo_points(field: &Field) -> Vec<[isize; 2]> {
    let [columns, rows] = field.mesh.interior(field.stagger);
    let [all_columns, all_rows] = widened([columns.clone(), rows.clone()], HALO);
    let in_row = |j: isize| {
        let inside = if rows.contains(&j) { columns.clone() } else { 0..0 };
        (all_columns.start..inside.start).chain(inside.end..all_columns.end).map(move |i| [i, j])
    };
    all_rows.flat_map(in_row).collect()
}
