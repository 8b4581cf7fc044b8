//! What the analysis asks of the file around a function.

/// The defaults know nothing, which suits a listing that comes without its binary.
pub trait Image {
    /// The bytes from `address` to the end of its section, if the program cannot change them.
    fn constants(&self, _address: u64) -> Option<&[u8]> {
        None
    }

    /// The name of the function that starts at `address`, or that a PLT stub or a GOT slot there leads to.
    fn callee(&self, _address: u64) -> Option<&str> {
        None
    }

    /// Whether a call of that function can return.
    fn returns(&self, _address: u64) -> bool {
        true
    }

    /// The address that is stored at `address` once the program is loaded.
    fn pointer(&self, _address: u64) -> Option<u64> {
        None
    }

    /// A number that is the same for instructions of one line of the user's source, and differs between lines.
    fn line(&self, _address: u64) -> Option<u64> {
        None
    }
}
