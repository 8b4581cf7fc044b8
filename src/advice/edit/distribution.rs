//! Swaps a loop with the loop inside it, after giving the statements beside that one loops of their own.

use super::nest::MisorderedNest;
use super::rewrite::{Rewrite, indented, replaced};
use crate::advice::syntax::{ByteRange, Construct, NumberType, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::code;

/// The body of the outer loop, taken apart.
pub(super) struct Distribution<'a> {
    source: &'a ParsedSource,
    outer: &'a Construct,
    inner: &'a Construct,
    before: Vec<&'a Construct>,
    after: Vec<&'a Construct>,
    /// They only work a scalar out, and are repeated wherever it is needed.
    repeated: Vec<&'a Construct>,
    /// The scalars that go from one part to a later one, and so need an element for each outer iteration.
    expanded: Vec<&'a str>,
}

/// The scalars that a statement declares or assigns, if it does nothing else.
fn defined(statement: &Construct) -> Option<Vec<&Construct>> {
    let parts = statement.all_but(|it| it.form != SyntaxKind::Sequence).filter(|it| it.form != SyntaxKind::Sequence);
    let names = parts.map(|it| match it.form {
        SyntaxKind::Declare(_) => Some(it),
        SyntaxKind::Assign if it.word == "=" && it.parts[0].form == SyntaxKind::Name => Some(&it.parts[0]),
        _ => None,
    });
    names.collect()
}

fn assigns(statement: &Construct, name: &str) -> bool {
    statement.all().any(|it| {
        (it.form == SyntaxKind::Assign && it.parts[0].is(SyntaxKind::Name, name))
            || (it.header().is_some() && it.word == name)
    })
}

impl<'a> Distribution<'a> {
    pub(super) fn of(nest: &MisorderedNest<'a>) -> Option<Self> {
        let (source, outer, inner) = (nest.source, nest.outer(), nest.inner());
        let position = outer.body().iter().position(|it| std::ptr::eq(it, inner))?;
        let (before, after) = (&outer.body()[..position], &outer.body()[position + 1..]);
        let part = |at: usize| usize::from(at >= inner.span.start) + usize::from(at >= inner.span.end);
        // No part may need what a later part did in an earlier iteration.
        let goes_back = nest.uses.conflicts(source, outer).iter().any(|it| {
            let order = part(it.other.at).cmp(&part(it.one.at)) as i64;
            order != 0 && it.directions(outer).contains(&-order)
        });
        let skips = Uses::of(source, before.iter().chain(after), &[]).skips;
        let is_handed_on = nest.uses.scalars.iter().any(|(name, it)| {
            let parts = [before, std::slice::from_ref(inner), after];
            let is_spread = parts.iter().filter(|part| part.iter().any(|it| it.mentions(name))).count() > 1;
            it.is_carried()
                || (it.is_written && is_spread && it.reduction().is_none() && source.is_read_after(outer, name))
                || (is_spread && it.reduction().is_some())
        });
        (!goes_back && !skips && !is_handed_on).then_some(())?;

        let mut it = Self {
            source,
            outer,
            inner,
            before: Vec::new(),
            after: after.iter().collect(),
            repeated: Vec::new(),
            expanded: Vec::new(),
        };
        let mut kept_names: Vec<&str> = Vec::new();
        for statement in before {
            let names = defined(statement).unwrap_or_default();
            let is_only_here = |name: &&Construct| {
                !outer.body().iter().any(|other| !std::ptr::eq(other, statement) && assigns(other, &name.word))
            };
            let reads = Uses::of(source, [statement], &[&outer.word]);
            let is_steady = reads
                .arrays
                .iter()
                .all(|read| !nest.uses.arrays.iter().any(|it| it.is_write && it.shares_path(&read.path)))
                && !reads.scalars.keys().any(|name| kept_names.contains(&name.as_str()))
                && !statement.mentions(&inner.word);
            if !names.is_empty() && names.iter().all(is_only_here) && is_steady {
                it.repeated.push(statement);
            } else {
                it.before.push(statement);
                kept_names.extend(statement.all().filter_map(written_name));
            }
        }
        kept_names.extend(inner.body().iter().flat_map(Construct::all).filter_map(written_name));
        let needs = |part: &[Construct], name: &str| {
            Uses::of(source, part, &[]).scalars.get(name).is_some_and(|it| it.is_read_first || it.is_conditional)
        };
        for name in kept_names {
            let is_set_before = it.before.iter().flat_map(|it| it.all()).filter_map(written_name).any(|it| it == name);
            let crosses = (is_set_before && (needs(std::slice::from_ref(inner), name) || it.declares(name)))
                || needs(after, name);
            let is_used_later = inner.mentions(name) || after.iter().any(|it| it.mentions(name));
            if crosses && is_used_later && !it.expanded.contains(&name) {
                it.expanded.push(name);
            }
        }
        // The inner index is not where it was, once the inner loop has ended.
        (!needs(after, &inner.word) || inner.header()?.index_type.is_some()).then_some(it)
    }

