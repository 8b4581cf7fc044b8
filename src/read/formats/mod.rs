//! The kinds of file that hold a whole report. A new one takes a file here and a line in [`FORMATS`].

mod cqa_csv;
mod cqa_figures;
mod cqa_prose;
mod cqa_text;
mod page;
mod pasted;
mod snapshot;
mod text_report;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::draft::Draft;
use crate::error::{InFile, Result};
use crate::files;

/// Asked in this order.
const FORMATS: &[Format] = &[
    snapshot::FORMAT,
    workbook::FORMAT,
    page::FORMAT,
    text_report::FORMAT,
    cqa_text::FORMAT,
    cqa_csv::FORMAT,
    pasted::FORMAT,
];

pub struct Format {
    /// Whether a file that starts like this is meant to be such a report.
    claims: fn(&Start) -> bool,
    /// The reports in a claimed file. Those without a name get the file's.
    read: fn(&[u8]) -> Result<Vec<Draft>>,
}

/// All that is read of a file that holds no report.
pub const START_BYTES: u64 = 64 << 10;

pub struct Start {
    pub bytes: Vec<u8>,
    /// Up to the first zero byte, so next to nothing of a binary file.
    pub text: String,
}

impl Start {
    pub fn of(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes)).in_file(path)?;
        Ok(Self::new(bytes))
    }

    pub fn new(bytes: Vec<u8>) -> Self {
        let is_wide = encoding_rs::Encoding::for_bom(&bytes).is_some();
        let end = bytes.iter().position(|&byte| byte == 0 && !is_wide).unwrap_or(bytes.len());
        // Headers are ASCII, so no time is spent on telling one 8-bit encoding from another.
        let text = encoding_rs::UTF_8.decode(&bytes[..end]).0.into_owned();
        Self { bytes, text }
    }

    pub fn format(&self) -> Option<&'static Format> {
        FORMATS.iter().find(|format| (format.claims)(self))
    }
}

/// The reports in a file; none if it is of no known format.
pub fn read(path: &Path) -> Result<Vec<Draft>> {
    match Start::of(path)?.format() {
        Some(format) => format.read(&files::read_bytes(path)?).in_file(path),
        None => Ok(Vec::new()),
    }
}

impl Format {
    pub fn read(&self, bytes: &[u8]) -> Result<Vec<Draft>> {
        (self.read)(bytes)
    }
}
