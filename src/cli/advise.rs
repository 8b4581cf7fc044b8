//! `loopbook advise`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::console::Console;
use super::{Input, Publication};
use crate::book::export::plan;
use crate::book::results::BookResults;
use crate::book::site_url;
use crate::site::brief;
use crate::support::error::Result;
use crate::text::document;

/// GitHub drops a job summary of more than 1 MiB.
const LARGEST_MARKDOWN: usize = 1_000_000;

/// Print what to fix first, for the terminal, a ticket or a mail
#[derive(Args)]
pub(super) struct Advise {
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Advise on every run of a report, not on the first alone
    #[arg(long)]
    all_runs: bool,
    #[command(flatten)]
    publication: Publication,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    /// A brief of one page for each report, in one file
    Html,
}

impl Advise {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let mut book = self.input.open(console)?;
        self.publication.apply(&mut book);
        let results = BookResults::new(&book);
        results.review.warnings.iter().for_each(|warning| console.warn(warning));
        let has_colour = has_colour();
        let site = book.project.config.output.html.site_url.as_deref();
        let most_runs = if self.all_runs { usize::MAX } else { 1 };
        let mut parts = Vec::new();
        for (position, report) in book.reports.iter().enumerate() {
            for run in 0..report.runs.len().min(most_runs) {
                let address = |target| site_url::absolute(site, &results.address_of(position, run, target));
                let blocks = plan::blocks(&results, position, run);
                parts.push(match self.format {
                    Format::Text => document::terminal(&blocks, has_colour),
                    Format::Markdown => document::markdown(&blocks, &address),
                    Format::Html => break,
                });
            }
        }
        match self.format {
            Format::Text => {}
            Format::Markdown => fit_job_summary(&mut parts),
            Format::Html => parts.push(brief::render(&results, most_runs)?),
        }
        console.output(|out| out.write_all(parts.join("\n").as_bytes()))?;
        if book.reports.is_empty() {
            console.warn("the book has no report to advise on");
        } else if !self.all_runs && book.reports.iter().any(|report| report.runs.len() > 1) {
            console.say("Only the first run of a report is shown; --all-runs shows the others.");
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn fit_job_summary(parts: &mut Vec<String>) {
    let sizes = parts.iter().scan(0, |size, part| {
        *size += part.len() + 1;
        Some(*size)
    });
    let fitting = sizes.take_while(|&size| size <= LARGEST_MARKDOWN).count();
    if fitting < parts.len() {
        let note = format!(
            "The last {} of {} plans are left out, to fit a job summary.\n",
            parts.len() - fitting,
            parts.len()
        );
        parts.splice(fitting.., [note]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oversized_summary_is_cut_and_says_so() {
        let mut parts = vec!["x".repeat(400_000); 5];
        fit_job_summary(&mut parts);
        assert_eq!(parts[2..], ["The last 3 of 5 plans are left out, to fit a job summary.\n"]);
    }
}
