//! Each action in each compiler's flags and directives.

use super::Action;
use crate::profile::Language;
use crate::profile::toolchain::Compiler::{Aocc, Arm, Clang, Gcc, Intel, IntelClassic};
use crate::profile::toolchain::{Architecture, Compiler, Cpu, Toolchain};
use crate::text;
use crate::text::{Text, code};

/// A template of [`Text`], with what fills its placeholders.
#[derive(PartialEq, Clone, Copy)]
struct Spelling {
    words: &'static str,
    /// A flag in two parts: `-O3 -march=` and `znver4`.
    flag: Option<[&'static str; 2]>,
    /// The compiler's first release that takes it.
    since: Option<&'static str>,
}

impl Toolchain {
    /// A phrase that can follow "use" or "try": the flag or directive, or each family's when the compiler is unknown.
    ///
    /// `None` where there is no such thing, as with wider vectors on Arm.
    pub fn spell(&self, action: Action) -> Option<Text> {
        let spelling = || self.by_family(action);
        match (action, self.language) {
            (_, Some(Language::Rust)) => rust(action).map(|words| Text::Template(words, Vec::new())),
            // icc knows the keyword in both languages, but only on request.
            (Action::NoAlias, Some(Language::C | Language::Cpp) | None) if self.compiler == Some(IntelClassic) => {
                Some(text!("`restrict` with `-restrict`, or {}", spelling()?))
            }
            (Action::NoAlias, Some(Language::Cpp)) => Some(text!("`__restrict__` or {}", spelling()?)),
            (Action::NoAlias, Some(Language::C) | None) => Some(text!("`restrict` or {}", spelling()?)),
            _ => spelling(),
        }
    }

    fn by_family(&self, action: Action) -> Option<Text> {
        if let Some(compiler) = self.compiler {
            let spelling = self.spelling(action, compiler)?;
            let since = spelling.since.map(|release| text!(" ({} {} or later)", compiler.name(), release));
            return Some(text!("{}{}", spelling.text(), since));
        }
        let families: &[Compiler] = if self.is_arm() { &[Gcc, Clang] } else { &[Gcc, Clang, Intel] };
        let mut groups: Vec<(Spelling, Vec<Text>)> = Vec::new();
        let mut is_universal = true;
        for &family in families {
            let spelling = self.spelling(action, family);
            is_universal &= spelling.is_some_and(|spelling| spelling.since.is_none());
            let Some(spelling) = spelling else { continue };
            let label =
                spelling.since.map_or(family.name().into(), |since| text!("{} {} or later", family.name(), since));
            match groups.iter_mut().find(|(other, _)| (other.words, other.flag) == (spelling.words, spelling.flag)) {
                Some((_, labels)) => labels.push(label),
                None => groups.push((spelling, vec![label])),
            }
        }
        match groups.as_slice() {
            [] => None,
            [(spelling, _)] if is_universal => Some(spelling.text()),
            _ => {
                let labelled =
                    |(spelling, labels): (Spelling, _)| text!("{} ({})", spelling.text(), Text::join(labels, ", "));
                let has_choices = groups.iter().any(|(spelling, _)| spelling.words.contains(" or "));
                Some(Text::join(groups.into_iter().map(labelled), if has_choices { "; or " } else { " or " }))
            }
        }
    }

    fn is_arm(&self) -> bool {
        self.architecture == Some(Architecture::Arm)
    }

    fn spelling(&self, action: Action, compiler: Compiler) -> Option<Spelling> {
        let words = match (action, self.language) {
            (Action::Target, _) => return Some(self.target(compiler)),
            (Action::Wide, _) => self.wide(compiler),
            (Action::VectorMath, _) => return self.vector_math(compiler),
            (_, Some(Language::Fortran)) => fortran(action, compiler).or_else(|| flag(action, compiler)),
            _ => c(action, compiler).or_else(|| flag(action, compiler)),
        };
        words.map(Spelling::plain)
    }

