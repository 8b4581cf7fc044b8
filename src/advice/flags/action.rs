//! What advice can ask of a compiler.

use crate::advice::fix::FixKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// Optimize fully, for the processor that runs the code.
    Target,
    /// Print why a loop is not vectorized.
    Why,
    /// Print the reasons that a first report leaves out.
    WhyInFull,
    /// Promise that arrays do not overlap.
    NoAlias,
    /// Order a loop to be vectorized.
    Simd,
    /// Let a floating-point sum be taken in another order.
    Reorder,
    /// Use the widest vector registers.
    Wide,
    /// Call vector versions of math functions.
    VectorMath,
    /// Inline across files.
    Inline,
    /// Make a vector version of one's own function.
    DeclareSimd,
    /// Replace repeated divisions by multiplications.
    Reciprocal,
    /// Drop the branch that sets `errno` after `sqrt`.
    NoMathErrno,
    /// Run the last iterations under a mask, not in a scalar loop.
    MaskTail,
    /// Show that a stride is 1.
    UnitStride,
    /// Write without reading the cache line first.
    StreamingStores,
    Unroll,
    /// Share a loop among threads.
    Parallel,
    /// Hand iterations to threads as they become free.
    DynamicSchedule,
    /// Record lines and options in the binary.
    DebugInfo,
}

impl Action {
    #[cfg(test)]
    pub(crate) const ALL: [Self; 19] = [
        Self::Target,
        Self::Why,
        Self::WhyInFull,
        Self::NoAlias,
        Self::Simd,
        Self::Reorder,
        Self::Wide,
        Self::VectorMath,
        Self::Inline,
        Self::DeclareSimd,
        Self::Reciprocal,
        Self::NoMathErrno,
        Self::MaskTail,
        Self::UnitStride,
        Self::StreamingStores,
        Self::Unroll,
        Self::Parallel,
        Self::DynamicSchedule,
        Self::DebugInfo,
    ];

    /// A few words that head it in a rule's guide.
    pub(crate) fn purpose(self) -> &'static str {
        match self {
            Self::Target => "Build for the processor",
            Self::Why => "Ask the compiler why",
            Self::WhyInFull => "Ask for its full reasons",
            Self::NoAlias => "Rule out overlap",
            Self::Simd => "Request vectors",
            Self::Reorder => "Allow reordering",
            Self::Wide => "Widen vectors",
            Self::VectorMath => "Call vector math",
            Self::Inline => "Inline across files",
            Self::DeclareSimd => "Vectorize a function",
            Self::Reciprocal => "Allow reciprocals",
            Self::NoMathErrno => "Drop error checks",
            Self::MaskTail => "Mask the tail",
            Self::UnitStride => "Show a unit stride",
            Self::StreamingStores => "Bypass the cache",
            Self::Unroll => "Unroll",
            Self::Parallel => "Share among threads",
            Self::DynamicSchedule => "Schedule on demand",
            Self::DebugInfo => "Record lines and flags",
        }
    }

    /// `None` for a request that only makes the compiler tell more.
    pub(crate) fn fix(self) -> Option<FixKind> {
        Some(match self {
            Self::Why | Self::WhyInFull | Self::DebugInfo => return None,
            Self::Target | Self::Wide => FixKind::Flags,
            Self::NoAlias => FixKind::NoAlias,
            Self::Simd => FixKind::Vectorize,
            Self::Reorder => FixKind::SimdReduction,
            Self::VectorMath => FixKind::CheaperMath,
            Self::Inline => FixKind::Inline,
            Self::DeclareSimd => FixKind::VectorFunction,
            Self::Reciprocal => FixKind::Reciprocal,
            Self::NoMathErrno => FixKind::NoErrno,
            Self::MaskTail => FixKind::MaskTail,
            Self::UnitStride => FixKind::UnitStride,
            Self::StreamingStores => FixKind::StreamingStores,
            Self::Unroll => FixKind::Unroll,
            Self::Parallel => FixKind::Parallelize,
            Self::DynamicSchedule => FixKind::Schedule,
        })
    }
}
