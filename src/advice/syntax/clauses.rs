//! The OpenMP clauses that a loop needs.

use std::collections::BTreeMap;
use std::fmt;

use super::construct::{Construct, SyntaxKind};
use super::parsed::ParsedSource;
use super::uses::Uses;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Clauses {
    pub private: Vec<String>,
    /// Work arrays, whose elements outside the part that each iteration fills must keep their values.
    pub first_private: Vec<String>,
    pub last_private: Vec<String>,
    /// The variables of each operator.
    pub reductions: BTreeMap<&'static str, Vec<String>>,
}

impl Clauses {
    /// For the scalars of a loop; `None` if one iteration hands one to the next.
    pub(crate) fn of(source: &ParsedSource, it: &Construct, uses: &Uses) -> Option<Self> {
        let mut clauses = Self::default();
        let written = uses.scalars.iter().filter(|(_, scalar)| scalar.is_written);
        for (name, scalar) in written {
            let is_index = it.all().any(|it| it.header().is_some() && it.word == *name);
            let is_needed = source.is_read_after(it, name) || (!is_index && source.outlives_function(it, name));
            let list = match scalar.reduction() {
                Some(operator) => clauses.reductions.entry(operator).or_default(),
                None if scalar.is_carried() || (is_needed && scalar.is_conditional) => return None,
                None if is_needed => &mut clauses.last_private,
                None => &mut clauses.private,
            };
            list.push(name.clone());
        }
        if it.header()?.index_type.is_none() && source.is_read_after(it, &it.word) {
            clauses.last_private.push(it.word.clone());
        }
        Some(clauses)
    }

    /// With those for its work arrays; `None` unless its iterations are then independent.
    pub(crate) fn for_threads(source: &ParsedSource, it: &Construct, uses: &Uses) -> Option<Self> {
        let clauses = Self { first_private: uses.work_arrays(source, it), ..Self::of(source, it, uses)? };
        let mut conflicts = uses.conflicts(source, it);
        conflicts.retain(|conflict| !clauses.first_private.contains(&conflict.one.path[0]));
        (!conflicts.iter().any(|conflict| conflict.is_carried_by(it))).then_some(clauses)
    }

    /// The variables whose value depends on the order of their terms, unless they are integers.
    pub(crate) fn rounding_sums(&self) -> impl Iterator<Item = &String> {
        ["+", "*"].into_iter().filter_map(|operator| self.reductions.get(operator)).flatten()
    }
}

/// Each with a space before it.
impl fmt::Display for Clauses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (clause, names) in
            [("private", &self.private), ("firstprivate", &self.first_private), ("lastprivate", &self.last_private)]
        {
            if !names.is_empty() {
                write!(f, " {clause}({})", names.join(", "))?;
            }
        }
        self.reductions.iter().try_for_each(|(operator, names)| write!(f, " reduction({operator}:{})", names.join(",")))
    }
}

impl ParsedSource {
    /// Its function may read the value that a loop leaves in a scalar.
    pub(crate) fn is_read_after(&self, it: &Construct, name: &str) -> bool {
        let reads_first = |statements: Vec<&Construct>| {
            let statements = statements.into_iter().filter(|it| it.mentions(name) || it.word == name);
            Uses::of(self, statements, &[]).scalars.get(name).is_some_and(|scalar| scalar.is_read_first)
        };
        self.around(it).into_iter().any(|outer| match outer.form {
            // The next iteration of a loop around it starts with what comes before it.
            SyntaxKind::Loop(_) => reads_first(outer.body().iter().collect()),
            SyntaxKind::While => reads_first(outer.parts.iter().collect()),
            SyntaxKind::If => false,
            _ => {
                let later = outer.parts.iter().filter(|part| part.span.start >= it.span.end);
                reads_first(later.filter(|it| !it.all().any(Construct::is_function)).collect())
            }
        })
    }

    /// The declarations show that other code than the loop's function sees the scalar.
    fn outlives_function(&self, it: &Construct, name: &str) -> bool {
        let Some(function) = self.function_around(it) else { return false };
        let is_parameter = matches!(&function.form, SyntaxKind::Function(names) if names.iter().any(|it| it == name));
        match self.declarations(name, it.span.start).next() {
            Some(declared) if !function.span.contains(&declared.span.start) => true,
            Some(declared) if !self.is_fortran() => declared.variable().is_some_and(|it| it.is_reference),
            None if !self.is_fortran() => true,
            _ => is_parameter,
        }
    }
}
