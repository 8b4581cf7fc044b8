//! `loopbook check`.

use std::process::ExitCode;

use clap::Args;

use super::Input;
use super::console::Console;
use crate::book::measurements::Measurements;
use crate::book::results::BookResults;
use crate::site;
use crate::support::error::Result;
use crate::text::counted;

/// Check the configuration, reports, links, references and notes; time nothing and write nothing
#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    input: Input,
}

impl Check {
    pub fn run(self, console: Console) -> Result<ExitCode> {
        let book = self.input.open(console)?;
        let results = BookResults::new(&book);
        let measurements = Measurements::gather(&results)?;
        measurements.warnings.iter().chain(&site::theme::unused(&book)?).for_each(|warning| console.warn(warning));
        results.review.warnings.iter().for_each(|warning| console.warn(warning));
        let faults = site::chapters::faults(&results, &measurements)?;
        if !faults.is_empty() {
            faults.iter().for_each(|fault| console.error(fault));
            console.say(format!("Found {}.", counted(faults.len(), "fault")));
            return Ok(ExitCode::FAILURE);
        }
        site::render(&results, &measurements, &|_, _| Ok(()))?;
        let loops = book.reports.iter().map(|report| report.loops.len()).sum();
        console.say(format!("No fault in {}, with {}.", counted(book.reports.len(), "report"), counted(loops, "loop")));
        Ok(ExitCode::SUCCESS)
    }
}
