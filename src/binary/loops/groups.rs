//! Joins the accesses that a loop makes to one array.

use smallvec::SmallVec;

use super::strides::Pattern;
use super::{Body, lanes};
use crate::binary::instruction::{Access, Data, Flow};
use crate::binary::values::{Change, Value};

/// Accesses this close together are in one array or one struct, however small the step.
const NEAR_BYTES: u64 = 64;
/// How many streams before it an access with a step known only at run time is compared with.
const MOST_COMPARED: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub change: Change,
    /// The address in the first iteration. Of an address that moves irregularly, the part that does not.
    pub start: Value,
    /// In the body.
    pub place: usize,
    pub access: Access,
}

/// The touches of one array.
pub(crate) struct Group {
    pub touches: Vec<Touch>,

    pub element: u8,
    /// No instruction shows the size of an element.
    pub is_only_moved: bool,
    pub is_packed: bool,
    pub pattern: Option<Pattern>,
    /// At most how often the loop was unrolled.
    pub repeats: Option<u64>,
    /// No unrolled copy can have been mistaken for another array, as those of a gather can.
    pub is_sure: bool,
}

impl Touch {
    fn gathered(&self) -> u64 {
        if self.access.is_gather() {
            (self.access.bytes / u16::from(self.access.element.max(1))).max(1).into()
        } else {
            1
        }
    }
}

impl Group {
    pub(crate) fn first(&self) -> &Touch {
        &self.touches[0]
    }

    /// A step known only at run time has `copies`, each at another fraction of it.
    fn new(body: &Body, mut touches: Vec<Touch>, copies: u64) -> Self {
        touches.sort_by_key(|touch| touch.place);
        let first = touches[0];
        let worked_on_as = touches.iter().take(4).find_map(|touch| lanes::worked_on_as(body, touch.place));
        let narrowest = touches.iter().map(|touch| touch.access.bytes).min().unwrap_or(1);
        let is_whole_element = |data: &Data| !first.access.is_gather() && u16::from(data.element) <= narrowest;
        let element = worked_on_as.filter(is_whole_element).map_or(first.access.element, |data| data.element).max(1);
        let elements = |touch: &Touch| {
            let (start, bytes) = (touch.start.constant, if touch.access.is_gather() { 1 } else { touch.access.bytes });
            (0..bytes.max(1)).step_by(element.into()).map(move |offset| start.wrapping_add(offset.into()))
        };
        let step = first.change.as_number().filter(|&step| step != 0);
        let pattern = step.map(|step| Pattern::new(step, touches.iter().flat_map(elements), first.gathered()));
        // Loads may take more than the loop needs, and stores never do.
        let stores = touches.iter().filter(|touch| touch.access.stores);
        let stored = step
            .zip(stores.clone().next())
            .map(|(step, first)| Pattern::new(step, stores.flat_map(elements), first.gathered()));
        let is_uniform = touches.iter().all(|touch| touch.access.bytes == narrowest);
        // Addresses that were taken from the lanes of one vector all look like that of its first lane.
        let is_twin = |touch: &&Touch| (touch.start, touch.access.stores) == (first.start, first.access.stores);
        let is_packed = worked_on_as.is_some_and(Data::is_packed);
        let twins = if is_packed && narrowest == u16::from(element) {
            touches.iter().filter(is_twin).count() as u64
        } else {
            1
        };
        let (repeats, is_sure) = match (first.change, stored.as_ref().or(pattern.as_ref())) {
            (_, Some(pattern)) if twins > 1 => (Some(pattern.repeats() * twins), false),
            (_, Some(pattern)) => {
                (Some(pattern.repeats()), !first.access.is_gather() && (stored.is_some() || is_uniform))
            }
            (Change::By(step), None) if step != Value::ZERO => {
                (Some(copies * first.gathered()), copies > 1 && !first.access.is_gather())
            }
            _ => (None, false),
        };
        let is_only_moved = worked_on_as.is_none() && !first.access.is_gather() && narrowest > u16::from(element);
        Self { is_packed, is_only_moved, touches, element, pattern, repeats, is_sure }
    }
}

fn touches(body: &mut Body) -> Vec<Touch> {
    let mut tables: Vec<_> = body.blocks().iter().filter_map(|&block| jump_table_load(body, block)).collect();
    tables.sort_unstable();
    let Body { code, values, number, own, .. } = body;
    let touch = |(place, &position): (usize, &usize)| {
        let access = code[position].memory.filter(|access| !access.is_absolute() || access.stores)?;
        let address = values.operands[position].address;
        let is_constant = address.as_number().is_some() && !values.is_stored_in(*number, address);
        if is_constant || tables.binary_search(&position).is_ok() || values.slots.is_on_stack(code, position) {
            return None;
        }
        let change = values.change(address, *number);
        let start = if let Change::By(_) = change {
            values.at_start(address, *number)
        } else {
            let symbols = values.algebra.symbols(address);
            let moving: SmallVec<[_; 4]> =
                symbols.filter(|&it| values.change(it.into(), *number) != Change::NONE).collect();
            values.algebra.substitute(address, |it| moving.contains(&it).then_some(Value::ZERO))?
        };
        Some(Touch { change, start, place, access })
    };
    own.iter().enumerate().filter_map(touch).collect()
}

fn jump_table_load(body: &Body, block: usize) -> Option<usize> {
    let block = Some(&body.graph.blocks[block]).filter(|block| body.code[block.last()].flow == Flow::IndirectJump)?;
    block.instructions.clone().rev().find(|&position| body.code[position].loads())
}

pub(crate) fn of(body: &mut Body) -> Vec<Group> {
    let mut touches = touches(body);
    touches.sort_by_key(|touch| (touch.change, touch.start));
    let are_near = |one: &Touch, next: &Touch| {
        let reach = one.change.as_number().map_or(0, i64::unsigned_abs).max(NEAR_BYTES);
        (one.change, one.start.without_constant()) == (next.change, next.start.without_constant())
            && one.start.constant.abs_diff(next.start.constant) <= reach
    };
    let mut joined: Vec<(Vec<Touch>, u64)> = Vec::new();
    for near in touches.chunk_by(are_near) {
        let mut earlier = joined.iter_mut().rev().take(MOST_COMPARED);
        match earlier.find(|(touches, _)| is_unrolled_copy(body, &touches[0], &near[0])) {
            Some((touches, copies)) => {
                touches.extend(near);
                *copies += 1;
            }
            None => joined.push((near.to_vec(), 1)),
        }
    }
    joined.into_iter().map(|(touches, copies)| Group::new(body, touches, copies)).collect()
}

/// Whether two addresses lie a fraction of their step apart, as `p` and `p + n` do in a loop that adds `4 * n`.
fn is_unrolled_copy(body: &mut Body, one: &Touch, other: &Touch) -> bool {
    let algebra = &mut body.values.algebra;
    let Change::By(step) = one.change else { return false };
    (one.change == other.change && step.as_number().is_none())
        && (algebra.add_scaled(other.start, one.start, -1).and_then(|distance| algebra.ratio(distance, step)))
            .is_some_and(|(distance, step)| distance.unsigned_abs() < step.unsigned_abs())
}
