//! An executable or a library by itself: a report of all its loops, without seconds.

use std::path::Path;

use rayon::prelude::*;

use super::function::{ReadFunction, add_function};
use super::source::Sources;
use crate::binary::elf::Elf;
use crate::profile::{Function, Kind, Loop, Machine, Producer, Report, Run, Timing};
use crate::read::draft::Draft;
use crate::read::limits;
use crate::read::reader::Reader;
use crate::read::start::Start;
use crate::support::error::{Error, Result};
use crate::support::files;

/// With more code than this, only functions that compute in floating point in a loop keep their assembly.
const MOST_LISTED_BYTES: u64 = 2 << 20;

pub(crate) struct Binaries;

impl Reader for Binaries {
    fn description(&self) -> &'static str {
        "an ELF executable or library, named by itself"
    }

    fn claims_file(&self, start: &Start) -> bool {
        start.bytes.starts_with(Elf::MAGIC)
    }

    fn is_found_in_folders(&self) -> bool {
        false
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>> {
        let elf = Elf::open(path)?;
        let module = files::name(path.file_name().unwrap_or_default()).into_owned();
        let mut draft = Draft::from(Report {
            kind: Kind::Static,
            format: "ELF file".into(),
            program: Some(module.clone()),
            producer: Producer {
                name: env!("CARGO_PKG_NAME").into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
                ..Producer::default()
            },
            ..Report::default()
        });
        for found in functions_with_loops(&elf, &module) {
            match found {
                Ok((function, loops)) => _ = add_function(&mut draft.report, function, loops),
                Err(refusal) => draft.warnings.push(refusal),
            }
        }
        let report = &mut draft.report;
        limits::check_rows(report.loops.len())?;
        if report.loops.is_empty() {
            let nothing = || Error::new("the file has no loop").help("if its work is done in a library, give that");
            return Err(draft.warnings.into_iter().next().unwrap_or_else(nothing));
        }
        report.runs.push(Run {
            machine: Machine { architecture: Some(elf.architecture().name().into()), ..Machine::default() },
            build_ids: elf.build_id().map(|id| (module, id)).into_iter().collect(),
            functions: vec![Some(Timing::default()); report.functions.len()],
            loops: vec![Some(Timing::default()); report.loops.len()],
            ..Run::default()
        });
        draft.warnings.extend(add_source(report, path));
        draft.warnings.extend(elf.damage());
        Ok(vec![draft])
    }
}

/// In order of address, each with its loops or with the limit that it is past.
fn functions_with_loops(elf: &Elf, module: &str) -> Vec<Result<(Function, Vec<Loop>)>> {
    let size: u64 = elf.functions().iter().flat_map(|function| &function.parts).map(|part| part.end - part.start).sum();
    let read = |index| {
        let mut read = ReadFunction::without_assembly(elf, index, module, None);
        if read.loops.is_empty() {
            return read.refusal.map(Err);
        }
        if size <= MOST_LISTED_BYTES || read.loops.iter().any(|(facts, _)| facts.figures.flop > 0.0) {
            read.add_assembly(elf, index);
        }
        Some(Ok((read.function, read.loops.into_iter().map(|(_, code)| code).collect())))
    };
    let is_own = |&index: &usize| !elf.is_rust_library(elf.functions()[index].entry());
    (0..elf.functions().len()).into_par_iter().filter(is_own).filter_map(read).collect()
}

/// Adds the lines of each loop, if its file is on this machine. Returns a warning if some have changed since the build.
fn add_source(report: &mut Report, binary: &Path) -> Option<Error> {
    let built = binary.metadata().and_then(|metadata| metadata.modified()).ok();
    let mut sources = Sources::default();
    for code in &mut report.loops {
        code.listing.source.extend(code.place.as_ref().and_then(|place| sources.excerpt(place, built)));
    }
    let newer = Vec::from_iter(sources.newer()).join(", ");
    let cause = format!("its source has changed since it was built, so the lines shown may be wrong: {newer}");
    (!newer.is_empty()).then(|| Error::new(cause).help("build it again"))
}
