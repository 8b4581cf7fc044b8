//! Writes a site without ever costing the user a file.
//!
//! Changed files are staged inside the output folder and moved into place last, so a failed build leaves the last
//! site. Only files that the manifest lists are replaced or deleted, and they are listed before they appear, so a
//! build that is killed needs no cleaning up.

mod manifest;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use crate::support::error::{Error, InFile, Result};

/// Locked while a build writes to its folder.
pub(crate) const MARKER: &str = crate::support::files::SITE_MARKER;
const STAGING: &str = ".loopbook-staging";

/// What a checkout of a publishing branch holds before its first site.
const TOLERATED: [&str; 2] = [".git", "CNAME"];

pub(crate) struct Output {
    root: PathBuf,
    staging: PathBuf,
    /// The files of the last site.
    previous: HashSet<String>,
    progress: Mutex<Progress>,
    _lock: File,
}

#[derive(Default)]
struct Progress {
    /// The folders of the staging area, and whether the site has each already.
    folders: HashMap<String, bool>,
    files: Vec<String>,
}

/// What the output must stay clear of.
#[derive(Debug, Default)]
pub(crate) struct Protected {
    /// The output may not be or contain these.
    pub outside: Vec<PathBuf>,
    /// Nor may it lie inside these.
    pub apart: Vec<PathBuf>,
}

impl Output {
    /// Checks that `folder` is safe to write to, and waits for any other build that is writing there.
    pub(crate) fn open(folder: &Path, protected: &Protected) -> Result<Self> {
        let root = resolve(folder).in_file(folder)?;
        refuse_overlap(&root, protected).in_file(folder)?;
        fs::create_dir_all(&root).in_file(folder)?;
        let lock = claim(&root).in_file(folder)?;
        let staging = root.join(STAGING);
        if staging.symlink_metadata().is_ok() {
            fs::remove_dir_all(&staging).in_file(&staging)?;
        }
        fs::create_dir(&staging).in_file(&staging)?;
        Ok(Self { previous: manifest::read(&root)?, root, staging, progress: Mutex::default(), _lock: lock })
    }

    /// Adds a file to the site. One that has not changed is left alone, and keeps its date.
    pub(crate) fn write(&self, address: &str, contents: &[u8]) -> Result<()> {
        if !manifest::stays_inside(address) {
            return Err(Error::new(format!("`{address}` is not an address inside the site")));
        }
        let target = self.root.join(address);
        let may_exist = self.register(address)?;
        if may_exist && self.previous.contains(address) {
            if holds(&target, contents) {
                return Ok(());
            }
        } else if may_exist && target.symlink_metadata().is_ok() {
            let error = Error::new("the site needs this name, but loopbook did not write what is there");
            return Err(error.in_file(target).help("move it out of the way"));
        }
        fs::write(self.staging.join(address), contents).in_file(target)
    }

    /// Notes a file and stages its folder. Returns whether the site has that folder already.
    fn register(&self, address: &str) -> Result<bool> {
        let mut progress = self.progress.lock().expect("no writer panics");
        progress.files.push(address.to_owned());
        for folder in address.match_indices('/').map(|(end, _)| &address[..end]) {
            if !progress.folders.contains_key(folder) {
                let target = self.root.join(folder);
                let found = target.symlink_metadata().ok();
                if found.as_ref().is_some_and(|found| !found.is_dir()) {
                    let error = Error::new("the site needs a folder here, not a file or a link");
                    return Err(error.in_file(target).help("move it out of the way"));
                }
                fs::create_dir(self.staging.join(folder)).in_file(target)?;
                progress.folders.insert(folder.to_owned(), found.is_some());
            }
        }
        Ok(address.rsplit_once('/').is_none_or(|(folder, _)| progress.folders[folder]))
    }

