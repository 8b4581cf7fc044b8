//! Whether an expression is an integer, a float or a double, as far as the declarations show.

use super::construct::{Construct, SyntaxKind, words};
use super::parsed::ParsedSource;
use super::reference::is_math;

/// How many names are followed to their definitions.
const MOST_STEPS: usize = 6;

/// In the order in which they widen an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NumberType {
    Integer,
    Single,
    Double,
}

impl ParsedSource {
    pub(crate) fn type_of(&self, it: &Construct) -> Option<NumberType> {
        self.type_within(it, MOST_STEPS)
    }

    pub(crate) fn type_of_variable(&self, name: &str, at: usize) -> Option<NumberType> {
        self.type_of_name(name, at, MOST_STEPS)
    }

    fn type_within(&self, it: &Construct, steps: usize) -> Option<NumberType> {
        let widest = |parts: &[Construct]| {
            let types: Vec<_> = parts.iter().map(|it| self.type_within(it, steps)).collect();
            let widest = types.iter().copied().max().flatten();
            widest.filter(|&widest| widest == NumberType::Double || !types.contains(&None))
        };
        match (&it.form, it.word.as_str()) {
            (SyntaxKind::Number, word) => Some(self.type_of_literal(word)),
            (SyntaxKind::Cast, word) => self.type_named(word, it.span.start, steps),
            (SyntaxKind::Group, _)
            | (SyntaxKind::Unary, "-" | "+")
            | (SyntaxKind::Binary, "+" | "-" | "*" | "/" | "**") => widest(&it.parts),
            (SyntaxKind::Index, _) => self.type_within(&it.parts[0], steps),
            (SyntaxKind::Call, _) if self.reference(it).is_some() => self.type_within(&it.parts[0], steps),
            (SyntaxKind::Call, "int" | "nint" | "size" | "floor" | "ceiling" | "kind") => Some(NumberType::Integer),
            (SyntaxKind::Call, "dble") => Some(NumberType::Double),
            (SyntaxKind::Call, word) if is_math(word) => widest(&it.parts[1..]).filter(|&it| it != NumberType::Integer),
            (SyntaxKind::Name | SyntaxKind::Member | SyntaxKind::Declare(_), name) => {
                self.type_of_name(name, it.span.start, steps)
            }
            _ => None,
        }
    }

    fn type_of_literal(&self, literal: &str) -> NumberType {
        let literal = literal.to_ascii_lowercase();
        let (digits, kind) = literal.split_once('_').unwrap_or((&literal, ""));
        match self.is_fortran() {
            _ if literal.starts_with("0x") || !digits.contains(['.', 'e', 'd']) => NumberType::Integer,
            true if !digits.contains('d') && matches!(kind, "" | "4" | "sp" | "real32") => NumberType::Single,
            false if literal.ends_with('f') => NumberType::Single,
            _ => NumberType::Double,
        }
    }

    fn type_of_name(&self, name: &str, at: usize, steps: usize) -> Option<NumberType> {
        let steps = steps.checked_sub(1)?;
        let has_type = |it: &&Construct| {
            it.variable().is_some_and(|it| !it.type_name.starts_with("dimension") && !it.type_name.is_empty())
        };
        if let Some(declared) = self.declarations(name, at).find(has_type) {
            return match declared.variable()?.type_name.as_str() {
                type_name if words(type_name).any(|it| it == "auto") => {
                    self.type_within(declared.parts.first()?, steps)
                }
                type_name => self.type_named(type_name, declared.span.start.saturating_sub(1), steps),
            };
        }
        match self.macro_named(name).map(|(_, body)| body.trim_matches([' ', '(', ')', '-'])) {
            Some(body) if body.trim_end_matches(['f', 'F']).parse::<f64>().is_ok() => Some(self.type_of_literal(body)),
            Some(body) => self.type_named(body, at, steps).filter(|_| !body.contains(['*', '/', '+', '-'])),
            None if self.is_fortran() => self.implicit_type(name),
            None => name.starts_with("M_").then_some(NumberType::Double),
        }
    }

    fn type_named(&self, type_name: &str, at: usize, steps: usize) -> Option<NumberType> {
        let all: Vec<&str> =
            words(type_name.split(", ").next().filter(|_| self.is_fortran()).unwrap_or(type_name)).collect();
        let has = |names: &str| all.iter().any(|word| words(names).any(|it| it == *word));
        match self.is_fortran() {
            _ if has("complex _Complex") => None,
            _ if has("double doubleprecision") => Some(NumberType::Double),
            _ if has("float") => Some(NumberType::Single),
            _ if has("int integer long short unsigned char size_t ptrdiff_t int32_t int64_t uint32_t uint64_t") => {
                Some(NumberType::Integer)
            }
            true if has("real") && (all.len() == 1 || has("4 sp real32")) => Some(NumberType::Single),
            true => has("real").then_some(NumberType::Double),
            false => all.iter().rev().find_map(|word| self.type_of_name(word, at, steps)),
        }
    }

    /// Only where the text says how undeclared names are typed, since a module may declare them.
    fn implicit_type(&self, name: &str) -> Option<NumberType> {
        let text = self.text.to_ascii_lowercase();
        let rule = text.lines().find_map(|line| line.trim_start().strip_prefix("implicit"))?;
        let real = self.type_named(rule.split_once("(a").map(|(type_name, _)| type_name)?, 0, 0)?;
        Some(if name.starts_with(|first| ('i'..='n').contains(&first)) { NumberType::Integer } else { real })
    }

    /// The value of a literal, of a named constant, or of arithmetic on those.
    pub(crate) fn value_of(&self, it: &Construct) -> Option<f64> {
        self.value_within(it, MOST_STEPS)
    }

    fn value_within(&self, it: &Construct, steps: usize) -> Option<f64> {
        let it = it.bare();
        let part = |position: usize| self.value_within(&it.parts[position], steps);
        let literal = |text: &str| {
            let digits = text.split('_').next()?.trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L']);
            digits.replace('d', "e").parse::<f64>().ok()
        };
        match (&it.form, it.word.as_str()) {
            (SyntaxKind::Number, word) => literal(word),
            (SyntaxKind::Unary, "-") => Some(-part(0)?),
            (SyntaxKind::Binary, "+") => Some(part(0)? + part(1)?),
            (SyntaxKind::Binary, "-") => Some(part(0)? - part(1)?),
            (SyntaxKind::Binary, "*") => Some(part(0)? * part(1)?),
            (SyntaxKind::Binary, "/") if self.type_of(it) > Some(NumberType::Integer) => Some(part(0)? / part(1)?),
            (SyntaxKind::Name, name) => match self.declarations(name, it.span.start).next() {
                Some(declared) => {
                    let is_constant = |it: &str| ["const", "constexpr", "parameter"].contains(&it);
                    let value = declared
                        .parts
                        .first()
                        .filter(|_| declared.variable().is_some_and(|it| words(&it.type_name).any(is_constant)))?;
                    self.value_within(value, steps.checked_sub(1)?)
                }
                None => literal(self.macro_named(name)?.1.trim_matches([' ', '(', ')'])),
            },
            _ => None,
        }
    }
}
