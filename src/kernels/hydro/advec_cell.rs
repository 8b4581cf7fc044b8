//! Advection of mass and energy: the moved cells are mapped back onto the grid, one axis at a time.

use std::mem::swap;

use super::chunk::Chunk;
use super::loops::{CellSizes, Loops, Stencil, Uniform, Window};
use super::mesh::{HALO, Stagger, widened};
use super::real::Real;
use super::upwind::{Sweep, Upwind};

/// The volume, before this sweep, of the cell `k` steps along. `flux` is the volume flux along the
/// axis and `cross` the one across it, which the first sweep has yet to undo.
#[inline(always)]
fn pre_volume<const AXIS: usize, R: Real>(sweep: Sweep, volume: R, [flux, cross]: [Window<R>; 2], k: isize) -> R {
    let (before, after) = (flux.step::<AXIS>(k, 0), flux.step::<AXIS>(k + 1, 0));
    match sweep {
        Sweep::First => volume + (after - before + cross.step::<AXIS>(k, 1) - cross.step::<AXIS>(k, 0)),
        Sweep::Second => volume + after - before,
    }
}

/// The two cells on each side of a face.
#[inline(always)]
fn line<const AXIS: usize, R: Real>(field: Window<R>) -> [R; 4] {
    [field.step::<AXIS>(-2, 0), field.step::<AXIS>(-1, 0), field.here(), field.step::<AXIS>(1, 0)]
}

/// The slope of a parabola through the three cells, averaged over what crosses the face.
#[inline(always)]
pub(crate) fn slope<R: Real>(field: Upwind<R>, courant: R, width_ratio: R) -> R {
    let (one, two) = (courant.constant(1.0), courant.constant(2.0));
    ((one + courant) * width_ratio * field.behind.abs() + (two - courant) * field.ahead.abs()) * (1.0 / 6.0)
}

/// The mass and the energy that the volume `flux` carries through a face. `volumes` are those of
/// the cells before and after the face.
#[inline(always)]
fn carried<R: Real>(flux: R, volumes: [R; 2], width_ratio: R, density: [R; 4], energy: [R; 4]) -> [R; 2] {
    let is_forward = flux.above(0.0);
    let (density, energy) = (Upwind::new(is_forward, density), Upwind::new(is_forward, energy));
    if !R::any(density.is_monotone) && !R::any(energy.is_monotone) {
        return [flux * density.donor, flux * density.donor * energy.donor];
    }
    let volume = R::select(is_forward, volumes[0], volumes[1]);
    let courant = flux.abs() / volume;
    let mass = flux * density.limited(slope(density, courant, width_ratio), courant);
    let mass_courant = mass.abs() / (density.donor * volume);
    [mass, mass * energy.limited(slope(energy, courant, width_ratio), mass_courant)]
}

/// A cell's density and energy once the fluxes of volume, mass and energy have passed its faces.
#[inline(always)]
fn remap<const AXIS: usize, R: Real>([density, energy]: [R; 2], volume: R, fluxes: [Window<R>; 3]) -> [R; 2] {
    let [volume_flux, mass_flux, energy_flux] = fluxes;
    let old_mass = density * volume;
    let mass = old_mass + mass_flux.here() - mass_flux.step::<AXIS>(1, 0);
    let volume = volume + volume_flux.here() - volume_flux.step::<AXIS>(1, 0);
    [mass / volume, (energy * old_mass + energy_flux.here() - energy_flux.step::<AXIS>(1, 0)) / mass]
}

/// The volumes before and after the sweep. Nothing reads the second.
#[derive(Clone, Copy)]
struct Volumes<const AXIS: usize>(Sweep);

impl<const AXIS: usize> Stencil<2, 2> for Volumes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, [flux, cross]: [Window<R>; 2], _: [R; 2]) -> [R; 2] {
        let before = pre_volume::<AXIS, R>(self.0, sizes.volume(0, 0), [flux, cross], 0);
        match self.0 {
            Sweep::First => [before, before - (flux.step::<AXIS>(1, 0) - flux.here())],
            Sweep::Second => [before, sizes.volume(0, 0)],
        }
    }
}

#[derive(Clone, Copy)]
struct Fluxes<const AXIS: usize>;

