//! Who made a report. Pages and sentences name it, and no logic depends on it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Producer {
    /// As a sentence names it.
    pub name: String,
    pub version: Option<String>,
}
