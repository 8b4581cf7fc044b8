//! The flags and settings that may carry out each kind of fix.

use super::recipe::{FAST_MATH, Tweak, distinct};
use crate::advice::FixKind;
use crate::advice::flags::Action;
use crate::profile::Language;
use crate::profile::toolchain::{Compiler, Toolchain};

/// For this compiler, and beyond what the build has. The narrowest change comes first.
pub(super) fn for_fix(kind: FixKind, toolchain: Toolchain) -> Vec<Tweak> {
    let family = toolchain.compiler.map(Compiler::kin).filter(|_| toolchain.language != Some(Language::Rust));
    let is_gcc = family == Some(Compiler::Gcc);
    let is_exact = (is_gcc || family == Some(Compiler::Clang)) && !toolchain.enabled.has(FAST_MATH);
    let advised = |action| advised(action, toolchain);
    let tweaks = match kind {
        FixKind::Flags => vec![target(toolchain), advised(Action::Wide)],
        FixKind::Vectorize => vec![target(toolchain), is_exact.then(fast_math)],
        FixKind::NoErrno => vec![advised(Action::NoMathErrno)],
        FixKind::Reciprocal => vec![advised(Action::Reciprocal), is_exact.then(fast_math)],
        FixKind::SimdReduction => vec![is_exact.then(reassociation), is_exact.then(fast_math)],
        FixKind::CheaperMath => {
            let vector_math = advised(Action::VectorMath).filter(|tweak| tweak.flags != [FAST_MATH]);
            let library = vector_math.iter().flat_map(|tweak| &tweak.flags).filter(|flag| !flag.contains("errno"));
            let both = adding(fast_math().flags.into_iter().chain(library.cloned()), FAST_MATH_ASSUMES, true);
            vec![vector_math, is_exact.then_some(both)]
        }
        FixKind::Select => vec![(is_gcc && is_exact).then(|| adding(["-fno-trapping-math"], NO_TRAPS, false))],
        FixKind::NoAlias => vec![is_gcc.then(|| adding(["--param=vect-max-version-for-alias-checks=100"], "", false))],
        FixKind::Inline => vec![advised(Action::Inline), is_gcc.then(|| adding(["-finline-limit=1000"], "", false))],
        FixKind::UnitStride => vec![advised(Action::UnitStride)],
        FixKind::StreamingStores => vec![advised(Action::StreamingStores)],
        FixKind::Unroll => vec![is_gcc.then(|| adding(["-funroll-loops"], "", false))],
        FixKind::ReuseMemory if is_gcc && toolchain.language == Some(Language::Fortran) => {
            vec![Some(adding(["-fstack-arrays"], "Automatic and temporary arrays must fit on the stack.", false))]
        }
        _ => Vec::new(),
    };
    tweaks.into_iter().flatten().map(|tweak| Tweak { fixes: vec![kind], ..tweak }).collect()
}

/// Those that the user has not set already. `has_threads` is true of one process with several threads.
pub(super) fn settings_for_fix(kind: FixKind, has_threads: bool) -> Vec<Tweak> {
    let keep_memory =
        [("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=4000000000:glibc.malloc.mmap_threshold=4000000000")];
    let keeps = "The process keeps up to 4 GB that it has freed.";
    let choices: Vec<(&[(&str, &str)], &str)> = match kind {
        FixKind::PinThreads if has_threads => {
            vec![(&[("OMP_PROC_BIND", "spread"), ("OMP_PLACES", "cores")], "No other job may use the same cores.")]
        }
        FixKind::ReuseMemory => vec![(&keep_memory, keeps)],
        FixKind::Allocator => {
            vec![
                (&keep_memory, keeps),
                (&[("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")], "Huge pages take more memory."),
            ]
        }
        _ => Vec::new(),
    };
    let unset = choices.into_iter().filter(|(all, _)| all.iter().all(|(name, _)| std::env::var_os(name).is_none()));
    let tweak = |(variables, assumes): (&[(&str, &str)], &str)| Tweak {
        title: format!("set `{}`", Vec::from_iter(variables.iter().map(|(name, it)| format!("{name}={it}"))).join(" ")),
        fixes: vec![kind],
        settings: variables.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        assumes: vec![assumes.into()],
        ..Tweak::default()
    };
    unset.map(tweak).collect()
}

