//! Which program the trials were made on, so that they are shown with no other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::profile::{ArgumentsHash, FunctionId, Report, Run, Subject};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TrialBaseline {
    pub program: Option<String>,
    pub arguments_hash: Option<ArgumentsHash>,
    pub threads: Option<u32>,
    /// The median time of a run.
    pub seconds: f64,
    /// Both as in its [`Run`].
    pub build_ids: BTreeMap<String, String>,
    pub code_hashes: BTreeMap<String, String>,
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
        let is_it = |&subject: &Subject| {
            let other = Self::of(report, subject);
            other.lines == self.lines && other.file_name() == self.file_name()
        };
        functions.flat_map(within).filter(is_it).collect()
    }

    /// The root that a report's files share depends on which of them were sampled.
    fn file_name(&self) -> Option<&str> {
        self.file.as_deref()?.rsplit('/').next()
    }
}

impl TrialBaseline {
    /// `report` is the recording of the program as it was.
    pub(crate) fn of(report: &Report, seconds: f64) -> Self {
        let Run { arguments_hash, threads, build_ids, code_hashes, .. } = &report.runs[0];
        Self {
            program: report.program.clone(),
            arguments_hash: arguments_hash.clone(),
            threads: *threads,
            seconds,
            build_ids: build_ids.clone(),
            code_hashes: code_hashes.clone(),
        }
    }

    /// Whether a run is of the same program, with the same code, arguments and threads.
    pub(crate) fn is_of(&self, report: &Report, run: &Run) -> bool {
        // Which libraries draw a sample differs from run to run.
        let agree = |then: &BTreeMap<String, String>, now: &BTreeMap<String, String>| {
            let pairs = then.iter().filter_map(|(module, then)| Some(then == now.get(module)?));
            pairs.reduce(|a, b| a && b).unwrap_or(false)
        };
        (&self.program, &self.arguments_hash, self.threads) == (&report.program, &run.arguments_hash, run.threads)
            && (agree(&self.code_hashes, &run.code_hashes) || agree(&self.build_ids, &run.build_ids))
    }
}