    fn declares(&self, name: &str) -> bool {
        self.before.iter().flat_map(|it| &it.parts).any(|it| it.variable().is_some() && it.word == name)
    }

    pub(super) fn write(&self, rewrite: &mut Rewrite) -> Option<()> {
        let (source, outer, inner) = (self.source, self.outer, self.inner);
        let (indent, step) = (rewrite.indent(outer), rewrite.indent_step(outer));
        let (mut declarations, mut elements) = (Vec::new(), Vec::new());
        for name in &self.expanded {
            let array = rewrite.new_name(&format!("{name}_of_{}", outer.word));
            let (declaration, element) = self.array_for(name, &array)?;
            rewrite.assumptions.push(text!("{} fits on the stack.", code(&array)));
            declarations.push(declaration);
            elements.push((*name, element));
        }
        let lines = |statements: &[&Construct], deeper: &str| {
            let mut needed = self.repeated.iter().rev().fold(statements.to_vec(), |mut needed, &it| {
                let is_needed = |name: &&Construct| needed.iter().any(|it| it.mentions(&name.word));
                if defined(it).unwrap_or_default().iter().any(is_needed) {
                    needed.push(it);
                }
                needed
            });
            needed.sort_by_key(|it| it.span.start);
            let moved = |it: &&Construct| {
                let lines = self.lines_of(it, &elements)?;
                let deeper = if it.span.start < inner.span.start { deeper } else { "" };
                Some(String::from_iter(lines.lines().map(|line| indented(source, line, deeper) + "\n")))
            };
            needed.iter().map(moved).collect::<Option<String>>()
        };
        let looped = |it: &Construct, indent: &str, body: String| {
            let header = &source.text[it.header()?.span.clone()];
            Some(match source.is_fortran() {
                _ if body.is_empty() => body,
                true => format!("{indent}do {header}\n{body}{indent}end do\n"),
                false if body.lines().count() == 1 && body.matches(';').count() == 1 => {
                    format!("{indent}{header}\n{body}")
                }
                false => format!("{indent}{header} {{\n{body}{indent}}}\n"),
            })
        };
        // A statement on the line of its loop's header has no lines to take along.
        let body = match inner.body() {
            [only] if !source.starts_line(only) && !source.is_fortran() && self.repeated.is_empty() => {
                format!("{indent}{step}{step}{}\n", self.renamed(only, only.span.clone(), &elements)?)
            }
            body => lines(&Vec::from_iter(body), &step)?,
        };
        let (header, inside) =
            (&source.text[inner.header()?.span.clone()], looped(outer, &format!("{indent}{step}"), body)?);
        let swapped =
            if source.is_fortran() { looped(inner, &indent, inside)? } else { format!("{indent}{header}\n{inside}") };
        let (first, last) =
            (looped(outer, &indent, lines(&self.before, "")?)?, looped(outer, &indent, lines(&self.after, "")?)?);
        match source.is_fortran() && !declarations.is_empty() {
            true => rewrite.surround(outer, &[vec!["block".into()], declarations].concat(), &["end block".into()])?,
            false => rewrite.surround(outer, &declarations, &[])?,
        }
        rewrite.replace(source.whole_lines(&outer.span), [first, swapped, last].concat());
        Some(())
    }

