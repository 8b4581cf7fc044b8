//! What a report says, whatever format it came in. No I/O happens here.
//!
//! A [`Report`] holds its functions and loops once, with their static data. Each [`Run`] holds what was measured.
//! A missing value is `None`, never 0.

mod analysis;
mod arguments;
mod category;
mod code;
mod compiler_remark;
mod date;
pub(crate) mod facts;
mod fortran_name;
pub(crate) mod library;
mod listing;
mod lookup;
pub(crate) mod matching;
pub(crate) mod metric;
mod name;
mod place;
pub(crate) mod privacy;
mod producer;
mod reading;
mod row;
mod run;
mod sampled;
pub(crate) mod schema;
mod shorten;
pub(crate) mod symbol;
mod title;
pub(crate) mod toolchain;

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::path::PathBuf;

pub(crate) use analysis::*;
pub(crate) use arguments::ArgumentsHash;
pub(crate) use category::*;
pub use code::*;
pub(crate) use compiler_remark::*;
pub(crate) use date::{DatedFile, doubt_of_order, moment, sort_by_date};
pub(crate) use listing::*;
pub(crate) use lookup::Lookup;
pub(crate) use name::{Name, without_copy_marks};
pub(crate) use place::{Place, is_header, span};
pub(crate) use producer::{Launcher, Producer};
pub(crate) use row::Row;
pub use run::*;
pub(crate) use sampled::*;
use serde::{Deserialize, Serialize};
pub(crate) use shorten::shorten;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FunctionId(pub usize);

/// A position in [`Report::loops`], not the id that the report gives a loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LoopId(pub usize);

/// Something that has a row in a report and a page in the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Function(FunctionId),
    Loop(LoopId),
}

impl Subject {
    pub(crate) fn as_loop(self) -> Option<LoopId> {
        match self {
            Self::Function(_) => None,
            Self::Loop(id) => Some(id),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// One run of one build.
    #[default]
    Profile,
    /// Several runs of one build, often on more and more threads.
    MultiRun,
    /// Runs of different builds. Functions are shared between the runs; each loop belongs to one.
    Comparison,
    /// One run repeated. The single [`Run`] holds the medians, with the spread beside them.
    Stability,
    /// Machine code analysed without running it. The single [`Run`] has no seconds.
    Static,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// Unique in the book, and part of every address.
    pub name: String,
    pub title: String,
    pub kind: Kind,
    /// The file or folder that it was read from. Never published.
    pub origin: PathBuf,
    /// The kind of input, in words: "pasted loops table", "experiment directory".
    pub format: String,
    pub program: Option<String>,
    pub date: Option<String>,
    /// With `label`: what a snapshot was stamped with.
    pub commit: Option<String>,
    pub label: Option<String>,
    pub producer: Producer,
    pub stated: Stated,
    pub functions: Vec<Function>,
    pub loops: Vec<Loop>,
    /// Filled by [`Report::link`].
    pub source_loops: Vec<SourceLoop>,
    /// Never empty.
    pub runs: Vec<Run>,
}

/// What book.toml says of a report that the report itself may not.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stated {
    pub compiler: Option<String>,
    pub cpu: Option<String>,
    pub language: Option<Language>,
    /// An address with `{path}` and `{line}` in it.
    pub source_url: Option<String>,
    /// Where each source file lies below `source-root`.
    pub source_paths: HashMap<String, String>,
}

/// The binary loops that the compiler made from one loop of the source.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceLoop {
    /// Never empty; the hottest comes first.
    pub versions: Vec<LoopId>,
}

impl Report {
    pub fn function_ids(&self) -> impl DoubleEndedIterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    pub fn loop_ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        (0..self.loops.len()).map(LoopId)
    }

    pub fn row<'a>(&'a self, run: &'a Run, subject: impl Into<Subject>) -> Row<'a> {
        Row { report: self, run, subject: subject.into() }
    }

    /// The subject in the first run that measured it.
    pub fn first_row(&self, subject: impl Into<Subject>) -> Row<'_> {
        let subject = subject.into();
        let run = self.runs.iter().find(|run| run.timing(subject).is_some());
        self.row(run.unwrap_or(&self.runs[0]), subject)
    }

    pub(crate) fn place(&self, subject: Subject) -> Option<&Place> {
        match subject {
            Subject::Function(id) => self[id].place.as_ref(),
            Subject::Loop(id) => self[id].place.as_ref(),
        }
    }

    /// The function itself, or the one that holds the loop.
    pub(crate) fn function_of(&self, subject: Subject) -> FunctionId {
        match subject {
            Subject::Function(id) => id,
            Subject::Loop(id) => self[id].function,
        }
    }

    /// The name of whoever made an analysis, for a sentence.
    pub(crate) fn analyser_of(&self, analysis: &Analysis) -> &str {
        match analysis.analyser {
            Analyser::Producer => &self.producer.name,
            Analyser::Loopbook => env!("CARGO_PKG_NAME"),
        }
    }

    pub(crate) fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.functions.iter().map(|function| &function.listing).chain(self.loops.iter().map(|code| &code.listing))
    }

    /// Every binary version of the same source loop, `id` among them.
    pub(crate) fn versions(&self, id: LoopId) -> &[LoopId] {
        &self.source_loops[self[id].source_loop].versions
    }

    /// Derives the lists that point from functions to loops, from loops to children and between binary versions.
    pub(crate) fn link(&mut self) {
        self.functions.iter_mut().for_each(|function| function.loops.clear());
        self.loops.iter_mut().for_each(|code| code.children.clear());
        for id in self.loop_ids() {
            let (function, parent) = (self[id].function, self[id].parent);
            self[function].loops.push(id);
            if let Some(parent) = parent {
                self[parent].children.push(id);
            }
        }
        self.source_loops = self.group_versions();
        for (index, source_loop) in self.source_loops.iter().enumerate() {
            source_loop.versions.iter().for_each(|id| self.loops[id.0].source_loop = index);
        }
    }

    fn group_versions(&self) -> Vec<SourceLoop> {
        let mut groups: Vec<SourceLoop> = Vec::new();
        let mut by_start = HashMap::with_capacity(self.loops.len());
        for id in self.loop_ids() {
            let code = &self[id];
            // An outer loop can start on the line of its inner one without being a version of it.
            let start =
                code.place.as_ref().map(|place| (code.function, &place.file, place.first, code.has_inner_loops()));
            let index = start.map_or(groups.len(), |start| *by_start.entry(start).or_insert(groups.len()));
            match groups.get_mut(index) {
                Some(group) => group.versions.push(id),
                None => groups.push(SourceLoop { versions: vec![id] }),
            }
        }
        let heat = |id: LoopId| self.first_row(id).coverage().unwrap_or(0.0);
        for group in &mut groups {
            group.versions.sort_by(|&a, &b| heat(b).total_cmp(&heat(a)).then(self[a].id.cmp(&self[b].id)));
        }
        groups
    }
}

impl From<FunctionId> for Subject {
    fn from(id: FunctionId) -> Self {
        Self::Function(id)
    }
}

impl From<LoopId> for Subject {
    fn from(id: LoopId) -> Self {
        Self::Loop(id)
    }
}

impl Index<FunctionId> for Report {
    type Output = Function;
    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}

impl IndexMut<FunctionId> for Report {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.0]
    }
}

impl Index<LoopId> for Report {
    type Output = Loop;
    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0]
    }
}

impl IndexMut<LoopId> for Report {
    fn index_mut(&mut self, id: LoopId) -> &mut Loop {
        &mut self.loops[id.0]
    }
}
