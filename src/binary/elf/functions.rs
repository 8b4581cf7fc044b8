//! Where functions start and end: from symbols, and from the unwinding tables where symbols were stripped.

use std::ops::Range;
use std::sync::OnceLock;

use gimli::{BaseAddresses, CieOrFde, EhFrame, UnwindSection};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::File;
use super::memory::{Segment, holding, stub_sections};
use crate::profile::symbol::source_name;
use crate::support::error::{Error, Result};

/// A longer symbol is cut, so that many symbols that share one endless string cannot fill the memory.
const LONGEST_SYMBOL: usize = 16_384;

#[derive(Debug)]
pub struct Function {
    pub(crate) symbol: Symbol,
    /// The part with the entry point, then those that the compiler moved away as seldom run.
    pub(crate) parts: Vec<Range<u64>>,
}

impl Function {
    pub(crate) fn entry(&self) -> u64 {
        self.parts[0].start
    }

    /// Demangled. A function without a symbol is named after its address: `fn_0x4010`.
    pub fn name(&self) -> &str {
        self.symbol.name()
    }
}

#[derive(Debug)]
pub(crate) struct Symbol {
    /// As the linker spells it, without its version.
    pub mangled: String,
    demangled: OnceLock<Option<String>>,
}

impl Symbol {
    pub(super) fn new(name: &[u8]) -> Self {
        let name = name[..name.len().min(LONGEST_SYMBOL)].split(|&byte| byte == b'@').next().unwrap_or_default();
        Self { mangled: String::from_utf8_lossy(name).into(), demangled: OnceLock::new() }
    }

    pub(crate) fn name(&self) -> &str {
        self.demangled
            .get_or_init(|| Some(source_name(&self.mangled)).filter(|name| *name != self.mangled).map(String::from))
            .as_deref()
            .unwrap_or(&self.mangled)
    }
}

pub(crate) struct Functions {
    pub list: Vec<Function>,
    /// Every part with its function, in the order of addresses.
    parts: Vec<(Range<u64>, usize)>,
}

/// A stretch of code that a symbol or an unwinding record describes.
struct Piece<'a> {
    addresses: Range<u64>,
    name: Option<&'a [u8]>,
    /// Which source file a local symbol belongs to, since several may use one name.
    source: Option<usize>,
}

impl Functions {
    pub(crate) fn of(file: &File, debug_file: Option<&File>, segments: &[Segment]) -> Result<Self> {
        let mut pieces: Vec<Piece> = [file].into_iter().chain(debug_file).flat_map(symbols).collect();
        pieces.extend(unwinding_records(file).into_iter().map(|addresses| Piece {
            addresses,
            name: None,
            source: None,
        }));
        let stubs = stub_sections(file);
        pieces.retain_mut(|piece| {
            let segment = holding(segments, piece.addresses.start, |segment| &segment.addresses);
            let Some(segment) = segment.filter(|segment| segment.is_code) else { return false };
            piece.addresses.end = piece.addresses.end.min(segment.addresses.end);
            holding(&stubs, piece.addresses.start, |stubs| stubs).is_none()
        });
        let list = join_cold_parts(without_overlaps(pieces));
        if list.is_empty() {
            return Err(no_functions(file));
        }
        let parts_of =
            |(index, function): (usize, &Function)| function.parts.clone().into_iter().map(move |part| (part, index));
        let mut parts: Vec<_> = list.iter().enumerate().flat_map(parts_of).collect();
        parts.sort_by_key(|(part, _)| part.start);
        Ok(Self { list, parts })
    }

    pub(crate) fn at(&self, address: u64) -> Option<usize> {
        holding(&self.parts, address, |(part, _)| part).map(|&(_, function)| function)
    }
}

fn no_functions(file: &File) -> Error {
    if file.section_by_name(".text").is_some_and(|text| text.kind() == SectionKind::UninitializedData) {
        Error::new("the file holds debug information but no code")
            .help("give the program itself, and keep this file beside it")
    } else {
        Error::new("found no function: the file has neither symbols nor unwinding tables")
            .help("build it with -g, and do not strip it")
    }
}

