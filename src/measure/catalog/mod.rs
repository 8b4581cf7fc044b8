//! What each bundled kernel is, what it stands for, and how to set it up for timing.
//!
//! An entry looks like this:
//!
//! ```text
//! const SPMV: Kernel = Kernel {
//!     name: "spmv",
//!     title: "Sparse matrix-vector product",
//!     computes: "y = Ax for the 27-point matrix.",
//!     version: 1,
//!     kind: Kind::Port(&[Origin::new("LLNL AMG", "csr_matvec.c", &[34..=418], &["hypre_CSRMatrixMatvec"])]),
//!     scale: Scale { dimensions: 3, memory: 600.0, working_set: 350.0, prepare_ns: 150.0, round_ns: 20.0 },
//!     variants: &[
//!         Variant::profiled("CSR, one accumulator a row.", sources!["amg/spmv.rs": row product]),
//!         Variant::advised("runs", &["smaller-data"], "Rows share their offsets.", sources!["amg/runs.rs"])
//!             .at(&[("csr_matvec.c", 256..=402)])
//!             .requires("Runs of 8 rows with the same offsets."),
//!     ],
//!     prepare: |edge, level| {
//!         Workload::on(Product::new(edge), |p| p.y.fill(0.0), |p| p.y.clone())
//!             .variant(PROFILED, Work { bytes, flops }, move |p| product(level, &p.a, &p.x, &mut p.y))
//!             .converted("runs", Work { bytes, flops }, |p| Runs::new(&p.a), move |p, runs| ...)
//!             .finish()
//!     },
//! };
//! ```

mod amg;
mod hydro;
mod patterns;
mod source;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub(crate) use super::workload::{Agreement, Work, Workload};
use crate::kernels::simd::Level;
use crate::support::error::{Error, Result};
pub(crate) use source::Source;

/// The name of every kernel's first variant.
pub(crate) const PROFILED: &str = "as-profiled";

/// Every bundled kernel.
pub fn all() -> impl Iterator<Item = &'static Kernel> {
    amg::KERNELS.iter().chain(hydro::KERNELS).chain(patterns::KERNELS)
}

/// The kernel of this name.
pub fn find(name: &str) -> Option<&'static Kernel> {
    all().find(|kernel| kernel.name == name)
}

/// The kernel that a user names.
pub(crate) fn named(name: &str) -> Result<&'static Kernel> {
    find(name).ok_or_else(|| {
        Error::new(format!("there is no kernel `{name}`; `loopbook bench --list` names them all"))
            .suggest(name, all().map(|kernel| kernel.name))
    })
}

/// A computation, written in several ways that give the same result.
#[derive(Debug)]
pub struct Kernel {
    /// Lower-case ASCII: it names the kernel on the command line and in its page's address.
    pub name: &'static str,
    pub(crate) title: &'static str,
    /// What one call computes, in plain text.
    pub(crate) computes: &'static str,
    /// Raised whenever older timings stop being comparable.
    pub version: u32,
    pub kind: Kind,
    pub(crate) scale: Scale,
    /// As profiled first, the most tuned last.
    pub variants: &'static [Variant],
    /// Builds the inputs at a size, which may be odd, and as small as [`Scale::least_accepted`].
    /// It runs in the rayon pool to be timed; the workload may later run in a smaller one.
    pub(crate) prepare: fn(usize, Level) -> Workload,
}

impl Kernel {
    /// Whether it is a pattern of the rule with this id.
    pub(crate) fn illustrates(&self, rule: &str) -> bool {
        matches!(self.kind, Kind::Pattern { rules, .. } if rules.contains(&rule))
    }

    /// Empty for all but ports.
    pub(crate) fn origins(&self) -> &'static [Origin] {
        if let Kind::Port(origins) = self.kind { origins } else { &[] }
    }

    /// Its claim on a budget where no report says how much it matters.
    /// A program's calls are long, and a pattern says little until it reaches its regime.
    pub(crate) fn usual_weight(&self) -> f64 {
        match self.kind {
            Kind::Port(_) => 1.0,
            Kind::Pattern { .. } => 2.0,
            Kind::Program(_) => 3.0,
        }
    }
}

/// How a kernel relates to a user's loops.
#[derive(Debug)]
pub enum Kind {
    /// The same computation as these source lines.
    Port(&'static [Origin]),
    /// A whole phase of a program, made of the ports with these names.
    Program(&'static [&'static str]),
    /// An illustration of the change that some rules advise.
    Pattern {
        rules: &'static [&'static str],
        regimes: &'static [Regime],
        /// The change is about threads and needs two or more. Other patterns run on one.
        threaded: bool,
    },
}

