//! Follows pointers and subscripts to the elements that they stand for.

use super::{Alias, UseFinder};
use crate::advice::syntax::construct::{Construct, SyntaxKind, words};
use crate::advice::syntax::polynomial::Polynomial;
use crate::advice::syntax::reference::{Designator, is_math};
use crate::advice::syntax::uses::ArrayUse;

/// How many pointers that are set from one another are followed.
const LONGEST_CHAIN: usize = 3;

impl UseFinder<'_> {
    /// Follows pointers and references. `None` if it is not known where one leads.
    pub(super) fn resolve(&self, reference: &Designator) -> Option<ArrayUse> {
        let name = &reference.path[0];
        let mut subscripts: Vec<_> = reference.subscripts.iter().map(|it| self.polynomial(it)).collect();
        let Some(Alias { to, offset, .. }) = self
            .aliases
            .get(name)
            .cloned()
            .or_else(|| self.earlier_alias(name, reference.subscripts.first()?.span.start, LONGEST_CHAIN))
        else {
            let is_whole = reference.path.len() == 1 && subscripts.is_empty();
            let is_moved = self.local(name).unwrap_or(!is_whole && self.known.changing.contains(name));
            return (!is_moved).then(|| ArrayUse { path: reference.path.clone(), subscripts, ..ArrayUse::default() });
        };
        match (offset, subscripts.first_mut().filter(|_| !reference.starts_with_field)) {
            (Some(offset), Some(first)) => {
                *first = offset.zip(first.take()).and_then(|(one, other)| one.plus(1, &other))
            }
            (Some(offset), None) if reference.starts_with_field => subscripts.insert(0, offset),
            _ => {}
        }
        let path = [&to.path[..], &reference.path[1..]].concat();
        Some(ArrayUse { path, subscripts: [to.subscripts, subscripts].concat(), ..to })
    }

    /// A pointer that its function sets once, before the statements, to a place in another array.
    fn earlier_alias(&self, name: &str, at: usize, steps: usize) -> Option<Alias> {
        let source = Some(self.source).filter(|source| source.names().may_be_set(name))?;
        let function = source.holding(at).filter(|it| it.is_function()).last()?;
        let sets = |it: &&Construct| match &it.form {
            SyntaxKind::Declare(variable) => it.word == name && variable.is_pointer && !it.parts.is_empty(),
            SyntaxKind::Assign => it.parts[0].is(SyntaxKind::Name, name),
            _ => false,
        };
        let is_candidate = !source.is_fortran() && self.local(name).is_none() && !self.known.changes(name);
        let [setting] = Vec::from_iter(is_candidate.then(|| function.all().filter(sets))?)[..] else { return None };
        let value = setting.parts.last()?.bare();
        let shifted = if value.is(SyntaxKind::Unary, "&") { value.parts[0].bare() } else { value };
        let (array, sign, offset) = match (&shifted.form, shifted.word.as_str(), shifted.parts.as_slice()) {
            (SyntaxKind::Name, ..) => (shifted, 1, Some(Polynomial::default())),
            (SyntaxKind::Binary, "+", [array, offset]) => (array, 1, self.polynomial(offset)),
            (SyntaxKind::Binary, "-", [array, offset]) => (array, -1, self.polynomial(offset)),
            (SyntaxKind::Index, _, [array, offset]) if value.form == SyntaxKind::Unary => {
                (array, 1, self.polynomial(offset))
            }
            _ => return None,
        };
        (array.form == SyntaxKind::Name && array.word != name).then_some(())?;
        let base = steps.checked_sub(1).and_then(|steps| self.earlier_alias(&array.word, at, steps));
        let (to, start) = match base {
            Some(base) => (base.to, base.offset.flatten()),
            None => (ArrayUse { path: vec![array.word.clone()], ..ArrayUse::default() }, Some(Polynomial::default())),
        };
        let offset = start.zip(offset).and_then(|(start, offset)| start.plus(sign, &offset));
        Some(Alias { to, offset: Some(offset), is_reference: false })
    }

    /// Where a value leads as a pointer or a reference. What it reads to get there is noted.
    pub(super) fn alias(&mut self, value: &Construct) -> Option<Alias> {
        let value = value.bare();
        let (reference, is_address) = match (&value.form, value.word.as_str()) {
            (SyntaxKind::Cast, _) => return self.alias(&value.parts[0]),
            (SyntaxKind::Call, "data") => return self.alias(self.source.inquiry(value)?),
            (SyntaxKind::Binary, "+" | "-") => {
                let alias = self.alias(&value.parts[0])?;
                self.visit(&value.parts[1]);
                let both =
                    alias.offset.clone().unwrap_or(Some(Polynomial::default())).zip(self.polynomial(&value.parts[1]));
                let offset = both.and_then(|(one, other)| one.plus(if value.word == "+" { 1 } else { -1 }, &other));
                return Some(Alias { offset: Some(offset), ..alias });
            }
            (SyntaxKind::Unary, "&") => {
                (self.source.reference(&value.parts[0])?, value.parts[0].bare().form == SyntaxKind::Index)
            }
            (SyntaxKind::Name, name) if self.aliases.contains_key(name) => {
                return self.aliases.get(name).cloned().map(|it| Alias { is_reference: false, ..it });
            }
            _ => (self.source.reference(value)?, false),
        };
        reference.subscripts.iter().for_each(|it| self.visit(it));
        self.read_scalar(&reference.path[0]);
        let mut to = self.resolve(&reference)?;
        let offset = if is_address { to.subscripts.pop() } else { None };
        Some(Alias { to, offset, is_reference: false })
    }

    pub(super) fn polynomial(&self, it: &Construct) -> Option<Polynomial> {
        let it = it.bare();
        let part = |position: usize| self.polynomial(&it.parts[position]);
        let sum = match (&it.form, it.word.as_str()) {
            (SyntaxKind::Number, word) => {
                return word
                    .trim_end_matches(['u', 'U', 'l', 'L'])
                    .parse()
                    .ok()
                    .filter(|it: &i64| it.unsigned_abs() < 1 << 40)
                    .map(Polynomial::number);
            }
            (SyntaxKind::Name, name) if self.values.contains_key(name) => return self.values.get(name).cloned(),
            (SyntaxKind::Name, name) => return self.known.is_fixed(self.source, it).then(|| Polynomial::name(name)),
            (SyntaxKind::Other, ":") => return None,
            (SyntaxKind::Call, _) => self.flattened(it),
            (SyntaxKind::Cast, word) if !word.contains("char") && !word.contains("short") => part(0),
            (SyntaxKind::Unary, "-") => part(0).and_then(|it| Polynomial::default().plus(-1, &it)),
            (SyntaxKind::Binary, "+" | "-" | "*") => {
                part(0).zip(part(1)).and_then(|(one, other)| match it.word.as_str() {
                    "*" => one.times(&other),
                    sign => one.plus(if sign == "+" { 1 } else { -1 }, &other),
                })
            }
            _ => None,
        };
        sum.or_else(|| self.known.is_fixed(self.source, it).then(|| Polynomial::name(self.source.text_of(it))))
    }

    /// Reads `IDX(i, j)` as `i * length + j`, unless its definition shows more than sums and products.
    fn flattened(&self, call: &Construct) -> Option<Polynomial> {
        let (source, name, arguments) = (self.source, &call.word, &call.parts[1..]);
        (arguments.len() > 1 && !source.is_fortran() && !is_math(name)).then_some(())?;
        let function = source.functions(name).pop().map(|it| match (&it.form, it.parts.last().map(Construct::bare)) {
            (SyntaxKind::Function(names), Some(only)) if only.form == SyntaxKind::Return => {
                (names.join(","), source.text_of(only))
            }
            _ => (String::new(), "?"),
        });
        let fastest = match function.or_else(|| source.macro_named(name).map(|(names, body)| (names.to_owned(), body)))
        {
            Some((_, body)) if body.contains(['%', '/', '?', '&', '|', '^', '[']) => return None,
            Some((names, body)) => {
                let body = body.replace("return", "").replace([' ', '(', ')', ';'], "");
                Vec::from_iter(words(&names))
                    .iter()
                    .rposition(|name| body.split(['+', '-']).any(|term| term == *name))?
            }
            None if !name.contains(char::is_lowercase) => arguments.len() - 1,
            None => return None,
        };
        arguments.iter().enumerate().try_fold(Polynomial::default(), |sum, (position, argument)| {
            let length = if position == fastest {
                Polynomial::number(1)
            } else {
                Polynomial::name(&format!("{name} {position}"))
            };
            sum.plus(1, &self.polynomial(argument)?.times(&length)?)
        })
    }
}
