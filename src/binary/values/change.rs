//! How a value moves from one iteration of a loop to the next.

use super::{Origin, Symbol, Value, Values};

/// A value that lies this many operations from what is known of it is taken to be irregular.
const DEEPEST_SEARCH: u32 = 100;
/// The factors by which compilers divide are far larger.
const LARGEST_INDEX_STEP: u64 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Change {
    /// By an amount that stays the same during the loop.
    By(Value),
    Irregular,
    /// It depends on loads from addresses that change.
    Indirect,
}

impl Change {
    pub(crate) const NONE: Self = Self::By(Value::ZERO);

    pub(crate) fn as_number(self) -> Option<i64> {
        if let Self::By(step) = self { step.as_number() } else { None }
    }

    /// Of an unknown function of something that changes thus.
    fn blurred(self) -> Self {
        if self == Self::NONE { self } else { self.max(Self::Irregular) }
    }
}

impl Values<'_> {
    /// The loops inside `looped` are taken at the same iteration before and after.
    pub(crate) fn change(&mut self, value: Value, looped: usize) -> Change {
        self.of_value(value, looped, DEEPEST_SEARCH)
    }

    fn of_value(&mut self, value: Value, looped: usize, depth: u32) -> Change {
        if let Some(symbol) = value.without_constant().as_symbol() {
            return self.of_symbol(symbol, looped, depth);
        }
        let mut total = Some(Value::ZERO);
        let mut worst = Change::NONE;
        for term in self.algebra.terms(value) {
            let mut moving = None;
            for symbol in term.symbols() {
                match self.of_symbol(symbol, looped, depth) {
                    Change::NONE => {}
                    Change::By(step) if moving.is_none() => moving = Some((symbol, step)),
                    change => worst = worst.max(change.blurred()),
                }
            }
            if let Some((moving, step)) = moving {
                total = total.and_then(|sum| self.algebra.add_term(sum, term, |it| (it == moving).then_some(step)));
            }
        }
        if worst == Change::NONE { total.map_or(Change::Irregular, Change::By) } else { worst }
    }

    fn of_symbol(&mut self, symbol: Symbol, looped: usize, depth: u32) -> Change {
        if !self.nest.contains(looped, self.definition(symbol).home) {
            return Change::NONE;
        }
        if let Some(&change) = self.changes.get(&(looped, symbol)) {
            return change;
        }
        let Some(depth) = depth.checked_sub(1) else { return Change::Irregular };
        // This is what a value finds if it depends on itself.
        self.changes.insert((looped, symbol), Change::Irregular);
        let change = self.by_definition(symbol, looped, depth);
        self.changes.insert((looped, symbol), change);
        change
    }

    fn by_definition(&mut self, symbol: Symbol, looped: usize, depth: u32) -> Change {
        let definition = self.definition(symbol);
        let (origin, home, inputs) = (definition.origin, definition.home.unwrap_or(looped), definition.inputs.clone());
        match origin {
            Origin::Entry => Change::NONE,
            Origin::Call => Change::Irregular,
            Origin::Carried(_) if home == looped => self.of_carried(symbol, inputs[1], looped, depth),
            Origin::Carried(_) => match self.of_symbol(symbol, home, depth) {
                Change::By(step) if self.of_value(step, looped, depth) == Change::NONE => {
                    self.of_value(inputs[0], looped, depth)
                }
                change => change.max(Change::Irregular),
            },
            Origin::Load => match self.of_value(inputs[0], looped, depth) {
                Change::NONE if self.is_stored_in(looped, inputs[0]) => Change::Irregular,
                Change::NONE => Change::NONE,
                _ => Change::Indirect,
            },
            Origin::Shifted(bits) => match self.of_value(inputs[0], looped, depth) {
                // Vector code multiplies an index in two halves, of which the upper one stays 0.
                Change::By(step)
                    if bits == 32 && step.as_number().is_some_and(|it| it.unsigned_abs() <= LARGEST_INDEX_STEP) =>
                {
                    Change::NONE
                }
                Change::By(step) => self.algebra.divide(step, 1 << bits.min(62)).map_or(Change::Irregular, Change::By),
                change => change,
            },
            Origin::Merge if self.is_reload(symbol, looped, depth) => Change::NONE,
            // Around inner loops, paths mostly differ in which version of a loop ran. In an innermost one they are choices.
            Origin::Merge => {
                let first = self.of_value(inputs[0], looped, depth);
                let is_choice = self.nest.loops[looped].children.is_empty();
                inputs.iter().fold(first, |all, &input| match self.of_value(input, looped, depth) {
                    change if change == all && !is_choice => all,
                    change => all.max(change).max(Change::Irregular),
                })
            }
            Origin::Computed => {
                inputs.iter().map(|&it| self.of_value(it, looped, depth).blurred()).max().unwrap_or(Change::NONE)
            }
        }
    }

    /// Whether only some paths load a variable again, as they must after a store or a call that might have changed it.
    fn is_reload(&mut self, merge: Symbol, looped: usize, depth: u32) -> bool {
        let is_kept = |input: &Value| {
            let definition = input.as_symbol().map(|symbol| self.definition(symbol));
            definition.is_some_and(|it| matches!(it.origin, Origin::Carried(_)) && it.inputs[1] == merge.into())
        };
        let mut others = self.definition(merge).inputs.iter().copied().filter(|input| !is_kept(input));
        let Some(loaded) = others.next().filter(|&first| others.all(|other| other == first)) else { return false };
        loaded.as_symbol().is_some_and(|symbol| self.definition(symbol).origin == Origin::Load)
            && self.of_value(loaded, looped, depth) == Change::NONE
    }

    fn of_carried(&mut self, symbol: Symbol, next: Value, looped: usize, depth: u32) -> Change {
        if self.algebra.symbols(next).all(|it| it != symbol) {
            // It is a copy of another value, one iteration late.
            return self.of_value(next, looped, depth);
        }
        let Some(step) = self.algebra.add_scaled(next, symbol.into(), -1) else { return Change::Irregular };
        match self.of_value(step, looped, depth) {
            Change::NONE => Change::By(step),
            change => change.blurred(),
        }
    }
}
