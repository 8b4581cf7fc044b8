//! The tables that book.toml may hold any number of.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::profile::Language;
use crate::profile::toolchain::{Compiler, Cpu};
use crate::support::error::Result;

/// Says more about a report, or adds one from outside `src`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ReportEntry {
    pub(crate) path: Spanned<PathBuf>,
    pub(crate) name: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) source_root: Option<PathBuf>,
    pub(crate) source_url: Option<String>,
    #[serde(default, deserialize_with = "compiler")]
    pub(crate) compiler: Option<String>,
    #[serde(default, deserialize_with = "cpu")]
    pub(crate) cpu: Option<String>,
    pub(crate) language: Option<Language>,
    #[serde(default)]
    pub(crate) remarks: Vec<String>,
}

/// Runs to set side by side on one page.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct CompareEntry {
    /// `report` or `report/run`. The others are compared with the first.
    pub reports: Spanned<Vec<Spanned<String>>>,
    pub name: Option<String>,
    pub title: Option<String>,
}

/// Code that the matcher cannot know to be the same. Each list has one entry for each report.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct SameEntry {
    pub reports: Spanned<Vec<Spanned<String>>>,
    #[serde(default)]
    pub loops: Vec<Spanned<String>>,
    #[serde(default)]
    pub functions: Vec<Spanned<String>>,
}

/// The history of one program.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct SeriesEntry {
    pub(crate) name: Spanned<String>,
    pub(crate) title: Option<String>,
    /// Matches snapshots or other reports, and timing files.
    pub(crate) path: Spanned<String>,
    /// The report to follow, if each file holds several.
    pub(crate) report: Option<String>,
}

fn compiler<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    known_name(deserializer, Compiler::named)
}

fn cpu<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    known_name(deserializer, Cpu::named)
}

/// Checked while it is read, so that a fault names its own line.
fn known_name<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    find: fn(&str) -> Result<T>,
) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?;
    find(&name).map_err(de::Error::custom)?;
    Ok(Some(name))
}
