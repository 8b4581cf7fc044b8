//! From samples to a recording. `loopbook record` and the reader of `perf.data` both go through it.
//!
//! While samples come, a [`Collector`] finds their callers and folds them into counts of bounded size. Afterwards a
//! [`Describer`] reads the binaries, and puts the counts in terms of functions, loops and lines.

mod analysed;
mod binaries;
mod collector;
mod describe;
mod events;
mod frame;
mod observe;
mod pace;
mod processor;
mod program;
mod replay;
mod reservoir;
mod sharing;
mod space;
mod stacks;
mod state;
mod text;
mod tracks;
mod unwind;

pub(crate) use binaries::{Binaries, Source};
pub(crate) use collector::{Collector, Counts, Sample};
pub(crate) use describe::Describer;
pub(crate) use events::{Events, Record, Setting};
pub(crate) use processor::microarchitecture;
pub(crate) use state::State;
