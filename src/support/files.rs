//! Reads the files that people write and save, from a disk or from an open archive.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::de::DeserializeOwned;

use super::error::{Error, InFile, Result};
use super::packed::{self, Packed};

/// The largest file that is read whole.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

/// Decodes by the byte order mark, or else by the encoding that the bytes look like.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Guessing is slow, and the bytes before the first that is not valid UTF-8 tell nothing.
    let doubtful = &bytes[encoding_rs::Encoding::utf8_valid_up_to(bytes)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(doubtful, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

pub(crate) trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Stream>> {
    Ok(match packed::find(path) {
        Some(Packed::File(unpack)) => Box::new(Cursor::new(unpack(u64::MAX).in_file(path)?)),
        _ => Box::new(File::open(path).in_file(path)?),
    })
}

/// No more than `most` bytes.
pub(crate) fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    if let Some(Packed::File(unpack)) = packed::find(path) {
        return unpack(most).in_file(path);
    }
    let file = File::open(path).in_file(path)?;
    let mut bytes = Vec::with_capacity(file.metadata().in_file(path)?.len().min(most) as usize);
    file.take(most).read_to_end(&mut bytes).in_file(path)?;
    Ok(bytes)
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large = || Error::new("the file is over the limit of 1 GiB").in_file(path);
    if fs::metadata(path).is_ok_and(|it| it.len() > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    let bytes = read_start(path, MAX_FILE_BYTES + 1)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn is_file(path: &Path) -> bool {
    packed::find(path).map_or_else(|| path.is_file(), |it| matches!(it, Packed::File(_)))
}

pub(crate) fn is_folder(path: &Path) -> bool {
    packed::find(path).map_or_else(|| path.is_dir(), |it| matches!(it, Packed::Folder(_)))
}

pub(crate) fn exists(path: &Path) -> bool {
    packed::find(path).is_some() || path.exists()
}

/// The path without links.
pub(crate) fn real(path: &Path) -> Result<PathBuf> {
    if packed::find(path).is_some() { Ok(path.to_owned()) } else { path.canonicalize().in_file(path) }
}

/// What lies in a folder, in order of name.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names: Vec<_> = match packed::find(folder) {
        Some(Packed::Folder(names)) => names.iter().cloned().collect(),
        _ => fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.file_name())).collect()).in_file(folder)?,
    };
    names.sort_unstable();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

/// For walking a folder: false for hidden entries, save the folder itself.
pub(crate) fn is_visible(entry: &walkdir::DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(entry.path())
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a path has one of these endings, in any letter case.
pub(crate) fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Marks a folder as a built site.
pub(crate) const SITE_MARKER: &str = ".loopbook";

/// Whether a folder is a built site, or a cache such as Cargo's `target`. Neither holds input.
pub(crate) fn is_generated(folder: &Path) -> bool {
    [SITE_MARKER, "CACHEDIR.TAG"].iter().any(|mark| exists(&folder.join(mark)))
}

/// A file's name as text. Names that differ in an accent stay distinct, as they would not with `to_string_lossy`.
pub(crate) fn name(name: &OsStr) -> Cow<'_, str> {
    decode_name(name.as_encoded_bytes())
}

/// A name is too short to guess its encoding from, so one that is not UTF-8 is taken for Latin-1.
pub(crate) fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// `path` as seen from `folder`, with `/` between its parts on every system.
pub fn relative(path: &Path, folder: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(folder).unwrap_or(path).iter().map(name).collect();
    parts.join("/")
}

/// Parses TOML; an unknown key or value is answered with the nearest known one.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let message = error.message().trim_end();
        let mut quoted = message.split('`').skip(1).step_by(2);
        let fault = match (message.starts_with("unknown "), quoted.next()) {
            (true, Some(wrong)) => Error::new(message.replacen("field", "key", 1)).suggest(wrong, quoted),
            _ => Error::new(message),
        };
        match error.span() {
            Some(span) => fault.at_offset(text, span.start),
            None => fault,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_windows_saves() {
        let utf16: Vec<u8> = "\u{feff}durée".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16), "durée");
        assert_eq!(decode("\u{feff}durée ►".as_bytes()), "durée ►");
        assert_eq!(decode(b"la dur\xe9e de l'\xe9tape"), "la durée de l'étape");
    }
}
