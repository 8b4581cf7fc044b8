//! Goes through the blocks once, in order. A loop's header gets a new symbol for all that the loop writes.

use smallvec::{SmallVec, smallvec};

use super::execute::{Interpreter, changed_registers};
use super::{Definition, LoopValues, Operands, Origin, Slots, State, Symbol, Value, Values};
use crate::binary::flow::{Graph, Nest};
use crate::binary::image::Image;
use crate::binary::instruction::{Condition, Flow, Instruction};
use crate::binary::register::{Register, Registers};

/// What a loop writes, also in the loops inside it.
#[derive(Clone, Default)]
struct Written {
    registers: Registers,
    /// Also those that a callee may change.
    clobbered: Registers,
    slots: Vec<usize>,
}

/// The locations that a loop carries, and what each of its jumps back to the header leaves in them.
#[derive(Clone, Default)]
struct Carried {
    symbols: Vec<(usize, Value)>,
    ends: Vec<State>,
}

impl<'a> Values<'a> {
    pub(crate) fn new(code: &[Instruction], graph: &Graph, nest: &'a Nest, image: &impl Image) -> Self {
        let mut values = Self {
            nest,
            algebra: Default::default(),
            slots: Slots::new(code, graph, nest),
            definitions: Vec::with_capacity(code.len()),
            operands: vec![Operands::default(); code.len()],
            loops: nest.loops.iter().map(|_| LoopValues::default()).collect(),
            stored: Default::default(),
            changes: Default::default(),
        };
        let written = values.written(code, graph);
        let entry = |_| Definition { origin: Origin::Entry, home: None, instruction: 0, inputs: smallvec![] };
        let entry: State = (0..values.slots.locations()).map(entry).map(|it| values.define(it)).collect();
        let mut carried = vec![Carried::default(); nest.loops.len()];
        let mut arriving = vec![SmallVec::<[State; 2]>::new(); graph.blocks.len()];
        let leads_to_loop = leads_to_loop(graph, nest);
        let mut loads = Default::default();

        for (number, block) in graph.blocks.iter().enumerate().filter(|(number, _)| leads_to_loop[*number]) {
            let (home, first) = (nest.home[number], block.instructions.start);
            let states = std::mem::take(&mut arriving[number]).into_vec();
            let mut state = values
                .merge(states, home.and_then(|it| around(nest, it, number)), first)
                .unwrap_or_else(|| entry.clone());
            if let Some(looped) = nest.headed_by(number) {
                carried[looped].symbols = values.enter(looped, &written[looped], &mut state, first);
            }
            let mut machine = Interpreter { values: &mut values, state: &mut state, loads: &mut loads, code, home };
            block.instructions.clone().for_each(|position| machine.execute(position, image));

            let mut onward = SmallVec::<[usize; 2]>::new();
            for next in block.successors().filter(|&next| leads_to_loop[next]) {
                match nest.headed_by(next) {
                    Some(looped) if next <= number => {
                        let end = carried[looped].symbols.iter().map(|&(location, _)| state[location]).collect();
                        carried[looped].ends.push(end);
                    }
                    // A loop is taken to start at its header, whatever other entries it has.
                    _ if nest.home[next]
                        .and_then(|it| around(nest, it, next))
                        .is_some_and(|it| !nest.contains(it, home)) => {}
                    _ => onward.push(next),
                }
            }
            for (&next, mut state) in onward.iter().zip(std::iter::repeat_n(state, onward.len())) {
                let leaves = home.filter(|&it| !nest.contains(it, nest.home[next]));
                if let Some(looped) = leaves
                    .filter(|_| is_taken_when_equal(&code[block.last()], &code[graph.blocks[next].instructions.start]))
                {
                    values.leave(looped, values.operands[block.last()].chief, &carried[looped], &mut state);
                }
                arriving[next].push(state);
            }
        }
        carried.into_iter().enumerate().for_each(|(looped, carried)| values.close(looped, carried));
        values
    }

