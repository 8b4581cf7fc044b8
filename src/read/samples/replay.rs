//! Works a loop's integer arithmetic forward from a sample's registers, to see where it will load, store and stop.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::state::State;
use crate::binary::instruction::{Effect, Flow, Instruction, Source, Target};
use crate::binary::register::Register;

/// A number, worked out twice. What the sample does not tell is guessed differently each time, so a result on which
/// both agree rests on no guess. That holds for the distance between two addresses from one unknown base, too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value([i64; 2]);

impl Value {
    fn exactly(number: i64) -> Self {
        Self([number; 2])
    }

    pub(crate) fn known(self) -> Option<i64> {
        (self.0[0] == self.0[1]).then_some(self.0[0])
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.with(other, i64::wrapping_sub)
    }

    fn plus(self, other: Self) -> Self {
        self.with(other, i64::wrapping_add)
    }

    fn with(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        Self([0, 1].map(|side| operation(self.0[side], other.0[side])))
    }

    /// Unknown, but the same whenever it is made of the same two values.
    fn guess(self, other: Self) -> Self {
        let hash = |side: usize| {
            xxh3_64_with_seed(&self.0[side].to_le_bytes(), (other.0[side] as u64).wrapping_mul(2) + side as u64)
        };
        Self([hash(0) as i64, hash(1) as i64])
    }
}

/// What the first two visits of an instruction saw.
pub(crate) type Visits = HashMap<u64, Vec<Value>>;

#[derive(Debug, Default)]
pub(crate) struct Replay {
    /// The address of each access to memory.
    pub accesses: Visits,
    /// For each branch that can leave the loop, the difference that it tests.
    pub exits: Visits,
}

/// `body` holds the loop's instructions in order of address. `choices` decides the branches that stay in the loop.
pub(crate) fn replay(body: &[Instruction], address: u64, state: &State, choices: u64) -> Replay {
    let find = |address| body.binary_search_by_key(&address, |instruction| instruction.address).ok();
    let (mut machine, mut replay) = (Replayer::new(state), Replay::default());
    let Some(start) = find(address) else { return replay };
    // A sample tends to fall just after a load, whose index is then still in its register.
    let before = body[..start].last().filter(|before| before.end() == address && before.flow == Flow::Next);
    let before = before.filter(|before| !before.writes.overlaps(before.address_registers()));
    let last_access = before.and_then(|before| Some((before.address, machine.address(before)?)));
    let mut next = Some(start);
    for _ in 0..3 * body.len() {
        let Some(instruction) = next.map(|position| &body[position]) else { break };
        let visit = |visits: &mut Visits, value| {
            let seen = visits.entry(instruction.address).or_default();
            seen.extend((seen.len() < 2).then_some(value));
        };
        machine.address(instruction).into_iter().for_each(|address| visit(&mut replay.accesses, address));
        let test = machine.run(instruction);
        next = match instruction.flow {
            Flow::Next | Flow::Call(_) => find(instruction.end()),
            Flow::Jump(target) => find(target),
            Flow::Branch(target, _) => match (find(target), find(instruction.end())) {
                (Some(taken), Some(_)) if xxh3_64_with_seed(&choices.to_le_bytes(), instruction.address) & 1 == 0 => {
                    Some(taken)
                }
                (Some(_), Some(passed)) => Some(passed),
                (taken, passed) => {
                    visit(&mut replay.exits, test);
                    taken.or(passed)
                }
            },
            Flow::IndirectJump | Flow::Stop => None,
        };
    }
    if let Some((instruction, address)) = last_access {
        let seen = replay.accesses.entry(instruction).or_default();
        if seen.first().is_none_or(|next| next.known().is_none()) && address.known().is_some() {
            *seen = vec![address];
        }
    }
    replay
}

struct Replayer<'a> {
    state: &'a State<'a>,
    registers: [Value; Register::COUNT],
    stored: HashMap<Value, Value>,
    calls: i64,
}

/// Writing the lower half of a register clears the upper, so a small negative `int` looks like a large number.
pub(crate) fn signed(register: u64) -> i64 {
    if register >> 28 == 0xf { (register as i32).into() } else { register as i64 }
}

impl<'a> Replayer<'a> {
    fn new(state: &'a State) -> Self {
        let initial = |index: usize| match state.registers.get(index) {
            Some(&value) => Value::exactly(signed(value)),
            None => Value::exactly(index as i64).guess(Value::exactly(-1)),
        };
        Self { state, registers: std::array::from_fn(initial), stored: HashMap::new(), calls: 0 }
    }

    fn address(&self, instruction: &Instruction) -> Option<Value> {
        let access = instruction.memory?;
        let [base, index] =
            [access.base, access.index].map(|it| it.map_or(Value::exactly(0), |it| self.registers[it.index()]));
        Some(
            base.plus(index.with(Value::exactly(access.scale.into()), i64::wrapping_mul))
                .plus(Value::exactly(access.offset)),
        )
    }

    fn load(&self, address: Value, bytes: u8) -> Value {
        let sampled = address.known().and_then(|address| match bytes {
            4 => self.state.read(address as u64).map(|bytes| i32::from_le_bytes(bytes).into()),
            8 => self.state.read(address as u64).map(i64::from_le_bytes),
            _ => None,
        });
        self.stored
            .get(&address)
            .copied()
            .or(sampled.map(Value::exactly))
            .unwrap_or_else(|| address.guess(Value::exactly(0)))
    }

    /// Gives what a branch here would test.
    fn run(&mut self, instruction: &Instruction) -> Value {
        let address = self.address(instruction).unwrap_or(Value::exactly(0));
        let at = |offset: u8| address.plus(Value::exactly(offset.into()));
        let read = |source| match source {
            Source::Constant(number) => Value::exactly(number),
            Source::Register(register) => self.registers[register.index()],
            Source::Memory(offset) => self.load(at(offset), instruction.memory.map_or(0, |access| access.element)),
        };
        let results = instruction.effects.map(|effect| {
            Some(match effect? {
                Effect::Set { to, left, right, plus, offset } => {
                    (to, read(left).with(read(right), i64::wrapping_mul).plus(read(plus)).plus(Value::exactly(offset)))
                }
                Effect::ShiftRight { to, from, bits } => {
                    let shift = |number: i64, _| number.wrapping_shr(bits.into());
                    (Target::Register(to), read(Source::Register(from)).with(address, shift))
                }
                Effect::Compare(left, right) => (Target::Register(Register::FLAGS), read(left).minus(read(right))),
            })
        });
        let inputs =
            instruction.reads.iter().map(Source::Register).chain(instruction.loads().then_some(Source::Memory(0)));
        let unknown = inputs.map(read).fold(Value::exactly(instruction.address as i64), Value::guess);
        let is_call = matches!(instruction.flow, Flow::Call(_));
        self.calls += i64::from(is_call);
        let unknown = unknown.guess(Value::exactly(if is_call { self.calls } else { 0 }));
        for register in instruction.writes.iter().filter(|&register| !is_call || register != Register::STACK) {
            let sum = results[0].filter(|_| register == Register::FLAGS).map(|(_, sum)| sum);
            self.registers[register.index()] = sum.unwrap_or(unknown.guess(Value::exactly(register.index() as i64)));
        }
        if instruction.stores() {
            self.stored.insert(address, unknown);
        }
        for (target, value) in results.into_iter().flatten() {
            match target {
                Target::Register(register) => self.registers[register.index()] = value,
                Target::Memory(offset) => _ = self.stored.insert(at(offset), value),
            }
        }
        self.registers[Register::FLAGS.index()]
    }
}
