//! The files of a zip archive, each unpacked only when it is read.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::unzip::{damaged, open_zip, unreadable};
use crate::support::error::Result;
use crate::support::files::Stream;
use crate::support::packed::Unpack;

pub(super) fn files(file: Box<dyn Stream>) -> Result<Vec<(PathBuf, Unpack)>> {
    let shared = Arc::new(Mutex::new(SharedFile { file: BufReader::new(file), left_at: 0 }));
    let mut zip = open_zip(Bookmark { shared, position: 0 })?;
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let own = zip.clone();
        let entry = zip.by_index_raw(index).map_err(damaged)?;
        let size = entry.size();
        let unpack = move |most: u64| {
            let mut bytes = Vec::with_capacity(size.min(most) as usize);
            // One byte more than promised lets the entry reach its end, where its checksum is verified.
            let limit = most.min(size + 1);
            own.clone().by_index(index).map_err(unreadable)?.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
            Ok(bytes)
        };
        if entry.is_file() {
            files.push((entry.name().map_err(damaged)?.replace('\\', "/").into(), Arc::new(unpack) as Unpack));
        }
    }
    Ok(files)
}

/// A reader's own place in a file that threads share.
#[derive(Clone)]
struct Bookmark {
    shared: Arc<Mutex<SharedFile>>,
    position: u64,
}

struct SharedFile {
    file: BufReader<Box<dyn Stream>>,
    left_at: u64,
}

impl Read for Bookmark {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let SharedFile { file, left_at } = &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek_relative(self.position.wrapping_sub(*left_at).cast_signed())?;
        *left_at = self.position;
        let count = file.read(buffer)?;
        self.position += count as u64;
        *left_at = self.position;
        Ok(count)
    }
}

impl Seek for Bookmark {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) => self.position.wrapping_add_signed(step),
            SeekFrom::End(_) => {
                let SharedFile { file, left_at } = &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
                *left_at = file.seek(to)?;
                *left_at
            }
        };
        Ok(self.position)
    }
}
