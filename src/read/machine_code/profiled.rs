//! Reads the loops of another profiler's report for ourselves: from its binaries, or else from its assembly text.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::found::Found;
use super::unlisted::{self, FunctionNames, LoopStarts};
use crate::binary::elf::Elf;
use crate::profile::facts::LoopFacts;
use crate::profile::{FunctionId, LoopId, Report};
use crate::read::limits::MAX_NESTING;
use crate::read::start::Start;
use crate::support::error::{Error, Result};
use crate::support::files;

/// Gives our reading to each loop that has a listing, or that was sampled and is found in its binary. `binaries` are by
/// module. Returns the faults of damaged ones.
pub(crate) fn analyse_profiled(
    report: &mut Report,
    binaries: &BTreeMap<String, PathBuf>,
    starts: &LoopStarts,
) -> Vec<Error> {
    let processor = report.runs.first().map(|run| [&run.machine.microarchitecture, &run.machine.cpu]);
    let processor = processor.into_iter().flatten().flatten().cloned().collect::<Vec<_>>().join(" ");
    let is_wanted = |id: LoopId| is_listed(report, id) || is_sampled(report, id);
    let (mut files, mut damage) = (HashMap::new(), Vec::new());
    for (module, path) in binaries {
        let is_needed = report.loop_ids().any(|id| report[id].module.as_ref() == Some(module) && is_wanted(id));
        match is_needed.then(|| open(path)).transpose() {
            Ok(elf) => files.extend(elf.flatten().map(|elf| (module.as_str(), elf))),
            Err(error) => damage.push(error),
        }
    }
    let names: HashMap<_, _> = files.iter().map(|(&module, elf)| (module, FunctionNames::new(elf))).collect();
    let list = |(&function, loops): (_, &Vec<LoopId>)| {
        let names = names.get(report[loops[0]].module.as_deref()?)?;
        Some(unlisted::listings(report, (function, loops), starts, names))
    };
    let unlisted = by_function(report, |id| !is_listed(report, id) && is_sampled(report, id));
    for (id, assembly) in unlisted.par_iter().filter_map(list).flatten_iter().collect::<Vec<_>>() {
        report[id].listing.assembly = assembly;
    }
    let read = |(&function, loops): (_, &Vec<LoopId>)| {
        let mut reader =
            FunctionReader { report, function, processor: &processor, files: &files, found: HashMap::new() };
        Vec::from_iter(loops.iter().filter_map(|&id| Some((id, reader.reading(id)?))))
    };
    for (id, facts) in
        by_function(report, |id| is_listed(report, id)).par_iter().flat_map_iter(read).collect::<Vec<_>>()
    {
        report[id].read_as(facts);
    }
    for (module, id) in files.iter().filter_map(|(module, elf)| Some((module, elf.build_id()?))) {
        report.runs.iter_mut().for_each(|run| _ = run.build_ids.insert(module.to_string(), id.clone()));
    }
    damage
}

fn is_listed(report: &Report, id: LoopId) -> bool {
    !report[id].listing.assembly.is_empty()
}

fn is_sampled(report: &Report, id: LoopId) -> bool {
    let timings = report.runs.iter().filter_map(|run| run.timing(id));
    timings.flat_map(|timing| [timing.exclusive, timing.inclusive]).any(|share| share.coverage > Some(0.0))
}

fn by_function(report: &Report, is_wanted: impl Fn(LoopId) -> bool) -> BTreeMap<FunctionId, Vec<LoopId>> {
    let mut loops: BTreeMap<FunctionId, Vec<LoopId>> = BTreeMap::new();
    report.loop_ids().filter(|&id| is_wanted(id)).for_each(|id| loops.entry(report[id].function).or_default().push(id));
    loops
}

/// `None` for a script, or for the pointer that Git LFS leaves in place of a file.
fn open(path: &Path) -> Result<Option<Elf>> {
    (files::is_file(path) && Start::of(path)?.bytes.starts_with(Elf::MAGIC)).then(|| Elf::open(path)).transpose()
}

/// Code that a loop can be read in. The more surrounds the loop, the more is known of its addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code {
    /// A position in [`Elf::functions`].
    InBinary(usize),
    FunctionListing,
    LoopListing(LoopId),
}

/// Reads the loops of one function, and analyses each piece of code once.
struct FunctionReader<'a> {
    report: &'a Report,
    function: FunctionId,
    processor: &'a str,
    files: &'a HashMap<&'a str, Elf>,
    found: HashMap<Code, Option<Found>>,
}

impl FunctionReader<'_> {
    fn reading(&mut self, id: LoopId) -> Option<LoopFacts> {
        let (report, listing) = (self.report, &self.report[id].listing.assembly);
        let elf = report[id].module.as_deref().and_then(|module| self.files.get(module));
        let in_binary = elf.and_then(|elf| elf.function_at(listing[listing.len() / 2].address)).map(Code::InBinary);
        let is_in_inner_loop = |address| {
            report[id]
                .children
                .iter()
                .flat_map(|&inner| &report[inner].listing.assembly)
                .any(|it| it.address == address)
        };
        let mut around: Vec<_> =
            std::iter::successors(Some(id), |&id| report[id].parent).take(MAX_NESTING).map(Code::LoopListing).collect();
        around.extend([Code::FunctionListing].into_iter().chain(in_binary));
        around.into_iter().rev().find_map(|code| {
            let found = self.found.entry(code).or_insert_with(|| match code {
                Code::InBinary(index) => Found::in_binary(elf?, index, self.processor),
                Code::FunctionListing => Found::in_text(&report[self.function].listing.assembly, self.processor),
                Code::LoopListing(id) => Found::in_text(&report[id].listing.assembly, self.processor),
            });
            found.as_ref()?.loop_of(&report[id]).filter(|facts| !is_in_inner_loop(facts.address)).cloned()
        })
    }
}
