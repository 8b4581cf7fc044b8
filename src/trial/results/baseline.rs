//! Which program the trials were made on, so that they are shown with no other.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::profile::{ArgumentsHash, Report, Subject};

/// So many of the hottest loops and functions stand for the program.
const MOST_MARKS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TrialBaseline {
    pub program: Option<String>,
    pub arguments_hash: Option<ArgumentsHash>,
    pub threads: Option<u32>,
    /// The median time of a run.
    pub seconds: f64,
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
}

impl CodeMark {
    fn of(report: &Report, subject: Subject) -> Self {
        let listing = match subject {
            Subject::Function(id) => &report[id].listing,
            Subject::Loop(id) => &report[id].listing,
        };
        let lines = listing.source.iter().flat_map(|excerpt| &excerpt.lines).map(|(_, line)| line.trim());
        let mnemonics = listing.assembly.iter().filter_map(|instruction| instruction.text.split(' ').next());
        Self { at: Aim::of(report, subject), source_hash: hash(lines), assembly_hash: hash(mnemonics) }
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
        let marks = hot.into_iter().map(|(subject, _)| CodeMark::of(report, subject));
        Self {
            program: report.program.clone(),
            arguments_hash: run.arguments_hash.clone(),
            threads: run.threads,
            seconds,
            code: marks.filter(|it| it.source_hash.is_some() || it.assembly_hash.is_some()).take(MOST_MARKS).collect(),
        }
    }
}
