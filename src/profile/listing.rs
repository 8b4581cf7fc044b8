//! Source text, assembly, remarks and callers.

use serde::{Deserialize, Serialize};

use super::Place;

/// The text that a report holds about a function or a loop.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub source: Vec<SourceExcerpt>,
    pub assembly: Vec<Instruction>,
    /// The producer's own remarks, for one path only.
    pub remarks: Vec<Remark>,
    pub call_chains: Vec<CallChain>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceExcerpt {
    /// Spelled as in [`Place::file`].
    pub file: String,
    /// Line numbers with their text, in order, perhaps with gaps.
    pub lines: Vec<(u32, String)>,
    /// The file was changed after the binary was made, so these may not be the lines that ran.
    #[serde(default)]
    pub is_newer: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub address: u64,
    /// The mnemonic, a space, the operands.
    pub text: String,
    /// The base name of its source file, where the report gives one.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// `None` for integer, branch and address instructions.
    pub class: Option<InstructionClass>,
}

/// The kinds of instruction that a listing marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InstructionClass {
    /// Works on one lane of a vector or floating-point register.
    Scalar,
    Vector,
    /// A gather or a scatter.
    Gather,
    /// A division or a square root, of any width.
    Divide,
}

impl InstructionClass {
    pub(crate) const ALL: [Self; 4] = [Self::Scalar, Self::Vector, Self::Gather, Self::Divide];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Vector => "vector",
            Self::Gather => "gather",
            Self::Divide => "divide",
        }
    }
}

/// Plain text, with line breaks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    pub title: String,
    pub text: String,
    pub details: Option<String>,
    pub workaround: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallChain {
    /// Percent of the subject's samples that came this way.
    pub share: Option<f64>,
    /// The nearest caller first.
    pub callers: Vec<Caller>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    pub name: String,
    pub module: Option<String>,
    pub place: Option<Place>,
}