fn symbols<'a>(file: &File<'a>) -> Vec<Piece<'a>> {
    let mut source = 0;
    let mut pieces = Vec::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()) {
        source += usize::from(symbol.kind() == SymbolKind::File);
        if symbol.kind() == SymbolKind::Text && !symbol.is_undefined() {
            pieces.push(Piece {
                addresses: symbol.address()..symbol.address().saturating_add(symbol.size()),
                name: symbol.name_bytes().ok().filter(|name| !name.is_empty()),
                source: symbol.is_local().then_some(source),
            });
        }
    }
    pieces
}

/// The code that `.eh_frame` covers, as far as it can be read.
fn unwinding_records(file: &File) -> Vec<Range<u64>> {
    let Some(section) = file.section_by_name(".eh_frame") else { return Vec::new() };
    let frames = EhFrame::new(section.data().unwrap_or_default(), gimli::LittleEndian);
    let bases = BaseAddresses::default().set_eh_frame(section.address());
    let mut entries = frames.entries(&bases);
    let mut records = Vec::new();
    while let Ok(Some(entry)) = entries.next() {
        if let CieOrFde::Fde(partial) = entry
            && let Ok(record) = partial.parse(EhFrame::cie_from_offset)
        {
            records.push(record.initial_address()..record.initial_address().saturating_add(record.len()));
        }
    }
    records
}

/// One piece for each start, under the name that users know best. A piece inside another is a second entry to it.
fn without_overlaps(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.sort_by_key(|piece| {
        let underscores = |name: &[u8]| name.iter().take_while(|&&byte| byte == b'_').count();
        let obscurity = piece.name.map(|name| (piece.source.is_some(), underscores(name), name.len()));
        (piece.addresses.start, obscurity.is_none(), obscurity)
    });
    let mut kept: Vec<Piece> = Vec::new();
    for piece in pieces {
        match kept.last_mut() {
            Some(last) if last.addresses.is_empty() && last.addresses.start == piece.addresses.start => {
                last.addresses = piece.addresses;
            }
            Some(last) if last.addresses.contains(&piece.addresses.start) => {}
            _ => kept.push(piece),
        }
    }
    kept.retain(|piece| !piece.addresses.is_empty());
    kept
}

/// Makes functions of pieces, giving `f.cold` to `f`.
fn join_cold_parts(pieces: Vec<Piece>) -> Vec<Function> {
    let symbol = |piece: &Piece| match piece.name {
        Some(name) => Symbol::new(name),
        None => Symbol::new(format!("fn_{:#x}", piece.addresses.start).as_bytes()),
    };
    let mut functions: Vec<_> =
        pieces.iter().map(|it| Function { symbol: symbol(it), parts: vec![it.addresses.clone()] }).collect();
    let mut by_name = FxHashMap::with_capacity_and_hasher(2 * functions.len(), FxBuildHasher);
    for (index, function) in functions.iter().enumerate().filter(|(_, it)| !it.symbol.mangled.contains(".cold")) {
        by_name.insert((function.symbol.mangled.as_str(), pieces[index].source), index);
        // The linker makes hidden symbols local, and files them under no source.
        by_name.entry((function.symbol.mangled.as_str(), None)).or_insert(index);
    }
    let owner_of = |(index, function): (usize, &Function)| {
        let (name, _) = function.symbol.mangled.split_once(".cold")?;
        Some((index, *by_name.get(&(name, pieces[index].source)).or_else(|| by_name.get(&(name, None)))?))
    };
    let moves: Vec<_> = functions.iter().enumerate().filter_map(owner_of).collect();
    for (cold, owner) in moves {
        let parts = std::mem::take(&mut functions[cold].parts);
        functions[owner].parts.extend(parts);
    }
    functions.retain(|function| !function.parts.is_empty());
    functions
}
