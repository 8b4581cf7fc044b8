//! What one instruction does to the values in registers and slots.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Definition, Operands, Origin, State, Value, Values};
use crate::binary::image::Image;
use crate::binary::instruction::{Effect, Flow, Instruction, Source, Target};
use crate::binary::register::{Register, Registers};

/// Where functions return their results, on either architecture.
const RESULTS: Registers = (Registers::NONE.with(Register::general(0)).with(Register::general(1)))
    .with(Register::general(2))
    .with(Register::vector(0))
    .with(Register::vector(1));

/// After a call, a compiler reads only the results and what it knows the callee to keep.
pub(crate) fn changed_registers(it: &Instruction) -> Registers {
    if matches!(it.flow, Flow::Call(_)) { it.writes & RESULTS } else { it.writes }
}

pub(crate) struct Interpreter<'m, 'a> {
    pub values: &'m mut Values<'a>,
    pub state: &'m mut State,
    /// What each loop has loaded, by address. Unoptimized code loads the same pointer for every use.
    pub loads: &'m mut FxHashMap<(Option<usize>, Value), Value>,
    pub code: &'m [Instruction],
    pub home: Option<usize>,
}

impl Interpreter<'_, '_> {
    pub(crate) fn execute(&mut self, position: usize, image: &impl Image) {
        let it = &self.code[position];
        if it.memory.is_some() {
            self.values.operands[position].address = self.address(position);
        }
        let mut results = SmallVec::<[(Target, Value); 3]>::new();
        let mut compared = None;
        for effect in it.effects.iter().flatten() {
            match *effect {
                Effect::Set { to, left, right, plus, offset } => {
                    let [left, right, plus] = [left, right, plus].map(|source| self.read(source, position, image));
                    results.push((to, self.add_product(plus, left, right, position).plus(offset)));
                }
                Effect::ShiftRight { to, from, bits } => {
                    let from = self.state[from.index()];
                    let exact = self.values.algebra.divide(from, 1 << bits.min(62));
                    let value = exact.unwrap_or_else(|| self.define(Origin::Shifted(bits), smallvec![from], position));
                    results.push((Target::Register(to), value));
                }
                Effect::Compare(left, right) => {
                    let [left, right] = [left, right].map(|source| self.read(source, position, image));
                    compared = Some(self.add_product(left, right, Value::number(-1), position));
                }
            }
        }
        let chief = match it.addend.or(it.divisor) {
            Some(Target::Register(register)) => Some(self.state[register.index()]),
            Some(Target::Memory(offset)) => Some(self.read(Source::Memory(offset), position, image)),
            None => compared.or_else(|| results.iter().find(|it| it.0 == Target::Memory(0)).map(|it| it.1)),
        };
        let chief = chief.or_else(|| it.reads.iter().next().map(|register| self.state[register.index()]));
        self.values.operands[position].chief = chief.unwrap_or_default();
        if it.writes.contains(Register::FLAGS) {
            results
                .extend(compared.or(results.first().map(|it| it.1)).map(|it| (Target::Register(Register::FLAGS), it)));
        }
        self.write(&results, position, image);
    }

    fn write(&mut self, results: &[(Target, Value)], position: usize, image: &impl Image) {
        let it = &self.code[position];
        let mut known = SmallVec::<[(usize, Value); 4]>::new();
        for &(target, value) in results {
            known.extend(match target {
                Target::Register(register) => Some((register.index(), value)),
                Target::Memory(offset) => self.values.slots.at(self.code, position, offset).map(|slot| (slot, value)),
            });
        }
        let mut others: SmallVec<[usize; 8]> = changed_registers(it).iter().map(Register::index).collect();
        if it.stores() {
            others.extend(self.values.slots.written(self.code, position));
            let Operands { address, .. } = self.values.operands[position];
            let Values { nest, stored, .. } = &mut *self.values;
            nest.outwards(self.home).take_while(|&looped| stored.insert((looped, address))).count();
        }
        others.retain(|location| known.iter().all(|it| it.0 != *location));
        if !others.is_empty() {
            let origin = if matches!(it.flow, Flow::Call(_)) { Origin::Call } else { Origin::Computed };
            // Outside loops nothing changes, so what a value came from does not matter.
            let mut inputs = SmallVec::new();
            if self.home.is_some() && origin == Origin::Computed {
                inputs.extend(it.reads.iter().map(|register| self.state[register.index()]));
                inputs.extend(it.loads().then(|| self.read(Source::Memory(0), position, image)));
            }
            for location in others {
                self.state[location] = self.define(origin, inputs.clone(), position);
            }
        }
        known.into_iter().for_each(|(location, value)| self.state[location] = value);
    }

    fn address(&mut self, position: usize) -> Value {
        let Some(access) = self.code[position].memory else { return Value::ZERO };
        let [base, index] = [access.base, access.index].map(|it| it.map_or(Value::ZERO, |it| self.state[it.index()]));
        self.add_product(base, index, Value::number(access.scale.into()), position).plus(access.offset)
    }

    fn read(&mut self, source: Source, position: usize, image: &impl Image) -> Value {
        match source {
            Source::Constant(number) => Value::number(number),
            Source::Register(register) => self.state[register.index()],
            Source::Memory(offset) => self.load(offset, position, image),
        }
    }

    fn load(&mut self, offset: u8, position: usize, image: &impl Image) -> Value {
        if let Some(slot) = self.values.slots.at(self.code, position, offset) {
            return self.state[slot];
        }
        let address = self.values.operands[position].address.plus(offset.into());
        if let Some(lane) = first_lane(&self.code[position], address, image) {
            return Value::number(lane);
        }
        if let Some(&loaded) = self.loads.get(&(self.home, address)) {
            return loaded;
        }
        let loaded = self.define(Origin::Load, smallvec![address], position);
        self.loads.insert((self.home, address), loaded);
        loaded
    }

    fn add_product(&mut self, plus: Value, left: Value, right: Value, position: usize) -> Value {
        let sum = self.values.algebra.add_product(plus, left, right);
        sum.unwrap_or_else(|| self.define(Origin::Computed, smallvec![plus, left, right], position))
    }

    fn define(&mut self, origin: Origin, inputs: SmallVec<[Value; 2]>, instruction: usize) -> Value {
        self.values.define(Definition { origin, home: self.home, instruction, inputs })
    }
}

/// Of a constant vector of integers, such as the step of a gather's indices.
fn first_lane(it: &Instruction, address: Value, image: &impl Image) -> Option<i64> {
    let address = address.as_number().filter(|_| it.is_vector() && !it.data.float)?;
    Some(i32::from_le_bytes(*image.constants(address as u64)?.first_chunk()?).into())
}
