//! Views that several kinds of page share.

pub(super) mod charts;
pub(super) mod figures;
pub(super) mod findings;
pub(super) mod flags;
pub(super) mod flame;
pub(super) mod listing;
pub(super) mod machine_code;
pub(super) mod memory;
pub(super) mod nest;
pub(super) mod own_code;
pub(super) mod plan;
pub(super) mod sampled;
pub(super) mod tables;
pub(super) mod timeline;
pub(super) mod tree;
pub(super) mod trials;
pub(super) mod worth;

use serde::Serialize;

/// A label and its value, for a list of facts.
#[derive(Serialize)]
pub(super) struct Fact {
    label: String,
    value: String,
}

/// The facts that have a value.
pub(super) fn facts<L: Into<String>>(facts: impl IntoIterator<Item = (L, Option<String>)>) -> Vec<Fact> {
    facts.into_iter().filter_map(|(label, value)| Some(Fact { label: label.into(), value: value? })).collect()
}
