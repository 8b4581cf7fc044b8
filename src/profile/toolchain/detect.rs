//! Works out the toolchain of a run and of each of its functions.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Architecture, Compiler, Cpu, Enabled, Flags, Toolchain};
use crate::profile::{Function, Language, Place, Report, Run, Subject};

/// The toolchains of one run. book.toml counts first, then what was recorded, then names.
#[derive(Debug, Clone)]
pub(crate) struct Toolchains {
    program: Toolchain,
    functions: Vec<Toolchain>,
    loops: Vec<Toolchain>,
}

impl Toolchains {
    pub(crate) fn new(report: &Report, run: &Run) -> Self {
        let stated = report.stated.compiler.as_deref().and_then(|name| Compiler::named(name).ok());
        let recorded: Vec<_> = report.functions.iter().map(|code| Compiler::of_flags(code.flags.as_deref()?)).collect();
        let marked: Vec<_> = report.functions.iter().map(|code| Compiler::of_symbol(&code.name)).collect();
        let languages: Vec<_> = report.functions.iter().map(|code| language_of(report, code)).collect();
        let heat = heat_of_functions(report, run);

        let compiler = stated
            .or_else(|| Compiler::of_flags(run.recorded_flags()?))
            .or_else(|| hottest(&recorded, &heat))
            .or_else(|| by_names(report, hottest(&marked, &heat), &heat));
        let flags: Vec<_> = report.functions.iter().map(|code| code.flags.as_deref()).collect();
        let hottest_flags = hottest(&flags, &heat).or(run.recorded_flags());
        let cpu = cpu_of(report, run, hottest_flags);
        // Many functions share one command line.
        let mut parsed = HashMap::new();
        let mut enabled = |record| *parsed.entry(record).or_insert_with(|| Enabled::of(record, cpu));
        let architecture = cpu.map(|cpu| cpu.architecture).or(Architecture::of_machine(&run.machine));
        let program = Toolchain {
            compiler,
            language: report.stated.language.or_else(|| hottest(&languages, &heat)),
            architecture: architecture.or(compiler.and_then(only_architecture)),
            cpu,
            enabled: enabled(hottest_flags.unwrap_or_default()),
        };

        let of_function = |index: usize| {
            // A mark tells Clang from GCC, but not from AOCC.
            let foreign = marked[index].filter(|mark| Some(mark.kin()) != compiler.map(Compiler::kin));
            Toolchain {
                compiler: stated.or(recorded[index]).or(foreign).or(compiler),
                language: report.stated.language.or(languages[index]).or(program.language),
                enabled: enabled(flags[index].or(run.recorded_flags()).unwrap_or_default()),
                ..program
            }
        };
        let functions: Vec<Toolchain> = (0..report.functions.len()).map(of_function).collect();
        let loops = report.loops.iter().map(|code| {
            let function = functions[code.function.0];
            let own = code.place.as_ref().and_then(language_of_place);
            Toolchain { language: report.stated.language.or(own).or(function.language), ..function }
        });
        Self { program, loops: loops.collect(), functions }
    }

    /// For advice on the whole build: that of the code that takes most of the time.
    pub(crate) fn program(&self) -> Toolchain {
        self.program
    }

    pub(crate) fn of(&self, subject: impl Into<Subject>) -> Toolchain {
        match subject.into() {
            Subject::Function(id) => self.functions[id.0],
            Subject::Loop(id) => self.loops[id.0],
        }
    }
}

/// Each function's coverage, and a little more so that cold ones count; `None` where the run has no trace of it.
fn heat_of_functions(report: &Report, run: &Run) -> Vec<Option<f64>> {
    let heat = |row: Subject| run.timing(row).map(|_| report.row(run, row).coverage().unwrap_or(0.0) + 0.001);
    let of_loops = |code: &Function| code.loops.iter().filter_map(|&id| heat(id.into())).reduce(|sum, c| sum + c);
    report.function_ids().map(|id| heat(id.into()).or_else(|| of_loops(&report[id]))).collect()
}

/// The value whose functions take the most time together.
fn hottest<T: Copy + Ord>(values: &[Option<T>], heat: &[Option<f64>]) -> Option<T> {
    let mut totals = BTreeMap::new();
    for (value, heat) in values.iter().zip(heat).filter_map(|(value, heat)| value.zip(*heat)) {
        *totals.entry(value).or_insert(0.0) += heat;
    }
    totals.into_iter().max_by(|a, b| f64::total_cmp(&a.1, &b.1)).map(|(value, _)| value)
}

/// Runtime libraries can come with a dependency, so they only stand in for marks or tell whose Clang it is.
fn by_names(report: &Report, marked: Option<Compiler>, heat: &[Option<f64>]) -> Option<Compiler> {
    let ran = report.functions.iter().zip(heat).filter(|(_, heat)| heat.is_some());
    let modules: BTreeSet<&str> = ran.filter_map(|(code, _)| code.module.as_deref()).collect();
    match (marked, Compiler::of_modules(modules.iter().copied())) {
        (Some(Compiler::Clang), Some(linked)) if linked.kin() == Compiler::Clang => Some(linked),
        (marked, linked) => marked.or(linked),
    }
}

fn cpu_of(report: &Report, run: &Run, flags: Option<&str>) -> Option<&'static Cpu> {
    let stated = report.stated.cpu.as_deref().and_then(Cpu::find);
    stated.or_else(|| match (&run.machine.target, &run.machine.microarchitecture) {
        (Some(target), _) => Cpu::find(target),
        // The flags may be meant for another machine than the one that ran.
        (None, Some(_)) => None,
        (None, None) => Flags::parse(flags?).cpu(),
    })
}

fn only_architecture(compiler: Compiler) -> Option<Architecture> {
    match compiler {
        Compiler::Gcc | Compiler::Clang => None,
        Compiler::Arm => Some(Architecture::Arm),
        Compiler::Aocc | Compiler::Intel | Compiler::IntelClassic => Some(Architecture::X86),
    }
}

fn language_of(report: &Report, function: &Function) -> Option<Language> {
    let mut places = function.place.iter().chain(function.loops.iter().filter_map(|&id| report[id].place.as_ref()));
    places.find_map(language_of_place).or_else(|| {
        let flags = function.flags.as_deref().unwrap_or_default();
        if (flags.contains("Fortran") && !flags.contains("C/C++/Fortran"))
            || flags.contains("F90")
            || function.name.contains("_MOD_")
        {
            Some(Language::Fortran)
        } else if flags.starts_with("GNU C++") || function.name.contains(['(', '<', ':']) {
            Some(Language::Cpp)
        } else {
            flags.starts_with("GNU C").then_some(Language::C)
        }
    })
}

/// A `.h` file may hold C or C++.
fn language_of_place(place: &Place) -> Option<Language> {
    Language::of_file(&place.file).filter(|_| !place.file.ends_with(".h"))
}
