//! Moves the allocation of a loop's buffers out of it.

use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, NumberType, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::{Text, code};

/// Each of these in a loop must be one that the edit moves, or a buffer might be released twice.
const RELEASES: [&str; 4] = ["free", "realloc", "deallocate", "move_alloc"];

pub(super) fn before_loop<'a>(source: &'a ParsedSource, it: &'a Construct) -> Option<Rewrite<'a>> {
    // Threads that share the loop would share the buffers.
    let is_plain = source.directives_before(it).is_empty() && source.directives_in(it.span.clone()).next().is_none();
    (is_plain && it.parts.iter().all(|it| it.form != SyntaxKind::Opaque)).then_some(())?;
    let mut rewrite = Rewrite::new(source, FixKind::ReuseMemory, Text::default(), Some(it));
    let names = keep_vectors(&mut rewrite, it).or_else(|| move_calls(&mut rewrite, it))?;
    rewrite.title = text!("Allocate {} once, before the loop", Text::list(names.into_iter().map(code)));
    Some(rewrite)
}

fn statements<'a>(source: &'a ParsedSource, it: &'a Construct) -> impl Iterator<Item = &'a Construct> + Clone {
    it.body().iter().filter(|it| source.has_own_lines(it) && !source.text_of(it).contains('\n'))
}

/// A declaration before the loop would hide nothing, and clash with nothing.
fn is_free_to_declare(source: &ParsedSource, it: &Construct, name: &str) -> bool {
    let scope = source.function_around(it).unwrap_or(&source.root);
    let outside = [scope.span.start..it.body()[0].span.start, it.span.end..scope.span.end];
    !outside.into_iter().any(|span| words(&source.text[span]).any(|word| word == name))
}

/// Declares a `std::vector` before the loop, and fills it where it was declared. It then keeps its memory.
fn keep_vectors(rewrite: &mut Rewrite, it: &Construct) -> Option<Vec<String>> {
    let source = rewrite.source;
    let declared = |statement: &Construct| {
        let first = statement.parts.first().filter(|it| it.variable().is_some())?;
        let type_name = source.text[statement.span.start..first.span.start].trim();
        let is_fixed_type = !words(type_name).any(|word| it.all().any(|it| it.variable().is_some() && it.word == word));
        (is_vector(source, type_name, first.span.start) && is_fixed_type).then_some(())?;
        let fill = |vector: &Construct| refill(source, vector).filter(|_| is_free_to_declare(source, it, &vector.word));
        let fills = statement.parts.iter().map(fill).collect::<Option<Vec<_>>>()?;
        let names = Vec::from_iter(statement.parts.iter().map(|it| it.word.clone()));
        Some((statement.span.clone(), format!("{type_name} {};", names.join(", ")), fills.join(" "), names))
    };
    let found = Some(Vec::from_iter(statements(source, it).filter_map(declared))).filter(|it| !it.is_empty())?;
    rewrite.surround(it, &Vec::from_iter(found.iter().map(|(_, declaration, ..)| declaration.clone())), &[])?;
    found.iter().for_each(|(span, _, fills, _)| rewrite.replace(span.clone(), fills));
    Some(found.into_iter().flat_map(|(.., names)| names).collect())
}

/// By its own name, or by that of a `typedef` or a `using`.
fn is_vector(source: &ParsedSource, type_name: &str, at: usize) -> bool {
    let alias = source.declarations(type_name, at).next().and_then(Construct::variable);
    let alias = alias.filter(|it| !it.is_pointer && !it.is_reference && it.extent.is_none());
    alias.map_or(type_name, |it| &it.type_name).trim_start_matches("std::").starts_with("vector<")
}

/// The call that gives a vector the contents that its declaration gives it.
fn refill(source: &ParsedSource, vector: &Construct) -> Option<String> {
    let (name, declarator) = (&vector.word, source.text_of(vector));
    if declarator == name {
        return Some(format!("{name}.clear();"));
    }
    let arguments = declarator.strip_prefix(name)?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    // A single name in parentheses is parsed as the parameter of a function.
    let given = vector.parts.first().map_or(&[][..], |it| &it.parts);
    let only = given.first().or_else(|| source.declarations(arguments.trim(), vector.span.start).next())?;
    // Any other single argument may be a vector to copy, and a vector of integers counts as an integer.
    let holds_vector =
        words(arguments).filter_map(|word| source.declarations(word, vector.span.start).next()?.variable()).any(|it| {
            it.type_name.contains('<') || words(&it.type_name).any(|it| is_vector(source, it, vector.span.start))
        });
    let is_length = only.form == SyntaxKind::Binary
        || only.is(SyntaxKind::Call, "size")
        || (source.type_of(only) == Some(NumberType::Integer) && !holds_vector);
    match given.len() {
        2 => Some(format!("{name}.assign({arguments});")),
        0 | 1 if is_length => Some(format!("{name}.assign({arguments}, {{}});")),
        _ => None,
    }
}

