//! Times the bundled kernels, and gathers the timings that a book shows.
//!
//! The [`catalog`] describes each kernel. [`Links`] finds those that a report cites, `plan` fits them to a budget,
//! [`run()`] checks and times them, and [`Evidence`] holds the result with the timings from elsewhere.

mod attach;
pub mod catalog;
mod ceilings;
mod cgroup;
mod evidence;
mod host;
mod import;
mod link;
mod load;
pub mod machine;
mod plan;
mod run;
mod sample;
mod settings;
pub mod stats;
pub mod timings;
pub mod words;
pub mod workload;

pub use attach::Attached;
pub use evidence::Evidence;
pub use import::timings as parse_timings;
pub use link::{Links, share_of};
pub use run::{Event, Request, run};
pub use settings::{Measurement, Settings, checked_budget};

/// Unoptimized code would give ratios that mean nothing.
pub const DEBUG_BUILD: &str = "a debug build cannot time kernels; build loopbook with `--release`";
