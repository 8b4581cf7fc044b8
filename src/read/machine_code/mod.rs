//! Machine code as a source of the model: a binary by itself, the sampled functions of one, or a report's assembly.

mod bare;
mod found;
mod function;
mod profiled;
mod source;

pub use self::bare::Binaries;
pub use self::function::{ReadFunction, add_function, read_function};
pub use self::profiled::analyse_profiled;
pub use self::source::Sources;
