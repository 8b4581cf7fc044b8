//! What some statements read and write.

use std::collections::{BTreeMap, BTreeSet};

use super::construct::{Construct, SyntaxKind, words};
use super::parsed::ParsedSource;
use super::polynomial::Polynomial;
use super::reference::{Designator, is_math};
use super::update::Accumulation;

/// How far calls and macros are followed.
const DEEPEST_CALL: usize = 3;

/// A read or a write of an array or a field.
#[derive(Debug, Clone, Default)]
pub(crate) struct ArrayUse {
    /// The variable and then its fields.
    pub path: Vec<String>,
    /// `None` for one that is no sum of products. A whole array has none.
    pub subscripts: Vec<Option<Polynomial>>,
    /// Its last field comes after its last subscript, as in `p[i].x`.
    pub ends_in_field: bool,
    pub is_write: bool,
    /// It adds to the element, with this operator.
    pub operator: Option<&'static str>,
    /// The macro behind which it is hidden.
    pub through: Option<String>,
    pub at: usize,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ScalarUse {
    pub is_written: bool,
    /// It may be read before it is written, and so get a value from outside.
    pub is_read_first: bool,
    /// A write of it may be skipped.
    pub is_conditional: bool,
    operator: Option<&'static str>,
    has_other_uses: bool,
}

impl ScalarUse {
    /// The operator, if all its uses add to it.
    pub(crate) fn reduction(&self) -> Option<&'static str> {
        self.operator.filter(|_| !self.has_other_uses)
    }

    /// One iteration hands it to the next.
    pub(crate) fn is_carried(&self) -> bool {
        self.is_written && self.is_read_first && self.reduction().is_none()
    }
}

/// Variables that the statements declare themselves are left out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Uses {
    pub arrays: Vec<ArrayUse>,
    pub scalars: BTreeMap<String, ScalarUse>,
    /// They may do more than this says: call an unknown function, do I/O or jump away.
    pub is_opaque: bool,
    /// They may end the iteration early.
    pub skips: bool,
    /// Names that are taken for arrays, though no declaration shows it.
    pub trusted: BTreeSet<String>,
    /// The scalars that change among them, their own included.
    changing: BTreeSet<String>,
}

impl ArrayUse {
    /// One is the other, or a field of it.
    pub(crate) fn shares_path(&self, path: &[String]) -> bool {
        self.path.iter().zip(path).all(|(one, other)| one == other)
    }

