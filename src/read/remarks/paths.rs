//! Matches a compiler's paths with a report's, and takes folders out of messages.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::notes::{self, Messages, Notes, Source};
use crate::profile::Report;
use crate::profile::toolchain::Compiler;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The notes of one compiler on each of a report's files, by [`Place::file`](crate::profile::Place::file).
pub struct Sources {
    pub compiler: Compiler,
    pub files: BTreeMap<String, Messages>,
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// With `/` between its parts, and without a root, a drive, `.` or `..`.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            // A drive, or what a build tool wrote before the path.
            _ if parts.is_empty() && part.ends_with([':', ' ', '>', '.']) => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Also returns a sentence for each file whose name does not settle which remarks are its own.
pub fn resolve(index: &Index, notes: &Notes, compiler: Compiler) -> (Sources, BTreeSet<String>) {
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
pub struct Index {
    whole: HashMap<String, Vec<String>>,
    ends: HashMap<String, Vec<String>>,
}

impl Index {
    pub fn new(report: &Report) -> Self {
        let places = report.loops.iter().flat_map(|code| code.place.iter().chain(&code.regions));
        let mut index = Self::default();
        for file in places.map(|place| &place.file).collect::<BTreeSet<_>>() {
            let path = normalize(report.stated.source_paths.get(file).unwrap_or(file));
            ends(&path).for_each(|end| index.ends.entry(end.to_owned()).or_default().push(file.clone()));
            index.whole.entry(path).or_default().push(file.clone());
        }
        index
    }

    pub fn knows(&self, path: &str) -> bool {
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

/// Cuts each path that starts at a root, a drive or a parent folder down to its base name.
pub fn without_folders(mut message: &str) -> String {
    let mut kept = String::with_capacity(message.len());
    while let Some(at) = message.find(SEPARATORS) {
        let (before, rest) = message.split_at(at);
        kept.push_str(before);
        let ends_operand = kept.ends_with(|c: char| c.is_alphanumeric() || "_)]".contains(c));
        if ends_operand || rest[1..].starts_with([' ', '[', '=']) {
            kept.push_str(&rest[..1]);
            message = &rest[1..];
            continue;
        }
        // Folders may have spaces in them, so a path ends only at a line number, a quote or a bracket.
        let is_end = |&(at, c): &(usize, char)| match c {
            ':' | '(' => rest[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
            _ => "\"]\n".contains(c),
        };
        let path = &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)];
        let root = if kept.ends_with(':') {
            kept.trim_end_matches(':').trim_end_matches(char::is_alphabetic)
        } else {
            kept.trim_end_matches(['.', '~'])
        };
        kept.truncate(root.len());
        kept.push_str(base_name(path));
        message = &rest[path.len()..];
    }
    kept + message
}
