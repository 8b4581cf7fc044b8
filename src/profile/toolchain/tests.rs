use super::Compiler::*;
use super::*;
use crate::profile::{Function, FunctionId, Loop, LoopId, Machine, Place, Report, Run, Share, Timing};

#[test]
fn names_in_book_toml_are_forgiving_and_mistakes_get_the_nearest() {
    assert_eq!(["GCC 13.2", "g++-12", "icpx", "ifort"].map(Compiler::named), [Gcc, Gcc, Intel, IntelClassic].map(Ok));
    assert_eq!(["Zen 4", "ZEN_V4", "Genoa"].map(|name| Cpu::named(name).unwrap().name), ["znver4"; 3]);
    assert_eq!(Compiler::named("clnag").unwrap_err().help.unwrap(), "the nearest is `clang`");
    assert_eq!(Cpu::named("neoverse-vv1").unwrap_err().help.unwrap(), "the nearest is `neoverse-v1`");
}

#[test]
fn recorded_flags_tell_the_level_and_the_target() {
    let (yes, no) = (Some(true), Some(false));
    for (record, optimized, targeted) in [
        ("GNU C17 12.2.0 -mtune=generic -march=x86-64 -g -O3", yes, no),
        ("GNU C17 12.2.0 -march=znver3 -O3 -O0", no, yes),
        ("GNU C17 12.2.0 -march=x86-64 -mavx2 -g", no, yes),
        ("GNU C17 11.2.0 -march=armv8-a -Ofast", yes, no),
        ("GNU C11 14.1.1 -march=tigerlake -mmmx -mavx512if...", None, yes),
        ("clang version 14.0.0 /usr/bin/clang -x c -g k.c", no, no),
        ("AMD clang version 16.0.3 (CLANG: AOCC_4.1.0) clang -c k.c", yes, no),
        ("AMD clang version 16.0.3 (CLANG: AOCC_4.1.0) clang -g -c k.c", yes, no),
        ("AMD clang version 16.0.3 (CLANG: AOCC_4.1.0) clang -O -c k.c", no, no),
        (" --intel -O k.c", yes, no),
        (" --intel -g3 k.c", None, no),
        (" --intel -x host -Ofast k.c", yes, yes),
        (" --intel -xCORE-AVX512 -g k.c", None, yes),
        ("F90 Flang - 1.5 2017-05-01 '+flang -c -g -O2'", yes, no),
        ("F90 Flang - 1.5 2017-05-01", None, None),
        ("clang based Intel(R) oneAPI DPC++/C++ Compiler 2022.1.0 (2022.1.0.20220316)", None, None),
    ] {
        let flags = Flags::parse(record);
        assert_eq!((flags.optimized, flags.targeted), (optimized, targeted), "{record}");
        assert_eq!(flags.are_recorded(), (optimized, targeted) != (None, None), "{record}");
    }
}

/// From each function's name, module, flags and coverage.
fn report(functions: &[(&str, &str, Option<&str>, f64)]) -> Report {
    let mut report = Report { runs: vec![Run::default()], ..Report::default() };
    for &(name, module, flags, coverage) in functions {
        let (module, flags) = (Some(module.into()), flags.map(Into::into));
        report.functions.push(Function { name: name.into(), module, flags, ..Function::default() });
        let inclusive = Share { coverage: Some(coverage), ..Share::default() };
        report.runs[0].functions.push(Some(Timing { inclusive, ..Timing::default() }));
    }
    report
}

fn detect(report: &Report) -> Toolchains {
    Toolchains::new(report, &report.runs[0])
}

#[test]
fn the_compiler_comes_from_book_toml_then_flags_then_names() {
    let mut mixed =
        report(&[("a", "app", Some("clang version 17 -O2"), 80.0), ("b", "libc", Some("GNU C11 -O2"), 9.0)]);
    assert_eq!(detect(&mixed).program().compiler, Some(Clang));
    assert_eq!(detect(&mixed).of(FunctionId(1)).compiler, Some(Gcc));
    mixed.stated.compiler = Some("aocc".into());
    assert_eq!(detect(&mixed).program().compiler, Some(Aocc));

    for (name, library, expected) in [
        ("relax._omp_fn.0", "libimf.so", Some(Gcc)),
        (".omp_outlined..30", "libomp.so", Some(Clang)),
        (".omp_outlined..30", "libamath.so", Some(Arm)),
        ("halo(int) [clone .extracted]", "libc.so.6", Some(Intel)),
        ("main", "libgomp.so.1", Some(Gcc)),
        ("main", "libc.so.6", None),
    ] {
        let report = report(&[(name, "app", None, 90.0), ("f", library, None, 1.0)]);
        assert_eq!(detect(&report).of(FunctionId(0)).compiler, expected, "{name} {library}");
    }
}

#[test]
fn the_cpu_is_the_one_that_ran() {
    let cpu = |microarchitecture: Option<&str>, target: Option<&str>| {
        let mut report = report(&[("a", "app", Some("GNU C17 -march=haswell -O2"), 80.0)]);
        let (microarchitecture, target) = (microarchitecture.map(Into::into), target.map(Into::into));
        report.runs[0].machine = Machine { microarchitecture, target, ..Machine::default() };
        detect(&report).program().cpu.map(|cpu| cpu.name)
    };
    assert_eq!([cpu(Some("Zen 4"), Some("znver4")), cpu(None, Some("znver4"))], [Some("znver4"); 2]);
    assert_eq!(cpu(Some("Knights Mill"), None), None);
    assert_eq!(cpu(None, None), Some("haswell"));
}

#[test]
fn a_loop_in_a_header_has_the_language_of_its_function() {
    let mut report = report(&[("grid::step(int)", "app", None, 80.0)]);
    let in_file = |file: &str| Loop { place: Some(Place { file: file.into(), first: 1, last: 2 }), ..Loop::default() };
    report.loops = vec![in_file("view.h")];
    report.link();
    assert_eq!(detect(&report).of(LoopId(0)).language, Some(Language::Cpp));
    report.loops.push(in_file("ft.F90"));
    assert_eq!(detect(&report).of(LoopId(1)).language, Some(Language::Fortran));
}

#[test]
fn a_banner_that_names_several_languages_does_not_make_a_function_fortran() {
    let language = |flags| detect(&report(&[("random", "app", Some(flags), 80.0)])).of(FunctionId(0)).language;
    assert_eq!(language("Arm C/C++/Fortran Compiler version 23.10 -O3"), None);
    assert_eq!(language("GNU Fortran2008 12.2.0 -O3"), Some(Language::Fortran));
}
