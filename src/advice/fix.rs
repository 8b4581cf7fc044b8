//! A change that advice proposes, as data that a program can act on.

/// The sizes of tile to try, the advised one first. The best depends on the cache and on the length of a row.
pub(super) const TILE_SIDES: [u32; 3] = [16, 8, 64];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fix {
    pub kind: FixKind,
    /// The arguments to add to the compiler's command line. Empty where the compiler is not known.
    pub flags: Vec<String>,
    /// The lines to add to the source, that for an outer loop first. Empty where the compiler is not known.
    pub directives: Vec<String>,
}

impl From<FixKind> for Fix {
    fn from(kind: FixKind) -> Self {
        Self { kind, flags: Vec::new(), directives: Vec::new() }
    }
}

/// Each kind once, where it first stands, with the flags and directives of all its mentions.
pub(super) fn merged(fixes: impl IntoIterator<Item = Fix>) -> Vec<Fix> {
    let mut merged: Vec<Fix> = Vec::new();
    for fix in fixes {
        match merged.iter_mut().find(|earlier| earlier.kind == fix.kind) {
            Some(earlier) => {
                earlier.flags.extend(fix.flags);
                earlier.directives.extend(fix.directives);
            }
            None => merged.push(fix),
        }
    }
    merged
}

/// Declares [`FixKind`] from one table.
macro_rules! fix_kinds {
    ($($kind:ident, $id:literal, $change:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum FixKind {
            $(#[doc = $change] $kind,)*
        }

        impl FixKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in exports, which stays the same from release to release.
            pub fn id(self) -> &'static str {
                [$($id),*][self as usize]
            }

            /// One sentence, in Markdown.
            pub fn change(self) -> &'static str {
                [$($change),*][self as usize]
            }
        }
    };
}

fix_kinds! {
    Flags, "flags", "Set the optimization level, the target processor or the vector width.";
    NoErrno, "no-errno", "Let math functions skip `errno`.";
    Interchange, "interchange", "Swap nested loops.";
    Tile, "tile", "Work through a nest in blocks that fit the cache.";
    Fuse, "fuse", "Merge loops that pass over the same arrays.";
    Split, "split", "Move part of a loop to a loop of its own.";
    NestLoops, "nest-loops", "Keep loops nested, in place of one collapsed loop.";
    Unroll, "unroll", "Unroll a loop, or give it a length that the compiler knows.";
    Lengthen, "lengthen", "Pad or merge loops that are too short for vectors.";
    MaskTail, "mask-tail", "Run the last iterations under a mask.";
    Hoist, "hoist", "Take what does not change out of the loop.";
    SimplifyIndex, "simplify-index", "Compute addresses with less work.";
    UnitStride, "unit-stride", "Show the compiler that a stride is 1.";
    Vectorize, "vectorize", "Vectorize scalar code.";
    SimdReduction, "simd-reduction", "Let a sum be reordered, or keep partial sums.";
    NoAlias, "no-alias", "Say that arrays do not overlap.";
    Reciprocal, "reciprocal", "Take a division out of the loop.";
    CheaperMath, "cheaper-math", "Replace, hoist, tabulate or vectorize a call of the math library.";
    SinglePrecision, "single-precision", "Drop needless doubles and conversions.";
    Select, "select", "Remove or hoist a branch.";
    Inline, "inline", "Remove a call.";
    VectorFunction, "vector-function", "Make a vector version of a function of the program.";
    StructOfArrays, "struct-of-arrays", "Change the layout of data, so that the loop walks it in order.";
    SmallerData, "smaller-data", "Store fewer bytes for each element.";
    Locality, "locality", "Sort or renumber data, so that what is used together lies together.";
    DropCopy, "drop-copy", "Leave out a copy or a fill.";
    BulkCopy, "bulk-copy", "Copy or fill a whole array in one statement.";
    StreamingStores, "streaming-stores", "Write past the cache.";
    ReuseMemory, "reuse-memory", "Take an allocation out of the loop.";
    Allocator, "allocator", "Use huge pages or another allocator.";
    Parallelize, "parallelize", "Share work among threads.";
    Schedule, "schedule", "Share work evenly among threads.";
    PrivateCopies, "private-copies", "Use a reduction or a copy for each thread, in place of atomics or locks.";
    MergeRegions, "merge-regions", "Merge parallel regions, and drop barriers.";
    PinThreads, "pin-threads", "Keep each thread on one core, near its data.";
    ThreadCount, "thread-count", "Run with another number of threads or processes.";
    Partition, "partition", "Share data evenly among processes.";
    FewerMessages, "fewer-messages", "Send fewer messages or fewer bytes.";
    OverlapMessages, "overlap-messages", "Compute while messages travel.";
}
