//! A report while it is being read. Sources are read best first, and each adds only what is still missing.

mod facts;
mod fill;
mod finish;
mod threads;

use std::collections::{HashMap, HashSet};

pub(crate) use facts::Section;
pub(crate) use fill::Fill;

use crate::profile::privacy::Private;
use crate::profile::{Function, FunctionId, Loop, LoopId, Place, Report, Run, Share, Subject, Timing};
use crate::support::error::Error;

const MAIN_MODULE: &str = "binary";
/// For loops whose table does not name their function.
const UNKNOWN_FUNCTION: &str = "Unknown function";

#[derive(Debug, Default)]
pub(crate) struct Builder {
    pub report: Report,
    /// The names of the shares in a `cats` column.
    pub category_names: Vec<String>,
    /// The real name of the module that older files call `binary`.
    pub main_module: Option<String>,
    /// The names of the functions' pages, less their ending.
    pub function_pages: Vec<(FunctionId, String)>,
    pub private: Private,
    /// The faults of files that no figure depends on.
    pub damage: Vec<Error>,
    pub warnings: Vec<Error>,
    /// Its file is also a chapter.
    pub has_prose: bool,
    /// A run, a loop, and its mean time over threads.
    pub mean_times: Vec<(usize, LoopId, f64)>,
    /// By run: the mean active time of its threads.
    active_times: HashMap<usize, f64>,
    /// By run: the sockets of its machine.
    sockets: HashMap<usize, u32>,
    /// By module, then by number.
    loops: HashMap<String, HashMap<u32, LoopId>>,
    functions_by_name: HashMap<String, Vec<FunctionId>>,
    functions_by_number: HashMap<(String, i64), FunctionId>,
    numbered_functions: HashSet<FunctionId>,
}

impl From<Report> for Builder {
    fn from(report: Report) -> Self {
        Self { report, ..Self::default() }
    }
}

impl Builder {
    /// `format` is the kind of input, in words.
    pub(crate) fn new(format: &str) -> Self {
        Report { format: format.to_owned(), ..Report::default() }.into()
    }

    /// The run at `index`, which is added if need be.
    pub(crate) fn run(&mut self, index: usize) -> &mut Run {
        grown(&mut self.report.runs, index)
    }

    pub(crate) fn measure(&mut self, run: usize, subject: Subject, timing: Timing) {
        let run = self.run(run);
        let slot = match subject {
            Subject::Function(id) => grown(&mut run.functions, id.0),
            Subject::Loop(id) => grown(&mut run.loops, id.0),
        };
        match slot {
            Some(known) => known.fill(timing),
            None => *slot = Some(timing),
        }
    }

    fn module<'a>(&'a self, module: Option<&'a str>) -> Option<&'a str> {
        if module == Some(MAIN_MODULE) { self.main_module.as_deref().or(module) } else { module }
    }

    /// The names, less an ending, that MAQAO may have given to the files about a loop.
    pub(crate) fn file_stems(&self, module: Option<&str>, number: u32) -> Vec<String> {
        let alias = (module == self.main_module.as_deref()).then_some(MAIN_MODULE);
        module.into_iter().chain(alias).map(|module| format!("{module}_{number}")).collect()
    }

    pub(crate) fn find_loop(&self, module: Option<&str>, number: u32) -> Option<LoopId> {
        self.loops.get(self.module(module).unwrap_or_default())?.get(&number).copied()
    }

    pub(crate) fn add_loop(&mut self, module: Option<&str>, number: u32, function: FunctionId) -> LoopId {
        let module = self.module(module).map(str::to_owned);
        let (id, key) = (LoopId(self.report.loops.len()), qualified(module.as_deref(), number));
        self.loops.entry(module.clone().unwrap_or_default()).or_default().insert(number, id);
        self.report.loops.push(Loop { key, id: number, module, function, ..Loop::default() });
        id
    }

