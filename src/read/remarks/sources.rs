//! Matches a compiler's source files with a report's.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::notes::{self, Messages, Notes, Source};
use super::paths::{base_name, normalize};
use crate::profile::Report;
use crate::profile::toolchain::Compiler;

/// The notes of one compiler on each of a report's files, by [`Place::file`](crate::profile::Place::file).
pub(crate) struct Sources {
    pub compiler: Compiler,
    pub files: BTreeMap<String, Messages>,
}

/// Also returns a sentence for each file whose name does not settle which remarks are its own.
pub(crate) fn resolve(index: &Index, notes: &Notes, compiler: Compiler) -> (Sources, BTreeSet<String>) {
    let mut doubts = BTreeSet::new();
    let mut claims: BTreeMap<&str, Vec<(usize, &Source, &Messages)>> = BTreeMap::new();
    for (source, messages) in notes.sources().filter(|(source, _)| source.compiler == compiler) {
        match index.best_matches(&source.path) {
            Some((shared, [file])) => claims.entry(file).or_default().push((shared, source, messages)),
            Some(_) => {
                let name = base_name(&source.path);
                doubts.insert(format!("remarks on `{name}` left out: the report has several files of that name"));
            }
            None => {}
        }
    }
    let mut files: BTreeMap<String, Messages> = BTreeMap::new();
    for (file, mut claims) in claims {
        let most = claims.iter().map(|&(shared, ..)| shared).max();
        claims.retain(|&(shared, ..)| Some(shared) == most);
        if are_one_file(claims.iter().map(|&(_, source, _)| source)) {
            let messages = files.entry(file.to_owned()).or_default();
            claims.iter().for_each(|(.., more)| notes::add_new(messages, more));
        } else {
            let name = base_name(file);
            doubts.insert(format!(
                "remarks on `{name}` left out: they are about several files of that name; narrow `remarks` to one"
            ));
        }
    }
    (Sources { compiler, files }, doubts)
}

/// A report's source files by their paths, and by each end of those.
#[derive(Default)]
pub(crate) struct Index {
    whole: HashMap<String, Vec<String>>,
    ends: HashMap<String, Vec<String>>,
}

impl Index {
    pub(crate) fn new(report: &Report) -> Self {
        let places = report.loops.iter().flat_map(|code| code.place.iter().chain(&code.regions));
        let mut index = Self::default();
        for file in places.map(|place| &place.file).collect::<BTreeSet<_>>() {
            let path = normalize(report.stated.source_paths.get(file).unwrap_or(file));
            ends(&path).for_each(|end| index.ends.entry(end.to_owned()).or_default().push(file.clone()));
            index.whole.entry(path).or_default().push(file.clone());
        }
        index
    }

    pub(crate) fn knows(&self, path: &str) -> bool {
        self.best_matches(path).is_some()
    }

    /// The files that share the longest end with `path`, and its length. A name in another folder is another file.
    fn best_matches(&self, path: &str) -> Option<(usize, &[String])> {
        ends(path).find_map(|end| {
            let files = match (path.contains('/'), end.contains('/')) {
                (false, _) => self.ends.get(end),
                (true, false) => self.whole.get(end),
                (true, true) => self.whole.get(end).or_else(|| self.ends.get(end)),
            };
            Some((end.len(), files?.as_slice()))
        })
    }
}

/// `a/b/c`, `b/c`, `c`.
fn ends(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// `src/a.c` and `home/me/src/a.c` are taken for one file.
fn are_one_file<'a>(sources: impl Iterator<Item = &'a Source> + Clone) -> bool {
    let longest = sources.clone().map(|source| source.path.as_str()).max_by_key(|path| path.len()).unwrap_or_default();
    let is_its_end = |path| longest.strip_suffix(path).is_some_and(|start| start.is_empty() || start.ends_with('/'));
    let folders: BTreeSet<_> = sources.clone().filter_map(|source| source.folder.as_ref()).collect();
    folders.len() <= 1 && sources.into_iter().all(|source| is_its_end(source.path.as_str()))
}
