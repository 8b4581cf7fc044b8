//! Names a place in the sampled code.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BinaryId(pub usize);

/// Holds the addresses that lie in no mapping.
pub(crate) const UNMAPPED: BinaryId = BinaryId(0);

/// A place in the code that is the same in every process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Frame {
    pub binary: BinaryId,
    /// The file's own virtual address; 0 where the file cannot be read.
    pub address: u64,
    /// The address lies in a call that has not yet returned.
    pub is_caller: bool,
}
