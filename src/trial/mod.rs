//! Rebuilds and times the user's program, to prove the advice on it.
//!
//! The `workshop` builds and runs it in a copy. `candidates` turns the findings of a recording into changes, the
//! `referee` checks and times them, and the [`search`] keeps what pays and records again.

mod candidates;
mod flags;
mod output;
mod patch;
mod recipe;
mod referee;
pub(crate) mod request;
pub(crate) mod results;
pub(crate) mod search;
mod turns;
mod workshop;

pub(crate) use patch::UserPatch;