impl<const AXIS: usize> Stencil<4, 2> for Fluxes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(
        self,
        sizes: impl CellSizes<R>,
        [density, energy, flux, volume]: [Window<R>; 4],
        _: [R; 2],
    ) -> [R; 2] {
        let upwind_width = R::select(flux.here().above(0.0), sizes.width::<AXIS>(-1), sizes.width::<AXIS>(1));
        let width_ratio = sizes.width::<AXIS>(0) / upwind_width;
        let volumes = [volume.step::<AXIS>(-1, 0), volume.here()];
        carried(flux.here(), volumes, width_ratio, line::<AXIS, R>(density), line::<AXIS, R>(energy))
    }
}

#[derive(Clone, Copy)]
struct Remap<const AXIS: usize>;

impl<const AXIS: usize> Stencil<4, 2> for Remap<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, _: impl CellSizes<R>, [volume, fluxes @ ..]: [Window<R>; 4], cell: [R; 2]) -> [R; 2] {
        remap::<AXIS, R>(cell, volume.here(), fluxes)
    }
}

/// Upstream's three loops: volumes, fluxes, and the update in place.
pub(crate) fn advec_cell<const AXIS: usize>(loops: impl Loops, chunk: &mut Chunk, sweep: Sweep) {
    let Chunk { mesh, new, volume_flux, mass_flux, work: [before, after, energy_flux, ..], .. } = chunk;
    let (flux, cross, mass_flux) = (&volume_flux[AXIS], &volume_flux[1 - AXIS], &mut mass_flux[AXIS]);
    let (cells, faces) = (mesh.all_cells(), mesh.interior(Stagger::Face(AXIS)));

    loops.apply(Volumes::<AXIS>(sweep), widened(cells.clone(), HALO), [flux, cross], [before, after]);
    loops.apply(Fluxes::<AXIS>, faces, [&new.density, &new.energy, flux, before], [mass_flux, energy_flux]);
    loops.apply(Remap::<AXIS>, cells, [before, flux, mass_flux, energy_flux], [&mut new.density, &mut new.energy]);
}

/// [`Fluxes`] on a uniform grid, where a volume is cheaper to work out than to load.
#[derive(Clone, Copy)]
pub(super) struct UniformFluxes<const AXIS: usize>(pub Sweep);

impl<const AXIS: usize> Stencil<4, 2> for UniformFluxes<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(
        self,
        sizes: impl CellSizes<R>,
        [density, energy, flux, cross]: [Window<R>; 4],
        _: [R; 2],
    ) -> [R; 2] {
        let cell = sizes.volume(0, 0);
        let volumes = [
            pre_volume::<AXIS, R>(self.0, cell, [flux, cross], -1),
            pre_volume::<AXIS, R>(self.0, cell, [flux, cross], 0),
        ];
        carried(flux.here(), volumes, cell.constant(1.0), line::<AXIS, R>(density), line::<AXIS, R>(energy))
    }
}

/// [`Remap`] likewise, into other arrays.
#[derive(Clone, Copy)]
pub(super) struct UniformRemap<const AXIS: usize>(pub Sweep);

impl<const AXIS: usize> Stencil<6, 2> for UniformRemap<AXIS> {
    #[inline(always)]
    fn eval<R: Real>(self, sizes: impl CellSizes<R>, inputs: [Window<R>; 6], _: [R; 2]) -> [R; 2] {
        let [density, energy, flux, cross, mass_flux, energy_flux] = inputs;
        let volume = pre_volume::<AXIS, R>(self.0, sizes.volume(0, 0), [flux, cross], 0);
        remap::<AXIS, R>([density.here(), energy.here()], volume, [flux, mass_flux, energy_flux])
    }
}

/// Two loops and no volume arrays. The update borrows the old time level, which is dead by now.
pub(crate) fn tuned<const AXIS: usize>(loops: Uniform, chunk: &mut Chunk, sweep: Sweep) {
    let Chunk { mesh, old, new, volume_flux, mass_flux, work: [energy_flux, ..], .. } = chunk;
    let (flux, cross, mass_flux) = (&volume_flux[AXIS], &volume_flux[1 - AXIS], &mut mass_flux[AXIS]);
    let (cells, faces) = (mesh.all_cells(), mesh.interior(Stagger::Face(AXIS)));

    loops.apply(
        UniformFluxes::<AXIS>(sweep),
        faces,
        [&new.density, &new.energy, flux, cross],
        [mass_flux, energy_flux],
    );
    let inputs = [&new.density, &new.energy, flux, cross, mass_flux, energy_flux];
    loops.apply(UniformRemap::<AXIS>(sweep), cells, inputs, [&mut old.density, &mut old.energy]);
    swap(&mut old.density, &mut new.density);
    swap(&mut old.energy, &mut new.energy);
}
