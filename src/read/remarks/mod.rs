//! Joins the compiler's optimization remarks to loops.
//!
//! [`formats`] streams a file into [`Notes`], [`sources`] decides which source file a note is about, and [`lines`]
//! which loop.

mod cause;
mod formats;
mod lines;
mod notes;
mod paths;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::notes::Notes;
use crate::profile::toolchain::{Compiler, Toolchains};
use crate::profile::{Loop, LoopId, Place, Report};
use crate::support::error::{InFile, Result};

/// Reads those of `files` that hold remarks and gives each remark to its loop. Returns what could not be joined.
///
/// `named` says that book.toml lists the files, so that one without remarks is an error. Otherwise each file goes to
/// the one report that it can belong to, unless that report has remarks already.
pub(crate) fn join(reports: &mut [Report], files: &[PathBuf], named: bool) -> Result<Vec<String>> {
    let files: Vec<&PathBuf> = files.par_iter().filter(|file| named || is_remark_file(file)).collect();
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let candidates: Vec<Candidate> = reports.iter().map(Candidate::new).collect();
    let wanted = |path: &str| candidates.iter().any(|candidate| candidate.sources.knows(path));
    let read: Vec<_> = files.par_iter().map(|file| formats::read_file(file, &wanted).in_file(file)).collect();

    let mut warnings = Vec::new();
    let mut gathered = vec![Notes::default(); reports.len()];
    for (file, notes) in files.into_iter().zip(read) {
        match notes {
            Ok(notes) if named => gathered.iter_mut().for_each(|all| all.merge(&notes)),
            Ok(notes) => match owner(file, &notes, reports, &candidates) {
                Ok(owner) => owner.into_iter().for_each(|position| gathered[position].merge(&notes)),
                Err(doubt) => warnings.push(doubt),
            },
            Err(error) if named => return Err(error),
            Err(error) => warnings.push(format!("{}: remarks left out: {}", file_name(file), error.cause)),
        }
    }
    for ((report, candidate), notes) in reports.iter_mut().zip(&candidates).zip(&gathered) {
        if named || !has_remarks(report) {
            warnings.extend(attach(report, candidate, notes));
        }
        if named && !has_remarks(report) {
            warnings.push(format!("{}: none of its `remarks` is about a loop of this report", report.name));
        }
    }
    Ok(warnings)
}

/// Whether a file that lies in a book starts like a compiler's remarks. Those hold paths, and are not for the site.
pub(crate) fn is_remark_file(path: &Path) -> bool {
    let quotes_remarks = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    !["md", "markdown", "html", "htm"].into_iter().any(quotes_remarks) && formats::is_recognized(path)
}

/// What tells whether remarks are about a report.
struct Candidate {
    sources: sources::Index,
    /// The family behind each loop; a comparison report has several.
    compilers: Vec<Option<Compiler>>,
    families: BTreeSet<Compiler>,
}

impl Candidate {
    fn new(report: &Report) -> Self {
        let mut compilers = vec![None; report.loops.len()];
        for run in &report.runs {
            let toolchains = Toolchains::new(report, run);
            for id in report.loop_ids().filter(|&id| report.runs.len() == 1 || run.timing(id).is_some()) {
                compilers[id.0] = toolchains.of(id).compiler.map(Compiler::kin);
            }
        }
        Self {
            sources: sources::Index::new(report),
            families: compilers.iter().flatten().copied().collect(),
            compilers,
        }
    }

    fn rules_out(&self, compiler: Compiler) -> bool {
        !self.families.is_empty() && !self.families.contains(&compiler)
    }
}

/// The report that a file in the book belongs to: of those that share a source file with it, the nearest in the
/// folder tree, and then the only one from its compiler. `None` if it is about none of them.
fn owner(file: &Path, notes: &Notes, reports: &[Report], candidates: &[Candidate]) -> Result<Option<usize>, String> {
    let nearness = |position: usize| reports[position].origin.iter().zip(file).take_while(|(a, b)| a == b).count();
    let shares_source =
        |&position: &usize| notes.sources().any(|(source, _)| candidates[position].sources.knows(&source.path));
    let mut nearest: Vec<usize> = (0..reports.len()).filter(shares_source).collect();
    let best = nearest.iter().map(|&position| nearness(position)).max();
    nearest.retain(|&position| Some(nearness(position)) == best);

    let compilers = notes.compilers();
    let fits = |&position: &usize| match nearest.len() {
        1 => !compilers.iter().any(|&compiler| candidates[position].rules_out(compiler)),
        _ => compilers.is_subset(&candidates[position].families),
    };
    match nearest.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
        [position] => Ok(Some(position)),
        _ if nearest.iter().all(|&position| has_remarks(&reports[position])) => Ok(None),
        _ => Err(format!(
            "{}: remarks left out, since nothing shows which report is of this {} build; list the file under \
             `remarks` in that [[report]]",
            file_name(file),
            compilers.iter().map(|compiler| compiler.name()).collect::<Vec<_>>().join(" and "),
        )),
    }
}

fn attach(report: &mut Report, candidate: &Candidate, notes: &Notes) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    report.loops.iter_mut().for_each(|code| code.compiler_remarks.clear());
    for compiler in notes.compilers() {
        if candidate.rules_out(compiler) {
            let (report, compiler) = (&report.name, compiler.name());
            warnings
                .insert(format!("{report}: its `remarks` come from {compiler}, which does not seem to have built it"));
        }
        let is_built_by =
            |id: LoopId| candidate.rules_out(compiler) || candidate.compilers[id.0].is_none_or(|own| own == compiler);
        let ids: Vec<LoopId> = report.loop_ids().filter(|&id| is_built_by(id)).collect();
        let (sources, doubts) = sources::resolve(&candidate.sources, notes, compiler);
        warnings.extend(doubts.into_iter().map(|doubt| format!("{}: {doubt}", report.name)));

        let mut found = lines::join(&ranges(report, &ids, |code| code.place.as_slice()), &sources, true);
        // The main range of a loop can lie in a function that was inlined into it.
        let rest: Vec<LoopId> = ids.into_iter().filter(|id| !found.contains_key(id)).collect();
        found.extend(lines::join(&ranges(report, &rest, |code| &code.regions), &sources, false));
        for (id, remarks) in found {
            report[id].compiler_remarks.extend(remarks);
        }
    }
    warnings.into_iter().collect()
}

fn ranges<'a>(report: &'a Report, ids: &[LoopId], places: fn(&Loop) -> &[Place]) -> lines::Ranges<'a> {
    let mut ranges: lines::Ranges = BTreeMap::new();
    for &id in ids {
        for place in places(&report[id]) {
            let start = lines::Start { first: place.first, is_outer: report[id].has_inner_loops() };
            let range = ranges.entry(&place.file).or_default().entry(start).or_default();
            range.last = range.last.max(place.last);
            range.loops.push(id);
        }
    }
    ranges
}

fn has_remarks(report: &Report) -> bool {
    report.loops.iter().any(|code| !code.compiler_remarks.is_empty())
}

/// Warnings may be published, so they name no folder.
fn file_name(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}
