//! Shares a loop among threads, or changes how they share it.

use super::rewrite::Rewrite;
use super::vectors::rounds;
use crate::advice::FixKind;
use crate::advice::syntax::{Clauses, Construct, Directive, ParsedSource, Uses, words};
use crate::profile::toolchain::{Compiler, Toolchain};
use crate::text;
use crate::text::code;

/// Small chunks suit few long iterations, and larger ones many short iterations.
const SCHEDULES: [&str; 4] = ["dynamic, 16", "dynamic", "static, 1", "guided"];

/// For the loops around a hot one and for itself, the outermost first.
pub(super) fn parallel_loops<'a>(
    source: &'a ParsedSource,
    hot: &'a Construct,
    toolchain: Toolchain,
) -> Vec<Rewrite<'a>> {
    let loops = source.loops_around(hot).into_iter().rev().chain([hot]);
    loops.filter_map(|it| parallel(source, it, toolchain)).take(2).collect()
}

fn parallel<'a>(source: &'a ParsedSource, it: &'a Construct, toolchain: Toolchain) -> Option<Rewrite<'a>> {
    let uses = Uses::of_loop(source, it)?;
    let clauses = Clauses::for_threads(source, it, &uses)?;
    let is_free = source.directives_before(it).is_empty()
        && !source.directives_in(it.span.clone()).any(|it| it.is_for_threads())
        && !is_in_region(source, it);
    is_free.then_some(())?;
    // A program that fixes its number of threads does so everywhere.
    let mut counts = source.directives.iter().filter(|it| it.has("parallel") && !it.has("end")).map(|it| {
        let clause = &source.text[it.clauses("num_threads", &source.text).pop()?];
        words(clause).skip(1).all(|it| it.parse::<u32>().is_ok()).then_some(clause)
    });
    let count = counts.next().flatten().filter(|&first| counts.all(|it| it == Some(first)));
    let construct = if source.is_fortran() { "parallel do" } else { "parallel for" };
    let directive = format!(
        "{} {construct}{}{clauses}",
        source.dialect.openmp(),
        count.map_or(String::new(), |it| format!(" {it}"))
    );
    let title = text!("Share the loop on line {} with {}", source.first_line_of(it), code(&directive));
    let mut rewrite = Rewrite::new(source, FixKind::Parallelize, title, Some(it));
    let is_intel = toolchain.compiler.map(Compiler::kin) == Some(Compiler::Intel);
    rewrite
        .flags
        .extend((!toolchain.enabled.has("-fopenmp")).then(|| if is_intel { "-qopenmp" } else { "-fopenmp" }.into()));
    (rewrite.is_threaded, rewrite.changes_rounding) = (true, rounds(source, it, &clauses, &[]));
    rewrite.rely_on(&uses);
    let copies =
        clauses.first_private.iter().map(|name| text!("A copy of {} fits on the stack of each thread.", code(name)));
    rewrite.assumptions.extend(copies);
    if !clauses.private.is_empty() && source.function_around(it).is_none() {
        rewrite.assumptions.push("Nothing after the loop needs its private variables.".into());
    }
    rewrite.direct(it, &directive)?;
    Some(rewrite)
}

/// Threads run the code around it already, or OpenMP is not allowed there.
fn is_in_region(source: &ParsedSource, it: &Construct) -> bool {
    let start = source.function_around(it).map_or(0, |function| function.span.start);
    let regions = source.directives_in(start..it.span.start).filter(|it| it.has("parallel") && !it.has("do"));
    let opening = source.text[source.whole_lines(&(start..start))].to_ascii_lowercase();
    let is_closed_to_threads =
        regions.last().is_some_and(|it| !it.has("end")) || words(&opening).any(|it| it == "pure" || it == "elemental");
    (source.is_fortran() && is_closed_to_threads)
        || source.around(it).iter().any(|outer| {
            source.directives_before(outer).iter().any(|it| it.words.starts_with("omp") || it.words.starts_with("acc"))
                && !outer.is_function()
        })
}

/// The nearest loop that threads share, from a loop outwards and else inside it, with its directive.
pub(super) fn shared_loop<'a>(source: &'a ParsedSource, from: &'a Construct) -> Option<(&'a Construct, &'a Directive)> {
    let mut loops = [from].into_iter().chain(source.loops_around(from)).chain(from.all().filter(|it| it.is_loop()));
    loops.find_map(|it| Some((it, source.directives_before(it).into_iter().find(|it| it.shares_loop())?)))
}

pub(super) fn schedules<'a>(source: &'a ParsedSource, hot: &'a Construct) -> Vec<Rewrite<'a>> {
    let Some((it, directive)) = shared_loop(source, hot) else { return Vec::new() };
    let function = source.function_around(it).unwrap_or(&source.root);
    // Without a barrier, one loop may count on getting the same iterations as another.
    if !directive.has("parallel") && source.directives_in(function.span.clone()).any(|it| it.has("nowait")) {
        return Vec::new();
    }
    let old = directive.clauses("schedule", &source.text).pop();
    let is_new = |clause: &String| {
        old.clone().is_none_or(|old| !words(&source.text[old].to_ascii_lowercase()).eq(words(clause)))
    };
    let schedule = |clause: String| {
        let mut rewrite = Rewrite::new(source, FixKind::Schedule, text!("Use {}", code(&clause)), Some(it));
        match old.clone() {
            Some(old) => rewrite.replace(old, clause),
            None => rewrite.insert(directive.end, format!(" {clause}")),
        }
        rewrite.assumptions.push("It does not matter which thread runs an iteration.".into());
        (rewrite.is_threaded, rewrite.changes_rounding) =
            (true, directive.has("reduction") || !directive.has("parallel"));
        rewrite
    };
    SCHEDULES.iter().map(|it| format!("schedule({it})")).filter(is_new).map(schedule).collect()
}
