//! Times the bundled kernels, and reads timings that were taken elsewhere.
//!
//! The [`catalog`] describes each kernel. [`Links`] finds those that a report cites, `plan` fits them to a budget,
//! and [`run()`] checks and times them.

pub mod catalog;
mod ceilings;
mod cgroup;
pub(crate) mod host;
pub(crate) mod import;
pub(crate) mod link;
pub(crate) mod load;
pub(crate) mod machine;
mod plan;
pub(crate) mod run;
pub(crate) mod settings;
pub(crate) mod stats;
mod system_files;
mod timer;
pub(crate) mod timings;
pub(crate) mod words;
pub(crate) mod workload;

pub(crate) use import::timings as parse_timings;
pub use link::Links;
pub(crate) use link::share_of;
pub(crate) use run::{Event, Request, run};
pub(crate) use settings::{Measurement, Settings, checked_budget};
pub(crate) use timer::LEAST_SAMPLES;

/// Unoptimized code would give ratios that mean nothing.
pub(crate) const DEBUG_BUILD: &str = "a debug build cannot time kernels; build loopbook with `--release`";
