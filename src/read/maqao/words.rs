//! What MAQAO's words mean. They become typed facts here, so that nothing else has to know them.

use super::number::{self, Range};
use crate::profile::toolchain::Cpu;
use crate::profile::{
    Analyser, ArgumentsHash, CategoryKind, FlagsVerdict, FunctionKind, Kind, Machine, Report, Role, Run,
};

/// MAQAO's default, as reports do not state their own.
const SAMPLING_PERIOD_S: f64 = 0.005;

/// The modules that MAQAO makes up for the operating system's code.
const KERNEL_MODULES: [&str; 2] = ["kernel", "SYSTEM CALL"];

/// For a report that was just read, and for a snapshot from before reports named their producer.
pub(crate) fn interpret(report: &mut Report) {
    report.producer.name = "MAQAO".into();
    for function in &mut report.functions {
        function.kind = function_kind(&function.name);
        function.in_kernel = function.module.as_deref().is_some_and(|module| KERNEL_MODULES.contains(&module));
    }
    interpret_roles(report);
    for run in &mut report.runs {
        run.sampling_period_s = (report.kind != Kind::Static).then_some(SAMPLING_PERIOD_S);
        run.repetitions_range_s = repetitions_range_s(run);
        run.flags_verdict = run.flags.as_deref().and_then(flags_verdict);
        run.machine.target = cpu(&run.machine).map(|cpu| cpu.name.to_owned());
        run.all_categories_mut().for_each(|category| category.kind = category_kind(&category.name));
    }
}

pub(crate) fn interpret_roles(report: &mut Report) {
    for code in report.loops.iter_mut().filter(|code| code.analysis.analyser == Analyser::Producer) {
        code.analysis.role = code.analysis.role_label.as_deref().and_then(role);
    }
}

/// The label of the global metric that holds a `statistic` of a stability report's total time.
pub(crate) fn repetitions_label(statistic: &str) -> String {
    format!("Total Time, {statistic} of repetitions (s)")
}

/// Of a command line that starts with the program, or holds the placeholder for it.
pub(crate) fn arguments_hash(command: &str) -> ArgumentsHash {
    let words = || command.split_whitespace();
    let program = words().position(|word| word.contains("<executable>") || word.contains("<binary>"));
    ArgumentsHash::of(words().skip(program.unwrap_or(0) + 1))
}

fn function_kind(name: &str) -> FunctionKind {
    match name.to_ascii_lowercase().replace('_', " ").as_str() {
        "unknown function" | "unknown functions" | "unknown kernel region" => FunctionKind::Unresolved,
        _ if name.contains("@plt") || name.starts_with(".plt") => FunctionKind::Stub,
        _ => FunctionKind::Ordinary,
    }
}

fn role(label: &str) -> Option<Role> {
    match label.to_ascii_lowercase().as_str() {
        "main" => Some(Role::Main),
        "peel/tail" => Some(Role::PeelOrRemainder),
        _ => None,
    }
}

fn category_kind(name: &str) -> CategoryKind {
    match name.to_ascii_lowercase().as_str() {
        "binary" => CategoryKind::Program,
        "openmp" => CategoryKind::OpenMp,
        "mpi" => CategoryKind::Mpi,
        "pthread" | "tbb" => CategoryKind::Threads,
        "math" => CategoryKind::Math,
        "memory" => CategoryKind::Allocator,
        "string" => CategoryKind::Strings,
        "io" => CategoryKind::Io,
        "system" => CategoryKind::System,
        _ => CategoryKind::Other,
    }
}

fn repetitions_range_s(run: &Run) -> Option<[f64; 2]> {
    let [least_s, most_s] = ["min", "max"].map(repetitions_label).map(|label| {
        let (_, value) = run.global_metrics.iter().find(|metric| metric.0 == label)?;
        number::parse(value, Range::Seconds).ok()?
    });
    Some([least_s?, most_s?])
}

/// Older reports list the options that are missing, not those that were given.
fn flags_verdict(text: &str) -> Option<FlagsVerdict> {
    let is_mistargeted = text.contains(" is used but ");
    if !is_mistargeted && !text.contains(" is missing") {
        return None;
    }
    let lacks_level = text.contains("-Ofast is missing");
    // With nothing recorded, MAQAO calls everything missing.
    if text.contains("Other recommended flags") || (lacks_level && text.contains("-g is missing")) {
        return Some(FlagsVerdict::default());
    }
    let lacks_target = is_mistargeted || text.contains("(target) is missing");
    Some(FlagsVerdict { optimized: Some(!lacks_level), targeted: Some(!lacks_target) })
}

fn cpu(machine: &Machine) -> Option<&'static Cpu> {
    let name = machine.microarchitecture.as_deref()?;
    if !name.eq_ignore_ascii_case("skylake") {
        return Cpu::find(name);
    }
    // MAQAO has one name for Skylake with AVX-512 and without.
    let model = machine.cpu.as_deref()?;
    let is_server = ["Platinum", "Gold", "Silver", "Bronze"].iter().any(|grade| model.contains(grade));
    Cpu::find(if is_server { "skylake-avx512" } else { "skylake" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_are_no_one_function_are_marked() {
        let unresolved = ["unknown_function", "Unknown functions", "unknown_kernel_region"];
        assert_eq!(unresolved.map(function_kind), [FunctionKind::Unresolved; 3]);
        assert_eq!(["malloc@plt", ".plt.sec@start", "@plt_start@"].map(function_kind), [FunctionKind::Stub; 3]);
        assert_eq!(["unknown_function_count", "split"].map(function_kind), [FunctionKind::Ordinary; 2]);
    }

    #[test]
    fn a_list_of_missing_options_is_a_verdict() {
        let verdict = |text| flags_verdict(text).map(|verdict| (verdict.optimized, verdict.targeted));
        let (yes, no) = (Some(true), Some(false));
        assert_eq!(verdict("bt:  -march=(target) is missing. -funroll-loops is missing. "), Some((yes, no)));
        assert_eq!(verdict("binary:  -O2, -O3 or -Ofast is missing. -funroll-loops is missing. "), Some((no, yes)));
        assert_eq!(verdict("-g is missing, it is needed. -O2, -O3 or -Ofast is missing."), Some((None, None)));
        assert_eq!(verdict("GNU C17 12.2.0 -O3"), None);
    }

    #[test]
    fn the_model_name_tells_one_skylake_from_the_other() {
        let target = |name: &str, model: Option<&str>| {
            let (microarchitecture, model) = (Some(name.into()), model.map(Into::into));
            cpu(&Machine { microarchitecture, cpu: model, ..Machine::default() }).map(|cpu| cpu.name)
        };
        assert_eq!(target("ZEN_V4", None), Some("znver4"));
        assert_eq!(target("SKYLAKE", Some("Intel(R) Xeon(R) Gold 6140")), Some("skylake-avx512"));
        assert_eq!(target("SKYLAKE", Some("Intel(R) Core(TM) i7-6600U")), Some("skylake"));
        assert_eq!([target("SKYLAKE", None), target("KNIGHTS_MILL", None)], [None, None]);
    }

    #[test]
    fn the_program_and_its_launcher_are_no_arguments() {
        for command in ["<executable>  300 500 ", "./measure_O3 300 500", "numactl -l <binary> 300 500"] {
            assert_eq!(arguments_hash(command), ArgumentsHash::of(["300", "500"]), "{command}");
        }
    }
}
