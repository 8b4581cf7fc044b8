//! The counts and costs of one iteration.

use serde::{Deserialize, Serialize};

/// Means over the loop's paths if it has up to four, and else those of its whole body as one line.
/// Cycles assume that data is in L1 and that branches are predicted, and leave out the functions that it calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    /// `None` beyond counting.
    pub paths: Option<f64>,
    pub instructions: f64,
    pub calls: f64,
    pub flop: f64,
    pub bytes_loaded: f64,
    pub bytes_stored: f64,
    /// Percent. `None` if no instruction could be packed.
    pub vectorization_ratio: Option<f64>,
    /// Percent of the processor's widest register.
    pub vector_length_use: Option<f64>,
    pub cycles: f64,
    pub bottleneck: Bottleneck,
    pub divider_cycles: f64,
    /// The longest chain of dependencies from one iteration to the next.
    pub recurrence_cycles: f64,
    pub no_scalar_integer_speedup: Option<f64>,
    pub fp_vectorized_speedup: Option<f64>,
    pub fully_vectorized_speedup: Option<f64>,
    pub fp_only_speedup: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bottleneck {
    #[default]
    FrontEnd,
    IntegerUnits,
    VectorUnits,
    Shuffles,
    Loads,
    Stores,
    Divider,
    Atomics,

    Chain,
}

impl Bottleneck {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::FrontEnd => "the number of instructions",
            Self::IntegerUnits => "the integer units",
            Self::VectorUnits => "the floating-point and vector units",
            Self::Shuffles => "shuffles",
            Self::Loads => "loads",
            Self::Stores => "stores",
            Self::Divider => "the divider",
            Self::Atomics => "atomic instructions",
            Self::Chain => "a chain of dependencies",
        }
    }
}
