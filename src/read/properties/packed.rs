//! The inputs that libraries take apart for us: workbooks, archives and snapshots.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::*;
use crate::book::Book;
use crate::book::export::json;
use crate::book::results::BookResults;

type Files = Vec<(PathBuf, Vec<u8>)>;

fn parts_of(folder: &Path) -> Files {
    let relative = |(path, bytes): (PathBuf, _)| (files::relative(&path, folder).into(), bytes);
    files_below(folder).into_iter().map(relative).collect()
}

fn workbook_parts() -> Files {
    parts_of(&fixtures().with_file_name("workbook"))
}

fn zipped(files: &Files, method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.to_string_lossy(), SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, bytes.as_slice()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn snapshot_of(fixture: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    json::write(&BookResults::new(&Book::open(&fixtures().join(fixture)).unwrap()), &mut bytes).unwrap();
    bytes
}

/// The number of reports in a folder that holds just this file.
fn read_as(name: &Path, bytes: &[u8]) -> Result<usize, TestCaseError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    match find(folder.path(), Options::default()) {
        Ok(found) => found.reports.iter().try_for_each(check).map(|()| found.reports.len()),
        Err(error) if error.file.is_some() => Ok(0),
        Err(error) => Err(TestCaseError::fail(error.to_string())),
    }
}

#[test]
fn a_damaged_workbook_archive_or_snapshot_gives_an_error_or_a_sound_report() {
    let pages = parts_of(&fixtures().join("multi-run"));
    let files = [
        ("a.xlsx", zipped(&workbook_parts(), CompressionMethod::Deflated)),
        ("a.zip", zipped(&pages, CompressionMethod::Deflated)),
        ("stored.zip", zipped(&pages, CompressionMethod::Stored)),
        ("a.tar", tarred(&pages)),
        ("a.tar.gz", gzipped(&tarred(&pages))),
        ("a.json", snapshot_of("experiment")),
        ("runs.json", snapshot_of("comparison")),
    ]
    .map(|(name, bytes)| (PathBuf::from(name), bytes));
    for (name, bytes) in &files {
        assert_eq!(read_as(name, bytes).unwrap(), 1, "{}", name.display());
    }
    for_damaged(&files, |name, _, bytes| read_as(name, bytes).map(drop));
}

/// Checksums stop damage to the whole file before it reaches the XML.
#[test]
fn a_workbook_with_a_damaged_part_gives_an_error_or_a_sound_report() {
    let parts = workbook_parts();
    for_damaged(&parts, |damaged, _, bytes| {
        let mut parts = parts.clone();
        parts.iter_mut().filter(|(path, _)| path == damaged).for_each(|(_, part)| *part = bytes.to_vec());
        read_as(Path::new("a.xlsx"), &zipped(&parts, CompressionMethod::Stored)).map(drop)
    });
}

#[test]
fn a_number_format_that_overflows_calamines_counter_is_no_panic() {
    let mut parts = workbook_parts();
    for (_, part) in &mut parts {
        *part = String::from_utf8_lossy(part).replace("[Red]", &"[".repeat(300)).into();
    }
    read_as(Path::new("a.xlsx"), &zipped(&parts, CompressionMethod::Stored)).unwrap();
}
