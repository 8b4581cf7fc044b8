//! What differs between two runs besides the code: the machine, the threads, the arguments and the build.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Side;
use crate::profile::library::is_runtime;
use crate::profile::toolchain::{Build, Toolchain, Toolchains, by_weight};
use crate::text;
use crate::text::{Text, code};

const MOST_LISTED: usize = 6;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub what: &'static str,
    pub old: String,
    pub new: String,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Conditions {
    pub machine: Option<Difference>,
    /// Both runs name their CPU.
    pub machines_are_known: bool,
    pub threads: Option<Difference>,
    /// Both runs have a hash of their arguments, and the two differ.
    pub arguments_differ: bool,
    pub build: Vec<Difference>,
    /// The runs seem to be of one program.
    pub is_related: bool,
}

impl Conditions {
    pub(super) fn between(old: &Side<'_>, new: &Side<'_>, is_related: bool) -> Self {
        let tools = [old, new].map(|side| Toolchains::new(side.report, side.run).program());
        let [old_cpu, new_cpu] = [cpu_names(old, tools[0]), cpu_names(new, tools[1])];
        let cpus = old_cpu.into_iter().zip(new_cpu).find_map(|(old, new)| old.zip(new));
        let architectures = tools.map(|tools| tools.architecture.map(|it| format!("{it:?}")));
        let counts = |count: fn(&Side<'_>) -> Option<u32>| [old, new].map(|side| count(side).map(|n| n.to_string()));
        let hashes = old.run.arguments_hash.as_ref().zip(new.run.arguments_hash.as_ref());
        let builds =
            [(old, tools[0]), (new, tools[1])].map(|(side, tools)| Build::of_run(side.report, side.run, tools));
        // A version that only one side records is no change.
        let are_comparable = builds[0].compiler != builds[1].compiler || builds.iter().all(|it| it.version.is_some());
        let build = [
            differ("compiler", builds.each_ref().map(Build::compiler_name)).filter(|_| are_comparable),
            differ_in_words("flags", builds.map(|build| build.options)),
            differ_in_words("modules", [old, new].map(own_modules)),
        ];
        Self {
            machines_are_known: cpus.is_some(),
            machine: differ("CPU", <[_; 2]>::from(cpus.unzip())).or_else(|| differ("architecture", architectures)),
            threads: differ("threads", counts(|side| side.run.threads))
                .or_else(|| differ("processes", counts(|side| side.run.processes))),
            arguments_differ: hashes.is_some_and(|(old, new)| old != new),
            build: build.into_iter().flatten().collect(),
            is_related,
        }
    }

    /// The times may differ for other reasons than a change to the code or its build.
    pub(crate) fn are_unlike(&self) -> bool {
        self.machine.is_some() || self.threads.is_some() || self.arguments_differ || !self.is_related
    }

    /// Sentences on what makes the runs unlike.
    pub(crate) fn warnings(&self) -> Vec<Text> {
        let machine = self.machine.as_ref().map(|it| {
            text!(
                "The machines differ ({} against {}), so the gap is no gain or loss of the code.",
                it.new.clone(),
                it.old.clone()
            )
        });
        let threads = self
            .threads
            .as_ref()
            .map(|it| text!("The runs differ in their {}: {} against {}.", it.what, it.new.clone(), it.old.clone()));
        let program =
            (!self.is_related).then(|| text!("The runs share little code, and may be of different programs."));
        let arguments = (self.arguments_differ)
            .then(|| text!("The runs were given different arguments, so they may not have done the same work."));
        [machine, threads, arguments, program].into_iter().flatten().collect()
    }

    /// A sentence on how the builds differ, if they are known to.
    pub(crate) fn build_note(&self) -> Option<Text> {
        let parts = self.build.iter().map(|it| match (it.old.is_empty(), it.new.is_empty()) {
            (true, _) => text!("{} {} added", it.what, code(&it.new)),
            (_, true) => text!("{} {} dropped", it.what, code(&it.old)),
            _ => text!("{} {} against {}", it.what, code(&it.new), code(&it.old)),
        });
        (!self.build.is_empty()).then(|| text!("The builds differ: {}.", Text::join(parts, "; ")))
    }
}

/// Its CPU in several spellings, the most exact first. Only like spellings can be compared.
fn cpu_names(side: &Side<'_>, tools: Toolchain) -> [Option<String>; 3] {
    let machine = &side.run.machine;
    let is_named = side.report.stated.cpu.is_some() || machine.cpu.is_some() || machine.microarchitecture.is_some();
    [
        machine.cpu.clone(),
        machine.microarchitecture.clone(),
        tools.cpu.filter(|_| is_named).map(|cpu| cpu.name.to_owned()),
    ]
}

fn own_modules<'a>(side: &Side<'a>) -> BTreeSet<&'a str> {
    let kernel = side.report.functions.iter().filter(|function| function.in_kernel);
    let kernel: BTreeSet<&str> = kernel.filter_map(|function| function.module.as_deref()).collect();
    side.run
        .modules
        .iter()
        .map(String::as_str)
        .filter(|module| !is_runtime(module) && !kernel.contains(module))
        .collect()
}

fn differ(what: &'static str, [old, new]: [Option<String>; 2]) -> Option<Difference> {
    old.zip(new).filter(|(old, new)| old != new).map(|(old, new)| Difference { what, old, new })
}

/// The words that only one side has. An empty side is unknown.
pub(super) fn differ_in_words(what: &'static str, [old, new]: [BTreeSet<&str>; 2]) -> Option<Difference> {
    let only = |own: &BTreeSet<&str>, other| by_weight(own.difference(other).copied(), MOST_LISTED);
    differ(what, [(!old.is_empty()).then(|| only(&old, &new)), (!new.is_empty()).then(|| only(&new, &old))])
}
