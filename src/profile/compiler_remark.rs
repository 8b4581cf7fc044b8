//! The compiler's own account of a loop.

use serde::{Deserialize, Serialize};

/// What the compiler said about a loop.
#[derive(Debug, Clone, PartialEq)]
pub struct CompilerRemark {
    pub compiler: &'static str,
    pub line: u32,
    pub vectorized: bool,
    /// What stood in the way, if the message tells. On a vectorized loop: what a test at run time guards against.
    pub cause: Option<Cause>,
    /// On one line, with file names in place of paths.
    pub message: String,
    /// The line lies just before the loop's range, not in it.
    pub nearby: bool,
}

/// Why a loop was not vectorized. Of several causes, the earliest here is the one to remove first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A directive or an option forbids it.
    Disabled,
    /// It holds other loops.
    OuterLoop,
    Call,
    /// The number of iterations is not known when the loop starts.
    UnknownTripCount,
    ControlFlow,
    /// An iteration needs the result of an earlier one, or may: it reads and writes the same array.
    Dependence,
    /// The compiler cannot rule out that arrays overlap.
    Aliasing,
    /// It would change the order of floating-point operations.
    FloatOrder,
    /// A gather, a scatter or a stride that the compiler cannot handle.
    UnsupportedAccess,
    /// An operation or a type with no vector form.
    UnsupportedOperation,
    /// Possible, but judged slower.
    CostModel,
}
