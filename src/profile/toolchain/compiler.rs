//! Compiler families, and the traces that they leave in a binary.

use super::folded;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Compiler {
    Gcc,
    Clang,
    /// AMD's, built on Clang.
    Aocc,
    /// Arm's, built on Clang.
    Arm,
    /// icx, icpx and ifx.
    Intel,
    /// icc, icpc and ifort.
    IntelClassic,
}

use Compiler::*;

/// What book.toml may call them.
const NAMES: [(Compiler, &[&str]); 6] = [
    (Gcc, &["gcc", "g++", "gfortran", "gnu"]),
    (Clang, &["clang", "clang++", "flang", "llvm"]),
    (Aocc, &["aocc", "amd"]),
    (Arm, &["armclang", "armclang++", "armflang", "acfl", "arm"]),
    (Intel, &["icx", "icpx", "ifx", "intel", "oneapi"]),
    (IntelClassic, &["icc", "icpc", "ifort", "intel-classic"]),
];

/// Parts of a recorded command line. The first that fits counts, since vendors' compilers mention Clang too.
const SIGNATURES: [(Compiler, &[&str]); 6] = [
    (Gcc, &["GNU C", "GNU Fortran", "GNU F77", "GNU GIMPLE"]),
    (Intel, &["oneAPI DPC++", "--intel ", "Intel(R) Fortran Compiler", "Intel(R) Fortran 2"]),
    (IntelClassic, &["Intel(R) 64 Compiler"]),
    (Aocc, &["AMD clang", "AMD flang", "AOCC", "/aocc"]),
    (Arm, &["Arm C/C++", "Arm F90", "Arm Toolchain", "armclang", "armflang"]),
    (Clang, &["clang", "flang", "Flang"]),
];

/// Older releases of MAQAO shorten a compiler to one of these and its version: `Intel 2021.4.0`.
const MAKERS: [(Compiler, &[&str]); 2] = [(Gcc, &["GNU "]), (IntelClassic, &["Intel "])];

/// What compilers add to the names of the functions that they make up.
const SYMBOL_MARKS: [(Compiler, &[&str]); 4] = [
    (Gcc, &["._omp_fn.", ".constprop.", ".isra.", ".lto_priv.", "_MOD_"]),
    (Intel, &[".extracted", ".DIR.OMP."]),
    (IntelClassic, &["_omp$parallel", "__par_region", "__par_loop"]),
    (Clang, &[".omp_outlined"]),
];

/// The runtime libraries that each links, the more telling ones first.
const RUNTIMES: [(Compiler, &[&str]); 5] = [
    (Intel, &["libsvml", "libimf", "libintlc", "libifcore"]),
    (Aocc, &["libalm.", "libamdlibm"]),
    (Arm, &["libamath", "libarmflang"]),
    (Gcc, &["libgomp", "libgfortran"]),
    (Clang, &["libomp."]),
];

impl Compiler {
    pub(crate) const ALL: [Self; 6] = [Gcc, Clang, Aocc, Arm, Intel, IntelClassic];

    /// The family of a name in book.toml, in any case and with any version after it: `gfortran-13`.
    pub(crate) fn named(name: &str) -> Result<Self> {
        let letters = folded(name.split(|c: char| c.is_ascii_digit()).next().unwrap_or(name));
        find(&NAMES, |known| folded(known) == letters).ok_or_else(|| {
            let known = NAMES.iter().flat_map(|(_, names)| names.iter().copied());
            Error::new(format!("unknown compiler `{name}`; the families are gcc, clang, aocc, armclang, icx and icc"))
                .suggest(&letters, known)
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Gcc => "GCC",
            Clang => "Clang",
            Aocc => "AOCC",
            Arm => "Arm Compiler",
            Intel => "Intel",
            IntelClassic => "Intel Classic",
        }
    }

    /// The family whose optimization remarks look the same.
    pub(crate) fn kin(self) -> Self {
        match self {
            Gcc => Gcc,
            Clang | Aocc | Arm => Clang,
            Intel | IntelClassic => Intel,
        }
    }

    pub(super) fn of_flags(flags: &str) -> Option<Self> {
        let is_numbered = |maker: &str| {
            flags
                .match_indices(maker)
                .any(|(at, _)| flags[at + maker.len()..].starts_with(|c: char| c.is_ascii_digit()))
        };
        find(&SIGNATURES, |signature| flags.contains(signature)).or_else(|| find(&MAKERS, is_numbered))
    }

    pub(super) fn of_symbol(name: &str) -> Option<Self> {
        find(&SYMBOL_MARKS, |mark| name.contains(mark))
    }

    pub(super) fn of_modules<'a>(modules: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        find(&RUNTIMES, |runtime| modules.clone().any(|module| module.starts_with(runtime)))
    }
}

fn find(table: &[(Compiler, &[&str])], fits: impl Fn(&str) -> bool) -> Option<Compiler> {
    table.iter().find(|(_, entries)| entries.iter().any(|entry| fits(entry))).map(|&(compiler, _)| compiler)
}
