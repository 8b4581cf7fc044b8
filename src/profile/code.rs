//! Functions and loops: what is known of the code without running it.
//!
//! Recordings store these types and what they hold, so a field keeps the name that it is stored under.

use serde::{Deserialize, Serialize};

use super::facts::LoopFacts;
use super::{Analysis, CompilerRemark, FunctionId, Listing, LoopId, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Function {
    /// Unique in the report. Names are not: compilers number outlined regions per source file.
    pub key: String,
    /// Demangled. It ends in `...` where the report cut it, and in `#0x<address>` where that tells namesakes apart.
    pub name: String,
    pub module: Option<String>,
    pub kind: FunctionKind,
    /// It is the operating system's code, whatever the producer calls its module.
    pub in_kernel: bool,
    pub place: Option<Place>,
    /// The report has a row for it. If not, it is known through its loops alone and its figures are their sums.
    pub listed: bool,
    /// The compiler and its options, as recorded.
    pub flags: Option<String>,
    pub listing: Listing,
    /// Filled by `Report::link`.
    #[serde(skip)]
    pub loops: Vec<LoopId>,
}

impl Function {
    pub(crate) fn is_unresolved(&self) -> bool {
        self.kind == FunctionKind::Unresolved
    }

    pub(crate) fn is_stub(&self) -> bool {
        self.kind == FunctionKind::Stub
    }
}

/// What a function's row stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FunctionKind {
    #[default]
    Ordinary,
    /// All the code of its module that has no symbol.
    Unresolved,
    /// The linker's jumps into shared libraries.
    Stub,
}

/// One binary loop.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Loop {
    /// Unique in the report: `<module>:<id>`.
    pub key: String,
    /// Unique in its module, in the order of addresses, and different in every build.
    pub id: u32,
    pub module: Option<String>,
    pub function: FunctionId,
    /// `None` for an outermost loop, and where the input does not tell.
    pub parent: Option<LoopId>,
    pub level: Option<Level>,
    pub place: Option<Place>,
    /// Every range of lines that its instructions come from, when there are several.
    pub regions: Vec<Place>,
    /// The report's own columns, or ours if it has none.
    pub analysis: Analysis,
    /// Our reading of its machine code, with its address. Set by [`Self::read_as`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Box<LoopFacts>>,
    /// The columns of that reading, where `analysis` has another analyser's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_analysis: Option<Box<Analysis>>,
    pub listing: Listing,
    #[serde(skip)]
    pub compiler_remarks: Vec<CompilerRemark>,
    /// Strides that this report lacks, from the same source lines in another.
    #[serde(skip)]
    pub borrowed: Option<Box<BorrowedAnalysis>>,
    /// Filled by `Report::link`.
    #[serde(skip)]
    pub children: Vec<LoopId>,
    /// A position in `Report::source_loops`; filled by `Report::link`.
    #[serde(skip)]
    pub source_loop: usize,
}

impl Loop {
    pub(crate) fn has_inner_loops(&self) -> bool {
        !self.children.is_empty() || matches!(self.level, Some(Level::Outermost | Level::InBetween))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Single,
    Innermost,
    InBetween,
    Outermost,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Innermost => "innermost",
            Self::InBetween => "in between",
            Self::Outermost => "outermost",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    #[serde(rename = "c++", alias = "cpp")]
    Cpp,
    Fortran,
    Rust,
}

impl Language {
    pub(crate) fn of_file(file: &str) -> Option<Self> {
        let (_, extension) = file.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "C" => Some(Self::Cpp),
            "c" | "h" => Some(Self::C),
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "tcc" | "cu" => Some(Self::Cpp),
            "f" | "for" | "ftn" | "f77" | "f90" | "f95" | "f03" | "f08" => Some(Self::Fortran),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// What another report says of the same source lines.
#[derive(Debug, Clone, PartialEq)]
pub struct BorrowedAnalysis {
    pub report_name: String,
    pub source_id: u32,
    pub analysis: Analysis,
}
