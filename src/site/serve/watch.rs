//! Notices when a file that a build reads changes, appears or goes.
//!
//! It polls, because a network file system sends no event for what another node writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::inputs;
use crate::support::error::Result;
use crate::support::files;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// A pause lasts this many times as long as the look before it, so that a large book burdens no shared disk.
const PAUSE_FACTOR: u32 = 10;
/// An editor saves in several steps, and a copy takes time. Files that stay the same for so long are finished.
const SETTLING: Duration = Duration::from_millis(50);

/// Each file, with its date and size.
type Listing = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

pub(crate) struct Watcher {
    path: PathBuf,
    /// The files below each `source-root` that pages quote. The rest of a checkout is large, and changes often.
    sources: Vec<PathBuf>,
    seen: Listing,
}

impl Watcher {
    /// Watches a book, or reports without one. Call it before the first build, so that no edit is missed.
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), sources: Vec::new(), seen: list(&inputs::all(path)) }
    }

    /// Also watches these files from now on.
    pub(crate) fn follow(&mut self, sources: impl IntoIterator<Item = PathBuf>) {
        self.sources.extend(sources);
        self.sources.sort();
        self.sources.dedup();
        for (path, state) in list(&self.sources) {
            self.seen.entry(path).or_insert(state);
        }
    }

    /// Returns the files that have changed, appeared or gone, once they have come to rest; or the first error of `pause`.
    pub(crate) fn wait(&mut self, pause: impl Fn(Duration) -> Result<()>) -> Result<Vec<PathBuf>> {
        let mut earlier = None;
        loop {
            let started = Instant::now();
            let now = self.look();
            if now == self.seen {
                earlier = None;
                pause(SHORTEST_PAUSE.max(started.elapsed() * PAUSE_FACTOR))?;
            } else if earlier.as_ref() == Some(&now) {
                let files = self.seen.keys().chain(now.keys().filter(|file| !self.seen.contains_key(*file)));
                let changed = files.filter(|file| self.seen.get(*file) != now.get(*file)).cloned().collect();
                self.seen = now;
                return Ok(changed);
            } else {
                earlier = Some(now);
                pause(SETTLING)?;
            }
        }
    }

    fn look(&self) -> Listing {
        list(inputs::all(&self.path).iter().chain(&self.sources))
    }
}

/// Output, caches, and links that lead back above `input` hold nothing that a build reads.
fn is_passed_over(entry: &DirEntry, input: &Path) -> bool {
    let leads_up = || Some(input.canonicalize().ok()?.starts_with(entry.path().canonicalize().ok()?));
    entry.depth() > 0
        && entry.file_type().is_dir()
        && (files::is_generated(entry.path()) || entry.path_is_symlink() && leads_up() == Some(true))
}

fn list<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Listing {
    let entries = inputs.into_iter().flat_map(|input| {
        let entries = WalkDir::new(input).follow_links(true).into_iter();
        entries.filter_entry(move |entry| files::is_visible(entry) && !is_passed_over(entry, input))
    });
    let describe = |entry: DirEntry| {
        let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((entry.into_path(), (metadata.modified().ok(), metadata.len())))
    };
    entries.flatten().filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const BOOK: &str = r#"
        output.html.additional-css = ["extra.css"]
        kernels.timings = ["timings/*.json"]
        report = [{ path = "../profiles", remarks = ["../build/**/*.optrpt"], source-root = "../code" }]
        series = [{ name = "nightly", path = "../history/*.json" }]
        measurement = [{ path = "mine.json" }]
    "#;

    #[test]
    fn sees_what_a_build_reads_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("study");
        let write = |file: &str, text: &str| {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), text).unwrap();
        };
        write("book.toml", BOOK);
        write("content/site/.loopbook", "");
        #[cfg(unix)]
        std::os::unix::fs::symlink("../..", root.join("content/up")).unwrap();
        let watcher = Watcher::new(&root);
        let sees = |file: &str| {
            let before = watcher.look();
            write(file, "new");
            watcher.look() != before
        };
        let inside =
            ["content/a/b.md", "templates/loop.html", "notes.toml", "extra.css", "timings/a.json", "mine.json"];
        for file in
            inside.into_iter().chain(["../profiles/run/loops.csv", "../build/lib/a.optrpt", "../history/1.json"])
        {
            assert!(sees(file), "{file}");
        }
        for file in ["book/a.html", "content/site/a.html", "content/.a.md.swp", "../build/a.o", "../code/a.o", "log"] {
            assert!(!sees(file), "{file}");
        }
        // The first edit breaks book.toml, and the next must still be seen.
        assert!(sees("book.toml"));
        assert_eq!(watcher.look().into_keys().collect::<Vec<_>>(), [root.join("book.toml")]);
    }
}
