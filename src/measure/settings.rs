//! What `book.toml` says about timings.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

/// The `[kernels]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Settings {
    /// Whether a build times the kernels that its pages cite.
    pub run: bool,
    #[serde(deserialize_with = "budget")]
    pub budget_seconds: f64,
    /// At most so many threads. The default is 4, or all the cores of a batch allocation.
    pub threads: Option<NonZeroUsize>,
    /// Patterns, relative to the book, of files written by `loopbook bench -o`.
    pub timings: Vec<Spanned<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { run: true, budget_seconds: 20.0, threads: None, timings: Vec::new() }
    }
}

/// Accepts a budget of more than no time, and of a day at most.
pub(crate) fn checked_budget(seconds: f64) -> Result<f64, &'static str> {
    let is_sensible = seconds > 0.0 && seconds <= 86_400.0;
    is_sensible.then_some(seconds).ok_or("the budget must be above 0 and at most 86400 seconds")
}

fn budget<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    checked_budget(f64::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// A `[[measurement]]` table: the user's own timings of a loop or a function.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Measurement {
    /// JSON from loopbook, Google Benchmark or hyperfine, relative to the book.
    pub path: Spanned<PathBuf>,
    /// The report's name; needed when the book has several.
    pub report: Option<String>,
    pub r#loop: Option<LoopName>,
    pub function: Option<String>,
    pub title: Option<String>,
    /// Where it was measured, in the user's words.
    pub machine: Option<String>,
    /// Which of the file's results to show, the baseline first. The default is all, in order.
    #[serde(default)]
    pub variants: Vec<String>,
}

/// A loop's number, or a text such as `libseq_mv.so:120` or `ams.c:3672`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a loop's number, or a text such as \"ams.c:3672\"")]
pub(crate) enum LoopName {
    Number(u64),
    Text(String),
}
