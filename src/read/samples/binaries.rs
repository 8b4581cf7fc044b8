//! The files whose code was sampled. While a program runs, only their unwinding tables are read.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use object::{Object, ObjectSegment, ReadCache};

use super::frame::{BinaryId, Frame, UNMAPPED};
use super::space::AddressSpace;
use super::unwind::Unwinder;
use crate::binary::elf::Elf;
use crate::support::error::{Error, Result};

/// What a process has mapped.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    /// Or a name such as `[vdso]`.
    pub path: PathBuf,
    /// Where a copy may lie, if `path` has another build by now.
    pub copies: Vec<PathBuf>,
    pub build_id: Option<Vec<u8>>,
}

impl Source {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), copies: Vec::new(), build_id: None }
    }

    /// Its name in a report.
    pub(crate) fn module(&self) -> String {
        match self.path.file_name().map(|name| name.to_string_lossy()) {
            Some(name) if self.is_file() || name.starts_with('[') => name.trim_end_matches(" (deleted)").into(),
            _ => "[generated code]".into(),
        }
    }

    /// False of generated code, and of what the kernel maps.
    pub(crate) fn is_file(&self) -> bool {
        let text = self.path.to_string_lossy();
        self.path.is_absolute() && !["//anon", "/memfd:", "/dev/", "/SYSV"].iter().any(|start| text.starts_with(start))
    }
}

type Stamp = Option<(u64, SystemTime)>;

pub(crate) struct Binary {
    pub source: Source,
    /// The file's size and time when it was mapped.
    stamp: Stamp,
    /// Opened at its first sample, and held so that a rebuild during the run takes nothing away.
    opened: Option<Result<Opened>>,
}

struct Opened {
    file: File,
    path: PathBuf,
    stamp: Stamp,
    /// Positions in the file, and the address of the first.
    segments: Vec<(Range<u64>, u64)>,
}

pub(crate) struct Binaries {
    list: Vec<Binary>,
    ids: HashMap<(Source, Stamp), BinaryId>,
    pub(super) unwinder: Unwinder,
}

impl Default for Binaries {
    fn default() -> Self {
        let mut binaries = Self { list: Vec::new(), ids: HashMap::new(), unwinder: Unwinder::default() };
        binaries.add(Source::at("[unknown]"));
        binaries
    }
}

impl Binaries {
    pub(crate) fn add(&mut self, source: Source) -> BinaryId {
        let stamp = stamp(fs::metadata(&source.path));
        *self.ids.entry((source.clone(), stamp)).or_insert_with(|| {
            self.list.push(Binary { source, stamp, opened: None });
            BinaryId(self.list.len() - 1)
        })
    }

    pub(crate) fn get(&self, id: BinaryId) -> &Binary {
        &self.list[id.0]
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.list.iter().map(|binary| &*binary.source.path)
    }

    pub(super) fn locate(&mut self, space: &AddressSpace, address: u64, is_caller: bool) -> Frame {
        let (id, offset) = space.find(address).unwrap_or((UNMAPPED, 0));
        let Binary { source, stamp, opened } = &mut self.list[id.0];
        let opened = opened.get_or_insert_with(|| open(source, *stamp, id, &mut self.unwinder));
        let segment = opened.iter().flat_map(|opened| &opened.segments).find(|(part, _)| part.contains(&offset));
        let address = segment.map_or(0, |(part, start)| start.wrapping_add(offset - part.start));
        Frame { binary: id, address, is_caller }
    }
}

impl Binary {
    /// The whole file as it was sampled.
    pub(crate) fn read(&self) -> Result<Elf> {
        let opened = self.opened.as_ref().ok_or_else(|| Error::new("it was never sampled"))?;
        let Opened { file, path, stamp: before, .. } = opened.as_ref().map_err(Error::clone)?;
        let (mut file, mut bytes) = (file, Vec::new());
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        if stamp(file.metadata()) == *before { Elf::parse(path, bytes) } else { Err(changed()) }
    }

    pub(crate) fn modified(&self) -> Option<SystemTime> {
        Some(self.opened.as_ref()?.as_ref().ok()?.stamp?.1)
    }
}

fn stamp(metadata: std::io::Result<fs::Metadata>) -> Stamp {
    let metadata = metadata.ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn changed() -> Error {
    Error::new("the file is another build than the one that ran")
}

fn open(source: &Source, mapped: Stamp, id: BinaryId, unwinder: &mut Unwinder) -> Result<Opened> {
    let mut attempt = |path: &Path| {
        // Opening a pipe or a device might never end.
        let now = stamp(fs::metadata(path));
        let file = now.filter(|_| source.is_file()).map(|_| File::open(path));
        let file = file.ok_or_else(|| Error::new("the file is not there"))??;
        let cache = ReadCache::new(&file);
        let elf = object::File::parse(&cache).map_err(|_| Error::new("the file is not a whole ELF file"))?;
        if !source
            .build_id
            .as_deref()
            .map_or(now == mapped, |id| elf.build_id().ok().flatten().is_some_and(|own| own.starts_with(id)))
        {
            return Err(changed());
        }
        unwinder.add(id, &elf);
        let part = |(offset, size): (u64, u64)| offset..offset.saturating_add(size);
        let segments = elf.segments().map(|segment| (part(segment.file_range()), segment.address())).collect();
        Ok(Opened { file, path: path.to_owned(), stamp: now, segments })
    };
    attempt(&source.path).or_else(|error| source.copies.iter().find_map(|copy| attempt(copy).ok()).ok_or(error))
}
