//! What can be read from a loop's machine code without running it.

use serde::{Deserialize, Serialize};

/// Costs are per iteration, with data in L1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Analysis {
    pub analyser: Analyser,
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
    /// The longest chain of dependencies from one iteration to the next.
    pub recurrence_cycles: Option<f64>,
    pub instructions: Option<f64>,
    pub calls: Option<f64>,
    pub flop: Option<f64>,
    pub bytes_loaded: Option<f64>,
    pub bytes_stored: Option<f64>,
    pub bottlenecks: Option<String>,
    pub role: Option<Role>,
    /// The analyser's own word for the role, for pages and exports.
    pub role_label: Option<String>,
}

impl Analysis {
    /// FLOP per byte loaded or stored.
    pub(crate) fn intensity(&self) -> Option<f64> {
        let bytes = self.bytes_loaded? + self.bytes_stored?;
        (bytes > 0.0).then_some(self.flop? / bytes)
    }
}

/// Who made an analysis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Analyser {
    /// The profiler that made the report.
    #[default]
    Producer,
    Loopbook,
}

/// Which iterations of its source loop a binary loop runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Main,
    /// The first few, until an address is aligned.
    Peel,
    /// The last few, which do not fill a vector or an unrolled body.
    Remainder,
    /// The analyser cannot tell which of the two.
    PeelOrRemainder,
}

impl Role {
    /// It runs the iterations that the main version leaves over.
    pub(crate) fn is_leftover(self) -> bool {
        self != Self::Main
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
