//! Each action in each compiler's flags and directives.

use super::Action;
use super::spelling::{Spelling, directive, flags};
use crate::profile::Language;
use crate::profile::toolchain::Compiler::{self, Aocc, Arm, Clang, Gcc, Intel, IntelClassic};
use crate::profile::toolchain::{Architecture, Cpu, Toolchain};

impl Toolchain {
    /// `None` if the compiler is not known or has no such thing, or if the build has it already.
    pub(crate) fn spelling(&self, action: Action) -> Option<Spelling> {
        self.full_spelling(action)?.beyond(self.enabled)
    }

    fn full_spelling(&self, action: Action) -> Option<Spelling> {
        if self.language == Some(Language::Rust) {
            return rust(action);
        }
        let compiler = self.compiler?;
        match (action, self.language) {
            (Action::Target, _) => Some(self.target(compiler)),
            (Action::Wide, _) => self.wide(compiler),
            (Action::VectorMath, _) => self.vector_math(compiler),
            (_, Some(Language::Fortran)) => fortran(action, compiler).or_else(|| in_any_language(action, compiler)),
            _ => c(action, compiler).or_else(|| in_any_language(action, compiler)),
        }
    }

    pub(super) fn is_arm(&self) -> bool {
        self.architecture == Some(Architecture::Arm)
    }

    fn target(&self, compiler: Compiler) -> Spelling {
        let option = if self.is_arm() { "-mcpu=" } else { "-march=" };
        let optimized = |option, name| flags(format!("-O3 {option}{name}"));
        match (compiler, self.cpu) {
            (Intel | IntelClassic, Some(Cpu { intel_flag: Some(flag), .. })) => optimized(*flag, ""),
            (Intel | IntelClassic, _) => optimized("-x", "Host"),
            (Gcc, Some(cpu)) => optimized(option, cpu.name).since(cpu.gcc_since),
            (Clang, Some(cpu)) => optimized(option, cpu.name).since(cpu.clang_since),
            (Aocc | Arm, Some(cpu)) => optimized(option, cpu.name),
            (_, None) => optimized(option, "native"),
        }
    }

    fn wide(&self, compiler: Compiler) -> Option<Spelling> {
        let spelling = match (compiler.kin(), self.cpu.map_or(512, |cpu| cpu.vector_bits)) {
            _ if self.is_arm() => return None,
            // Flang warns that it ignores the option.
            (Clang, _) if self.language == Some(Language::Fortran) => return None,
            (Intel, 512) => flags("-qopt-zmm-usage=high"),
            (Intel, _) => return None,
            (_, 512) => flags("-mprefer-vector-width=512"),
            _ => flags("-mprefer-vector-width=256"),
        };
        Some(if self.cpu.is_some() { spelling } else { spelling.worded("{} with AVX-512") })
    }

    fn vector_math(&self, compiler: Compiler) -> Option<Spelling> {
        let is_fortran = self.language == Some(Language::Fortran);
        Some(match compiler {
            Gcc if self.is_arm() => flags("-ffast-math").worded("{} with glibc 2.38 or later"),
            Gcc => flags("-ffast-math").worded("{} with glibc's libmvec"),
            Clang if is_fortran => return None,
            Clang if self.is_arm() => flags("-fno-math-errno -fveclib=ArmPL -lamath").since(Some("17")),
            Clang => flags("-fno-math-errno -fveclib=libmvec"),
            Aocc => flags("-ffast-math -fveclib=AMDLIBM -lamdlibm -lm"),
            Arm if is_fortran => flags("-fveclib=ArmPL").worded("{}, the default in Arm Toolchain for Linux"),
            Arm => flags("-fsimdmath")
                .or("-fveclib=ArmPL", "{} (Arm Compiler for Linux) or the default {} (Arm Toolchain for Linux)"),
            Intel | IntelClassic => flags("-fimf-use-svml=true").worded("SVML, which {} enforces"),
        })
    }
}

fn in_any_language(action: Action, compiler: Compiler) -> Option<Spelling> {
    Some(match (action, compiler.kin()) {
        (Action::Why, Gcc) => flags("-fopt-info-vec-missed"),
        (Action::Why, Clang) => flags("-Rpass-missed=loop-vectorize -Rpass-analysis=loop-vectorize"),
        (Action::Why, Intel) => flags("-qopt-report=3"),
        (Action::WhyInFull, Gcc) => flags("-fopt-info-vec-missed-internals"),
        (Action::WhyInFull, Clang) => flags("-Rpass-analysis=loop-vectorize"),
        (Action::WhyInFull, Intel) if compiler == IntelClassic => flags("-qopt-report=5"),
        (Action::Inline, Gcc | Clang) => flags("-flto"),
        (Action::Inline, Intel) => flags("-ipo"),
        (Action::Reciprocal, Gcc | Clang) => flags("-freciprocal-math"),
        (Action::UnitStride, Gcc) => flags("-fversion-loops-for-strides").worded("{}, which `-O3` includes"),
        (Action::StreamingStores, Intel) => flags("-qopt-streaming-stores=always"),
        (Action::DebugInfo, _) => flags("-g"),
        _ => return None,
    })
}

