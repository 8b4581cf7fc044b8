//! Machine code as a source of the model: a binary by itself, the sampled functions of one, or a report's assembly.

mod assembly;
mod bare;
mod found;
mod function;
mod profiled;
mod source;
mod unlisted;

pub(crate) use self::assembly::add_assembly;
pub(crate) use self::bare::Binaries;
pub(crate) use self::function::ReadFunction;
pub(crate) use self::profiled::analyse_profiled;
pub(crate) use self::source::Sources;
pub(crate) use self::unlisted::LoopStarts;