    fn written(&mut self, code: &[Instruction], graph: &Graph) -> Vec<Written> {
        let mut all = vec![Written::default(); self.loops.len()];
        for (number, looped) in self.nest.loops.iter().enumerate().rev() {
            let (mut written, mut reads) = (std::mem::take(&mut all[number]), self.loops[number].reads);
            for position in looped.blocks.iter().flat_map(|&block| graph.blocks[block].instructions.clone()) {
                written.registers |= changed_registers(&code[position]);
                written.clobbered |= code[position].writes;
                written.slots.extend(self.slots.written(code, position));
                reads |= code[position].reads | code[position].address_registers();
            }
            written.slots.sort_unstable();
            written.slots.dedup();
            if let Some(parent) = looped.parent {
                all[parent].registers |= written.registers;
                all[parent].clobbered |= written.clobbered;
                all[parent].slots.extend(&written.slots);
                self.loops[parent].reads |= reads;
            }
            (all[number], self.loops[number].reads) = (written, reads);
        }
        all
    }

    fn merge(&mut self, mut states: Vec<State>, home: Option<usize>, instruction: usize) -> Option<State> {
        let mut merged = states.pop()?;
        for (location, value) in merged.iter_mut().enumerate().filter(|_| !states.is_empty()) {
            if states.iter().any(|state| state[location] != *value) {
                let mut inputs: SmallVec<_> = states.iter().map(|state| state[location]).chain([*value]).collect();
                inputs.dedup();
                *value = self.define(Definition { origin: Origin::Merge, home, instruction, inputs });
            }
        }
        Some(merged)
    }

    fn enter(
        &mut self,
        looped: usize,
        written: &Written,
        state: &mut State,
        instruction: usize,
    ) -> Vec<(usize, Value)> {
        let registers = (Registers::GENERAL - written.clobbered).iter().map(Register::index);
        let slots = (Register::COUNT..state.len()).filter(|slot| written.slots.binary_search(slot).is_err());
        self.loops[looped].kept = registers.chain(slots).map(|location| (location, state[location])).collect();
        let carry = |location: usize| {
            let (origin, inputs) = (Origin::Carried(location), smallvec![state[location]; 2]);
            state[location] = self.define(Definition { origin, home: Some(looped), instruction, inputs });
            (location, state[location])
        };
        written.registers.iter().map(Register::index).chain(written.slots.iter().copied()).map(carry).collect()
    }

    /// A loop that ends when its counter equals a bound leaves that bound in the counter.
    fn leave(&mut self, looped: usize, tested: Value, carried: &Carried, state: &mut State) {
        let is_counter = |&(symbol, factor): &(Symbol, i64)| {
            let definition = self.definition(symbol);
            matches!((definition.origin, factor), (Origin::Carried(_), 1 | -1)) && definition.home == Some(looped)
        };
        let Some((counter, factor)) = self.algebra.linear_terms(tested).find(is_counter) else { return };
        let Some(last) = self.algebra.add_scaled(counter.into(), tested, -factor) else { return };
        for &(location, _) in &carried.symbols {
            let value = self.algebra.substitute(state[location], |symbol| (symbol == counter).then_some(last));
            state[location] = value.unwrap_or(state[location]);
        }
    }

    fn close(&mut self, looped: usize, carried: Carried) {
        let Some(first) = carried.symbols.first().and_then(|(_, value)| value.as_symbol()) else { return };
        let ends = self.merge(carried.ends, Some(looped), self.definition(first).instruction).unwrap_or_default();
        for (definition, end) in self.definitions[first.index()..].iter_mut().zip(ends) {
            definition.inputs[1] = end;
        }
    }
}

/// The loop in which control arrives at a block of `home`: at a header, that is still the loop around.
fn around(nest: &Nest, home: usize, block: usize) -> Option<usize> {
    if nest.loops[home].header() == block { nest.loops[home].parent } else { Some(home) }
}

fn is_taken_when_equal(branch: &Instruction, next: &Instruction) -> bool {
    match branch.flow {
        Flow::Branch(target, Condition::Equal) => target == next.address,
        Flow::Branch(target, Condition::NotEqual) => target != next.address,
        _ => false,
    }
}

fn leads_to_loop(graph: &Graph, nest: &Nest) -> Vec<bool> {
    let mut leads = vec![false; graph.blocks.len()];
    for (number, block) in graph.blocks.iter().enumerate().rev() {
        leads[number] = nest.home[number].is_some() || block.successors().any(|next| leads[next]);
    }
    leads
}
