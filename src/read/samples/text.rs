//! Keeps the assembly and the source of the hot code in a recording, and notes what is missing.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::binaries::Binaries;
use super::frame::{BinaryId, Frame};
use super::program::Program;
use crate::profile::privacy::Private;
use crate::profile::{Listing, Place, Remark, Report};
use crate::read::machine_code::{Sources, add_assembly};
use crate::read::recording::{Recording, note};

/// Code keeps its text if it has this part of the samples, with all that it calls.
const HOT: f64 = 0.001;
const LEAST_SAMPLES: f64 = 3.0;
/// More lines are kept only if the code itself is hot, and not for the loops in it or for what it calls.
const SHORT: usize = 300;
/// What is missing is worth a note if it hides this part of the samples.
const NOTABLE: f64 = 0.05;

/// `homes` holds the binary of each function.
pub(crate) fn add_text(recording: &mut Recording, homes: &[BinaryId], program: &Program, binaries: &Binaries) {
    let (functions, loops) = heat(recording);
    let samples: f64 = recording.runs.iter().map(|run| run.samples as f64).sum();
    let hot = HOT.max(LEAST_SAMPLES / samples);
    add_hot_assembly(recording, homes, program, (&functions, &loops), hot);
    let mut sources = Sources::default();
    let mut is_source_missing = vec![false; homes.len()];
    let mut complete = |listing: &mut Listing, place: Option<&Place>, function: usize, heat: Heat| {
        if let Some(place) = place.filter(|_| heat.below >= hot) {
            listing.source = Vec::from_iter(sources.excerpt(place, binaries.get(homes[function]).modified()));
            is_source_missing[function] |= listing.source.is_empty();
        }
    };
    for (index, (_, function)) in recording.functions.iter_mut().enumerate() {
        let is_wanted =
            |place: &&Place| functions[index].itself >= hot || place.last.saturating_sub(place.first) as usize <= SHORT;
        complete(&mut function.listing, function.place.as_ref().filter(is_wanted), index, functions[index]);
    }
    for ((_, code), heat) in recording.loops.iter_mut().zip(loops) {
        complete(&mut code.listing, code.place.as_ref(), code.function.0, heat);
    }

    // The command may be a launcher or a script, so the program is named after where its time goes.
    let is_program = |&index: &usize| {
        let module = &program.files[&homes[index]].module;
        !module.starts_with('[') && !module.contains(".so")
    };
    let busiest =
        (0..homes.len()).filter(is_program).max_by(|&a, &b| functions[a].below.total_cmp(&functions[b].below));
    recording.program = busiest.map(|index| program.files[&homes[index]].module.clone());

    let (mut unread, mut bare, mut sourceless) = (Vec::new(), Vec::new(), Vec::new());
    for (&id, file) in program.files.iter().filter(|&(&id, _)| binaries.get(id).source.is_file()) {
        let share = |counts: &dyn Fn(usize) -> bool| {
            (0..homes.len()).filter(|&it| homes[it] == id && counts(it)).map(|it| functions[it].with_loops).sum::<f64>()
        };
        let is_own = |index: usize| recording.functions[index].0 != 0;
        let has_lines = |index: usize| recording.functions[index].1.place.is_some();
        if let Some(elf) = file.elf.as_ref().ok().filter(|_| share(&is_own) > 0.0) {
            recording.build_ids.extend(elf.build_id().map(|id| (file.module.clone(), id)));
            recording.code_hashes.extend(elf.code_hash().map(|hash| (file.module.clone(), hash)));
        }
        match &file.elf {
            Err(error) if share(&|_| true) >= NOTABLE => unread.push(format!("{} ({})", file.module, error.cause)),
            Ok(_) if share(&|it| is_own(it) && !has_lines(it)) >= NOTABLE => bare.push(file.module.clone()),
            Ok(_) if share(&|it| is_source_missing[it]) >= NOTABLE => sourceless.push(file.module.clone()),
            _ => {}
        }
    }
    recording.notes.extend(notes([unread, bare, sourceless, sources.newer().into_iter().collect()]));
}

