//! Finds what statements read and write, by going through them in their order.

mod callees;
mod pointers;
mod second_names;

use std::collections::{BTreeMap, BTreeSet};

use super::construct::{Construct, SyntaxKind, words};
use super::parsed::ParsedSource;
use super::polynomial::Polynomial;
use super::reference::{Designator, is_math};
use super::update::Accumulation;
use super::uses::{ArrayUse, ScalarUse, Uses};

impl Uses {
    /// Of the statements as an iteration of the loops with these indices.
    pub(crate) fn of<'a>(
        source: &ParsedSource,
        statements: impl IntoIterator<Item = &'a Construct>,
        indices: &[&str],
    ) -> Self {
        let statements = Vec::from_iter(statements);
        let walk = |known: &Self| {
            let mut walker = UseFinder::new(source, known, 0);
            walker.uses.changing.extend(indices.iter().map(|&it| it.to_owned()));
            walker.values.extend(indices.iter().map(|&it| (it.to_owned(), Polynomial::name(it))));
            statements.iter().for_each(|it| walker.statement(it));
            walker.uses
        };
        // Subscripts can be read only once it is known what changes.
        walk(&walk(&Self::default()))
    }

    /// Of an iteration of a counted loop; `None` if they are not all known, or the loop's length may change.
    pub(crate) fn of_loop(source: &ParsedSource, it: &Construct) -> Option<Self> {
        it.header().filter(|_| !it.is_too_large())?;
        let uses = Self::of(source, it.body(), &[&it.word]);
        let is_counted = it.bounds().iter().all(|bound| uses.is_fixed(source, bound)) && !uses.writes(&it.word);
        let is_certain = !source.directives_in(it.span.clone()).any(|it| it.is_for_preprocessor());
        Some(uses).filter(|uses| !uses.is_opaque && is_counted && is_certain && !uses.has_second_name(source, it))
    }
}

/// Where a pointer or a reference leads.
#[derive(Clone)]
struct Alias {
    to: ArrayUse,
    /// What a pointer adds to its first subscript.
    offset: Option<Option<Polynomial>>,
    is_reference: bool,
}

struct UseFinder<'a> {
    source: &'a ParsedSource,
    /// What an earlier pass found.
    known: &'a Uses,
    uses: Uses,
    /// The variables that the statements have declared, each with whether it may lead to other memory.
    locals: Vec<(String, bool)>,
    /// The scalars that are written on every way to here.
    written: BTreeSet<String>,
    values: BTreeMap<String, Polynomial>,
    aliases: BTreeMap<String, Alias>,
    branches: usize,
    loops: usize,
    calls: usize,
}

impl<'a> UseFinder<'a> {
    fn new(source: &'a ParsedSource, known: &'a Uses, calls: usize) -> Self {
        let (uses, locals, written, values, aliases) = Default::default();
        Self { source, known, uses, locals, written, values, aliases, branches: 0, loops: 0, calls }
    }

