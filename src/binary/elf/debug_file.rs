//! Finds debug information that was moved to a file of its own, in the places where GDB looks.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use object::Object;

use super::{File, hexadecimal};
use crate::support::files;

const SYSTEM_FOLDER: &str = "/usr/lib/debug";

/// The path and contents of the debug file of the program at `path`. One from another build is passed over.
pub(crate) fn find(path: &Path, file: &File) -> Option<(PathBuf, Vec<u8>)> {
    if file.has_debug_symbols() {
        return None;
    }
    let build_id = file.build_id().ok().flatten();
    let link = file.gnu_debuglink().ok().flatten();
    let mut candidates = Vec::from_iter(build_id.and_then(by_build_id));
    if let Some(name) = link.and_then(|(name, _)| Path::new(str::from_utf8(name).ok()?).file_name()) {
        candidates.extend(by_name(path, name));
    }
    first_match(candidates, |bytes| match (build_id, link) {
        (Some(id), _) => has_build_id(bytes, id),
        (None, Some((_, checksum))) => {
            let mut crc = flate2::Crc::new();
            crc.update(bytes);
            crc.sum() == checksum
        }
        (None, None) => false,
    })
}

/// The contents of the file where `dwz` keeps the strings that several debug files share.
pub(crate) fn find_shared(path: &Path, file: &File) -> Option<Vec<u8>> {
    let (name, id) = file.gnu_debugaltlink().ok()??;
    let named = path.parent()?.join(str::from_utf8(name).ok()?);
    first_match(by_build_id(id).into_iter().chain([named]), |bytes| has_build_id(bytes, id)).map(|(_, bytes)| bytes)
}

fn by_build_id(id: &[u8]) -> Option<PathBuf> {
    let (first, rest) = id.split_at_checked(1)?;
    Some(format!("{SYSTEM_FOLDER}/.build-id/{}/{}.debug", hexadecimal(first), hexadecimal(rest)).into())
}

fn by_name(program: &Path, name: &OsStr) -> Vec<PathBuf> {
    let program = fs::canonicalize(program).unwrap_or_else(|_| program.into());
    let folder = program.parent().unwrap_or(&program);
    let mirrored = Path::new(SYSTEM_FOLDER).join(folder.strip_prefix("/").unwrap_or(folder));
    let candidates = [folder.join(name), folder.join(".debug").join(name), mirrored.join(name)];
    candidates.into_iter().filter(|candidate| *candidate != program).collect()
}

fn first_match(
    paths: impl IntoIterator<Item = PathBuf>,
    matches: impl Fn(&[u8]) -> bool,
) -> Option<(PathBuf, Vec<u8>)> {
    // Reading a pipe or a device might never end.
    let regular =
        paths.into_iter().filter(|path| files::is_file(path) && !fs::metadata(path).is_ok_and(|it| it.len() == 0));
    regular
        .filter_map(|path| files::read_bytes(&path).ok().map(|bytes| (path, bytes)))
        .find(|(_, bytes)| matches(bytes))
}

fn has_build_id(bytes: &[u8], id: &[u8]) -> bool {
    File::parse(bytes).is_ok_and(|file| file.build_id() == Ok(Some(id)))
}
