//! book.toml. Every key is optional, and an unknown one is an error.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::relations::{CompareEntry, SameEntry, SeriesEntry};
use crate::profile::Language;
use crate::profile::toolchain::{Compiler, Cpu};
use crate::support::error::Result;
use crate::{advice, measure};

pub const FILE_NAME: &str = "book.toml";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    pub book: About,
    pub build: Build,
    pub output: Output,
    pub advice: advice::Settings,
    pub kernels: measure::Settings,
    #[serde(rename = "report")]
    pub reports: Vec<ReportEntry>,
    pub compare: Vec<CompareEntry>,
    pub series: Vec<SeriesEntry>,
    pub same: Vec<SameEntry>,
    #[serde(rename = "measurement")]
    pub measurements: Vec<measure::Measurement>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct About {
    pub title: String,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub language: String,
    pub src: PathBuf,
}

impl Default for About {
    fn default() -> Self {
        Self {
            title: "Optimization report".into(),
            description: None,
            authors: Vec::new(),
            language: "en".into(),
            src: "content".into(),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Build {
    pub build_dir: PathBuf,
    /// Show the command line of each profiled run.
    pub show_commands: bool,
}

impl Default for Build {
    fn default() -> Self {
        Self { build_dir: "book".into(), show_commands: false }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Output {
    pub html: Html,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Html {
    pub additional_css: Vec<PathBuf>,
    /// Where the site is published, for the 404 page and for links in job summaries.
    #[serde(deserialize_with = "crate::book::site_url::deserialize")]
    pub site_url: Option<String>,
}

/// Says more about a report, or adds one from outside `src`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ReportEntry {
    pub path: Spanned<PathBuf>,
    pub name: Option<String>,
    pub title: Option<String>,
    pub source_root: Option<PathBuf>,
    pub source_url: Option<String>,
    #[serde(default, deserialize_with = "compiler")]
    pub compiler: Option<String>,
    #[serde(default, deserialize_with = "cpu")]
    pub cpu: Option<String>,
    pub language: Option<Language>,
    #[serde(default)]
    pub remarks: Vec<String>,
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
