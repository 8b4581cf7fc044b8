//! The first bytes of a file, by which readers tell whether it is theirs.

use std::path::Path;

use crate::support::error::Result;
use crate::support::files;

/// All that is read of a file that holds no report.
pub(crate) const START_BYTES: u64 = 64 << 10;

pub(crate) struct Start {
    pub bytes: Vec<u8>,
    /// Up to the first zero byte, so next to nothing of a binary file.
    pub text: String,
}

impl Start {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        files::read_start(path, START_BYTES).map(Self::new)
    }

    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let is_wide = encoding_rs::Encoding::for_bom(&bytes).is_some();
        let end = bytes.iter().position(|&byte| byte == 0 && !is_wide).unwrap_or(bytes.len());
        // Headers are ASCII, so no time is spent on telling one 8-bit encoding from another.
        let text = encoding_rs::UTF_8.decode(&bytes[..end]).0.into_owned();
        Self { bytes, text }
    }
}