    pub(crate) fn known_function(&self, module: Option<&str>, name: &str, number: Option<i64>) -> Option<FunctionId> {
        let by_number =
            number_key(self.module(module), number).and_then(|number| self.functions_by_number.get(&number));
        by_number.or_else(|| self.namesakes(module, name).first()).copied()
    }

    /// The functions of one name, in the order of their rows.
    fn namesakes(&self, module: Option<&str>, name: &str) -> &[FunctionId] {
        self.functions_by_name.get(&qualified(self.module(module), name)).map_or(&[], Vec::as_slice)
    }

    /// By MAQAO's id, or else by name and rank among namesakes, unless that function has another id.
    pub(crate) fn find_function(
        &mut self,
        module: Option<&str>,
        name: &str,
        number: Option<i64>,
        rank: usize,
    ) -> Option<FunctionId> {
        let by_name = |builder: &Self| builder.namesakes(module, name).get(rank).copied();
        let Some(number) = number_key(self.module(module), number) else { return by_name(self) };
        if let Some(&id) = self.functions_by_number.get(&number) {
            return Some(id);
        }
        let id = by_name(self).filter(|id| !self.numbered_functions.contains(id))?;
        self.number_function(id, number);
        Some(id)
    }

    /// For a row of a page. Its link ends in MAQAO's id or, in some reports, in a mere counter.
    pub(crate) fn linked_function(
        &self,
        module: Option<&str>,
        name: &str,
        link: &str,
        rank: usize,
    ) -> Option<FunctionId> {
        let number = number_key(self.module(module), link.rsplit('_').next().and_then(|number| number.parse().ok()));
        let by_number = number.and_then(|number| self.functions_by_number.get(&number)).copied();
        let by_name = self.namesakes(module, name).get(rank).copied();
        by_number.filter(|&id| self.report[id].name == name).or(by_name).or(by_number)
    }

    pub(crate) fn add_function(&mut self, module: Option<&str>, name: &str, number: Option<i64>) -> FunctionId {
        let module = self.module(module).map(str::to_owned);
        let (id, key) = (FunctionId(self.report.functions.len()), qualified(module.as_deref(), name));
        self.functions_by_name.entry(key.clone()).or_default().push(id);
        if let Some(number) = number_key(module.as_deref(), number) {
            self.number_function(id, number);
        }
        let name = if name.is_empty() { UNKNOWN_FUNCTION } else { name }.to_owned();
        self.report.functions.push(Function { key, name, module, ..Function::default() });
        id
    }

    fn number_function(&mut self, id: FunctionId, number: (String, i64)) {
        self.numbered_functions.insert(id);
        self.functions_by_number.entry(number).or_insert(id);
    }

    /// The function that a loop's row names.
    pub(crate) fn function_of_loop(
        &mut self,
        module: Option<&str>,
        name: &str,
        number: Option<i64>,
        place: Option<&Place>,
    ) -> FunctionId {
        // Clang numbers outlined regions anew in each source file.
        let file = place.filter(|_| number.is_none() && name.starts_with(".omp_outlined.") && !name.contains('#'));
        let identity = file.map_or_else(|| name.to_owned(), |place| format!("{name}@{}", place.file_name()));
        self.find_function(module, &identity, number, 0).unwrap_or_else(|| {
            let id = self.add_function(module, &identity, number);
            if file.is_some() {
                name.clone_into(&mut self.report[id].name);
            }
            id
        })
    }
}

/// A loop that the profiler knows and never caught running.
pub(crate) fn unsampled() -> Timing {
    let nothing = Share { coverage: Some(0.0), wall_s: Some(0.0), max_s: Some(0.0) };
    Timing { exclusive: nothing, threads: Some(0), ..Timing::default() }
}

fn qualified(module: Option<&str>, name: impl std::fmt::Display) -> String {
    format!("{}:{name}", module.unwrap_or_default())
}

/// Pseudo-functions share the ids -1 and 0.
fn number_key(module: Option<&str>, number: Option<i64>) -> Option<(String, i64)> {
    number.filter(|&number| number > 0).map(|number| (module.unwrap_or_default().to_owned(), number))
}

fn grown<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