fn add_hot_assembly(
    recording: &mut Recording,
    homes: &[BinaryId],
    program: &Program,
    (of_functions, of_loops): (&[Heat], &[Heat]),
    hot: f64,
) {
    let trim = |listing: &mut Listing, heat: Heat| {
        if heat.below < hot || (heat.itself < hot && listing.assembly.len() > SHORT) {
            listing.assembly = Vec::new();
        }
    };
    let mut loops: Vec<Vec<_>> = homes.iter().map(|_| Vec::new()).collect();
    for ((_, code), &heat) in recording.loops.iter_mut().zip(of_loops) {
        loops[code.function.0].push((code, heat));
    }
    recording.functions.par_iter_mut().zip(loops).enumerate().for_each(|(index, ((entry, function), mut loops))| {
        let frame = Frame { binary: homes[index], address: *entry, is_caller: false };
        let own = program.own(frame).zip(program.elf(frame.binary));
        let Some(((_, analysed), elf)) = own.filter(|_| *entry != 0 && of_functions[index].below >= hot) else {
            return;
        };
        let codes = loops.iter_mut().map(|(code, _)| &mut **code);
        add_assembly(elf, analysed.index, &analysed.instructions(elf), function, codes);
        trim(&mut function.listing, of_functions[index]);
        loops.into_iter().for_each(|(code, heat)| trim(&mut code.listing, heat));
    });
}

/// By the rules for any report, but before the recording is stored.
pub(crate) fn remove_private(recording: &mut Recording) {
    let (entries, functions): (Vec<_>, _) = recording.functions.drain(..).unzip();
    let (headers, loops): (Vec<_>, _) = recording.loops.drain(..).unzip();
    let mut report = Report { program: recording.program.take(), functions, loops, ..Report::default() };
    Private::default().remove_from(&mut report);
    recording.program = report.program;
    recording.functions.extend(entries.into_iter().zip(report.functions));
    recording.loops.extend(headers.into_iter().zip(report.loops));
}

/// Parts of the samples of all runs.
#[derive(Clone, Copy, Default)]
struct Heat {
    itself: f64,
    with_loops: f64,
    /// With what it calls, too.
    below: f64,
}

/// Of each function, and of each loop.
fn heat(recording: &Recording) -> (Vec<Heat>, Vec<Heat>) {
    let mut own = vec![0.0; recording.stacks.len()];
    let times = || recording.runs.iter().flat_map(|run| &run.threads).flat_map(|thread| &thread.microseconds);
    let total: f64 = times().map(|&(_, microseconds)| microseconds as f64).sum();
    times().for_each(|&(stack, microseconds)| own[stack] += microseconds as f64 / total.max(1.0));
    let mut below = own.clone();
    let [mut functions, mut loops] =
        [recording.functions.len(), recording.loops.len()].map(|count| vec![Heat::default(); count]);
    for (index, &(callers, site)) in recording.stacks.iter().enumerate().rev() {
        let (site, share) = (&recording.sites[site], below[index]);
        callers.into_iter().for_each(|callers| below[callers] += share);
        let add = |heat: &mut Heat| (heat.with_loops, heat.below) = (heat.with_loops + own[index], heat.below + share);
        add(&mut functions[site.function]);
        std::iter::successors(site.code, |&code| Some(recording.loops[code].1.parent?.0))
            .for_each(|code| add(&mut loops[code]));
        site.code.map_or(&mut functions[site.function], |code| &mut loops[code]).itself += own[index];
    }
    (functions, loops)
}

fn notes(names: [Vec<String>; 4]) -> impl Iterator<Item = Remark> {
    let wordings = [
        (
            "A binary is missing",
            "Each of these files is one row, without its functions and loops:",
            "Put the very build that ran where it was, or beside the perf.data.",
        ),
        (
            "No debug information",
            "Loops have no source lines in",
            "Build with -g beside the usual optimization flags; it does not slow the program.",
        ),
        (
            "Source files are missing",
            "The source is not where the compiler found it for",
            "Record where the sources are, or set `source-root` in book.toml.",
        ),
        (
            "Source is newer than the binary",
            "The lines shown may not be those that ran, in",
            "Build the program again, and then record it again.",
        ),
    ];
    let found = names.into_iter().zip(wordings).filter(|(names, _)| !names.is_empty());
    found.map(|(names, (title, text, way_out))| {
        let names: Vec<String> = BTreeSet::from_iter(names).into_iter().collect();
        note(title, format!("{text} {}.", names.join(", ")), way_out)
    })
}
