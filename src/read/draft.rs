//! A report as its reader leaves it, and the last steps that are the same for every reader.

use std::collections::HashSet;

use super::names::make_distinct;
use crate::profile::privacy::Private;
use crate::profile::symbol::source_name;
use crate::profile::{Report, Run, Share, Timing, span};
use crate::support::error::Error;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Keep each run's command line, which is private by default.
    pub commands: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Draft {
    /// Not yet linked, with its paths whole. Each run has an entry for every function and loop.
    pub report: Report,
    /// The users and hosts that the input names.
    pub private: Private,
    pub warnings: Vec<Error>,
    /// Its file is also a chapter.
    pub has_prose: bool,
}

impl From<Report> for Draft {
    fn from(report: Report) -> Self {
        Self { report, ..Self::default() }
    }
}

impl Draft {
    /// Removes what is private, and links the rows.
    pub(crate) fn finish(self, options: Options) -> Report {
        let mut report = self.report;
        use_source_names(&mut report);
        self.private.remove_from(&mut report);
        if !options.commands {
            report.runs.iter_mut().for_each(|run| run.command = None);
        }
        make_distinct(report.runs.iter_mut().map(|run| &mut run.name));
        make_distinct(report.loops.iter_mut().map(|code| &mut code.key));
        report.link();
        complete_functions(&mut report);
        report
    }
}

/// Makes a warning of the damage to a file that no figure depends on.
pub(crate) fn passed_over(damage: Error) -> Error {
    damage.help("what is damaged was passed over; copy the file again if you need it")
}

/// Only now, since the files of one report tell a Rust function's instances apart by their hashes.
fn use_source_names(report: &mut Report) {
    for function in &mut report.functions {
        let name = source_name(&function.name);
        if name != function.name {
            function.key = function.key.replacen(&function.name, &name, 1);
            function.name = name.into_owned();
        }
    }
    let of_functions = report.functions.iter_mut().map(|function| &mut function.listing);
    let listings = of_functions.chain(report.loops.iter_mut().map(|code| &mut code.listing));
    for caller in listings.flat_map(|listing| &mut listing.call_chains).flat_map(|chain| &mut chain.callers) {
        caller.name = source_name(&caller.name).into_owned();
    }
}

fn complete_functions(report: &mut Report) {
    let mut keys = HashSet::new();
    let lists_functions =
        |run: &Run| report.functions.iter().zip(&run.functions).any(|(it, timing)| it.listed && timing.is_some());
    let lists_functions: Vec<bool> = report.runs.iter().map(lists_functions).collect();
    for (index, function) in report.functions.iter_mut().enumerate() {
        let of_loops = function.loops.iter().filter_map(|id| report.loops[id.0].place.as_ref());
        function.place = function.place.take().or_else(|| span(of_loops));
        if let (false, Some(place)) = (keys.insert(function.key.clone()), &function.place) {
            function.key = format!("{}@{place}", function.key);
        }
        for (run, &lists_functions) in report.runs.iter_mut().zip(&lists_functions).filter(|_| !function.listed) {
            if lists_functions && function.is_unresolved() {
                // Loops whose function is not named are counted in some listed one.
                run.functions[index] = None;
            } else if run.functions[index].is_none() {
                let loops: Vec<&Timing> = function.loops.iter().filter_map(|id| run.loops[id.0].as_ref()).collect();
                run.functions[index] = (!loops.is_empty()).then(|| sum_of(&loops));
            }
        }
    }
    make_distinct(report.functions.iter_mut().map(|function| &mut function.key));
}

fn sum_of(loops: &[&Timing]) -> Timing {
    let sum =
        |figure: fn(&Share) -> Option<f64>| loops.iter().filter_map(|t| figure(&t.exclusive)).reduce(|a, b| a + b);
    Timing {
        inclusive: Share { coverage: sum(|share| share.coverage), wall_s: sum(|share| share.wall_s), max_s: None },
        threads: loops.iter().filter_map(|timing| timing.threads).max(),
        ..Timing::default()
    }
}
