//! Rebuilds and times the user's program, to prove the advice on it.

// Until the command uses all of it.
#![allow(dead_code)]

pub(crate) mod results;
