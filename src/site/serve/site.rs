//! The site of a preview. It lies in one temporary file with no name, so it replaces nothing that will be published,
//! takes little memory, and is gone however the program ends.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::support::error::{Error, Result};

pub(crate) struct BuiltSite(Mutex<Store>);

struct Store {
    file: File,
    /// Where in `file` the contents of each address lie.
    places: HashMap<String, Range<u64>>,
    digest: u64,
}

impl BuiltSite {
    pub(crate) fn new() -> Result<Self> {
        let file = tempfile::tempfile().map_err(cannot_keep)?;
        Ok(Self(Store { file, places: HashMap::new(), digest: 0 }.into()))
    }

    pub(crate) fn add(&self, address: &str, contents: &[u8]) -> Result<()> {
        let digest = xxh3_64_with_seed(contents, xxh3_64(address.as_bytes()));
        let mut store = self.store();
        let start = store.file.seek(SeekFrom::End(0)).map_err(cannot_keep)?;
        store.file.write_all(contents).map_err(cannot_keep)?;
        store.digest ^= digest;
        match store.places.insert(address.to_owned(), start..start + contents.len() as u64) {
            Some(_) => Err(Error::new(format!("two files of the site would have the address {address}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn addresses(&self) -> Vec<String> {
        self.store().places.keys().cloned().collect()
    }

    /// Changes with the contents of any file.
    pub(crate) fn digest(&self) -> u64 {
        self.store().digest
    }

    pub(super) fn read(&self, address: &str) -> Option<Vec<u8>> {
        let mut store = self.store();
        let place = store.places.get(address)?.clone();
        let mut contents = vec![0; (place.end - place.start) as usize];
        store.file.seek(SeekFrom::Start(place.start)).and_then(|_| store.file.read_exact(&mut contents)).ok()?;
        Some(contents)
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().expect("no holder panics")
    }
}

fn cannot_keep(error: std::io::Error) -> Error {
    let error = Error::new(format!("cannot keep the preview here: {error}"));
    error.in_file(std::env::temp_dir()).help("name another folder in TMPDIR")
}
