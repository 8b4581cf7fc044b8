//! Turns `atomic` and `critical` on a sum into a `reduction` clause.

use super::array_length;
use super::local_sum::move_to_variables;
use super::rewrite::Rewrite;
use super::threads::shared_loop;
use super::vectors::rounds;
use crate::advice::FixKind;
use crate::advice::syntax::{Accumulation, Clauses, Construct, Directive, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::{Text, code};

pub(super) fn reduction<'a>(source: &'a ParsedSource, hot: &'a Construct) -> Option<Rewrite<'a>> {
    let (it, shared) = shared_loop(source, hot).filter(|(it, _)| it.header().is_some())?;
    // The loop runs in parallel already, so calls that are not understood are no obstacle.
    let uses = Uses::of(source, it.body(), &[&it.word]);
    let mut rewrite = Rewrite::new(source, FixKind::PrivateCopies, Text::default(), Some(it));
    let mut sums = Vec::new();
    for guard in source.directives_in(it.span.clone()).filter(|it| it.has("atomic") || it.has("critical")) {
        if ["capture", "read", "write"].iter().any(|word| guard.has(word)) {
            return None;
        }
        rewrite.replace(guard.span.clone(), "");
        if !guard.has("end") {
            sums.extend(guarded(source, it, guard)?.into_iter().map(Accumulation::of).collect::<Option<Vec<_>>>()?);
        }
    }
    let is_guarded = |at: usize| sums.iter().any(|sum| sum.target.span.start == at);
    let in_memory: Vec<_> =
        source.sums_in_memory(it, &uses).into_iter().filter(|sum| is_guarded(sum.target.span.start)).collect();
    let mut clauses = Clauses::default();
    for sum in &sums {
        let path = source.target(sum.target)?.path;
        let mut elements = uses.arrays.iter().filter(|it| it.shares_path(&path));
        let name = if sum.target.form == SyntaxKind::Name && !source.is_array(&path[0], it.span.start) {
            uses.scalars.get(&path[0])?.reduction().map(|_| path[0].clone())?
        } else if !elements.all(|it| it.operator == Some(sum.operator) && is_guarded(it.at)) || uses.changes(&path[0]) {
            return None;
        } else if in_memory.iter().any(|it| it.target.is_like(sum.target)) {
            continue;
        } else {
            rewrite.assumptions.push(text!("A copy of {} fits on the stack of each thread.", code(&path[0])));
            whole_array(&mut rewrite, it, &path).filter(|_| in_memory.is_empty())?
        };
        let names = clauses.reductions.entry(sum.operator).or_default();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    // Variables before the loop would be private to each thread of a region that starts earlier.
    (!sums.is_empty() && (in_memory.is_empty() || shared.has("parallel"))).then_some(())?;
    rewrite.changes_rounding = rounds(source, it, &Clauses::default(), &sums);
    for (name, sum) in move_to_variables(&mut rewrite, it, &in_memory)?.into_iter().zip(&in_memory) {
        clauses.reductions.entry(sum.operator).or_default().push(name);
    }
    for clause in shared.clauses("shared", &source.text) {
        let is_reduced = |name: &&str| {
            clauses
                .reductions
                .values()
                .flatten()
                .any(|it| words(it).next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let names: Vec<&str> =
            words(&source.text[clause.clone()]).skip(1).filter(|it| !it.eq_ignore_ascii_case("omp")).collect();
        let kept: Vec<&str> = names.iter().copied().filter(|it| !is_reduced(it)).collect();
        if kept.len() < names.len() {
            rewrite
                .replace(clause, if kept.is_empty() { String::new() } else { format!("shared({})", kept.join(", ")) });
        }
    }
    rewrite.assumptions.extend(uses.is_opaque.then(|| "Nothing that the loop calls uses the sum.".into()));
    rewrite.title = text!("Use {}", code(clauses.to_string().trim()));
    rewrite.is_threaded = true;
    rewrite.insert(shared.end, clauses.to_string());
    Some(rewrite)
}

/// The statements that a directive guards.
fn guarded<'a>(source: &'a ParsedSource, it: &'a Construct, guard: &Directive) -> Option<Vec<&'a Construct>> {
    let holds_next =
        |block: &'a Construct| Some((block, block.parts.iter().position(|it| it.span.start >= guard.span.end)?));
    let blocks = it.all().filter(|it| it.form == SyntaxKind::Block).filter_map(holds_next);
    let (block, first) = blocks.min_by_key(|(block, first)| block.parts[*first].span.start)?;
    // Of a block without braces, or of one whose braces the directive stands before, all is guarded.
    let is_whole = |it: &&Construct| {
        it.form == SyntaxKind::Block && (guard.span.end..=block.parts[first].span.start).contains(&it.span.start)
    };
    if let Some(whole) = it.all().find(is_whole).filter(|_| !source.is_fortran()) {
        return Some(whole.parts.iter().collect());
    }
    let end = match source.is_fortran() && guard.has("critical") {
        true => source.directives_in(guard.span.end..it.span.end).find(|it| it.has("end"))?.span.start,
        false => block.parts[first].span.end,
    };
    Some(block.parts[first..].iter().take_while(|it| it.span.start < end).collect())
}

/// How a clause names all of an array, whose size must be known.
fn whole_array(rewrite: &mut Rewrite, it: &Construct, path: &[String]) -> Option<String> {
    let (source, [name]) = (rewrite.source, path) else { return None };
    if source.is_fortran() {
        return Some(name.clone());
    }
    let length = array_length::declared(source, name, it.span.start).or_else(|| {
        let length = array_length::passed(source, source.function_around(it)?, name)?;
        rewrite.assumptions.push(text!("{} has {} elements in every call.", code(name), code(&length)));
        Some(length)
    })?;
    Some(format!("{name}[:{length}]"))
}
