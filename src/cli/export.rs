//! `loopbook export`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::Input;
use super::console::Console;
use crate::book::export::{csv, json};
use crate::book::results::BookResults;
use crate::profile::moment;
use crate::support::error::Result;

/// Print the figures and the findings as data; the JSON is a snapshot that every command reads back
#[derive(Args)]
pub(super) struct Export {
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
    /// When the profile was taken, which orders a series: 2027-01-02 or 2027-01-02T03:00:00Z [default: the report's]
    #[arg(long, value_parser = date)]
    date: Option<String>,
    /// The commit that was profiled
    #[arg(long)]
    commit: Option<String>,
    /// What to call this run in comparisons and trends
    #[arg(long)]
    label: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    /// One row for each loop in each run
    Csv,
}

fn date(text: &str) -> Result<String, &'static str> {
    moment(text).map(|_| text.to_owned()).ok_or("write the year first, as in 2027-01-02 or 2027-01-02T03:00:00Z")
}

impl Export {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let mut book = self.input.open(console)?;
        for report in &mut book.reports {
            report.date = self.date.clone().or(report.date.take());
            report.commit = self.commit.clone().or(report.commit.take());
            report.label = self.label.clone().or(report.label.take());
        }
        let results = BookResults::new(&book);
        console.output(|out| match self.format {
            Format::Json => json::write(&results, out),
            Format::Csv => csv::write(&results, out),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
