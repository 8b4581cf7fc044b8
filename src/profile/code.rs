//! Functions and loops: what is known of the code without running it.

use serde::{Deserialize, Serialize};

use super::{CompilerRemark, FunctionId, LoopId, Place};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Function {
    /// Unique in the report. Names are not: compilers number outlined regions per source file.
    pub key: String,
    /// Demangled, and ending in `...` where the report cut it.
    pub name: String,
    pub module: Option<String>,
    pub place: Option<Place>,
    /// The report has a row for it. If not, it is known through its loops alone and its figures are their sums.
    pub listed: bool,
    /// The compiler and its options, as recorded.
    pub flags: Option<String>,
    pub listing: Listing,
    /// Filled by `Report::link`.
    pub loops: Vec<LoopId>,
}

impl Function {
    /// The row stands for all the code of its module that has no symbol.
    pub fn is_unresolved(&self) -> bool {
        let name = self.name.to_ascii_lowercase().replace('_', " ");
        matches!(name.as_str(), "unknown function" | "unknown functions" | "unknown kernel region")
    }

    /// The linker's jumps into shared libraries: `malloc@plt`, `.plt.sec@start`.
    pub fn is_stub(&self) -> bool {
        self.name.contains("@plt") || self.name.starts_with(".plt")
    }
}

/// One binary loop.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Loop {
    /// Unique in the report: `<module>:<id>`.
    pub key: String,
    /// MAQAO's id: unique in its module, and different in every build.
    pub id: u32,
    pub module: Option<String>,
    pub function: FunctionId,
    /// `None` for an outermost loop, and where the input does not tell.
    pub parent: Option<LoopId>,
    pub level: Option<Level>,
    pub place: Option<Place>,
    /// Every range of lines that its instructions come from, when there are several.
    pub regions: Vec<Place>,
    pub analysis: Analysis,
    pub listing: Listing,
    pub compiler_remarks: Vec<CompilerRemark>,
    /// Strides that this report lacks, from the same source lines in another.
    pub borrowed: Option<Box<BorrowedAnalysis>>,
    /// Filled by `Report::link`.
    pub children: Vec<LoopId>,
    /// A position in `Report::source_loops`; filled by `Report::link`.
    pub source_loop: usize,
}

impl Loop {
    pub fn has_inner_loops(&self) -> bool {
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
    pub fn name(self) -> &'static str {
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
    pub fn of_file(file: &str) -> Option<Self> {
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

/// What MAQAO's code analyser, CQA, reads from a loop's machine code. Costs are per iteration, with data in L1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Analysis {
    pub vectorization_ratio: Option<f64>,
    pub vector_length_use: Option<f64>,
    pub no_scalar_integer_speedup: Option<f64>,
    pub fp_vectorized_speedup: Option<f64>,
    pub fully_vectorized_speedup: Option<f64>,
    pub fp_only_speedup: Option<f64>,
    pub strides: Option<Strides>,
    pub array_access_efficiency: Option<f64>,
    pub paths: Option<f64>,
    pub cycles: Option<f64>,
    pub divider_cycles: Option<f64>,
    /// The longest chain of dependencies from one iteration to the next (`RecMII`).
    pub recurrence_cycles: Option<f64>,
    pub instructions: Option<f64>,
    pub calls: Option<f64>,
    pub flop: Option<f64>,
    pub bytes_loaded: Option<f64>,
    pub bytes_stored: Option<f64>,
    pub bottlenecks: Option<String>,
    /// Which version of its source loop CQA takes it for: `main`, `peel/tail`...
    pub version: Option<String>,
}

impl Analysis {
    /// FLOP per byte loaded or stored.
    pub fn intensity(&self) -> Option<f64> {
        let bytes = self.bytes_loaded? + self.bytes_stored?;
        (bytes > 0.0).then_some(self.flop? / bytes)
    }
}

/// Memory streams by how their address moves; averages over the loop's paths, so they can be fractions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Strides {
    pub constant: f64,
    pub unit: f64,
    pub fixed: f64,
    pub unknown: f64,
    pub indirect: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BorrowedAnalysis {
    /// The report's position in the book.
    pub report: usize,
    pub report_name: String,
    pub source: LoopId,
    pub source_id: u32,
    pub analysis: Analysis,
}

/// The text that a report holds about a function or a loop.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    pub source: Vec<SourceExcerpt>,
    pub assembly: Vec<Instruction>,
    /// MAQAO's own remarks, for one path only.
    pub remarks: Vec<Remark>,
    pub call_chains: Vec<CallChain>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceExcerpt {
    /// Spelled as in [`Place::file`].
    pub file: String,
    /// Line numbers with their text, in order, perhaps with gaps.
    pub lines: Vec<(u32, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    pub address: u64,
    /// The mnemonic, a space, the operands.
    pub text: String,
    /// The base name of its source file, where the report gives one.
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// Plain text, with line breaks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Remark {
    pub title: String,
    pub text: String,
    pub details: Option<String>,
    pub workaround: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CallChain {
    /// Percent of the subject's samples that came this way.
    pub share: Option<f64>,
    /// The nearest caller first.
    pub callers: Vec<Caller>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Caller {
    pub name: String,
    pub module: Option<String>,
    pub place: Option<Place>,
}
