//! Opens zip files, be they archives or workbooks, and words what keeps an archive from being unpacked.

use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::limits;
use crate::support::error::{Error, Result};

const COPY_AGAIN: &str = "if it is damaged or cut off, copy it again";
const UNPACK_YOURSELF: &str = "unpack it yourself, or pack it as a plain .zip or .tar.gz without a password";

/// Refuses at once a zip file whose directory promises too much.
pub(crate) fn open_zip<R: Read + Seek>(file: R) -> Result<ZipArchive<R>> {
    let mut zip = ZipArchive::new(file).map_err(unreadable)?;
    let mut bytes = 0_u64;
    for index in 0..zip.len() {
        bytes = bytes.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
        limits::check_unpacked(zip.len(), bytes)?;
    }
    Ok(zip)
}

pub(crate) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot unpack it: {error}")).help(COPY_AGAIN)
}

/// Tells an entry that is whole, but encrypted or packed in a rare way, from a damaged one.
pub(crate) fn unreadable(error: impl Into<io::Error>) -> Error {
    let error = error.into();
    damaged(&error).help(if error.kind() == io::ErrorKind::Unsupported { UNPACK_YOURSELF } else { COPY_AGAIN })
}

/// As opposed to a limit that was passed, or an entry that would land elsewhere.
pub(crate) fn is_damage(error: &Error) -> bool {
    matches!(error.help.as_deref(), Some(COPY_AGAIN | UNPACK_YOURSELF))
}

pub(crate) fn is_unsupported(error: &Error) -> bool {
    error.help.as_deref() == Some(UNPACK_YOURSELF)
}
