//! Tells the compiler that a loop may run in vectors.

use super::local_sum::move_to_variables;
use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::flags::Action;
use crate::advice::syntax::{Accumulation, Clauses, Construct, NumberType, ParsedSource, Uses};
use crate::profile::toolchain::{Compiler, Toolchain};
use crate::text;
use crate::text::{Text, code};

/// Adds `omp simd` with the loop's clauses. `has_sum` is what the machine code shows.
pub(super) fn simd<'a>(
    source: &'a ParsedSource,
    it: &'a Construct,
    toolchain: Toolchain,
    has_sum: bool,
) -> Option<Rewrite<'a>> {
    let uses = Uses::of_loop(source, it).filter(|_| !it.has_inner_loops())?;
    // GCC does not take the directive on a loop over a container.
    (!it.header()?.comparison.is_empty() || toolchain.compiler != Some(Compiler::Gcc)).then_some(())?;
    let mut clauses = Clauses::of(source, it, &uses)?;
    let mut rewrite = Rewrite::new(source, FixKind::Vectorize, Text::default(), Some(it));
    let sums = source.sums_in_memory(it, &uses);
    let is_moved = |at: usize| sums.iter().any(|sum| it.all().any(|it| it.span.start == at && it.is_like(sum.target)));
    let is_free = uses.conflicts(source, it).iter().all(|conflict| {
        match is_moved(conflict.one.at) || is_moved(conflict.other.at) {
            true => {
                conflict.is_reduction()
                    && conflict.one.subscripts == conflict.other.subscripts
                    && is_moved(conflict.one.at)
                    && is_moved(conflict.other.at)
            }
            false => !conflict.is_carried_by(it),
        }
    });
    (is_free && source.directives_in(it.span.clone()).next().is_none()).then_some(())?;
    rewrite.changes_rounding = rounds(source, it, &clauses, &sums);
    for (name, sum) in move_to_variables(&mut rewrite, it, &sums)?.into_iter().zip(&sums) {
        clauses.reductions.entry(sum.operator).or_default().push(name);
    }
    // A sum that only the machine code shows is hidden in a macro or an inlined function.
    (!has_sum || !clauses.reductions.is_empty()).then_some(())?;
    rewrite.kind = if clauses.reductions.is_empty() { FixKind::Vectorize } else { FixKind::SimdReduction };
    rewrite.flags = toolchain.spelling(Action::Simd).map_or(vec!["-fopenmp-simd".into()], |it| it.arguments());
    rewrite.rely_on(&uses);
    match source.directives_before(it).as_slice() {
        [] => {
            let directive = format!("{} simd{clauses}", source.dialect.openmp());
            rewrite.title = text!("Add {}", code(&directive));
            rewrite.direct(it, &directive)?;
        }
        // Threads share it already, and so its clauses are there.
        [shared] if shared.shares_loop() && !shared.has("simd") && !shared.has("ordered") && sums.is_empty() => {
            rewrite.title = text!("Add `simd` to the loop's directive");
            for directive in [*shared].into_iter().chain(source.end_directive(it).filter(|it| it.has("do"))) {
                rewrite.insert(
                    directive.end_of_word(if source.is_fortran() { "do" } else { "for" }, &source.text)?,
                    " simd",
                );
            }
        }
        _ => return None,
    }
    Some(rewrite)
}

/// Some sum or product of the loop may be of floating-point numbers.
pub(super) fn rounds(source: &ParsedSource, it: &Construct, clauses: &Clauses, in_memory: &[Accumulation]) -> bool {
    let named = clauses.rounding_sums().map(|name| source.type_of_variable(name, it.span.start));
    let others = in_memory.iter().filter(|it| ["+", "*"].contains(&it.operator)).map(|it| source.type_of(it.target));
    named.chain(others).any(|it| it != Some(NumberType::Integer))
}

/// Adds `ivdep` as this compiler spells it.
pub(super) fn no_overlap<'a>(source: &'a ParsedSource, it: &'a Construct, toolchain: Toolchain) -> Option<Rewrite<'a>> {
    let spelling = toolchain.spelling(Action::NoAlias)?;
    let directive = spelling.directive.filter(|it| !it.contains("omp"))?;
    let uses = Uses::of_loop(source, it).filter(|_| !it.has_inner_loops())?;
    Clauses::of(source, it, &uses)?;
    let has_directives =
        !source.directives_before(it).is_empty() || source.directives_in(it.span.clone()).next().is_some();
    (!has_directives && !uses.conflicts(source, it).iter().any(|conflict| conflict.is_carried_by(it))).then_some(())?;
    let mut rewrite = Rewrite::new(source, FixKind::NoAlias, text!("Add {}", code(directive)), Some(it));
    rewrite.rely_on(&uses);
    rewrite.direct(it, directive)?;
    Some(rewrite)
}
