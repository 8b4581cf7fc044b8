mod accepted;

use super::Compiler::*;
use super::*;
use crate::model::{Function, FunctionId, Loop, LoopId, Machine, Place, Report, Run, Share, Timing};

fn toolchain(compiler: Option<Compiler>, language: Language, cpu: &str) -> Toolchain {
    let cpu = Cpu::find(cpu);
    Toolchain { compiler, language: Some(language), architecture: cpu.map(|cpu| cpu.architecture), cpu }
}

#[test]
fn actions_are_spelled_for_the_compiler_language_and_cpu() {
    use Language::*;
    for (compiler, language, cpu, action, expected) in [
        (Some(Gcc), C, "znver4", Action::Target, "-O3 -march=znver4 (GCC 12.3 or later)"),
        (Some(Arm), C, "graviton3", Action::Target, "-O3 -mcpu=neoverse-v1"),
        (Some(Intel), C, "zen3", Action::Target, "-O3 -march=core-avx2"),
        (None, C, "skx", Action::Target, "-O3 -march=skylake-avx512 (GCC, Clang) or -O3 -xSKYLAKE-AVX512 (Intel)"),
        (Some(Gcc), Fortran, "", Action::NoAlias, "!GCC$ ivdep"),
        (Some(Gcc), Cpp, "", Action::NoAlias, "__restrict__ or #pragma GCC ivdep"),
        (Some(Clang), C, "zen2", Action::Wide, "-mprefer-vector-width=256"),
        (None, C, "", Action::Inline, "-flto (GCC, Clang) or -ipo (Intel)"),
        (None, C, "grace", Action::Inline, "-flto"),
        (None, C, "", Action::StreamingStores, "-qopt-streaming-stores=always (Intel)"),
        (None, Rust, "", Action::Inline, "-C lto"),
    ] {
        assert_eq!(toolchain(compiler, language, cpu).spell(action).unwrap().to_string(), expected);
    }
}

#[test]
fn vendors_compilers_get_what_their_makers_document() {
    use Action::*;
    use Language::*;
    for (compiler, language, action, expected) in [
        (Intel, C, DebugInfo, "-g -grecord-gcc-switches"),
        (Intel, C, DeclareSimd, "#pragma omp declare simd with -qopenmp-simd"),
        (Intel, C, Reorder, "#pragma omp simd reduction(+:sum) with -qopenmp-simd, or the default -fp-model=fast"),
        (Intel, C, Unroll, "#pragma unroll(4)"),
        (Intel, C, VectorMath, "SVML, which -fimf-use-svml=true enforces"),
        (Intel, Fortran, DebugInfo, "-g"),
        (Intel, Fortran, DeclareSimd, "!$omp declare simd(name)"),
        (IntelClassic, C, DebugInfo, "-g -grecord-gcc-switches"),
        (IntelClassic, C, NoAlias, "restrict with -restrict, or #pragma ivdep"),
        (IntelClassic, Cpp, NoAlias, "restrict with -restrict, or #pragma ivdep"),
        (IntelClassic, C, Unroll, "#pragma unroll(4) with -O3"),
        (IntelClassic, Fortran, NoAlias, "!DIR$ IVDEP"),
        (IntelClassic, Fortran, WhyInFull, "-qopt-report=5"),
        (Aocc, C, NoAlias, "restrict or #pragma omp simd with -fopenmp-simd"),
        (Aocc, C, DebugInfo, "-g -grecord-command-line"),
        (Aocc, C, VectorMath, "-ffast-math -fveclib=AMDLIBM -lamdlibm -lm"),
        (
            Aocc,
            C,
            StreamingStores,
            "-fnt-store, or the experimental -fnt-store=aggressive if the trip count is known only at run time",
        ),
        (Aocc, Fortran, Unroll, "!DIR$ UNROLL(4)"),
        (
            Arm,
            C,
            VectorMath,
            "-fsimdmath (Arm Compiler for Linux) or the default -fveclib=ArmPL (Arm Toolchain for Linux)",
        ),
        (Arm, Fortran, VectorMath, "-fveclib=ArmPL, the default in Arm Toolchain for Linux"),
        (Arm, Fortran, NoAlias, "!DIR$ IVDEP"),
        (Arm, Fortran, Unroll, "!DIR$ UNROLL if the trip count is a constant"),
        (Gcc, C, DeclareSimd, "#pragma omp declare simd with -fopenmp-simd"),
        (Gcc, Fortran, DeclareSimd, "!$omp declare simd with -fopenmp-simd"),
    ] {
        assert_eq!(toolchain(Some(compiler), language, "").spell(action).unwrap().to_string(), expected);
    }
    for (compiler, language, action) in [(Intel, C, WhyInFull), (Aocc, Fortran, NoAlias), (Clang, C, StreamingStores)] {
        assert!(toolchain(Some(compiler), language, "").spell(action).is_none(), "{compiler:?} {action:?}");
    }
}

#[test]
fn only_intel_is_warned_that_debug_information_lowers_the_level() {
    for compiler in Compiler::ALL {
        let caveat = toolchain(Some(compiler), Language::C, "").caveat(Action::DebugInfo);
        assert_eq!(caveat.is_some(), compiler.kin() == Intel, "{compiler:?}");
    }
}

#[test]
fn names_that_gcc_backported_count_from_the_point_release() {
    let since = ["znver5", "neoverse-n2", "neoverse-v1", "neoverse-v2"].map(|name| Cpu::find(name).unwrap().gcc_since);
    assert_eq!(since, ["13.4", "10.3", "10.3", "12.3"].map(Some));
}

#[test]
fn arm_gets_no_x86_flag_and_no_caveat_for_one() {
    let arm = toolchain(None, Language::C, "neoverse-v1");
    assert!(arm.spell(Action::Wide).is_none() && arm.caveat(Action::Wide).is_none());
    for text in Action::ALL.into_iter().filter_map(|action| arm.spell(action)).map(|text| text.to_string()) {
        assert!(!["-march", "-q", "Intel", "AVX"].iter().any(|x86| text.contains(x86)), "{text}");
    }
}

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
        ("bt:  -march=(target) is missing. -funroll-loops is missing. ", yes, no),
        ("binary:  -O2, -O3 or -Ofast is missing. -funroll-loops is missing. ", no, yes),
        (
            "-g is missing, it is needed. -O2, -O3 or -Ofast is missing. -x(target) or -ax(target) is missing.",
            None,
            None,
        ),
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
    let cpu = |microarchitecture: Option<&str>, model: Option<&str>| {
        let mut report = report(&[("a", "app", Some("GNU C17 -march=haswell -O2"), 80.0)]);
        let (microarchitecture, cpu) = (microarchitecture.map(Into::into), model.map(Into::into));
        report.runs[0].machine = Machine { microarchitecture, cpu, ..Machine::default() };
        detect(&report).program().cpu.map(|cpu| cpu.name)
    };
    assert_eq!(cpu(Some("ZEN_V4"), None), Some("znver4"));
    assert_eq!(cpu(Some("SKYLAKE"), Some("Intel(R) Xeon(R) Gold 6140")), Some("skylake-avx512"));
    assert_eq!(cpu(Some("SKYLAKE"), Some("Intel(R) Core(TM) i7-6600U")), Some("skylake"));
    assert_eq!([cpu(Some("SKYLAKE"), None), cpu(Some("KNIGHTS_MILL"), None)], [None, None]);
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
