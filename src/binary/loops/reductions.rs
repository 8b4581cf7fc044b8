//! Follows each value that a loop carries through one iteration, to see whether it only accumulates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Body;
use crate::binary::instruction::{Instruction, Operation};
use crate::binary::register::Register;
use crate::binary::values::{Change, Origin, Symbol, Value};
use crate::profile::facts::{Reduction, ReductionKind};

/// A value that comes from an accumulator.
#[derive(Clone, Copy)]
struct Partial {
    accumulator: Symbol,
    /// What has been done to it, and the first instruction that did.
    so_far: Option<(ReductionKind, usize)>,
}

pub(crate) fn find(body: &mut Body) -> Vec<Reduction> {
    let mut reductions = of_integers(body);
    if body.instructions().any(|it| it.is_vector() && kind(it).is_some()) {
        reductions.extend(of_the_rest(body));
    }
    reductions.sort_by_key(|it| it.instruction);
    reductions.dedup_by_key(|it| it.instruction);
    reductions
}

fn kind(it: &Instruction) -> Option<ReductionKind> {
    match it.operation {
        Operation::Add | Operation::MultiplyAdd => Some(ReductionKind::Sum),
        Operation::Multiply => Some(ReductionKind::Product),
        Operation::MinMax => Some(ReductionKind::MinMax),
        _ => None,
    }
}

fn reduction(it: &Instruction, kind: ReductionKind, in_memory: bool) -> Reduction {
    Reduction { instruction: it.address, kind, float: it.data.float, packed: it.data.is_packed(), in_memory }
}

/// Sums of integers are polynomials, whose step depends on data.
fn of_integers(body: &mut Body) -> Vec<Reduction> {
    let Body { code, values, number, own, .. } = body;
    let addresses = own.iter().filter(|&&position| code[position].memory.is_some());
    let in_addresses: FxHashSet<_> =
        addresses.flat_map(|&it| values.algebra.symbols(values.operands[it].address)).collect();
    let symbols = values.carried(*number);
    let sum = |symbol: Symbol| {
        let definition = values.definition(symbol);
        let Origin::Carried(location) = definition.origin else { return None };
        let next = definition.inputs[1];
        let is_sum =
            values.algebra.linear_terms(next).any(|term| term == (symbol, 1)) && !in_addresses.contains(&symbol);
        if !is_sum || location == Register::FLAGS.index() || values.change(symbol.into(), *number) != Change::Indirect {
            return None;
        }
        let adds_to_it = |&position: &usize| {
            let writes_it = code[position].writes.iter().any(|it| it.index() == location);
            writes_it || values.slots.written(code, position).any(|slot| slot == location)
        };
        let position = own.iter().copied().find(adds_to_it)?;
        Some(reduction(&code[position], ReductionKind::Sum, location >= Register::COUNT))
    };
    symbols.into_iter().filter_map(sum).collect()
}

fn of_the_rest(body: &mut Body) -> Vec<Reduction> {
    let Body { code, values, number, own, .. } = body;
    let mut partials = FxHashMap::<Value, Partial>::default();
    // Accumulators that something else reads.
    let mut observed = FxHashSet::default();
    let symbols = values.loops[*number].symbols.clone();
    let definitions = symbols.iter().map(|&symbol| values.definition(symbol));
    let working = definitions.filter(|it| !matches!(it.origin, Origin::Merge | Origin::Carried(_)));
    let worked_on: FxHashSet<Value> = working.flat_map(|it| it.inputs.iter().copied()).collect();
    for symbol in symbols {
        let (origin, address) = (values.definition(symbol).origin, values.definition(symbol).inputs.first().copied());
        // A slot that only saves a register across a call holds nothing at the start of an iteration.
        if matches!(origin, Origin::Carried(at) if at >= Register::COUNT) && !worked_on.contains(&symbol.into()) {
            continue;
        }
        let is_variable =
            |address| values.is_stored_in(*number, address) && values.change(address, *number) == Change::NONE;
        if matches!(origin, Origin::Carried(_)) || (origin == Origin::Load && address.is_some_and(is_variable)) {
            partials.insert(symbol.into(), Partial { accumulator: symbol, so_far: None });
            continue;
        }
        let definition = values.definition(symbol);
        let (position, it) = (definition.instruction, &code[definition.instruction]);
        let found: Vec<_> =
            definition.inputs.iter().filter_map(|input| Some((*input, *partials.get(input)?))).collect();
        let passes = origin == Origin::Merge
            || matches!(it.operation, Operation::ChangePrecision | Operation::Select | Operation::Move);
        let is_added =
            |input: Value| it.operation != Operation::MultiplyAdd || input == values.operands[position].chief;
        let next = |&(input, partial): &(Value, Partial)| match (kind(it), partial.so_far) {
            _ if origin == Origin::Load => None,
            _ if passes => Some(partial),
            (Some(kind), None) if is_added(input) => Some(Partial { so_far: Some((kind, position)), ..partial }),
            (Some(kind), Some((before, _))) if is_added(input) && kind == before => Some(partial),
            _ => None,
        };
        let continued = found.iter().filter_map(next).max_by_key(|partial| partial.so_far.is_some());
        // As in `x * (1 - x)`, which cannot be taken in parts.
        let meets_itself = |partial: &Partial| {
            let mut own = found.iter().filter(|(_, other)| other.accumulator == partial.accumulator);
            !passes
                && kind(it) != Some(ReductionKind::MinMax)
                && own.next().is_some_and(|one| own.any(|it| it.0 != one.0))
        };
        let continued = continued.filter(|partial| !meets_itself(partial));
        let accumulators = found.iter().map(|(_, partial)| partial.accumulator);
        observed.extend(accumulators.filter(|&it| continued.is_none_or(|continued| continued.accumulator != it)));
        partials.extend(continued.map(|partial| (symbol.into(), partial)));
    }

    let mut stored = FxHashSet::default();
    let mut ends = Vec::new();
    for &position in own.iter().filter(|&&position| code[position].stores()) {
        let operands = values.operands[position];
        let Some(&partial) = partials.get(&operands.chief) else { continue };
        if values.change(operands.address, *number) != Change::NONE {
            observed.insert(partial.accumulator);
        }
        let loaded = values.definition(partial.accumulator);
        let is_in_register = matches!(loaded.origin, Origin::Carried(at) if at < Register::COUNT);
        if !(is_in_register && values.slots.is_on_stack(code, position)) {
            stored.insert(partial.accumulator);
        }
        ends.extend((loaded.origin == Origin::Load && loaded.inputs[0] == operands.address).then_some(partial));
    }
    for symbol in values.carried(*number) {
        ends.extend(partials.get(&values.definition(symbol).inputs[1]).filter(|partial| partial.accumulator == symbol));
    }
    let reduction = |Partial { accumulator, so_far }| {
        let (kind, position) = so_far.filter(|_| !observed.contains(&accumulator))?;
        Some(reduction(&code[position], kind, stored.contains(&accumulator)))
    };
    ends.into_iter().filter_map(reduction).collect()
}
