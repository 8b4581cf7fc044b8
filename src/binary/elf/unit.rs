//! What one compilation unit says of its code: a line for each address, and the calls that were inlined there.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use gimli::{AttributeValue, DebugInfoOffset, UnitRef};

use super::origin::{Origin, RUST_LIBRARY};

pub(crate) type Reader<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

#[derive(Default)]
pub(crate) struct Unit {
    pub producer: Option<String>,
    pub is_rust_library: bool,
    pub files: Vec<SourceFile>,
    /// Each holds from its address to the next one's.
    rows: Vec<(u64, Option<Position>)>,
    pub inlined: Vec<InlinedCall>,
    /// The innermost of `inlined`, from each address to the next one's.
    scopes: Vec<(u64, Option<usize>)>,
}

pub(crate) struct SourceFile {
    pub path: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Position {
    pub file: u32,
    pub line: u32,
}

pub(crate) struct InlinedCall {
    pub site: Option<Position>,
    /// The inlined call that this one is in, which comes before it in the list.
    pub caller: Option<usize>,
}

impl Unit {
    pub(crate) fn read(
        dwarf: &gimli::Dwarf<Reader>,
        offset: DebugInfoOffset,
        is_code: impl Fn(u64) -> bool,
    ) -> gimli::Result<Self> {
        let source = dwarf.unit(dwarf.unit_header(offset)?)?;
        let source = source.unit_ref(dwarf);
        let root = source.entry(source.header.root_offset())?;
        let producer = root.attr_value(gimli::DW_AT_producer).and_then(|value| text(source, value));
        let is_rust_library =
            source.comp_dir.is_some_and(|folder| RUST_LIBRARY.iter().any(|start| folder.starts_with(start.as_bytes())));
        let mut unit = Self { producer, is_rust_library, ..Self::default() };
        unit.read_rows(source, &is_code)?;
        unit.read_inlined_calls(source, &is_code)?;
        Ok(unit)
    }

    pub(crate) fn position_at(&self, address: u64) -> Option<Position> {
        value_at(&self.rows, address)
    }

    pub(crate) fn scope_at(&self, address: u64) -> Option<usize> {
        value_at(&self.scopes, address)
    }

    fn read_rows(&mut self, source: UnitRef<Reader>, is_code: impl Fn(u64) -> bool) -> gimli::Result<()> {
        let Some(program) = source.line_program.clone() else { return Ok(()) };
        // Files count from 1 before DWARF 5, and from 0 since.
        let header = program.header();
        self.files = (0..=header.file_names().len() as u64).map(|index| source_file(source, header, index)).collect();
        let mut rows = program.rows();
        let mut sequence = Vec::new();
        while let Some((_, row)) = rows.next_row()? {
            let line = row.line().filter(|_| !row.end_sequence());
            sequence.pop_if(|(address, _)| *address == row.address());
            sequence.push((row.address(), line.and_then(|line| self.position(row.file_index(), line.get()))));
            if row.end_sequence() {
                if is_code(sequence[0].0) {
                    self.rows.append(&mut sequence);
                }
                sequence.clear();
            }
        }
        // Where one sequence ends and another starts, the start counts.
        self.rows.sort_by_key(|(address, position)| (*address, position.is_some()));
        self.rows.dedup_by_key(|(_, position)| *position);
        Ok(())
    }

    fn read_inlined_calls(&mut self, source: UnitRef<Reader>, is_code: impl Fn(u64) -> bool) -> gimli::Result<()> {
        let mut entries = source.entries_raw(None)?;
        let mut entry = gimli::DebuggingInformationEntry::null();
        // The functions and inlined calls around the entry, each with its depth.
        let mut around: Vec<(isize, Option<usize>)> = Vec::new();
        let mut spans = Vec::new();
        while !entries.is_empty() {
            let (depth, before) = (entries.next_depth(), entries.clone());
            let Some(kind) = entries.read_abbreviation()? else { continue };
            around.truncate(around.partition_point(|&(outer, _)| outer < depth));
            if kind.tag() != gimli::DW_TAG_inlined_subroutine {
                around.extend((kind.tag() == gimli::DW_TAG_subprogram).then_some((depth, None)));
                entries.skip_attributes(kind.attributes())?;
                continue;
            }
            entries = before;
            entries.read_entry(&mut entry)?;
            let number = |name| match entry.attr_value(name)? {
                AttributeValue::FileIndex(index) => Some(index),
                value => value.udata_value(),
            };
            let site = number(gimli::DW_AT_call_file).zip(number(gimli::DW_AT_call_line));
            let site = site.and_then(|(file, line)| self.position(file, line));
            let index = self.inlined.len();
            self.inlined.push(InlinedCall { site, caller: around.last().and_then(|&(_, call)| call) });
            around.push((depth, Some(index)));
            let mut ranges = source.die_ranges(&entry)?;
            while let Some(range) = ranges.next()? {
                spans.extend(is_code(range.begin).then_some((range.begin..range.end, index)));
            }
        }
        self.scopes = innermost(spans);
        Ok(())
    }

    fn position(&self, file: u64, line: u64) -> Option<Position> {
        let is_named = self.files.get(file as usize).is_some_and(|file| !file.path.is_empty());
        (is_named && line > 0).then_some(Position { file: file as u32, line: line.try_into().ok()? })
    }
}

fn value_at<T: Copy>(steps: &[(u64, Option<T>)], address: u64) -> Option<T> {
    steps[..steps.partition_point(|&(start, _)| start <= address)].last()?.1
}

/// Flattens nested spans, in which an inner one has the higher number.
fn innermost(spans: Vec<(Range<u64>, usize)>) -> Vec<(u64, Option<usize>)> {
    let spans = spans.into_iter().filter(|(span, _)| !span.is_empty());
    let mut edges: Vec<_> =
        spans.flat_map(|(span, call)| [(span.start, true, call), (span.end, false, call)]).collect();
    edges.sort_unstable();
    let mut open = std::collections::BTreeSet::new();
    let mut steps = Vec::new();
    for (address, opens, call) in edges {
        match opens {
            true => open.insert(call),
            false => open.remove(&call),
        };
        steps.pop_if(|(start, _)| *start == address);
        steps.push((address, open.last().copied()));
    }
    steps
}

fn source_file<'a>(
    source: UnitRef<Reader<'a>>,
    header: &gimli::LineProgramHeader<Reader<'a>>,
    index: u64,
) -> SourceFile {
    let path = header.file(index).and_then(|file| {
        let build_folder = source.comp_dir.map(|folder| folder.to_string_lossy().into_owned());
        let folder = file.directory(header).filter(|_| file.directory_index() > 0).and_then(|it| text(source, it));
        let parts = [build_folder, folder, Some(text(source, file.path_name())?)];
        Some(without_dots(&parts.into_iter().flatten().collect::<PathBuf>()))
    });
    let path = path.unwrap_or_default();
    SourceFile { origin: Origin::of(&path), path }
}

/// `/usr/include/c++` for `/usr/bin/../include/./c++`.
fn without_dots(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && plain.file_name().is_some() {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain.to_string_lossy().into()
}

fn text<'a>(source: UnitRef<Reader<'a>>, value: AttributeValue<Reader<'a>>) -> Option<String> {
    Some(source.attr_string(value).ok()?.to_string_lossy().into())
}
