//! Mechanical fixes as changes to the user's own lines, which a page shows and `try` applies.
//!
//! Each kind of edit has a file, checks its own legality with `syntax`, and writes its change into a `Rewrite`.

mod allocation;
mod append;
mod array_length;
mod direct_call;
mod distribution;
mod hunk;
mod interchange;
mod local_sum;
mod nest;
mod power;
mod precision;
mod reciprocal;
mod reduction;
mod restrict;
mod rewrite;
mod select;
#[cfg(test)]
mod tests;
mod threads;
mod tile;
mod vectors;

pub(crate) use self::hunk::{DiffLine, Edit};
use self::rewrite::Rewrite;
use self::select::{EDITED, rewrites};
use super::context::{RunContext, ranked};
use super::syntax::ParsedSource;
use super::usage::all_calls;
use super::{Advice, Finding, FixKind, explain};
use crate::profile::{Function, LoopId, Report, Subject};

/// Of a finding on a function or a whole run, only the loops that take longest are edited.
const MOST_LOOPS: usize = 3;

impl Advice {
    /// The edits that carry a finding out, the best first. They are alternatives, and there may be none.
    ///
    /// `sources` gives a file's whole text by its name in the report. Without it, the report's excerpts are read.
    pub(crate) fn edits(
        &self,
        report: &Report,
        finding: &Finding,
        sources: &dyn Fn(&str) -> Option<String>,
    ) -> Vec<Edit> {
        let context = RunContext::new(report, &self.facts);
        let proposal = explain::word(context, &self.results, finding, false).proposal();
        let kinds: Vec<FixKind> =
            proposal.fixes().iter().map(|fix| fix.kind).filter(|it| EDITED.contains(it)).collect();
        if kinds.is_empty() {
            return Vec::new();
        }
        let of_function = match finding.subject {
            Some(Subject::Function(id)) => edits_of_function(&report[id], &kinds, sources),
            _ => None,
        };
        let loops = hot_loops(context, finding.subject, &kinds).into_iter();
        let of_loops = loops.filter_map(|id| edits_of_loop(context, id, &kinds, sources));
        let mut edits: Vec<Edit> = Vec::new();
        for edit in of_function.into_iter().chain(of_loops).flatten() {
            if !edits.iter().any(|earlier| (&earlier.file, &earlier.hunks) == (&edit.file, &edit.hunks)) {
                edits.push(edit);
            }
        }
        edits
    }
}

/// The loops in which a subject spends its time.
fn hot_loops(context: RunContext, subject: Option<Subject>, kinds: &[FixKind]) -> Vec<LoopId> {
    let report = context.report;
    let loops: Vec<LoopId> = match subject {
        // A loop is shared among threads, or not, for the sake of the loop inside it that takes longest.
        Some(Subject::Loop(id)) if kinds.contains(&FixKind::Parallelize) => return vec![context.hottest_in(id)],
        Some(Subject::Loop(id)) => return vec![id],
        Some(Subject::Function(id)) => report[id].loops.clone(),
        None => report.loop_ids().filter(|&id| context.library(id).is_none()).collect(),
    };
    let ranked = ranked(loops.into_iter().map(|id| context.row(id)), |row| context.cost_s(row));
    let longest_s = ranked.first().map_or(0.0, |&(_, seconds)| seconds);
    let hot = ranked.into_iter().take(MOST_LOOPS).filter(|&(_, seconds)| seconds >= longest_s / 4.0);
    hot.filter_map(|(row, _)| row.subject.as_loop()).collect()
}

fn whole_file(file: &str, sources: &dyn Fn(&str) -> Option<String>) -> Option<ParsedSource> {
    ParsedSource::new(file, 1, sources(file)?.lines())
}

fn edits_of_loop(
    context: RunContext,
    id: LoopId,
    kinds: &[FixKind],
    sources: &dyn Fn(&str) -> Option<String>,
) -> Option<Vec<Edit>> {
    let (code, toolchain) = (&context.report[id], context.facts.toolchains.of(id));
    let file = &code.place.as_ref()?.file;
    let source = whole_file(file, sources)
        .map(|it| it.calling(code))
        .or_else(|| ParsedSource::around_loop(context.report, code))?;
    let Some(it) = source.find_loop(code) else {
        let statement = source.array_statement(code).filter(|_| kinds.contains(&FixKind::CheaperMath))?;
        return Some(vec![power::products(&source, statement)?.finish(file)?]);
    };
    let callee = callee_behind_pointer(context, id);
    let all = kinds.iter().flat_map(|&kind| rewrites(&source, it, kind, toolchain, code.facts.as_deref(), callee));
    let shares_brief_loop = |rewrite: &Rewrite| {
        rewrite.kind == FixKind::Parallelize
            && rewrite.nest.is_some_and(|nest| std::ptr::eq(nest, it))
            && context.brief_pass(id).is_some()
    };
    Some(all.filter(|rewrite| !shares_brief_loop(rewrite)).filter_map(|rewrite| rewrite.finish(file)).collect())
}

/// The function in which a loop's calls through a pointer take longest, if it stands earlier in the loop's file.
fn callee_behind_pointer(context: RunContext<'_>, id: LoopId) -> Option<&str> {
    let code = &context.report[id];
    let (calls, place) = (&code.facts.as_ref()?.calls, code.place.as_ref()?);
    calls.iter().find(|it| it.name.is_none())?;
    let mut callees = all_calls(context.row(id)).map(|call| &context.report[call.function]);
    let callee = callees.find(|callee| !calls.iter().any(|it| it.name.as_ref() == Some(&callee.name)))?;
    callee.place.as_ref().filter(|it| it.file == place.file && it.first < place.first).map(|_| callee.name.as_str())
}

fn edits_of_function(
    function: &Function,
    kinds: &[FixKind],
    sources: &dyn Fn(&str) -> Option<String>,
) -> Option<Vec<Edit>> {
    let place = function.place.as_ref()?;
    let source = whole_file(&place.file, sources)
        .or_else(|| ParsedSource::of_listings([&function.listing].into_iter(), &place.file, place.first))?;
    let it = source.function_at(place.first)?;
    let rewrites = kinds.iter().filter_map(|kind| match kind {
        FixKind::NoAlias => restrict::restricted(&source, it),
        FixKind::CheaperMath => power::products(&source, it),
        _ => None,
    });
    Some(rewrites.filter_map(|rewrite| rewrite.finish(&place.file)).collect())
}