/// The flag that turns on OpenMP's SIMD directives without its threads.
fn openmp_simd(compiler: Compiler) -> &'static str {
    if compiler.kin() == Intel { "-qopenmp-simd" } else { "-fopenmp-simd" }
}

fn c(action: Action, compiler: Compiler) -> Option<Spelling> {
    let simd = |line| directive(line).with(openmp_simd(compiler));
    let simd_sum = || simd("#pragma omp simd reduction(+:sum)");
    Some(match (action, compiler.kin()) {
        (Action::NoAlias, Gcc) => directive("#pragma GCC ivdep"),
        // Arm's manual has `assume_safety`; AMD's and Clang's lack it.
        (Action::NoAlias, Clang) if compiler == Aocc => c(Action::Simd, compiler)?,
        (Action::NoAlias, Clang) => directive("#pragma clang loop vectorize(assume_safety)"),
        (Action::NoAlias, Intel) => directive("#pragma ivdep"),
        (Action::Simd, _) => simd("#pragma omp simd"),
        (Action::Reorder, Intel) => simd_sum().or("-fp-model=fast", "{} with {}, or the default {}"),
        (Action::Reorder, _) => simd_sum().or("-ffast-math", "{} with {}, or {}"),
        (Action::DeclareSimd, Gcc | Intel) => simd("#pragma omp declare simd"),
        (Action::NoMathErrno, _) => flags("-fno-math-errno"),
        (Action::MaskTail, Clang) => directive("#pragma clang loop vectorize_predicate(enable)"),
        (Action::MaskTail, Intel) => directive("#pragma vector vecremainder"),
        (Action::StreamingStores, Clang) if compiler == Aocc => flags("-fnt-store")
            .or("-fnt-store=aggressive", "{}, or the experimental {} if the trip count is known only at run time"),
        (Action::Unroll, Gcc) => directive("#pragma GCC unroll 4"),
        (Action::Unroll, Intel) if compiler == IntelClassic => directive("#pragma unroll(4)").with("-O3"),
        (Action::Unroll, _) => directive("#pragma unroll(4)"),
        (Action::Parallel, _) => directive("#pragma omp parallel for"),
        (Action::DynamicSchedule, _) => directive("#pragma omp parallel for schedule(dynamic, 16)"),
        (Action::DebugInfo, Clang) => flags("-g -grecord-command-line"),
        (Action::DebugInfo, Intel) => flags("-g -grecord-gcc-switches"),
        _ => return None,
    })
}

fn fortran(action: Action, compiler: Compiler) -> Option<Spelling> {
    let simd_sum = || directive("!$omp simd reduction(+:total)");
    Some(match (action, compiler) {
        (Action::NoAlias, Gcc) => directive("!GCC$ ivdep"),
        (Action::NoAlias, Intel | IntelClassic | Arm) => directive("!DIR$ IVDEP"),
        (Action::Simd, Gcc | Intel | IntelClassic) => directive("!$omp simd").with(openmp_simd(compiler)),
        (Action::Simd, _) => directive("!$omp simd").with("-fopenmp"),
        (Action::Reorder, Gcc) => simd_sum().with(openmp_simd(compiler)).or("-ffast-math", "{} with {}, or {}"),
        (Action::Reorder, Intel | IntelClassic) => simd_sum().or("-fp-model=fast", "{} or the default {}"),
        (Action::Reorder, _) => flags("-ffast-math"),
        (Action::DeclareSimd, Gcc) => directive("!$omp declare simd").with(openmp_simd(compiler)),
        (Action::DeclareSimd, Intel | IntelClassic) => directive("!$omp declare simd(name)"),
        (Action::MaskTail, Intel | IntelClassic) => directive("!DIR$ VECTOR VECREMAINDER"),
        (Action::UnitStride, _) => Spelling::default().worded("the `contiguous` attribute"),
        (Action::Unroll, Gcc) => directive("!GCC$ unroll 4"),
        (Action::Unroll, Intel | IntelClassic | Aocc) => directive("!DIR$ UNROLL(4)"),
        // Without a count, since LLVM's Flang, which newer releases are, ignores `UNROLL(4)`.
        (Action::Unroll, Arm) => directive("!DIR$ UNROLL").worded("{} if the trip count is a constant"),
        (Action::Parallel, _) => directive("!$omp parallel do"),
        (Action::DynamicSchedule, _) => directive("!$omp parallel do schedule(dynamic, 16)"),
        _ => return None,
    })
}

fn rust(action: Action) -> Option<Spelling> {
    Some(flags(match action {
        Action::Target => "-C opt-level=3 -C target-cpu=native",
        Action::Why => "-C remark=loop-vectorize -C debuginfo=1",
        Action::Inline => "-C lto",
        Action::DebugInfo => "-C debuginfo=1",
        _ => return None,
    }))
}