/// Moves `malloc` or `allocate` before the loop, and `free` or `deallocate` after it.
fn move_calls(rewrite: &mut Rewrite, it: &Construct) -> Option<Vec<String>> {
    let source = rewrite.source;
    let uses = Uses::of(source, std::slice::from_ref(it), &[]);
    let with_names = |names_in: fn(&ParsedSource, &Construct) -> Option<Vec<String>>| {
        let found = statements(source, it).filter_map(|statement| Some((statement, names_in(source, statement)?)));
        let (statements, names): (Vec<_>, Vec<_>) = found.unzip();
        let mut names = names.concat();
        names.sort();
        (statements, names)
    };
    let ((allocations, names), (releases, released)) = (with_names(allocated), with_names(released));
    let is_buffer = |word: &str| names.iter().any(|it| it.eq_ignore_ascii_case(word));
    let varies = |allocation: &&Construct| {
        let text = source.text_of(allocation);
        let text = if source.is_fortran() { &text.to_ascii_lowercase() } else { text };
        // Writing to an array leaves its size as it is.
        let mut names = words(text).zip([""].into_iter().chain(words(text))).filter(|&(_, before)| before != "size");
        names.any(|(name, _)| !is_buffer(name) && (uses.changes(name) || uses.writes(name)))
    };
    let is_moved = |other: &Construct| allocations.iter().any(|it| it.span.contains(&other.span.start));
    let is_hindrance = |other: &Construct| match other.form {
        SyntaxKind::Assign => {
            !source.is_fortran()
                && other.parts[0].form == SyntaxKind::Name
                && is_buffer(&other.parts[0].word)
                && !is_moved(other)
        }
        SyntaxKind::Declare(_) => {
            is_buffer(&other.word) && !(is_moved(other) && is_free_to_declare(source, it, &other.word))
        }
        _ => false,
    };
    let all_releases = words(source.text_of(it)).filter(|word| RELEASES.iter().any(|it| it.eq_ignore_ascii_case(word)));
    let is_movable = !names.is_empty()
        && names == released
        && !ends_early(source, it)
        && all_releases.count() == releases.len()
        && !allocations.iter().any(varies)
        && !it.all().any(is_hindrance);
    is_movable.then_some(())?;
    let texts = |all: &[&Construct]| Vec::from_iter(all.iter().map(|it| source.text_of(it).to_owned()));
    rewrite.surround(it, &texts(&allocations), &texts(&releases))?;
    allocations.iter().chain(&releases).for_each(|it| rewrite.replace(source.whole_lines(&it.span), ""));
    rewrite.assumptions.push("Each iteration asks for the same sizes, and sets an element before it reads it.".into());
    Some(names)
}

/// A jump may pass over a release on purpose, to keep the last buffer.
fn ends_early(source: &ParsedSource, it: &Construct) -> bool {
    let jumps: &[&str] =
        if source.is_fortran() { &["exit", "go", "goto", "return"] } else { &["break", "goto", "return"] };
    words(source.text_of(it)).any(|word| jumps.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

fn allocated(source: &ParsedSource, statement: &Construct) -> Option<Vec<String>> {
    let pointer = |it: &Construct| {
        let name = match it.form {
            SyntaxKind::Declare(_) => &it.word,
            SyntaxKind::Assign if it.parts[0].form == SyntaxKind::Name => &it.parts[0].word,
            _ => return None,
        };
        let value = it.parts.last()?.all().find(|it| !matches!(it.form, SyntaxKind::Cast | SyntaxKind::Group))?;
        value.is(SyntaxKind::Call, "malloc").then(|| name.clone())
    };
    match source.is_fortran() {
        true => listed(source, statement, "allocate"),
        false => statement.parts.iter().map(pointer).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()),
    }
}

fn released(source: &ParsedSource, statement: &Construct) -> Option<Vec<String>> {
    match (statement.bare(), &*statement.bare().parts) {
        _ if source.is_fortran() => listed(source, statement, "deallocate"),
        (call, [_, pointer]) if call.is(SyntaxKind::Call, "free") && pointer.form == SyntaxKind::Name => {
            Some(vec![pointer.word.clone()])
        }
        _ => None,
    }
}

/// The arrays in one of Fortran's statements, unless it has options such as `source=`, or fields.
fn listed(source: &ParsedSource, statement: &Construct, keyword: &str) -> Option<Vec<String>> {
    let text = source.text_of(statement).to_ascii_lowercase();
    let list = text.strip_prefix(keyword)?.trim_start().strip_prefix('(').filter(|it| !it.contains(['=', '%']))?;
    let mut depth = 0;
    let is_outside = |letter: &char| {
        depth += i32::from(*letter == '(') - i32::from(*letter == ')');
        depth == 0
    };
    Some(words(&String::from_iter(list.chars().filter(is_outside))).map(str::to_owned).collect())
}