/// The lines of one upstream file that a port stands for.
#[derive(Debug)]
pub struct Origin {
    /// The upstream project, spelled alike in all its ports.
    pub(crate) program: &'static str,
    /// The file's name, without folders.
    pub(crate) file: &'static str,
    pub(crate) lines: &'static [RangeInclusive<u32>],
    /// The functions that hold those lines. A final `*` stands for any ending.
    pub(crate) functions: &'static [&'static str],
}

impl Origin {
    pub(crate) const fn new(
        program: &'static str,
        file: &'static str,
        lines: &'static [RangeInclusive<u32>],
        functions: &'static [&'static str],
    ) -> Self {
        Self { program, file, lines, functions }
    }
}

/// Where a working set lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Regime {
    /// At most half of the L2 cache.
    Cache,
    /// Between the two others.
    PartlyCached,
    /// At least four times the last cache.
    Memory,
}

/// What a kernel costs for each point, where a size `n` has `n^dimensions` points.
/// Times are rough, for one recent core; they only serve to fit a size to the budget.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// 1 when the size is a length, 2 or 3 when it is a grid's edge.
    pub dimensions: u32,
    /// Bytes held at the peak by the whole workload, with all its variants.
    pub memory: f64,
    /// Distinct bytes that one call of the as-profiled variant touches.
    pub working_set: f64,
    /// Nanoseconds to prepare the workload.
    pub prepare_ns: f64,
    /// Nanoseconds to restore and call every variant once.
    pub round_ns: f64,
}

impl Scale {
    /// The least size that can be asked for.
    pub(crate) fn least_accepted(&self) -> usize {
        if self.dimensions == 1 { 1000 } else { 10 }
    }

    /// The least size that a plan chooses.
    pub(crate) fn smallest(&self) -> usize {
        match self.dimensions {
            1 => 1001,
            2 => 21,
            _ => 11,
        }
    }

    pub(crate) fn points(&self, size: usize) -> f64 {
        (size as f64).powi(self.dimensions as i32)
    }
}

/// One way to write a kernel.
#[derive(Debug)]
pub struct Variant {
    pub name: &'static str,
    pub(crate) role: Role,
    /// For an advised variant, the ids of the fixes that its change amounts to.
    pub(crate) fixes: &'static [&'static str],
    /// The upstream files and lines of the loops that it makes that change in. Empty for all that the kernel has.
    pub(crate) lines: &'static [(&'static str, RangeInclusive<u32>)],
    /// What it changes, in plain text; for the first variant, how upstream does it.
    pub(crate) changes: &'static str,
    /// What must hold for the change to apply or to pay.
    pub(crate) requires: Option<&'static str>,
    pub(crate) sources: &'static [Source],
}

/// Why a variant is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Upstream's layout, loops and partition.
    Profiled,
    /// One change to the profiled code, as a rule advises it and shows it in its example.
    /// It times the advice on a loop only if its [`Variant::fixes`] and [`Variant::lines`] fit that loop.
    Advised,
    /// A further step: several changes at once, or one that no rule's example shows.
    Tuned,
}

impl Variant {
    pub(crate) const fn profiled(changes: &'static str, sources: &'static [Source]) -> Self {
        Self { name: PROFILED, role: Role::Profiled, fixes: &[], lines: &[], changes, requires: None, sources }
    }

    pub(crate) const fn advised(
        name: &'static str,
        fixes: &'static [&'static str],
        changes: &'static str,
        sources: &'static [Source],
    ) -> Self {
        Self { name, role: Role::Advised, fixes, lines: &[], changes, requires: None, sources }
    }

    pub(crate) const fn tuned(name: &'static str, changes: &'static str, sources: &'static [Source]) -> Self {
        Self { name, role: Role::Tuned, fixes: &[], lines: &[], changes, requires: None, sources }
    }

    pub(crate) const fn at(self, lines: &'static [(&'static str, RangeInclusive<u32>)]) -> Self {
        Self { lines, ..self }
    }

    pub(crate) const fn requires(self, condition: &'static str) -> Self {
        Self { requires: Some(condition), ..self }
    }
}

/// The code that a variant runs: files under `src/kernels`, each whole or only the named functions.
/// `sources!["amg/spmv.rs": row product, "amg/runs.rs"]`
macro_rules! sources {
    ($($path:literal $(: $($function:ident)+)?),+ $(,)?) => {
        &[$($crate::measure::catalog::Source {
            path: concat!("src/kernels/", $path),
            file: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/kernels/", $path)),
            functions: &[$($(stringify!($function)),+)?],
        }),+]
    };
}
pub(crate) use sources;
