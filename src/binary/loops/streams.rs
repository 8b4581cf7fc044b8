//! Says how a loop, and the loops around it, walk each array.

use smallvec::SmallVec;

use super::groups::{self, Group, Touch};
use super::{Body, counter, strides};
use crate::binary::register::Register;
use crate::binary::values::{Change, Symbol};
use crate::profile::facts::{Gather, Operand, Step, Stream, StreamKind};

pub(crate) struct Walked {
    pub streams: Vec<Stream>,
    pub unroll: Option<u32>,
    /// For each stream that moves.
    pub arrays: Vec<Array>,
}

pub(crate) struct Array {
    /// The pointer that it comes from is among these.
    pub roots: SmallVec<[Symbol; 4]>,
    pub is_stored: bool,
}

pub(crate) fn find(body: &mut Body) -> Walked {
    let mut groups = groups::of(body);
    groups.sort_by_key(|group| group.first().place);
    let is_sure = groups.iter().any(|group| group.repeats.is_some() && group.is_sure);
    let repeats = groups.iter().filter(|group| group.is_sure == is_sure).filter_map(|group| group.repeats);
    let unroll = strides::unroll(repeats, body.instructions());
    let moving = groups.iter().filter(|group| group.first().change != Change::NONE);
    let arrays = moving.map(|group| array(body, group)).collect();
    let streams = groups.iter().map(|group| stream(body, group, unroll.unwrap_or(1))).collect();
    Walked { streams, unroll: unroll.and_then(|it| it.try_into().ok()), arrays }
}

fn array(body: &mut Body, group: &Group) -> Array {
    let roots =
        body.values.roots(group.first().start).into_iter().filter(|root| root.1 == 1).map(|root| root.0).collect();
    Array { roots, is_stored: group.touches.iter().any(|touch| touch.access.stores) }
}

fn stream(body: &mut Body, group: &Group, unroll: u64) -> Stream {
    let Touch { change, place, access, .. } = *group.first();
    let position = body.own[place];
    let element = u32::from(group.element);
    let stride = change.as_number().map(|step| step / unroll as i64);
    let fields = group.pattern.as_ref().zip(stride).map(|(pattern, stride)| pattern.fields(stride.unsigned_abs()));
    let kind = match (change, stride) {
        (_, Some(0)) => StreamKind::Invariant,
        (_, Some(stride)) if stride.unsigned_abs() <= element.into() => StreamKind::Contiguous,
        (_, Some(_)) => StreamKind::Strided,
        (Change::By(_), _) => StreamKind::RunTime,
        (Change::Indirect, _) => StreamKind::Indirect,
        (Change::Irregular, _) => StreamKind::Irregular,
    };
    let is_piecemeal =
        group.touches.len() > 1 && group.touches.iter().all(|touch| u32::from(touch.access.bytes) == element);
    let is_emulated =
        is_piecemeal && group.is_packed && !matches!(kind, StreamKind::Invariant | StreamKind::Contiguous);
    let address = body.values.operands[position].address;
    let mut steps = body.nest.outwards(Some(body.number)).map(|looped| match body.values.change(address, looped) {
        Change::By(step) => {
            step.as_number().map_or_else(|| Step::RunTime(counter::held(body, step, looped)), Step::Bytes)
        }
        Change::Indirect => Step::Indirect,
        Change::Irregular => Step::Irregular,
    });
    let (step, outer_steps) = (steps.next().unwrap_or(Step::Irregular), steps.collect());
    let number = |register: Option<Register>| register.map(|it| it.index() as u8);
    let operand =
        Operand { base: number(access.base), index: number(access.index), scale: access.scale, offset: access.offset };
    Stream {
        kind,
        instruction: body.code[position].address,
        operand: (!access.is_gather()).then_some(operand),
        loads: group.touches.iter().any(|touch| touch.access.loads),
        stores: group.touches.iter().any(|touch| touch.access.stores),
        element,
        stride,
        fields: fields.filter(|fields| fields.len() > 1).unwrap_or_default(),
        step,
        outer_steps,
        is_only_moved: group.is_only_moved,
        gather: if access.is_gather() { Some(Gather::Hardware) } else { is_emulated.then_some(Gather::Emulated) },
    }
}
