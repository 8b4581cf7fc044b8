//! `loopbook check`.

use std::process::ExitCode;

use clap::Args;

use super::Input;
use super::console::Console;
use crate::bench::Evidence;
use crate::error::Result;
use crate::site;
use crate::study::Study;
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
        let study = Study::new(&book);
        let evidence = Evidence::gather(&study)?;
        evidence.warnings.iter().chain(&site::theme::unused(&book)?).for_each(|warning| console.warn(warning));
        study.review.warnings.iter().for_each(|warning| console.warn(warning));
        let faults = site::chapters::faults(&study, &evidence)?;
        if !faults.is_empty() {
            faults.iter().for_each(|fault| console.error(fault));
            console.say(format!("Found {}.", counted(faults.len(), "fault")));
            return Ok(ExitCode::FAILURE);
        }
        site::render(&study, &evidence, &|_, _| Ok(()))?;
        let loops = book.reports.iter().map(|report| report.loops.len()).sum();
        console.say(format!("No fault in {}, with {}.", counted(book.reports.len(), "report"), counted(loops, "loop")));
        Ok(ExitCode::SUCCESS)
    }
}
