//! Turns profiler reports into a site that says what to optimize first.
//!
//! The modules are layers, and each uses only those listed before it.
//! docs/architecture.md follows a report through them.

pub mod support;

pub mod kernels;

pub mod profile;

pub mod text;

pub mod binary;

pub mod read;

pub mod measure;

pub mod record;

pub mod advice;

mod trial;

mod compare;

pub mod book;

pub mod site;

pub mod cli;

// So that `use crate::text` brings the macro with its module.
use self::text::text;
