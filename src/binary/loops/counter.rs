//! The counter that ends a loop, and where the values that only a run can tell are kept.

use super::Body;
use crate::binary::register::{Register, Registers};
use crate::binary::values::{Change, Origin, Value};
use crate::profile::facts::{Counter, Held, Quantity};

pub(crate) fn find(body: &mut Body) -> Option<Counter> {
    let exits: Vec<_> = body.blocks().iter().rev().filter(|&&block| body.exits_at(block)).collect();
    exits.into_iter().find_map(|&block| tested_by(body, body.graph.blocks[block].last()))
}

fn tested_by(body: &mut Body, branch: usize) -> Option<Counter> {
    let (values, number) = (&mut *body.values, body.number);
    let tested = values.operands[branch].chief;
    let (counter, factor, location) = values.algebra.linear_terms(tested).find_map(|(symbol, factor)| {
        let definition = values.definition(symbol);
        let Origin::Carried(location) = definition.origin else { return None };
        (definition.home == Some(number) && matches!(factor, 1 | -1)).then_some((symbol, factor, location))
    })?;
    let Change::By(step) = values.change(counter.into(), number) else { return None };
    let last = values.algebra.add_scaled(counter.into(), tested, -factor)?;
    if step == Value::ZERO || values.change(last, number) != Change::NONE {
        return None;
    }
    let (start, bound) = (values.at_start(counter.into(), number), values.algebra.add_scaled(last, step, 1)?);
    let span = values.algebra.add_scaled(bound, start, -1)?;
    let trips = span.as_number().zip(step.as_number()).and_then(|(span, step)| span.checked_div(step)?.try_into().ok());
    let location = values.slots.describe(location, body.own[0])?;
    let [start, step, bound] = [start, step, bound].map(|value| {
        value.as_number().map(Quantity::Constant).or_else(|| held(body, value, number).map(Quantity::Held))
    });
    Some(Counter { instruction: body.code[branch].address, location, start, step, bound, trips })
}

/// Where `value` can be read during the loop. A register that `user` never reads may hold anything by then.
pub(crate) fn held(body: &Body, value: Value, user: usize) -> Option<Held> {
    let values = &*body.values;
    let unread = Registers::GENERAL - values.loops[user].reads;
    let is_live = |location| location >= Register::COUNT || !unread.contains(Register::general(location as u8));
    values.loops[body.number].kept.iter().filter(|(location, _)| is_live(*location)).find_map(|&(location, kept)| {
        let (above, below) = values.algebra.ratio(value, kept)?;
        let factor = (above.checked_rem(below)? == 0).then(|| above / below)?;
        let offset = value.constant.wrapping_sub(kept.constant.wrapping_mul(factor));
        Some(Held { location: values.slots.describe(location, body.own[0])?, factor, offset })
    })
}
