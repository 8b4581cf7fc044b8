//! The sections of debug information, and which compilation unit describes an address.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use gimli::{DebugInfoOffset, DwarfSections, SectionId};
use object::{CompressionFormat, Object, ObjectSection};

use super::memory::holding;
use super::unit::{Reader, Unit};
use super::{Elf, File, debug_file};
use crate::support::error::{Error, Result};

/// Real debug information shrinks about tenfold at best.
const LARGEST_COMPRESSION: u64 = 1000;

pub(crate) struct DebugInfo {
    sections: DwarfSections<Section>,
    shared_strings: Vec<u8>,
    /// Code, with the position of its unit, in the order of addresses.
    ranges: Vec<(Range<u64>, usize)>,
    units: Vec<(DebugInfoOffset, OnceLock<Result<Unit>>)>,
}

enum Section {
    InFile(Range<usize>),
    Unpacked(Vec<u8>),
}

impl DebugInfo {
    fn read(path: &Path, bytes: &[u8], is_code: impl Fn(u64) -> bool) -> Result<Self> {
        let file = File::parse(bytes).map_err(damaged)?;
        let shared_strings = debug_file::find_shared(path, &file).and_then(|bytes| {
            Some(unpack(&File::parse(bytes.as_slice()).ok()?.section_by_name(".debug_str")?).ok()?.into_owned())
        });
        let sections = DwarfSections::load(|id| section(&file, id))?;
        let mut info = Self {
            sections,
            shared_strings: shared_strings.unwrap_or_default(),
            ranges: Vec::new(),
            units: Vec::new(),
        };
        for (offset, ranges) in code_of_units(&info.dwarf(bytes)).map_err(damaged)? {
            // The linker leaves the records of the functions that it drops, at addresses such as 0.
            let ranges = ranges.into_iter().filter(|range| is_code(range.start));
            info.ranges.extend(ranges.map(|range| (range, info.units.len())));
            info.units.push((offset, OnceLock::new()));
        }
        // Every unit that instantiates a template claims the one copy that the linker kept, which is the first.
        info.ranges.sort_by_key(|(range, unit)| (range.start, *unit));
        info.ranges.dedup_by(|(next, _), (kept, _)| next.end <= kept.end);
        Ok(info)
    }

    fn dwarf<'a>(&'a self, file: &'a [u8]) -> gimli::Dwarf<Reader<'a>> {
        let reader = |bytes| Reader::new(bytes, gimli::LittleEndian);
        let mut dwarf = self.sections.borrow(|section| match section {
            Section::InFile(range) => reader(&file[range.clone()]),
            Section::Unpacked(bytes) => reader(bytes),
        });
        dwarf.set_sup(gimli::Dwarf { debug_str: reader(&self.shared_strings).into(), ..Default::default() });
        dwarf
    }
}

fn section(file: &File, id: SectionId) -> Result<Section> {
    let is_needed = !matches!(
        id,
        SectionId::DebugLoc
            | SectionId::DebugLocLists
            | SectionId::DebugMacro
            | SectionId::DebugMacinfo
            | SectionId::DebugTypes
    );
    let Some(section) = file.section_by_name(id.name()).filter(|_| is_needed) else { return Ok(Section::InFile(0..0)) };
    Ok(match (unpack(&section)?, section.file_range()) {
        (Cow::Borrowed(bytes), Some((start, _))) if !bytes.is_empty() => {
            Section::InFile(start as usize..start as usize + bytes.len())
        }
        (bytes, _) => Section::Unpacked(bytes.into_owned()),
    })
}

fn unpack<'a>(section: &impl ObjectSection<'a>) -> Result<Cow<'a, [u8]>> {
    let data = section.compressed_data().map_err(damaged)?;
    if data.format != CompressionFormat::None && data.uncompressed_size / LARGEST_COMPRESSION > data.data.len() as u64 {
        return Err(damaged("a compressed section claims an impossible size"));
    }
    data.decompress().map_err(damaged)
}

fn code_of_units(dwarf: &gimli::Dwarf<Reader>) -> gimli::Result<Vec<(DebugInfoOffset, Vec<Range<u64>>)>> {
    let mut units = Vec::new();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let Some(offset) = header.debug_info_offset() else { continue };
        let mut list = dwarf.unit_ranges(&dwarf.unit(header)?)?;
        let mut ranges = Vec::new();
        while let Some(range) = list.next()? {
            ranges.push(range.begin..range.end);
        }
        units.push((offset, ranges));
    }
    Ok(units)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the debug information is damaged ({cause})")).help("copy or build the program again")
}

impl Elf {
    /// Whether the file, or its separate debug file, was built with `-g`.
    pub(crate) fn has_debug_info(&self) -> bool {
        self.debug_info().is_none_or(|info| !info.ranges.is_empty())
    }

    /// The first fault in the debug information that was read so far. What it hides is unknown.
    pub(crate) fn damage(&self) -> Option<Error> {
        let fault = match self.debug_info.get()? {
            Ok(info) => info.units.iter().find_map(|(_, unit)| unit.get()?.as_ref().err())?,
            Err(fault) => fault,
        };
        Some(fault.clone().in_file(self.debug_source().0))
    }

    /// The compiler and its options, as it recorded them for the code at `address`.
    pub(crate) fn producer(&self, address: u64) -> Option<&str> {
        self.unit_at(address)?.producer.as_deref()
    }

    /// Whether the code at `address` came ready compiled with Rust, which links it into every program.
    pub(crate) fn is_rust_library(&self, address: u64) -> bool {
        self.unit_at(address).is_some_and(|unit| unit.is_rust_library)
    }

    pub(super) fn unit_at(&self, address: u64) -> Option<&Unit> {
        let info = self.debug_info()?;
        let (offset, unit) = &info.units[holding(&info.ranges, address, |(range, _)| range)?.1];
        let read = || Unit::read(&info.dwarf(self.debug_source().1), *offset, |address| self.is_code(address));
        unit.get_or_init(|| read().map_err(damaged)).as_ref().ok()
    }

    fn debug_info(&self) -> Option<&DebugInfo> {
        let (path, bytes) = self.debug_source();
        self.debug_info.get_or_init(|| DebugInfo::read(path, bytes, |address| self.is_code(address))).as_ref().ok()
    }

    fn debug_source(&self) -> (&Path, &[u8]) {
        self.debug_file.as_ref().map_or((&self.path, &self.memory.bytes), |(path, bytes)| (path, bytes))
    }

    fn is_code(&self, address: u64) -> bool {
        address > 1 && self.memory.rest(address).is_some_and(|(segment, _)| segment.is_code)
    }
}
