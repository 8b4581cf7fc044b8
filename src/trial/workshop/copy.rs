//! The copy of the user's folder, in which every variant is built and run under the same path.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::inventory::{FileStamp, Inventory, Stock};
use super::relocation::Relocation;
use crate::support::error::{Error, InFile, Result};

/// No larger file is searched for paths.
const LARGEST_TEXT: u64 = 16 << 20;
/// A compiled file of this date is older than any source, so a build makes it again if it can.
const LONG_AGO: Duration = Duration::from_secs(365 * 86_400);

pub(super) struct WorkingCopy {
    pub original: PathBuf,
    pub root: PathBuf,
    /// It holds `root` deep enough for `..` to stay inside. All of it is restored.
    pub area: PathBuf,
    pub inventory: Inventory,
    pub relocation: Relocation,
    /// Whether the objects, libraries and programs in the user's folder are copied too.
    pub has_compiled_files: bool,
    /// The files as they were put there.
    placed: HashMap<PathBuf, FileStamp>,
    /// The sources that have been read, so that the user may go on working on them.
    remembered: HashMap<PathBuf, Vec<u8>>,
}

/// The folders and files that a command left in the copy, by their whole paths. Each file is kept under another name.
#[derive(Default)]
pub(super) struct BuildProducts {
    folders: Vec<PathBuf>,
    pub files: Vec<(PathBuf, PathBuf)>,
}

impl WorkingCopy {
    pub(super) fn new(
        original: PathBuf,
        root: PathBuf,
        area: PathBuf,
        inventory: Inventory,
        relocation: Relocation,
    ) -> Self {
        let (placed, remembered) = Default::default();
        Self { original, root, area, inventory, relocation, has_compiled_files: false, placed, remembered }
    }

    /// A file as the user had it at the start; `None` if there was none, or it has changed since.
    pub(super) fn source(&mut self, path: &Path) -> Option<Vec<u8>> {
        if !self.remembered.contains_key(path) {
            let Stock::File { stamp, .. } = self.inventory.entries.get(path)? else { return None };
            let file = self.original.join(path);
            fs::metadata(&file).ok().filter(|now| *stamp == now.into() && now.len() <= LARGEST_TEXT)?;
            self.remembered.insert(path.to_owned(), fs::read(file).ok()?);
        }
        self.remembered.get(path).cloned()
    }

    /// Makes it as it was at the start. Only what has changed is copied again.
    pub(super) fn reset(&mut self) -> Result<()> {
        for (path, is_folder) in self.changes()?.into_iter().rev() {
            if is_folder { fs::remove_dir(&path) } else { fs::remove_file(&path) }.in_file(path)?;
        }
        fs::create_dir_all(&self.root)?;
        let is_missing = |path: &&PathBuf| self.root.join(path).symlink_metadata().is_err();
        for path in self.inventory.entries.keys().filter(is_missing).cloned().collect::<Vec<_>>() {
            let failed =
                |error| Error::new(format!("cannot copy it: {error}")).help("set TMPDIR to a folder with room");
            self.place(&path).map_err(failed).in_file(path)?;
        }
        Ok(())
    }

    /// Replaces, makes or removes a source file.
    pub(super) fn change(&mut self, path: &Path, text: Option<&[u8]>) -> Result<()> {
        let file = self.root.join(path);
        let folder = file.parent().unwrap_or(&file);
        if !super::inventory::resolved(folder).starts_with(&self.root) {
            return Err(Error::new("it lies in a folder that is only linked, and cannot be changed").in_file(path));
        }
        let permissions = fs::metadata(&file).map(|it| it.permissions());
        _ = fs::remove_file(&file);
        let Some(text) = text else { return Ok(()) };
        fs::create_dir_all(folder)?;
        fs::write(&file, self.relocation.of_bytes(text))?;
        permissions.into_iter().try_for_each(|permissions| fs::set_permissions(&file, permissions)).in_file(path)
    }

    /// Keeps all that has changed since the last reset in `store`.
    pub(super) fn products(&self, store: &Path) -> Result<BuildProducts> {
        let mut products = BuildProducts::default();
        for (path, is_folder) in self.changes()? {
            if is_folder {
                products.folders.push(path);
                continue;
            }
            let kept = store.join(path.strip_prefix(&self.area).unwrap_or(&path));
            fs::create_dir_all(kept.parent().unwrap_or(store))?;
            fs::hard_link(&path, &kept).in_file(&path)?;
            products.files.push((path, kept));
        }
        Ok(products)
    }

    /// Makes it as it was right after a build.
    pub(super) fn install(&mut self, products: &BuildProducts) -> Result<()> {
        self.reset()?;
        products.folders.iter().try_for_each(fs::create_dir_all)?;
        for (path, kept) in &products.files {
            _ = fs::remove_file(path);
            fs::hard_link(kept, path).in_file(path)?;
        }
        Ok(())
    }

    /// What is there and was not put there so, each with whether it is a folder. A folder comes before its content.
    fn changes(&self) -> Result<Vec<(PathBuf, bool)>> {
        let mut changes = Vec::new();
        for entry in WalkDir::new(&self.area).sort_by_file_name() {
            let entry = entry.map_err(Error::new)?;
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let is_as_it_was = if is_folder {
                let stock = path.strip_prefix(&self.root).ok().and_then(|path| self.inventory.entries.get(path));
                self.root.starts_with(path) || matches!(stock, Some(Stock::Folder))
            } else {
                self.placed.get(path) == Some(&FileStamp::from(&entry.metadata().map_err(Error::new)?))
            };
            changes.extend((!is_as_it_was).then(|| (entry.into_path(), is_folder)));
        }
        Ok(changes)
    }

    fn place(&mut self, path: &Path) -> io::Result<()> {
        let (from, to) = (self.original.join(path), self.root.join(path));
        match self.inventory.entries[path] {
            Stock::Folder => return fs::create_dir(to),
            Stock::InnerLink(ref target) => symlink(self.root.join(target), &to)?,
            Stock::OuterLink(ref target) => symlink(target, &to)?,
            Stock::File { is_compiled: true, .. } if !self.has_compiled_files => return Ok(()),
            Stock::File { is_compiled, .. } => {
                // An editor's lock file may be gone by now.
                let Ok(metadata) = fs::metadata(&from) else { return Ok(()) };
                match self.remembered.get(path).cloned().or_else(|| text_of(&from, metadata.len())) {
                    Some(text) => fs::write(&to, self.relocation.of_bytes(&text))?,
                    None => _ = fs::copy(&from, &to)?,
                }
                let modified = if is_compiled { SystemTime::UNIX_EPOCH + LONG_AGO } else { metadata.modified()? };
                File::open(&to)?.set_modified(modified)?;
                fs::set_permissions(&to, metadata.permissions())?;
            }
        }
        self.placed.insert(to.clone(), FileStamp::from(&to.symlink_metadata()?));
        Ok(())
    }
}

/// `None` for a binary or a large file, in which no path may change its length.
fn text_of(file: &Path, length: u64) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    File::open(file).ok().filter(|_| length <= LARGEST_TEXT)?.read_to_end(&mut text).ok()?;
    (!text.contains(&0)).then_some(text)
}
