//! Finds the loop or the function that a user names in book.toml, a chapter or a note.

use std::collections::BTreeMap;

use super::symbol::source_name;
use super::{FunctionId, LoopId, Report, Subject};
use crate::support::error::{Error, Result};

/// The names of one report. Build it once for many questions.
pub(crate) struct Lookup<'a> {
    report: &'a Report,
    loops: BTreeMap<String, Vec<LoopId>>,
    functions: BTreeMap<String, Vec<FunctionId>>,
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let mut lookup = Self { report, loops: BTreeMap::new(), functions: BTreeMap::new() };
        for id in report.loop_ids() {
            let code = &report[id];
            let mut names = vec![code.id.to_string(), code.key.clone()];
            if let Some(place) = &code.place {
                let starts = [place.file_name(), &place.file].map(|file| format!("{file}:{}", place.first));
                names.extend(starts.into_iter().chain([place.to_string()]));
            }
            file_under(&mut lookup.loops, names, id);
        }
        for id in report.function_ids() {
            let function = &report[id];
            let titles = [function.title(), function.symbol_title()];
            let bare = titles.each_ref().map(|it| it.split(['(', '<', ',']).next().unwrap_or_default().to_owned());
            let names = [[function.key.clone(), function.name.clone()], titles, bare];
            file_under(&mut lookup.functions, names.concat(), id);
        }
        lookup
    }

    /// By number (`220`), module and number (`libseq_mv.so:120`) or first line (`ams.c:3672`).
    /// Of the loops that start on one line of one file, it gives the hottest.
    pub(crate) fn find_loop(&self, name: &str) -> Result<LoopId> {
        let found = self.candidates(&self.loops, "loop", name)?;
        let start = |id: LoopId| self.report[id].place.as_ref().map(|place| (&place.file, place.first));
        let is_one_loop = found.iter().all(|&id| start(id).is_some() && start(id) == start(found[0]));
        if found.len() > 1 && !is_one_loop {
            return Err(self.ambiguous("loops", name, found.iter().map(|&id| &self.report[id].key)));
        }
        Ok(self.hottest(found))
    }

    /// By its full name, its title, or its name without arguments.
    /// Of a function's parallel regions, clones and overloads, it gives the hottest.
    pub(crate) fn find_function(&self, name: &str) -> Result<FunctionId> {
        let name = &source_name(name.trim());
        let found = self.candidates(&self.functions, "function", name)?;
        if found.len() > 1 && self.report[found[0]].name.starts_with('.') {
            return Err(self.ambiguous("functions", name, found.iter().map(|&id| &self.report[id].key)));
        }
        let exact: Vec<_> = found.iter().copied().filter(|&id| self.report[id].name == *name).collect();
        Ok(self.hottest(if exact.is_empty() { found } else { &exact }))
    }

    fn candidates<'i, T>(&self, index: &'i BTreeMap<String, Vec<T>>, noun: &str, name: &str) -> Result<&'i [T]> {
        index.get(name.trim()).map(Vec::as_slice).ok_or_else(|| {
            Error::new(format!("report `{}` has no {noun} `{name}`", self.report.name))
                .suggest(name, index.keys().map(String::as_str))
        })
    }

    fn ambiguous(&self, nouns: &str, name: &str, keys: impl Iterator<Item = &'a String>) -> Error {
        let keys: Vec<String> = keys.take(8).map(|key| format!("`{key}`")).collect();
        Error::new(format!("`{name}` names several {nouns} of report `{}`", self.report.name))
            .help(format!("write one of {}", keys.join(", ")))
    }

    fn hottest<T: Copy + Into<Subject>>(&self, found: &[T]) -> T {
        let heat = |id: T| self.report.first_row(id).coverage().unwrap_or(0.0);
        found.iter().fold(found[0], |best, &id| if heat(id) > heat(best) { id } else { best })
    }
}

fn file_under<T: Copy>(index: &mut BTreeMap<String, Vec<T>>, mut names: Vec<String>, id: T) {
    names.sort();
    names.dedup();
    names.into_iter().for_each(|name| index.entry(name).or_default().push(id));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{Function, Loop, Place, Run, Share, Timing};

    fn report() -> Report {
        let timing = |coverage| {
            let share = Share { coverage: Some(coverage), ..Share::default() };
            Some(Timing { exclusive: share, inclusive: share, ..Timing::default() })
        };
        let code = |(module, id, file): (&str, u32, &str)| Loop {
            key: format!("{module}:{id}"),
            id,
            place: Some(Place { file: file.into(), first: 30, last: 34 }),
            ..Loop::default()
        };
        let names = ["relax._omp_fn.0", "relax._omp_fn.1", "step(int)", ".omp_outlined.", ".omp_outlined."];
        let function = |(index, name): (usize, &&str)| Function {
            key: format!("{name}@{index}"),
            name: name.to_string(),
            ..Function::default()
        };
        Report {
            name: "amg".into(),
            loops: [("a.so", 7, "ls/ams.c"), ("a.so", 8, "ls/ams.c"), ("b.so", 7, "mv.c")].map(code).into(),
            functions: names.iter().enumerate().map(function).collect(),
            runs: vec![Run {
                loops: [1.0, 9.0, 5.0].map(timing).into(),
                functions: [1.0, 9.0, 1.0, 1.0, 1.0].map(timing).into(),
                ..Run::default()
            }],
            ..Report::default()
        }
    }

    #[test]
    fn finds_a_loop_by_number_key_or_line() {
        let report = report();
        let lookup = Lookup::new(&report);
        for name in ["8", "a.so:8", "ams.c:30", "ams.c:30-34", " ls/ams.c:30 "] {
            assert_eq!(lookup.find_loop(name), Ok(LoopId(1)), "{name}");
        }
        assert_eq!(lookup.find_loop("7").unwrap_err().help.unwrap(), "write one of `a.so:7`, `b.so:7`");
        assert_eq!(lookup.find_loop("mv.c:31").unwrap_err().help.unwrap(), "the nearest is `mv.c:30`");
    }

    #[test]
    fn finds_a_function_with_or_without_its_decorations() {
        let report = report();
        let lookup = Lookup::new(&report);
        for (name, index) in [("relax", 1), ("relax._omp_fn.0", 0), ("step", 2), (".omp_outlined.@4", 4)] {
            assert_eq!(lookup.find_function(name), Ok(FunctionId(index)), "{name}");
        }
        assert!(lookup.find_function(".omp_outlined.").unwrap_err().cause.contains("several"));
        assert_eq!(lookup.find_function("relaks").unwrap_err().help.unwrap(), "the nearest is `relax`");
    }
}