/// Full optimization for this machine, which an older compiler may not know by its name.
pub(super) fn target(toolchain: Toolchain) -> Option<Tweak> {
    let is_intel = toolchain.compiler.map(Compiler::kin) == Some(Compiler::Intel);
    let tweak = advised(Action::Target, if is_intel { toolchain } else { Toolchain { cpu: None, ..toolchain } })?;
    let is_native = tweak.flags.iter().any(|flag| !flag.starts_with("-O"));
    let assumes = is_native.then(|| "The program must be built on the kind of processor that runs it.".into());
    // Only fused multiply-adds round differently on the new target, and Rust makes none by itself.
    let fuses = is_native && toolchain.language != Some(Language::Rust);
    let unfused = || Box::new(adding(tweak.flags.iter().map(String::as_str).chain([NO_FUSING]), "", false));
    let (fixes, assumes, exact) = (vec![FixKind::Flags], Vec::from_iter(assumes), fuses.then(unfused));
    Some(Tweak { fixes, assumes, changes_rounding: is_native, exact, ..tweak })
}

/// As the advice spells it, if that takes no change to the source.
fn advised(action: Action, toolchain: Toolchain) -> Option<Tweak> {
    let words = toolchain.spelling(action).filter(|spelling| spelling.directive.is_none())?.arguments();
    let flags = words.chunk_by(|option, _| option == "-C").map(|flag| flag.join(" "));
    let caveat = toolchain.caveat(action).unwrap_or_default().with_backticks();
    let changes_rounding = matches!(action, Action::Reciprocal | Action::VectorMath);
    Some(adding(flags, &caveat, changes_rounding)).filter(|tweak| !tweak.flags.is_empty())
}

const NO_FUSING: &str = "-ffp-contract=off";
const NO_TRAPS: &str = "The program must not test or trap floating-point exceptions.";
const FAST_MATH_ASSUMES: &str = "With `-ffast-math`, no value may be NaN or infinite, tiny values become 0, and \
    arithmetic is reordered in the whole program, which defeats compensated sums.";

fn fast_math() -> Tweak {
    adding([FAST_MATH], FAST_MATH_ASSUMES, true)
}

fn reassociation() -> Tweak {
    let assumes = "Arithmetic is reordered in the whole program, which defeats compensated sums.";
    adding(["-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"], assumes, true)
}

fn adding(flags: impl IntoIterator<Item = impl Into<String>>, assumes: &str, changes_rounding: bool) -> Tweak {
    let flags = distinct(flags.into_iter().map(Into::<String>::into));
    let assumes = Vec::from_iter((!assumes.is_empty()).then(|| assumes.into()));
    Tweak { title: format!("add `{}`", flags.join(" ")), flags, assumes, changes_rounding, ..Tweak::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::toolchain::{Cpu, Enabled};

    fn titles(kind: FixKind, compiler: Compiler, language: Language, flags: &str) -> Vec<String> {
        let cpu = Cpu::find("zen4");
        let enabled = Enabled::of(flags, cpu);
        let toolchain =
            Toolchain { compiler: Some(compiler), language: Some(language), cpu, enabled, architecture: None };
        for_fix(kind, toolchain).into_iter().map(|tweak| tweak.title.replace('`', "")).collect()
    }

    #[test]
    fn flags_suit_the_compiler_and_leave_out_what_the_build_has() {
        let of_gcc = |kind, flags| titles(kind, Compiler::Gcc, Language::C, flags);
        assert_eq!(of_gcc(FixKind::Flags, "-O2"), ["add -O3 -march=native", "add -mprefer-vector-width=512"]);
        assert_eq!(of_gcc(FixKind::Reciprocal, "-O3"), ["add -freciprocal-math", "add -ffast-math"]);
        assert_eq!(of_gcc(FixKind::CheaperMath, "-O3"), ["add -ffast-math"]);
        assert!(of_gcc(FixKind::Reciprocal, "-Ofast").is_empty());
        let of_clang = titles(FixKind::CheaperMath, Compiler::Clang, Language::C, "-O3");
        assert_eq!(of_clang, ["add -fno-math-errno -fveclib=libmvec", "add -ffast-math -fveclib=libmvec"]);
        let of_rust = titles(FixKind::Vectorize, Compiler::Clang, Language::Rust, "");
        assert_eq!(of_rust, ["add -C opt-level=3 -C target-cpu=native"]);
    }
}
