use super::Action;
use crate::profile::Language;
use crate::profile::toolchain::Compiler::{self, *};
use crate::profile::toolchain::{Cpu, Enabled, Toolchain};

fn toolchain(compiler: Option<Compiler>, language: Language, cpu: &str) -> Toolchain {
    let cpu = Cpu::find(cpu);
    Toolchain {
        compiler,
        language: Some(language),
        architecture: cpu.map(|cpu| cpu.architecture),
        cpu,
        ..Toolchain::default()
    }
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
fn what_the_build_has_already_is_left_out() {
    for (record, action, expected) in [
        ("-Ofast", Action::Reciprocal, None),
        ("-Ofast", Action::Reorder, None),
        ("-O2 -ffast-math", Action::VectorMath, None),
        ("-O3 -march=native", Action::Target, None),
        ("-Ofast", Action::Target, Some("-march=skylake-avx512")),
        ("-O0 -march=native", Action::Target, Some("-O3")),
        ("-O2 -fopenmp", Action::Simd, Some("#pragma omp simd")),
        ("-O2 -fopenmp", Action::Reorder, Some("#pragma omp simd reduction(+:sum), or -ffast-math")),
        ("-O3", Action::Reciprocal, Some("-freciprocal-math")),
    ] {
        let toolchain = toolchain(Some(Gcc), Language::C, "skx");
        let built = Toolchain { enabled: Enabled::of(record, toolchain.cpu), ..toolchain };
        assert_eq!(built.spell(action).map(|it| it.to_string()).as_deref(), expected, "{record}");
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