    /// The declaration of an array with an element for each outer iteration, and the element of this one.
    fn array_for(&self, scalar: &str, array: &str) -> Option<(String, String)> {
        let (source, index) = (self.source, &self.outer.word);
        let variable = source.declarations(scalar, self.inner.span.start).next().and_then(Construct::variable);
        let plain = variable.filter(|it| !it.is_pointer && !it.is_reference && it.extent.is_none());
        let (first, limit) = (source.text_of(&self.outer.parts[0]), source.text_of(&self.outer.parts[1]));
        (source.value_of(&self.outer.parts[2]) == Some(1.0) && (variable.is_none() || plain.is_some())).then_some(())?;
        if source.is_fortran() {
            let family = match source.type_of_variable(scalar, self.inner.span.start)? {
                NumberType::Integer => "integer",
                _ => "real",
            };
            return Some((
                format!("{family}(kind({scalar})) :: {array}({first}:{limit})"),
                format!("{array}({index})"),
            ));
        }
        let is_unqualified = |it: &String| !words(it).any(|it| ["auto", "const", "static", "register"].contains(&it));
        let type_name = plain.map_or(format!("__typeof__({scalar})"), |it| it.type_name.clone());
        let type_name = Some(type_name).filter(is_unqualified)?;
        let is_from_zero = source.value_of(&self.outer.parts[0]).is_some_and(|first| (0.0..8.0).contains(&first));
        let (length, at) = if is_from_zero {
            (limit.to_owned(), index.clone())
        } else {
            (format!("{limit} - ({first})"), format!("{index} - ({first})"))
        };
        let spare = if self.outer.header()?.comparison == "<=" { " + 1" } else { "" };
        Some((format!("{type_name} {array}[{length}{spare}];"), format!("{array}[{at}]")))
    }

    /// The lines of a statement with the comments above it.
    fn lines_of(&self, statement: &Construct, elements: &[(&str, String)]) -> Option<String> {
        let source = self.source;
        let mut lines = source.whole_lines(&statement.span);
        while lines.start > self.outer.span.start {
            let above = source.whole_lines(&(lines.start - 1..lines.start));
            if !source.dialect.has_no_code(&source.text[above.clone()]) {
                break;
            }
            lines.start = above.start;
        }
        source.has_own_lines(statement).then(|| self.renamed(statement, lines, elements))?
    }

    fn renamed(&self, statement: &Construct, piece: ByteRange, elements: &[(&str, String)]) -> Option<String> {
        let element = |name: &str| elements.iter().find(|(scalar, _)| *scalar == name).map(|(_, element)| element);
        let mut changes = Vec::new();
        let declared: Vec<_> = statement.parts.iter().filter(|it| it.variable().is_some()).collect();
        // `double s = 0, t = 0;` becomes two assignments.
        if declared.iter().any(|it| element(&it.word).is_some()) {
            let assignment = |it: &&Construct| {
                let (element, value) = (element(&it.word)?, it.parts.first()?);
                Some(format!("{element} = {};", self.renamed(value, value.span.clone(), elements)?))
            };
            changes
                .push((statement.span.clone(), declared.iter().map(assignment).collect::<Option<Vec<_>>>()?.join(" ")));
        }
        let names = statement.all().filter(|it| it.form == SyntaxKind::Name);
        changes.extend(names.filter_map(|it| Some((it.span.clone(), element(&it.word)?.clone()))));
        Some(replaced(&self.source.text, piece, changes))
    }
}

fn written_name(it: &Construct) -> Option<&str> {
    match it.form {
        SyntaxKind::Declare(_) => Some(&it.word),
        SyntaxKind::Assign if it.parts[0].form == SyntaxKind::Name => Some(&it.parts[0].word),
        _ => None,
    }
}
