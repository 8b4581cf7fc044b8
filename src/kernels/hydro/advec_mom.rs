//! Advection of momentum: the same remap as for cells, on the control volumes around the nodes.

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Uniform, Window};
use super::mesh::{HALO, X, Y, widened};
use super::real::Real;
use super::upwind::{Sweep, Upwind};

/// The cells around a node, in the order in which their masses are added.
const CELLS: [(isize, isize); 4] = [(0, -1), (0, 0), (-1, -1), (-1, 0)];

/// The volume of a cell after this sweep: the first has yet to undo the flux `cross` the axis.
#[inline(always)]
fn post_volume<const AXIS: usize, R: Real>(sweep: Sweep, volume: R, cross: Window<R>, (di, dj): (isize, isize)) -> R {
    let far_face = if AXIS == X { cross.at(di, dj + 1) } else { cross.at(di + 1, dj) };
    match sweep {
        Sweep::First => volume + far_face - cross.at(di, dj),
        Sweep::Second => volume,
    }
}

/// The mass that flows from the node `k` steps along to the next: the mean over four faces.
#[inline(always)]
fn node_flux<const AXIS: usize, R: Real>(mass_flux: Window<R>, k: isize) -> R {
    let near = mass_flux.step::<AXIS>(k, -1) + mass_flux.step::<AXIS>(k, 0);
    (near + mass_flux.step::<AXIS>(k + 1, -1) + mass_flux.step::<AXIS>(k + 1, 0)) * 0.25
}

/// A node's mass before and after the sweep, from the volumes of its [`CELLS`] after it.
#[inline(always)]
fn node_masses<R: Real>(density: Window<R>, volumes: [R; 4], [inflow, outflow]: [R; 2]) -> [R; 2] {
    let mut sum = density.at(CELLS[0].0, CELLS[0].1) * volumes[0];
    for k in 1..4 {
        sum = sum + density.at(CELLS[k].0, CELLS[k].1) * volumes[k];
    }
    let after = sum * 0.25;
    [after - inflow + outflow, after]
}

/// The momentum that flows from a node to the next. `inputs` are a velocity component, the node
/// flux, and the node mass before the sweep.
#[inline(always)]
fn momentum_flux<const AXIS: usize, R: Real>(sizes: impl CellSizes<R>, [velocity, flux, mass]: [Window<R>; 3]) -> R {
    let is_backward = flux.here().below(0.0);
    let line =
        [velocity.step::<AXIS>(2, 0), velocity.step::<AXIS>(1, 0), velocity.here(), velocity.step::<AXIS>(-1, 0)];
    let velocity = Upwind::new(is_backward, line);
    if !R::any(velocity.is_monotone) {
        return velocity.donor * flux.here();
    }
    let courant = flux.here().abs() / R::select(is_backward, mass.step::<AXIS>(1, 0), mass.here());
    let width = sizes.width::<AXIS>(0);
    let upwind_width = R::select(is_backward, sizes.width::<AXIS>(1), sizes.width::<AXIS>(-1));
    let ahead = (width.constant(2.0) - courant) * velocity.ahead.abs() / width;
    let behind = (width.constant(1.0) + courant) * velocity.behind.abs() / upwind_width;
    velocity.limited(width * (ahead + behind) / 6.0, courant) * flux.here()
}

/// A node's velocity once the momentum fluxes have passed.
#[inline(always)]
fn remap<const AXIS: usize, R: Real>(velocity: R, [mass_before, mass_after, flux]: [Window<R>; 3]) -> R {
    (velocity * mass_before.here() + flux.step::<AXIS>(-1, 0) - flux.here()) / mass_after.here()
}

/// The volumes before and after the sweep. Nothing reads the first.
#[derive(Clone, Copy)]
struct Volumes<const AXIS: usize>(Sweep);

impl<const AXIS: usize> Stencil<2, 2> for Volumes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [flux, cross]: [Window<R>; 2], _: [R; 2]) -> [R; 2] {
        let after = post_volume::<AXIS, R>(self.0, sizes.volume(0, 0), cross, (0, 0));
        match self.0 {
            Sweep::First => [after + flux.step::<AXIS>(1, 0) - flux.here(), after],
            Sweep::Second => [after + cross.step::<AXIS>(0, 1) - cross.here(), after],
        }
    }
}

#[derive(Clone, Copy)]
struct NodeFlux<const AXIS: usize>;

impl<const AXIS: usize> Stencil<1, 1> for NodeFlux<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, [mass_flux]: [Window<R>; 1], _: [R; 1]) -> [R; 1] {
        [node_flux::<AXIS, R>(mass_flux, 0)]
    }
}

#[derive(Clone, Copy)]
struct NodeMasses<const AXIS: usize>;

impl<const AXIS: usize> Stencil<3, 2> for NodeMasses<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, [density, volume, flux]: [Window<R>; 3], _: [R; 2]) -> [R; 2] {
        let mut volumes = [volume.here(); 4];
        for k in 0..4 {
            volumes[k] = volume.at(CELLS[k].0, CELLS[k].1);
        }
        node_masses(density, volumes, [flux.step::<AXIS>(-1, 0), flux.here()])
    }
}

