//! Gives the directives that advice proposes the clauses of the loop that they are for.

use super::context::RunContext;
use super::fix::{Fix, FixKind};
use super::input::RuleInput;
use super::proposal::Proposal;
use super::syntax::{Clauses, ParsedSource, Uses};
use super::wording::Wording;
use crate::profile::{Loop, LoopId, Report, Subject};

/// For the directives that a rule proposes for its own loop.
pub(super) fn fit(context: RunContext, subject: Subject, wording: Wording) -> Wording {
    // These are for another loop, or for one that the user has yet to write.
    let is_for_other = |fix: &Fix| matches!(fix.kind, FixKind::Parallelize | FixKind::NestLoops);
    let fitted = |proposal: Proposal| match subject.as_loop().filter(|_| !proposal.fixes().iter().any(is_for_other)) {
        Some(id) => proposal.for_loop(context, id),
        None => proposal,
    };
    Wording { action: fitted(wording.action), next: fitted(wording.next), ..wording }
}

impl Proposal {
    /// The source is parsed only if it holds a directive that takes clauses.
    pub(super) fn for_loop(self, context: RunContext, id: LoopId) -> Self {
        self.with_directives(|directive| with_clauses(context.report, &context.report[id], directive))
    }
}

impl RuleInput<'_> {
    /// The source does not show that the loop has no sum.
    pub(super) fn may_have_sum(&self) -> bool {
        let has_sum = self.code().and_then(|code| {
            let source = ParsedSource::around_loop(self.context.report, code)?;
            let it = source.find_loop(code).filter(|it| it.header().is_some())?;
            let uses = Uses::of(&source, it.body(), &[&it.word]);
            let has_scalar = uses.scalars.values().any(|it| it.reduction().is_some());
            Some(has_scalar || uses.is_opaque || !source.sums_in_memory(it, &uses).is_empty())
        });
        has_sum.unwrap_or(true)
    }
}

fn with_clauses(report: &Report, code: &Loop, directive: &str) -> Option<String> {
    let bare = directive.split(" reduction(").next()?;
    ["omp simd", "omp parallel for", "omp parallel do"].iter().find(|it| bare.ends_with(**it))?;
    let clauses = ParsedSource::around_loop(report, code).and_then(|source| {
        let it = source.find_loop(code).filter(|it| it.header().is_some())?;
        let uses = Uses::of(&source, it.body(), &[&it.word]);
        let mut clauses = Clauses::of(&source, it, &uses)?;
        // As the edit has them: with a variable for each sum in memory, or a copy of each work array.
        if bare.ends_with("simd") {
            for sum in source.sums_in_memory(it, &uses) {
                clauses.reductions.entry(sum.operator).or_default().push(source.variable_for(&sum)?);
            }
        } else {
            clauses.first_private = uses.work_arrays(&source, it);
        }
        Some(clauses)
    });
    let has_sum = bare != directive || code.facts.as_ref().is_some_and(|facts| !facts.reductions.is_empty());
    match clauses {
        Some(clauses) if !has_sum || !clauses.reductions.is_empty() => Some(format!("{bare}{clauses}")),
        // Without the clause the result would be wrong, so a name stands in for the one that is not known.
        _ => (has_sum && bare == directive).then(|| format!("{bare} reduction(+:total)")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    fn fitted(spec: Spec, directive: &str) -> String {
        let report = on(1).with(spec).report;
        with_clauses(&report, &report.loops[0], directive).unwrap()
    }

    #[test]
    fn a_directive_names_the_loops_own_variables() {
        let largest = || read([stream(8, 0)]).summing().source("{ t = fabs(x[i]); if (t > top) top = t; }");
        for (directive, bare) in [("omp simd reduction(+:sum)", "omp simd"), ("omp parallel for", "omp parallel for")] {
            assert_eq!(fitted(largest(), directive), format!("{bare} private(t) reduction(max:top)"));
        }
    }

    #[test]
    fn a_loop_with_a_sum_gets_no_simd_without_a_reduction() {
        assert_eq!(fitted(read([stream(8, 0)]).summing(), "#pragma omp simd"), "#pragma omp simd reduction(+:total)");
    }
}
