//! Times the bundled kernels, and reads timings that were taken elsewhere.
//!
//! The [`catalog`] describes each kernel. [`Links`] finds those that a report cites, `plan` fits them to a budget,
//! and [`run()`] checks and times them.

pub mod catalog;
mod ceilings;
mod cgroup;
pub mod host;
pub mod import;
pub mod link;
mod load;
pub mod machine;
mod plan;
pub mod run;
pub mod settings;
pub mod stats;
mod system_files;
mod timer;
pub mod timings;
pub mod words;
pub mod workload;

pub use import::timings as parse_timings;
pub use link::{Links, share_of};
pub use run::{Event, Request, run};
pub use settings::{Measurement, Settings, checked_budget};

/// Unoptimized code would give ratios that mean nothing.
pub const DEBUG_BUILD: &str = "a debug build cannot time kernels; build loopbook with `--release`";
