//! Opens `.zip`, `.tar.gz` and `.tar` files. Nothing is written to a disk.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use flate2::read::MultiGzDecoder;
use rayon::Scope;
use zip::ZipArchive;

use super::readers::{READERS, reader_in_folders};
use super::start::{START_BYTES, Start};
use super::trials::TRIALS_FILE;
use super::unzip::{damaged, unreadable};
use super::{limits, zipped};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::packed::{OpenArchive, Unpack};

const ZIP_START: &[u8] = b"PK";
const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

/// By name: documents, Java archives and NumPy arrays are zip files too.
pub(crate) fn is_archive(path: &Path) -> bool {
    files::ends_in(path, &ARCHIVE_ENDINGS)
}

pub(crate) fn open(path: &Path) -> Result<OpenArchive> {
    let start = Start::of(path)?.bytes;
    if start.starts_with(ZIP_START) {
        let named = zipped::files(files::open(path)?)?.into_iter().map(|(name, file)| Ok((inside(&name)?, file)));
        return Ok(OpenArchive::new(path, named.collect::<Result<Vec<_>>>()?));
    }
    let read = |linked: &_| {
        let tar = open_tar(BufReader::new(files::open(path)?), &start);
        rayon::in_place_scope(|scope| TarFiles::read(tar, linked, scope))
    };
    let mut found = read(&HashSet::new())?;
    // A link comes after its file, which may have been passed over by then.
    if !found.missed.is_empty() {
        found = read(&found.missed)?;
    }
    match found.missed.iter().min() {
        Some(target) => Err(damaged(format!("it links to {}, which it does not hold", target.display()))),
        None => Ok(OpenArchive::new(path, found.kept)),
    }
}

/// Whether the part of a damaged archive that can be read gives any sign of a report.
pub(crate) fn shows_report(path: &Path) -> bool {
    let is_marked = |name: &[u8]| {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        READERS.iter().flat_map(|reader| reader.marks()).any(|mark| name.contains(mark))
    };
    let is_report = |entry: &mut dyn Read| {
        let mut start = Vec::new();
        // What came before the damage counts.
        drop(entry.take(START_BYTES).read_to_end(&mut start));
        reader_in_folders(&Start::new(start)).is_some()
    };
    // One that cannot be opened may hold anything.
    let (Ok(Start { bytes: start, .. }), Ok(file)) = (Start::of(path), files::open(path)) else { return true };
    if is_marked(path.file_name().unwrap_or_default().as_encoded_bytes()) || is_marked(&start) {
        return true;
    }
    let mut file = BufReader::new(file);
    if start.starts_with(ZIP_START) {
        if ZipArchive::new(&mut file).is_ok_and(|zip| zip.file_names_raw().any(is_marked)) {
            return true;
        }
        drop(file.rewind());
        // The directory comes last, so a cut file has lost it.
        while let Ok(Some(mut entry)) = zip::read::read_zipfile_from_stream(&mut file) {
            if is_marked(entry.name_raw()) || is_report(&mut entry) {
                return true;
            }
        }
        return false;
    }
    let mut tar = open_tar(file, &start);
    let mut entries = tar.entries().into_iter().flatten().map_while(io::Result::ok);
    entries.any(|mut entry| is_marked(&entry.path_bytes()) || is_report(&mut entry))
}

fn open_tar(file: impl Read + 'static, start: &[u8]) -> tar::Archive<io::Take<Box<dyn Read>>> {
    let is_compressed = start.starts_with(&[0x1f, 0x8b]);
    let plain: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    tar::Archive::new(plain.take(2 * limits::MAX_UNPACKED_BYTES))
}

/// A tar file can only be read from its start, so the files that a reader may want are held in memory.
#[derive(Default)]
struct TarFiles {
    kept: HashMap<PathBuf, Unpack>,
    /// The files that a link needed and did not find.
    missed: HashSet<PathBuf>,
}

impl TarFiles {
    /// The files in `linked` are kept whatever they hold.
    fn read(mut tar: tar::Archive<impl Read>, linked: &HashSet<PathBuf>, scope: &Scope) -> Result<Self> {
        let (mut found, mut bytes, mut sizes) = (Self::default(), 0_u64, HashMap::new());
        for (index, entry) in tar.entries().map_err(damaged)?.enumerate() {
            let entry = entry.map_err(damaged)?;
            let mut count = |size: u64| {
                bytes = bytes.saturating_add(size);
                limits::check_unpacked(index + 1, bytes)
            };
            let (kind, size) = (entry.header().entry_type(), entry.size());
            count(size)?;
            let name = entry.path().map_err(damaged)?.into_owned();
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                let name = inside(&name)?;
                if let Some(contents) = keep(entry, size, linked.contains(&name) || is_read_by_name(&name))? {
                    sizes.insert(name.clone(), size);
                    found.kept.insert(name, hold(contents, scope));
                }
            } else if kind.is_hard_link() {
                let (name, target) =
                    (inside(&name)?, inside(&entry.link_name().map_err(damaged)?.unwrap_or_default())?);
                match found.kept.get(&target).cloned() {
                    // A file that was packed twice links to itself.
                    _ if name == target => {}
                    Some(file) => {
                        let size = sizes[&target];
                        count(size)?;
                        sizes.insert(name.clone(), size);
                        found.kept.insert(name, file);
                    }
                    None => found.missed.extend(is_read_by_name(&name).then_some(target)),
                }
            }
        }
        // The checksum of a gzip stream comes last.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
        Ok(found)
    }
}

/// `None` for an entry that is neither wanted nor a report by itself.
fn keep(mut entry: impl Read, size: u64, is_wanted: bool) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if !is_wanted {
        entry.by_ref().take(START_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        if reader_in_folders(&Start::new(bytes.clone())).is_none() {
            return Ok(None);
        }
    }
    bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
    entry.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(Some(bytes))
}

/// Packs a file again on another thread, which takes less time than the system needs to supply the memory that this
/// saves. It can be read once the `scope` has ended.
fn hold(bytes: Vec<u8>, scope: &Scope) -> Unpack {
    let (length, packed) = (bytes.len(), Arc::new(OnceLock::new()));
    let filled = Arc::clone(&packed);
    scope.spawn(move |_| _ = filled.set(lz4_flex::block::compress(&bytes).into_boxed_slice()));
    Arc::new(move |most: u64| {
        let mut bytes = lz4_flex::block::decompress(packed.wait(), length).expect("it was packed here");
        bytes.truncate(most.try_into().unwrap_or(usize::MAX));
        Ok(bytes)
    })
}

/// An entry's path from the archive's folder.
fn inside(name: &Path) -> Result<PathBuf> {
    limits::check_nesting(name.components().count())?;
    if name.components().any(|part| part == Component::ParentDir) {
        return Err(Error::new(format!("the entry {} would land outside the archive's folder", name.display())));
    }
    Ok(name.components().filter(|part| matches!(part, Component::Normal(_))).collect())
}

fn is_read_by_name(name: &Path) -> bool {
    is_archive(name) || name.ends_with(TRIALS_FILE) || READERS.iter().any(|reader| reader.may_open(name))
}