    fn target(&self, compiler: Compiler) -> Spelling {
        let option = if self.is_arm() { "-O3 -mcpu=" } else { "-O3 -march=" };
        let named = |flag, since| Spelling { words: "{}", flag: Some(flag), since };
        match (compiler, self.cpu) {
            (Intel | IntelClassic, Some(Cpu { intel_flag: Some(flag), .. })) => named(["-O3 ", flag], None),
            (Intel | IntelClassic, _) => Spelling::plain("`-O3 -xHost`"),
            (Gcc, Some(cpu)) => named([option, cpu.name], cpu.gcc_since),
            (Clang, Some(cpu)) => named([option, cpu.name], cpu.clang_since),
            (Aocc | Arm, Some(cpu)) => named([option, cpu.name], None),
            (_, None) => named([option, "native"], None),
        }
    }

    fn wide(&self, compiler: Compiler) -> Option<&'static str> {
        match (compiler.kin(), self.cpu.map(|cpu| cpu.vector_bits)) {
            _ if self.is_arm() => None,
            // Flang warns that it ignores the option.
            (Clang, _) if self.language == Some(Language::Fortran) => None,
            (Intel, Some(512)) => Some("`-qopt-zmm-usage=high`"),
            (Intel, Some(_)) => None,
            (Intel, None) => Some("`-qopt-zmm-usage=high` with AVX-512"),
            (_, Some(512)) => Some("`-mprefer-vector-width=512`"),
            (_, Some(_)) => Some("`-mprefer-vector-width=256`"),
            (_, None) => Some("`-mprefer-vector-width=512` with AVX-512"),
        }
    }

    fn vector_math(&self, compiler: Compiler) -> Option<Spelling> {
        let is_fortran = self.language == Some(Language::Fortran);
        let words = match compiler {
            Gcc if self.is_arm() => "`-ffast-math` with glibc 2.38 or later",
            Gcc => "`-ffast-math` with glibc's libmvec",
            Clang if is_fortran => return None,
            Clang if self.is_arm() => "`-fno-math-errno -fveclib=ArmPL -lamath`",
            Clang => "`-fno-math-errno -fveclib=libmvec`",
            Aocc => "`-ffast-math -fveclib=AMDLIBM -lamdlibm -lm`",
            Arm if is_fortran => "`-fveclib=ArmPL`, the default in Arm Toolchain for Linux",
            Arm => "`-fsimdmath` (Arm Compiler for Linux) or the default `-fveclib=ArmPL` (Arm Toolchain for Linux)",
            Intel | IntelClassic => "SVML, which `-fimf-use-svml=true` enforces",
        };
        let since = (compiler == Clang && self.is_arm()).then_some("17");
        Some(Spelling { since, ..Spelling::plain(words) })
    }
}

impl Spelling {
    fn plain(words: &'static str) -> Self {
        Self { words, flag: None, since: None }
    }

    fn text(self) -> Text {
        Text::Template(self.words, self.flag.iter().map(|parts| code(parts.concat())).collect())
    }
}

/// Options that every language of a compiler takes.
fn flag(action: Action, compiler: Compiler) -> Option<&'static str> {
    Some(match (action, compiler.kin()) {
        (Action::Why, Gcc) => "`-fopt-info-vec-missed`",
        (Action::Why, Clang) => "`-Rpass-missed=loop-vectorize -Rpass-analysis=loop-vectorize`",
        (Action::Why, Intel) => "`-qopt-report=3`",
        (Action::WhyInFull, Gcc) => "`-fopt-info-vec-missed-internals`",
        (Action::WhyInFull, Clang) => "`-Rpass-analysis=loop-vectorize`",
        (Action::WhyInFull, Intel) if compiler == IntelClassic => "`-qopt-report=5`",
        (Action::Inline, Gcc | Clang) => "`-flto`",
        (Action::Inline, Intel) => "`-ipo`",
        (Action::Reciprocal, Gcc | Clang) => "`-freciprocal-math`",
        (Action::UnitStride, Gcc) => "`-fversion-loops-for-strides`, which `-O3` includes",
        (Action::StreamingStores, Intel) => "`-qopt-streaming-stores=always`",
        (Action::DebugInfo, _) => "`-g`",
        _ => return None,
    })
}

