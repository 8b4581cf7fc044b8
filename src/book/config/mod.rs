//! book.toml. Every key is optional, and an unknown one is an error.

mod entries;

use std::path::PathBuf;

use serde::Deserialize;

pub(crate) use self::entries::{CompareEntry, ReportEntry, SameEntry, SeriesEntry};
use crate::{advice, measure};

pub(crate) const FILE_NAME: &str = "book.toml";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    pub(crate) book: About,
    pub(crate) build: Build,
    pub(crate) output: Output,
    pub(crate) advice: advice::Settings,
    pub(crate) kernels: measure::Settings,
    #[serde(rename = "report")]
    pub reports: Vec<ReportEntry>,
    pub(crate) compare: Vec<CompareEntry>,
    pub series: Vec<SeriesEntry>,
    pub(crate) same: Vec<SameEntry>,
    #[serde(rename = "measurement")]
    pub(crate) measurements: Vec<measure::Measurement>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct About {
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
pub(crate) struct Build {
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
pub(crate) struct Output {
    pub html: Html,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Html {
    pub additional_css: Vec<PathBuf>,
    /// Where the site is published, for the 404 page and for links in job summaries.
    #[serde(deserialize_with = "crate::book::site_url::deserialize")]
    pub site_url: Option<String>,
}
