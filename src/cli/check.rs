//! `loopbook check`.

use std::process::ExitCode;

use clap::Args;

use super::Input;
use super::console::Console;
use crate::site::pipeline;
use crate::support::error::Result;
use crate::text::counted;

/// Check the configuration, reports, links, references and notes; time nothing and write nothing
#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    input: Input,
}

impl Check {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let book = self.input.open(console)?;
        let faults = pipeline::check(&book, &mut |warning| console.warn(warning))?;
        if !faults.is_empty() {
            faults.iter().for_each(|fault| console.error(fault));
            console.say(format!("Found {}.", counted(faults.len(), "fault")));
            return Ok(ExitCode::FAILURE);
        }
        let loops = book.reports.iter().map(|report| report.loops.len()).sum();
        console.say(format!("No fault in {}, with {}.", counted(book.reports.len(), "report"), counted(loops, "loop")));
        Ok(ExitCode::SUCCESS)
    }
}
