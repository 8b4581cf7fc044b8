//! The files of open archives. Paths reach them as if they lay in a folder, so readers need not know of archives.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use super::error::Result;

/// Gives a file's bytes, but no more than it is asked for.
pub(crate) type Unpack = Arc<dyn Fn(u64) -> Result<Vec<u8>> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Packed {
    File(Unpack),
    Folder(Arc<BTreeSet<OsString>>),
}

type Entries = HashMap<PathBuf, Packed>;

/// Each with the folder that stands for it.
static OPEN: RwLock<Vec<(PathBuf, Entries)>> = RwLock::new(Vec::new());

/// An archive's files are found below `folder` while this lives.
pub(crate) struct OpenArchive {
    pub folder: PathBuf,
}

impl OpenArchive {
    /// The names of the `files` are relative. Where one is also the name of a folder, the folder is kept.
    pub(crate) fn new(archive: &Path, files: impl IntoIterator<Item = (PathBuf, Unpack)>) -> Self {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        // Nothing on a disk can lie below a file, and the number lets one archive be open twice.
        let folder = archive.join(OPENED.fetch_add(1, Ordering::Relaxed).to_string());
        let mut folders: HashMap<PathBuf, BTreeSet<OsString>> = HashMap::from([Default::default()]);
        let mut entries = Entries::new();
        for (name, unpack) in files {
            for (parent, child) in name.ancestors().filter_map(|path| path.parent().zip(path.file_name())) {
                if !folders.entry(parent.to_owned()).or_default().insert(child.to_owned()) {
                    break;
                }
            }
            entries.insert(name, Packed::File(unpack));
        }
        entries.extend(folders.into_iter().map(|(name, children)| (name, Packed::Folder(children.into()))));
        OPEN.write().unwrap_or_else(PoisonError::into_inner).push((folder.clone(), entries));
        Self { folder }
    }
}

impl Drop for OpenArchive {
    fn drop(&mut self) {
        OPEN.write().unwrap_or_else(PoisonError::into_inner).retain(|(folder, _)| *folder != self.folder);
    }
}

pub(super) fn find(path: &Path) -> Option<Packed> {
    let open = OPEN.read().unwrap_or_else(PoisonError::into_inner);
    open.iter().find_map(|(folder, entries)| entries.get(path.strip_prefix(folder).ok()?).cloned())
}
