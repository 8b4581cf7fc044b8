//! Tells the formats apart by their first bytes, and streams each.

mod clang;
mod clang_yaml;
mod gcc;
mod gcc_json;
mod intel;
mod stream;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::notes::{Collector, Location, Notes, Wanted};
use crate::support::error::{Error, Result};

const SNIFFED_BYTES: u64 = 8192;

const HOW_TO_SAVE: &str = "compile with -fsave-optimization-record (GCC, Clang) or -qopt-report=3 (Intel)";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Format {
    ClangYaml,
    ClangBitstream,
    GccJson,
    /// Lines from any of the compilers, perhaps among those of a build.
    Log,
}

pub(crate) fn is_recognized(path: &Path) -> bool {
    let start = || head(&mut stream::open(File::open(path)?)?);
    path.is_file() && start().is_ok_and(|start| sniff(&start).is_some())
}

pub(crate) fn read_file(path: &Path, wanted: Wanted) -> Result<Notes> {
    Ok(read(File::open(path)?, wanted)?.finish(path.parent()))
}

pub(crate) fn read<'a>(bytes: impl Read, wanted: Wanted<'a>) -> Result<Collector<'a>> {
    let mut rest = stream::open(bytes)?;
    let start = head(&mut rest)?;
    let (format, text) = (sniff(&start), start.chain(rest));
    let mut notes = Collector::new(wanted);
    match format {
        Some(Format::ClangYaml) => clang_yaml::read(text, &mut notes)?,
        Some(Format::GccJson) => gcc_json::read(text, &mut notes)?,
        Some(Format::ClangBitstream) => {
            let cause = "these remarks are in LLVM's bitstream form; save them with -fsave-optimization-record=yaml";
            return Err(Error::new(cause));
        }
        Some(Format::Log) | None => read_log(text, &mut notes)?,
    }
    // A source file without loops leaves an empty record.
    if format.is_none() && !notes.saw_remarks && !start.trim_ascii().is_empty() {
        return Err(Error::new("the file holds no optimization remarks").help(HOW_TO_SAVE));
    }
    Ok(notes)
}

fn head(text: &mut impl Read) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    text.take(SNIFFED_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

fn sniff(start: &[u8]) -> Option<Format> {
    let start = String::from_utf8_lossy(start);
    let start = stream::without_colours(start.trim_start());
    let is_remark = |line| intel::is_report_line(line) || gcc::parse(line).is_some() || clang::parse(line).is_some();
    if start.starts_with("RMRK") {
        Some(Format::ClangBitstream)
    } else if start.starts_with("--- !") && start.contains("\nPass:") {
        Some(Format::ClangYaml)
    } else if start.starts_with('[') && start.contains("\"generator\"") && start.contains("\"pkgversion\"") {
        Some(Format::GccJson)
    } else {
        start.lines().any(is_remark).then_some(Format::Log)
    }
}

fn read_log(text: impl Read, notes: &mut Collector) -> Result<()> {
    let (mut gcc, mut clang, mut intel) = (gcc::Log::default(), clang::Log::default(), intel::Log::default());
    stream::for_each_line(text, |line| {
        let line = stream::without_colours(line);
        let _ = intel.take(&line, notes) || gcc.take(&line, notes) || clang.take(&line, notes);
    })?;
    clang.finish(notes);
    intel.finish(notes);
    Ok(())
}

/// `file:line:column`, `file:line`, or as Intel and Microsoft write it, `file(line,column)`.
fn location(text: &str) -> Option<Location> {
    let text = text.trim();
    let (file, line) = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        Some((file, numbers)) => (file, numbers.split(',').next()?),
        None => {
            let (start, last) = text.rsplit_once(':')?;
            start.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).unwrap_or((start, last))
        }
    };
    Some(Location { file: file.trim_end().to_owned(), line: line.trim().parse().ok()? })
}
