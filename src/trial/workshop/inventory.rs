//! What of the user's folder goes into the copy.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::measure::words;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

const MOST_BYTES: u64 = 4 << 30;
const MOST_ENTRIES: usize = 200_000;
const CMAKE_CACHE: &str = "CMakeCache.txt";
const HISTORIES: [&str; 3] = [".git", ".hg", ".svn"];

/// By path from the folder.
pub(super) struct Inventory {
    pub entries: BTreeMap<PathBuf, Stock>,
    /// Why a folder is left empty, if one is.
    pub left_empty: Option<Error>,
    root: PathBuf,
    bytes: u64,
}

pub(super) enum Stock {
    Folder,
    /// Also one that a symbolic link brings in from outside: nothing may write through such a link.
    File {
        stamp: FileStamp,
        is_compiled: bool,
    },
    /// To this path in the user's folder, from its root.
    InnerLink(PathBuf),
    /// To a device, or to what the user wants used where it lies.
    OuterLink(PathBuf),
}

/// Changes when a file does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct FileStamp([i64; 5]);

impl From<&Metadata> for FileStamp {
    fn from(it: &Metadata) -> Self {
        Self([it.ino() as i64, it.len() as i64, it.mtime(), it.mtime_nsec(), it.mode().into()])
    }
}

/// The paths that are not copied, without symbolic links.
pub(super) struct Exceptions {
    pub linked: Vec<PathBuf>,
    pub left_out: Vec<PathBuf>,
}

impl Inventory {
    /// `root` has no symbolic links in it.
    pub(super) fn of(root: &Path, exceptions: &Exceptions) -> Result<Self> {
        let mut inventory = Self { entries: BTreeMap::new(), left_empty: None, root: root.to_owned(), bytes: 0 };
        inventory.add_folder(Path::new(""), &mut vec![root.to_owned()], exceptions)?;
        Ok(inventory)
    }

    pub(super) fn compiled(&self) -> impl Iterator<Item = (&PathBuf, FileStamp)> {
        self.entries.iter().filter_map(|(path, stock)| match stock {
            Stock::File { stamp, is_compiled: true } => Some((path, *stamp)),
            _ => None,
        })
    }

    /// `open` has the real path of the folder, after those of the folders that led to it.
    fn add_folder(&mut self, folder: &Path, open: &mut Vec<PathBuf>, exceptions: &Exceptions) -> Result<()> {
        let real_folder = open[open.len() - 1].clone();
        if let Err(error) = self.check_cmake_cache(&real_folder.join(CMAKE_CACHE)).in_file(folder.join(CMAKE_CACHE)) {
            // A folder that holds no sources can be left empty: the build may not need it, or may configure it again.
            if open.len() == 1 || real_folder.join("CMakeLists.txt").exists() {
                return Err(error);
            }
            self.left_empty = Some(error);
            return Ok(());
        }
        // What the user cannot read, their build cannot either.
        for entry in fs::read_dir(&real_folder).into_iter().flatten().flatten() {
            let (path, link) = (folder.join(entry.file_name()), fs::read_link(entry.path()).ok());
            let real = link.as_ref().map_or(entry.path(), |link| resolved(&real_folder.join(link)));
            let metadata = fs::metadata(&real).ok();
            let stock = match (real.strip_prefix(&self.root), &metadata) {
                _ if HISTORIES.iter().any(|name| path.ends_with(name)) || exceptions.left_out.contains(&real) => {
                    continue;
                }
                _ if exceptions.linked.contains(&real) => Stock::OuterLink(real),
                (Ok(inner), _) if inner != path => Stock::InnerLink(inner.to_owned()),
                (_, Some(metadata)) if metadata.is_dir() => {
                    if files::is_generated(&real) || open.iter().any(|outer| outer.starts_with(&real)) {
                        continue;
                    }
                    open.push(real);
                    self.add_folder(&path, open, exceptions)?;
                    open.pop();
                    Stock::Folder
                }
                (_, Some(metadata)) if metadata.is_file() => {
                    let Some(is_compiled) = is_compiled(&real) else { continue };
                    self.bytes += metadata.len();

                    Stock::File { stamp: metadata.into(), is_compiled }
                }
                (_, Some(_)) if link.is_some() => Stock::OuterLink(real),
                _ => continue,
            };
            self.check_size(&path)?;
            self.entries.insert(path, stock);
        }
        Ok(())
    }

    fn check_size(&self, last: &Path) -> Result<()> {
        if self.bytes <= MOST_BYTES && self.entries.len() < MOST_ENTRIES {
            return Ok(());
        }
        let limit = format!("{} and {MOST_ENTRIES} files", words::bytes(MOST_BYTES as f64));
        Err(Error::new(format!(
            "this folder is too large to copy: the limit of {limit} is passed at {}",
            last.display()
        ))
        .help("name large files or folders that nothing writes to with --link, and they are used where they lie"))
    }

    /// A configured folder builds in the folders that its cache names, wherever it has been moved.
    fn check_cmake_cache(&self, cache: &Path) -> Result<()> {
        let text = files::read_text(cache).unwrap_or_default();
        let folder = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(|it| resolved(it.as_ref()));
        let [build, source] = ["CMAKE_CACHEFILE_DIR:INTERNAL=", "CMAKE_HOME_DIRECTORY:INTERNAL="].map(folder);
        if let Some(source) = source.filter(|source| !source.starts_with(&self.root)) {
            let cause =
                format!("CMake is configured here for the sources in {}, outside this folder", source.display());
            let help = "run `loopbook try` in the folder of the sources, as with `--build 'cmake --build build'`; \
                        or remove this build folder if it is stale";
            return Err(Error::new(cause).help(help));
        }
        match build.filter(|build| !build.starts_with(&self.root)) {
            Some(build) => Err(Error::new(format!("CMake would build in {}, outside this folder", build.display()))
                .help("remove this build folder, or configure it again where it lies now")),
            None => Ok(()),
        }
    }
}

/// Without symbolic links, also if its last parts do not exist.
pub(super) fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

/// Whether it is an object, a library, a program or a Fortran module; `None` if it cannot be read.
pub(super) fn is_compiled(file: &Path) -> Option<bool> {
    let mut start = Vec::new();
    File::open(file).ok()?.take(8).read_to_end(&mut start).ok()?;
    let is_code = [&b"\x7fELF"[..], b"!<arch>", b"!<thin>", b"BC\xc0\xde"].iter().any(|magic| start.starts_with(magic));
    let is_module = start.starts_with(b"\x1f\x8b") && files::ends_in(file, &[".mod", ".smod"]);
    Some(is_code || is_module)
}
