//! Polynomials of symbols. Equal polynomials are equal [`Value`]s, so they compare and hash at no cost.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An address has a term or two for each dimension of its array. Larger polynomials are not followed.
const MOST_TERMS: usize = 24;
const HIGHEST_DEGREE: usize = 4;
/// Marks a position in [`Algebra::sums`], as against the number of a lone symbol.
const SUM: u32 = 1 << 31;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(NonZeroU32);

impl Symbol {
    pub(crate) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value {
    /// 0 for none.
    terms: u32,
    pub constant: i64,
}

impl Value {
    pub(crate) const ZERO: Self = Self::number(0);

    pub(crate) const fn number(constant: i64) -> Self {
        Self { terms: 0, constant }
    }

    pub(crate) fn as_number(self) -> Option<i64> {
        (self.terms == 0).then_some(self.constant)
    }

    pub(crate) fn as_symbol(self) -> Option<Symbol> {
        NonZeroU32::new(self.terms).filter(|_| self.terms < SUM && self.constant == 0).map(Symbol)
    }

    pub(crate) fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }

    pub(crate) fn without_constant(self) -> Self {
        Self { constant: 0, ..self }
    }
}

impl From<Symbol> for Value {
    fn from(symbol: Symbol) -> Self {
        Self { terms: symbol.0.get(), constant: 0 }
    }
}

/// A product of symbols, which are sorted, and a factor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term {
    symbols: [Option<Symbol>; HIGHEST_DEGREE],
    pub factor: i64,
}

impl Term {
    fn new(symbols: impl Iterator<Item = Symbol>, factor: i64) -> Option<Self> {
        let mut term = Self { symbols: [None; HIGHEST_DEGREE], factor };
        for (position, symbol) in symbols.enumerate() {
            *term.symbols.get_mut(position)? = Some(symbol);
        }
        term.symbols.sort_unstable_by_key(|&symbol| Reverse(symbol));
        Some(term)
    }

    pub(crate) fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.symbols.into_iter().flatten()
    }

    fn lone_symbol(self) -> Option<Symbol> {
        self.symbols[0].filter(|_| self.symbols[1].is_none())
    }
}

type Terms = SmallVec<[Term; 4]>;

/// Its operations give `None` where the result would be too large.
#[derive(Default)]
pub(crate) struct Algebra {
    sums: Vec<Terms>,
    positions: FxHashMap<Terms, u32>,
}

impl Algebra {
    pub(crate) fn terms(&self, value: Value) -> Terms {
        match value.without_constant().as_symbol() {
            Some(symbol) => Terms::from_slice(&[Term { symbols: [Some(symbol), None, None, None], factor: 1 }]),
            None if value.terms == 0 => Terms::new(),
            None => Terms::from_slice(&self.sums[(value.terms - SUM) as usize]),
        }
    }

    pub(crate) fn symbols(&self, value: Value) -> impl Iterator<Item = Symbol> + use<> {
        self.terms(value).into_iter().flat_map(Term::symbols)
    }

    /// The terms that have one symbol, with their factors.
    pub(crate) fn linear_terms(&self, value: Value) -> impl Iterator<Item = (Symbol, i64)> + use<> {
        self.terms(value).into_iter().filter_map(|term| Some((term.lone_symbol()?, term.factor)))
    }

    /// `plus + scaled * factor`.
    pub(crate) fn add_scaled(&mut self, plus: Value, scaled: Value, factor: i64) -> Option<Value> {
        let constant = plus.constant.wrapping_add(scaled.constant.wrapping_mul(factor));
        if scaled.terms == 0 || factor == 0 {
            return Some(Value { constant, ..plus });
        }
        if plus.terms == 0 && factor == 1 {
            return Some(Value { constant, ..scaled });
        }
        let mut terms = self.terms(plus);
        terms.extend(self.terms(scaled).iter().map(|term| Term { factor: term.factor.wrapping_mul(factor), ..*term }));
        self.sum(terms, constant)
    }

    /// `plus + left * right`.
    pub(crate) fn add_product(&mut self, plus: Value, left: Value, right: Value) -> Option<Value> {
        let sum = self.add_scaled(plus, left, right.constant)?;
        if right.terms == 0 {
            return Some(sum);
        }
        let sum = self.add_scaled(sum, right.without_constant(), left.constant)?;
        let mut terms = self.terms(sum);
        for one in self.terms(left) {
            for other in self.terms(right) {
                terms.push(Term::new(one.symbols().chain(other.symbols()), one.factor.wrapping_mul(other.factor))?);
            }
        }
        self.sum(terms, sum.constant)
    }

    /// Only where every factor divides evenly.
    pub(crate) fn divide(&mut self, value: Value, divisor: i64) -> Option<Value> {
        let exact = |number: i64| (number.checked_rem(divisor)? == 0).then(|| number / divisor);
        let terms = self
            .terms(value)
            .iter()
            .map(|term| Some(Term { factor: exact(term.factor)?, ..*term }))
            .collect::<Option<_>>();
        self.sum(terms?, exact(value.constant)?)
    }

    /// The numerator and denominator by which the terms of `value` are a multiple of those of `unit`.
    pub(crate) fn ratio(&self, value: Value, unit: Value) -> Option<(i64, i64)> {
        let (terms, units) = (self.terms(value), self.terms(unit));
        let (above, below) = (terms.first()?.factor, units.first()?.factor);
        let in_proportion = |(term, unit): (&Term, &Term)| {
            term.symbols == unit.symbols && term.factor.wrapping_mul(below) == unit.factor.wrapping_mul(above)
        };
        (terms.len() == units.len() && terms.iter().zip(&units).all(in_proportion)).then_some((above, below))
    }

    /// Adds `term` to `sum`, with some of its symbols replaced.
    pub(crate) fn add_term(
        &mut self,
        sum: Value,
        term: Term,
        replacement: impl Fn(Symbol) -> Option<Value>,
    ) -> Option<Value> {
        let mut product = Value::number(1);
        for symbol in term.symbols() {
            product = self.add_product(Value::ZERO, replacement(symbol).unwrap_or(symbol.into()), product)?;
        }
        self.add_scaled(sum, product, term.factor)
    }

    pub(crate) fn substitute(&mut self, value: Value, replacement: impl Fn(Symbol) -> Option<Value>) -> Option<Value> {
        if self.symbols(value).all(|symbol| replacement(symbol).is_none()) {
            return Some(value);
        }
        let terms = self.terms(value);
        terms.into_iter().try_fold(Value::number(value.constant), |sum, term| self.add_term(sum, term, &replacement))
    }

    fn sum(&mut self, mut terms: Terms, constant: i64) -> Option<Value> {
        terms.sort_unstable();
        terms.dedup_by(|next, term| {
            let alike = next.symbols == term.symbols;
            term.factor = term.factor.wrapping_add(if alike { next.factor } else { 0 });
            alike
        });
        terms.retain(|term| term.factor != 0);
        let terms = match terms[..] {
            [] => 0,
            [Term { symbols: [Some(symbol), None, ..], factor: 1 }] => symbol.0.get(),
            _ if terms.len() > MOST_TERMS => return None,
            _ => *self.positions.entry(terms).or_insert_with_key(|terms| {
                self.sums.push(Terms::from_slice(terms));
                SUM + self.sums.len() as u32 - 1
            }),
        };
        Some(Value { terms, constant })
    }
}
