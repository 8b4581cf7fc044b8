//! Reads the cause out of a compiler's wording.

use crate::profile::Cause;

/// The first cause with a phrase in the message counts.
///
/// GCC's "no vectype for stmt" is absent on purpose. GCC prints the failure of the last vector size that it tried,
/// which is often too small for a `double`, whatever stopped the sizes before it.
const PHRASES: [(Cause, &[&str]); 11] = [
    (Cause::Disabled, &["is explicitly disabled", "novector", "#pragma vectorize disable"]),
    (
        Cause::OuterLoop,
        &["nested loops", "consecutive inner loops", "not the innermost", "outer loop", "inner loop was"],
    ),
    (Cause::Call, &["clobbers memory", "function call", "call instruction", "library call"]),
    (
        Cause::UnknownTripCount,
        &["number of iterations", "number of loop iterations", "uncountable loop", "iteration count cannot"],
    ),
    (
        Cause::ControlFlow,
        &["control flow", "multiple exits", "early exit", "Early exit", "switch statement", "latch block not empty"],
    ),
    (
        Cause::Dependence,
        &[
            "unsafe dependent memory",
            "possible dependence between",
            "bad data dependence",
            "compilation time alias",
            "could not be identified as reduction",
            "unsupported use in stmt",
        ],
    ),
    (
        Cause::Aliasing,
        &[
            "reorder memory operations",
            "cannot identify array bounds",
            "cannot check memory dependencies",
            "not vectorized: can't determine dependence",
            "possible alias",
            "alias check",
            "alias run-time tests",
        ],
    ),
    (
        Cause::FloatOrder,
        &["reorder floating-point", "unsafe fp math", "in-order ", "no reduc code", "precise FP model"],
    ),
    (
        Cause::UnsupportedAccess,
        &[
            "complicated access pattern",
            "not suitable for gather",
            "not suitable for scatter",
            "not suitable for strided",
            "data ref analysis failed",
            "unsupported unaligned",
            "write to a loop invariant address",
        ],
    ),
    (
        Cause::UnsupportedOperation,
        &["relevant stmt not supported", "unsupported data-type", "instruction cannot be", "return type cannot be"],
    ),
    (Cause::CostModel, &["not profitable", "not beneficial", "not worthwhile", "seems inefficient", "trip count is"]),
];

pub(crate) fn of(message: &str) -> Option<Cause> {
    let fits = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    PHRASES.iter().find(|(_, phrases)| fits(phrases)).map(|&(cause, _)| cause)
}
