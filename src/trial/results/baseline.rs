//! Which program the trials were made on, so that they are shown with no other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::profile::{ArgumentsHash, FunctionId, Report, Run, Subject};

/// So many of the hottest loops and functions stand for the program.
const MOST_MARKS: usize = 64;
/// Code with this part of the run is sampled in every recording, so a recording without it is of other code.
const HOT: f64 = 0.05;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TrialBaseline {
    pub program: Option<String>,
    pub arguments_hash: Option<ArgumentsHash>,
    pub threads: Option<u32>,
    /// The median time of a run.
    pub seconds: f64,
    /// By module.
    pub build_ids: BTreeMap<String, String>,
    /// The hottest first.
    pub code: Vec<CodeMark>,
}

/// A loop or a function, by what stays the same from build to build.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Aim {
    pub function: String,
    pub file: Option<String>,
    /// The first and the last line of a loop; `None` for a function.
    pub lines: Option<(u32, u32)>,
}

/// What a piece of code was when it was measured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CodeMark {
    #[serde(flatten)]
    pub at: Aim,
    pub is_hot: bool,
    pub source_hash: Option<String>,
    /// Of the mnemonics, which change with the compiler and its flags.
    pub assembly_hash: Option<String>,
}

impl Aim {
    pub(crate) fn of(report: &Report, subject: Subject) -> Self {
        let place = report.place(subject);
        Self {
            function: report[report.function_of(subject)].name.clone(),
            file: place.map(|place| place.file.clone()),
            lines: place.filter(|_| matches!(subject, Subject::Loop(_))).map(|place| (place.first, place.last)),
        }
    }

    /// Every binary version of it.
    pub(crate) fn subjects(&self, report: &Report) -> Vec<Subject> {
        let functions = report.function_ids().filter(|&id| report[id].name == self.function);
        let within = |id: FunctionId| report[id].loops.iter().copied().map(Subject::from).chain([id.into()]);
        let is_it = |&it: &Subject| {
            let own = Self::of(report, it);
            // The root that a report's files share depends on which of them were sampled.
            let name = |aim: &Self| aim.file.as_deref().and_then(|file| file.rsplit('/').next()).map(str::to_owned);
            own.lines == self.lines && name(&own) == name(self)
        };
        functions.flat_map(within).filter(is_it).collect()
    }
}

impl CodeMark {
    fn of(report: &Report, subject: Subject) -> Self {
        let listing = match subject {
            Subject::Function(id) => &report[id].listing,
            Subject::Loop(id) => &report[id].listing,
        };
        // How many lines a recording keeps around the code may change.
        let place = report.place(subject);
        let own = listing.source.iter().filter(|excerpt| place.is_some_and(|place| place.file == excerpt.file));
        let is_inside = |number: &u32| place.is_some_and(|place| (place.first..=place.last).contains(number));
        let lines = own.flat_map(|it| &it.lines).filter(|(number, _)| is_inside(number)).map(|(_, line)| line.trim());
        let mnemonics = listing.assembly.iter().filter_map(|instruction| instruction.text.split(' ').next());
        Self { at: Aim::of(report, subject), is_hot: false, source_hash: hash(lines), assembly_hash: hash(mnemonics) }
    }

    /// Whether the report has this code as it was; `None` where it cannot tell.
    fn is_in(&self, report: &Report) -> Option<bool> {
        let versions = self.at.subjects(report);
        if versions.is_empty() {
            return self.is_hot.then_some(false);
        }
        let agrees = |subject| {
            let now = Self::of(report, subject);
            let pairs = [(&self.source_hash, now.source_hash), (&self.assembly_hash, now.assembly_hash)];
            pairs.into_iter().filter_map(|(then, now)| Some(*then.as_ref()? == now?)).reduce(|a, b| a && b)
        };
        // Of a loop with several versions, a cold one may be missing.
        let verdict = versions.into_iter().filter_map(agrees).reduce(|a, b| a || b);
        verdict.filter(|&is_same| is_same || self.is_hot || self.source_differs(report))
    }

    fn source_differs(&self, report: &Report) -> bool {
        let hashes = self.at.subjects(report).into_iter().filter_map(|subject| Self::of(report, subject).source_hash);
        self.source_hash.as_ref().is_some_and(|then| hashes.into_iter().any(|now| now != *then))
    }
}

fn hash<'a>(parts: impl Iterator<Item = &'a str>) -> Option<String> {
    let text = parts.collect::<Vec<_>>().join("\n");
    (!text.is_empty()).then(|| format!("{:016x}", xxh3_64(text.as_bytes())))
}

impl TrialBaseline {
    /// `report` is the recording of the program as it was.
    pub(crate) fn of(report: &Report, seconds: f64) -> Self {
        let run = &report.runs[0];
        let subjects = report.loop_ids().map(Subject::from).chain(report.function_ids().map(Subject::from));
        let mut hot: Vec<_> = subjects.filter_map(|it| Some((it, report.row(run, it).elapsed_s()?))).collect();
        hot.sort_by(|a, b| b.1.total_cmp(&a.1));
        let marks = hot.into_iter().map(|(subject, elapsed_s)| CodeMark {
            is_hot: elapsed_s >= HOT * run.wall_s.unwrap_or(seconds),
            ..CodeMark::of(report, subject)
        });
        Self {
            program: report.program.clone(),
            arguments_hash: run.arguments_hash.clone(),
            threads: run.threads,
            seconds,
            build_ids: run.build_ids.clone(),
            code: marks.filter(|it| it.source_hash.is_some() || it.assembly_hash.is_some()).take(MOST_MARKS).collect(),
        }
    }

    /// Whether a run is of the same program, with the same code, arguments and threads.
    pub(crate) fn is_of(&self, report: &Report, run: &Run) -> bool {
        if (&self.program, &self.arguments_hash, self.threads) != (&report.program, &run.arguments_hash, run.threads) {
            return false;
        }
        let is_same_binary = !self.build_ids.is_empty() && self.build_ids == run.build_ids;
        let mut verdicts = self.code.iter().filter_map(|mark| mark.is_in(report)).peekable();
        is_same_binary || (verdicts.peek().is_some() && verdicts.all(|is_same| is_same))
    }
}