fn c(action: Action, compiler: Compiler) -> Option<&'static str> {
    Some(match (action, compiler.kin()) {
        (Action::NoAlias, Gcc) => "`#pragma GCC ivdep`",
        // Arm's manual has `assume_safety`; AMD's and Clang's lack it.
        (Action::NoAlias, Clang) if compiler == Aocc => "`#pragma omp simd` with `-fopenmp-simd`",
        (Action::NoAlias, Clang) => "`#pragma clang loop vectorize(assume_safety)`",
        (Action::NoAlias, Intel) => "`#pragma ivdep`",
        (Action::Simd, Intel) => "`#pragma omp simd` with `-qopenmp-simd`",
        (Action::Simd, _) => "`#pragma omp simd` with `-fopenmp-simd`",
        (Action::Reorder, Intel) => {
            "`#pragma omp simd reduction(+:sum)` with `-qopenmp-simd`, or the default `-fp-model=fast`"
        }
        (Action::Reorder, _) => "`#pragma omp simd reduction(+:sum)` with `-fopenmp-simd`, or `-ffast-math`",
        (Action::DeclareSimd, Gcc) => "`#pragma omp declare simd` with `-fopenmp-simd`",
        (Action::DeclareSimd, Intel) => "`#pragma omp declare simd` with `-qopenmp-simd`",
        (Action::NoMathErrno, _) => "`-fno-math-errno`",
        (Action::MaskTail, Clang) => "`#pragma clang loop vectorize_predicate(enable)`",
        (Action::MaskTail, Intel) => "`#pragma vector vecremainder`",
        (Action::StreamingStores, Clang) if compiler == Aocc => {
            "`-fnt-store`, or the experimental `-fnt-store=aggressive` if the trip count is known only at run time"
        }
        (Action::Unroll, Gcc) => "`#pragma GCC unroll 4`",
        (Action::Unroll, Intel) if compiler == IntelClassic => "`#pragma unroll(4)` with `-O3`",
        (Action::Unroll, _) => "`#pragma unroll(4)`",
        (Action::Parallel, _) => "`#pragma omp parallel for`",
        (Action::DynamicSchedule, _) => "`#pragma omp parallel for schedule(dynamic, 64)`",
        (Action::DebugInfo, Clang) => "`-g -grecord-command-line`",
        (Action::DebugInfo, Intel) => "`-g -grecord-gcc-switches`",
        _ => return None,
    })
}

fn fortran(action: Action, compiler: Compiler) -> Option<&'static str> {
    Some(match (action, compiler) {
        (Action::NoAlias, Gcc) => "`!GCC$ ivdep`",
        (Action::NoAlias, Intel | IntelClassic | Arm) => "`!DIR$ IVDEP`",
        (Action::Simd, Gcc) => "`!$omp simd` with `-fopenmp-simd`",
        (Action::Simd, Intel | IntelClassic) => "`!$omp simd` with `-qopenmp-simd`",
        (Action::Simd, _) => "`!$omp simd` with `-fopenmp`",
        (Action::Reorder, Gcc) => "`!$omp simd reduction(+:total)` with `-fopenmp-simd`, or `-ffast-math`",
        (Action::Reorder, Intel | IntelClassic) => "`!$omp simd reduction(+:total)` or the default `-fp-model=fast`",
        (Action::Reorder, _) => "`-ffast-math`",
        (Action::DeclareSimd, Gcc) => "`!$omp declare simd` with `-fopenmp-simd`",
        (Action::DeclareSimd, Intel | IntelClassic) => "`!$omp declare simd(name)`",
        (Action::MaskTail, Intel | IntelClassic) => "`!DIR$ VECTOR VECREMAINDER`",
        (Action::UnitStride, _) => "the `contiguous` attribute",
        (Action::Unroll, Gcc) => "`!GCC$ unroll 4`",
        (Action::Unroll, Intel | IntelClassic | Aocc) => "`!DIR$ UNROLL(4)`",
        // Without a count, since LLVM's Flang, which newer releases are, ignores `UNROLL(4)`.
        (Action::Unroll, Arm) => "`!DIR$ UNROLL` if the trip count is a constant",
        (Action::Parallel, _) => "`!$omp parallel do`",
        (Action::DynamicSchedule, _) => "`!$omp parallel do schedule(dynamic, 64)`",
        _ => return None,
    })
}

fn rust(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::Target => "`-C opt-level=3 -C target-cpu=native`",
        Action::Why => "`-C remark=loop-vectorize -C debuginfo=1`",
        Action::Inline => "`-C lto`",
        Action::DebugInfo => "`-C debuginfo=1`",
        _ => return None,
    })
}
