//! Who made a report. Pages and sentences name it, and no logic depends on it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Producer {
    /// As a sentence names it.
    pub name: String,
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launcher: Option<Launcher>,
}

/// How a profiler's configuration starts several processes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launcher {
    /// The setting that holds the command.
    pub setting: String,
    /// What stands in that command for the number of processes.
    pub placeholder: String,
}
