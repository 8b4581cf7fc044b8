//! Remarks as they come out of a file, before they meet a report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths;
use crate::profile::Cause;
use crate::profile::toolchain::Compiler;

const LONGEST_MESSAGE: usize = 300;
const MOST_REMEMBERED_PATHS: usize = 1024;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Vectorized(Option<Cause>),
    Missed(Option<Cause>),
}

/// Notes with one key are one note, however many templates and inlined copies repeat it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub line: u32,
    /// The line is that of the loop's `for` or `do`, not of some statement in it.
    pub on_header: bool,
    pub outcome: Outcome,
}

/// The messages about one source file, in order of line.
pub(crate) type Messages = BTreeMap<Key, Arc<str>>;

/// A source file as a compiler spells it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Source {
    pub compiler: Compiler,
    /// As [`paths::normalize`] gives it.
    pub path: String,
    /// Where the remarks lay, if the path is a bare name: `util.c` may be another file in another folder.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Notes(BTreeMap<Source, Messages>);

impl Notes {
    pub(crate) fn merge(&mut self, other: &Notes) {
        other.sources().for_each(|(source, messages)| add_new(self.0.entry(source.clone()).or_default(), messages));
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = (&Source, &Messages)> {
        self.0.iter()
    }

    pub(crate) fn compilers(&self) -> BTreeSet<Compiler> {
        self.0.keys().map(|source| source.compiler).collect()
    }
}

pub(crate) fn add_new(messages: &mut Messages, more: &Messages) {
    for (key, message) in more {
        messages.entry(*key).or_insert_with(|| message.clone());
    }
}

/// Tells by its normalized path whether a source file matters.
pub(crate) type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Keeps the notes on the wanted source files, so that memory follows the report and not the size of the log.
pub(crate) struct Collector<'a> {
    wanted: Wanted<'a>,
    /// The normalized form of each path as written; `None` if it is not wanted.
    paths: HashMap<String, Option<Arc<str>>>,
    notes: HashMap<(Compiler, Arc<str>), Messages>,
    /// Most messages recur word for word.
    texts: HashSet<Arc<str>>,
    /// Whether any remark came, wanted or not.
    pub saw_remarks: bool,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(wanted: Wanted<'a>) -> Self {
        Self { wanted, paths: HashMap::new(), notes: HashMap::new(), texts: HashSet::new(), saw_remarks: false }
    }

    pub(crate) fn on_header(&mut self, compiler: Compiler, at: &Location, outcome: Outcome, message: &str) {
        self.add(compiler, &at.file, Key { line: at.line, on_header: true, outcome }, message);
    }

    /// Why a loop was missed. It goes to the loop's header, if there is one that it can belong to.
    pub(crate) fn reason(&mut self, compiler: Compiler, header: Option<&Location>, at: &Location, message: &str) {
        let outcome = Outcome::Missed(super::cause::of(message));
        // A parallel build mixes the lines of several compilations, but each has a single main file.
        match header.filter(|header| header.file == at.file || !is_main_file(&at.file) || !is_main_file(&header.file)) {
            Some(header) => self.on_header(compiler, header, outcome, message),
            None => self.add(compiler, &at.file, Key { line: at.line, on_header: false, outcome }, message),
        }
    }

    fn add(&mut self, compiler: Compiler, written: &str, key: Key, message: &str) {
        self.saw_remarks = true;
        let Some(path) = self.wanted_path(written) else { return };
        self.notes.entry((compiler, path)).or_default().entry(key).or_insert_with(|| {
            let text: Arc<str> = publishable(message).into();
            self.texts.insert(text.clone());
            self.texts.get(&text).cloned().unwrap_or(text)
        });
    }

    fn wanted_path(&mut self, written: &str) -> Option<Arc<str>> {
        if let Some(path) = self.paths.get(written) {
            return path.clone();
        }
        // Build tools and CI put a job's number or a time before each line.
        let unprefixed = written.rsplit([' ', '>']).next().unwrap_or(written);
        let path = [written, unprefixed].into_iter().map(paths::normalize).find(|path| (self.wanted)(path));
        if self.paths.len() == MOST_REMEMBERED_PATHS {
            self.paths.clear();
        }
        self.paths.entry(written.to_owned()).or_insert(path.map(Arc::from)).clone()
    }

    /// `folder` is where the remarks lay.
    pub(crate) fn finish(self, folder: Option<&Path>) -> Notes {
        let source = |compiler, path: &str| {
            let folder = folder.filter(|_| !path.contains('/') && is_main_file(path)).map(Path::to_owned);
            Source { compiler, path: path.to_owned(), folder }
        };
        Notes(self.notes.into_iter().map(|((compiler, path), messages)| (source(compiler, &path), messages)).collect())
    }
}

/// A file that is compiled, not included.
fn is_main_file(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(extension.as_str(), "c" | "cc" | "cpp" | "cxx" | "f" | "for" | "f90" | "f95" | "f03" | "f08")
}

/// On one line, of bounded length, and without folders.
fn publishable(message: &str) -> String {
    let message = paths::without_folders(message);
    let words: Vec<&str> =
        message.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    let mut line = words.join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_MESSAGE) {
        line.replace_range(end.., "…");
    }
    line
}
