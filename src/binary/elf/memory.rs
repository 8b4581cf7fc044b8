//! The file as the loader would lay it out in memory.

use std::ops::Range;

use object::{Object, ObjectSection, ObjectSegment};

use super::{File, damaged};
use crate::support::error::Result;

pub(crate) struct Memory {
    pub bytes: Vec<u8>,
    pub segments: Vec<Segment>,
}

pub(crate) struct Segment {
    /// Only the addresses whose bytes are in the file.
    pub addresses: Range<u64>,
    offset: u64,
    pub is_code: bool,
    pub is_writable: bool,
}

/// The loaded segments, in the order of their addresses.
pub(crate) fn segments(file: &File) -> Result<Vec<Segment>> {
    let mut segments = Vec::new();
    for segment in file.segments() {
        let size = segment.data().map_err(damaged)?.len() as u64;
        let end = segment.address().checked_add(size).ok_or_else(|| damaged("a segment ends past the last address"))?;
        segments.push(Segment {
            addresses: segment.address()..end,
            offset: segment.file_range().0,
            is_code: segment.permissions().executable(),
            is_writable: segment.permissions().writable(),
        });
    }
    segments.retain(|segment| !segment.addresses.is_empty());
    segments.sort_by_key(|segment| segment.addresses.start);
    let mapped: u64 = segments.iter().filter(|it| it.is_code).map(|it| it.addresses.end - it.addresses.start).sum();
    if mapped > file.data().len() as u64 {
        return Err(damaged("its segments hold more code than the file"));
    }
    Ok(segments)
}

/// The sections of the PLT, in the order of their addresses.
pub(crate) fn stub_sections(file: &File) -> Vec<Range<u64>> {
    let stubs =
        file.sections().filter(|section| section.name().is_ok_and(|name| name.starts_with(".plt") || name == ".iplt"));
    let mut stubs: Vec<_> =
        stubs.map(|section| section.address()..section.address().saturating_add(section.size())).collect();
    stubs.sort_by_key(|stubs| stubs.start);
    stubs
}

/// The item whose range holds `address`, among items that are sorted and do not overlap.
pub(crate) fn holding<T>(items: &[T], address: u64, range: impl Fn(&T) -> &Range<u64>) -> Option<&T> {
    let after = items.partition_point(|item| range(item).start <= address);
    items[..after].last().filter(|item| range(item).contains(&address))
}

impl Memory {
    /// The segment that holds `address`, and its bytes from there on.
    pub(crate) fn rest(&self, address: u64) -> Option<(&Segment, &[u8])> {
        let segment = holding(&self.segments, address, |segment| &segment.addresses)?;
        let offset_of = |address: u64| (segment.offset + (address - segment.addresses.start)) as usize;
        Some((segment, &self.bytes[offset_of(address)..offset_of(segment.addresses.end)]))
    }

    pub(crate) fn read(&self, addresses: &Range<u64>) -> Option<&[u8]> {
        self.rest(addresses.start)?.1.get(..(addresses.end - addresses.start) as usize)
    }
}