    fn local(&self, name: &str) -> Option<bool> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|&(_, is_indirect)| is_indirect)
    }

    fn statement(&mut self, it: &Construct) {
        // A call whose result is dropped is made for its effects.
        self.uses.is_opaque |= it.bare().form == SyntaxKind::Call;
        self.visit(it);
    }

    fn visit(&mut self, it: &Construct) {
        let accumulation =
            matches!(it.form, SyntaxKind::Assign | SyntaxKind::If).then(|| Accumulation::of(it)).flatten();
        if let Some(sum) = accumulation.filter(|sum| !sum.truncates(self.source)) {
            sum.terms.iter().for_each(|term| self.visit(term));
            return self.write(sum.target, Some(sum.operator), None);
        }
        match &it.form {
            SyntaxKind::Name | SyntaxKind::Index | SyntaxKind::Member | SyntaxKind::Call => self.read(it),
            SyntaxKind::Assign => {
                let (target, value) = (&it.parts[0], &it.parts[1]);
                let declared = self.source.declarations(&target.word, it.span.start).next();
                let is_pointer = target.form == SyntaxKind::Name
                    && declared.and_then(Construct::variable).is_some_and(|it| it.is_pointer);
                let alias = (is_pointer && it.word == "=").then(|| self.alias(value)).flatten();
                if it.word != "=" {
                    self.visit(target);
                }
                if alias.is_none() {
                    self.visit(value);
                }
                self.write(target, None, Some(value).filter(|_| it.word == "="));
                self.aliases.extend(alias.map(|alias| (target.word.clone(), alias)));
            }
            SyntaxKind::Declare(variable) => {
                let has = |word| words(&variable.type_name).any(|it| it == word);
                let is_indirect = variable.is_pointer || variable.is_reference;
                self.uses.is_opaque |=
                    (has("static") || has("save")) && !(has("const") || has("constexpr") || has("parameter"));
                let alias = it.parts.first().filter(|_| is_indirect || has("auto")).and_then(|value| self.alias(value));
                if alias.is_none() || !is_indirect {
                    it.parts.iter().for_each(|value| self.visit(value));
                }
                self.locals.push((it.word.clone(), is_indirect || alias.is_some()));
                self.assign(&it.word, it.parts.first());
                let is_reference = variable.is_reference;
                self.aliases.extend(alias.map(|alias| (it.word.clone(), Alias { is_reference, ..alias })));
            }
            SyntaxKind::Block => {
                let locals = self.locals.len();
                it.parts.iter().for_each(|it| self.statement(it));
                self.locals.truncate(locals);
            }
            SyntaxKind::If => self.branch(&it.parts[0], &it.parts[1..]),
            SyntaxKind::Other if it.word == "?" && it.parts.len() == 3 => self.branch(&it.parts[0], &it.parts[1..]),
            SyntaxKind::Binary if it.word == "&&" || it.word == "||" => self.branch(&it.parts[0], &it.parts[1..]),
            SyntaxKind::Loop(_) | SyntaxKind::While => self.inner_loop(it),
            SyntaxKind::Skip => self.uses.skips = true,
            SyntaxKind::Break => {
                (self.uses.skips, self.uses.is_opaque) = (true, self.uses.is_opaque || self.loops == 0)
            }
            form => {
                let escapes = it.is(SyntaxKind::Unary, "&") || (*form == SyntaxKind::Return && self.calls == 0);
                self.uses.is_opaque |= escapes || *form == SyntaxKind::Opaque || self.is_stream(it);
                it.parts.iter().for_each(|it| self.visit(it));
            }
        }
    }

    /// `out << x` and `in >> x`, as far as they can be told from shifts.
    fn is_stream(&self, it: &Construct) -> bool {
        let is_shift = it.is(SyntaxKind::Binary, "<<") || it.is(SyntaxKind::Binary, ">>");
        is_shift
            && it.parts[0].form == SyntaxKind::Name
            && self.source.type_of(&it.parts[0]).is_none()
            && self.local(&it.parts[0].word).is_none()
    }

    fn branch(&mut self, test: &Construct, ways: &[Construct]) {
        self.visit(test);
        let (before, values, aliases) = (self.written.clone(), self.values.clone(), self.aliases.clone());
        let mut after = Vec::new();
        self.branches += 1;
        for way in ways {
            (self.values, self.aliases) = (values.clone(), aliases.clone());
            self.visit(way);
            after.push(std::mem::replace(&mut self.written, before.clone()));
        }
        self.branches -= 1;
        (self.values, self.aliases) = (values, aliases);
        if let [one, other] = after.as_slice() {
            self.written = one & other;
        }
        ways.iter().for_each(|way| self.forget(way));
    }

    fn inner_loop(&mut self, it: &Construct) {
        let locals = self.locals.len();
        let mut repeated = &it.parts[..];
        self.forget(it);
        if let Some(header) = it.header() {
            it.bounds().iter().for_each(|bound| self.visit(bound));
            self.locals.extend(header.index_type.as_ref().map(|_| (it.word.clone(), false)));
            self.assign(&it.word, None);
            // An index that the body changes, or that is set only later, is no variable of the subscripts.
            self.values.insert(it.word.clone(), Polynomial::name(&it.word));
            repeated = &it.parts[3..];
        }
        let before = self.written.clone();
        self.loops += 1;
        repeated.iter().for_each(|it| self.visit(it));
        self.loops -= 1;
        self.written = before;
        self.forget(it);
        self.locals.truncate(locals);
    }

    /// Drops what is known of the scalars that a construct may change.
    fn forget(&mut self, within: &Construct) {
        for it in within.all().filter(|it| matches!(it.form, SyntaxKind::Assign | SyntaxKind::Loop(_))) {
            let name = if it.form == SyntaxKind::Assign { &it.parts[0].word } else { &it.word };
            self.values.remove(name);
            self.aliases.retain(|own, alias| own != name || alias.is_reference);
        }
    }

    fn scalar(&mut self, name: &str) -> Option<&mut ScalarUse> {
        self.local(name).is_none().then(|| self.uses.scalars.entry(name.to_owned()).or_default())
    }

    fn read_scalar(&mut self, name: &str) {
        let is_first = !self.written.contains(name);
        if let Some(scalar) = self.scalar(name) {
            (scalar.is_read_first, scalar.has_other_uses) = (scalar.is_read_first || is_first, true);
        }
    }

    fn assign(&mut self, name: &str, value: Option<&Construct>) {
        let (value, is_conditional) = (value.and_then(|it| self.polynomial(it)), self.branches > 0 || self.uses.skips);
        self.values.remove(name);
        self.aliases.remove(name);
        self.values.extend(value.map(|value| (name.to_owned(), value)));
        self.uses.changing.insert(name.to_owned());
        if let Some(scalar) = self.scalar(name) {
            (scalar.is_written, scalar.has_other_uses) = (true, true);
            scalar.is_conditional |= is_conditional;
            self.written.insert(name.to_owned());
        }
    }

    fn is_scalar(&self, it: &Construct) -> bool {
        it.form == SyntaxKind::Name
            && !self.aliases.get(&it.word).is_some_and(|alias| alias.is_reference)
            && !self.source.is_array(&it.word, it.span.start)
    }

    fn write(&mut self, target: &Construct, operator: Option<&'static str>, value: Option<&Construct>) {
        let name = &target.bare().word;
        if !self.is_scalar(target.bare()) {
            // A function that returns a reference writes to the arrays in its body.
            let is_accessor = target.bare().form == SyntaxKind::Call && !self.source.is_fortran();
            if is_accessor && !self.source.functions(name).is_empty() && !self.call(name, target.span.start, true) {
                self.uses.is_opaque = true;
            }
            match self.source.target(target) {
                Some(reference) => self.note(target, &reference, true, operator),
                None => self.uses.is_opaque = true,
            }
            return;
        }
        // A reference that leads nobody knows where, or a macro that hides what is written.
        let is_reference = self
            .source
            .declarations(name, target.span.start)
            .next()
            .and_then(Construct::variable)
            .is_some_and(|it| it.is_reference);
        self.uses.is_opaque |= (is_reference && self.local(name).is_some()) || self.source.macro_named(name).is_some();
        if operator.is_none() || self.local(name).is_some() || self.written.contains(name) {
            return self.assign(name, value);
        }
        self.uses.changing.insert(name.clone());
        let scalar = self.uses.scalars.entry(name.clone()).or_default();
        scalar.has_other_uses |= scalar.operator.is_some_and(|earlier| Some(earlier) != operator);
        (scalar.is_written, scalar.is_read_first, scalar.operator) = (true, true, operator);
    }

    fn read(&mut self, it: &Construct) {
        if let Some(array) = self.source.inquiry(it).and_then(|array| self.source.reference(array)) {
            return array.subscripts.iter().for_each(|it| self.visit(it));
        }
        match self.source.reference(it) {
            // A pointer or a container that is read as a whole may be read anywhere.
            Some(reference) => self.note(it, &reference, false, None),
            None if it.form == SyntaxKind::Call => {
                it.parts[1..].iter().for_each(|it| self.visit(it));
                // It may be an array after all, if no declaration is in sight.
                self.uses.arrays.push(ArrayUse { path: vec![it.word.clone()], ..ArrayUse::default() });
                let is_own = !self.source.functions(&it.word).is_empty();
                let is_known = if is_own { self.call(&it.word, it.span.start, false) } else { is_math(&it.word) };
                self.uses.is_opaque |= !is_known || it.parts[0].form != SyntaxKind::Name;
            }
            None => {
                self.uses.is_opaque |= it.form == SyntaxKind::Index;
                it.parts.iter().for_each(|it| self.visit(it));
            }
        }
    }

    /// A subscript of a map may insert an element, and the bits of a `vector<bool>` share their words.
    fn changes_neighbours(&self, container: &str, at: usize, is_write: bool) -> bool {
        let declared = self.source.declarations(container, at).next().and_then(Construct::variable);
        let type_name = declared.map_or("", |it| it.type_name.as_str());
        let is_of = |kinds: &[&str]| kinds.iter().any(|kind| type_name.contains(kind));
        is_of(&["map<"]) || (is_write && is_of(&["vector<bool>", "bitset<"]))
    }

    fn note(&mut self, it: &Construct, reference: &Designator, is_write: bool, operator: Option<&'static str>) {
        reference.subscripts.iter().for_each(|it| self.visit(it));
        let (name, at) = (&reference.path[0], it.span.start);
        self.read_scalar(name);
        self.note_macro(name, at, is_write, self.calls);
        self.uses.is_opaque |= reference.path.iter().any(|name| self.changes_neighbours(name, at, is_write));
        let is_declared =
            || self.source.declarations(name, at).next().is_some() || self.source.macro_named(name).is_some();
        if it.form == SyntaxKind::Call && it.parts[0].form == SyntaxKind::Name && !is_write && !is_declared() {
            self.uses.trusted.insert(name.clone());
        }
        match self.resolve(reference) {
            Some(found) if self.local(&found.path[0]) == Some(false) => {
                self.uses.changing.insert(name.clone());
            }
            Some(found) => {
                let ends_in_field = it.bare().form == SyntaxKind::Member;
                self.uses.arrays.push(ArrayUse {
                    is_call: it.bare().form == SyntaxKind::Call,
                    ends_in_field,
                    is_write,
                    operator,
                    at,
                    ..found
                });
            }
            None => self.uses.is_opaque |= is_write || (it.form != SyntaxKind::Name && self.calls == 0),
        }
    }
}
