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
    #[serde(rename = "try")]
    pub(crate) trial: TrySettings,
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

/// What `loopbook try` does where its command line is silent. No other command reads this.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct TrySettings {
    pub build: Option<String>,
    pub run: Option<String>,
    pub check: Option<String>,
    #[serde(deserialize_with = "not_negative")]
    pub tolerance: Option<f64>,
    #[serde(deserialize_with = "not_negative")]
    pub budget_seconds: Option<f64>,
}

fn not_negative<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    match f64::deserialize(input)? {
        number if number.is_finite() && number >= 0.0 => Ok(Some(number)),
        number => Err(serde::de::Error::custom(format!("{number} is not a number of 0 or more"))),
    }
}
