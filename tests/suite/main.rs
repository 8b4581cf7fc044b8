//! Runs the built program the way users do.

mod advice;
mod agreement;
mod bench;
mod chapters;
mod commands;
mod compare;
mod docs;
mod gate;
mod inputs;
mod layers;
mod loop_page;
mod measured;
mod notes;
#[cfg(target_os = "linux")]
mod record;
mod remarks;
mod robustness;
mod sandbox;
mod serve;
#[cfg(target_os = "linux")]
mod signals;
mod site;
mod snapshots;
mod stored;
mod themes;
#[cfg(target_os = "linux")]
mod trial;
mod workflow;
