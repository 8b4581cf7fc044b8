//! Works out what registers and slots of the stack hold, as polynomials of symbols, and how that moves with each loop.
//!
//! A symbol stands for a value that is not followed further: an argument, a load, or what a loop carries from one
//! iteration to the next. `a[i * n + j]` thus becomes `a + 8 * i * n + 8 * j`, whose step is 8 in the loop that
//! carries `j` and `8 * n` in the one that carries `i`.

mod algebra;
mod change;
mod evaluate;
mod execute;
mod slots;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use self::algebra::{Algebra, Symbol, Value};
pub(crate) use self::change::Change;
pub(crate) use self::slots::Slots;
use super::flow::Nest;
use super::register::Registers;

/// Registers by their index, and then the slots.
type State = Vec<Value>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It was there when the function began.
    Entry,
    /// What a loop finds at its header in this location. Its inputs: the value at first, and after an iteration.
    Carried(usize),
    /// One of its inputs, by the path that was taken.
    Merge,
    /// Its input is the address.
    Load,
    /// Its input, shifted right.
    Shifted(u8),
    /// Some function of its inputs.
    Computed,
    Call,
}

pub(crate) struct Definition {
    pub origin: Origin,
    /// The innermost loop that it is made in.
    pub home: Option<usize>,
    /// The position of the instruction that makes it, or before which it is made.
    pub instruction: usize,
    pub inputs: SmallVec<[Value; 2]>,
}

/// What one instruction works with.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    pub address: Value,
    /// What a branch tests, a division divides by, a multiply-add adds, or a store stores.
    /// A comparison has the difference of its operands here.
    pub chief: Value,
}

#[derive(Default)]
pub(crate) struct LoopValues {
    /// The symbols that its own blocks make, in order.
    pub symbols: Vec<Symbol>,
    /// The general registers and slots that it leaves alone, with what they hold.
    pub kept: Vec<(usize, Value)>,
    /// The registers that it reads, also in the loops inside it.
    pub reads: Registers,
}

pub(crate) struct Values<'a> {
    nest: &'a Nest,
    pub algebra: Algebra,
    pub slots: Slots,
    definitions: Vec<Definition>,
    /// For each instruction.
    pub operands: Vec<Operands>,
    pub loops: Vec<LoopValues>,
    /// The addresses that each loop stores to.
    stored: FxHashSet<(usize, Value)>,
    changes: FxHashMap<(usize, Symbol), Change>,
}

impl Values<'_> {
    pub(crate) fn definition(&self, symbol: Symbol) -> &Definition {
        &self.definitions[symbol.index()]
    }

    pub(crate) fn carried(&self, looped: usize) -> Vec<Symbol> {
        let is_carried = |&symbol: &Symbol| matches!(self.definition(symbol).origin, Origin::Carried(_));
        self.loops[looped].symbols.iter().copied().take_while(is_carried).collect()
    }

    pub(crate) fn is_stored_in(&self, looped: usize, address: Value) -> bool {
        self.stored.contains(&(looped, address))
    }

    /// What `value` is in the first iteration of a loop.
    pub(crate) fn at_start(&mut self, value: Value, looped: usize) -> Value {
        let first = |symbol: Symbol| {
            let definition = &self.definitions[symbol.index()];
            match definition.origin {
                // A loop around this one saves and restores it.
                Origin::Carried(_) if definition.inputs[0] == definition.inputs[1] => Some(definition.inputs[0]),
                _ if definition.home != Some(looped) => None,
                Origin::Carried(_) => Some(definition.inputs[0]),
                // The upper half of an index.
                Origin::Shifted(32) => Some(Value::ZERO),
                _ => None,
            }
        };
        self.algebra.substitute(value, first).unwrap_or(value)
    }

    /// The symbols that are added to or taken from `value` unscaled, with that sign, when all loops are at their start.
    /// The pointer that an address comes from is among them.
    pub(crate) fn roots(&mut self, mut value: Value) -> SmallVec<[(Symbol, i64); 4]> {
        const FURTHEST: usize = 8;
        for _ in 0..FURTHEST {
            let first = |symbol: Symbol| {
                let definition = &self.definitions[symbol.index()];
                matches!(definition.origin, Origin::Carried(_) | Origin::Merge).then(|| definition.inputs[0])
            };
            match self.algebra.substitute(value, first) {
                Some(earlier) if earlier != value => value = earlier,
                _ => break,
            }
        }
        self.algebra.linear_terms(value).filter(|(_, factor)| matches!(factor, 1 | -1)).collect()
    }

    fn define(&mut self, definition: Definition) -> Value {
        let symbol = Symbol::new(self.definitions.len());
        if let Some(home) = definition.home {
            self.loops[home].symbols.push(symbol);
        }
        self.definitions.push(definition);
        symbol.into()
    }
}