    /// Replaces the last site with what was written, and returns the new site's files in order.
    pub(crate) fn commit(self) -> Result<Vec<String>> {
        let mut files = std::mem::take(&mut self.progress.lock().expect("no writer panics").files);
        files.sort_unstable();
        if let Some(pair) = files.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::new(format!("two files of the site would have the address {}", pair[0])));
        }
        let stale: Vec<&String> = self.previous.iter().filter(|file| files.binary_search(file).is_err()).collect();
        if files.len() + stale.len() > self.previous.len() {
            manifest::write(&self.root, &self.staging, files.iter().chain(stale.iter().copied()))?;
        }
        move_into(&self.staging, &self.root)?;
        if !stale.is_empty() {
            self.delete(&stale)?;
            manifest::write(&self.root, &self.staging, files.iter())?;
        }
        Ok(files)
    }

    /// Deletes the site and, if nothing else is in it, its folder. Returns how many files it had.
    pub(crate) fn clean(self) -> Result<usize> {
        let (root, count) = (self.root.clone(), self.previous.len());
        self.delete(&self.previous.iter().collect::<Vec<_>>())?;
        manifest::remove(&root)?;
        drop(self);
        // With the user's files still there, the marker stays so that the next build may write beside them.
        if fs::read_dir(&root).in_file(&root)?.count() == 1 {
            fs::remove_file(root.join(MARKER)).and_then(|()| fs::remove_dir(&root)).in_file(&root)?;
        }
        Ok(count)
    }

    fn delete(&self, files: &[&String]) -> Result<()> {
        let parents = files.iter().flat_map(|file| Path::new(file).ancestors().skip(1));
        let mut folders: BTreeSet<PathBuf> =
            parents.collect::<HashSet<_>>().iter().map(|f| self.root.join(f)).collect();
        // A folder that has become a link leads out of the site.
        folders.retain(|folder| folder.canonicalize().is_ok_and(|real| real == *folder));
        for path in files.iter().map(|file| self.root.join(file)) {
            if path.parent().is_some_and(|folder| folders.contains(folder)) && !path.is_dir() {
                missing_is_fine(fs::remove_file(&path)).in_file(&path)?;
            }
        }
        for folder in folders.iter().rev().filter(|folder| **folder != self.root) {
            // Fails, as it should, while anything is left in the folder.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // The next build removes whatever this leaves.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

/// The real place of a path that may not exist yet, with links and `..` resolved.
fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

fn refuse_overlap(root: &Path, protected: &Protected) -> Result<()> {
    let refusal = |cause: String| Err(Error::new(cause).help("choose another folder with --dest-dir or build-dir"));
    for path in protected.outside.iter().chain(&protected.apart) {
        let real = resolve(&Path::new(".").join(path))?;
        if real.starts_with(root) {
            return refusal(format!("the output folder is or holds {}, an input of this build", real.display()));
        }
        if root.starts_with(&real) && protected.apart.contains(path) {
            return refusal(format!("the output folder lies inside {}, an input of this build", real.display()));
        }
    }
    Ok(())
}

/// Marks the folder as ours and locks it.
fn claim(root: &Path) -> Result<File> {
    let names: Vec<_> = fs::read_dir(root)?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
    let marker = root.join(MARKER);
    let is_ours = marker.symlink_metadata().is_ok_and(|found| found.is_file());
    if !is_ours && let Some(name) = names.iter().find(|name| !TOLERATED.iter().any(|tolerated| name == tolerated)) {
        let cause = format!("the output folder holds `{}`, and loopbook did not write it", name.display());
        return Err(Error::new(cause).help("choose an empty or new folder with --dest-dir or build-dir"));
    }
    let lock = File::options().append(true).create(true).open(marker)?;
    match lock.lock() {
        // Some cluster file systems are mounted without locks.
        Err(error) if error.kind() != ErrorKind::Unsupported => Err(error.into()),
        _ => Ok(lock),
    }
}

fn holds(path: &Path, contents: &[u8]) -> bool {
    let mut found = Vec::with_capacity(contents.len() + 1);
    let read = File::open(path).and_then(|file| file.take(contents.len() as u64 + 1).read_to_end(&mut found));
    read.is_ok() && found == contents
}

/// Merges one tree into another. A folder that is new moves in one step.
fn move_into(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from).in_file(from)?.collect::<Result<Vec<_>, _>>().in_file(from)? {
        let target = to.join(entry.file_name());
        if entry.file_type().in_file(from)?.is_dir() && target.is_dir() {
            move_into(&entry.path(), &target)?;
        } else {
            fs::rename(entry.path(), &target).in_file(&target)?;
        }
    }
    Ok(())
}

fn missing_is_fine(outcome: std::io::Result<()>) -> std::io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
