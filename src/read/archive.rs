//! Unpacks `.zip`, `.tar.gz` and `.tar` files into a temporary folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use tempfile::TempDir;
use zip::ZipArchive;

use super::formats::{START_BYTES, Start};
use super::limits;
use crate::error::{Error, InFile, Result};

/// What a report's folder holds that is read. Other files are unpacked only if they are reports by themselves.
const DATA_ENDINGS: [&str; 6] = [".html", ".csv", ".lua", ".json", ".txt", ".asm"];
const ZIP_START: &[u8] = b"PK";
const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// CQA's remarks again, with markup.
const UNUSED_ENDINGS: [&str; 2] = ["_html.lua", "_html.json"];
/// In the name of an archive or of an entry, these tell of a report.
const REPORT_MARKS: [&str; 7] =
    ["maqao", "oneview", "_one_html", "lprof", "static_data/", "loops_index", "fcts_and_loops"];
const COPY_AGAIN: &str = "if it is damaged or cut off, copy it again";
const UNPACK_YOURSELF: &str = "unpack it yourself, or pack it as a plain .zip or .tar.gz without a password";
/// Each opens the zip file anew, and more would only wait for the file system.
const MOST_UNPACKERS: usize = 8;
const WRITE_BYTES: usize = 2 * START_BYTES as usize;

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

/// By name: documents, Java archives and NumPy arrays are zip files too.
pub fn is_archive(path: &Path) -> bool {
    ends_in(path, &ARCHIVE_ENDINGS)
}

pub fn unpack(path: &Path) -> Result<TempDir> {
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

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot unpack it: {error}")).help(COPY_AGAIN)
}

/// Tells an entry that is whole, but encrypted or packed in a rare way, from a damaged one.
fn unreadable(error: impl Into<io::Error>) -> Error {
    let error = error.into();
    damaged(&error).help(if error.kind() == io::ErrorKind::Unsupported { UNPACK_YOURSELF } else { COPY_AGAIN })
}

/// As opposed to a limit that was passed, or an entry that would land elsewhere.
pub fn is_damage(error: &Error) -> bool {
    matches!(error.help.as_deref(), Some(COPY_AGAIN | UNPACK_YOURSELF))
}

/// Whether the part of a damaged archive that can be read gives any sign of a report.
pub fn shows_report(path: &Path) -> bool {
    let is_marked = |name: &[u8]| {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        REPORT_MARKS.iter().any(|mark| name.contains(mark))
    };
    let is_report = |entry: &mut dyn Read| {
        let mut start = Vec::new();
        // What came before the damage counts.
        drop(entry.take(START_BYTES).read_to_end(&mut start));
        Start::new(start).format().is_some()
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

/// Refuses at once a zip file whose directory promises too much.
pub fn open_zip<R: Read + Seek>(file: R) -> Result<ZipArchive<R>> {
    let mut zip = ZipArchive::new(file).map_err(unreadable)?;
    let mut bytes = 0_u64;
    for index in 0..zip.len() {
        bytes = bytes.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
        limits::check_unpacked(zip.len(), bytes)?;
    }
    Ok(zip)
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
    let is_unused =
        ends_in(name, &UNUSED_ENDINGS) || name.parent().is_some_and(|parent| parent.ends_with("static_data/groups"));
    (ends_in(name, &DATA_ENDINGS) && !is_unused) || is_archive(name)
}

fn write(mut entry: impl Read, name: &Path, folder: &Path, is_linked: bool) -> Result<()> {
    let mut start = Vec::new();
    entry.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    if !is_linked && !is_read_by_name(name) && Start::new(start.clone()).format().is_none() {
        return Ok(());
    }
    let path = folder.join(name);
    let create = || File::create(&path);
    let file = create().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| create()));
    // Most files then take a single write.
    let mut file = BufWriter::with_capacity(WRITE_BYTES, file.map_err(damaged)?);
    io::copy(&mut start.chain(entry), &mut file).and_then(|_| file.flush()).map_err(damaged)
}