#[derive(Clone, Copy)]
struct Flux<const AXIS: usize>;

impl<const AXIS: usize> Stencil<3, 1> for Flux<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, inputs: [Window<R>; 3], _: [R; 1]) -> [R; 1] {
        [momentum_flux::<AXIS, R>(sizes, inputs)]
    }
}

#[derive(Clone, Copy)]
struct Remap<const AXIS: usize>;

impl<const AXIS: usize> Stencil<3, 1> for Remap<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, inputs: [Window<R>; 3], [velocity]: [R; 1]) -> [R; 1] {
        [remap::<AXIS, R>(velocity, inputs)]
    }
}

/// Upstream's eight loops. It is called once for each component, and works out the volumes both times.
pub(crate) fn advec_mom<const AXIS: usize>(loops: impl Loops, chunk: &mut Chunk, sweep: Sweep) {
    let Chunk { mesh, new, volume_flux, mass_flux, work, .. } = chunk;
    let [flux, mass_before, mass_after, momentum, volume_before, volume_after] = work;
    let nodes = |before, after| mesh.nodes_and_beyond(AXIS, before, after);

    for component in [X, Y] {
        let volume_fluxes = [&volume_flux[AXIS], &volume_flux[1 - AXIS]];
        loops.apply(
            Volumes::<AXIS>(sweep),
            widened(mesh.all_cells(), HALO),
            volume_fluxes,
            [volume_before, volume_after],
        );
        if component == X {
            loops.apply(NodeFlux::<AXIS>, nodes(2, 1), [&mass_flux[AXIS]], [flux]);
            loops.apply(NodeMasses::<AXIS>, nodes(1, 1), [&new.density, volume_after, flux], [mass_before, mass_after]);
        }
        let velocity = &mut new.velocity[component];
        loops.apply(Flux::<AXIS>, nodes(1, 0), [velocity, flux, mass_before], [momentum]);
        loops.apply(Remap::<AXIS>, nodes(0, 0), [mass_before, mass_after, momentum], [velocity]);
    }
}

/// The node flux and the masses before and after, straight from the fluxes of the cells.
#[derive(Clone, Copy)]
pub(super) struct Nodes<const AXIS: usize>(pub Sweep);

impl<const AXIS: usize> Stencil<3, 3> for Nodes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [density, cross, mass_flux]: [Window<R>; 3], _: [R; 3]) -> [R; 3] {
        let mut volumes = [sizes.volume(0, 0); 4];
        for k in 0..4 {
            volumes[k] = post_volume::<AXIS, R>(self.0, volumes[k], cross, CELLS[k]);
        }
        let [inflow, outflow] = [node_flux::<AXIS, R>(mass_flux, -1), node_flux::<AXIS, R>(mass_flux, 0)];
        let [before, after] = node_masses(density, volumes, [inflow, outflow]);
        [outflow, before, after]
    }
}

/// [`Flux`] for both components.
#[derive(Clone, Copy)]
pub(super) struct BothFluxes<const AXIS: usize>;

impl<const AXIS: usize> Stencil<4, 2> for BothFluxes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [u, v, flux, mass]: [Window<R>; 4], _: [R; 2]) -> [R; 2] {
        [momentum_flux::<AXIS, R>(sizes, [u, flux, mass]), momentum_flux::<AXIS, R>(sizes, [v, flux, mass])]
    }
}

/// [`Remap`] for both components, into other arrays.
#[derive(Clone, Copy)]
pub(super) struct BothRemaps<const AXIS: usize>;

impl<const AXIS: usize> Stencil<6, 2> for BothRemaps<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(
        self,
        _: impl CellSizes<R>,
        [u, v, before, after, u_flux, v_flux]: [Window<R>; 6],
        _: [R; 2],
    ) -> [R; 2] {
        [remap::<AXIS, R>(u.here(), [before, after, u_flux]), remap::<AXIS, R>(v.here(), [before, after, v_flux])]
    }
}

/// Three loops and no volume arrays. The update borrows the old time level, which is dead by now.
pub(crate) fn tuned<const AXIS: usize>(loops: Uniform, chunk: &mut Chunk, sweep: Sweep) {
    let Chunk { mesh, old, new, volume_flux, mass_flux, work: [flux, before, after, u_flux, v_flux, _], .. } = chunk;
    let [density, _, u, v] = new.fields();
    let nodes = |before, after| mesh.nodes_and_beyond(AXIS, before, after);

    let cell_fields = [density, &volume_flux[1 - AXIS], &mass_flux[AXIS]];
    loops.apply(Nodes::<AXIS>(sweep), nodes(1, 1), cell_fields, [flux, before, after]);
    loops.apply(BothFluxes::<AXIS>, nodes(1, 0), [u, v, flux, before], [u_flux, v_flux]);
    loops.apply(BothRemaps::<AXIS>, nodes(0, 0), [u, v, before, after, u_flux, v_flux], old.velocity.each_mut());
    std::mem::swap(&mut old.velocity, &mut new.velocity);
}