    /// The same, but that an element of a matrix, `a(i, j)`, is none of its plain fields, such as `a.rows`.
    pub(super) fn may_reach(&self, path: &[String], is_subscripted: bool) -> bool {
        self.shares_path(path) && (is_subscripted || self.subscripts.is_empty() || path.len() <= self.path.len())
    }
}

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
        it.header()?;
        let uses = Self::of(source, it.body(), &[&it.word]);
        let is_counted = it.bounds().iter().all(|bound| uses.is_fixed(source, bound)) && !uses.writes(&it.word);
        let is_certain = !source.directives_in(it.span.clone()).any(|it| it.is_for_preprocessor());
        Some(uses).filter(|uses| !uses.is_opaque && is_counted && is_certain && !uses.is_equivalenced(source))
    }

    fn is_equivalenced(&self, source: &ParsedSource) -> bool {
        let text = if source.is_fortran() { source.text.to_ascii_lowercase() } else { String::new() };
        text.lines()
            .filter(|line| line.trim_start().starts_with("equivalence"))
            .flat_map(words)
            .any(|it| self.writes(it))
    }

    pub(crate) fn writes(&self, name: &str) -> bool {
        self.scalars.get(name).is_some_and(|it| it.is_written) || self.writes_to(&[name.to_owned()], true)
    }

    /// The name stands for something else from one iteration to the next.
    pub(crate) fn changes(&self, name: &str) -> bool {
        self.changing.contains(name)
    }

    fn writes_to(&self, path: &[String], is_subscripted: bool) -> bool {
        self.arrays.iter().any(|it| it.is_write && it.may_reach(path, is_subscripted))
    }

    /// The statements leave the value of an expression as it is.
    pub(crate) fn is_fixed(&self, source: &ParsedSource, it: &Construct) -> bool {
        let inquired = source.inquiry(it).and_then(|array| source.reference(array));
        let is_inquiry = inquired.is_some();
        match (inquired.or_else(|| source.reference(it)), &it.form) {
            (Some(Designator { path, subscripts, .. }), _) => {
                let hidden = source.macro_named(&path[0]).map_or("", |(_, body)| body);
                !words(hidden).chain([&*path[0]]).any(|name| self.changing.contains(name))
                    && (is_inquiry || !self.writes_to(&path, !subscripts.is_empty()))
                    && subscripts.iter().all(|it| self.is_fixed(source, it))
            }
            (_, SyntaxKind::Call) => is_math(&it.word) && it.parts[1..].iter().all(|it| self.is_fixed(source, it)),
            (
                _,
                SyntaxKind::Number
                | SyntaxKind::Unary
                | SyntaxKind::Binary
                | SyntaxKind::Group
                | SyntaxKind::Cast
                | SyntaxKind::Other,
            ) => it.parts.iter().all(|it| self.is_fixed(source, it)),
            _ => false,
        }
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

/// Goes through statements in their order.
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
        if let Some(sum) = accumulation {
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
                let is_known = if is_own { self.call(&it.word) } else { is_math(&it.word) };
                self.uses.is_opaque |= !is_known || it.parts[0].form != SyntaxKind::Name;
            }
            None => {
                self.uses.is_opaque |= it.form == SyntaxKind::Index;
                it.parts.iter().for_each(|it| self.visit(it));
            }
        }
    }

    /// Notes what a function of the file reads. It is false if the function also writes.
    fn call(&mut self, name: &str) -> bool {
        let source = self.source;
        self.calls < DEEPEST_CALL
            && source.functions(name).into_iter().all(|function| {
                let SyntaxKind::Function(parameters) = &function.form else { return false };
                let mut callee = UseFinder::new(source, self.known, self.calls + 1);
                let declared = function.parts.iter().flat_map(|it| it.all_but(|it| it.form != SyntaxKind::Sequence));
                // What Fortran passes, it passes by reference; only the result is the function's own.
                let is_passed =
                    |it: &Construct| source.is_fortran() && parameters.iter().skip(1).any(|name| *name == it.word);
                callee.locals.extend(parameters.first().filter(|_| source.is_fortran()).map(|it| (it.clone(), false)));
                declared.filter(|it| it.variable().is_some() && !is_passed(it)).for_each(|it| callee.visit(it));
                let is_statement = |it: &&Construct| it.form != SyntaxKind::Sequence;
                function.parts.iter().filter(is_statement).for_each(|it| callee.statement(it));
                let Uses { arrays, scalars, is_opaque, .. } = callee.uses;
                let is_pure =
                    !is_opaque && !arrays.iter().any(|it| it.is_write) && !scalars.values().any(|it| it.is_written);
                // The callee would read the shared variable, and not the copy that a clause gives the loop.
                let reads_changing =
                    scalars.keys().any(|it| !parameters.contains(it) && self.known.changing.contains(it));
                let shared = arrays.into_iter().filter(|it| !parameters.contains(&it.path[0]));
                self.uses.arrays.extend(shared.map(|it| ArrayUse { subscripts: Vec::new(), ..it }));
                is_pure && !reads_changing
            })
    }

    fn note(&mut self, it: &Construct, reference: &Designator, is_write: bool, operator: Option<&'static str>) {
        reference.subscripts.iter().for_each(|it| self.visit(it));
        let (name, at) = (&reference.path[0], it.span.start);
        self.read_scalar(name);
        self.note_macro(name, at, is_write, self.calls);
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
                self.uses.arrays.push(ArrayUse { ends_in_field, is_write, operator, at, ..found });
            }
            None => self.uses.is_opaque |= is_write || (it.form != SyntaxKind::Name && self.calls == 0),
        }
    }

    /// Notes the names in the body of a macro, which must be an expression without effects.
    fn note_macro(&mut self, name: &str, at: usize, is_write: bool, depth: usize) {
        let Some((parameters, body)) = self.source.macro_named(name) else { return };
        let tested =
            ["==", "<=", ">=", "!="].iter().fold(body.replace([' ', '\t'], ""), |body, it| body.replace(it, "<"));
        self.uses.is_opaque |= depth > DEEPEST_CALL || ["=", "++", "--", ";"].iter().any(|it| tested.contains(it));
        let is_free =
            |word: &&str| !word.starts_with(|it: char| it.is_ascii_digit()) && !words(parameters).any(|it| it == *word);
        for word in words(body).filter(is_free).filter(|_| depth <= DEEPEST_CALL) {
            let is_before = |bracket| tested.contains(&format!("{word}{bracket}"));
            self.uses.is_opaque |= is_before('(') && !is_math(word) && self.source.macro_named(word).is_none();
            // Its subscripts say too little if it names an index itself.
            self.uses.is_opaque |= is_write && self.known.changing.contains(word);
            self.read_scalar(word);
            self.note_macro(word, at, is_write, depth + 1);
            let (path, through) = (vec![word.to_owned()], Some(name.to_owned()));
            let is_write = is_write && is_before('[');
            self.uses.arrays.push(ArrayUse { path, is_write, through, at, ..ArrayUse::default() });
        }
    }

    /// Follows pointers and references. `None` if it is not known where one leads.
    fn resolve(&self, reference: &Designator) -> Option<ArrayUse> {
        let (name, mut subscripts) = (&reference.path[0], Vec::new());
        for subscript in reference.subscripts.iter().map(|it| it.bare()) {
            // A macro or function that makes one subscript of several, as `IDX(i, j)` does.
            let is_flattening = subscript.form == SyntaxKind::Call
                && subscript.parts.len() > 2
                && !self.source.is_fortran()
                && !is_math(&subscript.word)
                && self.source.declarations(&subscript.word, 0).next().is_none();
            let parts = if is_flattening { &subscript.parts[1..] } else { std::slice::from_ref(subscript) };
            subscripts.extend(parts.iter().map(|it| self.polynomial(it)));
        }
        let Some(Alias { to, offset, .. }) =
            self.aliases.get(name).cloned().or_else(|| self.earlier_alias(name, reference))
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

    /// A pointer that was set, before the statements, to a few elements from the start of another array.
    fn earlier_alias(&self, name: &str, reference: &Designator) -> Option<Alias> {
        let declared = self.source.declarations(name, reference.subscripts.first()?.span.start).next()?;
        let value = declared.parts.first().filter(|_| declared.variable().is_some_and(|it| it.is_pointer))?.bare();
        let is_set_again = |it: &Construct| it.form == SyntaxKind::Assign && it.parts[0].is(SyntaxKind::Name, name);
        let shifted = if value.is(SyntaxKind::Unary, "&") { value.parts[0].bare() } else { value };
        let (array, offset) = match (&shifted.form, shifted.word.as_str(), shifted.parts.as_slice()) {
            (SyntaxKind::Name, ..) => (shifted, 0.0),
            (SyntaxKind::Binary, "+", [array, offset]) => (array, self.source.value_of(offset)?),
            (SyntaxKind::Binary, "-", [array, offset]) => (array, -self.source.value_of(offset)?),
            (SyntaxKind::Index, _, [array, offset]) if value.form == SyntaxKind::Unary => {
                (array, self.source.value_of(offset)?)
            }
            _ => return None,
        };
        let is_plain = array.form == SyntaxKind::Name && offset.abs() < 16.0 && self.local(name).is_none();
        let to = ArrayUse { path: vec![array.word.clone()], ..ArrayUse::default() };
        (is_plain && !self.source.function_around(declared)?.all().any(is_set_again)).then(|| Alias {
            to,
            offset: Some(Some(Polynomial::number(offset as i64))),
            is_reference: false,
        })
    }

    /// Where a value leads as a pointer or a reference. What it reads to get there is noted.
    fn alias(&mut self, value: &Construct) -> Option<Alias> {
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

    fn polynomial(&self, it: &Construct) -> Option<Polynomial> {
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
}
