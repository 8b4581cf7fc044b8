//! Unpacks `.zip`, `.tar.gz` and `.tar` files into a temporary folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use tempfile::TempDir;
use zip::ZipArchive;

use super::limits;
use super::readers::{READERS, reader_in_folders};
use super::start::{START_BYTES, Start};
use super::trials::TRIALS_FILE;
use super::unzip::{damaged, open_zip, unreadable};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

const ZIP_START: &[u8] = b"PK";
const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// Each opens the zip file anew, and more would only wait for the file system.
const MOST_UNPACKERS: usize = 8;
const WRITE_BYTES: usize = 2 * START_BYTES as usize;

/// By name: documents, Java archives and NumPy arrays are zip files too.
pub(crate) fn is_archive(path: &Path) -> bool {
    files::ends_in(path, &ARCHIVE_ENDINGS)
}

pub(crate) fn unpack(path: &Path) -> Result<TempDir> {
    let folder = TempDir::new().in_file(std::env::temp_dir())?;
    let start = Start::of(path)?.bytes;
    if start.starts_with(ZIP_START) {
        unpack_zip(path, folder.path()).in_file(path)?;
    } else {
        let unpack = |linked: &_| unpack_tar(open_tar(open(path)?, &start), folder.path(), linked).in_file(path);
        // A link comes after its file, which may have been passed over by then.
        let missed = unpack(&HashSet::new())?;
        if !missed.is_empty()
            && let Some(target) = unpack(&missed)?.iter().min()
        {
            return Err(damaged(format!("it links to {}, which it does not hold", target.display())).in_file(path));
        }
    }
    Ok(folder)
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
    let (Ok(Start { bytes: start, .. }), Ok(file)) = (Start::of(path), File::open(path)) else { return true };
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

fn open(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).in_file(path)
}

fn unpack_zip(path: &Path, folder: &Path) -> Result<()> {
    let entries: Vec<usize> = (0..open_zip(open(path)?)?.len()).collect();
    let unpack_share = |share: &[usize]| {
        let mut zip = ZipArchive::new(open(path)?).map_err(damaged)?;
        for &index in share {
            let entry = zip.by_index(index).map_err(unreadable)?;
            if entry.is_file() {
                let (name, size) = (entry.name().map_err(damaged)?.replace('\\', "/"), entry.size());
                // One byte more than promised lets the entry reach its end, where its checksum is verified.
                write(entry.take(size + 1), &inside(Path::new(&name))?, folder, false)?;
            }
        }
        Ok(())
    };
    let share = entries.len().div_ceil(rayon::current_num_threads().min(MOST_UNPACKERS)).max(1);
    // In order, so that the same fault is named every time.
    let outcomes: Vec<Result<()>> = entries.par_chunks(share).map(unpack_share).collect();
    outcomes.into_iter().collect()
}

fn open_tar(file: BufReader<File>, start: &[u8]) -> tar::Archive<impl Read + use<>> {
    let is_compressed = start.starts_with(&[0x1f, 0x8b]);
    let plain: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    tar::Archive::new(plain.take(2 * limits::MAX_UNPACKED_BYTES))
}

/// The files in `linked` are written whatever they hold. Returns the files that a link needed and did not find.
fn unpack_tar(mut tar: tar::Archive<impl Read>, folder: &Path, linked: &HashSet<PathBuf>) -> Result<HashSet<PathBuf>> {
    let (mut bytes, mut missed) = (0_u64, HashSet::new());
    for (index, entry) in tar.entries().map_err(damaged)?.enumerate() {
        let entry = entry.map_err(damaged)?;
        let mut count = |size: u64| {
            bytes = bytes.saturating_add(size);
            limits::check_unpacked(index + 1, bytes)
        };
        count(entry.size())?;
        let (kind, name) = (entry.header().entry_type(), entry.path().map_err(damaged)?.into_owned());
        if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            let name = inside(&name)?;
            write(entry, &name, folder, linked.contains(&name))?;
        } else if kind.is_hard_link() {
            let (name, target) = (inside(&name)?, inside(&entry.link_name().map_err(damaged)?.unwrap_or_default())?);
            match File::open(folder.join(&target)) {
                // A file that was packed twice links to itself.
                _ if name == target => {}
                Ok(file) => {
                    count(file.metadata()?.len())?;
                    write(file, &name, folder, false)?;
                }
                Err(_) => missed.extend(is_read_by_name(&name).then_some(target)),
            }
        }
    }
    // The checksum of a gzip stream comes last.
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
    Ok(missed)
}

/// An entry's path from the archive's folder. Links are never made, so it cannot lead out of there.
fn inside(name: &Path) -> Result<PathBuf> {
    if name.components().any(|part| part == Component::ParentDir) {
        return Err(Error::new(format!("the entry {} would land outside the archive's folder", name.display())));
    }
    Ok(name.components().filter(|part| matches!(part, Component::Normal(_))).collect())
}

fn is_read_by_name(name: &Path) -> bool {
    is_archive(name) || name.ends_with(TRIALS_FILE) || READERS.iter().any(|reader| reader.may_open(name))
}

fn write(mut entry: impl Read, name: &Path, folder: &Path, is_linked: bool) -> Result<()> {
    let mut start = Vec::new();
    entry.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    if !is_linked && !is_read_by_name(name) && reader_in_folders(&Start::new(start.clone())).is_none() {
        return Ok(());
    }
    let path = folder.join(name);
    let create = || File::create(&path);
    let file = create().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| create()));
    // Most files then take a single write.
    let mut file = BufWriter::with_capacity(WRITE_BYTES, file.map_err(damaged)?);
    io::copy(&mut start.chain(entry), &mut file).and_then(|_| file.flush()).map_err(damaged)
}
